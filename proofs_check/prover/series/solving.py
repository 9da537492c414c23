"""A relation between scalars made simpler from the outside: solved for a sum, split, or freed of a function."""

from __future__ import annotations

from functools import reduce

from proofs_check.prover.binders import binders_in
from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import LinearForm, linear_form, negative, plus, times
from proofs_check.prover.prover import every
from proofs_check.prover.series.factors import TWO
from proofs_check.prover.series.operator_sums import is_norm_of_sum
from proofs_check.prover.series.spans import Context
from proofs_check.prover.splitting import splittings
from theory.language.tree import MIRRORED, ONE, Apply, Expr, Relation, call, has_binder, relate


def without_rounding(context: Context, relation: Relation) -> Relation:
    """An integer is at most floor(x) just when it is at most x."""
    left, right = relation.children
    if relation.op == "<=" and isinstance(right, Apply) and right.op == "floor" and context.is_whole(left):
        return relate(left, "<=", right.args[0])
    if relation.op == "<=" and isinstance(left, Apply) and left.op == "ceil" and context.is_whole(right):
        return relate(left.args[0], "<=", right)
    return relation


def solved_for(context: Context, op: str, form: LinearForm, chosen: Expr) -> tuple[str, Expr] | None:
    """The relation as `chosen op bound`."""
    weight = form.weights.get(chosen)
    rest = reduce(plus, (times(each, part) for part, each in form.weights.items() if part != chosen), form.constant)
    if weight is None or chosen in (*binders_in(weight), *binders_in(rest)):
        return None
    if context.shows(weight, "<", 0):
        return op, rest if negative(weight) == ONE else rest / negative(weight)
    if context.shows(weight, ">", 0):
        return MIRRORED[op], negative(rest) if weight == ONE else negative(rest) / weight
    return None


def by_parts(context: Context, relation: Relation) -> Proof | None:
    """A bound by a `min`, or on a `max` or an absolute value, is several bounds."""
    for parts in splittings(relation) if relation.op != "==" else ():
        if proofs := every(context.holds(part) for part in parts):
            return Proof.joining(proofs[0].method, [" and ".join(map(str, parts))], proofs)
    return None


def by_undoing(context: Context, relation: Relation) -> Proof | None:
    """Solve for the one logarithm, root or square that holds sums, and take it off."""
    form = linear_form(relation.right - relation.left, _can_be_undone)
    if len(form.weights) != 1 or relation.op in ("==", "!="):
        return None
    (part,) = form.weights
    if (isolated := solved_for(context, relation.op, form, part)) is None or has_binder(isolated[1]):
        return None
    (op, bound), inner = isolated, part.children[0]
    match part:
        case Apply("log", _):
            needs = [relate(inner, op, call("exp", bound))]
        case Apply("sqrt", _):
            needs = [relate(0, "<=", bound)] * (op[0] == "<") + [relate(inner, op, bound**2)]
        case _:
            size = inner if is_norm_of_sum(inner) else call("abs", inner)
            needs = [relate(0, "<=", bound), relate(size, op, call("sqrt", bound))]
    proofs = every(context.holds(need) for need in needs)
    return Proof.joining(proofs[-1].method, [f"it is enough that {needs[-1]}"], proofs) if proofs else None


def _can_be_undone(expr: Expr) -> bool:
    is_simple = isinstance(expr, Apply) and (expr.op in ("log", "sqrt") or (expr.op, *expr.args[1:]) == ("^", TWO))
    return is_simple and has_binder(expr)
