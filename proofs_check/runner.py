"""Runs an audit: as printed, and again with every repair in place."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, as_completed, wait
from dataclasses import dataclass, field
from typing import Any

from proofs_check import verdicts
from proofs_check.planning.abbreviations import located
from proofs_check.planning.checks import BestJob, Check, Plan
from proofs_check.planning.derivations import derived_names
from proofs_check.planning.graph import premises_of, reachable, rests_on
from proofs_check.planning.planner import Planner
from proofs_check.results import AuditResult, Checked, Derived
from proofs_check.steps import Audit, Step
from proofs_check.support import with_support
from proofs_check.workers import Finished, Workers
from theory.language.tree import names_in

Progress = Callable[[Iterable[Any], int], Iterable[Any]]


@dataclass
class _Jobs:
    """The futures of one step in one pass."""

    plan: Plan
    derivation: Future[Finished] | None = None
    inference: Future[Finished] | None = None
    by_itself: Future[Finished] | None = None
    missing: str = ""  # why the step cannot be checked


@dataclass
class _Pass:
    planner: Planner
    waiting: list[Step]
    jobs: dict[str, _Jobs] = field(default_factory=dict)  # of the steps that are fully planned
    deriving: dict[str, Future[Finished]] = field(default_factory=dict)
    replanned: set[str] = field(default_factory=set)  # since a derived value reached them


def run_together(runs: Sequence[Run], progress: Progress | None) -> None:
    """All the audits share one queue, so that no worker idles between them."""
    while blocked := [future for each in runs for future in each.advance()]:
        wait(blocked, return_when=FIRST_COMPLETED)
    futures = [future for each in runs for jobs in each.submitted.values() for _, future in jobs]
    for _ in progress(as_completed(futures), len(futures)) if progress else ():
        pass


class Run:
    """One audit's jobs. With `only`, the steps beneath those named are run too, as their support depends on them."""

    def __init__(
        self, audit: Audit, planners: Sequence[Planner], only: Sequence[str], workers: Workers, seed: int
    ) -> None:
        self.audit, self.only, self.workers, self.seed = audit, only, workers, seed
        self.ids = [step.id for step in audit.steps]
        self.needed = reachable(
            only or self.ids, lambda key: (other for each in planners for other in rests_on(each.plans[key].step))
        )
        self.passes = [
            _Pass(each, [plan.step for plan in each.plans.values() if plan.step.id in self.needed]) for each in planners
        ]
        self.submitted: dict[str, list[tuple[object, Future[Finished]]]] = {}

    def advance(self) -> list[Future[Finished]]:
        """Start what can be started, and return the derivations that the rest is waiting for."""
        for each in self.passes:
            self._advance(each)
        return [each.deriving[step.id] for each in self.passes for step in each.waiting if step.id in each.deriving]

    def result(self, name: str) -> AuditResult:
        checked = [{key: _checked(jobs, each, name) for key, jobs in each.jobs.items()} for each in self.passes]
        results, only = with_support(self.audit, checked[0], checked[-1]), self.only
        asked = tuple(results[key] for key in self.ids if not only or key in only)
        beneath = tuple(results[key] for key in self.ids if only and key in self.needed and key not in only)
        return AuditResult(name, self.audit, asked, self.seed, bool(only), beneath)

    def _advance(self, current: _Pass) -> None:
        """Start every step whose constants are known. Only a derivation makes another step wait."""
        waiting, current.waiting = current.waiting, []
        for step in waiting:
            if all(other in current.jobs for other in rests_on(step)) and (jobs := self._start(current, step)):
                current.jobs[step.id] = jobs
            else:
                current.waiting.append(step)

    def _start(self, current: _Pass, step: Step) -> _Jobs | None:
        plan = current.planner.plans[step.id]
        beneath = [current.jobs[other] for other in rests_on(step)]
        if step.id not in current.replanned and any(each.plan.step.id in current.replanned for each in beneath):
            current.replanned.add(step.id)
            plan = current.planner.plan(step)
        unusable = (current.jobs[other].missing for other in premises_of(step))
        lacking = _lacking(plan, but=step.id) or next(filter(None, unusable), "")
        if plan.derivation and not lacking and step.id not in current.deriving:
            function = "derive_best" if isinstance(plan.derivation, BestJob) else "judge_rate"
            current.deriving[step.id] = self._submit(step.id, f"derivations:{function}", plan.derivation, math.inf)
        derivation = current.deriving.get(step.id)
        if derivation and derived_names(step):
            if not derivation.done():
                return None
            derived: Derived | None = derivation.result().result
            current.replanned.add(step.id)
            plan = current.planner.plan(step, derived.values(step) if derived else None)
            lacking = _lacking(plan)
        if lacking:
            return _Jobs(plan, derivation, missing=lacking)
        inference, by_itself = (
            self._submit(step.id, "arguments:judge", checks, _size(checks)) if checks else None
            for checks in (plan.inference, plan.by_itself)
        )
        return _Jobs(plan, derivation, inference, by_itself)

    def _submit(self, step_id: str, function: str, job: object, priority: float) -> Future[Finished]:
        earlier = self.submitted.setdefault(step_id, [])
        future = next((future for other, future in earlier if other == job), None)
        if future is None:
            future = self.workers.submit(function, job, self.seed, priority=priority)
            earlier.append((job, future))
        return future


def _size(checks: Sequence[Check]) -> int:
    """Large jobs go first, as a slow one at the end would leave the other workers idle."""
    return sum(each.size for check in checks for each in check.problem.links + check.problem.conditions)


def _lacking(plan: Plan, but: str = "") -> str:
    checks: tuple[Check, ...] = (*plan.inference, *plan.by_itself)
    names = plan.statement.names.union(*(check.problem.kinds for check in checks))
    if plan.derivation and not isinstance(plan.derivation, BestJob):
        names |= names_in([plan.derivation.bound, *plan.derivation.subject_to, *filter(None, [plan.derivation.expect])])
    unknown: Mapping[str, str] = {name: step for name, step in plan.pending.items() if name in names and step != but}
    return f"it needs {min(unknown)}, which the step {unknown[min(unknown)]} did not derive" if unknown else ""


def _checked(jobs: _Jobs, current: _Pass, name: str) -> Checked:
    step = jobs.plan.step
    argued, alone, deriving = (
        each.result() if each else None for each in (jobs.inference, jobs.by_itself, jobs.derivation)
    )
    derived: Derived | None = deriving.result if deriving else None
    with located(f"{name}: step `{step.id}`"):
        inference, statement = (each.judgement(each.result) if each else None for each in (argued, alone))
        if deriving and not (derived and derived.judgement is None):
            derivation = deriving.judgement(derived.judgement if derived else None)
            inference = derivation if step.rate or derivation.fault or jobs.missing else inference
    if step.assumed or step.rule:
        inference = verdicts.assumed(step.assumed or step.rule)
    elif jobs.missing and not inference:
        inference = verdicts.undecided(jobs.missing)
    if step.draft:
        inference, statement = (each and verdicts.of_draft(each) for each in (inference, statement))
    judgement = verdicts.of_step(inference, statement) if inference else statement
    assert judgement
    finished = [each for each in (argued, alone, deriving) if each]
    awaited = [current.deriving.get(source) for source in jobs.plan.pending.values()] if jobs.missing else []
    timed_out = any(each.exhausted for each in (*finished, *(future.result() for future in awaited if future)))
    return Checked(
        jobs.plan, judgement, inference, statement, derived, sum(each.seconds for each in finished), timed_out
    )
