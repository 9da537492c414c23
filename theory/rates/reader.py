"""From a formula to its order of growth, within one cell of the parameters.

A logarithm or an exponential of something that varies becomes a new variable and a `Link`, which is later split
into cases that are each linear.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce

from theory.language.tree import ONE, Apply, Binder, E, Expr, Name, Number, Relation, call, relate
from theory.rates.cells import Cell
from theory.rates.coefficients import constant_sign
from theory.rates.expansion import HALF, expand, summands, total
from theory.rates.exponents import UNIT, Exponent
from theory.rates.growth import (
    BOUNDED,
    CONSTANT,
    NOTHING,
    POWER,
    VANISHING,
    Extreme,
    Form,
    Order,
    Signed,
    Term,
    extreme,
    over,
    raised,
    terms,
    times,
)
from theory.rates.links import MARGIN, Difference, Link, UnreadableError
from theory.rates.logarithms import logarithm
from theory.rates.sums import order_of_total


class Reader:
    """`variables` gives each varying name's sign. Every other name but `n` is a constant."""

    def __init__(self, cell: Cell, n: str, variables: Mapping[str, int]) -> None:
        self.cell, self.n, self.variables = cell, n, variables
        self.varying = frozenset({n, *variables})
        self.links: dict[Form, Link] = {}  # by the new variable
        self.differences: dict[Expr, Difference] = {}
        self.guards: list[Order] = []  # each is bounded above
        self.assumed: list[Relation] = []  # the reading is right where these hold for large n
        self.powers_of: list[Expr] = []  # the exponents that were read
        self.waits = False  # the reading rests on one power outgrowing another, which takes longer as they come closer
        self._named: dict[object, Form] = {}
        self._stands_for: dict[Expr, set[Expr | None]] = {}  # by an exponential's argument, the bases 1 - x it replaces
        self._may_hurt: set[Expr] = set()  # the arguments of which a larger multiple is not known to be better

    @contextmanager
    def varying_too(self, name: str) -> Iterator[None]:
        before, self.varying = self.varying, self.varying | {name}
        try:
            yield
        finally:
            self.varying = before

    @property
    def exact_arguments(self) -> list[Expr]:
        """The arguments of the exponentials, without those that only stand in for a base 1 - x."""
        arguments = (link.written for link in self.links.values() if link.exponential)
        return [argument for argument in arguments if self._stands_for.get(argument) == {None}]

    def ties(self, name: str) -> bool:
        """Whether something that was left to be settled depends on the name."""
        forms = [form for link in self.links.values() for form in (link.large, link.small)]
        forms += [term.form for guard in self.guards for term in terms(guard)]
        return any(form[name] for form in forms) or any(name in relation.names for relation in self.assumed)

    def positive(self, expr: Expr, way: int = 0) -> Order:
        sign, order = self.signed(expr, way)
        if sign < 0:
            raise UnreadableError(expr, "it can be negative; add a condition that rules that out")
        return order

    def nonzero(self, expr: Expr, way: int) -> Signed:
        sign, order = self.signed(expr, way)
        if not sign:
            raise UnreadableError(expr, "it divides, and can be zero; add a condition that rules that out")
        return sign, order

    def constraint(self, relation: Relation) -> list[Order] | None:
        """Orders that are bounded above where the relation holds up to a multiplier. None if it cannot hold."""
        if relation.op == "!=":
            return []
        relation = relation.ascending()
        below, above = self.sides(relation.left - relation.right, int(relation.op != "=="))
        found = []
        for small, large in ((below, above), (above, below)) if relation.op == "==" else ((below, above),):
            if large == VANISHING and (small != VANISHING or relation.op == "<"):
                return None
            found += [] if small == VANISHING else [over(small, large)]
        return found

    def sides(self, expr: Expr, way: int = 0) -> tuple[Order, Order]:
        """The orders of the positive terms of a sum, and of the negative ones."""
        parts = [(outer, *self.signed(part, way * (outer > 0))) for outer, part in self._summands(expr)]
        plus, minus = (extreme(True, (o for outer, sign, o in parts if outer * sign == side)) for side in (1, -1))
        return plus, minus

    def _summands(self, expr: Expr) -> list[tuple[int, Expr]]:
        return summands(expr, whole=lambda part: self._saturating(part) is not None)

    def _saturating(self, expr: Expr) -> Order | None:
        """1 - exp(-x) has the order of min(x, 1)."""
        match expr:
            case Apply("-", (Number(1), Apply("exp", (power,)))) if power.names & self.varying:
                if len(summands(power)) == 1 and (found := self.signed(power))[0] < 0:
                    return extreme(False, [found[1], CONSTANT])
        return None

    def signed(self, expr: Expr, way: int = 0) -> Signed:
        """The whole rises (`way` is 1) or falls (-1) with the size of this part, or that is not known (0)."""
        if expr.names.isdisjoint(self.varying):
            sign = constant_sign(self.cell, expr)
            return (sign, Term(BOUNDED, expr)) if sign else NOTHING
        sign, order = self._varying(expr, way)
        return sign, replace(order, source=expr) if isinstance(order, Term) else order

    def _varying(self, expr: Expr, way: int) -> Signed:
        match expr:
            case Name(name):
                sign = self.variables.get(name, 1)
                return (sign, Term(POWER if name == self.n else Form.of(name))) if sign else NOTHING
            case Apply("-") if (saturating := self._saturating(expr)) is not None:
                return 1, saturating
            case Apply("+" | "-" | "neg"):
                plus, minus = self.sides(expr, way)
                if VANISHING in (plus, minus):
                    return (-1, minus) if minus != VANISHING else (1, plus) if plus != VANISHING else NOTHING
                return self._difference(expr, plus, minus, way)
            case Apply("*" | "/" as op, (left, right)):
                first = self.signed(left, way)
                second = self.signed(right, way) if op == "*" else self.nonzero(right, -way)
                sign = first[0] * second[0]
                return (sign, (times if op == "*" else over)(first[1], second[1])) if sign else NOTHING
            case Apply("sqrt", (base,)):
                return self._power(base, HALF, way)
            case Apply("^", (base, exponent)):
                if exponent.names.isdisjoint(self.varying):
                    return self._power(base, exponent, way)
                if base.names.isdisjoint(self.varying) and not constant_sign(self.cell, base):
                    return NOTHING if self.signed(exponent)[0] > 0 else self.nonzero(base, way)
                log_base = self.log_of_base(expr, base)
                rough_base = None if log_base in (ONE, call("log", base)) else base
                return 1, self._exponential(exponent * log_base, way, rough_base)
            case Binder():
                self.waits, order = True, order_of_total(self, expr)
                return int(order != VANISHING), order
            case Apply("factorial", (size,)):
                growth = self.positive(size)
                if growth == VANISHING:
                    return 1, CONSTANT
                steps = self.positive((1 + size) * call("log", 2 + size))
                return 1, self._exponential_of(call("log", expr), steps, UNIT)
            case Apply("exp", (argument,)):
                return 1, self._exponential(argument, way)
            case Apply("log" | "log2", (argument,)):
                found = logarithm(self, expr, argument, way)
                # The size of a negative logarithm falls as its argument grows.
                return logarithm(self, expr, argument) if found[0] < 0 and way else found
            case Apply("abs", (Apply("log", (argument,)),)):
                return logarithm(self, expr, call("max", argument, ONE / argument))
            case Apply("abs", (argument,)):
                sign, order = self.signed(argument, way)
                return abs(sign), order
            case Apply("min" | "max" as op, args):
                order = extreme(op == "max", [self.positive(arg, way) for arg in args])
                return int(order != VANISHING), order
            case Apply("ceil" | "floor" | "tanh" | "atan" as op, (argument,)):
                if (order := self.positive(argument, way)) == VANISHING:
                    return NOTHING
                if op == "floor":
                    self.assumed.append(relate(argument, ">=", 1))
                    self.guards.append(over(CONSTANT, order))
                return 1, extreme(op in ("ceil", "floor"), [order, CONSTANT])
        raise UnreadableError(expr, "only sums, products, powers, min, max, log, exp and factorials are understood")

    def _power(self, base: Expr, exponent: Expr, way: int) -> Signed:
        power = self.cell.read(exponent)
        self.powers_of.append(exponent)
        whole, odd = power.whole is not None, (power.whole or 0) % 2 == 1
        if whole and not odd and isinstance(base, Apply) and base.op == "log":
            base = call("abs", base)
        negative = self.cell.value(power) < 0
        sign, order = self.signed(base, -way if negative else way)
        if sign < 0 and not whole:
            raise UnreadableError(base**exponent, "its base can be negative")
        if not sign:
            if self.cell.sign(power) < 0:
                self.nonzero(base, way)
            return NOTHING if self.cell.sign(power) else (1, CONSTANT)
        if isinstance(order, Extreme) or len(summands(base)) > 1:
            self.cell.keep_nonnegative(-power if negative else power)
        return sign if odd else 1, raised(order, power, exponent, negative)

    def settled(self, order: Order) -> Form | None:
        """The order of something that depends on n alone."""
        if any(term.form.variables for term in terms(order)):
            return None
        if isinstance(order, Term):
            return order.form
        wanted = 1 if order.largest else -1
        forms = [form for part in order.parts if (form := self.settled(part)) is not None]
        return reduce(lambda best, form: form if self.cell.compare(form - best) == wanted else best, forms)

    def _difference(self, expr: Expr, plus: Order, minus: Order, way: int) -> Signed:
        self.waits, gap = True, self.settled(over(plus, minus))
        if gap is not None and (sign := self.cell.compare(gap)):
            return sign, plus if sign > 0 else minus
        parts = [(outer, self.signed(part, way * (outer > 0))[0], part) for outer, part in self._summands(expr)]
        for _, sign, part in parts:
            if sign < 0 and all(outer > 0 for outer, _, _ in parts):
                raise UnreadableError(part, "it can be negative; add a condition that rules that out")
        larger, smaller = ([part for outer, sign, part in parts if outer * sign == side] for side in (1, -1))
        larger_sum, smaller_sum = (total([call("abs", part) for part in side]) for side in (larger, smaller))
        if self.cell.region.decide(relate(larger_sum, ">=", MARGIN * smaller_sum)):
            return 1, plus
        return 1, self.cancelling(expr, plus, minus, way)

    def cancelling(self, expr: Expr, plus: Order, minus: Order, way: int) -> Order:
        """A difference whose sides may come close. Where that can only hurt, the best choice keeps them apart."""
        is_signed = way < 0 or self.cell.region.decide(relate(expr, ">=", 0))
        if not is_signed or self.settled(over(plus, minus)) is not None:
            raise UnreadableError(expr, "its terms may cancel")
        if way >= 0:
            return self.new_difference(expr, plus, minus)
        self.assumed.append(relate(expr, ">", 0))
        self.guards.append(over(minus, plus))
        return plus

    def new_difference(self, expr: Expr, plus: Order, minus: Order) -> Order:
        size = Term(self.fresh(("difference", expr)))
        self.differences[expr] = Difference(expr, size, plus, minus)
        self.guards += [over(size, plus), over(minus, plus)]
        return size

    def fresh(self, key: object) -> Form:
        return self._named.setdefault(key, Form.of(f"#{len(self._named):02}"))

    def single(self, order: Order) -> Form:
        """One form for an order, by a new variable if it has several pieces."""
        if isinstance(order, Term):
            return order.form
        if (form := self.settled(order)) is None:
            form = self.fresh(order)
            self.guards += [over(order, Term(form)), over(Term(form), order)]
        return form

    def logarithm_near_one(self, argument: Expr) -> Form | None:
        """A schedule is only fixed up to a multiplier, so the logarithm of a bounded one counts as a constant."""
        if not self.is_clear_of_one(argument):
            self.assumed.append(relate(argument, ">=", 2))
        return BOUNDED

    def is_clear_of_one(self, argument: Expr) -> bool:
        return self.cell.region.decide(relate(argument, ">=", MARGIN))

    def log_of_base(self, expr: Expr, base: Expr) -> Expr:
        if base == E:
            return ONE
        if base.names.isdisjoint(self.varying) and constant_sign(self.cell, base) <= 0:
            raise UnreadableError(expr, "its base is not known to be positive")
        if base.names.isdisjoint(self.varying) or base == Name(self.n):
            return call("log", base)
        return self.log_of_varying_base(expr, base)

    def log_of_varying_base(self, expr: Expr, base: Expr) -> Expr:
        """(1 - x)^m counts as exp(-m*x), which has the same multiplier in the limit of small x."""
        match summands(base):
            case [(1, Number(1)), (-1, step)] if (order := self.positive(step)) != VANISHING:
                if not self.cell.region.decide(relate(MARGIN * step, "<=", 1)):
                    self.assumed.append(relate(step, "<=", HALF))
                self.guards.append(order)
                return call("neg", step)
            case [(1, Number(1)), (1, _)] | [(1, _), (1, Number(1))]:
                return call("log", base)
        raise UnreadableError(expr, "both its base and its exponent vary")

    def check_power(self, base: Expr, exponent: Expr) -> None:
        """Refuse a power that can be undefined, before it is multiplied out and perhaps cancelled."""
        self._power(base, exponent, way=1)

    def _exponential(self, argument: Expr, way: int, rough_base: Expr | None = None) -> Order:
        """With a `rough_base`, the argument has the right order but a multiplier that nothing else shares."""
        self.waits = True
        factors: list[Order] = [CONSTANT]
        for product in expand(argument, self.varying, self.cell.read, self.check_power):
            if not product.powers:
                continue
            written = product.varying_part(self.cell.region.symbols)
            scale = self.cell.read(product.coefficient)
            inner_way = way and way * self.cell.sign(scale)
            self._share(written, rough_base, inner_way)
            if isinstance(written, Apply) and written.op == "log":
                if self.signed(written.args[0])[0] <= 0:
                    raise UnreadableError(written, "it can be undefined")
                factors.append(self._power(written.args[0], self.cell.region.symbols.tree(scale), way)[1])
            elif (found := self.signed(written, inner_way)) != NOTHING:
                factors.append(self._exponential_of(written, found[1], scale if found[0] > 0 else -scale))
        return reduce(times, factors)

    def _share(self, argument: Expr, rough_base: Expr | None, way: int) -> None:
        """Different bases may share an argument only if they all gain from a large multiple of it."""
        bases = self._stands_for.setdefault(argument, set())
        bases.add(rough_base)
        if way >= 0:
            self._may_hurt.add(argument)
        if len(bases) > 1 and argument in self._may_hurt:
            base = min(str(each) for each in bases if each is not None)
            raise UnreadableError(call("exp", argument), f"a power of {base} is near it only while the base is near 1")

    def _exponential_of(self, written: Expr, order: Order, scale: Exponent) -> Order:
        """exp(scale*written), where `written` is positive and of this order."""
        if (growth := self.settled(order)) is not None and self.cell.compare(growth) <= 0:
            return CONSTANT
        large = self.fresh(written)
        self.links[large] = Link(written, large, self.single(order), exponential=True, near_one=None)
        return Term(large * scale)
