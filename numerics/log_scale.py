"""A formula's logarithm in floats, for values as large as exp(10^11).

It reads a formula up to constant factors: outside exp, a constant counts only by its sign. It shares no code with the
symbolic reading of orders, which it is there to check.
"""

from collections.abc import Callable, Mapping, Set
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from numerics.floats import evaluate
from theory.language.tree import ONE, Apply, Binder, Expr, Name, Node, Number, call

Signed: TypeAlias = tuple[Any, Any]  # the sign, and the logarithm of the absolute value
Reading: TypeAlias = Callable[[Mapping[str, Any]], Signed]  # from the logarithm of each varying name
_LARGEST_LOG = 600.0
_CLIPPED = np.exp(_LARGEST_LOG / 2)  # a logarithm above this may have been cut down to fit a float


def constant_value(expr: Expr, parameters: Mapping[str, float]) -> float:
    return float(evaluate(expr, {name: np.array([parameters[name]]) for name in expr.names}, {}).reshape(-1)[0])


def has_log_reading(node: Node, parameters: Set[str]) -> bool:
    """It has none where a sum, an integral or a factorial varies."""
    if node.names <= parameters:
        return True
    known = (*_OPERATIONS, "sqrt", "^", "exp", "log", "log2")
    is_read = not isinstance(node, Binder) and (not isinstance(node, Apply) or node.op in known)
    return is_read and all(has_log_reading(child, parameters) for child in node.children)


def log_reading(expr: Expr, parameters: Mapping[str, float], exact: bool = False) -> Reading:
    """Call the result with floating-point warnings off. It is nan where the formula is undefined."""

    def read(part: Expr, exactly: bool = exact) -> Reading:
        return log_reading(part, parameters, exactly)

    if expr.names <= parameters.keys():
        value = constant_value(expr, parameters)
        fixed = np.sign(value), -np.inf if value == 0 else np.log(abs(value)) if exact else 0.0
        return lambda _: fixed
    match expr:
        case Name(name):
            return lambda logs: (1.0, logs[name])
        case Apply("sqrt", (base,)):
            return read(base ** (ONE / 2))
        case Apply("^", (base, exponent)) if exponent.names <= parameters.keys():
            inner, power = read(base), constant_value(exponent, parameters)
            return lambda logs: _power(inner(logs), power)
        case Apply("^", (base, exponent)):
            return read(call("exp", exponent * call("log", base)))
        case Apply("exp", (argument,)):
            inner = read(argument, True)
            return lambda logs: (1.0, _plain(inner(logs)))
        case Apply("log", (Apply("/", (Number(1), Apply("-", (Number(1), _)) as rest)),)):
            return read(-call("log", rest))
        case Apply("log", (Apply("+" | "-" as op, (left, right)),)) if ONE in (left, right)[: 1 + (op == "+")]:
            inner = read(call("neg", right) if op == "-" else right if left == ONE else left)
            return lambda logs: _log_of_one_plus(inner(logs))
        case Apply("-", (left, Apply("exp", (argument,)))) if left == ONE:
            inner = read(argument, True)
            return lambda logs: _one_less_exp(inner(logs))
        case Apply("log2", (argument,)):
            return read(call("log", argument) / call("log", 2))
        case Apply("log", (Apply("exp", (argument,)),)):
            return read(argument)
        case Apply("log", (argument,)):
            inner = read(argument)
            return lambda logs: _logarithm(inner(logs), exact)
        case Apply(op, args):
            parts, combine = [read(arg) for arg in args], _OPERATIONS[op]
            return lambda logs: combine(*(part(logs) for part in parts))
    raise TypeError(f"no order of growth: {expr}")


def _plain(number: Signed) -> Any:
    return number[0] * np.exp(np.minimum(number[1], _LARGEST_LOG))


def _power(base: Signed, power: float) -> Signed:
    return base[0] ** power, base[1] * power if power else 0.0


def _logarithm(argument: Signed, exact: bool) -> Signed:
    """A multiplier moves the logarithm of a bounded quantity off zero."""
    sign, size = argument
    size = np.where(np.abs(size) > _CLIPPED, np.nan, size)
    if exact:
        return np.where(sign > 0, np.sign(size), np.nan), np.log(np.abs(size))
    return np.where(sign > 0, np.where(size < -1, -1.0, 1.0), np.nan), np.log(np.maximum(np.abs(size), 1))


def _log_of_one_plus(excess: Signed) -> Signed:
    sign, size = excess
    # As in a sum, 1 - x is not let cancel by more than a constant factor.
    step = np.where(size <= 0, np.minimum(np.exp(size), 0.5), np.nan)
    moderate = np.where(sign > 0, np.logaddexp(0, np.where(size > _CLIPPED, np.nan, size)), -np.log1p(-step))
    return sign, np.where(size < -30, size, np.log(moderate))


def _one_less_exp(power: Signed) -> Signed:
    sign, size = power
    plain = _plain(power)
    return -sign, np.where(size < -30, size, np.maximum(plain, 0) + np.log(-np.expm1(-np.abs(plain))))


def _sum(first: Signed, second: Signed) -> Signed:
    if np.all(first[0] == second[0]):
        return first[0], np.logaddexp(first[1], second[1])
    sign = np.where(first[1] >= second[1], first[0], second[0]) + 0 * first[0] * second[0]
    gap = np.nan_to_num(np.abs(first[1] - second[1]), nan=np.inf)
    # A difference is not let cancel by more than a constant factor: constants have been dropped.
    return sign, np.maximum(first[1], second[1]) + np.log1p(np.maximum(first[0] * second[0] * np.exp(-gap), -0.5))


def _product(first: Signed, second: Signed) -> Signed:
    is_lost = (np.minimum(first[1], second[1]) < -_CLIPPED) & (np.maximum(first[1], second[1]) > _CLIPPED)
    return first[0] * second[0], np.where(is_lost, np.nan, first[1] + second[1])


def _extreme(pick: Callable[[Any, Any], Any]) -> Callable[..., Signed]:
    def extreme(*parts: Signed) -> Signed:
        size = reduce(pick, (np.where(sign >= 0, size, np.nan) for sign, size in parts))
        return np.where(size == -np.inf, 0.0, 1.0), size

    return extreme


_OPERATIONS: dict[str, Callable[..., Signed]] = {
    "+": _sum,
    "-": lambda a, b: _sum(a, (-b[0], b[1])),
    "neg": lambda a: (-a[0], a[1]),
    "*": _product,
    "/": lambda a, b: _product(a, (b[0], -b[1])),
    "abs": lambda a: (np.abs(a[0]), a[1]),
    "min": _extreme(np.minimum),
    "max": _extreme(np.maximum),
    "ceil": lambda a: (a[0], np.maximum(a[1], 0)),
    "floor": lambda a: (np.where(a[1] < -1, np.nan, a[0]), np.maximum(a[1], 0)),
    "tanh": lambda a: (a[0], np.minimum(a[1], 0)),
    "atan": lambda a: (a[0], np.minimum(a[1], 0)),
}
