"""A batch of points with the claim read at each: which are admissible, and which look like trouble."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from numerics.floats.reading import Gap, Reader
from numerics.floats.wide import Floats, Wide, narrow
from numerics.search.coordinates import Coordinates
from numerics.search.numbers import log_size
from numerics.search.placing import Space, place
from theory.caching import cached_property
from theory.language.problem import Kind
from theory.language.tree import ZERO, Apply, Binder, Name, Relation, walk

_SAFETY = 2  # times the estimated error, before a gap counts as real
_CLEAN = 1e-7  # the relative error below which a value is taken at its word
STRICT = ("<", ">", "!=")


@dataclass(frozen=True)
class Batch:
    space: Space
    where: Coordinates
    reader: Reader
    scalars: dict[str, Floats]
    factors: dict[str, np.ndarray]

    @staticmethod
    def at(
        space: Space, where: Coordinates, pinned: Mapping[str, Floats] | None = None, digits: np.ndarray | None = None
    ) -> Batch:
        return Batch(space, where, *place(space, where, pinned or {}, digits))

    def __len__(self) -> int:
        return len(self.where)

    @cached_property
    def _conditions(self) -> list[tuple[np.ndarray, Gap]]:
        chart = self.space.chart
        checks = [(each, each in chart.solved) for each in chart.problem.conditions]
        for step in chart.steps:
            if step.kind is Kind.PD or (step.kind is Kind.PSD and (step.order or step.roots)):
                checks.append((Relation(">" if step.kind is Kind.PD else ">=", Name(step.name), ZERO), True))
        results = []
        for condition, solved in checks:
            gap = self.reader.gap(condition)
            holds = gap.value > gap.error
            if condition.op not in STRICT and not holds.all():
                # A point within rounding of the boundary is let in only if rounding is slight there.
                against_zero = np.minimum(*gap.sides) == 0
                slight = against_zero & (solved | (gap.error < 1e-12)) | (gap.error <= 1e-11 * gap.size)
                holds = (gap.value >= np.where(slight, -gap.error, gap.error)) & np.isfinite(gap.error)
            results.append((holds, gap))
        return results

    @cached_property
    def admissible(self) -> np.ndarray:
        result = np.ones(len(self), bool)
        for name in self.scalars:
            result &= np.isfinite(self.reader.values[name].error) & np.isfinite(self.scalars[name])
        for holds, _ in self._conditions:
            result &= holds
        return result

    @cached_property
    def shortfall(self) -> np.ndarray:
        """How far a point is from admissible."""
        total = np.zeros(len(self))
        for holds, gap in self._conditions:
            if not holds.all():
                miss = np.arcsinh(narrow(np.abs(gap.value) / _smaller_side(gap)))
                total += np.where(holds, 0, np.where(np.isfinite(miss), miss, 1e3))
        return total

    @cached_property
    def gaps(self) -> list[Gap]:
        return [self.reader.gap(link) for link in self.space.chart.problem.links]

    def _for_each_link(self, values: list[Floats], kind: type = float) -> np.ndarray:
        table: np.ndarray = np.empty((len(values), len(self)), kind)
        for index, value in enumerate(values):
            table[index] = narrow(value)
        return table

    @cached_property
    def margins(self) -> np.ndarray:
        """For each link, the most that its relative gap may truly be: negative only beyond rounding."""
        values = [(gap.value + _SAFETY * gap.error) / _smaller_side(gap) for gap in self.gaps]
        return np.where(self.admissible & ~self._lost, self._for_each_link(values), np.nan)

    @cached_property
    def differences(self) -> np.ndarray:
        """The same, not relative to anything."""
        values = self._for_each_link([gap.value + _SAFETY * gap.error for gap in self.gaps])
        return np.where(self.admissible, values, np.nan)

    @cached_property
    def margin(self) -> np.ndarray:
        return np.fmin.reduce(self.margins, axis=0, initial=np.inf)

    @cached_property
    def touching(self) -> np.ndarray:
        """For each link, where floats cannot tell its sides apart."""
        close = [np.abs(gap.value) <= _SAFETY * gap.error for gap in self.gaps]
        return self._for_each_link(close, bool) & self.admissible

    @cached_property
    def opposed(self) -> np.ndarray:
        """For each link, where its sides have opposite signs."""
        return self._for_each_link([gap.value - gap.error > np.maximum(*gap.sides) for gap in self.gaps], bool)

    @cached_property
    def degenerate(self) -> np.ndarray:
        """For each link, where it says no more than 0 <= 0."""
        return self._for_each_link([gap.size <= 1e3 * gap.error for gap in self.gaps], bool)

    @cached_property
    def unread(self) -> np.ndarray:
        """Where a link is undefined, or floats have lost it."""
        return self._lost.any(axis=0) & self.admissible

    @cached_property
    def _lost(self) -> np.ndarray:
        return self._for_each_link([~np.isfinite(gap.value + gap.error) for gap in self.gaps], bool)

    @cached_property
    def undefined(self) -> np.ndarray:
        """Where an operation has no value although its operands are read well, so overflow is not to blame."""
        result = np.zeros(len(self), bool)
        if not self.unread.any():
            return result
        tame = self.wildness < self.wildness[self.admissible].min() + 2 * len(self.scalars) + 1
        for link, gap in zip(self.space.chart.problem.links, self.gaps, strict=True):
            nodes: list[tuple[Apply | Binder | Relation, np.ndarray]] = [(link, np.isnan(gap.value))]
            for part in walk(link):
                if isinstance(part, Apply | Binder) and part.names <= self.reader.values.keys():
                    value, _, rank = self.reader.read(part)
                    nodes.append((part, np.isnan(value).any(axis=tuple(range(-rank, 0)))))
            for node, missing in nodes:
                if missing.any():
                    result |= missing & (tame if isinstance(node, Binder) else self._read_well(node, tame))
        return result & self.unread

    def _read_well(self, node: Apply | Relation, tame: np.ndarray) -> np.ndarray:
        # Beyond float64, a power or an exponential is nan when it is too large even for that range.
        result = np.full(len(self), not self.space.wide or node.op in ("/", "sqrt", "log", "log2"))
        for child in node.children:
            value, error, rank = self.reader.read(child)
            size = np.abs(value).max(axis=tuple(range(-rank, 0))) if rank else np.abs(value)
            result &= (error < _CLEAN * size) | ((size == 0) & (error < 1e-12) & tame)
            if not self.space.wide:
                result &= (size < 1e100) & (tame if rank else True)
        return result

    @cached_property
    def wildness(self) -> np.ndarray:
        """How far the values are from 1, in all: tame points make witnesses that a reader can check."""
        return sum((np.abs(log_size(value)) for value in self.scalars.values()), np.zeros(len(self)))

    def fingerprints(self) -> np.ndarray:
        """A number for each admissible point at which the claim was read, so that no point is counted twice."""
        total = np.full(len(self), self.space.dim, np.uint64)
        for name in self.scalars:
            value, _, rank = self.reader.values[name]
            if rank:
                value = value.reshape(len(self), -1) @ np.cos(np.arange(self.space.dim**rank))
            elif isinstance(value, Wide):
                value = np.where(np.abs(value.exponent) < 1000, narrow(value), value.mantissa + value.exponent)
            total = (total ^ (total >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + (value + 0.0).view(np.uint64)
        return total[self.admissible & ~self.unread]


def _smaller_side(gap: Gap) -> Floats:
    """Dividing by it keeps a slope where one side dwarfs the other. Against 0, the error shows the terms' size."""
    smaller = np.minimum(*gap.sides)
    return smaller if (smaller > 0).all() else np.where(smaller > 0, smaller, gap.error * 1e14)
