"""Values that failing values of a constant approach, with what it takes to be sure that they do."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice

from proofs_check.best.extremes import ENDS, Explorer, Move, Route
from proofs_check.best.question import Question, approximate
from proofs_check.orders.points import simple_point, simple_points
from proofs_check.prover import new_attempt
from theory.constants.elimination import defining_equations
from theory.constants.stand_ins import StandIns
from theory.language.problem import Kind, Point, scalars_of
from theory.language.tree import ONE, ZERO, Apply, Expr, Name, Relation, as_expr, call, names_in, substitute

_SAMPLES = 12
_NEAR = Fraction(1, 10**4)
_DIGITS = (3, 12, 300, 30000)  # a limit is tried this many digits from its end


@dataclass(frozen=True)
class Reach:
    """A value that failing values approach. With a `base`, that is shown wherever `when` holds."""

    value: Expr
    route: Route
    failure: Relation | None = None
    base: Point | None = None  # values for the names that the route leaves alone
    when: tuple[Relation, ...] = ()

    @property
    def is_certain(self) -> bool:
        return self.base is not None and not self.when


def _parts(link: Relation, name: str) -> list[Relation]:
    """Links that together say the same, with the constant brought out of an abs, a max or a min."""
    match link.ascending():
        case Relation("<" | "<=" as op, Apply("abs", (inner,)), right) if name in inner.names:
            return [*_parts(Relation(op, inner, right), name), *_parts(Relation(op, -inner, right), name)]
        case Relation("<" | "<=" as op, Apply("max", args) as left, right) if name in left.names:
            return [part for arg in args for part in _parts(Relation(op, arg, right), name)]
        case Relation("<" | "<=" as op, left, Apply("min", args) as right) if name in right.names:
            return [part for arg in args for part in _parts(Relation(op, left, arg), name)]
    return [link]


class Failures:
    def __init__(self, question: Question, sense: int) -> None:
        self.question, self.sense = question, sense
        problem, self.stand_ins = question.problem, StandIns()
        self.links = [part for link in problem.links for part in _parts(self.stand_ins.hide(link), question.name)]
        hidden = (self.stand_ins.hide(condition) for condition in problem.conditions)
        self.conditions = (*(c for c in hidden if self._is_scalar(c)), *self.stand_ins.facts())
        fixed = question.fixed | set(filter(self._is_known, self.stand_ins.meanings))
        self.explorer = Explorer(new_attempt(0.5), problem.kinds, frozenset(fixed), sense)
        self.given = self.explorer.context(self.conditions)
        self.banded = False  # the claim fails only between two bounds, so one safe value says nothing of the rest

    def _is_known(self, stand_in: str) -> bool:
        """A sum in the fixed names may stay in the answer, unless a condition gives a formula for it."""
        sides = [condition.children for condition in self.conditions if Name(stand_in) in condition.children]
        others = (side for pair in sides for side in pair if side not in (Name(stand_in), ZERO))
        fixed = self.question.fixed
        return self.stand_ins.meanings[stand_in].names <= fixed and not any(side.names <= fixed for side in others)

    def _is_scalar(self, relation: Relation) -> bool:
        return all(self.question.problem.kinds.get(name, Kind.REAL).shape == "scalar" for name in relation.names)

    @cached_property
    def samples(self) -> list[dict[str, Expr]]:
        """Values of the names that the answer may depend on."""
        return list(self._sampled())

    def _sampled(self) -> Iterator[dict[str, Expr]]:
        question = self.question
        plain = [c for c in question.problem.conditions if self.stand_ins.hide(c) == c and self._is_scalar(c)]
        points = simple_points(plain, sorted(question.fixed), question.problem.kinds, _SAMPLES if question.fixed else 1)
        return ({name: scalars_of(point)[name] for name in sorted(question.fixed)} for point in points)

    def reaches(self) -> Iterator[Reach]:
        for link in filter(self._is_scalar, self.links):
            for route in self._starts(link.negated()):
                for end in self.explorer.routes(route):
                    if reach := self._completed(end, link.negated()):
                        yield reach

    def _starts(self, failure: Relation) -> Iterator[Route]:
        """The constant at each bound beyond which the claim stops failing."""
        name, explorer = self.question.name, self.explorer
        route = self._with_definitions(Route(Name(name), (*self.conditions, failure)))
        bounds = explorer.bounds(route, name)
        domain = [solved for solved in bounds if solved.source in self.question.domain]
        sides = {solved.side for solved in bounds if solved not in domain}
        self.banded = self.banded or sides >= {1, -1}
        # Where the bound falls short of the constant's own range, the end of that range is the answer.
        behind = {solved.source for solved in domain if solved.side == -self.sense}
        route = replace(route, conditions=tuple(c for c in route.conditions if c not in behind))
        for move in explorer.ends(route, name, [solved for solved in bounds if solved not in domain], self.sense):
            if move.value not in ENDS.values() and (start := explorer.moved(route, move, bounds)):
                yield start

    def _with_definitions(self, route: Route) -> Route:
        free = {name for name, kind in self.explorer.kinds.items() if kind is Kind.REAL}
        free -= {self.question.name, *self.explorer.fixed}
        for name, value in defining_equations(route.conditions, free):
            if further := self.explorer.moved(route, Move(name, value), []):
                return self._with_definitions(further)
        return route

    def _completed(self, route: Route, failure: Relation) -> Reach | None:
        """Find values for the names that are left, and see what that still asks of the fixed ones."""
        value, meanings = self.stand_ins.show(route.value), self.stand_ins.meanings
        moved = {move.name for move in route.moves}
        lost = [c for c in self.question.problem.conditions if self.stand_ins.hide(c) not in self.conditions]
        entangled = names_in([*lost, *meanings.values()])
        if not route.faithful or moved & {*meanings, *entangled}:
            return Reach(value, route, failure)
        conditions = [*map(self.stand_ins.show, route.conditions), *lost]
        kinds = self.question.problem.kinds
        if (point := simple_point(conditions, sorted(set(kinds) - moved), kinds)) is None:
            return None
        base = {name: part for name, part in point.items() if name not in self.question.fixed}
        asked = [c for c in route.conditions if c not in self.conditions]
        when: list[Relation] = []
        if self.question.fixed and not all(map(self.given.shows, asked)):
            pinned = (substitute(c, scalars_of(base)) for c in route.conditions)
            when = [self.stand_ins.show(c) for c in dict.fromkeys(pinned) if c.names and not self.given.proves(c)]
        return Reach(value, route, failure, base, tuple(when))

    @cached_property
    def own_ends(self) -> list[Relation]:
        """The bounds of the constant's own range on the side towards which it is pushed. The name is on the left."""
        route = Route(Name(self.question.name), self.question.domain)
        return [s.bound for s in self.explorer.bounds(route, self.question.name) if s.side == -self.sense]

    def fails_just_short(self, reach: Reach) -> bool:
        """A second reading of the route: a certified counterexample along it, just short of its value."""

        def short(sample: Mapping[str, Expr]) -> Expr:
            value = substitute(reach.value, sample)
            if self.question.is_whole:
                return call("ceil" if self.sense > 0 else "floor", value) - self.sense
            return value - self.sense * _NEAR * (call("abs", value) if approximate(value) else ONE)

        return self.fails_along(reach, short)

    def fails_along(self, reach: Reach, constant: Callable[[Mapping[str, Expr]], Expr]) -> bool:
        question = self.question
        for sample in islice(self._sampled(), 6):
            left = [substitute(self.stand_ins.show(c), sample) for c in reach.route.conditions]
            base = simple_point(left, sorted(reach.base or ()), question.problem.kinds) if question.fixed else None
            for digits in _DIGITS:
                point = {**(reach.base or {}), **(base or {}), **sample}
                large = as_expr(10) ** digits
                for move in reversed(reach.route.moves):
                    value = substitute(self.stand_ins.show(move.value), scalars_of(point))
                    if move.name == question.name:
                        value = constant(sample)
                    elif move.side:
                        value = move.side * large if move.value in ENDS.values() else value - move.side / large
                        large = large**4
                    point[move.name] = value
                if question.fails_at(point):
                    return True
        return False
