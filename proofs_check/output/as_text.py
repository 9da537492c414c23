"""Results as plain text. With `details`, every step shows its evidence, and a witness its mpmath snippet."""

import re
from collections.abc import Iterable, Iterator

from proofs_check.output.wording import (
    Row,
    caution,
    derivations,
    evidence,
    fate_in_words,
    listing,
    standing,
    tally,
)
from proofs_check.planning.graph import premises_of
from proofs_check.results import AuditResult, Checked, ClaimResult, StepResult
from proofs_check.steps import listed
from proofs_check.verdicts import Verdict
from theory.language.printing import chain_to_text


def as_text(result: object, details: bool) -> str:
    if isinstance(result, ClaimResult):
        lines = _claim(result, details)
    elif isinstance(result, StepResult):
        lines = _step(result, details)
    else:
        assert isinstance(result, AuditResult)
        lines = _audit(result, details)
    # A title must not be able to move the cursor or recolour the terminal.
    return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line).rstrip() for line in lines)


def _rows(rows: Iterable[Row], indent: int = 2) -> Iterator[str]:
    return (f"{' ' * indent}{label:<11}{text}" for label, text in rows)


def _snippet(snippet: str, details: bool) -> list[str]:
    return ["", *snippet.splitlines()] if snippet and details else []


def _claim(result: ClaimResult, details: bool) -> Iterator[str]:
    if result.best:
        yield from (*result.best.as_text().splitlines(), "")
    yield f"{result.verdict}: {result.claim}"
    yield from _rows([("given", ", ".join(result.given))] if result.given else [])
    if (best := result.best) and best.is_excluded:
        yield from _rows([("with", f"{best.name} = {best.value}")])  # just past a limit that the heading gave
    yield from _rows(evidence(result.judgement))
    yield from _snippet(result.judgement.snippet, details)


def _audit(result: AuditResult, details: bool) -> Iterator[str]:
    yield result.audit.title or result.name
    if not result.partial:
        yield f"{len(result.steps)} steps: " + ", ".join(
            f"{count} {word}" for word, count in tally(result.steps).items()
        )
    width = max((len(step.id) for step in result.steps), default=0)
    if result.theorems:
        yield from ("", "Theorems")
        for step in result.theorems:
            yield f"  {step.id:<{width}}  {fate_in_words(step)}"
    shown = [step for step in result.steps if details or result.partial or _needs_attention(step)]
    if others := [step for step in result.steps if not (details or result.partial or _needs_attention(step))]:
        yield from ("", "Steps without a finding")
        for step in others:
            rows = ((label, text) for label, text in derivations(step.printed) if label)
            remarks = [text if label == "derived" else f"{label} {text}" for label, text in rows] + [caution(step)]
            yield f"  {step.id:<{width}}  {'; '.join(filter(None, [standing(step), *remarks]))}"
    for step in shown:
        yield from ("", *_step(step, details, brief=not (details or result.partial)))
    if result.changes is not None:
        yield from ("", "Against the baseline" + ("" if result.changes else ": no change"))
        yield from (f"  {change.step}: {change.text}" for change in result.changes)
    if result.recorded_in:
        yield from ("", f"Recorded in {result.recorded_in}")


def _needs_attention(step: StepResult) -> bool:
    statement = step.printed.by_itself
    verdicts = [step.verdict, step.after_repairs, *([statement.verdict] if statement else [])]
    return any(verdict.is_unsettled for verdict in verdicts) or bool(step.printed.rate) or step.timed_out


def _step(result: StepResult, details: bool, brief: bool = False) -> Iterator[str]:
    step = result.step
    yield f"{standing(result)}: {step.id}" + (f" ({', '.join(listed(step.at))})" if step.at else "")
    yield from _rows([("", step.title)] if step.title else [])
    yield from _rows(_checked(result.printed, brief))
    rows = {
        "rests on": listing(result.failed_beneath),
        "fate": fate_in_words(result) if result.fate else "",
        "assumes": listing(result.assumes, 100),
        "caution": caution(result),
        "it stands": step.still_follows,
        "note": step.note,
        "credit": step.credit,
    }
    yield from _rows((label, text) for label, text in rows.items() if text)
    if step.repair is not None:
        yield from _rows([("repair", f"{result.after_repairs}; support {result.support}")])
        repair = [*_checked(result.repaired, brief), ("note", result.repaired.plan.step.note)]
        yield from _rows((row for row in repair if row[1]), 4)
    elif result.after_repairs is not result.verdict or result.repaired.best != result.printed.best:
        yield from _rows([("repaired", f"{result.after_repairs}, with the repairs beneath it in place")])
        yield from _rows(_checked(result.repaired, brief), 4)
    yield from _snippet(result.judgement.snippet, details)


def _checked(checked: Checked, brief: bool) -> Iterator[Row]:
    step, judgement = checked.plan.step, checked.judgement
    if step.claim:
        yield "claim", step.claim
    yield from (("let", f"{name} = {text}") for name, text in {**step.let, **step.choose}.items())
    if step.given:
        yield "given", ", ".join(listed(step.given))
    if step.for_all:
        yield "for all", ", ".join(step.for_all.conditions or [step.for_all.name]) + ", at once"
    if step.induction:
        yield "by", f"induction on {step.induction.name}, from {step.induction.first}"
    if premises := premises_of(step):
        yield "from", listing(premises)
    if step.claim and not brief and (written_out := chain_to_text(checked.plan.statement.links)) != step.claim:
        yield "that is", written_out
    if step.fails_with:
        yield "fails with", step.fails_with
    if not (brief and judgement.verdict.passes):
        yield from evidence(judgement)
    for label, other in (("inference", checked.inference), ("statement", checked.by_itself)):
        if other and other is not judgement and other.verdict is not Verdict.ASSUMED:
            yield label, "; ".join(filter(None, [other.verdict, other.reason, *(() if other.method else other.lines)]))
    yield from derivations(checked)
