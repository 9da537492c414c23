"""A chart is an order for the variables, and for each the bounds that the earlier ones put on it.

Sampling along a chart meets the conditions by construction, and reaches their boundaries exactly. The order is
found from its end: the variable whose conditions are easiest to solve goes last, and what its bounds imply for the
others (lower <= upper) joins their conditions.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from numerics.search.isolation import MINUS_ONE, Bound, Sign, Solver
from theory.caching import cached_property
from theory.language.functions import SCALAR
from theory.language.problem import DIM, Kind, Problem
from theory.language.shapes import shape_of
from theory.language.tree import ONE, ZERO, Apply, Expr, Name, Relation, has_binder, names_in, substitute, walk

_UNSOLVED, _SCALED, _REARRANGED, _HEMMED, _DEFINING = 10.0, 4.0, 2.0, 1.0, -20.0  # costs of a condition to a variable
_MOST_IMPLIED, _LARGEST_IMPLIED = 4, 300


@dataclass(frozen=True)
class Step:
    """A scalar lies within `bounds`, or is one of `roots`. An array is anchor + t * shape, for a scalar t >= 0."""

    name: str
    kind: Kind
    bounds: tuple[Bound, ...] = ()
    roots: tuple[Expr, ...] = ()
    leaning: int = 0  # 1 or -1 if other variables bound it from below or from above
    anchor: Expr | None = None
    order: int = 0  # 1 or -1 if the array lies above or below its anchor, in the Loewner order
    scaled: tuple[Relation, ...] = ()  # conditions that bound t; their thresholds are found numerically
    balanced: Relation | None = None  # a linear equation, such as trace(A) == 0, that the shape is shifted to meet

    @cached_property
    def is_fixed(self) -> bool:
        """Whether its limits are the same at every point."""
        return not self.scaled and not any(bound.threshold.names or bound.direction.names for bound in self.bounds)

    @property
    def interpolates(self) -> bool:
        """A positive matrix near another moves from it towards a drawn one, and so stays positive."""
        return self.anchor is not None and not self.order and self.kind.implies(Kind.PSD)


@dataclass(frozen=True)
class Chart:
    problem: Problem
    steps: tuple[Step, ...]
    solved: frozenset[Relation]  # conditions that the steps meet up to rounding


def loose_chart(problem: Problem, sign: Sign) -> Chart:
    """Only bare bounds on a single variable are solved. It cuts off no region that cleverer charts might."""
    single = [each for each in problem.conditions if len(each.names) == 1]
    return _ordered(
        problem, [each for each in single if any(isinstance(side, Name) for side in each.children)], sign, None
    )


def solved_chart(problem: Problem, sign: Sign, rng: np.random.Generator | None = None) -> Chart:
    """The most natural order, or with `rng` some other good one."""
    return _ordered(problem, list(problem.conditions), sign, rng)


def _ordered(problem: Problem, conditions: list[Relation], sign: Sign, rng: np.random.Generator | None) -> Chart:
    names = [name for name in problem.kinds if problem.is_scalar or name != DIM]
    pending = [part for each in conditions for part in _split(each, problem) if not _is_idle(part, sign, problem)]
    branches = {name: int(rng.integers(2)) if rng else 0 for name in names}
    jitter = {name: rng.uniform(0, 2 * _SCALED) if rng else 0.0 for name in names}
    options: dict[str, _Option] = {}
    steps: list[Step] = []
    solved: set[Relation] = set()
    while names:
        for name in names:
            if name not in options:
                own = [each for each in pending if name in each.names]
                solver = Solver(name, sign, branches[name])
                options[name] = (_scalar if problem.kinds[name].shape == SCALAR else _array)(solver, own, problem)
        last = min(reversed(names), key=lambda name: options[name].cost + jitter[name])
        chosen = options[last]
        for name in names_in(each for each in pending if last in each.names):
            options.pop(name, None)
        names.remove(last)
        pending = [each for each in pending if last not in each.names] + [
            each
            for each in chosen.implied
            if each.names and each.left.size + each.right.size <= _LARGEST_IMPLIED and not _is_idle(each, sign, problem)
        ]
        steps.append(chosen.step)
        solved.update(chosen.solved)
    return Chart(problem, tuple(reversed(steps)), frozenset(solved))


def _is_idle(condition: Relation, sign: Sign, problem: Problem) -> bool:
    """Whether it seems to hold anyway, as a premise that is an identity or a lemma does. That has no solution to find.

    A plain inequality between scalars is never called idle: it is cheap to solve, and may bind where trials are rare.
    """
    hard = has_binder(condition) or any(problem.kinds[name].shape != SCALAR for name in condition.names)
    return len(condition.names - {DIM}) > 1 and (hard or condition.op == "==") and sign(condition) == 1


def _split(condition: Relation, problem: Problem) -> Iterator[Relation]:
    """max(a, b) <= c and a <= min(b, c), each as two conditions."""
    ordered = condition.ascending()
    op, left, right = ordered.op, ordered.left, ordered.right
    if op in ("<", "<=") and isinstance(left, Apply) and left.op == "max":
        yield from (part for arg in left.args for part in _split(Relation(op, arg, right), problem))
    elif op in ("<", "<=") and isinstance(right, Apply) and right.op == "min":
        yield from (part for arg in right.args for part in _split(Relation(op, left, arg), problem))
    elif op != "!=":
        yield condition


@dataclass(frozen=True)
class _Option:
    step: Step
    cost: float
    solved: tuple[Relation, ...]
    implied: tuple[Relation, ...] = ()


def _is_scalar(relation: Relation, problem: Problem) -> bool:
    return problem.is_scalar or all(shape_of(side, problem.kinds) == SCALAR for side in relation.children)


def _scalar(solver: Solver, conditions: list[Relation], problem: Problem) -> _Option:
    name, kind = solver.name, problem.kinds[solver.name]
    solutions = {each: solver.solve(each) if _is_scalar(each, problem) else () for each in conditions}
    for equation, roots in solutions.items():
        if equation.op == "==" and roots:
            alone = Name(name) in equation.children
            cost = _DEFINING + (0 if alone else _UNSOLVED if kind is Kind.INTEGER else _REARRANGED) + len(roots)
            others = [each for each in conditions if each != equation and len(roots) == 1]
            implied = tuple(substitute(each, {name: roots[0].threshold}) for each in others)
            step = Step(name, kind, roots=tuple(root.threshold for root in roots))
            return _Option(step, cost + len(conditions) / 4, (equation, *others), implied)
    bounds = tuple(bound for found in solutions.values() for bound in found)
    lower, upper = ([bound for bound in bounds if solver.sign(bound.direction) == way] for way in (1, -1))
    implied = tuple(
        Relation("<" if low.strict or high.strict else "<=", low.threshold, high.threshold)
        for low in lower
        for high in upper
        if low.threshold.names or high.threshold.names
    )
    # What holds at every trial point would only cost time, or be solved for the wrong variable.
    implied = tuple(each for each in implied if solver.sign(each.right - each.left) != 1)[:_MOST_IMPLIED]
    cost = _HEMMED * len(implied)
    for condition, found in solutions.items():
        if len(condition.names) > 1:
            cost += _UNSOLVED if not found else 0 if Name(name) in condition.children else _REARRANGED
    moving = [solver.sign(bound.direction) for bound in bounds if bound.threshold.names]
    step = Step(name, kind, bounds, leaning=int(np.sign(sum(moving))))
    return _Option(step, cost, tuple(each for each, found in solutions.items() if found), implied)


def _array(solver: Solver, conditions: list[Relation], problem: Problem) -> _Option:
    name, kind = solver.name, problem.kinds[solver.name]
    anchors: list[tuple[int, Expr, Relation]] = []
    for condition in conditions:
        if not _is_scalar(condition, problem) and _is_affine(condition, name, problem):
            for bound in solver.solve(condition):
                if condition.op == "==":
                    return _Option(Step(name, kind, roots=(bound.threshold,)), _DEFINING, (condition,))
                anchors.append((solver.sign(bound.direction), bound.threshold, condition))
    # Going down from an upper bound would leave the positive matrices; scaling up to it does not.
    usable = [each for each in anchors if each[0] > 0 or (each[0] < 0 and not kind.implies(Kind.PSD))]
    order, anchor, solved = max(usable, key=lambda each: (each[0], len(each[1].names)), default=(0, None, None))
    rest = [each for each in conditions if each != solved]
    if anchor is None:
        anchor = next((other for each in rest for other in _subtracted(each, name, problem)), None)
    scaled = [each for each in rest if each.op != "==" or _is_scalar(each, problem)]
    shared = [each for each in rest if len(each.names - {DIM}) > 1]
    cost = sum(_SCALED + _occurrences(each, name) / 2 if each in scaled else _UNSOLVED for each in shared)
    # No scale meets an equation with 0.
    nulls = [each for each in scaled if each.op == "==" and ZERO in each.children]
    balanced = nulls[0] if nulls and anchor is None and not kind.implies(Kind.PSD) else None
    scaled = [each for each in scaled if each not in nulls]
    strict = solved.op in ("<", ">") if solved else kind is Kind.PD and anchor is None
    step = Step(name, kind, (Bound(ZERO, ONE, strict),), (), -bool(scaled), anchor, order, tuple(scaled), balanced)
    if step.interpolates:
        step = replace(step, bounds=(*step.bounds, Bound(ONE, MINUS_ONE, strict=False)))
    return _Option(step, cost, tuple(each for each in (solved, balanced) if each))


def _occurrences(relation: Relation, name: str) -> int:
    return sum(part == Name(name) for part in walk(relation))


def _is_affine(condition: Relation, name: str, problem: Problem) -> bool:
    """Whether the array occurs once, and is only added to things and multiplied by scalars."""
    for part in walk(condition):
        if name in part.names and not isinstance(part, Name):
            if not isinstance(part, Apply) or part.op not in ("+", "-", "neg", "*", "/"):
                return False
            others = [arg for arg in part.args if name not in arg.names]
            if part.op in "*/" and any(shape_of(arg, problem.kinds) != SCALAR for arg in others):
                return False
    return _occurrences(condition, name) == 1


def _subtracted(condition: Relation, name: str, problem: Problem) -> Iterator[Expr]:
    """Each Y in X - Y or Y - X: such a condition usually asks that X be near Y."""
    for part in walk(condition):
        if isinstance(part, Apply) and part.op == "-" and Name(name) in part.args:
            yield from (arg for arg in part.args if name not in arg.names and arg.names <= condition.names)
