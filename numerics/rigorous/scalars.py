"""The scalar operations of the claim language at a point, each with its domain.

>>> apply("^", fmpq(8, 27), fmpq(2, 3)), apply("ceil", apply("/", apply("log", fmpq(8)), apply("log", fmpq(2))))
(4/9, 3)
"""

import operator
from collections.abc import Callable
from functools import reduce
from math import comb, factorial, prod

from flint import arb, ctx, fmpq, fmpz

from numerics.rigorous.errors import UndefinedError, UnsettledError
from numerics.rigorous.reals import (
    EXACT_BITS,
    HALF,
    ONE,
    ZERO,
    Ball,
    Real,
    as_integer,
    ball,
    bounded,
    is_integer,
    is_nonnegative,
    is_zero,
    sign,
    unique_integer,
)
from theory.language.functions import FUNCTIONS

LARGEST_FACTORIAL = 20_000  # that is written out
SLOW_PRECISION = 5000  # past this, Gamma, zeta and erf take too long


def constant(name: str) -> Real:
    if name == "oo":
        raise UnsettledError
    return Ball(arb.pi(), "pi") if name == "pi" else apply("exp", ONE)


def apply(op: str, *args: Real) -> Real:
    return bounded(RULES[op](*args) if op in RULES else _by_arb(op, *args))


def _by_arb(op: str, x: Real) -> Real:
    if op in ("Gamma", "zeta", "erf") and ctx.prec > SLOW_PRECISION:
        raise UnsettledError
    value = getattr(ball(x), FUNCTIONS[op].arb)()
    return value.fmpq() if x in (0, 1) and value.is_exact() else Ball(value, op, (x,))


def divide(x: Real, y: Real) -> Real:
    if sign(y) == 0:
        raise UndefinedError("division by zero")
    return x / y


def power(x: Real, y: Real) -> Real:
    if y == 0 or x == 1:
        return ONE
    if isinstance(y, fmpq) and y.q == 1:
        return _whole_power(x, int(y.p))
    try:
        side = sign(x)
    except UnsettledError:
        if not (ball(y) > 0 and is_nonnegative(x)):
            raise
        return Ball((ball(x).upper() ** ball(y)).union(0).nonnegative_part(), "^", (x, y))
    if side == 0:
        return _whole_power(ZERO, sign(y))
    if side < 0:
        if (whole := as_integer(y)) is None:
            raise UndefinedError("a negative number to a power that is not an integer")
        return _whole_power(x, whole)
    if isinstance(x, fmpq) and isinstance(y, fmpq) and y.q <= x.height_bits():
        root = fmpq(x.p.root(int(y.q)), x.q.root(int(y.q)))
        if root ** int(y.q) == x:
            return _whole_power(root, int(y.p))
    return Ball(ball(x).sqrt() if y == HALF else (ball(x).log() * ball(y)).exp(), "^", (x, y))


def _whole_power(x: Real, n: int) -> Real:
    if n == 0:
        return ONE
    if n < 0 and sign(x) == 0:
        raise UndefinedError("0 to a negative power")
    if x in (0, 1, -1):
        return x if n % 2 else x * x
    if isinstance(x, fmpq) and x.height_bits() * abs(n) <= EXACT_BITS:
        return x**n
    value = ball(x)
    if value.contains(0) and n > 0:
        size = value.abs_upper() ** n
        return Ball(size.union(-size) if n % 2 else size.union(0).nonnegative_part(), "^", (x, fmpq(n)))
    size = abs(value) ** n if abs(n) < 2**60 else (abs(value).log() * n).exp()
    return Ball(-size if n % 2 and value < 0 else size, "^", (x, fmpq(n)))


def _sqrt(x: Real) -> Real:
    if not is_nonnegative(x):
        raise UndefinedError("the square root of a negative number")
    return power(x, HALF)


