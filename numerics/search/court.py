"""The way from the floats to the certifier: which points are worth its time, and what it said of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from numerics.certify import certify
from numerics.evidence import Certificate, Outcome
from numerics.search.atlas import binders_in
from numerics.search.batches import Batch
from numerics.search.shrinking import Keeps, exact_points, rounded_point, simplified_point
from theory.language.problem import Point, Problem, value_as_text

TROUBLE = (Outcome.FAILS, Outcome.UNDEFINED)
CLEAR = 0.02  # a relative violation that shows in the first digits


@dataclass
class Court:
    """Certifies each point once, and remembers a clear violation that could not be settled."""

    problem: Problem
    bystanders: Point = field(default_factory=dict)  # values for the names that a point leaves out
    heard: dict[tuple, Certificate] = field(default_factory=dict)
    doubt: str = ""

    @property
    def is_stuck(self) -> bool:
        """Whether a condition on sums or integrals seems beyond the certifier, which is slow to give up on one."""
        unknown = [each.outcome is Outcome.UNKNOWN for each in self.heard.values()]
        return len(unknown) >= 3 and all(unknown) and bool(binders_in(self.problem))

    def certify(self, point: Point) -> Certificate:
        key = tuple(point.items())
        if key not in self.heard:
            self.heard[key] = certify(self.problem, dict(sorted({**self.bystanders, **point}.items())))
        return self.heard[key]

    def certify_row(self, batch: Batch, row: int) -> Certificate:
        for point in exact_points(batch, row):
            certificate = self.certify(point)
            if certificate.is_admissible:
                break
        return certificate

    def violation(self, batch: Batch) -> Certificate | None:
        """Try the tamest point among the batch's clearer violations."""
        wanted = max(-CLEAR, float(np.nanmin(batch.margin)) / 3)
        row = _tamest(batch, batch.margin <= wanted)
        certificates = self._hear(batch, row, lambda trial: trial.margin <= wanted * 0.7)
        if certificates[-1].outcome in TROUBLE:
            return certificates[-1]
        # In a violation that is many times its own error, rounding is no excuse.
        sharp = any(np.broadcast_to(gap.value < -1e4 * gap.error, len(batch))[row] for gap in batch.gaps)
        if binders_in(self.problem):
            # A quadrature rule can miss a narrow feature, and its error estimate with it.
            sharp &= batch.wildness[row] < 5 * len(batch.scalars) and batch.margin[row] < -1e-5
        unsettled = (Outcome.ADMISSIBLE,) if batch.space.wide else (Outcome.ADMISSIBLE, Outcome.UNKNOWN)
        if sharp and all(each.outcome in unsettled for each in certificates):
            values = ", ".join(f"{name} = {value_as_text(value)}" for name, value in certificates[0].point.items())
            place = f" at {values}" if 0 < len(values) < 400 else ""
            self.doubt = self.doubt or f"floating point shows a violation{place} that could not be certified"
        return None

    def undefinedness(self, batch: Batch) -> Certificate | None:
        return if_trouble(self._hear(batch, _tamest(batch, batch.undefined), lambda trial: trial.undefined)[-1])

    def probe(self, batch: Batch, row: int, keeps: Keeps) -> Certificate | None:
        """Any trouble at a rounding of a point that floats say nothing about."""
        return if_trouble(self.certify_row(*rounded_point(batch, row, keeps, snapping=False)))

    def _hear(self, batch: Batch, row: int, keeps: Keeps) -> list[Certificate]:
        certificates = []
        for version in _versions(batch, row, keeps):
            certificates.append(self.certify_row(*version))
            if certificates[-1].outcome in TROUBLE:
                break
        return certificates


def if_trouble(certificate: Certificate) -> Certificate | None:
    return certificate if certificate.outcome in TROUBLE else None


def _tamest(batch: Batch, among: np.ndarray) -> int:
    # A factor of small integers is worth more to a reader than any choice of scale.
    ragged = sum(
        20.0 * (factor != np.round(factor)).reshape(len(batch), -1).any(axis=1)
        for factor in batch.where.factors.values()
    )
    return int(np.argmin(np.where(among, batch.wildness + ragged, np.inf)))


def _versions(batch: Batch, row: int, keeps: Keeps) -> Iterator[tuple[Batch, int]]:
    """The point at its simplest, then less and less changed."""
    rounded = rounded_point(batch, row, keeps)
    yield simplified_point(*rounded, keeps) if batch.space.dim <= 16 else rounded
    yield rounded
    yield batch, row
