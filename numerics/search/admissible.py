"""Certified admissible points, whatever the claim says at them."""

from collections.abc import Iterator

import numpy as np

from numerics.evidence import Certificate
from numerics.search.atlas import Atlas, allowed_dims, binders_in, point_cost
from numerics.search.batches import Batch
from numerics.search.charts import Chart
from numerics.search.coordinates import draw
from numerics.search.court import Court
from numerics.search.descent import descend
from numerics.search.placing import Space
from numerics.search.shrinking import notable_points, rounded_point
from theory.language.problem import Problem


def admissible_certificates(court: Court, rng: np.random.Generator, count: int) -> Iterator[Certificate]:
    """At most `count`, all distinct; fewer if the conditions allow no more, or no more are found."""
    found: set[tuple] = set()
    failures = 0
    for certificate in _attempts(court, rng, count):
        if certificate.is_admissible and (key := tuple(certificate.point.items())) not in found:
            found.add(key)
            yield certificate
        failures += not certificate.is_admissible
        if len(found) >= count or failures > 10 + 2 * count or court.is_stuck:
            return


def _attempts(court: Court, rng: np.random.Generator, count: int) -> Iterator[Certificate]:
    problem = Problem((), court.problem.conditions, court.problem.kinds)
    dims = allowed_dims(problem)[:4].tolist()
    if count < 1 or not dims:
        return
    if not problem.kinds:
        yield court.certify({})
        return
    dims = dims[1:3] + dims[:1] + dims[3:]
    share = -(-count // len(dims))
    for chart, wide, simple in _stages(problem, dims[0], rng):
        for dim in dims:
            batch = _admitting(Space(chart, dim, wide), rng, share, simple=simple)
            rows = np.flatnonzero(batch.admissible)
            # Moderate points first, but not only the same few.
            rows = rows[np.argsort(batch.wildness[rows] > 6 * len(batch.scalars), kind="stable")]
            for row in rows[: share * (3 if len(dims) == 1 else 1)]:
                yield court.certify_row(batch, row)


def _stages(problem: Problem, dim: int, rng: np.random.Generator) -> Iterator[tuple[Chart, bool, bool]]:
    """Each chart to try, whether to go beyond float64 in it, and whether to keep to simple numbers."""
    atlas = Atlas(problem, dim, rng)
    natural = atlas.natural
    yield natural, False, True
    yield natural, False, False
    for chart in (*atlas.others(2), natural):
        yield chart, False, False
    if problem.is_scalar and not binders_in(problem):
        yield natural, True, False


def _admitting(space: Space, rng: np.random.Generator, wanted: int, *, simple: bool) -> Batch:
    size = int(np.clip(2000 / point_cost(space), 8, 64 + 4 * wanted))
    where = draw(space.chart, space.dim, max(size, 2 * wanted), rng, simple=simple, wide=space.wide)
    where = where.take(rng.permutation(len(where)))
    batch = Batch.at(space, where, digits=rng.choice([0, 1, 2], len(where)))
    if batch.admissible.any() or simple:
        return batch
    return approach(batch, 16, rng)


def approach(batch: Batch, generations: int, rng: np.random.Generator) -> Batch:
    """Walk towards conditions that no chart solves, then round the point reached: an equation needs that."""
    for last in descend(batch, 8, 12, generations, rng):
        if last.admissible.any():
            return last
    row = int(np.argmin(last.shortfall))
    rounded, _ = rounded_point(last, row, lambda trial: trial.admissible)
    return rounded if rounded.admissible.any() or last.space.wide else notable_points(last, row, rng)
