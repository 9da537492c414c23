"""Signs of polynomials in symbols that have lower bounds, from the signs of their coefficients.

Once each symbol is counted from its floor, no monomial is negative. That settles most signs with no call to Z3, and
turns the hardest questions, where nlsat can run for minutes, into linear programmes.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations_with_replacement

from flint import fmpq

from theory.rates.exponents import MOST_SYMBOLS, Polynomial, positions_in
from theory.rates.solving import SIGNS, Signs, has_linear_solution
from theory.rationals import as_fraction
from theory.z3_reading import numeral

_MOST_DEGREE = 8  # a higher one could multiply out to too many terms
_MOST_UNKNOWNS = 700


class Floors:
    def __init__(self) -> None:
        self._floors: dict[int, tuple[fmpq, bool]] = {}  # by position: the bound, and whether it is strict

    def learn(self, polynomial: Polynomial, signs: Signs) -> None:
        positions = positions_in(polynomial)
        if len(positions) == 1 and polynomial.total_degree() == 1:
            slope = polynomial.leading_coefficient()
            if (-1 if slope > 0 else 1) not in signs:
                floor = -polynomial(*[fmpq(0)] * MOST_SYMBOLS) / slope, 0 not in signs
                self._floors[positions[0]] = max(floor, self._floors.get(positions[0], floor))

    def sign(self, polynomial: Polynomial) -> int:
        """The strict sign, if all the terms share it. Otherwise 0."""
        if (shifted := self._shifted(polynomial)) is None:
            return 0
        signs = {1 if coefficient > 0 else -1 for coefficient in shifted.coeffs()}
        return signs.pop() if len(signs) == 1 and any(map(self._is_positive, shifted.monoms())) else 0

    def contradict(self, conditions: Iterable[tuple[Polynomial, Signs]], extra_degree: int) -> bool:
        """Whether multiples of the conditions by monomials add up to 0 > 0. False shows nothing.

        That is how one rate is below a second and the second below a third: the multipliers are their denominators.
        """
        known = [
            (shifted if 1 in signs else -shifted, signs)
            for polynomial, signs in conditions
            if not signs >= SIGNS["!="] and (shifted := self._shifted(polynomial)) is not None
            if not self.sign(polynomial) or self.sign(polynomial) not in signs
        ]
        degree = max((int(part.total_degree()) for part, _ in known), default=0) + extra_degree
        positions = sorted({position for part, _ in known for position in positions_in(part)})
        columns: dict[tuple[int, ...], list[str]] = {}
        clauses, strict, count = [], [], 0
        for part, signs in known:
            for monomial in _monomials(part, positions, degree - int(part.total_degree())):
                if (count := count + 1) > _MOST_UNKNOWNS:
                    return False
                weight = f"x{count - 1}"
                clauses += [] if signs == SIGNS["=="] else [f"(>= {weight} 0.0)"]
                strict += [weight] * (0 not in signs and self._is_positive(monomial.monoms()[0]))
                for powers, coefficient in (part * monomial).terms():
                    columns.setdefault(tuple(powers), []).append(f"(* {numeral(as_fraction(coefficient))} {weight})")
        totals = {powers: f"(+ 0.0 {' '.join(column)})" for powers, column in columns.items()}
        strict += [f"(- {total})" for powers, total in totals.items() if self._is_positive(powers)]
        clauses += [*(f"(<= {total} 0.0)" for total in totals.values()), f"(>= (+ 0.0 {' '.join(strict)}) 1.0)"]
        return has_linear_solution(count, clauses)

    def _shifted(self, polynomial: Polynomial) -> Polynomial | None:
        if polynomial.total_degree() > _MOST_DEGREE or not self._floors.keys() >= {*positions_in(polynomial)}:
            return None
        symbols = enumerate(polynomial.context().gens())
        return polynomial.compose(*(x + self._floors[i][0] if i in self._floors else x for i, x in symbols))

    def _is_positive(self, powers: Sequence[int]) -> bool:
        return all(self._floors[position][1] for position, power in enumerate(powers) if power)


def _monomials(like: Polynomial, positions: Sequence[int], degree: int) -> Iterator[Polynomial]:
    for size in range(degree + 1):
        for chosen in combinations_with_replacement(positions, size):
            yield like.context().term(1, [chosen.count(position) for position in range(MOST_SYMBOLS)])
