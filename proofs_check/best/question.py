"""A request for a best constant, and the tests of one value that every method shares."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

from numerics.certify import certify
from numerics.evidence import Certificate, Outcome
from numerics.floats import evaluate
from numerics.search import search
from proofs_check.orders.points import simple_point
from proofs_check.prover import implies, prove
from theory.language.problem import Kind, Point, Problem
from theory.language.tree import Expr, Name, Relation, relate, substitute

DIRECTIONS = {1: "least", -1: "greatest"}


class Bounds(TypedDict):
    lower: Expr | None
    upper: Expr | None


@dataclass(frozen=True)
class Question:
    """A `sense` of 1 asks for the least value, so failing values are pushed up; -1 asks for the greatest."""

    problem: Problem
    name: str
    fixed: frozenset[str]
    seed: int

    @property
    def is_whole(self) -> bool:
        return self.problem.kinds[self.name] is Kind.INTEGER

    @property
    def domain(self) -> tuple[Relation, ...]:
        """The conditions that only say which values the constant may take."""
        own = (condition for condition in self.problem.conditions if self.name in condition.names)
        return tuple(condition for condition in own if condition.names <= {self.name, *self.fixed})

    def at(self, value: Expr) -> Problem:
        return self.pinned({self.name: value})

    def pinned(self, values: Mapping[str, Expr]) -> Problem:
        parts = self.problem.links, self.problem.conditions
        links, conditions = ([substitute(each, values) for each in part] for part in parts)
        return Problem.of(links, conditions, self.problem.kinds)

    def outside(self, relations: Sequence[Relation]) -> Certificate | None:
        """A point at which a relation is false or undefined, whatever the constant is."""
        conditions, kinds = self.problem.conditions, self.problem.kinds
        own = [each for each in conditions if each.names <= self.fixed]
        if (found := self.trouble(Problem.of(relations, own, kinds), 0.1)) is None:
            return None
        # The other conditions may rule the point out, as 0 < s <= L does L = 0.
        others = [each for each in conditions if self.name not in each.names]
        return None if all(implies(others, each, kinds) for each in relations) else found

    def out_of_range(self, value: Expr) -> Certificate | None:
        """A point at which the constant may not take this value."""
        return self.outside([substitute(each, {self.name: value}) for each in self.domain]) if self.domain else None

    def allows(self, value: Expr) -> bool:
        """Whether the constant may take this value anywhere."""
        if not self.domain:
            return True
        own = [each for each in self.problem.conditions if each.names <= {self.name, *self.fixed}]
        return simple_point([substitute(each, {self.name: value}) for each in own], (), self.problem.kinds) is not None

    def beyond(self, value: Expr, sense: int) -> Problem:
        """The claim at that value and at all on its safe side."""
        further = relate(Name(self.name), ">=" if sense > 0 else "<=", value)
        return Problem.of(self.problem.links, (*self.problem.conditions, further), self.problem.kinds)

    def trouble(self, problem: Problem, effort: float, hints: Iterable[Point] = ()) -> Certificate | None:
        usable = [{name: hint[name] for name in problem.kinds} for hint in hints if hint.keys() >= problem.kinds.keys()]
        return search(problem, self.seed, effort, usable).trouble

    def is_proved(self, problem: Problem, effort: float = 0.4) -> bool:
        return prove(problem, effort) is not None

    def judge(self, problem: Problem, hints: Sequence[Point]) -> tuple[bool, Certificate | None]:
        """A proof or a counterexample, trying the cheap way to each before the dear way to either."""
        for proving, searching in ((0.04, 0.2), (0.4, 1.5)):
            if self.is_proved(problem, proving):
                return True, None
            if trouble := self.trouble(problem, searching, hints):
                return False, trouble
        return False, None

    def fails_at(self, point: Point) -> bool:
        return certify(self.problem, point).outcome is Outcome.FAILS

    def bounds(self, sense: int, failing: Expr | None, holding: Expr | None) -> Bounds:
        return {"lower": failing, "upper": holding} if sense > 0 else {"lower": holding, "upper": failing}


def approximate(expr: Expr, point: Mapping[str, Expr] | None = None) -> float:
    """nan where it is undefined."""
    return float(evaluate(substitute(expr, point or {}), {}, {}))
