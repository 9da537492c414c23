"""The sign of a form on a region, by arguments that need no solver. Each holds wherever the form is defined."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from theory.language.tree import Relation

from . import ranges
from .factoring import Product, factorise
from .forms import Atom, Form, Monomial
from .ranges import NON_NEGATIVE, POSITIVE, REALS, Range

STEPS = 3
LONGEST = 40
LONGEST_FACTORED_FACT = 12
_WITHOUT_AN_END = (POSITIVE[:2], REALS[:2])  # nor has any power of them an end but 0 and infinity


class Fact(NamedTuple):
    """`form >= 0` on the whole region, or `form > 0` if strict."""

    form: Form
    strict: bool
    source: Relation


class Signs:
    def __init__(self, spend: Callable[[float], None]) -> None:
        self.facts: list[Fact] = []
        self._spend = spend
        self._monomials: dict[Monomial, Range] = {(): ranges.point(1)}
        self._sums: dict[Form, Range] = {}
        self._factors: dict[Form, Range] = {}
        self._products: dict[Form, Product] = {}
        self._signs: dict[tuple[Form, int], Range] = {}

    def add(self, fact: Fact) -> None:
        self.note(fact.form, fact.strict)
        self.facts.append(fact)

    def note(self, form: Form, strict: bool) -> None:
        """The form is positive, or not negative. If all its factors but one have a strict sign, that one has a sign."""
        if len(form) <= LONGEST_FACTORED_FACT:
            sign, factors = self.unsigned_factors(form, strict=True)
            if len(factors) == 1 and sign:
                known = POSITIVE if strict else NON_NEGATIVE
                self._factors[factors[0] * sign], self._factors[factors[0] * -sign] = known, ranges.negate(known)

    def unsigned_factors(self, form: Form, *, strict: bool) -> tuple[int, list[Form]]:
        """A sign and some factors, defined where the form is. With `strict`, their product has the form's sign.

        Otherwise factors that may vanish are dropped too, and the form is not negative wherever the product is not.
        """
        coefficient, monomial, factors = self.factorise(form)
        sign, kept = (coefficient > 0) - (coefficient < 0), []
        parts = [(Form.of(1, ((atom, 1),)), power, atom.range) for atom, power in monomial]
        for part, power, values in parts + [(factor, count, self.of(factor)) for factor, count in factors]:
            may_vanish = strict and power > 0 and not values.compares("!=")
            if power.denominator > 1:
                kept += [part] * may_vanish
            elif power % 2 == 0:
                kept += [part, part] * may_vanish
            elif may_vanish or (values.low < 0 < values.high):
                kept.append(part)
            elif values.low < 0:
                sign = -sign
        return sign, kept

    def factorise(self, form: Form) -> Product:
        if form not in self._products:
            self._spend(0.05 + 0.03 * len(form))
            self._products[form] = factorise(form)
        return self._products[form]

    def of_monomial(self, monomial: Monomial) -> Range:
        if (found := self._monomials.get(monomial)) is None:
            self._spend(0.01 * len(monomial))
            parts = [atom.range if p == 1 else ranges.power(atom.range, ranges.point(p)) for atom, p in monomial]
            found = self._monomials[monomial] = reduce(ranges.multiply, parts)
        return found

    def termwise(self, form: Form) -> Range:
        self._spend(0.008 * len(form))
        if (found := self._sums.get(form)) is None:
            terms = [(coefficient, self.of_monomial(monomial)) for monomial, coefficient in form.terms.items()]
            found = ranges.combination(terms)
            if not found.compares("!=") and any(not atom.expr.names for atom in form.atoms):
                found = ranges.meet(found, self._with_constants_gathered(form))
            self._sums[form] = found
        return found

    def _with_constants_gathered(self, form: Form) -> Range:
        """As a*(log(7) - log(2) - log(3)), whose three terms show no sign."""
        parts = []
        for monomial, constant in form.collect(lambda atom: bool(atom.expr.names)).items():
            size = ranges.combination((weight, self.of_monomial(each)) for each, weight in constant)
            parts.append((1, ranges.multiply(size, self.of_monomial(monomial))))
        return ranges.combination(parts)

    def of(self, form: Form) -> Range:
        """A range that holds the form's values, and shows its sign where that could be found."""
        key = form, len(self.facts) + len(self._factors)
        if key not in self._signs:
            found = self._unfactored(form)
            if not found.compares("!=") and len(form) > 1:
                found = ranges.meet(found, self._factored(form))
            self._signs[key] = REALS if found.is_empty else found
        return self._signs[key]

    def can_divide_by(self, monomial: Monomial) -> bool:
        return all(atom.range.is_positive for atom, _ in monomial)

    def _factored(self, form: Form) -> Range:
        product = self.factorise(form)
        if not product.monomial and [count for _, count in product.factors] == [1]:
            return ranges.multiply(ranges.point(product.coefficient), self._factors.get(product.factors[0][0], REALS))
        parts = [ranges.power(self._unfactored(factor), ranges.point(count)) for factor, count in product.factors]
        return reduce(ranges.multiply, [ranges.point(product.coefficient), self.of_monomial(product.monomial), *parts])

    def _unfactored(self, form: Form) -> Range:
        found = ranges.meet(self.termwise(form), self._factors.get(form, REALS))
        if found.compares("!=") or not 1 < len(form) <= LONGEST:
            return found
        if found.high > 0 and (above := self._at_least_zero(form, STEPS)) is not None:
            return ranges.meet(found, above)
        if found.low < 0 and (below := self._at_least_zero(-form, STEPS)) is not None:
            return ranges.meet(found, ranges.negate(below))
        return found

    def _at_least_zero(self, form: Form, steps: int) -> Range | None:
        found = self.termwise(form)
        if found.is_positive or found.high < 0:
            return POSITIVE if found.is_positive else None
        weak = NON_NEGATIVE if found.low >= 0 else None
        if steps:
            for smaller, strictly in self._lower_bounds(form, deeply=steps > 1 and weak is None):
                if (below := self._at_least_zero(smaller, steps - 1 if len(smaller) < 8 else 0)) is not None:
                    return POSITIVE if strictly else below
        return weak

    def _lower_bounds(self, form: Form, *, deeply: bool) -> Iterator[tuple[Form, bool]]:
        """Forms that are nowhere larger, and whether they are everywhere smaller."""
        for fact in self.facts:
            for own, size in fact.form if len(fact.form) <= len(form) + deeply else ():
                if own and form.terms.get(own, 0) * size > 0:
                    yield form - fact.form * Fraction(form.terms[own], size), fact.strict
                    break
        for atom in form.atoms if len(form) <= 8 else ():
            if (moved := self._at_an_end(form, atom)) is not None:
                yield moved
                return

    def _at_an_end(self, form: Form, atom: Atom) -> tuple[Form, bool] | None:
        """Where the form is linear in the atom and its slope has one sign, its value at the atom's worst end."""
        if atom.range[:2] in _WITHOUT_AN_END:
            return None
        groups = form.collect(lambda other: other is atom)
        rest = groups.pop((), Form.of(0))
        if len(groups) != 1:
            return None
        ((monomial, slope),) = groups.items()
        sign, values = self.termwise(slope), self.of_monomial(monomial)
        end, is_open = (values.low, values.low_open) if sign.low >= 0 else (values.high, values.high_open)
        if isinstance(end, float) or not end or not (sign.low >= 0 or sign.high <= 0):
            return None
        return rest + slope * end, is_open and sign.compares("!=")
