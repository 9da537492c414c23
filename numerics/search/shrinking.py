"""From a point in floats to an exact one that a reader can check by hand, keeping whatever made it interesting."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from numerics.floats import RANKS
from numerics.floats.matrices import beside
from numerics.floats.wide import Floats, narrow, widen
from numerics.search.batches import Batch
from numerics.search.charts import Step
from numerics.search.coordinates import Coordinates
from numerics.search.factors import shape_from
from numerics.search.numbers import (
    SIMPLE,
    as_closed_form,
    as_fraction,
    as_written,
    beyond_floats,
    complexity,
    decimal_unit,
    log_size,
    notable_near,
)
from theory.language.problem import DIM, Kind, Point, Value, scalars_of
from theory.language.tree import Expr, Name, Number, as_expr, substitute

# Which points of a batch still have the wanted property.
Keeps: TypeAlias = Callable[[Batch], np.ndarray]

_DIGITS = np.array([0, 1, 2, 3, 4, 6, 8, 11])
_GRIDS = (1, 2, 3, 4, 10, 20, 100, 1e3, 1e5)  # parts of a power of ten, to which a factor's entries are rounded
_PLAIN = sorted(
    {sign * (as_fraction(size) or Fraction(0)) for size in SIMPLE.tolist() for sign in (1, -1)}, key=complexity
)


def rounded_point(batch: Batch, row: int, keeps: Keeps, *, snapping: bool = True) -> tuple[Batch, int]:
    """The coarsest rounding of all the variables at once that keeps the property, or else the point as it is."""
    where = batch.where.take([row])
    digits = _DIGITS
    if where.factors:
        versions = {name: _roundings(factor[0]) for name, factor in where.factors.items()}
        levels = range(len(next(iter(versions.values()))))
        few = _DIGITS if batch.space.dim <= 4 else _DIGITS[[0, 3]]
        pairs = sorted(((level, count) for level in levels for count in few), key=sum)
        chosen, digits = np.array(pairs).T
        copies = where.take(np.zeros(len(digits), int))
        where = Coordinates(
            copies.depth, copies.sign, copies.mode, {name: each[chosen] for name, each in versions.items()}
        )
    else:
        where = where.take(np.zeros(len(digits), int))
    trial = Batch.at(batch.space, where, digits=digits if snapping else np.maximum(digits, 1))
    good = np.flatnonzero(keeps(trial))
    return (trial, int(good[0])) if len(good) else (batch, row)


def _roundings(factor: np.ndarray) -> np.ndarray:
    top = decimal_unit(2 * np.abs(factor).max(), 1)
    versions = [np.round(factor / top * parts) * top / parts for parts in _GRIDS]
    for digits in (2, 5):
        unit = decimal_unit(factor, digits)
        versions.append(np.round(factor / unit) * unit)
    return np.array([*versions, factor])


def simplified_point(batch: Batch, row: int, keeps: Keeps) -> tuple[Batch, int]:
    """Each variable in turn takes the simplest value that keeps the property, and the later ones follow it."""
    pinned: dict[str, Floats] = {}
    steps = [step for step in batch.space.chart.steps if not step.roots]
    for step in steps * 2 if len(steps) > 1 else steps:
        candidates = _candidates(batch.scalars[step.name][row], wide=batch.space.wide)
        where = batch.where.take(np.full(candidates.shape, row))
        trial = Batch.at(batch.space, where, {**pinned, step.name: candidates})
        good = keeps(trial) & ((candidates >= 0) if RANKS[step.kind.shape] else True)
        if step.kind is Kind.INTEGER:
            good &= np.floor(candidates) == candidates
        if step.interpolates:
            good &= candidates <= 1
        if good.any():
            batch, row = trial, int(np.argmax(good))
            pinned[step.name] = candidates[row]
    return batch, row


def notable_points(batch: Batch, row: int, rng: np.random.Generator) -> Batch:
    """Points nearby at which each scalar is a small rational or a closed form, or follows its bounds."""
    free = [
        step
        for step in batch.space.chart.steps
        if not step.roots and batch.where.depth[batch.space.chart.steps.index(step), row] > -np.inf
    ]
    count = min(4 ** len(free), 64) * 2
    pinned = {}
    for step in free:
        options = np.array(notable_near(float(batch.scalars[step.name][row])))
        if step.kind is Kind.INTEGER:
            options = np.round(options)
        pinned[step.name] = options[(rng.geometric(0.5, count) - 1) % len(options) * (np.arange(count) > 0)]
    return Batch.at(batch.space, batch.where.take(np.full(count, row)), pinned)


def _candidates(value: Floats, *, wide: bool) -> Floats:
    """Simple numbers, powers of ten on the way to the value, and roundings of it; the simplest first."""
    decades = float(log_size(value)) / np.log(10)
    shares = np.array([0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.5, 2]) * decades
    unit = np.maximum(decimal_unit(shares, np.where(np.abs(shares) > 20, 1, 2)), 1)
    exponents = np.round(shares / unit) * unit
    if abs(decades) > 140:
        powers = np.sign(value) * (widen(10.0) if wide else 10.0) ** exponents
        plain = np.array(_PLAIN + [0] * len(exponents), float)
        places = np.arange(len(plain)) - len(_PLAIN)
        return np.where(places < 0, plain, powers[np.maximum(places, 0)])
    exact = Fraction(float(value))
    options = {*_PLAIN, *(Fraction(10) ** int(exponent) * (1 if exact > 0 else -1) for exponent in exponents)}
    options.update(exact.limit_denominator(bottom) for bottom in (5, 10, 30, 100, 1000))
    for digits in range(13):
        step = Fraction(10) ** (int(np.floor(decades)) - digits)
        options.update((exact // step + shift) * step for shift in ((-2, -1, 0, 1, 2, 3) if digits < 2 else (0, 1)))
    ordered = np.array(sorted(options, key=lambda option: (complexity(option), option)), float)
    return widen(ordered) if wide else ordered


def exact_points(batch: Batch, row: int) -> Iterator[Point]:
    """The point with its floats read as small rationals; then, if that differs, with every bound met by its formula."""
    plain = _exact_point(batch, row, formulas_first=False)
    yield plain
    on_bounds = _exact_point(batch, row, formulas_first=True)
    if on_bounds != plain:
        yield on_bounds


def _exact_point(batch: Batch, row: int, *, formulas_first: bool) -> Point:
    point: dict[str, Value] = {DIM: as_expr(batch.space.dim)} if batch.space.dim else {}
    for step in batch.space.chart.steps:
        scalar = _exact_scalar(step, batch, row, point, formulas_first=formulas_first)
        point[step.name] = _exact_array(step, batch, row, point, scalar) if RANKS[step.kind.shape] else scalar
    return dict(sorted(point.items()))


def _exact_scalar(step: Step, batch: Batch, row: int, point: dict[str, Value], *, formulas_first: bool) -> Expr:
    value = batch.scalars[step.name][row]
    size = abs(float(log_size(value)))
    formula = None if RANKS[step.kind.shape] else _bound_met(step, batch, row, point)
    if formula is not None and formulas_first:
        return formula
    if size > 690:
        return formula if formula is not None and step.roots else beyond_floats(value)
    number = float(value)
    ratio = as_fraction(number, 4e-15 * (1 + size) if batch.space.wide or step.scaled else 2e-15)
    if ratio is not None and (formula is None or complexity(ratio) < (7 if step.roots else 12)):
        return as_written(ratio)
    if step.kind is Kind.INTEGER and not step.roots:
        return as_written(Fraction(repr(number)))
    closed = as_closed_form(number) if formula is None or len(str(formula)) > 12 else None
    return closed or formula or as_written(Fraction(repr(number)))


def _bound_met(step: Step, batch: Batch, row: int, point: dict[str, Value]) -> Expr | None:
    """The formula of a bound on which the value lies, with the earlier values in it."""
    scalars = scalars_of(point)
    for threshold in (*step.roots, *(bound.threshold for bound in step.bounds if not bound.strict)):
        value, error, _ = batch.reader.read(threshold)
        if threshold.names <= scalars.keys() and (np.abs(value - batch.scalars[step.name]) <= error)[row]:
            return substitute(threshold, scalars)
    return None


def _fractions(values: np.ndarray) -> np.ndarray:
    noise = 1e-15 * np.abs(values).max()
    distinct, places = np.unique(np.where(np.abs(values) < noise, 0, values), return_inverse=True)
    exact = [as_fraction(value, 1e-14) or Fraction(repr(value)) for value in distinct.tolist()]
    return np.array(exact, object)[places].reshape(values.shape)


def _exact_array(step: Step, batch: Batch, row: int, point: dict[str, Value], t: Expr) -> Value:
    shape = shape_from(step, _fractions(batch.factors[step.name][row]))
    base = step.roots[0] if step.roots else step.anchor
    anchor = 0 * shape
    if isinstance(base, Name) and isinstance(point[base.name], tuple):
        anchor = np.frompyfunc(_plain, 1, 1)(np.array(point[base.name], object))
    elif base is not None:
        own = batch.reader.values[step.name]
        floats = np.broadcast_to(narrow(beside(batch.reader.read(base), own).value), own.value.shape)[row]
        anchor = _fractions((floats + floats.T) / 2 if step.order else floats)
    heading = shape - anchor if step.interpolates else shape
    scale = _plain(t)

    def entry(start: Fraction | Expr, slope: Fraction | Expr) -> Expr:
        move = 0 if slope == 0 else scale if slope == 1 else slope * scale
        return as_expr(start if move == 0 else move if start == 0 else start + move)

    entries = np.frompyfunc(entry, 2, 1)(anchor, heading).tolist()
    return tuple(tuple(line) if isinstance(line, list) else line for line in entries)


def _plain(value: Expr) -> Fraction | Expr:
    return value.value if isinstance(value, Number) else value
