"""Each theorem's fate, with its rate and what it assumes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofs_check.output.wording import fate_and_failures, impracticality
from proofs_check.planning.graph import as_uses, reachable
from proofs_check.reports.consequences import Change, Consequences, is_newly_assumed
from proofs_check.reports.content import Badge, Line, joined, sentence
from proofs_check.reports.notation import Notation
from proofs_check.reports.outline import Outline, weight
from proofs_check.reports.rates import exponent_conditions, rate_of
from proofs_check.results import Fate, StepResult, Support
from proofs_check.steps import listed
from proofs_check.verdicts import Verdict

_MOST_ASSUMED = 60
# The worst first. Each is how the sentence of `fate_and_failures` begins.
_FATES: dict[Fate | None, str] = {
    Fate.FALSE: "false as printed",
    Fate.UNPROVED: "unproved",
    Fate.REPAIRED: "stands after repairs",
    Fate.STANDS: "stands",
}
_ALTERATIONS = {
    Change.NOTHING: "Its statement needs no change.",
    Change.CONFIDENCE: "Only its confidence level changes.",
    Change.CONSTANT: "Only a constant changes.",
    Change.SUBSTANCE: "Its statement must change.",
}


@dataclass(frozen=True)
class Theorem:
    step: StepResult
    heading: Line
    fate: Line
    rates: list[Line]
    assumes: Line


def theorems_of(
    outline: Outline, consequences: Consequences, notation: Notation, rate_steps: Sequence[StepResult]
) -> list[Theorem]:
    """Theorems before lemmas, and the worst fate first."""
    return [
        Theorem(
            step,
            outline.heading(step),
            _fate(step, consequences.changes[step.id], outline),
            _rates(step, rate_steps, outline, notation) if rate_steps else [],
            outline.links((each for each in step.assumes if each != step.id), _MOST_ASSUMED),
        )
        for step in sorted(outline.theorems.values(), key=lambda step: (weight(step), [*_FATES].index(step.fate)))
    ]


def repair_note(step: StepResult) -> str:
    """The author's words on a repair, never shown as if they were confirmed when they are not."""
    note = step.repaired.plan.step.note if step.step.repair is not None else ""
    doubtful = note and step.support in (Support.OPEN, Support.BROKEN)
    return f"Proposed, but not confirmed: {note}" if doubtful else note


def _fate(step: StepResult, change: Change, outline: Outline) -> Line:
    badge = Badge(_FATES[step.fate], str(step.fate))
    words, failed = fate_and_failures(step)
    others = outline.links((each for each in failed if each != step.id), 3)
    steps = joined(["its own step" * (step.id in failed), others], " and ")
    said: Line = badge, words.removeprefix(badge.text), " " * bool(failed), steps, "."
    if step.verdict is Verdict.ASSUMED and step.support is Support.SOUND:
        said = badge, ", but is assumed rather than proved here: ", step.judgement.reason, "."
    altered = _ALTERATIONS[change] * (step.support is Support.REPAIRED and step.fate is not Fate.STANDS)
    if altered and change is Change.SUBSTANCE and step.step.repair is None:
        altered = "Its bound changes with them."
    needed: Line = ""
    if added := [each for each in failed if each in outline.steps and is_newly_assumed(outline.steps[each])]:
        altered *= change is not Change.NOTHING
        needed = "It must also assume ", outline.links(added, 4), "."
    return joined([said, altered, needed, repair_note(step), sentence(impracticality(step))], " ")


def _rates(theorem: StepResult, rate_steps: Sequence[StepResult], outline: Outline, notation: Notation) -> list[Line]:
    """With the repairs in place. A rate that serves one case of the theorem is shown with that case."""
    cases = [*_cases(theorem, outline, notation)]
    sources: dict[Line, str] = {}
    for step in _about(theorem, rate_steps, outline):
        within = [given for given, beneath in cases if step.id in beneath]
        for regime in step.repaired.rate.regimes if step.repaired.rate else ():
            conditions = notation.chain(regime.when or exponent_conditions(step.repaired))
            when = joined([within[0] if len(within) == 1 else "", conditions])
            sources.setdefault((rate_of(regime, notation), (" if ", when) if when else ""), step.id)
    if len({*sources.values()}) == 1:
        return [*sources]
    return [(line, ", by ", outline.link(source)) for line, source in sources.items()]


def _about(theorem: StepResult, rate_steps: Sequence[StepResult], outline: Outline) -> list[StepResult]:
    """The rate steps that its own proof cites or that take their bound from it; failing those, those at its place."""
    cited, labels = {*outline.proof_of(theorem.id), theorem.id}, {*listed(theorem.step.at)}
    tied = [step for step in rate_steps if step.id in cited or (step.step.rate and step.step.rate.of == theorem.id)]
    return tied or [step for step in rate_steps if labels & {*listed(step.step.at)}]


def _cases(theorem: StepResult, outline: Outline, notation: Notation) -> Iterator[tuple[Line, set[str]]]:
    """Each case's conditions, and the steps beneath that case."""
    for case in theorem.repaired.plan.step.cases:
        premises = [use.step for use in as_uses(case.follows_from) if use.step in outline.steps]
        yield notation.conditions(case.given), reachable(premises, outline.as_repaired.__getitem__)
