"""Certified admissible points that are as plain as can be, since they end up in witnesses that people read."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from numerics.certify import certify
from numerics.search import admissible_points
from theory.language.problem import DIM, Kind, Kinds, Point, Problem
from theory.language.tree import Expr, Name, Number, Relation, as_expr, relate

_PLAIN = tuple(as_expr(Fraction(text)) for text in ("1", "2", "1/2", "1/4", "3/2", "3/4", "1/10", "10", "-1", "0"))


def simple_points(conditions: Sequence[Relation], names: Sequence[str], kinds: Kinds, count: int) -> Iterator[Point]:
    """Up to `count` points with values for the names, the first of them plain. The rest are found only if taken."""
    mentioning = [relate(Name(name), "==", Name(name)) for name in names if name != DIM]
    problem = Problem((), tuple(dict.fromkeys(conditions)), Problem.of([], [*conditions, *mentioning], kinds).kinds)
    if problem.is_scalar and (guess := _guessed(problem)) is not None:
        yield guess
        yield from islice(admissible_points(problem, 0, count) if count > 1 else (), 1, None)
    elif points := admissible_points(problem, 0, count):
        yield _made_plain(problem, points[0]) if problem.is_scalar else points[0]
        yield from points[1:]


def simple_point(conditions: Sequence[Relation], names: Sequence[str], kinds: Kinds) -> Point | None:
    return next(simple_points(conditions, names, kinds, 1), None)


def _guessed(problem: Problem) -> Point | None:
    """One name at a time with no going back, which costs far less than a search and mostly succeeds."""
    subjects = {str(condition.left) for condition in problem.conditions if len(condition.names) > 1}
    point: dict[str, Expr] = {}
    for name in sorted(problem.kinds, key=subjects.__contains__):
        due = [each for each in problem.conditions if name in each.names and each.names <= {name, *point}]
        part = Problem.of([], due, problem.kinds)
        ends = (side for each in due if each.names == {name} for side in each.children if isinstance(side, Number))
        for value in (*_PLAIN, *ends):
            point[name] = value
            is_of_kind = problem.kinds[name] is not Kind.INTEGER or _is_whole(value)
            if is_of_kind and certify(part, {each: point[each] for each in part.kinds}).is_admissible:
                break
        else:
            return None
    point = {name: point[name] for name in problem.kinds}
    return point if certify(problem, point).is_admissible else None


def _is_whole(value: Expr) -> bool:
    return isinstance(value, Number) and value.value.denominator == 1


def _made_plain(problem: Problem, point: Point) -> Point:
    for name in problem.kinds:
        trials = ({**point, name: value} for value in _PLAIN)
        point = next((trial for trial in trials if certify(problem, trial).is_admissible), point)
    return point
