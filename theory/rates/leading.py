"""The leading term of a formula in n, with its exact coefficient.

Exponents must be rational numbers. Coefficients may have names in them, so what the result relies on is collected as
relations between those names, for the caller to certify.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from theory.language.tree import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Apply,
    Binder,
    Expr,
    Name,
    Number,
    Relation,
    as_expr,
    call,
    lean_product,
    map_children,
    relate,
    walk,
)
from theory.rates.expansion import HALF, summands, total
from theory.rates.exponents import UNIT, Exponent, Symbols
from theory.rationals import as_fraction

Pace: TypeAlias = tuple[Fraction | float, ...]  # the powers of n, log n and log log n; the first may be infinite
STILL: Pace = (0, 0, 0)
_LOG: Pace = (0, 1, 0)


class NoLeadingTermError(Exception):
    """The terms cancel, or the formula is outside what is handled."""


class CancellationError(NoLeadingTermError):
    """The leading terms cancel, and what is left is not known."""


@dataclass(frozen=True)
class Leading:
    """If it is not exact, the formula is (1 + o(1)) times this, and the coefficient is not zero.

    With an infinite pace, the formula has the coefficient's sign and is beyond every power of n.
    """

    coefficient: Expr
    pace: Pace = STILL
    exact: bool = True


class Asymptotics:
    def __init__(self, n: str) -> None:
        self.n = n
        self.needs: list[Relation] = []

    def require(self, relation: Relation) -> None:
        """Note what makes a relation true for all large n."""
        if self.n not in relation.names:
            self.needs.append(relation)
            return
        gap = self.of(relation.left - relation.right)
        if relation.left == relation.right and "=" in relation.op and relation.op != "!=":
            return
        if not gap.exact and relation.op == "==":
            raise NoLeadingTermError
        self.needs.append(relate(gap.coefficient, relation.op, 0))

    def of(self, expr: Expr) -> Leading:
        if self.n not in expr.names:
            self.needs.append(relate(expr, "==", expr))
            return Leading(ZERO if _rational(expr) == 0 else expr)
        leading = self._varying(expr)
        if any(map(math.isnan, leading.pace)):
            raise NoLeadingTermError
        if not leading.exact:
            self.needs.append(relate(leading.coefficient, "!=", 0))
        return leading

    def _varying(self, expr: Expr) -> Leading:
        match expr:
            case Name():
                return Leading(ONE, (1, 0, 0))
            case Apply("-", (left, right)) if left == right:
                self.of(left)
                return Leading(ZERO)
            case Apply("+" | "-" | "neg"):
                return self._sum([_product(Leading(as_expr(sign)), self.of(part)) for sign, part in summands(expr)])
            case Apply("*", (left, right)):
                return _product(self.of(left), self.of(right))
            case Apply("/", (left, right)):
                return _product(self.of(left), self._power(self.of(right), -ONE))
            case Apply("sqrt", (base,)):
                return self._power(self.of(base), HALF)
            case Apply("^", (base, exponent)) if self.n not in exponent.names:
                return self._power(self.of(base), exponent)
            case Apply("^", (base, exponent)):
                return self._exp(self.of(exponent * call("log", base)))
            case Apply("exp", (argument,)):
                return self._exp(self.of(argument))
            case Apply("log", (Apply("factorial", (size,)),)) if self.of(size).pace > STILL:
                return replace(self.of(size * call("log", size)), exact=False)
            case Apply("log", (argument,)):
                return self._log(argument)
            case Apply("log2", (argument,)):
                return self.of(call("log", argument) / call("log", 2))
            case Apply("min" | "max" as op, args):
                return reduce(lambda first, second: self._extreme(op, first, second), map(self.of, args))
            case Apply("abs", (argument,)):
                inner = self.of(argument)
                return Leading(call("abs", inner.coefficient), inner.pace, inner.exact)
            case Apply("floor" | "ceil", (argument,)) if (inner := self.of(argument)).pace > STILL:
                return Leading(inner.coefficient, inner.pace, exact=False)
            case Apply("floor" | "ceil" as op, (argument,)) if (inner := self.of(argument)).pace < STILL:
                self.needs.append(relate(inner.coefficient, ">", 0))
                return Leading(ONE if op == "ceil" else ZERO)
            case Apply("tanh" | "atan" as op, (argument,)):
                return self._saturated(op, self.of(argument))
            case Binder():
                return self._total(expr)
        raise NoLeadingTermError

    def _saturated(self, op: str, inner: Leading) -> Leading:
        if inner.pace == STILL:
            return replace(inner, coefficient=call(op, inner.coefficient))
        if inner.pace < STILL:
            return replace(inner, exact=False)
        self.needs.append(relate(inner.coefficient, ">", 0))
        return Leading(ONE if op == "tanh" else PI / 2, exact=False)

    def _total(self, binder: Binder) -> Leading:
        """A sum or an integral of one power of its index, from a number up to something large, or from there on."""
        body = Asymptotics(binder.variable)
        term = body.of(binder.body)
        if self.n in binder.body.names - {binder.variable} or not term.exact or any(term.pace[1:]):
            raise NoLeadingTermError
        if any(
            isinstance(node, Apply) and node.op not in ("*", "/", "^", "sqrt") and binder.variable in node.names
            for node in walk(binder.body)
        ):
            raise NoLeadingTermError
        self.needs += body.needs
        power = Fraction(term.pace[0]) + 1
        if binder.upper == INFINITY and power < 0:
            end = binder.lower
        elif binder.upper != INFINITY and self.n not in binder.lower.names and power >= 0:
            end = binder.upper
            self.needs.append(relate(binder.lower, ">", 0))
        else:
            raise NoLeadingTermError
        if (reach := self.of(end)).pace <= STILL:
            raise NoLeadingTermError
        self.needs.append(relate(reach.coefficient, ">", 0))
        found = self.of(term.coefficient * (end**power / abs(power) if power else call("log", end)))
        return Leading(found.coefficient, found.pace, exact=False)

    def _sum(self, parts: list[Leading]) -> Leading:
        parts = [part for part in parts if part.coefficient != ZERO]
        if not parts:
            return Leading(ZERO)
        pace = max(part.pace for part in parts)
        # Two terms that are beyond the powers of n cannot be ranked by their logarithms.
        top = [part for part in parts if part.pace == pace or (math.isinf(pace[0]) and part.pace[0] == pace[0])]
        coefficient = total([part.coefficient for part in top])
        if math.isinf(pace[0]):
            self.needs += [relate(part.coefficient * top[0].coefficient, ">", 0) for part in top]
        if _rational(coefficient) != 0:
            return Leading(coefficient, pace, len(top) == len(parts) and all(part.exact for part in top))
        if not all(part.exact for part in top):
            raise CancellationError
        return self._sum([part for part in parts if part.pace != pace])

    def _power(self, base: Leading, exponent: Expr) -> Leading:
        power = _rational(exponent)
        if power is None and base.pace != STILL:
            raise NoLeadingTermError
        if power == 0:
            return Leading(ONE)
        coefficient = base.coefficient**exponent
        self.needs.append(relate(coefficient, "==", coefficient))
        if base.coefficient == ZERO and power is not None:
            return base
        if power is None or power.denominator > 1:
            self.needs.append(relate(base.coefficient, ">", 0))
        return Leading(coefficient, tuple(part * (power or 0) for part in base.pace), base.exact)

    def _exp(self, argument: Leading) -> Leading:
        if argument.pace <= STILL:
            value = call("exp", argument.coefficient) if argument.pace == STILL else ONE
            return Leading(value, STILL, argument.exact and argument.pace == STILL)
        if argument.pace == _LOG and argument.exact and (power := _rational(argument.coefficient)) is not None:
            return Leading(ONE, (power, 0, 0))
        if argument.pace <= _LOG:
            raise NoLeadingTermError
        # The sign is guessed from how the coefficient is written, and then required.
        falling = _is_written_negative(argument.coefficient)
        self.needs.append(relate(argument.coefficient, "<" if falling else ">", 0))
        return Leading(ONE, (-math.inf if falling else math.inf, 0, 0), exact=False)

    def _log(self, argument: Expr) -> Leading:
        inner = self.of(argument)
        power, log_power, deeper = inner.pace
        self.needs.append(relate(inner.coefficient, ">", 0))
        if inner.pace == STILL:
            if not inner.exact and _rational(inner.coefficient) == 1:
                excess = self.of(argument - 1)
                return Leading(excess.coefficient, excess.pace, exact=False)
            return Leading(call("log", inner.coefficient), STILL, inner.exact)
        if math.isinf(power):
            return self._log_of_product(argument)
        if not (power or log_power):
            raise NoLeadingTermError
        exact = inner.exact and _rational(inner.coefficient) == 1 and not deeper and not (power and log_power)
        return Leading(as_expr(Fraction(power or log_power)), _LOG if power else (0, 0, 1), exact)

    def _log_of_product(self, argument: Expr) -> Leading:
        match argument:
            case Apply("exp", (power,)):
                return self.of(power)
            case Apply("*" | "/" as op, (left, right)):
                first, second = call("log", left), call("log", right)
                return self.of(first + second if op == "*" else first - second)
        raise NoLeadingTermError

    def _extreme(self, op: str, first: Leading, second: Leading) -> Leading:
        if first.pace == second.pace and not math.isinf(first.pace[0]):
            return Leading(call(op, first.coefficient, second.coefficient), first.pace, first.exact and second.exact)
        self.needs += [relate(part.coefficient, ">", 0) for part in (first, second)]
        return (max if op == "max" else min)(first, second, key=lambda part: part.pace)


def _product(first: Leading, second: Leading) -> Leading:
    if ZERO in (first.coefficient, second.coefficient):
        return Leading(ZERO)
    pace = tuple(a + b for a, b in zip(first.pace, second.pace, strict=True))
    return Leading(first.coefficient * second.coefficient, pace, first.exact and second.exact)


def _is_written_negative(expr: Expr) -> bool:
    match expr:
        case Number(value):
            return value < 0
        case Apply("neg", (operand,)):
            return not _is_written_negative(operand)
        case Apply("*" | "/", (left, right)):
            return _is_written_negative(left) != _is_written_negative(right)
        case Apply("+", (left, _)):
            return _is_written_negative(left)
    return False


def _rational(expr: Expr) -> Fraction | None:
    """The value, if the formula is a rational number wherever it is defined."""
    try:
        constant = _Folding().read(expr, None).constant
    except ZeroDivisionError:
        raise NoLeadingTermError from None
    return None if constant is None else as_fraction(constant)


class _Folding(Symbols):
    """It also knows the powers of 1, and the least and greatest of numbers."""

    def symbol(self, formula: Expr) -> Exponent:
        match formula:
            case Apply("^" | "sqrt", (base, *_)) if self.read(base) == UNIT:
                return UNIT
            case Apply("min" | "max" as op, args):
                values = [value for arg in args if (value := self.read(arg).constant) is not None]
                if len(values) == len(args):
                    return Exponent.of((min if op == "min" else max)(values))
        return super().symbol(formula)


def folded(expr: Expr) -> Expr:
    """With the arithmetic on numbers done, and no factor 1."""
    if not expr.names and (value := _rational(expr)) is not None:
        return Number(value)
    match expr := map_children(expr, folded):
        case Apply("*", (Number(1), rest)) | Apply("*" | "/" | "^", (rest, Number(1))):
            return rest
    return expr


def pace_as_formula(pace: Pace, n: str) -> Expr:
    bases = (Name(n), call("log", Name(n)), call("log", call("log", Name(n))))
    factors = [
        base if power == 1 else base ** Fraction(power) for base, power in zip(bases, pace, strict=True) if power
    ]
    return reduce(lean_product, factors or [ONE])
