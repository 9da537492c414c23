"""A record of an audit's verdicts, rates and constants, and what a later run changes in it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from proofs_check.files import read_text, write_all
from proofs_check.output.wording import listing
from proofs_check.planning.checks import RateJob
from proofs_check.planning.graph import reachable, rests_on
from proofs_check.results import AuditResult, Change, Checked, Exit, Fate, StepResult, Support, gravest
from proofs_check.steps import listed
from proofs_check.verdicts import Verdict
from theory.errors import InputError
from theory.language.parser import read_expression, read_name
from theory.language.printing import chain_to_text

FORMAT_VERSION = 1
Record = dict[str, Any]

_TEXT_KEYS = (
    "verdict",
    "support",
    "fate",
    "claim",
    "cases",
    "expect",
    "fails_with",
    "assumed",
    "order",
    "for_all",
    "constant",
    "rate",
)
_LIST_KEYS = ("at", "given", "rests_on")
_WORDS = {
    "claim": "its claim",
    "cases": "its cases' definitions",
    "expect": "its expected rate",
    "fails_with": "its failure probability",
    "order": "its order",
    "for_all": "the name that it is uniform in",
    "constant": "its constant",
    "rate": "its rate",
}


def record(result: StepResult) -> Record:
    """Nothing that depends on the seed or the machine. The second pass is kept only where it differs."""
    printed, repaired = _statement(result.printed), _statement(result.repaired)
    entries = {
        **printed,
        "at": [*listed(result.step.at)],
        "support": result.support,
        "fate": result.fate,
        "after_repairs": repaired if repaired != printed else None,
    }
    return {key: value for key, value in entries.items() if value}


def _statement(checked: Checked) -> Record:
    step, statement = checked.plan.step, checked.plan.statement
    kinds = [f"{name}: {kind}" for name, kind in statement.kinds.items() if name in statement.names]
    failure, order = statement.fails_with or checked.plan.failure, checked.plan.order
    job = checked.plan.derivation if isinstance(checked.plan.derivation, RateJob) else None
    conditions = (*statement.conditions, *(job.subject_to if job else ()))
    lets = (
        f"{read_name(name)} = {read_expression(text).expression}"
        for case in step.cases
        for name, text in case.let.items()
    )
    entries = {
        "verdict": checked.judgement.verdict,
        "claim": chain_to_text(statement.links),
        "given": sorted({*kinds, *(str(condition.ascending()) for condition in conditions)}),
        "cases": "; ".join(lets),
        "expect": job and job.expect and str(job.expect),
        "rests_on": sorted(rests_on(step)),
        "fails_with": failure and str(failure),
        "assumed": step.assumed or step.rule,
        "order": order and f"for large {order.n}, given {', '.join(sorted(order.constants)) or 'nothing'}",
        "for_all": step.for_all and read_name(step.for_all.name),
        "constant": checked.best and checked.best.value is not None and str(checked.best.value),
        "rate": checked.rate and "; ".join(map(_regime, checked.rate.regimes)),
    }
    return {key: value for key, value in entries.items() if value}


def _regime(regime: Any) -> str:
    schedule = "".join(f", {name} = {each.size.formula}" for name, each in regime.schedule.items() if each.unique)
    where = f" where {', '.join(map(str, regime.when))}" if regime.when else ""
    return f"{regime.rate.formula if regime.rate else regime.status}{schedule}{where}"


def read_baseline(path: Path) -> dict[str, Record]:
    advice = "restore it, or delete it and run with --update-baseline"
    try:
        content = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path.name}: this baseline is not valid JSON ({error}); {advice}") from None
    if not isinstance(content, dict) or not isinstance(content.get("steps"), dict):
        raise InputError(f"{path.name}: this is not a baseline; {advice}")
    if content.get("version") != FORMAT_VERSION:
        raise InputError(
            f"{path.name}: this release reads baseline version {FORMAT_VERSION}, not {content.get('version')!r}"
        )
    for step_id, entry in content["steps"].items():
        if not _is_record(entry) or not _is_record(entry.get("after_repairs", entry)):
            raise InputError(f"{path.name}: the entry of step `{step_id}` is damaged; {advice}")
    return content["steps"]


def _is_record(entry: object) -> bool:
    if not isinstance(entry, dict) or entry.get("verdict") not in list(Verdict):
        return False
    lists = [entry.get(key, []) for key in _LIST_KEYS]
    texts = [entry.get(key, "") for key in _TEXT_KEYS]
    return all(isinstance(each, list) for each in lists) and all(isinstance(text, str) for text in sum(lists, texts))


def write_baseline(path: Path, result: AuditResult, earlier: dict[str, Record]) -> None:
    """One step a line, sorted, so that a diff shows what changed. A partial run keeps the other steps' records."""
    records = (earlier if result.partial else {}) | {step.id: record(step) for step in result.steps}
    lines = [f"    {_dumps(step_id)}: {_dumps(entry)}" for step_id, entry in sorted(records.items())]
    steps = ",\n".join(lines)
    write_all({path: f'{{\n  "version": {FORMAT_VERSION},\n  "steps": {{\n{steps}\n  }}\n}}\n'})


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def changes(result: AuditResult, baseline: dict[str, Record]) -> tuple[Change, ...]:
    """Of every step that was checked, whether or not it is reported."""
    records = {step.id: record(step) for step in result.checked}
    second_passes = _second_pass(baseline), _second_pass(records)
    found = []
    for step in result.checked:
        old, new = baseline.get(step.id), records[step.id]
        if old is None:
            assumed = Verdict.ASSUMED in (step.verdict, step.after_repairs)
            differences = [(f"new, {step.verdict}", Exit.FINDING if assumed else step.exit_code())]
        else:
            printed = [*_compare(step.printed, baseline, records)]
            after = (each for each in _compare(step.repaired, *second_passes) if each not in printed)
            differences = [
                *printed,
                *((f"after repairs, {text}", code) for text, code in after),
                *_standing(step, old, new),
            ]
        if differences:
            texts, codes = [text for text, _ in differences], [code for _, code in differences]
            resting = [theorem.id for theorem in result.theorems if step.id in theorem.failed_beneath]
            if resting and not (old and Verdict(old["verdict"]).is_finding):
                texts.append(f"{listing(resting)} now rest{'s' * (len(resting) == 1)} on it")
            found.append(Change(step.id, "; ".join(texts), gravest(*codes)))
    deleted = sorted({*baseline} - {step.id for step in result.audit.steps}) if not result.partial else []
    return (*found, *(Change(step_id, "deleted", Exit.FINDING) for step_id in deleted))


