"""Termwise comparison: the way that constants are chased through a chain of bounds.

Every monomial is an unknown of a linear problem. Its rows are the conditions, multiplied by whatever makes them bear on
a term of the goal; ratios of two terms that are bounded; and AM-GM. Each row is true by itself, so the goal follows if
the rows and its negation have no solution.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from theory.language.tree import names_in

from ..algebra import ranges
from ..algebra.forms import Form, Monomial, NoFormError, Rational, over, raised, times
from ..algebra.normal import Algebra
from ..algebra.rows import Row, binding, linear_reading
from ..algebra.trends import LARGER, SMALLER
from ..goal import Goal, Proof
from ..prover import Prover
from ..solver import solve
from .signs import is_order, is_strict

ROUNDS = 6
MOST_TERMS = 70

Term = tuple[Rational, Monomial]


def by_terms(goal: Goal, prover: Prover) -> Proof | None:
    if not is_order(goal):
        return None
    algebra = prover.algebra(goal, split_logs=False)
    gap = algebra.gap(goal.relation)
    if len(gap) > MOST_TERMS or (len(gap.names) < 2 and prover.depth > 1):
        return None
    comparison = _Comparison(algebra, gap, is_strict(goal))
    # A chain is no longer than the conditions that relate names, and rounds beyond that only multiply the rows.
    links = sum(len(fact.form.names) > 1 for fact in algebra.signs.facts)
    asked: list[Row] = []
    for _ in range(min(ROUNDS, 2 + 2 * links)):
        grew = comparison.extend()
        rows = binding(list(comparison.rows))
        if comparison.denial in rows and len(rows) > len(asked):
            if solve(linear_reading(rows), prover, 40).impossible:
                return Proof("terms", (f"{goal.relation} term by term, from the conditions",))
            asked = rows
        if not grew:
            break
    return None


def _covers(power: Rational, part: Rational) -> bool:
    return power >= part if part > 0 else power <= part


class _Comparison:
    def __init__(self, algebra: Algebra, gap: Form, strict: bool) -> None:
        self.algebra, self.signs, self.gap = algebra, algebra.signs, gap
        self.denial = Row(-gap, not strict)
        self.rows: dict[Row, None] = {}
        self._ranged: set[Monomial] = {()}
        self._wanted: dict[int, list[Monomial]] = {LARGER: [()], SMALLER: [()]}
        self._done = dict.fromkeys(self._wanted, 1)
        self._paired = dict.fromkeys(self._wanted, 0)
        self._ratios = [pair for fact in self.signs.facts for pair in self._two_terms(fact.form)]
        atoms = [atom for form in (gap, *(fact.form for fact in self.signs.facts)) for atom in form.atoms]
        self._in_exponentials = names_in(atom.expr for atom in atoms if atom.exponent)
        self._require(*self.denial)

    def extend(self) -> bool:
        before = len(self.rows)
        for direction, wanted in [(each, self._wanted[each][self._done[each] :]) for each in self._wanted]:
            self._done[direction] += len(wanted)
            for monomial in wanted:
                self.algebra.spend(0.1)
                for row, strict in self._bounds(monomial, direction):
                    self._require(row, strict)
        self._means()
        alike: dict[Monomial, list[tuple[int, Monomial]]] = {}
        for index, large in enumerate(self._wanted[SMALLER]):
            alike.setdefault(self._free_part(large), []).append((index, large))
        for position, small in enumerate(self._wanted[LARGER]):
            for index, large in alike.get(self._free_part(small), ()):
                if (position >= self._paired[LARGER] or index >= self._paired[SMALLER]) and small != large:
                    self._compare(small, large)
        self._paired = {direction: len(wanted) for direction, wanted in self._wanted.items()}
        return len(self.rows) > before

    def _require(self, row: Form, strict: bool, *, follow: bool = True) -> None:
        if (row, strict) in self.rows or not row:
            return
        self.rows[Row(row, strict)] = None
        self.algebra.spend(0.04 * len(row))
        for monomial in row.terms:
            self._require_range(monomial)
        for monomial, coefficient in row if follow else ():
            wanted = self._wanted[LARGER if coefficient > 0 else SMALLER]
            if monomial not in wanted and len(wanted) < MOST_TERMS:
                wanted.append(monomial)

    def _require_range(self, monomial: Monomial) -> None:
        if monomial not in self._ranged:
            self._ranged.add(monomial)
            values, own = self.signs.of_monomial(monomial), Form({monomial: 1})
            if not isinstance(values.low, float):
                self._require(own - values.low, values.low_open, follow=False)
            if not isinstance(values.high, float):
                self._require(-own + values.high, values.high_open, follow=False)

    def _bounds(self, monomial: Monomial, direction: int) -> Iterator[tuple[Form, bool]]:
        powers = dict(monomial)
        for fact in self.signs.facts:
            for own, coefficient in fact.form:
                if own and coefficient * direction < 0 and all(_covers(powers.get(atom, 0), p) for atom, p in own):
                    factor = over(monomial, own)
                    if self._is_multiplier(factor, monomial):
                        yield fact.form.scaled(factor), fact.strict and self.signs.of_monomial(factor).is_positive
        if not self._has_no_negative(monomial):
            return
        ratios = self._ratios.copy()
        for atom, power in monomial:
            if atom.content is not None and len(atom.content) > 1 and self._are_added(atom.content):
                ratios += [((size, part), (1, ((atom, 1),))) for part, size in atom.content]
                if 0 < power < 1 and direction == LARGER:
                    roots = Form.total(self._power((size, part), power) for part, size in atom.content)
                    yield roots.scaled(over(monomial, ((atom, power),))) - Form({monomial: 1}), False
        for small, large in ratios:
            # Raised to the power at which it takes one atom out of the monomial.
            shares = (Fraction(powers[atom] * direction, p) for atom, p in over(small[1], large[1]) if atom in powers)
            for share in dict.fromkeys(each for each in shares if each > 0):
                factor = over(monomial, raised((small if direction == LARGER else large)[1], share))
                if self._is_multiplier(factor, monomial):
                    try:
                        yield (self._power(large, share) - self._power(small, share)).scaled(factor), False
                    except NoFormError:
                        continue

    def _two_terms(self, form: Form) -> Iterator[tuple[Term, Term]]:
        """Where one term is at least a sum of terms that are not negative, it is at least each of them."""
        subtracted, added = form.sides
        if len(added) == 1 and self._are_added(subtracted) and self._are_added(added):
            ((large, size),) = added
            yield from (((coefficient, small), (size, large)) for small, coefficient in subtracted)

    def _free_part(self, monomial: Monomial) -> Monomial:
        """The atoms that may be as small or as large as they like. A ratio is bounded only if they cancel in it."""
        return tuple(
            (atom, power)
            for atom, power in monomial
            if atom.range[:2] == (0, ranges.INF) and atom.expr.names.isdisjoint(self._in_exponentials)
        )

    def _compare(self, small: Monomial, large: Monomial) -> None:
        self.algebra.spend(0.01)
        ratio = over(small, large)
        if not small or not large or not self._has_no_negative(ratio) or self.signs.of_monomial(large).low < 0:
            return
        if all(power > 0 or atom.range.is_positive for atom, power in ratio):
            most = self._largest(ratio)
            if not isinstance(most, float):
                self._require(Form({large: 1}) * most - Form({small: 1}), False, follow=False)

    def _largest(self, ratio: Monomial) -> ranges.End:
        exponentials = tuple(pair for pair in ratio if pair[0].exponent and pair[0].expr.names)
        if not exponentials:
            unbounded = any(atom.range.high == ranges.INF if p > 0 else atom.range.low == 0 for atom, p in ratio)
            return ranges.INF if unbounded else self.signs.of_monomial(ratio).high
        # Symbolic powers are compared by their exponents, together with the plain powers of the same bases.
        names = names_in(atom.expr for atom, _ in exponentials)
        joined = tuple(pair for pair in ratio if pair[0].expr.names & names and pair[0].range.is_positive)
        most: ranges.End = ranges.INF
        for part in dict.fromkeys((exponentials, joined)):
            rest = self.signs.of_monomial(over(ratio, part))
            if rest.high < ranges.INF:
                values = ranges.apply("exp", [self.signs.of(self.algebra.log_of_atoms(part))])
                most = min(most, ranges.multiply(values, rest).high)
        return most

    def _means(self) -> None:
        """2*m <= k*a + b/k where m^2 = a*b, with the weights k that use up a or b."""
        subtracted, added = self.gap.sides
        in_need = {self._free_part(monomial): size for monomial, size in subtracted}
        in_need |= {part: 2 for part in map(self._free_part, self._wanted[LARGER]) if part not in in_need}
        for (a, a_size), (b, b_size) in combinations(added, 2):
            middle = raised(times(a, b), Fraction(1, 2))
            if (size := in_need.get(self._free_part(middle))) is None or not self._is_a_mean(middle, a, b):
                continue
            half = Fraction(subtracted.terms.get(middle, size), 2)
            for weight in dict.fromkeys((Fraction(1), a_size / half, half / b_size)):
                self._require(Form({a: weight, b: 1 / weight}) - Form.of(2, middle), False, follow=False)
            if middle not in self._wanted[SMALLER]:
                self._wanted[SMALLER].append(middle)

    def _is_a_mean(self, middle: Monomial, a: Monomial, b: Monomial) -> bool:
        is_real = all(power.denominator == 1 or atom.range.low >= 0 for atom, power in middle)
        return is_real and all(self.signs.of_monomial(each).low >= 0 for each in (a, b))

    def _power(self, term: Term, exponent: Rational) -> Form:
        return self.algebra.power(Form.of(term[0]), exponent).scaled(raised(term[1], exponent))

    def _is_multiplier(self, factor: Monomial, monomial: Monomial) -> bool:
        """Defined wherever the monomial is, and not negative."""
        powers = dict(monomial)
        defined = all(
            atom.range.is_positive
            or ((p > 0 or powers.get(atom, 0) < 0) and (atom.range.low >= 0 or p.denominator == 1))
            for atom, p in factor
        )
        return defined and self.signs.of_monomial(factor).low >= 0

    def _has_no_negative(self, monomial: Monomial) -> bool:
        return all(atom.range.low >= 0 for atom, _ in monomial)

    def _are_added(self, form: Form) -> bool:
        return all(coefficient > 0 and self._has_no_negative(monomial) for monomial, coefficient in form)
