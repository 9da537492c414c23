"""What checking a claim or an audit returns. Formulas are claim-language trees; `.sympy` properties convert them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from proofs_check.verdicts import Judgement, Verdict
from theory.language.problem import Problem, Value
from theory.language.tree import Expr, Relation

if TYPE_CHECKING:
    from proofs_check.planning.checks import Plan
    from proofs_check.steps import Audit, Step
    from theory.constants.answer import BestResult
    from theory.rates.answer import RateResult


class Exit(IntEnum):
    CLEAN = 0
    FINDING = 1
    BAD_INPUT = 2
    UNSETTLED = 3
    FAULT = 4


def gravest(*codes: Exit) -> Exit:
    return max(
        codes, key=[Exit.CLEAN, Exit.UNSETTLED, Exit.FINDING, Exit.BAD_INPUT, Exit.FAULT].index, default=Exit.CLEAN
    )


def exit_for(judgement: Judgement) -> Exit:
    if judgement.fault:
        return Exit.FAULT
    if judgement.verdict.is_finding:
        return Exit.FINDING
    return Exit.UNSETTLED if judgement.timed_out or judgement.verdict is Verdict.UNDECIDED else Exit.CLEAN


class Support(StrEnum):
    SOUND = "sound"
    REPAIRED = "repaired"
    OPEN = "open"
    BROKEN = "broken"


class Fate(StrEnum):
    STANDS = "stands"
    REPAIRED = "repaired"
    UNPROVED = "unproved"
    FALSE = "false"


class _Judged:
    """The verdict and the witness, for a result that has a judgement."""

    judgement: Judgement

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def witness(self) -> dict[str, Any] | None:
        """Each variable's value as a SymPy number or matrix."""
        point = self.judgement.witness
        return None if point is None else {name: _as_sympy(value) for name, value in point.items()}


def _as_sympy(value: Value) -> Any:
    import sympy

    from theory.symbolic import to_sympy

    def entries(part: Value) -> Any:
        return [entries(each) for each in part] if isinstance(part, tuple) else to_sympy(part)

    return sympy.Matrix(entries(value)) if isinstance(value, tuple) else entries(value)


class _Shown:
    """Text, JSON and notebook forms, which live in `proofs_check.output`."""

    def as_json(self) -> dict[str, Any]:
        from proofs_check.output.as_json import as_json

        return as_json(self)

    def as_text(self, *, details: bool = False) -> str:
        from proofs_check.output.as_text import as_text

        return as_text(self, details)

    def __repr__(self) -> str:
        return self.as_text()

    def _repr_markdown_(self) -> str:
        from proofs_check.output.notebook import as_markdown

        return as_markdown(self)


@dataclass(frozen=True, repr=False)
class ClaimResult(_Judged, _Shown):
    claim: str
    given: tuple[str, ...]
    links: tuple[Relation, ...]  # as typed
    problem: Problem
    judgement: Judgement  # with `best`, of the claim at that value
    seconds: float
    best: BestResult | None = None

    def exit_code(self, *, require_proof: bool = False) -> Exit:
        unproved = require_proof and self.verdict is Verdict.TESTED
        return gravest(exit_for(self.judgement), Exit.UNSETTLED if unproved else Exit.CLEAN)


@dataclass(frozen=True)
class Derived:
    judgement: Judgement | None  # of a rate step, or of a constant that could not be derived
    best: BestResult | None = None
    rate: RateResult | None = None
    magnitude: float | None = None  # of a least value that is a number

    def values(self, step: Step) -> dict[str, Expr]:
        """The names that the step gives to the steps above it."""
        from theory.language.parser import read_name

        if step.best and self.best and self.best.value is not None:
            return {read_name(step.best.name): self.best.value}
        if not (step.rate and self.rate and len(self.rate.regimes) == 1 and (size := self.rate.regimes[0].rate)):
            return {}
        schedule = self.rate.regimes[0].schedule
        named = {name: schedule[read_name(tuned)].size.formula for tuned, name in step.rate.schedule.items()}
        return {read_name(name): value for name, value in {step.rate.exponent: size.exponent, **named}.items() if name}


