"""Sums of products of atoms with rational powers: the shape in which the methods see a formula.

Arithmetic on forms is right at every point where its operands are defined, and is then defined too. It uses only
x^a * x^b = x^(a + b), which holds wherever both factors have a value, whatever the sign of x.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from theory.caching import cached_property
from theory.language.tree import ONE, ZERO, Apply, E, Expr, Number, as_expr, call

from .ranges import Range

Rational: TypeAlias = int | Fraction
MOST_PRODUCTS = 4000
LONGEST_COEFFICIENT = 4000  # bits
LARGEST_EXPANDED_POWER = 12


class NoFormError(Exception):
    """The form would be too large, or the formula is nowhere defined."""


@dataclass(frozen=True, eq=False)
class Atom:
    index: int  # orders the atoms of one `Algebra`
    expr: Expr
    range: Range
    content: Form | None = None  # a prime, or a sum under a root or in a denominator: whole powers are multiplied out
    exponent: Monomial | None = None  # the atom is e to this
    argument: Form | None = None  # the atom is the logarithm of this


Monomial: TypeAlias = tuple[tuple[Atom, Rational], ...]


def times(a: Monomial, b: Monomial) -> Monomial:
    if not a or not b:
        return a or b
    product: list[tuple[Atom, Rational]] = []
    i = j = 0
    while i < len(a) and j < len(b):
        left, right = a[i], b[j]
        if left[0] is right[0]:
            if power := left[1] + right[1]:
                product.append((left[0], tidy(power)))
            i, j = i + 1, j + 1
        elif left[0].index < right[0].index:
            product.append(left)
            i += 1
        else:
            product.append(right)
            j += 1
    return (*product, *a[i:], *b[j:])


def raised(monomial: Monomial, exponent: Rational) -> Monomial:
    """Right for a whole exponent, and for any exponent if no atom is negative."""
    return tuple([(atom, tidy(power * exponent)) for atom, power in monomial]) if exponent else ()


def over(a: Monomial, b: Monomial) -> Monomial:
    return times(a, tuple([(atom, -power) for atom, power in b]))


def tidy(value: Rational) -> Rational:
    # Whole numbers are kept as int, which is many times quicker to hash than Fraction.
    return value.numerator if value.denominator == 1 else value


def quotient(top: int, bottom: int) -> Rational:
    return Fraction(top, bottom) if top % bottom else top // bottom


def whole_power(base: Rational, exponent: int) -> Rational:
    if not base and exponent < 0:
        raise NoFormError
    if abs(exponent) * (max(abs(base.numerator), base.denominator).bit_length() - 1) > LONGEST_COEFFICIENT:
        raise NoFormError
    return tidy(Fraction(base) ** exponent)


class Form:
    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms

    @staticmethod
    def of(coefficient: Rational, monomial: Monomial = ()) -> Form:
        for atom, power in monomial:
            if atom.content is None or 0 < power.numerator < power.denominator:
                continue
            whole = math.floor(power)
            if (prime := atom.content.rational) is not None:
                return Form.of(coefficient * whole_power(prime, whole), times(monomial, ((atom, -whole),)))
            if 1 <= whole <= LARGEST_EXPANDED_POWER:
                return atom.content**whole * Form.of(coefficient, times(monomial, ((atom, -whole),)))
        return Form({monomial: tidy(coefficient)} if coefficient else {})

    @staticmethod
    def total(parts: Iterable[Form]) -> Form:
        terms: dict[Monomial, Rational] = {}
        for part in parts:
            if not terms:
                terms.update(part.terms)  # which hashes nothing again
                continue
            for monomial, coefficient in part.terms.items():
                known = terms.get(monomial)
                terms[monomial] = coefficient if known is None else tidy(known + coefficient)
        return Form(terms if all(terms.values()) else {monomial: size for monomial, size in terms.items() if size})

    def __add__(self, other: Form | Rational) -> Form:
        return Form.total((self, other if isinstance(other, Form) else Form.of(other)))

    def __neg__(self) -> Form:
        return Form({monomial: -coefficient for monomial, coefficient in self.terms.items()})

    def __sub__(self, other: Form | Rational) -> Form:
        return self + -other

    def __mul__(self, other: Form | Rational) -> Form:
        if not isinstance(other, Form):
            return Form(
                {monomial: tidy(coefficient * other) for monomial, coefficient in self.terms.items()} if other else {}
            )
        if len(self) * len(other) > MOST_PRODUCTS:
            raise NoFormError
        return Form.total([Form.of(c * d, times(m, n)) for m, c in self.terms.items() for n, d in other.terms.items()])

    def __pow__(self, exponent: int) -> Form:
        return reduce(Form.__mul__, [self] * exponent) if exponent else Form.of(1)

    def __iter__(self) -> Iterator[tuple[Monomial, Rational]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return str(self.expr)

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    @property
    def rational(self) -> Rational | None:
        return self.terms.get(()) if len(self.terms) == 1 else None if self.terms else 0

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted({atom for monomial in self.terms for atom, _ in monomial}, key=lambda atom: atom.index)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(atom.expr.names for atom in self.atoms))

    def scaled(self, monomial: Monomial) -> Form:
        return Form.total([Form.of(coefficient, times(own, monomial)) for own, coefficient in self.terms.items()])

    def collect(self, is_chosen: Callable[[Atom], bool]) -> dict[Monomial, Form]:
        """The coefficient of each monomial in the chosen atoms."""
        groups: dict[Monomial, dict[Monomial, Rational]] = {}
        chosen = set(filter(is_chosen, self.atoms))
        for monomial, coefficient in self:
            key = tuple([pair for pair in monomial if pair[0] in chosen])
            rest = tuple([pair for pair in monomial if pair[0] not in chosen]) if key else monomial
            groups.setdefault(key, {})[rest] = coefficient
        return {key: Form(terms) for key, terms in groups.items()}

    def in_terms_of(self, name: str) -> dict[Monomial, Form]:
        return self.collect(lambda atom: name in atom.expr.names)

    @cached_property
    def sides(self) -> tuple[Form, Form]:
        """The terms that are subtracted, and those that are added: the form is the second less the first."""
        return Form({m: -c for m, c in self if c < 0}), Form({m: c for m, c in self if c > 0})

    @cached_property
    def expr(self) -> Expr:
        subtracted, added = ([_term(c, m) for m, c in side] for side in self.sides)
        if not added:
            return -_sum(subtracted) if subtracted else ZERO
        return _sum(added) - _sum(subtracted) if subtracted else _sum(added)


def _sum(terms: list[Expr]) -> Expr:
    # Balanced when long, so that the tree stays shallow.
    return reduce(Expr.__add__, terms) if len(terms) <= 16 else _sum(terms[::2]) + _sum(terms[1::2])


def _term(coefficient: Rational, monomial: Monomial) -> Expr:
    top = [as_expr(coefficient.numerator)] * (coefficient.numerator != 1)
    bottom = [as_expr(coefficient.denominator)] * (coefficient.denominator != 1)
    for atom, power in monomial:
        (top if power > 0 else bottom).append(_power(atom, max(power, -power)))
    product = reduce(Expr.__mul__, top) if top else ONE
    return product / reduce(Expr.__mul__, bottom) if bottom else product


def _power(atom: Atom, power: Rational) -> Expr:
    if power == 1:
        return atom.expr
    if atom.exponent and isinstance(atom.expr, Apply) and atom.expr.op == "exp":
        return call("exp", _term(power, atom.exponent))
    if atom.expr == E:
        return call("exp", power)
    return call("sqrt", atom.expr) if 2 * power == 1 else atom.expr ** Number(Fraction(power))
