"""The parameters' region, and sets within it described by the signs of irreducible polynomials.

Z3 decides them. An irrational subexpression is a free symbol with some facts about it, so the region may be larger
than the conditions allow but is never smaller.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from flint import fmpq

from theory.constants.isolation import Decide
from theory.errors import InputError
from theory.language.tree import Expr, Name, Relation, as_expr
from theory.rates.exponents import MOST_SYMBOLS, Exponent, Polynomial, Symbols, positions_in
from theory.rates.facts import facts_about
from theory.rates.floors import Floors
from theory.rates.solving import (
    ANY_SIGN,
    DIGITS,
    FIRST_TRIES,
    SIGNS,
    Root,
    Signs,
    TooHardError,
    atom,
    either,
    new_tactic,
    solve,
)
from theory.rationals import as_fraction

Cube: TypeAlias = Mapping[int, Signs]  # the signs allowed to each numbered polynomial
_Fact: TypeAlias = list[tuple[Polynomial, Signs]]  # at least one of the polynomials has one of its signs

_FEW = 2
_TRIES = 24
_SIDE_TRIES = 2  # for a question whose answer only makes the result tidier
NEGLIGIBLE = fmpq(1, 10 ** (DIGITS // 2))


def sign_of(number: fmpq) -> int:
    return (number > 0) - (number < 0)


class Sample:
    """One point. Where the set it was found in forces a root, `values` only come very near to it."""

    def __init__(self, region: Region, values: Sequence[fmpq], root: Root | None = None) -> None:
        self.region, self.root, self.is_rational = region, root, root is None
        self.values = [*values, *[fmpq(0)] * (MOST_SYMBOLS - len(values))]
        self._signs: dict[int, int] = {}
        self._exact: dict[str, int] = {}

    def polynomial_sign(self, polynomial: Polynomial) -> int:
        if self.root is None or polynomial.is_constant():
            return sign_of(polynomial(*self.values))
        if (key := str(polynomial)) not in self._exact:
            self._exact[key] = self.root.sign(polynomial)
        return self._exact[key]

    def sign(self, index: int) -> int:
        if index not in self._signs:
            self._signs[index] = self.polynomial_sign(self.region.polynomials[index])
        return self._signs[index]

    def named_values(self) -> dict[str, Expr]:
        """Empty at an irrational point. The values may break a condition on an irrational symbol."""
        pairs = zip(self.region.symbols.formulas, self.values if self.is_rational else (), strict=False)
        return {formula.name: as_expr(as_fraction(value)) for formula, value in pairs if isinstance(formula, Name)}

    def within(self, cube: Cube) -> bool:
        return all(self.sign(index) in signs for index, signs in cube.items())


class Region:
    """Use it in a `with`: its samples refer back to it, so Z3's memory would otherwise wait for the collector."""

    def __init__(self, conditions: Iterable[Relation], decide: Decide) -> None:
        self.symbols, self.decide = Symbols(), decide
        self.polynomials: list[Polynomial] = []
        self.samples: list[Sample] = []
        self._facts: list[_Fact] = []
        self._facts_on: dict[int, list[_Fact]] = {}  # by the position of a symbol that they mention
        self._floors, self._tactic = Floors(), new_tactic()
        self._given: list[str] = []
        self._numbers: dict[str, int] = {}
        self._factors: dict[str, tuple[int, list[tuple[int, int]]]] = {}
        self._possible: dict[int, Signs] = {}
        self._atoms: dict[tuple[int, Signs], str] = {}
        self._described = 0
        self._empty: list[Cube] = []
        self._masks: dict[int, dict[int, int]] = {}
        self._is_hard = False
        self._random = random.Random(0)
        conditions = tuple(conditions)
        for name in sorted({name for condition in conditions for name in condition.names}, key=str.casefold):
            self.symbols.symbol(Name(name))
        for condition in conditions:
            self._learn(condition)
        self.describe_new_symbols()

    def __enter__(self) -> Region:
        return self

    def __exit__(self, *_: object) -> None:
        del self._tactic

    def describe_new_symbols(self) -> bool:
        """Take in what is known of the symbols made since the last call. True if there were any."""
        if self._described == len(self.symbols.formulas):
            return False
        while self._described < len(self.symbols.formulas):
            self._described += 1
            for choices in facts_about(self.symbols.formulas[self._described - 1], self.decide):
                self._learn(*choices)
        self.samples.clear()
        self._masks.clear()
        return True

    def _learn(self, *choices: Relation) -> None:
        try:
            gaps = [self.symbols.read(choice.left - choice.right) for choice in choices]
        except ZeroDivisionError:
            raise InputError(f"{choices[0]} divides by zero") from None
        fact = [(gap.top * gap.bottom, SIGNS[choice.op]) for gap, choice in zip(gaps, choices, strict=True)]
        defined = [[(gap.bottom, SIGNS["!="])] for gap in gaps if not gap.bottom.is_one()]
        if len(fact) == 1:
            self._floors.learn(*fact[0])
        for known in (fact, *defined):
            self._facts.append(known)
            for position in {each for part, _ in known for each in positions_in(part)}:
                self._facts_on.setdefault(position, []).append(known)
            self._given.append(either(atom(*choice) for choice in known))

    def factors(self, polynomial: Polynomial) -> tuple[int, list[tuple[int, int]]]:
        """The sign of the constant factor, and each irreducible factor's number and power."""
        key = str(polynomial)
        if key not in self._factors:
            scale, factors = polynomial.factor()
            for factor, _ in factors:
                if self._numbers.setdefault(str(factor), len(self.polynomials)) == len(self.polynomials):
                    self.polynomials.append(factor)
            self._factors[key] = sign_of(scale), [(self._numbers[str(factor)], power) for factor, power in factors]
        return self._factors[key]

    def possible(self, index: int) -> Signs:
        """The signs that a polynomial may take anywhere in the region."""
        if index not in self._possible and (evident := self._floors.sign(self.polynomials[index])):
            self._possible[index] = frozenset({evident})
        if index not in self._possible:
            signs = {sign for sign in (-1, 1) if not self.is_empty({index: frozenset({sign})})}
            vanishes = len(signs) == 2 or not self.is_empty({index: SIGNS["=="]})
            self._possible[index] = frozenset(signs | {0} if vanishes else signs)
        return self._possible[index]

    def is_empty(self, cube: Cube, outside: Sequence[Cube] = ()) -> bool:
        """True only when shown."""
        if not all(cube.values()) or self._members(cube, outside):
            return not all(cube.values())
        try:
            return self.find(cube, outside, _SIDE_TRIES) is None
        except TooHardError:
            return False

    def vanishes(self, exponent: Exponent, cube: Cube) -> bool:
        """Whether a quotient is shown to be defined and zero throughout a cube."""
        above, below = self.factors(exponent.top)[1], self.factors(exponent.bottom)[1]
        nonzero = {index: cube.get(index, ANY_SIGN) - {0} for index, _ in above}
        return not exponent or (self.is_empty({**cube, **nonzero}) and self.avoids(below, cube))

    def avoids(self, factors: Iterable[tuple[int, int]], cube: Cube) -> bool:
        """Whether none of the factors can be zero in a cube."""
        doubtful = (index for index, _ in factors if 0 in self.possible(index))
        return all(self.is_empty({**cube, index: cube.get(index, ANY_SIGN) & {0}}) for index in doubtful)

    def find(self, cube: Cube, outside: Sequence[Cube] = (), tries: int = _TRIES) -> Sample | None:
        """A point in the cube and in none of the others. Raises TooHardError if Z3 cannot tell.

        Z3's cost soars with the number of polynomials, so a question that it does not answer at once is cut up.
        """
        if not self._is_hard or len({*cube, *(index for other in outside for index in other)}) <= _FEW:
            try:
                return self._ask(cube, outside, 1)
            except TooHardError:
                self._is_hard = True
        return self._piecewise(cube, outside, tries)

    def _piecewise(self, cube: Cube, outside: Sequence[Cube], tries: int) -> Sample | None:
        if any(_is_part(cube, other) for other in outside) or (sample := self._point_of(cube, tries)) is None:
            return None
        if (holder := next((other for other in outside if sample.within(other)), None)) is None:
            return sample
        for index, signs in holder.items():
            beyond = meet(cube, {index: ANY_SIGN - signs})
            if beyond[index] and (found := self._piecewise(beyond, outside, tries)):
                return found
            cube = meet(cube, {index: signs})
        return None

    def _point_of(self, cube: Cube, tries: int) -> Sample | None:
        """Z3 is asked only about a few of the conditions: a set of them that no known sample meets."""
        while not any(_is_part(cube, empty) for empty in self._empty):
            if inside := self._members(cube):
                return self.samples[(inside & -inside).bit_length() - 1]
            core = dict(cube)
            for index in sorted(cube, key=self.complexity, reverse=True):
                if not self._members({other: signs for other, signs in core.items() if other != index}):
                    del core[index]
            part: Cube = core
            try:
                found = self._ask(part, (), min(tries, FIRST_TRIES))
            except TooHardError:
                part, found = cube, self._ask(cube, (), tries)
            if found is None:
                self._empty.append(part)
        return None

    def _members(self, cube: Cube, outside: Sequence[Cube] = ()) -> int:
        """The samples that are in the cube and in none of the others, one bit each."""
        members = (1 << len(self.samples)) - 1
        for index, signs in cube.items():
            masks = self._masks.setdefault(index, dict.fromkeys(ANY_SIGN, 0))
            for position in range(max(masks.values()).bit_length(), len(self.samples)):
                masks[self.samples[position].sign(index)] |= 1 << position
            members &= sum(masks[sign] for sign in signs)
        for other in outside:
            members &= ~self._members(other)
        return members

    def complexity(self, index: int) -> tuple[int, int, int]:
        return int(self.polynomials[index].total_degree()), len(self.polynomials[index]), index

    def _ask(self, cube: Cube, outside: Sequence[Cube], tries: int) -> Sample | None:
        """The point is moved off special values where there is room."""
        others = ({index: ANY_SIGN - signs for index, signs in other.items()} for other in outside)
        clauses = [*self._given, *self._atoms_of(cube), *(either(self._atoms_of(other)) for other in others)]
        try:
            found = solve(self._tactic, len(self.symbols.formulas), clauses, range(1))
        except TooHardError:
            is_absurd = not outside and self._is_absurd(cube)
            found = None if is_absurd else solve(self._tactic, len(self.symbols.formulas), clauses, range(1, tries))
        if found is None:
            return None
        near, sample = found[0], Sample(self, *found)
        rounded = near if sample.is_rational else [fmpq((value * 1024).floor(), 1024) for value in near]
        nudged = self._nudged(rounded, cube, outside)
        sample = nudged if _lies(nudged, cube, outside) and self._admits(nudged) else sample
        self.samples.append(sample)
        return sample

    def _is_absurd(self, cube: Cube) -> bool:
        if sum(self.polynomials[index].total_degree() > 2 for index in cube) < 2:
            return False
        stated = [(self.polynomials[index], signs) for index, signs in sorted(cube.items())]
        stated += [fact[0] for fact in self._facts if len(fact) == 1]
        return any(self._floors.contradict(stated, extra_degree) for extra_degree in (1, 2, 3))

    def scatter(self, count: int) -> None:
        """Add samples by a random walk. A sample answers in microseconds what can take Z3 a second."""
        values = self.sample_in({}).values[: len(self.symbols.formulas)]
        for _ in range(count if self.samples[0].is_rational else 0):
            for index in range(len(values)):
                size = fmpq(self._random.randrange(1, 400), 101 * self._random.choice((1, 4, 16)))
                moved = self._random.choice((size, -size, 1 / size, values[index] + size, values[index] - size))
                if self._admits(Sample(self, trial := [*values[:index], moved, *values[index + 1 :]]), index):
                    values = trial
            self.samples.append(Sample(self, values))

    def sample_in(self, cube: Cube) -> Sample:
        """The cube must not be empty."""
        sample = next((sample for sample in self.samples if sample.within(cube)), None) or self.find(cube)
        assert sample is not None
        return sample

    def _nudged(self, values: list[fmpq], cube: Cube, outside: Sequence[Cube]) -> Sample:
        for index in range(len(values)):
            step = fmpq(self._random.randrange(40, 97), 101)
            for scale in (fmpq(sign, size) for size in (2, 16, 256) for sign in (1, -1)):
                moved = [*values[:index], values[index] + step * scale, *values[index + 1 :]]
                trial = Sample(self, moved)
                if _lies(trial, cube, outside) and self._admits(trial, index):
                    values = moved
                    break
        return Sample(self, values)

    def _admits(self, sample: Sample, moved: int | None = None) -> bool:
        """With `moved`, only the facts about that one symbol are looked at."""
        facts = self._facts if moved is None else self._facts_on.get(moved, [])
        return all(any(sample.polynomial_sign(part) in signs for part, signs in fact) for fact in facts)

    def _atoms_of(self, cube: Cube) -> Iterator[str]:
        for index, signs in sorted(cube.items()):
            if (index, signs) not in self._atoms:
                self._atoms[index, signs] = atom(self.polynomials[index], signs)
            yield self._atoms[index, signs]


def meet(first: Cube, second: Cube) -> Cube:
    return {**first, **{index: signs & first.get(index, ANY_SIGN) for index, signs in second.items()}}


def _is_part(cube: Cube, other: Cube) -> bool:
    return all(cube.get(index, ANY_SIGN) <= signs for index, signs in other.items())


def _lies(sample: Sample, cube: Cube, outside: Sequence[Cube]) -> bool:
    return sample.within(cube) and not any(sample.within(other) for other in outside)
