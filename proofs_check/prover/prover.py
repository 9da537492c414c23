"""One attempt at a proof: it tries the methods in turn, shares out the work, and remembers what it has found."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from importlib import import_module
from typing import TypeVar

from theory.language.functions import SCALAR
from theory.language.tree import Binder, Expr, Node, Number, Relation, has_binder, names_in, tied_to

from . import opaque
from .algebra.forms import NoFormError
from .algebra.limits import limit
from .algebra.normal import Algebra
from .algebra.region import Region, integers_among
from .budget import Budget, OutOfWorkError
from .definedness import prove_defined
from .goal import Goal, Proof
from .guide import Guide

Result = TypeVar("Result")

# A unit of work is meant to cost about a millisecond, but it is counted, never timed.
WORK_PER_EFFORT = 4500
FIRST_LIMITS = (300, 1100)
QUICK_WORK = 150
ALTERNATIVE = 0.75
LEAST_PART = 120
DEEPEST = 18


class Level(IntEnum):
    QUICK = 1
    FULL = 2


@dataclass(frozen=True)
class ScalarMethod:
    """`apply` gets a goal with no sum, integral, vector or matrix, and returns a proof as goal.py describes."""

    apply: Callable[[Goal, Prover], Proof | None]
    level: Level
    share: float = 0.5  # the part of the remaining work that it may use


class FalseGoalError(Exception):
    """A method has seen that its goal is false, so no other need be tried."""


class Prover:
    """One attempt, within one limit on work. With `guided` off no float is consulted, so false goals get through."""

    def __init__(self, methods: Sequence[ScalarMethod], effort: float = 1.0, *, guided: bool = True) -> None:
        self.methods, self.guided = methods, guided
        self.budget = Budget(WORK_PER_EFFORT * effort)
        self.spend = self.budget.spend
        self.level = Level.FULL
        self.cuts = 0  # how often a search was cut short, so that more work might yet succeed
        self._open: list[object] = []
        self._proofs: dict[object, Proof] = {}
        self._failures: dict[object, tuple[Level, float]] = {}
        self._exhausted: set[object] = set()
        self._regions: dict[object, Region] = {}
        self._algebras: dict[tuple[Region, bool], Algebra] = {}
        self._guides: dict[Region, Guide] = {}

    def allow(self, effort: float) -> None:
        """Between proofs: let this much work be done from now on."""
        self.budget.ceiling = self.budget.spent + WORK_PER_EFFORT * effort

    def prove(self, goal: Goal) -> Proof | None:
        """Show that a goal is defined and true, by any method."""
        # At the top, small limits come first: a short proof is found before a long dead end is explored.
        for work in (*([] if self._open else FIRST_LIMITS), math.inf):
            cuts = self.cuts
            proof = self.within(work, lambda: self._defined_and_true(goal))
            if proof or self.cuts == cuts:
                break
        return proof

    def quickly(self, goal: Goal) -> Proof | None:
        """The same by the cheap methods alone."""
        return self.within(QUICK_WORK, lambda: self._defined_and_true(goal), Level.QUICK)

    def holds(self, goal: Goal, level: Level = Level.FULL) -> Proof | None:
        """Show that a goal is true wherever its sides are defined."""
        return self.within(QUICK_WORK if level is Level.QUICK else self.remaining, lambda: self._route(goal), level)

    def all_hold(self, goals: Iterable[Goal], level: Level = Level.FULL) -> list[Proof] | None:
        return every(self.holds(goal, level) for goal in goals)

    def glance(self, goal: Goal) -> bool:
        """Whether ranges alone show a relation between scalars, wherever its sides are defined."""
        view = goal if self._is_plain(goal) else opaque.scalar_view(goal)
        return self.region(view).shows(view.relation)

    def learn(self, goal: Goal) -> None:
        """Keep a relation between scalars that has been shown defined and true, for later goals on the same region."""
        # A scalar view has forgotten some conditions, so it must not be told what may rest on them.
        if self._is_plain(goal):
            self.region(goal).learn(goal.relation)

    def region(self, goal: Goal) -> Region:
        key = goal.conditions, integers_among(goal.kinds)
        if key not in self._regions:
            self.spend(0.1 * len(goal.conditions))
            self._regions[key] = Region.of(goal.conditions, goal.kinds)
        return self._regions[key]

    def algebra(self, goal: Goal, *, split_logs: bool = True) -> Algebra:
        key = self.region(goal), split_logs
        if key not in self._algebras:
            self._algebras[key] = Algebra(key[0], self.spend, split_logs=split_logs)
        self._algebras[key].catch_up()
        return self._algebras[key]

    def guide(self, goal: Goal) -> Guide:
        region = self.region(goal)
        known = self._guides[region].names if region in self._guides else None
        if known is None or not goal.relation.names <= known:
            names = names_in([goal.relation, *goal.conditions]).union(known or ())
            self.spend(0.5 + 0.3 * len(names))
            self._guides[region] = Guide(region, names, lambda: self.algebra(goal, split_logs=False))
        return self._guides[region]

    def plausible(self, goal: Goal, *, surely: bool = False) -> bool:
        """False if floats show a scalar goal to fail somewhere, which makes it not worth trying.

        With `surely`, floats are not believed on the edge of a condition, where rounding can mislead them.
        """
        self.spend(0.4)
        return not (self.guided and self.guide(goal).refutes(goal.relation, surely=surely))

    def defined(self, node: Node, goal: Goal) -> Proof | None:
        """Show a formula defined wherever the goal's conditions hold."""
        return prove_defined(node, goal, self)

    def simplify(self, expr: Expr, goal: Goal) -> Expr:
        """A scalar formula in normal form. Under the goal's conditions it is defined and equal wherever `expr` is."""
        if not opaque.is_plain(expr, goal.kinds):  # forms would let matrices commute
            return expr
        algebra = self.algebra(opaque.scalar_view(Goal(Relation("==", expr, expr), goal.conditions, goal.kinds)))
        try:
            return algebra.cancelled(algebra.read(expr)).expr
        except NoFormError:
            return expr

    def limit(self, expr: Expr, name: str, end: Expr, from_above: bool, goal: Goal) -> Expr | None:
        """The limit of a scalar formula that is defined near `end`: a formula, `INFINITY` or `-INFINITY`."""
        if not opaque.is_plain(expr, goal.kinds):
            return None
        view = opaque.scalar_view(Goal(Relation("==", expr, expr), goal.conditions, goal.kinds))
        conditions = tuple(each for each in view.conditions if name not in each.names)
        return limit(expr, name, end, from_above, conditions, view.kinds, self.spend)

    def first(self, tasks: Iterable[Callable[[], Result | None]]) -> Result | None:
        """The first of some alternatives to succeed. Each leaves a part of the work for those after it."""
        return next((found for task in tasks if (found := self.within(self._part(ALTERNATIVE), task))), None)

    @property
    def remaining(self) -> float:
        return self.budget.ceiling - self.budget.spent

    @property
    def depth(self) -> int:
        return len(self._open)

    def levels(self) -> list[Level]:
        return [level for level in Level if level <= self.level]

    def within(self, work: float, task: Callable[[], Result | None], level: Level = Level.FULL) -> Result | None:
        """Run a task, and give it up once it has done this much work."""
        budget = self.budget
        outer = budget.ceiling, self.level
        budget.ceiling, self.level = min(budget.ceiling, budget.spent + work), min(self.level, level)
        try:
            return task()
        except OutOfWorkError:
            self.cuts += 1
            return None
        except (NoFormError, RecursionError):
            return None
        finally:
            budget.ceiling, self.level = outer

    def delegate_definedness(self, node: Node, goal: Goal) -> Proof | None:
        package = "series" if isinstance(node, Binder) else "operators"
        return import_module(f"{__package__}.{package}").prove_defined(node, goal, self)

    def _defined_and_true(self, goal: Goal) -> Proof | None:
        if (defined := prove_defined(goal.relation, goal, self)) is None or (true := self._route(goal)) is None:
            return None
        return Proof(true.method, true.lines + defined.lines, tuple(dict.fromkeys(true.lemmas + defined.lemmas)))

    def _is_plain(self, goal: Goal) -> bool:
        if any(kind.shape != SCALAR for kind in goal.kinds.values()):
            return False
        return all(opaque.is_plain(each, goal.kinds) for each in (goal.relation, *goal.conditions))

    def _route(self, goal: Goal) -> Proof | None:
        key = _key(goal)
        if key in self._proofs:
            return self._proofs[key]
        level, work = self._failures.get(key, (0, 0.0))
        if key in self._open or len(self._open) >= DEEPEST or (level >= self.level and 2 * work >= self.remaining):
            self.cuts += work < math.inf
            return None
        self.spend(0.2 + 0.005 * goal.relation.size)
        self._failures[key] = self.level, self.remaining
        self._open.append(key)
        cuts = self.cuts
        try:
            proof = self._scalar(goal) if self._is_plain(goal) else self._mixed(goal)
        finally:
            self._open.pop()
        if proof is not None:
            self._proofs[key] = proof
        elif self.cuts == cuts:
            self._failures[key] = self.level, math.inf
        return proof

    def _mixed(self, goal: Goal) -> Proof | None:
        view = opaque.scalar_view(goal) if opaque.is_between_scalars(goal.relation, goal.kinds) else None
        if view is not None and (proof := self.holds(view, Level.QUICK)):
            return proof
        if (written := opaque.written_out(goal)) != goal and (proof := self.holds(written)):
            return proof
        near = [goal.relation]
        if self.level is Level.FULL:
            near += [each for each in goal.conditions if not each.names.isdisjoint(goal.relation.names)]
        packages = ["operators"] * any(opaque.has_operators(each, goal.kinds) for each in near)
        for package in packages + ["series"] * any(map(has_binder, near)):
            if proof := import_module(f"{__package__}.{package}").prove_goal(goal, self):
                return proof
        return None if view is None else self.holds(view)

    def _scalar(self, goal: Goal) -> Proof | None:
        if self.region(goal).shows(goal.relation):
            is_trivial = all(isinstance(side, Number) for side in goal.relation.children)
            return Proof("ranges", () if is_trivial else (f"{goal.relation} by the ranges of its terms",))
        if (conditions := _connected(goal)) != goal.conditions:
            return self._route(Goal(goal.relation, conditions, goal.kinds))
        if self.region(goal) in self._guides and not self.plausible(goal, surely=True):
            return None
        try:
            for level in self.levels():
                if level is Level.FULL and not self.plausible(goal):
                    return None
                for method in self.methods:
                    if method.level is level and (proof := self._try(method, goal)):
                        return proof
        except FalseGoalError:
            pass
        return None

    def _try(self, method: ScalarMethod, goal: Goal) -> Proof | None:
        key, cuts = (method, self.level, _key(goal)), self.cuts
        if key in self._exhausted:
            return None
        self.spend(0.05)
        proof = self.within(self._part(method.share), lambda: method.apply(goal, self))
        if proof is None and self.cuts == cuts:
            self._exhausted.add(key)
        return proof

    def _part(self, share: float) -> float:
        return max(share * self.remaining, LEAST_PART)


def every(results: Iterable[Result | None]) -> list[Result] | None:
    """All the results, or None as soon as one is missing."""
    found = []
    for result in results:
        if result is None:
            return None
        found.append(result)
    return found


def _key(goal: Goal) -> object:
    return goal.relation, goal.conditions, tuple(sorted(goal.kinds.items()))


def _connected(goal: Goal) -> tuple[Relation, ...]:
    """The conditions that share a name with the relation, directly or through one another."""
    names = tied_to(goal.relation.names, goal.conditions)
    return tuple(each for each in goal.conditions if not each.names.isdisjoint(names))
