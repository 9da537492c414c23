"""Run an argument at one point of the parameters, and learn the set on which the same argument is valid.

Every sign that the argument relies on is recorded. `cover` repeats this until no point of the region is left.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import total_ordering
from typing import Any, Generic, TypeVar

from flint import fmpq

from theory.errors import InputError
from theory.language.tree import Expr
from theory.rates.exponents import Exponent
from theory.rates.growth import Form
from theory.rates.region import NEGLIGIBLE, Cube, Region, Sample
from theory.rates.solving import ANY_SIGN, Signs, TooHardError

MOST_CELLS = 600
_SCATTERED = {2: 20, 6: 280}  # the samples that are added once there are this many cells
Answer = TypeVar("Answer")


class _NewSymbolError(Exception):
    """The sample has no coordinate for a symbol that was just made, so the argument must start again."""


@total_ordering
class _Near:
    """A value at an irrational point, to so many digits that what is left of a zero can be told. It only steers."""

    def __init__(self, value: Any) -> None:
        self.value = value if abs(value) > NEGLIGIBLE else fmpq(0)

    def __add__(self, other: _Near) -> _Near:
        return _Near(self.value + other.value)

    def __sub__(self, other: _Near) -> _Near:
        return _Near(self.value - other.value)

    def __mul__(self, other: _Near) -> _Near:
        return _Near(self.value * other.value)

    def __truediv__(self, other: _Near) -> _Near:
        return _Near(self.value / other.value)

    def __eq__(self, other: Any) -> bool:
        return bool(abs(self.value - getattr(other, "value", other)) <= NEGLIGIBLE)

    def __lt__(self, other: Any) -> bool:
        return bool(self.value - getattr(other, "value", other) < -NEGLIGIBLE)


class Cell:
    """`value` and `peek` only look at the sample. Whatever the other methods return holds on the whole cell."""

    def __init__(self, region: Region, sample: Sample) -> None:
        self.region, self.sample = region, sample
        self.cube: dict[int, Signs] = {}
        self._values: dict[Exponent, Any] = {}

    def read(self, expr: Expr) -> Exponent:
        def sign(exponent: Exponent) -> int:
            self._check_symbols()
            return self.sign(exponent)

        try:
            exponent = self.region.symbols.read(expr, sign)
        except ZeroDivisionError:
            raise InputError(f"{expr} divides by zero for some parameters that the conditions allow") from None
        self._check_symbols()
        return exponent

    def _check_symbols(self) -> None:
        if self.region.describe_new_symbols():
            raise _NewSymbolError

    def value(self, exponent: Exponent) -> Any:
        """A number with arithmetic and an order."""
        if exponent not in self._values:
            value = exponent.top(*self.sample.values) / exponent.bottom(*self.sample.values)
            self._values[exponent] = value if self.sample.is_rational else _Near(value)
        return self._values[exponent]

    def peek(self, form: Form) -> int:
        values = (self.value(form[level]) for level in form.levels)
        return next((1 if value > 0 else -1 for value in values if value != 0), 0)

    def sign(self, exponent: Exponent) -> int:
        if exponent.constant is None:
            self.keep_defined(exponent)
            factors = self.region.factors(exponent.top)[1]
            zeros = [index for index, _ in factors if self.sample.sign(index) == 0]
            for index in zeros[:1] or [index for index, _ in factors]:
                self._allow(index, self.sample.sign(index))
        return self.sample.polynomial_sign(exponent.top) * self.sample.polynomial_sign(exponent.bottom)

    def compare(self, form: Form) -> int:
        """The sign of a form without variables."""
        return next((sign for level in form.levels if (sign := self.sign(form[level]))), 0)

    def keep_nonnegative(self, exponent: Exponent) -> None:
        """Shrink the cell to where an exponent that is not negative at the sample stays so."""
        if exponent.constant is not None:
            return
        assert self.sample.polynomial_sign(exponent.top) != -self.sample.polynomial_sign(exponent.bottom)
        self.keep_defined(exponent)
        lead, factors = self.region.factors(exponent.top)
        odd = {index: self.sample.sign(index) for index, power in factors if power % 2}
        zeros = [index for index, sign in odd.items() if sign == 0]
        if len(zeros) == 1:
            odd[zeros[0]] = lead * self.sample.polynomial_sign(exponent.bottom)
            for index in odd.keys() - zeros:
                odd[zeros[0]] *= odd[index]
        if len(zeros) > 1 or (len(odd) < len(factors) and self.value(exponent) == 0):
            self.sign(exponent)
            return
        for index, sign in odd.items():
            self._allow(index, sign, 0)

    def keep_form_nonnegative(self, form: Form) -> None:
        """The same for a form without variables, whose first level that is not zero gives its sign."""
        for position, level in enumerate(form.levels):
            rest = form.only(*form.levels[position + 1 :])
            if self.value(form[level]) != 0 and (self.peek(rest) < 0 or not self._may_vanish(form[level])):
                self.sign(form[level])
                return
            self.keep_nonnegative(form[level])

    def _may_vanish(self, exponent: Exponent) -> bool:
        return any(0 in self.region.possible(index) for index, _ in self.region.factors(exponent.top)[1])

    def keep_defined(self, exponent: Exponent) -> None:
        for index, _ in self.region.factors(exponent.bottom)[1]:
            self._allow(index, self.sample.sign(index))

    def _allow(self, index: int, *signs: int) -> None:
        if not self.region.possible(index) <= set(signs):
            self.cube[index] = self.cube.get(index, ANY_SIGN) & frozenset(signs)


@dataclass(frozen=True)
class Patch(Generic[Answer]):
    """An answer that is right throughout a cube. Patches may overlap."""

    cube: Cube
    sample: Sample
    answer: Answer


def cover(region: Region, argue: Callable[[Cell], Answer]) -> list[Patch[Answer]]:
    """Patches whose union is the region. There are none if it is empty."""
    patches: list[Patch[Answer]] = []
    while sample := _uncovered(region, [patch.cube for patch in patches]):
        if len(patches) == MOST_CELLS:
            raise TooHardError(f"the parameters fall into more than {MOST_CELLS} cases; fix one of the parameters")
        if len(patches) in _SCATTERED:
            region.scatter(_SCATTERED[len(patches)])
        cell = Cell(region, sample)
        try:
            answer = argue(cell)
        except _NewSymbolError:
            patches.clear()
        else:
            assert sample.within(cell.cube)
            patches.append(Patch(irredundant(region, cell.cube), sample, answer))
    return patches


def _uncovered(region: Region, cubes: list[Cube]) -> Sample | None:
    known = (
        sample for sample in region.samples if sample.is_rational and not any(sample.within(cube) for cube in cubes)
    )
    generic = (sample for sample in known if all(map(sample.sign, range(len(region.polynomials)))))
    return next(generic, None) or region.find({}, cubes)


def irredundant(region: Region, cube: Cube) -> Cube:
    """The same set without the conditions that follow from the rest, the most complicated going first."""
    kept = dict(cube)
    for index in sorted(cube, key=region.complexity, reverse=True):
        if region.is_empty({**kept, index: ANY_SIGN - kept[index]}):
            del kept[index]
    return kept
