"""One search's budget and memory, and the two moves that its stages are made of: sampling and descending."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from numerics.evidence import Certificate
from numerics.search.atlas import Atlas, allowed_dims, as_read_in_floats, binders_in, point_cost
from numerics.search.batches import Batch
from numerics.search.coordinates import draw
from numerics.search.court import CLEAR, Court
from numerics.search.descent import descend
from numerics.search.placing import Space
from numerics.search.shrinking import rounded_point
from theory.language.problem import Problem

# The certifier's answer on each suspect in turn: the trouble, or None where it came to nothing.
Findings: TypeAlias = Iterator[Certificate | None]

# Microseconds of `point_cost` at effort 1, for the draws and again for the descents.
_SCALAR_BUDGET, _SERIES_BUDGET, _ARRAY_BUDGET = 7_000, 60_000, 90_000
_LARGEST_BATCH = 4096
_NOTABLY_CLOSER = 0.5  # in rank, which goes as the logarithm of the margin


class Mark(NamedTuple):
    rank: float
    batch: Batch
    row: int


class Hunt:
    """Each round has a court and a budget of its own. The charts, the count and the closest calls carry over."""

    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        self.problem, self.rng = as_read_in_floats(problem), rng
        self.dims = allowed_dims(self.problem)
        self.binders = binders_in(self.problem)
        self.costly = bool(self.binders) or not problem.is_scalar
        self.closest: list[Mark] = []
        self._fingerprints = [np.zeros(0, np.uint64)]
        self._greatest_effort = 0.0
        self._reported_rank = np.inf

    def begin_round(self, court: Court, effort: float) -> None:
        self.court, self.effort = court, effort
        self.repeating, self._greatest_effort = effort <= self._greatest_effort, max(effort, self._greatest_effort)
        scalar = _SERIES_BUDGET if self.binders else _SCALAR_BUDGET * (1 + len(self.problem.kinds) / 8)
        self.budget = effort * (scalar if self.problem.is_scalar else _ARRAY_BUDGET)
        self._hearings: Counter[tuple[int, bool]] = Counter()

    @property
    def usual_dim(self) -> int:
        return int(self.dims[:2][-1])

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.problem, self.usual_dim, self.rng)

    def instances(self) -> int:
        fingerprints = np.sort(np.concatenate(self._fingerprints))
        return int(np.count_nonzero(np.diff(fingerprints))) + bool(len(fingerprints))

    def sample(self, space: Space, share: float, *, simple: bool = False, least: int = 6) -> Batch:
        count = int(np.clip(share * self.budget / point_cost(space), least, _LARGEST_BATCH * max(1, self.effort)))
        return Batch.at(space, draw(space.chart, space.dim, count, self.rng, wide=space.wide, simple=simple))

    def descents(self, start: Batch, share: float, generations: int = 12) -> Iterator[Batch]:
        if start.admissible.any() and all(link.op == "==" for link in self.problem.links):
            return
        points = share * self.budget / point_cost(start.space)
        # More effort buys longer chains as well as fresh starts.
        rounds = max(1, round(self.effort**0.5))
        generations = round(generations * self.effort ** (0.7 if self.effort < 1 else 0.3))
        generations = min(generations, int(points / rounds / 12))
        for _ in range(rounds if generations else 0):
            size = np.clip(points / generations / rounds, 24, 1024)
            brood = 6 if size < 200 else 10
            yield from descend(start, int(size / brood), brood, generations, self.rng)

    def examine(self, batch: Batch, *, tight: bool = True) -> Certificate | None:
        """Count the batch and try its best suspect. With `tight`, it may also hold the closest call."""
        self._fingerprints.append(batch.fingerprints())
        if tight:
            self._mark_closest(batch)
        # Suspects that keep being dismissed share a cause, which more of the same will not change.
        region = batch.space.dim, batch.space.wide
        if (batch.space.wide and self.court.doubt) or self._hearings[region] >= (1 if self.costly else 3) + self.effort:
            return None
        found = None
        if (batch.margin < 0).any():
            found = self.court.violation(self._sharpened(batch))
            self._hearings[region] += 1
        if not found and batch.undefined.any():
            found = self.court.undefinedness(batch)
            self._hearings[region] += 1
        return found

    def _mark_closest(self, batch: Batch) -> None:
        if batch.admissible.any():
            # The closest call should be one that a reader can make sense of: small, moderate, and not 0 <= 0.
            margin = np.fmin.reduce(np.where(batch.degenerate, 1e12, batch.margins), axis=0, initial=1e15)
            rank = np.log(np.maximum(margin, 1e-4)) + batch.wildness / (3 * len(batch.scalars)) + batch.space.dim / 4
            row = int(np.argmin(np.where(batch.admissible, rank, np.inf)))
            self.closest = sorted([*self.closest, Mark(rank[row], batch, row)], key=lambda mark: mark.rank)[:4]

    def _sharpened(self, batch: Batch) -> Batch:
        """A batch with a clearer violation, since that survives coarser rounding and is easier to see."""
        size = min(240, 2000 / point_cost(batch.space))
        if batch.margin.min() > -CLEAR and size >= 16:
            for other in descend(batch, int(size / 8), 8, 6, self.rng):
                if other.margin.min() < 2 * batch.margin.min():
                    batch = other
                if batch.margin.min() <= -CLEAR:
                    break
        return batch

    def tightest(self) -> Certificate | None:
        """The closest call, unless it is hardly closer than the one that an earlier round reported."""
        for rank, batch, row in self.closest:
            if self.court.is_stuck or rank > self._reported_rank - _NOTABLY_CLOSER:
                break
            allowed = 1.05 * max(batch.margin[row], 0) + 1e-3

            def as_tight(trial: Batch, allowed: float = allowed) -> np.ndarray:
                return ((trial.margins <= allowed) & ~trial.degenerate).any(axis=0)

            certificate = self.court.certify_row(*rounded_point(batch, row, as_tight))
            if certificate.is_admissible:
                self._reported_rank = rank
                return certificate
        return None
