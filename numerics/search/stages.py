"""The stages of a search, the cheapest and most telling first. The search stops at the first certified trouble."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from numerics.search.admissible import approach
from numerics.search.atlas import point_cost
from numerics.search.batches import STRICT, Batch
from numerics.search.charts import Chart, solved_chart
from numerics.search.coordinates import draw, draw_plainly
from numerics.search.court import if_trouble
from numerics.search.descent import descend
from numerics.search.guards import thin_places
from numerics.search.hunt import Findings, Hunt
from numerics.search.placing import Space
from numerics.search.shrinking import notable_points, rounded_point
from theory.language.tree import INFINITY

_DIM_SHARES = {1: 0.03, 2: 0.3, 3: 0.25, 4: 0.12, 6: 0.1, 10: 0.1, 16: 0.1}  # by place among the allowed dims
_FLOOD, _FLOOD_BATCH = 40_000, 8192  # microseconds of `point_cost` at effort 1; points
_GLANCE_SHARES = {1: 0.03, 2: 0.3, 3: 0.2, 6: 0.15}
_ENOUGH = 0.2  # the share of admissible draws at which a chart serves well
_SMALL_DIMS = 3  # so many of them are descended in at once


def suspects(hunt: Hunt) -> Findings:
    if not len(hunt.dims):
        return
    # A glance keeps to the stages that find the most for their cost.
    thorough = hunt.effort >= 1
    shares: dict[int, float] = {}
    for place, share in (_DIM_SHARES if thorough else _GLANCE_SHARES).items():
        dim = int(hunt.dims[min(place, len(hunt.dims)) - 1])
        shares[dim] = shares.get(dim, 0) + share
    usual, natural = hunt.usual_dim, hunt.atlas.natural
    others = cache(lambda: hunt.atlas.others(2 + int(hunt.effort / 2)))
    yield from _short_sums(hunt, Space(natural, int(hunt.dims[0])))
    openings: dict[int, Batch] = {}
    for dim, share in shares.items():
        drawn = [hunt.sample(Space(natural, dim), 0.7 * share)]
        yield from _examined_in_least_dimension(hunt, drawn[0], 4)
        for chart in others() if thorough or drawn[0].admissible.mean() < _ENOUGH else ():
            drawn.append(hunt.sample(Space(chart, dim), 0.5 * share / len(others())))
            yield from _examined_in_least_dimension(hunt, drawn[-1], 4)
        # The natural chart is given up only for one that admits far more.
        drawn.sort(key=lambda batch: -min(batch.admissible.mean(), _ENOUGH))
        openings[dim] = drawn[0]
        if len(openings) <= _SMALL_DIMS and (thorough or dim == usual):
            yield from map(hunt.examine, hunt.descents(drawn[0], 1.2 * share, 4 if dim == 1 else 12))
        if len(drawn) > 1 and dim == usual and thorough:
            yield from map(hunt.examine, hunt.descents(drawn[1], 0.3 * share, 8))
    if hunt.repeating:
        return  # the stages below owe little to chance, so they would find what they found before
    main, batches = openings[usual], list(openings.values())
    yield from _thin_places(hunt, main)
    yield from _cases_of_equality(hunt)
    yield from _blind_spots(hunt, main, int(hunt.effort) + (thorough and not hunt.costly))
    for batch in sorted(batches[_SMALL_DIMS:], key=lambda each: _least_margins(each).min())[: int(hunt.effort**0.5)]:
        yield from map(hunt.examine, hunt.descents(batch, 0.25))
    if not hunt.costly:
        yield from _flood(hunt, main)
        far = hunt.sample(Space(main.space.chart, wide=True), 0.4, least=200)
        yield hunt.examine(far)
        yield from map(hunt.examine, hunt.descents(far, 0.3, 3) if thorough else ())
    if len(batches) > 2 and thorough:
        yield from _high_dimensions(hunt, batches)


def _short_sums(hunt: Hunt, space: Space) -> Findings:
    """Finite sums of a few terms cost next to nothing, however deeply they nest."""
    if hunt.binders and all(each.op == "sum" and each.upper != INFINITY for each in hunt.binders):
        where = draw(space.chart, space.dim, 64, hunt.rng)
        batch = Batch.at(space, replace(where, depth=np.where(where.depth > 3, where.depth % 3, where.depth)))
        yield hunt.examine(batch)


def _flood(hunt: Hunt, main: Batch) -> Findings:
    """Many plain draws, for a narrow window that no slope leads to. The batches are sized to stay in the cache."""
    if main.admissible.mean() > 0.1:
        for _ in range(int(_FLOOD * hunt.effort / point_cost(main.space) / _FLOOD_BATCH + 0.5)):
            yield hunt.examine(
                Batch.at(main.space, draw_plainly(main.space.chart, _FLOOD_BATCH, hunt.rng)), tight=False
            )


def _thin_places(hunt: Hunt, main: Batch) -> Findings:
    for place in thin_places(main)[: int(1 + 10 * hunt.effort)]:
        chart = solved_chart(replace(hunt.problem, conditions=(place, *hunt.problem.conditions)), hunt.atlas.sign)
        batch = hunt.sample(Space(chart, main.space.dim), 0.01)
        if not batch.admissible.any() and place not in chart.solved and not hunt.costly:
            batch = approach(batch, 4 + int(6 * min(hunt.effort, 3)), hunt.rng)
        for row in _first_distinct(batch.admissible, batch.wildness, 1):
            yield hunt.court.probe(batch, row, lambda trial: trial.admissible)


def _cases_of_equality(hunt: Hunt) -> Findings:
    """A descent only nears a case of equality; rounding, or a closed form, may land on it."""
    strict = [index for index, link in enumerate(hunt.problem.links) if link.op in STRICT]

    def touches(trial: Batch) -> np.ndarray:
        return np.logical_or.reduce(trial.touching[strict])

    if not strict or not hunt.closest or not hunt.closest[0].batch.margin[hunt.closest[0].row] < 1e-2:
        return
    _, start, row = hunt.closest[0]
    start = best = Batch.at(start.space, start.where.take([row]))
    for batch in descend(start, 2, 12 if hunt.costly else 48, 2 + int(6 * min(hunt.effort, 2)), hunt.rng):
        best = min(best, batch, key=lambda each: each.margin.min())
    for batch, row in ((start, 0), (best, int(np.argmin(best.margin)))):
        for trial in (rounded_point(batch, row, touches)[0], notable_points(batch, row, hunt.rng)):
            for found in np.flatnonzero(touches(trial))[:1]:
                yield if_trouble(hunt.court.certify_row(trial, found))


def _blind_spots(hunt: Hunt, batch: Batch, count: int) -> Findings:
    """Points at which floats cannot tell the sides apart, or have lost them, go to the certifier unjudged."""
    # Sides that meet at 0 are usually equal there, and it is beside 0 that rounding hides a difference.
    zeros = sum(np.equal(value, 0) for value in batch.scalars.values())
    shuffled = batch.wildness + 4 * hunt.rng.random(len(batch)) + 100 * zeros
    for index, (link, gap) in enumerate(zip(hunt.problem.links, batch.gaps, strict=True)):
        close = batch.touching[index]
        rows = _first_distinct(close, batch.wildness, count + 2) if link.op in STRICT else []
        if not hunt.costly or close.sum() > batch.admissible.sum() / 2:
            rows += _first_distinct(close, shuffled + 1000 * batch.degenerate[index], count)
        if not hunt.costly:
            rows += _first_distinct(close & (gap.value < 0), batch.wildness, count)
        for row in rows:
            yield hunt.court.probe(batch, row, partial(_touches, link=index))
    if not hunt.costly or batch.unread.sum() > batch.admissible.sum() / 4:
        for row in _first_distinct(batch.unread, shuffled, count):
            yield hunt.court.probe(batch, row, lambda trial: trial.unread)


def _touches(batch: Batch, link: int) -> np.ndarray:
    return batch.touching[link]


def _high_dimensions(hunt: Hunt, openings: list[Batch]) -> Findings:
    """Larger and larger arrays, for as long as some link's margin keeps shrinking with the dimension."""
    chart, dim = openings[-1].space.chart, openings[-1].space.dim
    small = np.minimum(_least_margins(openings[1]), _least_margins(openings[2]))
    margins = [np.minimum(_least_margins(openings[-1]), _least_margins(openings[-2]))]
    while dim < hunt.dims[-1]:
        shrinking = ((margins[-1] < 0.98 * small) & (margins[-1] > 1e-9)).any()
        if not shrinking and (hunt.effort < 2 or len(margins) > 1):
            return
        below, dim = dim, int(hunt.dims[min(int(np.searchsorted(hunt.dims, 2 * dim)), len(hunt.dims) - 1)])
        batch = _structured(hunt, chart, dim)
        yield from _examined_in_least_dimension(hunt, batch, below // 2)
        margins.append(_least_margins(batch))
        small = margins[max(0, len(margins) - 3)] * 1.02


def _structured(hunt: Hunt, chart: Chart, dim: int) -> Batch:
    return hunt.sample(Space(chart, dim), 0.05, simple=True, least=int(40 * max(hunt.effort, 1) ** 0.5))


def _examined_in_least_dimension(hunt: Hunt, batch: Batch, above: int) -> Findings:
    """Before a large violation goes to the certifier, bisect in floats for the least dimension that shows one."""
    least = batch
    dims = hunt.dims[(hunt.dims > above) & (hunt.dims < batch.space.dim)]
    while len(dims) and (batch.margin < 0).any():
        middle = len(dims) // 2
        trial = _structured(hunt, batch.space.chart, int(dims[middle]))
        least, dims = (trial, dims[:middle]) if (trial.margin < 0).any() else (least, dims[middle + 1 :])
    yield hunt.examine(least)
    if least is not batch:
        yield hunt.examine(batch)


def _least_margins(batch: Batch) -> np.ndarray:
    return np.fmin.reduce(np.where(batch.degenerate, np.inf, batch.margins), axis=1, initial=np.inf)


def _first_distinct(among: np.ndarray, order: np.ndarray, count: int) -> list[int]:
    rows = np.flatnonzero(among)
    return rows[np.unique(order[rows], return_index=True)[1][:count]].tolist()
