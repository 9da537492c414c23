"""The logarithm of a positive quantity, up to a bounded error, as n grows.

A product of powers is then a linear form, a sum is a maximum, and `x <= constant * y` is `x - y <= 0`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from itertools import product
from math import prod
from typing import TypeAlias

from theory.errors import InputError
from theory.language.tree import ONE, Expr, Name, call, lean_product
from theory.rates.exponents import NOUGHT, UNIT, Exponent

MOST_PIECES = 600


class Level(IntEnum):
    """Each level outgrows every multiple of the next."""

    LIMITLESS = 0  # stands in for infinity, so that every linear programme has a vertex
    TOWERING = 1  # an exponential of something far above log n
    VAST = 2  # at least that something
    HUGE = 3  # beyond every power of n
    POWER = 4  # n
    FAINT = 5  # an arbitrarily small power of n
    LOG = 6  # log n
    LOGLOG = 7  # log log n
    SLOW = 8  # anything unbounded


Key: TypeAlias = Level | str


class Form:
    """A linear form in the levels and in the logarithms of named variables. Immutable."""

    def __init__(self, parts: Mapping[Key, Exponent] | None = None) -> None:
        self.parts = {key: exponent for key, exponent in (parts or {}).items() if exponent}
        self._hash: int | None = None

    @staticmethod
    def of(key: Key) -> Form:
        return Form({key: UNIT})

    def __getitem__(self, key: Key) -> Exponent:
        return self.parts.get(key, NOUGHT)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.parts.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.parts == other.parts

    def __add__(self, other: Form) -> Form:
        return Form({**self.parts, **{key: self[key] + exponent for key, exponent in other.parts.items()}})

    def __neg__(self) -> Form:
        return Form({key: -exponent for key, exponent in self.parts.items()})

    def __sub__(self, other: Form) -> Form:
        return self + -other

    def __mul__(self, scale: Exponent) -> Form:
        return Form({key: exponent * scale for key, exponent in self.parts.items()})

    @property
    def variables(self) -> list[str]:
        return sorted(key for key in self.parts if isinstance(key, str))

    @property
    def levels(self) -> list[Level]:
        return sorted(key for key in self.parts if isinstance(key, Level))

    @property
    def is_beyond_powers(self) -> bool:
        return any(level < Level.POWER for level in self.levels)

    def only(self, *keys: Key) -> Form:
        return Form({key: self[key] for key in keys})

    def at(self, values: Mapping[str, Form]) -> Form:
        known = [name for name in self.variables if name in values]
        rest = Form({key: exponent for key, exponent in self.parts.items() if key not in known})
        return sum((values[name] * self[name] for name in known), rest)


BOUNDED = Form()
LIMITLESS, TOWERING, VAST, HUGE, POWER, FAINT, LOG, LOGLOG, SLOW = (Form.of(level) for level in Level)


def written_out(form: Form, n: str, tree: Callable[[Exponent], Expr]) -> Expr:
    """The form's powers of n and of log n, as a formula."""
    powers = ((Name(n), form[Level.POWER]), (call("log", Name(n)), form[Level.LOG]))
    factors = [base if power == UNIT else base ** tree(power) for base, power in powers if power]
    return reduce(lean_product, factors or [ONE])


@dataclass(frozen=True)
class Term:
    form: Form
    source: Expr = ONE  # how a reader would write it


@dataclass(frozen=True)
class Extreme:
    """The largest or the smallest of its parts. The largest of nothing is the order of zero."""

    largest: bool
    parts: tuple[Order, ...]


Order: TypeAlias = Term | Extreme
VANISHING = Extreme(True, ())
CONSTANT = Term(BOUNDED)
Signed: TypeAlias = tuple[int, Order]  # the sign, and the order of the absolute value
NOTHING: Signed = (0, VANISHING)


def extreme(largest: bool, parts: Iterable[Order]) -> Order:
    flat: list[Order] = []
    for part in parts:
        flat += part.parts if isinstance(part, Extreme) and part.largest == largest else [part]
    if VANISHING in flat:
        return VANISHING
    return flat[0] if len(flat) == 1 else Extreme(largest, tuple(flat))


def terms(order: Order) -> Iterator[Term]:
    if isinstance(order, Term):
        yield order
    else:
        for part in order.parts:
            yield from terms(part)


def times(left: Order, right: Order) -> Order:
    _check_size(len(list(terms(left))) * len(list(terms(right))))
    if isinstance(left, Extreme):
        return extreme(left.largest, (times(part, right) for part in left.parts))
    if isinstance(right, Extreme):
        return extreme(right.largest, (times(left, part) for part in right.parts))
    return Term(left.form + right.form, lean_product(left.source, right.source))


def raised(order: Order, exponent: Exponent, written: Expr, negative: bool) -> Order:
    if isinstance(order, Term):
        return Term(order.form * exponent, ONE if order.source == ONE else order.source**written)
    return extreme(order.largest != negative, (raised(part, exponent, written, negative) for part in order.parts))


def over(left: Order, right: Order) -> Order:
    """The divisor must not vanish."""
    return times(left, raised(right, -UNIT, -ONE, negative=True))


def alternatives(order: Order) -> list[tuple[Term, ...]]:
    """The order as the smallest, over alternatives, of the largest term in each."""
    if isinstance(order, Term):
        return [(order,)]
    inner = [alternatives(part) for part in order.parts]
    if not order.largest:
        return list(dict.fromkeys(choice for choices in inner for choice in choices))
    _check_size(prod(map(len, inner)))
    return list(dict.fromkeys(tuple(dict.fromkeys(sum(choice, ()))) for choice in product(*inner)))


def _check_size(pieces: int) -> None:
    if pieces > MOST_PIECES:
        raise InputError(f"the formula has more than {MOST_PIECES} pieces when its sums and minima are multiplied out")
