"""The germ of a formula as its variable tends to infinity. Having one shows that it is defined past the horizon."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpq

from numerics.rigorous import analytic, intervals, scalars
from numerics.rigorous.errors import UndefinedError, UnsettledError
from numerics.rigorous.germs import (
    LOG_POWER,
    POWER,
    Germ,
    Horizon,
    Key,
    Scale,
    Term,
    between,
    combined,
    constant,
    growth,
)
from numerics.rigorous.intervals import Interval
from numerics.rigorous.reals import HALF, ONE, ZERO, Ball, Real, as_integer, ball, enclosed
from theory.language.domain import meaning
from theory.language.functions import FUNCTIONS, SCALAR
from theory.language.tree import PI, Apply, Binder, Expr, Name, call

if TYPE_CHECKING:
    from numerics.rigorous.reading import Reading

TAYLOR_ORDER = 4
# A space keeps these apart from any name that can be typed.
_X, _Y, _SHARE = Name(" x"), Name(" y"), Name(" share")
_UP, _DOWN = call("exp", _X), call("exp", -_X)
_FORMULAS = {
    "sinh": (_UP - _DOWN) / 2,
    "cosh": (_UP + _DOWN) / 2,
    "tanh": (_UP - _DOWN) / (_UP + _DOWN),
    "tan": call("sin", _X) / call("cos", _X),
}
# For x > 0, with some share between 0 and 1.
_FAR_FORMULAS = {
    "atan": PI / 2 - call("atan", 1 / _X),
    "erf": 1 - call("exp", -(_X**2)) / (_X * call("sqrt", PI)) * (1 - _SHARE / (2 * _X**2)),
    "Gamma": call("sqrt", 2 * PI / _X)
    * call("exp", _X * call("log", _X) - _X + 1 / (12 * _X) - _SHARE / (360 * _X**3)),
}
_BINOMIAL = call("Gamma", _X + 1) / (call("Gamma", _Y + 1) * call("Gamma", _X - _Y + 1))


def germ_of(expr: Expr, variable: str, reading: Reading, horizon: Horizon) -> Germ:
    return _Expansion({variable: [Term(ONE, {POWER: ONE})]}, reading, horizon).of(expr)


@dataclass
class _Expansion:
    germs: dict[str, Germ]
    reading: Reading
    horizon: Horizon
    known: dict[Expr, Germ] = field(default_factory=dict)

    def of(self, expr: Expr) -> Germ:
        if expr.names.isdisjoint(self.germs):
            value = self.reading.value(expr)
            if not isinstance(value, Real):
                raise UnsettledError
            return constant(value)
        if isinstance(expr, Name):
            return self.germs[expr.name]
        if isinstance(expr, Binder):
            (variable,) = self.germs
            return self.horizon.plus(*map(self.of, analytic.written_out(expr, variable, self.reading)))
        if not isinstance(expr, Apply) or expr.op == "index" or self._takes_arrays(expr.op):
            raise UnsettledError
        if expr not in self.known:
            self.reading.effort.spend(20)
            defined_by_formula = expr.op in FUNCTIONS and FUNCTIONS[expr.op].meaning
            self.known[expr] = (
                self.of(meaning(expr)) if defined_by_formula else self._apply(expr.op, *map(self.of, expr.args))
            )
        return self.known[expr]

    @staticmethod
    def _takes_arrays(op: str) -> bool:
        return op in FUNCTIONS and FUNCTIONS[op].signatures[0][0][0] != SCALAR

    def _formula(self, formula: Expr, x: Germ, y: Germ | None = None) -> Germ:
        germs = {_X.name: x, _Y.name: y or [], _SHARE.name: between(0, 1)}
        return _Expansion(germs, self.reading, self.horizon).of(formula)

    def _apply(self, op: str, x: Germ, *rest: Germ) -> Germ:
        horizon = self.horizon
        match op:
            case "+":
                return horizon.plus(x, *rest)
            case "neg":
                return _negated(x)
            case "-":
                return horizon.plus(x, _negated(rest[0]))
            case "*":
                return horizon.times(x, *rest)
            case "/":
                return horizon.times(x, self._power(rest[0], -ONE))
            case "sqrt":
                return self._power(x, HALF)
            case "^":
                if (exponent := _as_constant(rest[0])) is not None:
                    return self._power(x, exponent)
                if horizon.sign(x) > 0:
                    return self._exp(horizon.times(rest[0], self._log(x)))
                if not x and horizon.sign(rest[0]) > 0:
                    return []
                raise UnsettledError
            case "exp":
                return self._exp(x)
            case "log":
                return self._log(x)
            case "abs" if x and x[0].varies:
                whole = horizon.collapsed(x, x[0].scale)
                return [whole._replace(coefficient=scalars.apply("abs", whole.coefficient))]
            case "abs":
                return _negated(x) if horizon.sign(x) < 0 else x
            case "min" | "max":
                side = 1 if op == "max" else -1
                return reduce(lambda a, b: a if horizon.sign(self._apply("-", a, b)) == side else b, rest, x)
            case "binomial":
                if horizon.sign(horizon.plus(x, constant(ONE))) <= 0:
                    raise UnsettledError
                return self._formula(_BINOMIAL, x, *rest)
        return self._formula(_FORMULAS[op], x) if op in _FORMULAS else self._function(op, x)

    def _function(self, op: str, x: Germ) -> Germ:
        large, middle, small = _split(x)
        if large and op in ("sin", "cos", "floor", "ceil"):
            self.horizon.oscillates = True
            rounding = {"floor": between(-1, 0), "ceil": between(0, 1)}
            return self.horizon.plus(x, rounding[op]) if op in rounding else between(-1, 1)
        if large:
            if op in _FAR_FORMULAS and self.horizon.sign(x) > 0:
                return self._formula(_FAR_FORMULAS[op], x)
            if op in ("atan", "erf"):
                return _negated(self._function(op, _negated(x)))
            raise UnsettledError
        centre = _as_constant(middle)
        if centre is None or op in ("floor", "ceil"):
            values = Interval.of(ball(self.horizon.collapsed(x, {}).coefficient))
            return self.horizon.plus(between(*intervals.apply(op, values)))
        if op == "Gamma" and centre == 0 and small:
            return self._formula(call("Gamma", _X + 1) / _X, x)
        try:
            first = scalars.apply(op, centre)
        except UndefinedError as error:
            raise UnsettledError from error  # the limit is outside the domain, but the values need not be
        return self._taylor(call(op, _X), centre, first, small)

    def _taylor(self, formula: Expr, centre: Real, first: Real, small: Germ, exponent: Real = ZERO) -> Germ:
        """formula(centre + small), with Lagrange's remainder. `first` is its value at the centre."""
        if not small:
            return constant(first)
        function = analytic.extension(formula, _X.name, self.reading.at(_Y.name, exponent))
        reach = ball(centre) + ball(self.horizon.collapsed(small, {}).coefficient)
        result = [Term(Ball(analytic.taylor(function, reach, TAYLOR_ORDER + 1)[-1]), {}, True)]
        for coefficient in reversed([first, *map(enclosed, analytic.taylor(function, ball(centre), TAYLOR_ORDER)[1:])]):
            result = self.horizon.plus(constant(coefficient), self.horizon.times(result, small))
        return result

    def _factored(self, x: Germ) -> tuple[Term, Germ]:
        """x as lead * (1 + small), where x keeps one sign."""
        if x[0].varies:
            return self.horizon.collapsed(x, x[0].scale), []
        inverse = Term(scalars.divide(ONE, x[0].coefficient), combined({}, x[0].scale, -ONE))
        return x[0], self.horizon.times(x[1:], [inverse])

    def _power(self, x: Germ, exponent: Real) -> Germ:
        if exponent in (0, 1, 2, 3) and not (x and x[0].varies):
            return reduce(self.horizon.times, [x] * (as_integer(exponent) or 0), constant(ONE))
        if not x:
            return constant(scalars.power(ZERO, exponent))
        lead, small = self._factored(x)
        series = self._taylor(_X**_Y, ONE, ONE, small, exponent)
        factor = scalars.power(lead.coefficient, exponent)
        return self.horizon.times([Term(factor, combined({}, lead.scale, exponent), lead.varies)], series)

    def _log(self, x: Germ) -> Germ:
        if self.horizon.sign(x) <= 0:
            raise UndefinedError("the logarithm of a number that is not positive")
        lead, small = self._factored(x)
        if LOG_POWER in lead.scale:
            raise UnsettledError
        terms = [Term(c, combined({}, {POWER: fmpq(r), LOG_POWER: fmpq(s)})) for (r, s), c in lead.scale.items()]
        terms.append(Term(scalars.apply("log", lead.coefficient), {}, lead.varies))
        return self.horizon.plus(terms, self._taylor(call("log", _X), ONE, ZERO, small))

    def _exp(self, x: Germ) -> Germ:
        large, middle, small = _split(x)
        scale: Scale = {}
        for term in large:
            key = _as_key(term.scale)
            if key is None or term.varies:
                return self._vanishing_exp(x)
            scale[key] = term.coefficient
        factor = Term(ONE, scale)
        if middle:
            factor = Term(scalars.apply("exp", middle[0].coefficient), scale, middle[0].varies)
        return self.horizon.times([factor], self._taylor(call("exp", _X), ZERO, ONE, small))

    def _vanishing_exp(self, x: Germ) -> Germ:
        """Only an upper bound, where the exponent falls at least like a multiple of its scale or of u."""
        lead = self.horizon.collapsed(x, x[0].scale)
        rate, key = ball(lead.coefficient).upper(), _as_key(lead.scale)
        if key is None:
            rate, key = (rate / self.horizon.ceiling(combined({POWER: ONE}, lead.scale, -ONE))).upper(), (1, 0)
        if not rate < 0:
            raise UnsettledError
        return between(0, 1, {key: enclosed(rate)})


def _negated(x: Germ) -> Germ:
    return [term._replace(coefficient=-term.coefficient) for term in x]


def _split(x: Germ) -> tuple[Germ, Germ, Germ]:
    large, middle, small = ([term for term in x if growth(term.scale) == side] for side in (1, 0, -1))
    return large, middle, small


def _as_constant(x: Germ) -> Real | None:
    if not x:
        return ZERO
    return x[0].coefficient if len(x) == 1 and not x[0].scale and not x[0].varies else None


def _as_key(scale: Scale) -> Key | None:
    """(r, s), if the scale is u^r * log(u)^s with both rational."""
    r, s = scale.get(POWER, ZERO), scale.get(LOG_POWER, ZERO)
    if not (scale.keys() <= {POWER, LOG_POWER} and isinstance(r, fmpq) and isinstance(s, fmpq)):
        return None
    return (int(r), int(s)) if r.q == s.q == 1 else (r, s)