def _log(x: Real) -> Real:
    if ball(x) <= 0 or sign(x) <= 0:
        raise UndefinedError("the logarithm of a number that is not positive")
    if isinstance(x, fmpq) and HALF < x < 2 and x != 1:
        return Ball(arb(x - 1).log1p(), "log", (x,))
    return x.args[0] if isinstance(x, Ball) and x.op == "exp" else _by_arb("log", x)


def _abs(x: Real) -> Real:
    try:
        return x * sign(x)
    except UnsettledError:
        return Ball(abs(ball(x)).nonnegative_part(), "abs", (x,))


def _larger(x: Real, y: Real) -> Real:
    try:
        return x if is_nonnegative(x - y) else y
    except UnsettledError:
        return Ball(ball(x).max(ball(y)), "max", (x, y))


def _floor(x: Real) -> Real:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    if (whole := unique_integer(x.ball.floor())) is not None:
        return fmpq(whole)
    if (whole := unique_integer(x.ball)) is not None and is_zero(x - fmpq(whole)):
        return fmpq(whole)
    return Ball(x.ball.floor(), "floor", (x,))


def _gamma(x: Real) -> Real:
    if not ball(x) > 0 and is_integer(x) and sign(x) <= 0:
        raise UndefinedError("a pole of the Gamma function")
    if isinstance(x, fmpq) and x.q == 1 and x <= LARGEST_FACTORIAL:
        return fmpq(factorial(int(x.p) - 1))
    return _by_arb("Gamma", x)


def _binomial(x: Real, y: Real) -> Real:
    k = as_integer(y)
    if k is None:
        if sign(x + 1) <= 0:
            raise UndefinedError("a binomial coefficient with top at most -1 and a bottom that is not an integer")
        return _gamma(x + 1) / _gamma(y + 1) * Ball(ball(x - y + 1).rgamma(), "1/Gamma", (x - y + 1,))
    if k < 0:
        return ZERO
    if isinstance(x, fmpq) and x.q == 1:
        if x < 0:
            return _binomial(k - x - 1, y) * (-1 if k % 2 else 1)
        if k > x:
            return ZERO
        k = min(k, int(x.p) - k)
        if k * x.height_bits() <= EXACT_BITS // 8:
            return fmpq(fmpz.bin_uiui(int(x.p), k) if x < 2**31 else comb(int(x.p), k))
    if k <= 64:
        return prod(((x - step) / (step + 1) for step in range(k)), start=ONE)
    if ctx.prec > SLOW_PRECISION:
        raise UnsettledError
    return Ball(ball(x - k + 1).rising(arb(k)) / arb(k + 1).gamma(), "binomial", (x, fmpq(k)))


def _zeta(x: Real) -> Real:
    if sign(x - 1) == 0:
        raise UndefinedError("the pole of zeta at 1")
    if isinstance(x, fmpq) and x.q == 1 and -200 < x < 0:
        return -fmpq.bernoulli(1 - int(x.p)) / (1 - x)
    return _by_arb("zeta", x)


def _tan(x: Real) -> Real:
    if sign(_by_arb("cos", x)) == 0:
        raise UndefinedError("a pole of tan")
    return _by_arb("tan", x)


def _normal_distribution(x: Real) -> Real:
    """Through erfc, which keeps the far tail's digits."""
    if ball(x) > 0:
        return 1 - _normal_distribution(-x)
    scaled = x / _sqrt(fmpq(2))
    twice = 1 + _by_arb("erf", scaled)
    return twice / 2 if isinstance(twice, fmpq) else Ball((-ball(scaled)).erfc() / 2, "*", (twice, HALF))


RULES: dict[str, Callable[..., Real]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
    "/": divide,
    "^": power,
    "sqrt": _sqrt,
    "log": _log,
    "log2": lambda x: _log(x) / _log(fmpq(2)),
    "abs": _abs,
    "max": lambda *args: reduce(_larger, args),
    "min": lambda *args: -reduce(_larger, (-arg for arg in args)),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "Gamma": _gamma,
    "factorial": lambda x: _gamma(x + 1),
    "binomial": _binomial,
    "zeta": _zeta,
    "tan": _tan,
    "Phi": _normal_distribution,
}
