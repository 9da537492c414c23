"""Intervals with exact ends, which may be open or infinite.

An operation's result holds its value at every choice of operands where it is defined. Unlike a ball, a range can say
that x > 0, and that 3*x - 1 >= 0 when x >= 1/3.

>>> print(apply("log", [Range(0, 1, True, False)]))
(-inf, 0]
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import NamedTuple, TypeAlias

from flint import arb, ctx

from theory.language.functions import FUNCTIONS
from theory.rationals import as_fmpq

End: TypeAlias = int | Fraction | float  # the only floats are the two infinities
INF = math.inf
LONGEST_END = 1200  # bits; longer ends are rounded outwards
PRECISION = 96


class Range(NamedTuple):
    low: End
    high: End
    low_open: bool = False
    high_open: bool = False

    @property
    def is_positive(self) -> bool:
        return self.low > 0 or (self.low == 0 and self.low_open)

    @property
    def is_negative(self) -> bool:
        return self.high < 0 or (self.high == 0 and self.high_open)

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

    @property
    def is_bounded(self) -> bool:
        return not isinstance(self.low, float) and not isinstance(self.high, float)

    def compares(self, op: str) -> bool:
        """Whether every value stands in this relation to 0."""
        match op:
            case ">=":
                return self.low >= 0
            case "<=":
                return self.high <= 0
            case "==":
                return self.low == 0 == self.high
        return (op != "<" and self.is_positive) or (op != ">" and self.is_negative)

    def __str__(self) -> str:
        low, high = (str(end) if len(str(end)) < 9 else f"{_ball(end).str(5, radius=False)}" for end in self[:2])
        return f"{'(' if self.low_open else '['}{low}, {high}{')' if self.high_open else ']'}"


REALS = Range(-INF, INF, True, True)
POSITIVE = Range(0, INF, True, True)
NON_NEGATIVE = Range(0, INF, False, True)


def point(value: int | Fraction) -> Range:
    exact = value.numerator if value.denominator == 1 else value
    return Range(exact, exact)


def meet(a: Range, b: Range) -> Range:
    if a is REALS or b is REALS or a is b:
        return b if a is REALS else a
    low, low_open = max((a.low, a.low_open), (b.low, b.low_open))
    high, high_closed = min((a.high, not a.high_open), (b.high, not b.high_open))
    return Range(low, high, low_open, not high_closed)


def hull(a: Range, b: Range) -> Range:
    low, low_open = min((a.low, a.low_open), (b.low, b.low_open))
    high, high_closed = max((a.high, not a.high_open), (b.high, not b.high_open))
    return Range(low, high, low_open, not high_closed)


def integers_in(a: Range) -> Range:
    low = a.low if isinstance(a.low, float) else math.floor(a.low) + 1 if a.low_open else math.ceil(a.low)
    high = a.high if isinstance(a.high, float) else math.ceil(a.high) - 1 if a.high_open else math.floor(a.high)
    return Range(low, high, isinstance(low, float), isinstance(high, float))


def negate(a: Range) -> Range:
    return Range(-a.high, -a.low, a.high_open, a.low_open)


def add(a: Range, b: Range) -> Range:
    low = -INF if isinstance(a.low, float) or isinstance(b.low, float) else a.low + b.low
    high = INF if isinstance(a.high, float) or isinstance(b.high, float) else a.high + b.high
    return _shortened(Range(low, high, a.low_open or b.low_open, a.high_open or b.high_open))


def subtract(a: Range, b: Range) -> Range:
    return add(a, negate(b))


def combination(terms: Iterable[tuple[int | Fraction, Range]]) -> Range:
    """The range of a sum of multiples, none of them by 0."""
    lows, highs, low_open, high_open = [], [], False, False
    for weight, (low, high, is_low_open, is_high_open) in terms:
        if weight.numerator < 0:
            low, high, is_low_open, is_high_open = high, low, is_high_open, is_low_open
        lows.append((weight, low))
        highs.append((weight, high))
        low_open, high_open = low_open or is_low_open, high_open or is_high_open
    return _shortened(Range(_weighted(lows, -INF), _weighted(highs, INF), low_open, high_open))


def _weighted(ends: list[tuple[int | Fraction, End]], infinite: float) -> End:
    for _, end in ends:
        if type(end) is float:
            return infinite
    return sum([weight * end for weight, end in ends if end])


def multiply(a: Range, b: Range) -> Range:
    if a.low >= 0 and b.low >= 0:
        low, low_open = _corner(a.low, a.low_open, b.low, b.low_open)
        high, high_open = _corner(a.high, a.high_open, b.high, b.high_open)
        return _shortened(Range(low, high, low_open, high_open))
    if a.high <= 0 and a.low < 0:
        return negate(multiply(negate(a), b))
    if b.high <= 0 and b.low < 0:
        return negate(multiply(a, negate(b)))
    corners = [
        _corner(x, x_open, y, y_open)
        for x, x_open in ((a.low, a.low_open), (a.high, a.high_open))
        for y, y_open in ((b.low, b.low_open), (b.high, b.high_open))
    ]
    low, low_open = min(corners)
    high, high_closed = max((end, not is_open) for end, is_open in corners)
    return _shortened(Range(low, high, low_open, not high_closed))


def reciprocal(a: Range) -> Range:
    if a.low >= 0 and a.high > 0:
        low = 0 if a.high == INF else point(1 / Fraction(a.high)).low
        return Range(low, point(1 / Fraction(a.low)).low if a.low else INF, a.high_open, a.low_open or not a.low)
    return negate(reciprocal(negate(a))) if a.high <= 0 and a.low < 0 else REALS


def divide(a: Range, b: Range) -> Range:
    return multiply(a, reciprocal(b))


def absolute(a: Range) -> Range:
    if a.low >= 0:
        return a
    return negate(a) if a.high <= 0 else meet(hull(a, negate(a)), NON_NEGATIVE)


@lru_cache(maxsize=4096)
def power(base: Range, exponent: Range) -> Range:
    if exponent.low == exponent.high and not isinstance(exponent.low, float):
        return _fixed_power(base, Fraction(exponent.low))
    if base.low < 0:
        size = power(absolute(base), exponent)
        return hull(size, negate(size))
    if base.high <= 0:
        return Range(0, 1)
    result = apply("exp", [multiply(exponent, apply("log", [base]))])
    if base.low >= 1 or base.high <= 1:
        # Monotone in the exponent, which keeps ends such as 2^1 exact.
        least, most = exponent[:2] if base.low >= 1 else (exponent.high, exponent.low)
        inside = meet(base, POSITIVE)
        if not isinstance(least, float):
            result = meet(result, Range(_fixed_power(inside, Fraction(least)).low, INF, False, True))
        if not isinstance(most, float):
            high = _fixed_power(inside, Fraction(most)).high
            result = meet(result, Range(0, high, False, high == INF))
    return result if base.is_positive else hull(result, Range(0, 0 if exponent.is_positive else 1))


def apply(op: str, args: Sequence[Range]) -> Range:
    """The range of any scalar operation of the language."""
    if op in _BINARY:
        return reduce(_BINARY[op], args)
    return _unary(op, args[0]) if len(args) == 1 else REALS


@cache
def constant(name: str) -> Range:
    with ctx.workprec(PRECISION):
        return of_ball(arb.pi() if name == "pi" else arb.const_e()) if name != "oo" else REALS


def of_ball(ball: arb) -> Range:
    if not ball.is_finite():
        return REALS
    low = -_above(-ball)
    high = _above(ball)
    return Range(low, high, isinstance(low, float), isinstance(high, float))


def _above(ball: arb) -> End:
    """A rational of moderate length, or infinity, that is at least as large as every point of the ball."""
    mantissa, exponent = map(int, ball.upper().man_exp())
    size = mantissa.bit_length() + exponent
    if size > LONGEST_END - 200:
        return INF if mantissa > 0 else -(2 ** (LONGEST_END - 201))
    if size < 200 - LONGEST_END:
        return Fraction(1, 2 ** (LONGEST_END - 200)) if mantissa > 0 else 0
    return point(mantissa * Fraction(2) ** exponent).low


def _ball(end: End) -> arb:
    return arb(end) if isinstance(end, float) else arb(as_fmpq(end))


def _shortened(a: Range) -> Range:
    if _is_short(a.low) and _is_short(a.high):
        return a
    with ctx.workprec(PRECISION):
        low, high = of_ball(_ball(a.low)).low, of_ball(_ball(a.high)).high
    return Range(low, high, a.low_open or low != a.low, a.high_open or high != a.high)


def _is_short(end: End) -> bool:
    if isinstance(end, float):
        return True
    top, bottom = end.as_integer_ratio()
    return top.bit_length() <= LONGEST_END and bottom.bit_length() <= LONGEST_END


def _corner(x: End, x_open: bool, y: End, y_open: bool) -> tuple[End, bool]:
    if not x or not y:
        return 0, (x_open or bool(x)) and (y_open or bool(y))
    if isinstance(x, float) or isinstance(y, float):
        return (INF if (x > 0) == (y > 0) else -INF), True
    return x * y, x_open or y_open


def _increasing(a: Range, image: Range, at: Callable[[arb], arb]) -> Range:
    """The range of a strictly increasing function whose values all lie in `image`."""
    with ctx.workprec(PRECISION):
        low, high = of_ball(at(_ball(a.low))).low, of_ball(at(_ball(a.high))).high
    return meet(Range(low, high, a.low_open or low == -INF, a.high_open or high == INF), image)


@lru_cache(maxsize=4096)
def _fixed_power(base: Range, exponent: Fraction) -> Range:
    if exponent <= 0:
        return reciprocal(_fixed_power(base, -exponent)) if exponent else point(1)
    if exponent.denominator > 1:
        base = meet(base, NON_NEGATIVE)
    elif exponent % 2 == 0:
        base = absolute(base)
    elif base.low < 0:
        negative = negate(_fixed_power(meet(negate(base), NON_NEGATIVE), exponent))
        return negative if base.high <= 0 else hull(negative, _fixed_power(meet(base, NON_NEGATIVE), exponent))
    if base.is_empty:
        return NON_NEGATIVE
    if exponent.denominator == 1 and exponent <= 16:
        return reduce(multiply, [base] * exponent.numerator)
    image = POSITIVE if base.is_positive else NON_NEGATIVE
    if exponent.denominator <= 16:
        return _increasing(base, image, lambda x: x.root(exponent.denominator) ** exponent.numerator)
    return _increasing(base, image, lambda x: x ** _ball(exponent))


def _least(a: Range, b: Range) -> Range:
    return Range(hull(a, b).low, meet(a, b).high, hull(a, b).low_open, meet(a, b).high_open)


_BINARY: dict[str, Callable[[Range, Range], Range]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "^": power,
    "min": _least,
    "max": lambda a, b: negate(_least(negate(a), negate(b))),
    "binomial": lambda a, b: NON_NEGATIVE if a.low > -1 and b.low > -1 and subtract(a, b).low > -1 else REALS,
}

# Strictly increasing functions, and where their values lie.
INCREASING = {
    "exp": POSITIVE,
    "log": REALS,
    "sinh": REALS,
    "tanh": Range(-1, 1, True, True),
    "erf": Range(-1, 1, True, True),
    "atan": Range(Fraction(-15708, 10000), Fraction(15708, 10000), True, True),
}


@lru_cache(maxsize=4096)
def _unary(op: str, a: Range) -> Range:
    if op in INCREASING:
        inside = meet(a, POSITIVE) if op == "log" else a
        return REALS if inside.is_empty else _increasing(inside, INCREASING[op], _method(op))
    match op:
        case "neg":
            return negate(a)
        case "abs":
            return absolute(a)
        case "sqrt":
            return _fixed_power(a, Fraction(1, 2))
        case "log2":
            return divide(_unary("log", a), _unary("log", point(2)))
        case "Phi":
            return divide(add(point(1), _unary("erf", divide(a, _unary("sqrt", point(2))))), point(2))
        case "cosh":
            return _increasing(absolute(a), Range(1, INF, False, True), _method(op))
        case "floor":
            low = a.low if isinstance(a.low, float) else math.floor(a.low)
            return Range(low, integers_in(a).high, low == -INF, a.high == INF)
        case "ceil":
            return negate(_unary("floor", negate(a)))
        case "factorial":
            return _unary("Gamma", add(a, point(1)))
        case "Gamma" if a.low >= 2:
            return _increasing(a, Range(1, INF, False, True), _method(op))
        case "sin" | "cos":
            return meet(_by_ball(op, a), Range(-1, 1))
        case "Gamma" if a.is_positive:
            return meet(_by_ball(op, a), Range(Fraction(7, 8), INF, False, True))  # its least value is 0.8856...
        case "zeta" if subtract(a, point(1)).is_positive:
            return meet(_by_ball(op, a), Range(1, INF, True, True))
    return _by_ball(op, a) if op in ("Gamma", "zeta", "tan") else REALS


def _method(op: str) -> Callable[[arb], arb]:
    return getattr(arb, FUNCTIONS[op].arb)


def _by_ball(op: str, a: Range) -> Range:
    if not a.is_bounded or max(-a.low, a.high) > 10**6:
        return REALS
    with ctx.workprec(PRECISION):
        return of_ball(_method(op)(_ball(a.low).union(_ball(a.high))))
