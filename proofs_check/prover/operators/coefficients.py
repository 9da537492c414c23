"""Scalar coefficients: rational functions of atoms, in lowest terms.

Equal coefficients have equal values wherever both formulas are defined. Only a divisor of what was divided by ever
stands in a denominator, so a caller that divides by non-zero values alone never meets a zero one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from proofs_check.prover.algebra.forms import NoFormError
from proofs_check.prover.linear_form import plus, scalar_product, times
from theory.caching import cached_property
from theory.language.tree import ZERO, Apply, Expr, Number, as_expr, call
from theory.rationals import as_fmpq, as_fraction

MEASURES = ("norm", "hsnorm", "trace", "det", "dot", "index")  # scalars whose operands do not commute
MOST_ATOMS = 64
MOST_TERMS = 400
HIGHEST_POWER = 8
_RING = fmpq_mpoly_ctx.get(("x", MOST_ATOMS), "lex")
_UNIT = _RING.constant(1)


class TooLargeError(NoFormError):
    """The work has passed a limit. Nothing follows about the claim."""


class Ratio:
    def __init__(self, above: fmpq_mpoly, below: fmpq_mpoly = _UNIT) -> None:
        if len(above) + len(below) > MOST_TERMS:
            raise TooLargeError
        if not below.is_one():
            if below.is_zero():
                raise TooLargeError  # only under conditions that cannot hold
            common = above.gcd(below) * below.leading_coefficient()
            above, below = above / common, below / common
        self.above, self.below = above, below

    @staticmethod
    def of(value: int | Fraction) -> Ratio:
        return UNIT if value == 1 else Ratio(_RING.constant(as_fmpq(value)))

    @cached_property
    def number(self) -> Fraction | None:
        if not (self.below.is_one() and self.above.is_constant()):
            return None
        return as_fraction(self.above.leading_coefficient())

    @cached_property
    def key(self) -> str:
        return f"{self.above};{self.below}"

    def __add__(self, other: Ratio) -> Ratio:
        if self.below == other.below:
            return Ratio(self.above + other.above, self.below)
        return Ratio(self.above * other.below + other.above * self.below, self.below * other.below)

    def __neg__(self) -> Ratio:
        return Ratio(-self.above, self.below)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        if self is UNIT or other is UNIT:  # most are: a word that is already reduced has this coefficient
            return other if self is UNIT else self
        return Ratio(self.above * other.above, self.below * other.below)

    def __truediv__(self, other: Ratio) -> Ratio:
        return self if other is UNIT else Ratio(self.above * other.below, self.below * other.above)

    def __bool__(self) -> bool:
        return not self.above.is_zero()


UNIT = Ratio(_UNIT)


def content(ratios: Iterable[Ratio]) -> Ratio:
    """A common factor of non-zero ratios that leaves coprime polynomials, the first of them monic."""
    first, *others = ratios
    if not others:
        return first
    above = reduce(lambda a, b: a.gcd(b.above), others, first.above)
    below = reduce(lambda a, b: a * b.below / a.gcd(b.below), others, first.below)
    common = Ratio(above, below)
    return common * Ratio(_RING.constant((first / common).above.leading_coefficient()))


class Coefficients:
    """The translation between scalar formulas and ratios, for one goal."""

    def __init__(self) -> None:
        self._atoms: dict[Expr, int] = {}
        self._ratios: dict[Expr, Ratio] = {}
        self._formulas: dict[str, Expr] = {}

    def ratio(self, expr: Expr) -> Ratio:
        if expr not in self._ratios:
            self._ratios[expr] = self._read(expr)
        return self._ratios[expr]

    def formula(self, ratio: Ratio) -> Expr:
        if ratio.key not in self._formulas:
            above = self._polynomial(ratio.above)
            self._formulas[ratio.key] = above if ratio.below.is_one() else above / self._polynomial(ratio.below)
        return self._formulas[ratio.key]

    def monomials(self, polynomial: fmpq_mpoly) -> Iterator[tuple[Fraction, dict[Expr, int]]]:
        for powers, number in polynomial.terms():
            yield (
                as_fraction(number),
                {atom: int(power) for atom, power in zip(self._atoms, powers, strict=False) if power},
            )

    def _read(self, expr: Expr) -> Ratio:
        if isinstance(expr, Number):
            return Ratio.of(expr.value)
        if not isinstance(expr, Apply) or expr.op in MEASURES:
            return self._atom(expr)
        args = [self.ratio(arg) for arg in expr.args]
        match expr.op:
            case "+":
                return args[0] + args[1]
            case "-":
                return args[0] - args[1]
            case "*":
                return args[0] * args[1]
            case "/":
                return args[0] / args[1]
            case "neg":
                return -args[0]
            case "^" if (
                (power := args[1].number) is not None and power.denominator == 1 and abs(power) <= HIGHEST_POWER
            ):
                raised = reduce(Ratio.__mul__, [args[0]] * abs(power.numerator), UNIT)
                return raised if power >= 0 else UNIT / raised
            case "^" if args[1].number == Fraction(1, 2):
                return self._atom(call("sqrt", self.formula(args[0])))
        return self._atom(Apply(expr.op, tuple(map(self.formula, args))))

    def _atom(self, expr: Expr) -> Ratio:
        if self._atoms.setdefault(expr, len(self._atoms)) >= MOST_ATOMS:
            raise TooLargeError
        return Ratio(_RING.gen(self._atoms[expr]))

    def _polynomial(self, polynomial: fmpq_mpoly) -> Expr:
        total: Expr = ZERO
        for number, powers in self.monomials(polynomial):
            parts = [atom if power == 1 else atom**power for atom, power in powers.items()]
            total = plus(total, times(as_expr(number), scalar_product(parts)))
        return total


def magnitude(scalar: Expr) -> Expr:
    return Number(abs(scalar.value)) if isinstance(scalar, Number) else call("abs", scalar)
