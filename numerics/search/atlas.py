"""What to sample for a problem: which charts, which dimensions, and how many points a given effort buys."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

import numpy as np

from numerics.floats.binders import KINK_REFINEMENT, has_kink
from numerics.floats.reading import Reader
from numerics.floats.scalars import rounded
from numerics.nesting import unnested
from numerics.search.batches import Batch
from numerics.search.charts import Chart, Step, loose_chart, solved_chart
from numerics.search.coordinates import draw
from numerics.search.isolation import Sign
from numerics.search.placing import Space
from theory.language.functions import MATRIX, VECTOR
from theory.language.problem import DIM, Problem
from theory.language.tree import Apply, Binder, Expr, Node, Number, Relation, map_children, walk

LARGEST_MATRIX, LARGEST_VECTOR = 128, 16384
_COSTLIEST_POINT = 2e5  # microseconds; sums nested three deep cost more, and are not read in floats
_FACTORISING = ("inv", "det", "norm", "sqrt", "exp", "log", "^")


def as_read_in_floats(problem: Problem) -> Problem:
    """The problem with its nested sums taken apart, and in which equal subtrees are one object and so are read once."""
    seen: dict[Expr, Expr] = {}

    def shared(expr: Expr) -> Expr:
        if expr not in seen:
            seen[expr] = map_children(expr, shared)
        return seen[expr]

    links, conditions = (
        tuple(map_children(each, lambda side: shared(unnested(side, problem.arrays))) for each in part)
        for part in (problem.links, problem.conditions)
    )
    return Problem(links, conditions, problem.kinds)


def allowed_dims(problem: Problem) -> np.ndarray:
    """The dimensions within reach that the conditions on `dim` alone allow; for scalars, just 0."""
    if reading_cost(problem, 1) > _COSTLIEST_POINT:
        return np.zeros(0, int)
    if problem.is_scalar:
        return np.zeros(1, int)
    has_matrix = any(kind.shape == MATRIX for kind in problem.kinds.values()) or "outer" in str(problem)
    dims = np.arange(1, 1 + (LARGEST_MATRIX if has_matrix else LARGEST_VECTOR))
    dims = dims[: bisect_left(dims, _COSTLIEST_POINT, key=lambda dim: reading_cost(problem, dim))]
    for condition in problem.conditions:
        if condition.names == {DIM}:
            gap = Reader({DIM: rounded(dims.astype(float))}).gap(condition)
            dims = dims[gap.value > gap.error if condition.op in ("<", ">", "!=") else gap.value >= -gap.error]
    return dims


class Atlas:
    """A problem's charts. Signs are guessed from a few points of the loose chart, in the given dimension."""

    def __init__(self, problem: Problem, dim: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._loose = loose = loose_chart(problem, lambda expr: _sign(Reader({}), expr) if not expr.names else 0)
        trial = cache(lambda: Batch.at(Space(loose, dim), draw(loose, dim, 48, rng)).reader)
        self.sign: Sign = cache(lambda expr: _sign(trial() if expr.names else Reader({}), expr))
        self.natural = solved_chart(problem, self.sign)
        self._tried: list[Chart] = []

    def others(self, tries: int) -> list[Chart]:
        """Distinct charts for what the natural one may cut off; none if it only bounds bare variables by each other."""
        natural, conditions = self.natural, self.natural.problem.conditions
        sides = {side for condition in conditions for side in condition.children}
        thresholds = [bound.threshold for step in natural.steps for bound in step.bounds]
        plain = all(each in sides or isinstance(each, Number) for each in thresholds)
        if plain and natural.solved >= set(conditions) and all(len(each.names) <= 2 for each in conditions):
            return []
        self._tried += [solved_chart(natural.problem, self.sign, self._rng) for _ in range(tries - len(self._tried))]
        distinct: dict[frozenset[Step], Chart] = {}
        for chart in (natural, *self._tried[:tries], self._loose):
            distinct.setdefault(frozenset(chart.steps), chart)
        return list(distinct.values())[1:]


def _sign(reader: Reader, expr: Expr | Relation) -> int:
    if isinstance(expr, Relation):
        gap = reader.gap(expr)
        return int(np.mean(np.isfinite(gap.value + gap.error)) > 1 / 4 and not np.any(gap.value < -2 * gap.error))
    if isinstance(expr, Number):
        return (expr.value > 0) - (expr.value < 0)
    value = reader.read(expr).value
    return int(np.any(value > 0)) - int(np.any(value < 0))


def binders_in(problem: Problem) -> list[Binder]:
    return [
        part for relation in problem.links + problem.conditions for part in walk(relation) if isinstance(part, Binder)
    ]


def point_cost(space: Space) -> float:
    """Roughly the microseconds that one point takes. A model, not a clock, so that results do not vary by machine."""
    repeated = [each for step in space.chart.steps for each in step.scaled * 4]
    return reading_cost(space.chart.problem, space.dim, repeated) * (10 if space.wide else 1)


def reading_cost(problem: Problem, dim: int, further: Sequence[Relation] = ()) -> float:
    matrices = {name for name, kind in problem.kinds.items() if kind.shape == MATRIX}
    vectors = {name for name, kind in problem.kinds.items() if kind.shape == VECTOR}
    entrywise, factorising = 0.05 + 0.006 * dim**2, 0.3 + (0.25 * dim**2 + 0.0005 * dim**3) * (dim > 2)

    def cost(node: Node) -> float:
        if isinstance(node, Binder):
            nodes = max(dim, 4) if DIM in node.upper.names else 400 * (KINK_REFINEMENT if has_kink(node) else 1)
            return nodes * (0.03 + cost(node.body))
        own = 0.012 if node.children else 0.0
        if node.children and (node.names & matrices or (isinstance(node, Apply) and node.op == "outer")):
            hard = isinstance(node, Relation) or (isinstance(node, Apply) and node.op in _FACTORISING)
            own = factorising if hard else entrywise
        elif node.children and node.names & vectors and not (isinstance(node, Apply) and node.op == "index"):
            own = 0.03 + 0.004 * dim
        return own + sum(cost(child) for child in node.children)

    drawing = 0.12 * len(problem.kinds) + 12 * entrywise * len(matrices) + 0.06 * dim * len(vectors)
    return drawing + sum(map(cost, [*problem.links, *problem.conditions, *further]))
