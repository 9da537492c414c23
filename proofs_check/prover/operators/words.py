"""Non-commutative polynomials in matrices, vectors and functions of matrices.

Every rewriting step is an identity in each dimension, wherever its letters are defined. So elements that reduce to the
same form are equal; elements that do not may still be.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import TypeAlias

from proofs_check.prover.operators.coefficients import HIGHEST_POWER, UNIT, Ratio, TooLargeError

Word: TypeAlias = tuple[int, ...]  # positions in `Algebra.letters`; the empty word is the identity
Element: TypeAlias = dict[Word, Ratio]  # reduced, with no zero coefficient; never changed once made

MOST_REDUCTIONS = 20_000
LONGEST_WORD = 24
MOST_WORDS = 200
COLUMN, ROW, SYMMETRIC, SQUARE, TRANSPOSED = "column", "row", "symmetric", "square", "transposed"
_TRANSPOSES = {COLUMN: ROW, ROW: COLUMN, SYMMETRIC: SYMMETRIC, SQUARE: TRANSPOSED, TRANSPOSED: SQUARE}


@dataclass(frozen=True)
class Letter:
    """A variable in one of the five roles above, or `^`, `exp` or `log` of an element."""

    role: str
    name: str = ""
    base: Element = field(default_factory=dict)
    exponent: Ratio = UNIT
    variables: frozenset[int] = frozenset()
    weight: int = 1

    @property
    def is_inverse(self) -> bool:
        return (self.exponent.number or 0) < 0


def key_of(element: Element) -> tuple:
    return tuple(sorted((word, ratio.key) for word, ratio in element.items()))


def scaled(ratio: Ratio, element: Element) -> Element:
    if ratio is UNIT:
        return element
    return {word: ratio * each for word, each in element.items()} if ratio else {}


def total(elements: Iterable[Element]) -> Element:
    result: Element = {}
    for element in elements:
        for word, ratio in element.items():
            result[word] = result[word] + ratio if word in result else ratio
    if len(result) > MOST_WORDS:
        raise TooLargeError
    return {word: ratio for word, ratio in result.items() if ratio}


def difference(left: Element, right: Element) -> Element:
    return total([left, {word: -ratio for word, ratio in right.items()}])


class Algebra:
    """`inner` names the scalar value of a word from a row to a column; `nonzero` is True only when that is shown."""

    def __init__(self, inner: Callable[[Word], Ratio], nonzero: Callable[[Ratio], bool]) -> None:
        self.letters: list[Letter] = []
        self._inner, self._nonzero = inner, nonzero
        self._positions: dict[tuple, int] = {}
        self._reduced: dict[Word, Element] = {}
        self._mirrored: dict[Word, Element] = {}
        self._equations: dict[Word, Element] = {}
        self._commuting: set[frozenset[int]] = set()
        self._reductions = 0

    def variable(self, name: str, role: str) -> Element:
        own = frozenset({len(self.letters)})
        return self.reduce((self._intern((role, name), Letter(role, name, variables=own)),))

    def function(self, role: str, base: Element, exponent: Ratio = UNIT) -> Element:
        variables = frozenset().union(*(self.letters[at].variables for word in base for at in word))
        weight = 1 + max((self.size(word)[0] for word in base), default=0)
        letter = Letter(role, "", base, exponent, variables, weight)
        return self.reduce((self._intern((role, key_of(base), exponent.key), letter),))

    def size(self, word: Word) -> tuple[int, Word]:
        """A well-order that rewriting descends."""
        return sum(self.letters[at].weight for at in word), word

    def leading(self, element: Element) -> Word:
        return max(element, key=self.size)

    def has_vector(self, word: Word) -> bool:
        return any(self.letters[at].role in (ROW, COLUMN) for at in word)

    def multiply(self, *elements: Element) -> Element:
        def times(left: Element, right: Element) -> Element:
            return total(scaled(a * b, self.reduce(u + v)) for u, a in left.items() for v, b in right.items())

        return reduce(times, elements) if elements else {(): UNIT}

    def power(self, base: Element, exponent: Ratio) -> Element:
        """The caller knows that the power is defined."""
        number = exponent.number
        whole = number is not None and number.denominator == 1
        if number is not None and 0 <= number <= HIGHEST_POWER and (whole or number > 1):
            rest = [] if whole else [self.power(base, Ratio.of(number % 1))]
            return self.multiply(*[base] * int(number), *rest)
        if not base:
            raise TooLargeError
        word = self.leading(base)
        if number is not None and whole and -HIGHEST_POWER <= number < 0:
            lead = base[word]
            if len(base) == 1 and len(word) != 1 and not self.has_vector(word):
                inverse = self.multiply({(): UNIT / lead}, *map(self._inverse, reversed(word)))
                return self.multiply(*[inverse] * int(-number))
            if lead.number != 1 and (len(base) == 1 or self._nonzero(lead)):
                monic = self.power(scaled(UNIT / lead, base), exponent)
                return scaled(reduce(Ratio.__truediv__, [lead] * int(-number), UNIT), monic)
        if len(base) == 1 == len(word) and base[word].number == 1 and (inner := self.letters[word[0]]).role == "^":
            first = inner.exponent.number
            if whole or (number is not None and first is not None and (first == -1 or first.denominator > 1)):
                return self.power(inner.base, inner.exponent * exponent)
        return self.function("^", base, exponent)

    def transpose(self, element: Element) -> Element:
        return total(scaled(ratio, self._mirror(word)) for word, ratio in element.items())

    def assume_zero(self, element: Element) -> None:
        """Rewrite by an equation from now on, and by its transpose."""
        for transposed in (False, True):
            each = self.transpose(element) if transposed else self.multiply({(): UNIT}, element)
            if not each or not (lead := self.leading(each)) or not self._nonzero(each[lead]):
                continue
            rest = scaled(-UNIT / each[lead], {word: ratio for word, ratio in each.items() if word != lead})
            if len(lead) == 2 and not self.has_vector(lead) and key_of(rest) == key_of({lead[::-1]: UNIT}):
                self._commuting.add(frozenset(lead))
            if rest.keys() == {()} and rest[()].number and not self.has_vector(lead):
                self._equations[lead[1:] + lead[:1]] = rest  # a right inverse is a left inverse
            self._equations[lead] = rest
            self._reduced.clear()
            self._mirrored.clear()

    def commute(self, first: int, second: int) -> bool:
        a, b = self.letters[first], self.letters[second]
        if self.has_vector((first, second)):
            return False
        if a.base and b.base and not difference(a.base, b.base).keys() - {()}:
            return True
        return all(x == y or frozenset({x, y}) in self._commuting for x, y in product(a.variables, b.variables))

    def vanishes(self, element: Element, is_zero: Callable[[Element], bool], depth: int) -> bool:
        """Whether the element is 0, perhaps after inverses at its ends are cleared."""
        if is_zero(element):
            return True
        if depth == 0:
            return False
        for end in (0, -1):
            for clearing in self.clearings(element, end):
                cleared = self.multiply(element, clearing) if end else self.multiply(clearing, element)
                if self.vanishes(cleared, is_zero, depth - 1):
                    return True
        return False

    def clearings(self, element: Element, end: int) -> list[Element]:
        """The inverses of the negative powers that stand first (0) or last (-1) in a word."""
        ends = sorted({word[end] for word in element if word}, reverse=True)
        return [self._inverse(at) for at in ends if self.letters[at].is_inverse][:2]

    def reduce(self, word: Word) -> Element:
        if word not in self._reduced:
            self._reductions += 1
            if self._reductions > MOST_REDUCTIONS or len(word) > LONGEST_WORD:
                raise TooLargeError
            step = self._step(word)
            self._reduced[word] = {word: UNIT} if step is None else step
        return self._reduced[word]

    def _step(self, word: Word) -> Element | None:
        for lead, rest in self._equations.items():
            for start in range(len(word) - len(lead) + 1):
                if word[start : start + len(lead)] == lead:
                    return self._between(word[:start], rest, word[start + len(lead) :])
        for place, at in enumerate(word):
            if self.letters[at].role == "^" and (absorbed := self._absorb(word, place)) is not None:
                return absorbed
        for place in range(1, len(word)):
            if word[place - 1] > word[place] and self.commute(word[place - 1], word[place]):
                return self.reduce((*word[: place - 1], word[place], word[place - 1], *word[place + 1 :]))
        row = None
        for place, at in enumerate(word):
            if self.letters[at].role == ROW:
                row = place
            elif self.letters[at].role == COLUMN and row is not None:
                value = self._inner_value(word[row : place + 1])
                return scaled(value, self.reduce(word[:row] + word[place + 1 :]))
        return None

    def _absorb(self, word: Word, place: int) -> Element | None:
        """X^p*X^q = X^(p + q), and X*X^p = X^(p + 1) read as a rule for the leading word of X."""
        letter = self.letters[word[place]]
        others = word[:place] + word[place + 1 :]
        first = last = place
        while first > 0 and self.commute(others[first - 1], word[place]):
            first -= 1
        while last < len(others) and self.commute(others[last], word[place]):
            last += 1
        for at in range(first, last):
            other = self.letters[others[at]]
            if other.role == "^" and key_of(other.base) == key_of(letter.base):
                merged = self.power(letter.base, letter.exponent + other.exponent)
                return self._between(others[:at], merged, others[at + 1 :])
        lead = self.leading(letter.base)
        if not lead or 0 < (letter.exponent.number or 0) < 1:
            return None
        for start in range(max(0, first - len(lead)), last + 1):
            if others[start : start + len(lead)] == lead and self._nonzero(letter.base[lead]):
                rest = {each: ratio for each, ratio in letter.base.items() if each != lead}
                own: Element = {(word[place],): UNIT}
                # The power must be able to reach one end of the leading word.
                if first <= start:
                    rest = self.multiply(own, rest)
                elif start + len(lead) <= last:
                    rest = self.multiply(rest, own)
                else:
                    continue
                value = difference(self.power(letter.base, letter.exponent + UNIT), rest)
                value = scaled(UNIT / letter.base[lead], value)
                return self._between(others[:start], value, others[start + len(lead) :])
        return None

    def _between(self, before: Word, middle: Element, after: Word) -> Element:
        return total(scaled(ratio, self.reduce(before + word + after)) for word, ratio in middle.items())

    def _inner_value(self, word: Word) -> Ratio:
        """A number is its own transpose, so the word and its mirror image share one name."""
        parts = [self._transposed(at) for at in reversed(word)]
        inside = self.multiply(*parts[1:])
        if len(parts[0]) == 1 == len(inside):
            mirror = next(iter(parts[0])) + next(iter(inside))
            if self.size(mirror) < self.size(word):
                return self.multiply(parts[0], inside).get((), Ratio.of(0))
        return self._inner(word)

    def _inverse(self, at: int) -> Element:
        letter = self.letters[at]
        if letter.role == "^":
            return self.power(letter.base, -letter.exponent)
        return self.function("^", {(at,): UNIT}, -UNIT)

    def _mirror(self, word: Word) -> Element:
        if word not in self._mirrored:
            self._mirrored[word] = self.multiply({(): UNIT}, *map(self._transposed, reversed(word)))
        return self._mirrored[word]

    def _transposed(self, at: int) -> Element:
        letter = self.letters[at]
        if letter.name:
            return self.variable(letter.name, _TRANSPOSES[letter.role])
        if letter.role != "^" or (letter.exponent.number or Fraction(0)).denominator > 1:
            return {(at,): UNIT}  # defined only for a symmetric base
        return self.power(self.transpose(letter.base), letter.exponent)

    def _intern(self, key: tuple, letter: Letter) -> int:
        if key not in self._positions:
            self._positions[key] = len(self.letters)
            self.letters.append(letter)
        return self._positions[key]