def _second_pass(records: dict[str, Record]) -> dict[str, Record]:
    return {step_id: entry.get("after_repairs", entry) for step_id, entry in records.items()}


def _standing(step: StepResult, old: Record, new: Record) -> Iterator[tuple[str, Exit]]:
    """What weakened a step's support has a line of its own, which says whether the clock did it."""
    if old.get("support") != new["support"]:
        failed = new["support"] == Support.BROKEN or (old.get("support"), new["support"]) == ("sound", "repaired")
        yield f"its support {old.get('support')} -> {new['support']}", Exit.FINDING if failed else Exit.CLEAN
    if "fate" in old and "fate" in new and old["fate"] != new["fate"]:
        # Over a failed proof, a theorem stands only while its statement is proved directly.
        lost = old["fate"] == Fate.STANDS and old.get("support") == new["support"]
        worse = Exit.UNSETTLED if step.timed_out else Exit.FINDING
        yield f"its fate {old['fate']} -> {new['fate']}", worse if lost else Exit.CLEAN


def _compare(checked: Checked, before: dict[str, Record], after: dict[str, Record]) -> Iterator[tuple[str, Exit]]:
    """One step in one pass."""
    step_id = checked.plan.step.id
    old, new = before[step_id], after[step_id]
    worse = Exit.UNSETTLED if checked.timed_out else Exit.FINDING
    # A constant that the clock left underived stands in the text by its name.
    edited = worse if checked.plan.pending else Exit.FINDING
    if old["verdict"] != new["verdict"]:
        clock = " as time ran out" if checked.timed_out and not new["verdict"].is_finding else ""
        yield f"{old['verdict']} -> {new['verdict']}{clock}", _exit_for(Verdict(old["verdict"]), new["verdict"], worse)
    for key, words in _WORDS.items():
        if old.get(key) != new.get(key):
            code = worse if key in ("constant", "rate") else edited
            yield f"{words} {old.get(key, 'none')} -> {new.get(key, 'none')}", code
    if "claim" not in new and "assumed" in old and "assumed" in new and old["assumed"] != new["assumed"]:
        yield f"what it assumes {old['assumed']} -> {new['assumed']}", Exit.FINDING  # those words are all that it says
    if added := _gained(old, new, "given"):
        yield f"it now needs {', '.join(added)}", edited
    if dropped := _gained(new, old, "given"):
        # An assumed step with fewer conditions assumes more.
        yield f"it no longer needs {', '.join(dropped)}", edited if "assumed" in new else Exit.CLEAN
    if _gained(old, new, "rests_on"):
        gained = sorted(_beneath(step_id, after) - _beneath(step_id, before))
        if assumed := [other for other in gained if "assumed" in after[other]]:
            yield f"it now assumes {listing(assumed)}", Exit.FINDING
        recorded = (other for other in gained if other in before)  # a new or newly weak step has a line of its own
        if unsettled := [
            key for key in recorded if all(Verdict(each[key]["verdict"]).is_unsettled for each in (before, after))
        ]:
            yield f"it now rests on {listing(unsettled)}", Exit.FINDING


def _exit_for(before: Verdict, after: Verdict, worse: Exit) -> Exit:
    if before.is_finding and after.is_finding:
        # The seed decides whether a false point or an undefined one is met first.
        milder = Verdict.UNDEFINED in (before, after) or (before, after) == (Verdict.REFUTED, Verdict.GAP)
        return Exit.CLEAN if milder and Verdict.VACUOUS not in (before, after) else Exit.FINDING
    if after.is_finding:
        return Exit.FINDING
    if after.weakness > before.weakness or after is Verdict.ASSUMED:
        return worse
    # A finding that is no longer seen, but not cleared either, is no improvement.
    return Exit.UNSETTLED if after is Verdict.UNDECIDED or worse is Exit.UNSETTLED else Exit.CLEAN


def _gained(old: Record, new: Record, key: str) -> list[str]:
    return sorted({*new.get(key, [])} - {*old.get(key, [])})


def _beneath(step_id: str, records: dict[str, Record]) -> set[str]:
    return reachable([step_id], lambda other: records.get(other, {}).get("rests_on", []))
