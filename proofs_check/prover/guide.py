"""Points of a region, in floats. They steer the search for a proof and are never part of one."""

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from numerics.floats.reading import Reader
from numerics.floats.scalars import Estimate, rounded
from theory.language.tree import Name, Relation

from .algebra.lines import Line, line_along
from .algebra.normal import Algebra
from .algebra.ranges import End, Range
from .algebra.region import Region, is_bound

DRAWS = 320
ENOUGH = 60
REPAIRS = 3
CLEARLY = 8  # times the rounding error
FREE_STREAMS = 200


class Guide:
    """`algebra` is called only if some condition relates names, to solve it for them."""

    def __init__(self, region: Region, names: frozenset[str], algebra: Callable[[], Algebra]) -> None:
        self.names, self._region = names, region
        self._columns = {
            name: _column(stream, region.range(Name(name)), name in region.integers)
            for stream, name in enumerate(sorted(names))
        }
        with np.errstate(all="ignore"):
            admissible, inside = self._admissible()
            if related := [each for each in region.conditions if not _is_a_plain_bound(each)]:
                # The name on the left of a condition is the one that it most likely bounds.
                order = [name for each in related for name in (*sorted(each.left.names), *sorted(each.right.names))]
                order = [each.left.name for each in related if isinstance(each.left, Name)] + order
                lines = [line_along(name, algebra()) for name in dict.fromkeys(order)]
                for turn in range(REPAIRS):
                    for stream, line in enumerate(lines, len(names) + turn * len(lines)):
                        self._repair(line, admissible & (turn == 0), stream)
                    admissible, inside = self._admissible()
                    if admissible.sum() >= ENOUGH:
                        break
        self._kept = np.flatnonzero(admissible)
        self._is_inside = inside[self._kept]
        self._reader = Reader({name: self._at_kept_points(column) for name, column in self._columns.items()})

    def margins(self, relation: Relation) -> np.ndarray:
        """Negative where the relation clearly fails, 0 where rounding hides the answer, nan where it is undefined."""
        with np.errstate(all="ignore"):
            return np.broadcast_to(_margins(self._reader, relation), len(self._kept))

    def refutes(self, relation: Relation, free: Mapping[str, Range] | None = None, *, surely: bool) -> bool:
        """With `surely`, not at a point that meets some condition only to within rounding.

        The `free` names are not the region's, and take any value in their ranges.
        """
        drawn = {
            name: self._at_kept_points(_column(stream, values, False))
            for stream, (name, values) in enumerate((free or {}).items(), FREE_STREAMS)
        }
        reader = Reader(self._reader.values | drawn) if drawn else self._reader
        with np.errstate(all="ignore"):
            gap = reader.gap(relation)
            return bool(((gap.value < -CLEARLY * gap.error) & (self._is_inside | (not surely))).any())

    def _at_kept_points(self, column: Estimate) -> Estimate:
        return Estimate(column.value[self._kept], column.error[self._kept])

    def _admissible(self) -> tuple[np.ndarray, np.ndarray]:
        """Where the conditions seem to hold, and where they clearly do."""
        reader, admissible = Reader(self._columns), np.full(DRAWS, not self._region.is_empty)
        for name, column in self._columns.items():
            admissible &= _is_within(column.value, self._region.range(Name(name)))
        inside = admissible.copy()
        for condition in self._region.conditions:
            if not is_bound(condition):
                margins = _margins(reader, condition)
                admissible &= margins > 0 if condition.op in ("<", ">", "!=") else margins >= 0
                inside &= (margins > 0) | (condition.left == condition.right)  # as in `opaque.written_out`
        return admissible, inside

    def _repair(self, line: Line, movable: np.ndarray, stream: int) -> None:
        """Draw one name afresh between its bounds, at the points where it is outside them, and at some others."""
        reader, old, noise = Reader(self._columns), self._columns[line.name].value, _noise(stream)
        low = reduce(np.maximum, [reader.read(bound.value).value for bound in line.lower], np.float64(-np.inf))
        high = reduce(np.minimum, [reader.read(bound.value).value for bound in line.upper], np.float64(np.inf))
        moved = ((old < low) | (old > high) | (movable & noise.is_restless)) & (low <= high)
        self._columns[line.name] = rounded(
            np.where(moved, _draw(noise, low, high, line.name in self._region.integers), old)
        )


class _Noise(NamedTuple):
    distance: np.ndarray  # from the one end of a ray
    share: np.ndarray  # of the way across an interval
    is_low: np.ndarray  # which end that is measured from
    is_restless: np.ndarray


@lru_cache(maxsize=256)
def _noise(stream: int) -> _Noise:
    random = np.random.default_rng(stream)
    style, side, uniform, mood = random.random((4, DRAWS))
    distance = np.exp(random.normal(size=DRAWS) * np.where(style < 0.6, 1.3, 6))
    share = np.where(style < 0.5, uniform, np.minimum(distance, 1 / distance))
    return _Noise(np.where(style > 0.88, 0, distance), np.where(style > 0.88, 0, share), side < 0.5, mood < 0.3)


@lru_cache(maxsize=1024)
def _column(stream: int, values: Range, is_integer: bool) -> Estimate:
    """Draws from a range. One that falls on an open end gives way to another, so that few points are lost."""
    with np.errstate(all="ignore"):
        drawn = _draw(_noise(stream), _as_float(values.low), _as_float(values.high), is_integer)
        inside = _is_within(drawn, values)
        return rounded(np.where(inside, drawn, np.resize(drawn[inside][::-1], DRAWS)))


def _draw(noise: _Noise, low: np.ndarray | float, high: np.ndarray | float, is_integer: bool) -> np.ndarray:
    distance, across = noise.distance, noise.share * (high - low)
    between = np.where(noise.is_low, low + across, high - across)
    above, beneath = low + distance * np.where(low > 0, low, 1), high - distance * np.where(high < 0, -high, 1)
    drawn = np.where(np.isfinite(low), np.where(np.isfinite(high), between, above), beneath)
    drawn = np.where(np.isfinite(low) | np.isfinite(high), drawn, np.where(noise.is_low, distance, -distance))
    return np.clip(np.round(drawn), np.ceil(low), np.floor(high)) if is_integer else drawn


def _is_within(points: np.ndarray, values: Range) -> np.ndarray:
    low, high = _as_float(values.low), _as_float(values.high)
    return (points > low if values.low_open else points >= low) & (
        points < high if values.high_open else points <= high
    )


def _margins(reader: Reader, relation: Relation) -> np.ndarray:
    gap = reader.gap(relation)
    clear = np.where(np.abs(gap.value) <= CLEARLY * gap.error, 0.0, gap.value / gap.size)
    return np.where(np.isfinite(gap.error), clear, np.nan)


def _as_float(end: End) -> float:
    return float(end) if -(10**300) < end < 10**300 else np.inf if end > 0 else -np.inf


def _is_a_plain_bound(condition: Relation) -> bool:
    return len(condition.names) <= 1 and all(not side.children or not side.names for side in condition.children)
