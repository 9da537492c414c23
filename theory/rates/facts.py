"""What polynomial relations can say of an irrational subexpression that stands as a symbol of its own."""

import math
from fractions import Fraction

from theory.constants.isolation import Decide
from theory.language.tree import ONE, PI, ZERO, Apply, E, Expr, Name, Number, Relation, as_expr, relate

_SLACK = Fraction(1, 10**9)


def facts_about(formula: Expr, decide: Decide) -> list[tuple[Relation, ...]]:
    """Each fact is a tuple of relations of which at least one holds."""
    match formula:
        case Name():
            return []
        case Apply("log", (Number(prime),)) if 1 < prime < 2**53:
            return _near(formula, math.log(prime))
        case _ if formula in (PI, E):
            return _near(formula, math.pi if formula == PI else math.e)
        case Apply("min" | "max" as op, args):
            bounds = [(relate(formula, "<=" if op == "min" else ">=", arg),) for arg in args]
            return [*bounds, tuple(relate(formula, "==", arg) for arg in args)]
        case Apply("abs", (x,)):
            return [(relate(formula, ">=", ZERO),), (relate(formula, "==", x), relate(formula, "==", -x))]
        case Apply("sqrt", (x,)):
            return [(relate(formula, ">=", ZERO),), (relate(formula * formula, "==", x), relate(x, "<", ZERO))]
        case Apply("log", (x,)):
            return [(relate(x, op, ONE).negated(), relate(formula, op, ZERO)) for op in ("<", "==", ">")]
        case Apply("exp", _):
            return [(relate(formula, ">", ZERO),)]
        case Apply("^", (x, _)):
            return [(relate(x, "<=", ZERO), relate(formula, ">", ZERO))]
        case Apply("floor", (x,)):
            return [(relate(formula, "<=", x),), (relate(formula, ">", x - 1),)]
        case Apply("ceil", (x,)):
            return [(relate(formula, ">=", x),), (relate(formula, "<", x + 1),)]
    shown = (relation for op in (">", ">=", "<", "<=") if decide(relation := relate(formula, op, ZERO)))
    return [(known,)] if (known := next(shown, None)) else []


def _near(formula: Expr, value: float) -> list[tuple[Relation, ...]]:
    middle = Fraction(round(value * 10**10), 10**10)
    return [(relate(formula, ">", as_expr(middle - _SLACK)),), (relate(formula, "<", as_expr(middle + _SLACK)),)]
