"""What a step's proof gives it, apart from its own verdict: its support and, for a theorem, its fate."""

from collections.abc import Mapping
from dataclasses import dataclass

from proofs_check.planning.graph import premises_of, rests_on
from proofs_check.results import Checked, Fate, StepResult, Support
from proofs_check.steps import Audit, Step, listed
from proofs_check.verdicts import Verdict

PRACTICAL_SAMPLE_SIZE = 10**6
_RESULT_LABELS = ("thm:", "prop:", "lemma:", "cor:")


@dataclass(frozen=True)
class _Beneath:
    """Of a step and all that it rests on. Sets of steps are bit masks, so that a long chain stays cheap."""

    weakest: Verdict
    failed: int
    assumed: int


def with_support(
    audit: Audit, printed: Mapping[str, Checked], repaired: Mapping[str, Checked]
) -> dict[str, StepResult]:
    """Both passes list each step after those that it rests on."""
    steps = {step.id: step for step in audit.steps}
    ids = list(steps)
    before, after = _beneath(printed, ids), _beneath(repaired, ids)
    theorems = _theorems(audit)
    results = {}
    for step_id, checked in printed.items():
        support = _support(before[step_id].weakest, after[step_id].weakest)
        fate = _fate(checked, support) if step_id in theorems else None
        results[step_id] = StepResult(
            steps[step_id],
            checked,
            repaired[step_id],
            support,
            fate,
            before[step_id].weakest,
            tuple(other for other in _members(before[step_id].failed, ids) if other != step_id),
            _members(before[step_id].assumed | after[step_id].assumed, ids) if fate else (),
            _impractical_size(checked, audit.sample_size),
            _members(after[step_id].assumed & ~before[step_id].assumed, ids) if fate else (),
            _outdated_by(step_id, printed, repaired),
        )
    return results


def _outdated_by(step_id: str, printed: Mapping[str, Checked], repaired: Mapping[str, Checked]) -> tuple[str, ...]:
    """Nothing checks that an assumed step still follows once a step that it uses says something else."""
    step = repaired[step_id].plan.step
    if not (step.assumed or step.rule) or step.still_follows or printed[step_id].plan.step.repair is not None:
        return ()
    return tuple(other for other in listed(step.uses) if not printed[other].plan.says_the_same(repaired[other].plan))


def _beneath(checked: Mapping[str, Checked], ids: list[str]) -> dict[str, _Beneath]:
    bits = {step_id: 1 << index for index, step_id in enumerate(ids)}
    beneath: dict[str, _Beneath] = {}
    for step_id, each in checked.items():
        weakest = each.judgement.verdict
        failed, assumed = bits[step_id] * weakest.is_finding, bits[step_id] * (weakest is Verdict.ASSUMED)
        for other in (beneath[other] for other in rests_on(each.plan.step)):
            weakest = max(weakest, other.weakest, key=lambda verdict: verdict.weakness)
            failed, assumed = failed | other.failed, assumed | other.assumed
        beneath[step_id] = _Beneath(weakest, failed, assumed)
    return beneath


def _members(mask: int, ids: list[str]) -> tuple[str, ...]:
    members = []
    while mask:
        members.append(ids[(mask & -mask).bit_length() - 1])
        mask &= mask - 1
    return tuple(members)


def _support(printed: Verdict, repaired: Verdict) -> Support:
    if not printed.is_finding:
        return Support.OPEN if printed is Verdict.UNDECIDED else Support.SOUND
    if repaired.is_finding:
        return Support.BROKEN
    return Support.OPEN if repaired is Verdict.UNDECIDED else Support.REPAIRED


def _fate(checked: Checked, support: Support) -> Fate:
    if checked.judgement.verdict is Verdict.REFUTED:
        return Fate.FALSE
    if support is Support.SOUND or (checked.by_itself and checked.by_itself.verdict is Verdict.PROVED):
        return Fate.STANDS
    return Fate.REPAIRED if support is Support.REPAIRED else Fate.UNPROVED


def _impractical_size(checked: Checked, sample_size: str) -> float | None:
    """The sample size from which a passing step applies, by its models or its derived threshold, if that is huge."""
    size = checked.by_itself.least_sample_size if checked.by_itself else None
    best = checked.plan.step.best
    if best and best.name == sample_size and checked.derived:
        size = checked.derived.magnitude
    return size if size and size > PRACTICAL_SAMPLE_SIZE and not checked.judgement.verdict.is_finding else None


def _theorems(audit: Audit) -> set[str]:
    if marked := {step.id for step in audit.steps if _is_marked(step)}:
        return marked
    cited = {other for step in audit.steps for other in rests_on(step)}
    return {step.id for step in audit.steps if premises_of(step) and step.id not in cited}


def _is_marked(step: Step) -> bool:
    return step.theorem or any(label.startswith(_RESULT_LABELS) for label in listed(step.at))
