"""Exponents: exact quotients of polynomials in the parameters.

A subexpression that is not rational, such as sqrt(d) or log(2), becomes a symbol of its own.

>>> from theory.language.parser import parse_expression
>>> symbols = Symbols()
>>> print(symbols.tree(symbols.read(parse_expression("c/(c + 1/b)"))))
c*b/(c*b + 1)
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property, reduce
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from theory.errors import InputError
from theory.language.tree import ONE, ZERO, Apply, E, Expr, Name, Number, as_expr, call
from theory.rationals import as_fmpq, as_fraction

MOST_SYMBOLS = 40
MOST_DEGREE = 24
MOST_TERMS = 2000
_LARGEST_FACTORED = 10**12
_RING = fmpq_mpoly_ctx.get(("x", MOST_SYMBOLS), "deglex")
_UNIT = _RING.constant(1)

Polynomial: TypeAlias = fmpq_mpoly


class Exponent:
    """Immutable and in lowest terms, so equal functions compare equal."""

    def __init__(self, top: Polynomial, bottom: Polynomial = _UNIT) -> None:
        if not bottom.is_one():
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        if len(top) + len(bottom) > MOST_TERMS:
            raise InputError(f"an exponent has more than {MOST_TERMS} terms when it is multiplied out")
        self.top, self.bottom = top, bottom

    @staticmethod
    def of(number: int | Fraction | fmpq) -> Exponent:
        return Exponent(_RING.constant(as_fmpq(number)))

    @cached_property
    def key(self) -> tuple[str, str]:
        return str(self.top), str(self.bottom)

    @cached_property
    def constant(self) -> fmpq | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return self.top.leading_coefficient() if self else fmpq(0)

    @property
    def whole(self) -> int | None:
        return int(self.constant) if self.constant is not None and self.constant.denominator == 1 else None

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exponent) and self.top == other.top and self.bottom == other.bottom

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __neg__(self) -> Exponent:
        return Exponent(-self.top, self.bottom)

    def __add__(self, other: Exponent) -> Exponent:
        if not (self and other):
            return self or other
        if self.bottom == other.bottom:
            return Exponent(self.top + other.top, self.bottom)
        return Exponent(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: Exponent) -> Exponent:
        return self + -other

    def __mul__(self, other: Exponent) -> Exponent:
        if self is UNIT or other is UNIT:
            return other if self is UNIT else self
        return Exponent(self.top * other.top, self.bottom * other.bottom) if self and other else NOUGHT

    def __truediv__(self, other: Exponent) -> Exponent:
        if not other:
            raise ZeroDivisionError
        return Exponent(self.top * other.bottom, self.bottom * other.top)


NOUGHT, UNIT = Exponent.of(0), Exponent.of(1)
_ARITHMETIC: dict[str, Callable[..., Exponent]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
}


class Symbols:
    """Which formula each indeterminate stands for. It grows as formulas are read."""

    def __init__(self) -> None:
        self.formulas: list[Expr] = []
        self._trees: dict[Exponent, Expr] = {}

    @property
    def are_names(self) -> bool:
        """Whether all that was read is rational."""
        return all(isinstance(formula, Name) for formula in self.formulas)

    def symbol(self, formula: Expr) -> Exponent:
        if formula not in self.formulas:
            if len(self.formulas) == MOST_SYMBOLS:
                raise InputError(f"more than {MOST_SYMBOLS} parameters and irrational expressions in them")
            self.formulas.append(formula)
        return Exponent(_RING.gen(self.formulas.index(formula)))

    def read(self, expr: Expr, sign: Callable[[Exponent], int] | None = None) -> Exponent:
        """Given `sign`, it resolves min, max and abs, and a divisor that vanishes raises ZeroDivisionError."""
        if isinstance(expr, Number):
            return Exponent.of(expr.value)
        if not isinstance(expr, Apply):
            return self.symbol(expr)
        if expr.op in _ARITHMETIC:
            parts = [self.read(arg, sign) for arg in expr.args]
            if expr.op == "/" and sign and sign(parts[1]) == 0:
                raise ZeroDivisionError
            return _ARITHMETIC[expr.op](*parts)
        if expr.op == "^" and not expr.args[1].names and (power := self.read(expr.args[1]).whole) is not None:
            if abs(power) <= MOST_DEGREE:
                base = self.read(expr.args[0] if power >= 0 else ONE / expr.args[0], sign)
                return reduce(operator.mul, [base] * abs(power), UNIT)
        elif expr.op == "log":
            return self._logarithm(expr)
        elif sign and expr.op in ("min", "max", "abs"):
            parts = [self.read(arg, sign) for arg in expr.args]
            wanted = -1 if expr.op == "min" else 1
            rivals = [*parts, -parts[0]] if expr.op == "abs" else parts
            return reduce(lambda best, rival: rival if sign(rival - best) == wanted else best, rivals)
        return self.symbol(expr)

    def _logarithm(self, expr: Apply) -> Exponent:
        """Over primes, so that log(4)/log(2) is 2."""
        if expr.args[0] == E:
            return UNIT
        number = None if expr.names else self.read(expr.args[0]).constant
        if number is None or number <= 0 or number.height_bits() > _LARGEST_FACTORED.bit_length():
            return self.symbol(expr)
        primes = [*fmpz(number.numerator).factor(), *((p, -k) for p, k in fmpz(number.denominator).factor())]
        return sum((Exponent.of(k) * self.symbol(call("log", int(p))) for p, k in primes), NOUGHT)

    def tree(self, exponent: Exponent, sign: Callable[[Polynomial], int] | None = None) -> Expr:
        """Factored, with whole coefficients. Given their signs, the factors are written so as to be positive."""
        if sign is not None:
            return self._factored(exponent, sign)
        if exponent not in self._trees:
            self._trees[exponent] = self._factored(exponent, None)
        return self._trees[exponent]

    def _factored(self, exponent: Exponent, sign: Callable[[Polynomial], int] | None) -> Expr:
        if not exponent:
            return ZERO
        (upper, above), (lower, below) = exponent.top.factor(), exponent.bottom.factor()
        scale = upper / lower
        negative, factors = scale < 0, [*above, *((factor, -power) for factor, power in below)]
        for index, (factor, power) in enumerate(factors):
            mixed = any(coefficient < 0 for coefficient in factor.coeffs())
            if power % 2 and mixed and (sign(factor) < 0 if sign else negative):
                negative, factors[index] = not negative, (-factor, power)
        factors.sort(key=lambda pair: (len(pair[0]), str(pair[0])))
        trees = [(self.polynomial_tree(factor), int(power)) for factor, power in factors]
        top = _product(abs(int(scale.numerator)), [(tree, power) for tree, power in trees if power > 0], negative)
        bottom = _product(int(scale.denominator), [(tree, -power) for tree, power in trees if power < 0])
        return top if bottom == ONE else top / bottom

    def polynomial_tree(self, polynomial: Polynomial) -> Expr:
        """The positive terms first."""
        total: Expr | None = None
        for powers, coefficient in sorted(polynomial.terms(), key=lambda term: term[1] < 0):
            factors = [(formula, int(power)) for formula, power in zip(self.formulas, powers, strict=False) if power]
            term = _product(abs(as_fraction(coefficient)), factors, total is None and coefficient < 0)
            total = term if total is None else total - term if coefficient < 0 else total + term
        return ZERO if total is None else total


def positions_in(polynomial: Polynomial) -> list[int]:
    """The positions of the symbols that occur in it."""
    return [position for position, degree in enumerate(polynomial.degrees()) if degree > 0]


def _product(scale: int | Fraction, factors: Iterable[tuple[Expr, int]], negative: bool = False) -> Expr:
    parts = [tree if power == 1 else tree**power for tree, power in factors]
    if scale != 1 or not parts:
        parts.insert(0, as_expr(scale))
    return reduce(operator.mul, parts[1:], -parts[0] if negative else parts[0])
