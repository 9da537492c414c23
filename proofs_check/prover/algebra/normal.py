"""Reading a formula as a form, using what a region says about signs.

At every point of the region where the formula is defined, its form is defined and equal to it. A power or a logarithm
is spread over a product only when each factor's sign is known. A symbolic power of a positive base is an exponential,
so `(x*y)^(p - 1)*x` and `x^p*y^p/y` have one form.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from flint import fmpz

from theory.language.tree import Apply, E, Expr, Number, Relation, as_expr, call

from . import ranges
from .forms import LARGEST_EXPANDED_POWER, Atom, Form, Monomial, NoFormError, Rational, over, raised, times, whole_power
from .ranges import REALS, Range
from .region import Region
from .signs import Fact, Signs
from .special import read_function

LARGEST_FACTORED = 10**14


class Algebra:
    """With `split_logs`, log(2*x/y) is log(2) + log(x) - log(y). Forms of two algebras must never be mixed."""

    def __init__(self, region: Region, spend: Callable[[float], None], *, split_logs: bool) -> None:
        self.region, self.split_logs, self.spend = region, split_logs, spend
        self.signs = Signs(spend)
        self._atoms: dict[object, Atom] = {}
        self._forms: dict[Expr, Form] = {}
        self._facts_read: set[int] = set()

    def catch_up(self) -> None:
        """Take in the region's facts, the short ones first since they give the signs in the long ones."""
        if len(self._facts_read) == len(self.region.facts):
            return
        fresh = [index for index in range(len(self.region.facts)) if index not in self._facts_read]
        for index in sorted(fresh, key=lambda index: self.region.facts[index].size):
            relation = self.region.facts[index]
            try:
                gap = self.gap(relation)
                if self.split_logs and relation.op not in ("==", "!=") and (logs := self.log_gap(relation)):
                    self.signs.note(logs, relation.op in ("<", ">"))
            except NoFormError:
                gap = Form.of(0)
            self._facts_read.add(index)
            for form in {"!=": (), "==": (gap, -gap)}.get(relation.op, (gap,)):
                if len(form) > 1:
                    self.signs.add(Fact(form, relation.op in ("<", ">"), relation))

    def gap(self, relation: Relation) -> Form:
        """The side that is said to be larger, less the other."""
        relation = relation.ascending()
        return self.read(relation.right) - self.read(relation.left)

    def log_gap(self, relation: Relation) -> Form | None:
        """The same for the logarithms of the sides, where both are positive and a symbolic power is a factor."""
        low, high = map(self.read, relation.ascending().children)
        has_power = any(len(side) == 1 and any(atom.exponent for atom in side.atoms) for side in (low, high))
        if has_power and self.signs.of(low).is_positive and self.signs.of(high).is_positive:
            return self.log(high) - self.log(low)
        return None

    def read(self, expr: Expr) -> Form:
        if (form := self._forms.get(expr)) is None:
            form = self._forms[expr] = self._read(expr)
            self.spend(0.015 + 0.008 * len(form))
        return form

    def atom(self, expr: Expr, within: Range = REALS) -> Form:
        return Form.of(1, ((self._intern(expr, expr, within), 1),))

    def power(self, base: Form, exponent: Rational) -> Form:
        if not exponent or not base:
            if exponent < 0:
                raise NoFormError
            return Form.of(0 if exponent else 1)
        if exponent.denominator > 1:
            parts = self._signed_parts(base)
            if parts is None:
                return Form.of(1, ((self._sum(base), exponent),))
            return Form.of(1, raised(parts, exponent))
        if len(base) > 1 and 0 < exponent <= LARGEST_EXPANDED_POWER:
            return base ** int(exponent)
        coefficient, monomial = self.as_monomial(base)
        return Form.of(whole_power(coefficient, int(exponent)), raised(monomial, exponent))

    def as_monomial(self, form: Form) -> tuple[Rational, Monomial]:
        """The form as one term, in which each sum is an atom that is not negative if its sign is known."""
        if len(form) == 1:
            ((monomial, coefficient),) = form
            return coefficient, monomial
        coefficient, monomial, factors = self.signs.factorise(form)
        for factor, count in factors:
            if self.signs.of(factor).high <= 0:
                factor, coefficient = -factor, coefficient * (-1) ** count
            monomial = times(monomial, ((self._sum(factor), count),))
        return coefficient, monomial

    def cancelled(self, form: Form) -> Form:
        return Form.of(*self.as_monomial(form))

    def log(self, form: Form) -> Form:
        """The logarithm of a form, wherever that is positive."""
        parts = self._signed_parts(form)
        if parts is None or (not self.split_logs and any(atom.exponent is None for atom, _ in parts)):
            return self._log(form)
        return self.log_of_atoms(parts)

    def log_of_atoms(self, monomial: Monomial) -> Form:
        """The logarithm of a product of positive atoms, term by term."""
        return Form.total(
            Form.of(power, atom.exponent) if atom.exponent is not None else self._log(Form.of(1, ((atom, 1),))) * power
            for atom, power in monomial
        )

    def exp(self, exponent: Form) -> Form:
        result = Form.of(1)
        for monomial, coefficient in self._remainders(exponent):
            if len(monomial) == 1 and monomial[0][1] == 1 and (argument := monomial[0][0].argument) is not None:
                result *= self.power(argument, coefficient)
            else:
                result *= Form.of(1, ((self._exponential(monomial), coefficient),))
        return result

    def _read(self, expr: Expr) -> Form:
        if isinstance(expr, Number):
            return Form.of(expr.value)
        if not isinstance(expr, Apply):
            return self.exp(Form.of(1)) if expr == E else self.atom(expr)
        if expr.op == "/":
            return self.read(expr.args[0]) * self._reciprocal(expr.args[1])
        args = [self.read(arg) for arg in expr.args]
        match expr.op, args:
            case "+", [a, b]:
                return a + b
            case "-", [a, b]:
                return a - b
            case "neg", [a]:
                return -a
            case "*", [a, b]:
                return a * b
            case "sqrt", [a]:
                return self.power(a, Fraction(1, 2))
            case "exp", [a]:
                return self.exp(a)
            case "log", [a]:
                return self.log(a)
            case "^", [a, b]:
                return self.power(a, value) if (value := b.rational) is not None else self._symbolic_power(a, b)
        return read_function(expr, args, self)

    def _reciprocal(self, expr: Expr) -> Form:
        # Factor by factor, which saves multiplying a denominator out only to factor it again.
        if isinstance(expr, Apply) and expr.op == "*":
            return self._reciprocal(expr.args[0]) * self._reciprocal(expr.args[1])
        return self.power(self.read(expr), -1)

    def _symbolic_power(self, base: Form, exponent: Form) -> Form:
        values = self.signs.of(base)
        parts = self._signed_parts(base) if base else None
        if values.is_positive and (parts is None or not self.signs.can_divide_by(parts)):
            parts = ((self._sum(base), 1),)
        if parts is not None and self.signs.can_divide_by(parts):
            return self.exp(exponent * self.log_of_atoms(parts))
        if not base and self.signs.of(exponent).is_positive:
            return base
        for odd in (0, 1) if values.low < 0 else ():
            if self.region.is_integer(((exponent - odd) * Fraction(1, 2)).expr):
                return base**odd * self.read(call("abs", base.expr) ** (exponent - odd).expr)
        return self.atom(base.expr**exponent.expr, ranges.power(values, self.signs.of(exponent)))

    def _signed_parts(self, form: Form) -> Monomial | None:
        """The form as a product of atoms, none of which is negative at a point where the form is not."""
        if not form:
            raise NoFormError
        coefficient, monomial = self.as_monomial(form)
        parts: Monomial = ()
        unknown: Monomial = ()
        for atom, power in monomial:
            if atom.range.low >= 0:
                parts = times(parts, ((atom, power),))
            elif power.denominator == 1 and atom.range.high <= 0:
                parts = times(parts, ((self._sum(-Form.of(1, ((atom, 1),))), power),))
                coefficient = -coefficient if power % 2 else coefficient
            elif power % 2 == 0:
                size = call("abs", atom.expr)
                parts = times(parts, ((self._intern(size, size, ranges.absolute(atom.range)), power),))
            else:
                unknown = times(unknown, ((atom, power),))
        if unknown:
            # These share the form's sign only if every factor that is taken out is strictly positive.
            unknown = times(unknown, tuple(pair for pair in parts if not pair[0].range.is_positive))
            rest = self._sum(Form.of(1 if coefficient > 0 else -1, unknown))
            parts = times(tuple(pair for pair in parts if pair[0].range.is_positive), ((rest, 1),))
        if not coefficient or (coefficient < 0 and not unknown):
            return None
        return times(parts, over(self._primes(abs(coefficient.numerator)), self._primes(coefficient.denominator)))

    def _primes(self, number: int) -> Monomial:
        found = fmpz(number).factor() if number < LARGEST_FACTORED else [(number, 1)]
        return reduce(times, (((self._sum(Form.of(int(prime))), int(count)),) for prime, count in found), ())

    def _intern(self, key: object, expr: Expr, within: Range, **parts: Form | Monomial) -> Atom:
        if key not in self._atoms:
            known = ranges.meet(within, self.region.range(expr))
            self._atoms[key] = Atom(len(self._atoms), expr, within if known.is_empty else known, **parts)  # type: ignore[arg-type]
        return self._atoms[key]

    def _sum(self, form: Form) -> Atom:
        if len(form) == 1 and len(form.atoms) == 1 and form.terms.get(((form.atoms[0], 1),)) == 1:
            return form.atoms[0]
        return self._atoms.get(form) or self._intern(form, form.expr, self.signs.of(form), content=form)

    def _log(self, form: Form) -> Form:
        if form.rational == 1:
            return Form.of(0)
        if (atom := self._atoms.get(("log", form))) is None:
            values = ranges.meet(self.signs.of(form), ranges.add(self.signs.of(form - 1), ranges.point(1)))
            atom = self._intern(("log", form), call("log", form.expr), ranges.apply("log", [values]), argument=form)
        return Form.of(1, ((atom, 1),))

    def _exponential(self, monomial: Monomial) -> Atom:
        expr = call("exp", Form.of(1, monomial).expr) if monomial else as_expr(E)
        for atom, power in monomial:
            # Atoms are shared by their text, and x^y has values at x <= 0 that this one's range does not hold.
            if power == 1 and atom.argument is not None and self._sum(atom.argument).range.is_positive:
                expr = atom.argument.expr ** Form.of(1, over(monomial, ((atom, 1),))).expr
        values = ranges.apply("exp", [self.signs.of_monomial(monomial)])
        return self._intern(("exp", monomial), expr, values, exponent=monomial)

    def _remainders(self, form: Form) -> Form:
        """Divide out each denominator, so that the exponents c/(c + 1) and 1/(c + 1) are seen to add up to 1."""
        if any(atom.content is not None and len(atom.content) > 1 for atom in form.atoms):
            form = self.cancelled(form)
        for _ in range(40):
            step = next((step for monomial, size in form if (step := _division_step(monomial, size))), None)
            if step is None:
                break
            form += step
        return form


def _division_step(monomial: Monomial, size: Rational) -> Form | None:
    """A form that is zero, and cancels this term if the leading term of one of its denominators divides it."""
    powers = dict(monomial)
    for atom, power in monomial:
        if atom.content is not None and power <= -1 and len(atom.content) > 1:
            lead = max(atom.content.terms, key=lambda m: (sum(p for _, p in m), [(-a.index, p) for a, p in m]))
            if lead and all(0 < needed <= powers.get(part, 0) for part, needed in lead):
                rest, scale = over(monomial, lead), Fraction(size, atom.content.terms[lead])
                return Form.of(scale, times(rest, ((atom, 1),))) - atom.content * Form.of(scale, rest)
    return None
