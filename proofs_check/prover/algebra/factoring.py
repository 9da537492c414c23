"""A form as a product, over a common denominator. FLINT factors it as a polynomial in its atoms."""

import math
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from theory.rationals import as_fmpq

from .forms import Atom, Form, Monomial, Rational, quotient, raised, times

MOST_TERMS = 300
HIGHEST_DEGREE = 48

Degrees: TypeAlias = tuple[int, ...]
Polynomial: TypeAlias = tuple[tuple[Degrees, Rational], ...]


class Product(NamedTuple):
    coefficient: Rational
    monomial: Monomial  # holds every denominator; a sum that occurs here may also be among the factors
    factors: tuple[tuple[Form, int], ...]  # each has several terms, and no denominator


def factorise(form: Form) -> Product:
    monomial, rest = common_factor(form)
    if (value := rest.rational) is not None:
        return Product(value, monomial, ())
    roots = dict.fromkeys(rest.atoms, 1)
    for own in rest.terms:
        for atom, power in own:
            roots[atom] = math.lcm(roots[atom], power.denominator)
    polynomial = tuple((_degrees(own, roots), coefficient) for own, coefficient in rest)
    if len(rest) > MOST_TERMS or not all(min(key) >= 0 and max(key) <= HIGHEST_DEGREE for key, _ in polynomial):
        return Product(1, monomial, ((rest, 1),))

    def term(degrees: Degrees, coefficient: Rational) -> Form:
        powers = zip(roots.items(), degrees, strict=True)
        return Form.of(coefficient, tuple([(atom, quotient(n, root)) for (atom, root), n in powers if n]))

    content, found = _factors(polynomial)
    return Product(content, monomial, tuple((Form.total(starmap(term, factor)), count) for factor, count in found))


def _degrees(monomial: Monomial, roots: dict[Atom, int]) -> Degrees:
    degrees = dict.fromkeys(roots, 0)
    for atom, power in monomial:
        degrees[atom] = power.numerator * roots[atom] // power.denominator
    return tuple(degrees.values())


@lru_cache(maxsize=4096)
def _factors(polynomial: Polynomial) -> tuple[Rational, tuple[tuple[Polynomial, int], ...]]:
    ring = fmpq_mpoly_ctx.get(("x", len(polynomial[0][0])), "lex")
    content, found = ring.from_dict({key: as_fmpq(c) for key, c in polynomial}).factor()
    return _rational(content), tuple(
        (tuple((tuple(map(int, key)), _rational(c)) for key, c in factor.terms()), int(count))
        for factor, count in found
    )


def common_factor(form: Form) -> tuple[Monomial, Form]:
    """The least power of each atom, and what is left when it is taken out."""
    taken: Monomial = ()
    # Multiplying a sum out can bring in its own denominators, hence the rounds.
    for _ in range(8):
        powers = [dict(monomial) for monomial in form.terms]
        least = tuple((atom, low) for atom in form.atoms if (low := min([each.get(atom, 0) for each in powers])))
        if not least:
            break
        taken, form = times(taken, least), form.scaled(raised(least, -1))
    return taken, form


def _rational(value: fmpq) -> Rational:
    return quotient(int(value.p), int(value.q))
