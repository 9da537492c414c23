"""The order of a sum or an integral, and of the logarithm of a factorial or a binomial coefficient.

A body made of powers, sums, minima and maxima is a power of k on each of a few ranges, up to a constant factor. Where
none of those powers is -1, the total has the order of k times the body at the best of the ends of those ranges.
"""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING

from theory.language.tree import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Binder,
    E,
    Expr,
    Name,
    Number,
    as_expr,
    call,
    relate,
    substitute,
)
from theory.rates.expansion import HALF, Product, expand, summands, total
from theory.rates.exponents import NOUGHT, UNIT, Exponent
from theory.rates.growth import CONSTANT, VANISHING, Form, Order, Term, extreme, over, terms, times
from theory.rates.leading import folded
from theory.rates.links import MARGIN, UnreadableError

if TYPE_CHECKING:
    from theory.rates.reader import Reader

_INDEX = "#index"  # no name in the language starts so
_K = Name(_INDEX)
_LOG_K = call("log", _K)
_MOST_CORNERS = 6
_OUTSIDE = "its terms are not positive powers of the index, sums of such, or a geometric series"


def logarithm_of_count(reader: Reader, count: Apply) -> Order:
    """By Stirling's formula."""
    if count.op == "factorial":
        (size,) = count.args
        _assume_at_least(reader, size, as_expr(2))
        return reader.positive(size * call("log", 1 + size))
    whole, part = count.args
    _assume_at_least(reader, part, ONE)
    _assume_apart(reader, count, whole, part)
    return reader.positive(part * call("log", 1 + whole / part))


def order_of_total(reader: Reader, binder: Binder) -> Order:
    if _INDEX in binder.names:  # the index of a sum around this one would be taken for its own
        raise UnreadableError(binder, _OUTSIDE)
    body = substitute(binder.body, {binder.variable: _K})
    try:
        order = _Total(reader, binder).of(body)
    except UnreadableError as refusal:
        raise (UnreadableError(binder, _OUTSIDE) if _INDEX in refusal.message else refusal) from None
    return _mapped(order, {}, binder)


def _assume_at_least(reader: Reader, large: Expr, small: Expr) -> None:
    if (order := reader.positive(large)) == VANISHING:
        raise UnreadableError(large, f"it can be zero, and needs to be at least {small}")
    small = folded(small)
    reader.assumed.append(relate(large, ">=", small) if large.names else relate(small, "<=", large))
    if (least := reader.positive(small)) != VANISHING:
        reader.guards.append(over(least, order))


def _assume_apart(reader: Reader, owner: Expr, upper: Expr, lower: Expr) -> bool:
    """That upper/lower stays clear above 1, and whether it is at least 2. Nobody means that by m + 1 and m."""
    shown = next((r for r in (2, MARGIN) if reader.cell.region.decide(relate(upper, ">=", r * lower))), None)
    if not shown and any(part.names & reader.varying for _, part in {*summands(upper)} & {*summands(lower)}):
        raise UnreadableError(owner, f"{lower} and {upper} may be close together")
    _assume_at_least(reader, upper, (shown or 2) * lower)
    return shown != MARGIN


