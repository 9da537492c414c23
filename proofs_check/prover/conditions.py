"""Questions about a problem's conditions: whether they can hold together, and where."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from theory.language.problem import Kind, Point, Problem
from theory.language.tree import ZERO, Apply, Expr, Name, Number, Relation, call, has_binder, relate
from theory.z3_reading import Answer, Reading, all_of, negation

from . import opaque
from .dispatcher import new_attempt
from .goal import Goal
from .prover import Level
from .solver import RLIMIT_PER_UNIT, assuming, solve

FALSE = relate(0, "<", 0)
SOLVER_WORK = 150


def contradiction(problem: Problem) -> tuple[Relation, ...] | None:
    """A small set of the conditions that cannot all be defined and true, if one can be shown."""
    conflict = problem.conditions
    if not _conflict(conflict, problem, 0.5):
        return None
    for condition in problem.conditions:
        rest = tuple(each for each in conflict if each != condition)
        if _conflict(rest, problem, 0.1):
            conflict = rest
    return conflict


def suggest_points(problem: Problem, violating: bool) -> list[Point]:
    """Exact candidates from Z3: admissible points, or those where a link fails or is undefined. Certify before use."""
    if not problem.is_scalar:
        return []
    answers = (reading.solve(SOLVER_WORK * RLIMIT_PER_UNIT) for reading in _questions(problem, violating))
    return [_point(answer, problem) for answer in answers if answer.model is not None]


def _conflict(conditions: tuple[Relation, ...], problem: Problem, effort: float) -> bool:
    prover = new_attempt(effort)
    view = opaque.scalar_view(Goal(FALSE, conditions, problem.kinds))
    if prover.within(prover.remaining, lambda: prover.region(view).is_empty):
        return True
    for integers in (False, True) if view.kinds else (False,):
        reading = assuming(view.conditions, view.kinds, integers=integers)
        answer = prover.within(prover.remaining, partial(solve, reading, prover, SOLVER_WORK))
        if answer and answer.impossible:
            return True
    is_exact = not reading.free and all(opaque.is_plain(each, problem.kinds) for each in conditions)
    if is_exact and answer and answer.model is not None and not any(map(_is_rounding, answer.model)):
        return False
    # Otherwise one condition must fail wherever the others hold. Later conditions tend to be the demanding ones.
    denials = [
        Goal(_denial(each, problem), tuple(other for other in conditions if other != each), problem.kinds)
        for each in reversed(conditions)
    ]
    return bool(prover.first(partial(prover.holds, denial, level) for level in Level for denial in denials))


def _denial(condition: Relation, problem: Problem) -> Relation:
    """A relation between scalars that is defined and false wherever the condition holds."""
    if opaque.is_between_scalars(condition, problem.kinds):
        return condition.negated()
    condition = condition.ascending()
    op, (low, high) = condition.op, condition.children
    gap = high if low == ZERO else low if high == ZERO and op in ("==", "!=") else high - low
    return relate(0, op, call("trace" if op in ("<", "<=") else "norm", gap)).negated()


def _is_rounding(term: Expr) -> bool:
    return isinstance(term, Apply) and term.op in ("floor", "ceil")


def _questions(problem: Problem, violating: bool) -> Iterator[Reading]:
    conditions = [each for each in problem.conditions if not has_binder(each)]
    if not violating:
        yield assuming(conditions, problem.kinds, integers=True)
        return
    for link in problem.links[:16]:
        if not has_binder(link):
            reading = assuming(conditions, problem.kinds, integers=True)
            reading.require(negation(all_of([reading.defined(link), reading.relation(link)])))
            yield reading


def _point(answer: Answer, problem: Problem) -> Point:
    point: dict[str, Expr] = {}
    for name, kind in problem.kinds.items():
        point[name] = Number((answer.model or {}).get(Name(name), Fraction(1)))
        if Name(name) in answer.square_roots and kind is Kind.REAL:
            middle, square = answer.square_roots[Name(name)]
            root = call("sqrt", abs(square))
            above, beneath = (middle + root, middle - root) if middle else (root, -root)
            point[name] = above if square > 0 else beneath
    return point
