"""A formula multiplied out exactly, as a sum of coefficients times products of powers.

It is for the argument of exp, where a constant factor is not negligible. The varying names must be positive.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import reduce

from theory.errors import InputError
from theory.language.tree import ONE, Apply, Expr, Name, as_expr, call, lean_product
from theory.rates.exponents import NOUGHT, UNIT, Exponent, Symbols
from theory.rates.growth import MOST_PIECES

HALF = ONE / 2


@dataclass(frozen=True)
class Product:
    coefficient: Expr
    powers: tuple[tuple[Expr, Exponent], ...] = ()  # in order of the bases' text

    def times(self, other: Product) -> Product:
        powers = dict(self.powers)
        for base, power in other.powers:
            powers[base] = powers.get(base, NOUGHT) + power
        kept = sorted(((base, power) for base, power in powers.items() if power), key=lambda pair: str(pair[0]))
        return Product(self.coefficient * other.coefficient, tuple(kept))

    def varying_part(self, symbols: Symbols) -> Expr:
        def side(sign: Exponent, below: bool) -> Expr:
            powers = [(base, power * sign) for base, power in self.powers if _looks_negative(power) == below]
            factors = [base if power == UNIT else base ** symbols.tree(power) for base, power in powers]
            return reduce(lean_product, factors or [ONE])

        top, bottom = side(UNIT, below=False), side(-UNIT, below=True)
        return top if bottom == ONE else top / bottom


def expand(
    expr: Expr, varying: Set[str], read: Callable[[Expr], Exponent], check: Callable[[Expr, Expr], None]
) -> list[Product]:
    """`check` is shown each base and exponent, since a power that can be undefined may leave no trace."""

    def inner(part: Expr) -> list[Product]:
        return expand(part, varying, read, check)

    def power(base: Expr, exponent: Expr) -> list[Product]:
        check(base, exponent)
        products, value = inner(base), read(exponent)
        whole = value.whole is not None
        spreads = len(products) == 1 and (whole or all(isinstance(factor, Name) for factor, _ in products[0].powers))
        single = products[0] if spreads else Product(ONE, ((base, UNIT),))
        scale = ONE if read(single.coefficient) == UNIT else single.coefficient**exponent
        return [Product(scale, tuple((factor, own * value) for factor, own in single.powers if value))]

    def multiplied(left: list[Product], right: list[Product]) -> list[Product]:
        if len(left) * len(right) > MOST_PIECES:
            raise InputError(f"{expr} has more than {MOST_PIECES} terms when it is multiplied out")
        return [first.times(second) for first in left for second in right]

    if expr.names.isdisjoint(varying):
        return [Product(expr)]
    match expr:
        case Apply("+", (left, right)):
            return inner(left) + inner(right)
        case Apply("-", (left, right)):
            return inner(left) + inner(-right)
        case Apply("neg", (operand,)):
            return multiplied([Product(as_expr(-1))], inner(operand))
        case Apply("*", (left, right)):
            return multiplied(inner(left), inner(right))
        case Apply("/", (left, right)):
            return multiplied(inner(left), power(right, as_expr(-1)))
        case Apply("log2", (argument,)):
            return inner(call("log", argument) / call("log", 2))
        case Apply("sqrt", (base,)):
            return power(base, HALF)
        case Apply("^", (base, exponent)) if exponent.names.isdisjoint(varying):
            return power(base, exponent)
    return [Product(ONE, ((expr, UNIT),))]


def summands(expr: Expr, sign: int = 1, whole: Callable[[Expr], bool] = lambda _: False) -> list[tuple[int, Expr]]:
    """Each term with its sign. A sum or difference for which `whole` is true counts as one term."""
    match expr:
        case Apply("+" | "-" as op, (left, right)) if not whole(expr):
            return summands(left, sign, whole) + summands(right, sign if op == "+" else -sign, whole)
        case Apply("neg", (operand,)):
            return summands(operand, -sign, whole)
    return [(sign, expr)]


def total(parts: list[Expr]) -> Expr:
    return reduce(operator.add, parts)


def _looks_negative(power: Exponent) -> bool:
    return all(coefficient < 0 for coefficient in power.top.coeffs())