@dataclass(frozen=True)
class Checked:
    """One step in one pass."""

    plan: Plan
    judgement: Judgement
    inference: Judgement | None
    by_itself: Judgement | None
    derived: Derived | None
    seconds: float
    timed_out: bool

    @property
    def is_doubted(self) -> bool:
        """Whether a model left the statement undecided, as a simulation that contradicts it does."""
        undecided = self.by_itself is not None and self.by_itself.verdict is Verdict.UNDECIDED
        return undecided and any(check.model for check in self.plan.by_itself)

    @property
    def best(self) -> BestResult | None:
        return self.derived.best if self.derived else None

    @property
    def rate(self) -> RateResult | None:
        return self.derived.rate if self.derived else None


@dataclass(frozen=True, repr=False)
class StepResult(_Judged, _Shown):
    step: Step
    printed: Checked
    repaired: Checked  # the second pass: of its repair if it has one, and over the repairs beneath it
    support: Support
    fate: Fate | None  # of a theorem
    weakest: Verdict  # of it and all beneath it
    failed_beneath: tuple[str, ...]
    assumes: tuple[str, ...]  # of a theorem: the assumed steps beneath it, as printed or after repairs
    needs_samples: float | None = None  # set where it passes, but says nothing at a practical sample size
    newly_assumes: tuple[str, ...] = ()  # of a theorem: those that only the repairs assume
    outdated_by: tuple[str, ...] = ()  # steps that repairs change beneath an assumed step that does not answer for it

    @property
    def id(self) -> str:
        return self.step.id

    @property
    def judgement(self) -> Judgement:  # type: ignore[override]
        return self.printed.judgement

    @property
    def after_repairs(self) -> Verdict:
        return self.repaired.judgement.verdict

    @property
    def timed_out(self) -> bool:
        return self.printed.timed_out or self.repaired.timed_out

    @property
    def fault(self) -> bool:
        return self.judgement.fault or self.repaired.judgement.fault

    def exit_code(self) -> Exit:
        """For this step alone, in both passes."""
        doubted = self.timed_out or self.printed.is_doubted or self.repaired.is_doubted
        doubt = Exit.UNSETTLED if doubted else Exit.CLEAN
        return gravest(exit_for(self.judgement), exit_for(self.repaired.judgement), doubt)


@dataclass(frozen=True)
class Change:
    """One difference from the baseline."""

    step: str
    text: str
    exit_code: Exit


@dataclass(frozen=True, repr=False)
class AuditResult(_Shown):
    name: str
    audit: Audit
    steps: tuple[StepResult, ...]
    seed: int
    partial: bool  # only some steps were asked for
    beneath: tuple[StepResult, ...] = ()  # checked for the sake of those, but not reported
    changes: tuple[Change, ...] | None = None  # None without a baseline
    recorded_in: str = ""  # the baseline that this run has just become
    unrecorded: bool = False  # it was to become one, but a step crashed or ran out of time

    def __getitem__(self, step_id: str) -> StepResult:
        return self._by_id[step_id]

    @cached_property
    def _by_id(self) -> dict[str, StepResult]:
        return {step.id: step for step in self.steps}

    @property
    def checked(self) -> tuple[StepResult, ...]:
        return (*self.steps, *self.beneath)

    @cached_property
    def theorems(self) -> tuple[StepResult, ...]:
        return tuple(step for step in self.steps if step.fate)

    @property
    def findings(self) -> tuple[StepResult, ...]:
        return tuple(step for step in self.steps if step.verdict.is_finding)

    def exit_code(self) -> Exit:
        if self.recorded_in:
            return Exit.CLEAN
        if self.changes is None:
            return gravest(*(step.exit_code() for step in self.checked))
        faults = (Exit.FAULT for step in self.checked if step.fault)
        clock = Exit.UNSETTLED if self.unrecorded else Exit.CLEAN
        return gravest(*faults, clock, *(change.exit_code for change in self.changes))
