"""What is known of one symbol by itself: its lower bound, and what polynomials can say of an irrational one."""

import math
from fractions import Fraction

from flint import fmpq

from theory.constants.isolation import Decide
from theory.language.tree import ONE, PI, ZERO, Apply, E, Expr, Name, Number, Relation, as_expr, relate
from theory.rates.exponents import MOST_SYMBOLS, Polynomial
from theory.rates.solving import Signs

_SLACK = Fraction(1, 10**9)
_MOST_SHIFTED = 6  # a higher degree could multiply out to too many terms


class Floors:
    """Lower bounds on symbols. They give the sign of most polynomials that occur, with no call to Z3."""

    def __init__(self) -> None:
        self._floors: dict[int, tuple[fmpq, bool]] = {}  # by position: the bound, and whether it is strict

    def learn(self, polynomial: Polynomial, signs: Signs) -> None:
        positions = [position for position, degree in enumerate(polynomial.degrees()) if degree > 0]
        if len(positions) == 1 and polynomial.total_degree() == 1:
            slope = polynomial.leading_coefficient()
            if (-1 if slope > 0 else 1) not in signs:
                floor = -polynomial(*[fmpq(0)] * MOST_SYMBOLS) / slope, 0 not in signs
                self._floors[positions[0]] = max(floor, self._floors.get(positions[0], floor))

    def sign(self, polynomial: Polynomial) -> int:
        """The strict sign, if all the terms share it once each symbol is counted from its floor. Otherwise 0."""
        if any(degree > 0 and position not in self._floors for position, degree in enumerate(polynomial.degrees())):
            return 0
        if polynomial.total_degree() > _MOST_SHIFTED:
            return 0
        symbols = polynomial.context().gens()
        shifted = polynomial.compose(
            *(x + self._floors[i][0] if i in self._floors else x for i, x in enumerate(symbols))
        )
        signs = {1 if coefficient > 0 else -1 for coefficient in shifted.coeffs()}
        strict = (all(self._floors[i][1] for i, power in enumerate(powers) if power) for powers in shifted.monoms())
        return signs.pop() if len(signs) == 1 and any(strict) else 0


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
