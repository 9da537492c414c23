"""One-sided limits, by Taylor expansion in a large variable w.

A formula is rewritten, for all large w and fixed values of the other names, as a form in powers of w, of log(w) and of
exponentials of those. Each remainder is a further name that stays bounded. Whatever cancels does so in the form, and
the largest term that is left gives the limit. Where a sign or an order depends on the other names, there is no answer.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import factorial

from theory.language.domain import meaning
from theory.language.functions import FUNCTIONS
from theory.language.problem import Kinds
from theory.language.tree import INFINITY, Apply, Expr, Name, Relation, call, relate, substitute

from .derivative import derivative
from .forms import Form, Monomial, NoFormError, Rational, over, raised
from .normal import Algebra
from .region import Region

LARGE = Name("<w>")  # no name that can be typed
ORDERS = (1, 2, 3)
Scale = tuple[Rational, Rational]  # of w^a*log(w)^b
LOG_LOG: Scale = (0, Fraction(1, 10**6))  # stands in the order where log(log(w)) does


class UnknownLimitError(Exception):
    pass


def limit(
    expr: Expr,
    name: str,
    end: Expr,
    from_above: bool,
    conditions: tuple[Relation, ...],
    kinds: Kinds,
    spend: Callable[[float], None],
) -> Expr | None:
    """A formula, or `INFINITY` with a sign. `expr` must be defined near the end, and the conditions lack the name."""
    approach = LARGE if end == INFINITY else -LARGE if end == -INFINITY else end + (1 if from_above else -1) / LARGE
    algebra = Algebra(Region.of((*conditions, relate(LARGE, ">", 3)), kinds), spend, split_logs=True)
    algebra.catch_up()
    for order in ORDERS:
        expansion = _Expansion(algebra, order)
        try:
            return expansion.value(expansion.of(substitute(expr, {name: approach})))
        except (UnknownLimitError, NoFormError):
            if not expansion.remainders:
                break
    return None


class _Expansion:
    def __init__(self, algebra: Algebra, order: int) -> None:
        self.algebra, self.order = algebra, order
        self.remainders: set[str] = set()
        self._known: dict[Expr, Form] = {}

    def of(self, expr: Expr) -> Form:
        if LARGE.name not in expr.names or not isinstance(expr, Apply):
            return self.algebra.read(expr)
        if expr not in self._known:
            self._known[expr] = self._expand(expr)
            self.algebra.spend(0.05 + 0.03 * len(self._known[expr]))
        return self._known[expr]

    def value(self, form: Form) -> Expr:
        large, constant, _ = self._by_size(form)
        if not large:
            return constant.expr
        coefficient = self._leading(large)[1]
        return INFINITY if self.algebra.signs.of(coefficient).is_positive else -INFINITY

    def _expand(self, expr: Apply) -> Form:
        first, last = expr.args[0], expr.args[-1]
        match expr.op:
            case "+":
                return self.of(first) + self.of(last)
            case "-":
                return self.of(first) - self.of(last)
            case "neg":
                return -self.of(first)
            case "*":
                return self.of(first) * self.of(last)
            case "/":
                return self.of(first) * self._power(self.of(last), -1)
            case "sqrt":
                return self._power(self.of(first), Fraction(1, 2))
            case "^" if (power := self.of(last).rational) is not None:
                return self._power(self.of(first), power)
            case "^":
                return self._exp(self.of(last) * self._log(self.of(first)))
            case "exp":
                return self._exp(self.of(first))
            case "log":
                return self._log(self.of(first))
            case "sinh" | "cosh" | "tanh":
                up, down = call("exp", first), call("exp", -first)
                return self.of(
                    {"sinh": (up - down) / 2, "cosh": (up + down) / 2}.get(expr.op, (up - down) / (up + down))
                )
            case "sin" | "cos" | "atan" | "erf":
                return self._bounded(expr.op, first)
        if FUNCTIONS[expr.op].meaning:
            return self.of(meaning(expr))
        raise UnknownLimitError

    def _bounded(self, op: str, argument: Expr) -> Form:
        large, constant, small = self._by_size(self.of(argument))
        if not large:
            return self._taylor(lambda x: call(op, x), constant, small)
        sign = 1 if self.value(large) == INFINITY else -1
        if op == "erf":
            return self._remainder() * self.of(call("exp", -(argument**2)) / argument) + sign
        if op == "atan":
            return self.of(sign * 2 * call("atan", 1) - call("atan", 1 / argument))
        return self._remainder()

    def _power(self, base: Form, exponent: Rational) -> Form:
        if exponent.denominator == 1 and 0 <= exponent <= 12:
            return base ** int(exponent)
        size, coefficient, small = self._relative(base, positive=exponent.denominator > 1)
        lead = self.algebra.power(coefficient, exponent).scaled(raised(size, exponent))
        return lead * self._taylor(lambda x: x**exponent, Form.of(1), small)

    def _log(self, argument: Form) -> Form:
        size, coefficient, small = self._relative(argument, positive=True)
        lead = self.algebra.log(coefficient) + self.algebra.log_of_atoms(size)
        return lead + self._taylor(lambda x: call("log", x), Form.of(1), small)

    def _exp(self, exponent: Form) -> Form:
        large, constant, small = self._by_size(exponent)
        if large.names & self.remainders:
            raise UnknownLimitError
        return self.algebra.exp(large + constant) * self._taylor(lambda x: call("exp", x), Form.of(0), small)

    def _taylor(self, function: Callable[[Expr], Expr], centre: Form, small: Form) -> Form:
        slope: Expr | None = function(LARGE)
        total = Form.of(0)
        for degree in range(self.order + 1 if small else 1):
            assert slope is not None
            value = self.algebra.read(substitute(slope, {LARGE.name: centre.expr}))
            total += value * small**degree * Fraction(1, factorial(degree))
            slope = derivative(slope, LARGE.name)
        if not small:
            return total
        cut = raised(self._largest(small), self.order + 1)
        kept = {size: part for size, part in _by_scale(total).items() if self._trend(over(size, cut)) not in (0, -1)}
        return Form.total(part.scaled(size) for size, part in kept.items()) + self._remainder().scaled(cut)

    def _remainder(self) -> Form:
        name = f"<bounded {self.order} {len(self.remainders)}>"
        self.remainders.add(name)
        return self.algebra.read(Name(name))

    def _relative(self, form: Form, *, positive: bool) -> tuple[Monomial, Form, Form]:
        """The form as size*coefficient*(1 + small), where small tends to 0."""
        size, coefficient = self._leading(form)
        if positive and not self.algebra.signs.of(coefficient).is_positive:
            raise UnknownLimitError
        rest = form - coefficient.scaled(size)
        return size, coefficient, rest.scaled(raised(size, -1)) * self.algebra.power(coefficient, -1)

    def _leading(self, form: Form) -> tuple[Monomial, Form]:
        """The term that outgrows all the others. Its coefficient is never 0."""
        size, groups = self._largest(form), _by_scale(form)
        outgrows = all(self._trend(over(other, size)) == -1 for other in groups if other != size)
        if (
            not outgrows
            or groups[size].names & self.remainders
            or not self.algebra.signs.of(groups[size]).compares("!=")
        ):
            raise UnknownLimitError
        return size, groups[size]

    def _largest(self, form: Form) -> Monomial:
        sizes = list(_by_scale(form))
        for size in sizes:
            if all(self._trend(over(other, size)) in (0, -1) for other in sizes):
                return size
        raise UnknownLimitError

    def _by_size(self, form: Form) -> tuple[Form, Form, Form]:
        """The terms that may not tend to 0, those free of w, and those that do tend to 0."""
        groups = {size: part for size, part in _by_scale(form).items() if self.algebra.cancelled(part)}
        constant = groups.pop((), Form.of(0))
        small = Form.total(part.scaled(size) for size, part in groups.items() if self._trend(size) == -1)
        large = Form.total(part.scaled(size) for size, part in groups.items() if self._trend(size) != -1)
        if large and self._trend(self._largest(large)) != 1:
            raise UnknownLimitError
        if constant.names & self.remainders:
            if not large:
                raise UnknownLimitError
            return large + constant, Form.of(0), small
        return large, constant, small

    def _trend(self, size: Monomial) -> int | None:
        """1 if the monomial tends to infinity, -1 if it tends to 0, and 0 if it is 1."""
        weights: dict[Scale, Form] = {}
        for inner, weight in _by_scale(self.algebra.log_of_atoms(size)).items():
            if (scale := _scale(inner)) is None or scale <= (0, 0):
                return None
            weights[scale] = weight
        for scale in sorted(weights, reverse=True):
            values = self.algebra.signs.of(weights[scale])
            if not values.compares("=="):
                return 1 if values.is_positive else -1 if values.is_negative else None
        return 0


def _by_scale(form: Form) -> dict[Monomial, Form]:
    return form.in_terms_of(LARGE.name)


def _scale(size: Monomial) -> Scale | None:
    powers = {atom.expr: power for atom, power in size}
    if powers == {call("log", call("log", LARGE)): 1}:
        return LOG_LOG
    scale = powers.pop(LARGE, 0), powers.pop(call("log", LARGE), 0)
    return None if powers or (scale[0] == 0 and -LOG_LOG[1] <= scale[1] <= LOG_LOG[1]) else scale
