"""A tree's value at one point and one precision."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from numerics.nesting import unnested
from numerics.rigorous import arrays, integrals, intervals, matrices, scalars, sums
from numerics.rigorous.errors import UndefinedError, UnsettledError
from numerics.rigorous.intervals import Interval
from numerics.rigorous.reals import Ball, Real, ball, compare
from theory.language.problem import Kind
from theory.language.shapes import shape_of
from theory.language.tree import INFINITY, Apply, Binder, Constant, Expr, Name, Number, Relation, has_binder, walk
from theory.rationals import as_fmpq

MOST_STEPS = 400_000
_OF_ARRAYS = ("index", "trace", "det", "norm", "hsnorm", "dot")


@dataclass
class Effort:
    """What one reading has cost, which also says how far its precision is worth raising."""

    steps: int = 0
    longest: int = 0  # bits, in a rational
    costly: bool = False  # a quadrature, a long sum or an approximate eigenbasis was needed

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise UnsettledError


@dataclass
class Reading:
    """`values` holds a `Real`, a `Vector` or a `Matrix` for each free name. Equal subtrees share one value."""

    values: Mapping[str, Any]
    effort: Effort = field(default_factory=Effort)
    outer: tuple[str, Reading] | None = None  # inside a sum or integral: its variable, and the reading around it
    known: dict[Expr, Any] = field(default_factory=dict)

    def at(self, variable: str, value: Real) -> Reading:
        return Reading({**self.values, variable: value}, self.effort, (variable, self))

    @property
    def dimension(self) -> int:
        arrays_here = (value for value in self.values.values() if not isinstance(value, Real))
        return next(len(value) if isinstance(value, tuple) else matrices.size(value) for value in arrays_here)

    def shape(self, expr: Expr) -> str:
        values = {name: value for name, value in self.values.items() if not isinstance(value, Real)}
        return shape_of(
            expr, {name: Kind.VECTOR if isinstance(values[name], tuple) else Kind.MATRIX for name in values}
        )

    def value(self, expr: Expr) -> Any:
        if isinstance(expr, Name):
            return self.values[expr.name]
        if isinstance(expr, Number):
            return as_fmpq(expr.value)
        if self.outer and self.outer[0] not in expr.names:
            return self.outer[1].value(expr)
        if (result := self.known.get(expr)) is None:
            try:
                result = self.known[expr] = self._compute(expr)
            except UndefinedError as error:
                error.culprit = error.culprit or expr
                raise
            if isinstance(result, fmpq):
                self.effort.longest = max(self.effort.longest, result.height_bits())
                self.effort.spend(result.height_bits() // 1024)
        return result

    def all_of(self, exprs: Iterable[Expr]) -> list[Any]:
        """One undefined part makes the whole undefined, even if an earlier part is unsettled."""
        results, settled = [], True
        for expr in exprs:
            try:
                results.append(self.value(expr))
            except UnsettledError:
                settled = False
        if not settled:
            raise UnsettledError
        return results

    def holds(self, relation: Relation) -> bool:
        left, right = self.all_of(relation.children)
        if isinstance(left, Real) and isinstance(right, Real):
            return compare(left, relation.op, right)
        return arrays.holds(left, relation.op, right)

    def over(self, expr: Expr, box: Mapping[str, Interval]) -> Interval:
        """The range of a scalar formula as the names in `box` vary. Unsettled unless it is defined throughout."""
        if expr.names.isdisjoint(box):
            return Interval.of(ball(self.value(expr)))
        if isinstance(expr, Name):
            return box[expr.name]
        if isinstance(expr, Apply) and expr.op not in _OF_ARRAYS:
            return intervals.apply(expr.op, *(self.over(arg, box) for arg in expr.args))
        balls = {name: Ball(interval.ball) for name, interval in box.items()}
        return Interval.of(ball(Reading({**self.values, **balls}, self.effort).value(expr)))

    def _compute(self, expr: Expr) -> Any:
        self.effort.spend(1)
        if isinstance(expr, Constant):
            return scalars.constant(expr.name)
        if isinstance(expr, Binder):
            return self._bound(expr)
        assert isinstance(expr, Apply)
        if expr.op == "norm" and expr.args[-1] == INFINITY:
            return arrays.largest_entry(self.value(expr.args[0]))
        args = self.all_of(expr.args)
        if all(isinstance(arg, Real) for arg in args):
            return scalars.apply(expr.op, *args)
        result = arrays.apply(expr.op, *args)
        if isinstance(result, matrices.Matrix):
            self.effort.spend(matrices.size(result) ** 2)
            self.effort.costly |= isinstance(result, matrices.Enclosed) and matrices.size(result) > 6
        return result

    def _bound(self, binder: Binder) -> Any:
        if not self.outer and has_binder(binder.body):
            names = frozenset(name for name in binder.names if not isinstance(self.values[name], Real))
            if isinstance(simpler := unnested(binder, names), Binder) and simpler != binder:
                with suppress(UndefinedError, UnsettledError):  # only a value carries over to the formula as typed
                    return self._as_typed(simpler)
        return self._as_typed(binder)

    def _as_typed(self, binder: Binder) -> Any:
        try:
            return sums.summed(binder, self) if binder.op == "sum" else integrals.integral(binder, self)
        except UndefinedError as error:
            if error.culprit and not any(part == error.culprit for part in walk(binder)):
                raise UndefinedError(f"a part of the {binder.op} has no value") from error  # it was rewritten
            raise
