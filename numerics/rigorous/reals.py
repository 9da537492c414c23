"""Real numbers: an exact rational, or a ball that remembers how it was made, so that a tie can be settled exactly.

>>> root = Ball(arb(2).sqrt(), "^", (fmpq(2), fmpq(1, 2)))
>>> sign(root * root - 2), sign(root - 1)
(0, 1)
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from math import prod
from typing import Any, TypeAlias

from flint import arb, fmpq

from numerics.rigorous import normal_form
from numerics.rigorous.errors import UnsettledError

EXACT_BITS = 300_000  # a longer rational becomes a ball
ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)


def _operator(op: str, apply: Callable[[Any, Any], arb], *, swapped: bool = False) -> Callable[[Ball, Any], Real]:
    def build(self: Ball, other: Real | int) -> Real:
        if isinstance(other, int):
            other = fmpq(other)
        left, right = (other, self) if swapped else (self, other)
        if (op == "*" and other == 0) or (op == "/" and left == 0) or (op == "-" and left is right):
            return ZERO
        return Ball(apply(ball(left), ball(right)), op, (left, right))

    return build


class Ball:
    """The number `op(*args)`, which lies in `ball`. With no `op` it is some number in the ball, equal only to itself.

    `/` is for a divisor that is known not to be zero.
    """

    __slots__ = ("args", "ball", "form", "op")

    def __init__(self, ball: arb, op: str = "", args: tuple[Real, ...] = ()) -> None:
        self.ball, self.op, self.args = ball, op, args
        self.form: normal_form.Form | None = None

    __add__, __radd__ = _operator("+", operator.add), _operator("+", operator.add, swapped=True)
    __sub__, __rsub__ = _operator("-", operator.sub), _operator("-", operator.sub, swapped=True)
    __mul__, __rmul__ = _operator("*", operator.mul), _operator("*", operator.mul, swapped=True)
    __truediv__, __rtruediv__ = _operator("/", operator.truediv), _operator("/", operator.truediv, swapped=True)

    def __neg__(self) -> Real:
        return self * -1


Real: TypeAlias = fmpq | Ball


def ball(x: Real) -> arb:
    return x.ball if isinstance(x, Ball) else arb(x)


def is_moderate(x: arb) -> bool:
    """Whether the integers near it can be written out."""
    return bool(x.abs_upper() < arb((1, EXACT_BITS)))


def unique_integer(x: arb) -> int | None:
    """The one integer in the ball, if it has just one. `unique_fmpz` aborts the process on 1 +/- 2^(-10^30)."""
    least, greatest = (x, x) if x.is_exact() else (x.lower().ceil(), x.upper().floor())
    found = least.unique_fmpz() if is_moderate(x) and least == greatest and x.contains(least) else None
    return None if found is None else int(found)


def enclosed(x: arb) -> Real:
    """Some number in the ball."""
    if x.is_exact() and is_moderate(x) and (x.is_zero() or is_moderate(1 / x)):
        return x.fmpq()
    return Ball(x)


def bounded(x: Real) -> Real:
    return Ball(arb(x)) if isinstance(x, fmpq) and x.height_bits() > EXACT_BITS else x


def total(terms: Sequence[Real]) -> Real:
    exact, rest = ZERO, []
    for term in terms:
        if isinstance(term, fmpq) and exact.height_bits() < EXACT_BITS // 8:
            exact += term
        else:
            rest.append(term)
    return Ball(sum(map(ball, rest), arb(exact)), "+", (exact, *rest)) if rest else exact


def sign(x: Real) -> int:
    if isinstance(x, fmpq):
        return (x > 0) - (x < 0)
    if x.ball > 0:
        return 1
    if x.ball < 0:
        return -1
    if x.ball.is_zero():
        return 0
    # These keep their sign where the ball cannot, as in exp(-10^800).
    if x.op == "exp" or (x.op == "^" and ball(x.args[0]) > 0):
        return 1
    if x.op in ("*", "/") or (x.op in ("+", "-") and len(x.args) == 2 and ZERO in x.args):
        signs = [sign(part) for part in x.args]
        return signs[0] + signs[1] if x.op == "+" else signs[0] - signs[1] if x.op == "-" else prod(signs)
    return normal_form.sign(x)


def is_zero(x: Real) -> bool:
    """True only where that is shown."""
    try:
        return sign(x) == 0
    except UnsettledError:
        return False


def is_nonnegative(x: Real) -> bool:
    if isinstance(x, Ball) and (x.ball >= 0 or x.op in ("abs", "exp") or (x.op == "^" and x.args[1] in (2, HALF))):
        return True
    return sign(x) >= 0


def compare(left: Real, op: str, right: Real) -> bool:
    if op in (">", ">="):
        left, right = right, left
    gap = -left if right == 0 else right if left == 0 else right - left
    if op in ("==", "!="):
        return (sign(gap) == 0) == (op == "==")
    if op in ("<=", ">="):
        return is_nonnegative(gap)
    return not is_nonnegative(left) if right == 0 else not ball(gap) <= 0 and sign(gap) > 0


def as_integer(x: Real) -> int | None:
    """The integer that it is, or None if it is none."""
    if isinstance(x, fmpq):
        return int(x.p) if x.q == 1 else None
    if x.ball.is_finite() and not x.ball.contains_integer():
        return None
    nearby = unique_integer(x.ball)
    if nearby is None:
        raise UnsettledError
    return nearby if sign(x - fmpq(nearby)) == 0 else None


def is_integer(x: Real) -> bool:
    """Unlike `as_integer`, this also knows integers that are too long to write, such as 10^(10^9)."""
    return _is_built_of_integers(x) or as_integer(x) is not None


def _is_built_of_integers(x: Real) -> bool:
    if isinstance(x, fmpq):
        return x.q == 1
    closed = x.op in ("+", "-", "*", "abs", "Gamma") or (x.op == "^" and ball(x.args[1]) >= 0)
    return x.op == "floor" or (closed and all(map(_is_built_of_integers, x.args)))
