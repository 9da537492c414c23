"""Constraints in which a multiplier on one side is not a multiplier on the schedule.

>>> from theory.language.parser import parse_relation
>>> print(without_logarithms(parse_relation("log(m) <= log(n)/4"), {"m"}, "n"))
m/n^(1/4) <= 1
"""

from collections.abc import Set

from theory.constants.tidying import tidied
from theory.language.tree import ONE, Apply, Expr, Relation, call, lean_product


def without_logarithms(relation: Relation, tuned: Set[str], n: str) -> Relation:
    """Both sides exponentiated, if they are sums of multiples of logarithms. Otherwise the relation as it is."""
    varying = {*tuned, n}
    if relation.names.isdisjoint(tuned) or relation.op == "!=":
        return relation
    if (power := _exponential(relation.left - relation.right, ONE, varying)) is None:
        return relation
    return Relation(relation.op, tidied(power), ONE)


def _exponential(expr: Expr, scale: Expr, varying: Set[str]) -> Expr | None:
    """exp(scale*expr), as a product of powers."""
    match expr:
        case _ if expr.names.isdisjoint(varying):
            return call("exp", lean_product(scale, expr))
        case Apply("log", (argument,)):
            return argument**scale
        case Apply("log2", (argument,)):
            return argument ** (scale / call("log", 2))
        case Apply("neg", (operand,)):
            return _exponential(operand, -scale, varying)
        case Apply("+" | "-" as op, (left, right)):
            first, second = (
                _exponential(left, scale, varying),
                _exponential(right, scale if op == "+" else -scale, varying),
            )
            return None if first is None or second is None else first * second
        case Apply("*", (factor, rest)) if factor.names.isdisjoint(varying):
            return _exponential(rest, scale * factor, varying)
        case Apply("*", (rest, factor)) if factor.names.isdisjoint(varying):
            return _exponential(rest, scale * factor, varying)
        case Apply("/", (rest, divisor)) if divisor.names.isdisjoint(varying):
            return _exponential(rest, scale / divisor, varying)
    return None
