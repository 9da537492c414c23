"""A tree read in floats, over a batch of points at once. Callers silence NumPy's floating-point warnings."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from numerics.floats.binders import read_binder
from numerics.floats.matrices import apply_to_arrays, beside, is_symmetric, least_eigenvalue, length
from numerics.floats.scalars import Estimate, apply_to_scalars, has_rule, rounded, square
from numerics.floats.wide import Floats, narrow, widen
from theory.language.domain import meaning
from theory.language.tree import Apply, Binder, Constant, Expr, Name, Number, Relation

_CONSTANTS = {"pi": np.pi, "e": np.e, "oo": np.inf}


class Gap(NamedTuple):
    """By how much a relation holds: right - left for `<=`, or its least eigenvalue; -|difference| for `==`."""

    value: Floats
    error: Floats
    sides: tuple[Floats, Floats]  # their sizes

    @property
    def size(self) -> Floats:
        return self.sides[0] + self.sides[1]


class Reader:
    """Reads any number of trees at one batch of points, and each subtree once."""

    def __init__(self, values: Mapping[str, Estimate], *, wide: bool = False) -> None:
        self.values = dict(values)
        self.wide = wide
        # Keyed by identity, as comparing trees costs more than the arithmetic. Holding the tree keeps its id its own.
        self._known: dict[int, tuple[Expr, Estimate]] = {}

    def having(self, name: str, value: Estimate) -> Reader:
        """A reader of the same points, but for one name."""
        reader = Reader({**self.values, name: value}, wide=self.wide)
        reader._known = {key: entry for key, entry in self._known.items() if name not in entry[0].names}
        return reader

    def read(self, expr: Expr) -> Estimate:
        if isinstance(expr, Name):
            return self.values[expr.name]
        known = self._known.get(id(expr))
        if known is None:
            known = self._known[id(expr)] = expr, self._compute(expr) if expr.names else _closed(expr, self.wide)
        return known[1]

    def gap(self, relation: Relation) -> Gap:
        left, right = self.read(relation.left), self.read(relation.right)
        if relation.op in (">", ">="):
            left, right = right, left
        left, right = beside(left, right), beside(right, left)
        difference = Estimate(right.value - left.value, left.error + right.error, left.rank)
        if relation.op in ("==", "!="):
            value = length(difference) if relation.op == "!=" else -length(difference)
        elif left.rank:
            value = np.where(is_symmetric(left) & is_symmetric(right), least_eigenvalue(difference), np.nan)
        else:
            value = difference.value
        return Gap(value, difference.error, (length(left), length(right)))

    def _compute(self, expr: Expr) -> Estimate:
        if isinstance(expr, Apply):
            operands = [self.read(arg) for arg in expr.args]
            if operands[0].rank or operands[-1].rank:
                return apply_to_arrays(expr.op, *operands)
            if expr.op == "^" and isinstance(expr.args[1], Number) and expr.args[1].value == 2:
                return square(operands[0])
            return apply_to_scalars(expr.op, *operands) if has_rule(expr.op) else self.read(meaning(expr))
        if isinstance(expr, Binder):
            return read_binder(expr, self)
        if isinstance(expr, Number):
            return rounded(widen(expr.value) if self.wide else _nearest_float(expr.value))
        assert isinstance(expr, Constant)
        value = np.float64(_CONSTANTS[expr.name])
        return rounded(widen(value) if self.wide else value)


@lru_cache(maxsize=4096)
def _closed(expr: Expr, wide: bool) -> Estimate:
    """A formula without names is the same in every batch."""
    return Reader({}, wide=wide)._compute(expr)


def _nearest_float(value: Fraction) -> Floats:
    try:
        return np.float64(value)
    except OverflowError:
        return narrow(widen(value))
