"""From coordinates to values: each variable in turn, within the bounds that the earlier ones give it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from numerics.floats import RANKS
from numerics.floats.matrices import SMALLEST, beside, length, rounded_array, spread
from numerics.floats.reading import Reader
from numerics.floats.scalars import ROUNDING, Estimate, rounded
from numerics.floats.wide import Floats, narrow, widen
from numerics.search.charts import Chart, Step
from numerics.search.coordinates import BOUNDED, OFFSET, SNAPPED, TIED, Coordinates
from numerics.search.factors import shape_from
from numerics.search.numbers import decimal_unit, log_size, nearest_simple
from theory.language.problem import DIM, Kind
from theory.language.tree import Number, Relation

_HAIR = 1e-11  # how near to a strict bound "on the bound" is
_SECANT_STEPS = 5


@dataclass(frozen=True)
class Space:
    chart: Chart
    dim: int = 0  # 0 for a claim about scalars
    wide: bool = False


class _Limit(NamedTuple):
    value: Floats  # infinite where there is none
    error: Floats
    strict: Floats

    def tightened(self, other: _Limit, applies: Floats, way: int) -> _Limit:
        wins = applies & (other.value >= self.value if way > 0 else other.value <= self.value)
        if wins.all() or not wins.any():
            return other if wins.all() else self
        return _Limit(*(np.where(wins, new, old) for new, old in zip(other, self, strict=True)))


def place(
    space: Space, where: Coordinates, pinned: Mapping[str, Floats], digits: np.ndarray | None
) -> tuple[Reader, dict[str, Floats], dict[str, np.ndarray]]:
    """A reader of the points, each step's scalar (its value, or an array's t), and each array's factor.

    A pinned scalar takes the given value. With `digits`, the others are rounded inwards to that many at each point
    where their bounds leave room; 0 digits asks for a simple number.
    """
    reader = Reader({DIM: rounded(np.float64(space.dim))} if space.dim else {}, wide=space.wide)
    scalars: dict[str, Floats] = {}
    factors, earlier = dict(where.factors), np.empty(where.depth.shape)
    for index, step in enumerate(space.chart.steps):
        rank = RANKS[step.kind.shape]
        if step.balanced:
            factors[step.name] = _balanced(step, step.balanced, reader, factors[step.name])
        ray = _ray(step, reader, factors[step.name]) if rank else None
        if step.name in pinned:
            scalar = rounded(pinned[step.name] + np.zeros(len(where)))
        elif step.roots:
            scalar = _root(step, reader, where, index) if not rank else rounded(np.zeros(len(where)))
        else:
            lower, upper = _fixed_limits(step, space.wide) if step.is_fixed else _limits(step, reader, ray)
            value = _between(lower, upper, where, index, earlier, wide=space.wide)
            if digits is not None:
                value = _shortened(value, lower, upper, digits)
            if step.kind is Kind.INTEGER:
                value = np.floor(value + 0.5)
            scalar = _with_error(value, lower, upper)
        scalars[step.name], earlier[index] = scalar.value, narrow(scalar.value)
        reader.values[step.name] = ray(scalar) if ray else scalar
    return reader, scalars, factors


def _root(step: Step, reader: Reader, where: Coordinates, index: int) -> Estimate:
    value, error, _ = reader.read(step.roots[0])
    choice = (where.mode[index] * 2 + (where.sign[index] < 0)) % len(step.roots)
    for number, root in enumerate(step.roots[1:], 1):
        other = reader.read(root)
        value, error = np.where(choice == number, other.value, value), np.where(choice == number, other.error, error)
    if step.kind is Kind.INTEGER:
        whole = np.floor(value + 0.5)
        value = np.where(np.abs(value - whole) <= error, whole, np.nan)
    return Estimate(value + np.zeros(len(where)), error)


def _limits(step: Step, reader: Reader, ray: Callable[[Estimate], Estimate] | None) -> tuple[_Limit, _Limit]:
    lower, upper = _Limit(-np.inf, 0.0, False), _Limit(np.inf, 0.0, False)
    found = []
    for bound in step.bounds:
        value, error, _ = reader.read(bound.threshold)
        direction = bound.direction
        way = np.float64(direction.value.numerator) if isinstance(direction, Number) else reader.read(direction).value
        found.append((_Limit(value, error, bound.strict), way > 0, way < 0))
    for condition in step.scaled:
        assert ray
        limit, way = _threshold(condition, step.name, reader, ray)
        found.append((limit, (way > 0) | (condition.op == "=="), (way < 0) | (condition.op == "==")))
    for limit, from_below, from_above in found:
        if from_below.any():
            lower = lower.tightened(_whole(limit, 1) if step.kind is Kind.INTEGER else limit, from_below, 1)
        if from_above.any():
            upper = upper.tightened(_whole(limit, -1) if step.kind is Kind.INTEGER else limit, from_above, -1)
    return lower, upper


@lru_cache(maxsize=1024)
def _fixed_limits(step: Step, wide: bool) -> tuple[_Limit, _Limit]:
    return _limits(step, Reader({}, wide=wide), None)


def _whole(limit: _Limit, way: int) -> _Limit:
    value, slack = way * limit.value, np.minimum(limit.error, 0.25)
    whole = np.floor(value + slack) + 1 if limit.strict else np.ceil(value - slack)
    return _Limit(way * whole, np.where(limit.error > 0.25, limit.error, 0.0), False)


def _between(
    lower: _Limit, upper: _Limit, where: Coordinates, index: int, earlier: np.ndarray, *, wide: bool
) -> Floats:
    depth, sign, mode = where.depth[index], where.sign[index], where.mode[index]
    distance = np.exp(widen(depth) if wide else depth)
    has_lower, has_upper = np.isfinite(lower.value), np.isfinite(upper.value)
    free = sign * distance
    value = free
    if has_lower.any() or has_upper.any():
        both = has_lower & has_upper
        upwards = has_lower & (~has_upper | (sign > 0)) if both.any() else has_lower
        end, share = _either(upwards, lower.value, upper.value), distance
        if lower.strict is not False or upper.strict is not False:
            share = np.where(_either(upwards, lower.strict, upper.strict) & (depth == -np.inf), _HAIR, share)
        if both.all():
            offset = (upper.value - lower.value) * (share / (1 + share))
        else:
            offset = _either(end == 0, 1.0, np.abs(end)) * share
            if both.any():
                offset = np.where(both, (upper.value - lower.value) * (share / (1 + share)), offset)
        value = _either(has_lower | has_upper, end + (2.0 * upwards - 1) * offset, free)
    top = mode.max()
    if top == BOUNDED:
        return value
    snapped = mode == SNAPPED
    if snapped.any():
        simple = np.zeros(len(mode))
        simple[snapped] = nearest_simple(depth[snapped])
        free = np.where(snapped, sign * simple, free)
    if top >= OFFSET:
        free = np.where((mode == OFFSET) & has_lower, lower.value + distance, free)
    if top >= TIED and index:
        partner = earlier[np.clip(mode - TIED, 0, index - 1), np.arange(len(mode))]
        free = np.where(mode >= TIED, partner * (1 + sign * distance), free)
    return np.where((mode != BOUNDED) & (free > lower.value) & (free < upper.value), free, value)


def _either(mask: np.ndarray, yes: Floats, no: Floats) -> Floats:
    """`np.where`, without its cost where the mask is one value for the whole batch, as it is for a fixed bound."""
    return np.where(mask, yes, no) if mask.ndim else yes if mask else no


def _shortened(value: Floats, lower: _Limit, upper: _Limit, digits: np.ndarray) -> Floats:
    def fits(x: Floats) -> np.ndarray:
        above = np.where(lower.strict, x > lower.value + lower.error, x >= lower.value - lower.error)
        return above & np.where(upper.strict, x < upper.value - upper.error, x <= upper.value + upper.error)

    result = value
    # From the worst choice to the best, each replacing the last where it fits.
    for more in (6, 3, 1, 0):
        unit = decimal_unit(value, np.maximum(digits, 1) + more)
        nearest = np.floor(value / unit + 0.5)
        for count in (nearest + 1, nearest - 1, nearest):
            short = np.where(unit < 1, count / np.floor(1 / unit + 0.5), count * unit)
            result = np.where(fits(short), short, result)
    simple = np.sign(value) * nearest_simple(log_size(value))
    exact = np.abs(simple - value) <= 4 * ROUNDING * np.abs(value)
    return np.where(((digits == 0) | exact) & fits(simple), simple, result)


def _with_error(value: Floats, lower: _Limit, upper: _Limit) -> Estimate:
    """A value on a bound stands for the bound itself, and is as uncertain."""
    error = ROUNDING * np.abs(value)
    for limit in (lower, upper):
        if np.shape(limit.error):
            error = error + np.where(np.abs(value - limit.value) <= limit.error, limit.error, 0.0)
    return Estimate(value, error)


def _balanced(step: Step, equation: Relation, reader: Reader, factor: np.ndarray) -> np.ndarray:
    """The factor, plus the multiple of the identity (or of all ones) that meets the equation if it is linear."""
    rank = RANKS[step.kind.shape]
    shift = beside(rounded(np.float64(1)), Estimate(factor, 0.0, rank)).value

    def residual(values: np.ndarray) -> np.ndarray:
        shaped = reader.having(step.name, rounded_array(shape_from(step, values), rank))
        return shaped.gap(Relation("<=", equation.left, equation.right)).value

    amount = residual(factor) / residual(shift)
    return factor - spread(np.where(np.isfinite(amount), amount, 0), rank) * shift


def _ray(step: Step, reader: Reader, factor: np.ndarray) -> Callable[[Estimate], Estimate]:
    rank = RANKS[step.kind.shape]
    shape = rounded_array(shape_from(step, factor), rank)
    base = step.roots[0] if step.roots else step.anchor
    anchor = Estimate(0.0, 0.0) if base is None else beside(reader.read(base), shape)
    heading = shape.value - anchor.value if step.interpolates else shape.value
    size = length(Estimate(heading, 0.0, rank))

    def at(t: Estimate) -> Estimate:
        error = anchor.error + np.abs(t.value) * shape.error + t.error * size + SMALLEST
        return Estimate(anchor.value + spread(t.value, rank) * heading, error, rank)

    return at


def _threshold(
    condition: Relation, name: str, reader: Reader, ray: Callable[[Estimate], Estimate]
) -> tuple[_Limit, np.ndarray]:
    """The t at which a condition becomes tight, and 1 or -1 if it holds above or below that.

    The secant method runs on logarithms, where a homogeneous condition is a straight line.
    """
    inequality = Relation("<=", condition.left, condition.right) if condition.op == "==" else condition
    start = reader.having(name, ray(rounded(np.float64(0)))).gap(inequality)
    anchored = np.abs(start.value) > start.error

    def excess(logarithm: Floats) -> np.ndarray:
        gap = reader.having(name, ray(rounded(np.exp(logarithm)))).gap(inequality)
        ratio = np.log((gap.size - gap.value) / (gap.size + gap.value))
        return np.where(anchored, np.sign(start.value) * np.log1p(-gap.value / start.value), ratio)

    here = np.float64(0)
    height = excess(here)
    slope = np.where(anchored, np.sign(start.value), 1.0)
    for _ in range(_SECANT_STEPS):
        if not np.mean(np.abs(height) > 1e-13) > 0.1:
            break
        there = here - np.clip(height / slope, -30, 30)
        new = excess(there)
        slope = np.where(np.abs(there - here) > 1e-9, (new - height) / (there - here), slope)
        here, height = there, new
    # What the iteration has left is taken up by stepping back to the side on which the condition holds.
    miss = np.abs(height / slope)
    value = np.exp(here - height / slope - np.sign(slope) * np.where(miss > 1e-12, miss, 0))
    return _Limit(value, 8 * ROUNDING * value, condition.op in "<>"), -slope