class _Total:
    def __init__(self, reader: Reader, binder: Binder) -> None:
        self.reader, self.cell, self.binder = reader, reader.cell, binder
        self.is_sum, self.lower, self.upper = binder.op == "sum", binder.lower, binder.upper
        self.is_counted = self.is_sum and isinstance(self.lower, Number) and self.lower.value.denominator == 1
        if self.lower != ZERO and (self.lower == -INFINITY or reader.signed(self.lower)[0] <= 0):
            raise UnreadableError(binder, "its lower limit is not known to be positive")

    def of(self, body: Expr) -> Order:
        product = self._factors(body)
        if slopes := self._slopes(product):
            return self._geometric(body, product.coefficient, total(slopes))
        return self._of_powers(self._without_logarithm(product) or body)

    def _assume_long(self, first: Expr, *, reaching_one: bool) -> None:
        """A counted sum gets to its `first` term. Any other range has the order of its upper limit."""
        if self.is_counted:
            _assume_at_least(self.reader, self.upper, first)
            return
        is_doubled = _assume_apart(self.reader, self.binder, self.upper, self.lower)
        if reaching_one:  # so that a sum has a term
            _assume_at_least(self.reader, self.upper, ONE if is_doubled else self.lower + 1)

    def _factors(self, expr: Expr) -> Product:
        """Powers of the factors that have the index, which is right if they are positive. None of them cancels."""
        match expr:
            case _ if _INDEX not in expr.names:
                return Product(expr)
            case Apply("*" | "/" as op, (left, right)):
                first, second = self._factors(left), self._factors(right if op == "*" else right**-1)
                return Product(first.coefficient * second.coefficient, first.powers + second.powers)
            case Apply("sqrt", (base,)):
                return self._factors(base**HALF)
            case Apply("^", (base, exponent)) if exponent.names.isdisjoint({_INDEX, *self.reader.varying}):
                inner, power = self._factors(base), self.cell.read(exponent)
                has_logarithm = any(isinstance(factor, Apply) and factor.op == "log" for factor, _ in inner.powers)
                if not has_logarithm or self.cell.sign(power) >= 0:
                    return Product(inner.coefficient**exponent, tuple((f, own * power) for f, own in inner.powers))
        return Product(ONE, ((expr, UNIT),))

    def _slopes(self, product: Product) -> list[Expr]:
        """What one step of the index adds to the logarithm of each factor, if they are all geometric."""
        slopes = []
        for factor, power in product.powers:
            if not isinstance(factor, Apply) or factor.op not in ("exp", "^"):
                return []
            base, exponent = (E, *factor.args)[-2:]
            with self.reader.varying_too(_INDEX):
                expanded = expand(exponent, {_INDEX}, self.cell.read, self.reader.check_power)
            parts = [part for part in expanded if part.powers]
            if _INDEX in base.names or any(part.powers != ((_K, UNIT),) for part in parts):
                return []
            if self.is_sum and self.lower == ZERO:  # k^2/k was multiplied out as k, though it is undefined there
                self.reader.sides(substitute(exponent, {_INDEX: ZERO}))
            scale = self.cell.region.symbols.tree(power) * self.reader.log_of_base(factor, base)
            slopes += [scale * part.coefficient for part in parts]
        return slopes

    def _geometric(self, body: Expr, coefficient: Expr, slope: Expr) -> Order:
        reader = self.reader
        sign, steepness = reader.signed(slope)
        if slope.names & reader.varying and not (self.is_counted and sign <= 0):
            raise UnreadableError(self.binder, "its ratio varies, so its terms must fall and start at a whole number")
        if self.upper == INFINITY and sign >= 0:
            raise self._divergent()
        lengths = [extreme(True, [CONSTANT, over(CONSTANT, steepness)])] if sign else []
        if self.upper != INFINITY:
            self._assume_long(self.lower, reaching_one=self.is_sum)
            lengths.append(reader.positive(1 + self.upper if self.is_sum else self.upper))
        if reader.positive(coefficient) == VANISHING:
            return VANISHING
        largest = reader.positive(substitute(body, {_INDEX: self.upper if sign > 0 else self.lower}))
        return times(largest, extreme(False, lengths))

    def _without_logarithm(self, product: Product) -> Expr | None:
        """A power of log(k), or in an integral of log(c/k), counts at the end that has the weight."""
        bases = {base for base, _ in product.powers} - {_K}
        if len(bases) != 1:
            return None
        (factor,) = bases
        power, log_power = (sum((own for f, own in product.powers if f == base), NOUGHT) for base in (_K, factor))
        if factor == _LOG_K and self.lower != ZERO:
            end = self.lower if self.cell.sign(power + UNIT) < 0 else self.upper
            size = call("log", 2 + end)
            if not self.is_sum:
                _assume_at_least(self.reader, self.lower, ONE)
            if self.upper != INFINITY:
                _assume_at_least(self.reader, self.upper, as_expr(2))
        elif (radius := _radius(factor)) is not None and not self.is_sum and self.upper != INFINITY:
            end = self.upper if self.cell.sign(power + UNIT) > 0 else self.lower
            size = call("log", 1 + radius / end)
            _assume_at_least(self.reader, radius, self.upper)
        else:
            return None
        if end in (ZERO, INFINITY):
            raise self._divergent()
        tree = self.cell.region.symbols.tree
        return product.coefficient * _K ** tree(power) * size ** tree(log_power)

    def _of_powers(self, body: Expr) -> Order:
        reader = self.reader
        first = reader.positive(substitute(body, {_INDEX: ZERO})) if self.is_sum and self.lower == ZERO else VANISHING
        with reader.varying_too(_INDEX):
            weight = reader.positive(_K * body)
        if reader.ties(_INDEX):
            raise UnreadableError(self.binder, _OUTSIDE)
        if weight == VANISHING:
            return first
        lower = call("max", self.lower, 1) if self.is_sum else self.lower
        if self.upper != INFINITY:
            self._assume_long(lower, reaching_one=self.is_sum)
        weight = self._pruned(weight) if self.is_sum else weight
        for end, way in ((lower, -1), (self.upper, 1)):
            if end in (ZERO, INFINITY) and self.cell.sign(self._last_slope(weight, way)) != -way:
                raise self._divergent()
        flat = [not self.cell.sign(term.form[_INDEX]) for term in terms(weight)]
        if all(flat):
            length = reader.positive(call("log", 1 + self.upper / lower))
            return extreme(True, [first, times(_mapped(weight, {_INDEX: Form()}), length)])
        if any(flat):
            raise UnreadableError(self.binder, "its terms fall like 1 over the index on a part of its range")
        peaks = [_mapped(weight, {_INDEX: reader.single(place)}) for place in self._places(weight, lower)]
        return extreme(True, [first, *peaks])

    def _places(self, weight: Order, lower: Expr) -> list[Order]:
        """The ends of the range, and where within it two pieces meet."""
        low, high = ([] if end in (ZERO, INFINITY) else [self.reader.positive(end)] for end in (lower, self.upper))
        if all(self.cell.sign(term.form[_INDEX]) > 0 for term in terms(weight)):
            return high
        if all(self.cell.sign(term.form[_INDEX]) < 0 for term in terms(weight)):
            return low
        gaps = (one.form - other.form for one, other in combinations(terms(weight), 2))
        corners = dict.fromkeys(
            Form.of(_INDEX) - gap * (UNIT / gap[_INDEX]) for gap in gaps if self.cell.sign(gap[_INDEX])
        )
        if len(corners) > _MOST_CORNERS:
            raise UnreadableError(self.binder, f"its terms change their power in more than {_MOST_CORNERS} places")
        return [*low, *high, *(extreme(True, [*low, extreme(False, [Term(corner), *high])]) for corner in corners)]

    def _pruned(self, order: Order) -> Order:
        """Without the pieces that cannot count once the index is at least 1, such as the 1 in k + 1."""
        if isinstance(order, Term):
            return order
        kept: dict[object, Order] = {}
        for part in map(self._pruned, order.parts):
            key = part.form.at({_INDEX: Form()}) if isinstance(part, Term) else part
            rival = kept.setdefault(key, part)
            if isinstance(part, Term) and isinstance(rival, Term):
                is_steeper = self.cell.sign(part.form[_INDEX] - rival.form[_INDEX]) > 0
                kept[key] = part if is_steeper == order.largest else rival
        return extreme(order.largest, kept.values())

    def _last_slope(self, order: Order, way: int) -> Exponent:
        """The power of the index as it goes to infinity (1) or to zero (-1)."""
        if isinstance(order, Term):
            return order.form[_INDEX]
        best, *rivals = (self._last_slope(part, way) for part in order.parts)
        for rival in rivals:
            best = rival if self.cell.sign(rival - best) == (way if order.largest else -way) else best
        return best

    def _divergent(self) -> UnreadableError:
        return UnreadableError(self.binder, "it can diverge; add a condition that rules that out")


def _radius(factor: Expr) -> Expr | None:
    """The c of log(c/k) or log(1 + c/k), as in an entropy integral."""
    match factor:
        case Apply("log", (Apply("+", (Number(1), ratio)) | ratio,)) if isinstance(ratio, Apply) and ratio.op == "/":
            return ratio.args[0] if ratio.args[1] == _K and _INDEX not in ratio.args[0].names else None
    return None


def _mapped(order: Order, values: dict[str, Form], source: Expr = ONE) -> Order:
    if isinstance(order, Term):
        return Term(order.form.at(values), source)
    return extreme(order.largest, (_mapped(part, values, source) for part in order.parts))
