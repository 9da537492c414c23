"""A derived formula made readable: like factors gathered, exponents in lowest terms, and no 0 or 1 left idle.

The result is equal to the formula wherever that is defined.

>>> from theory.language.parser import parse_expression
>>> print(tidied(parse_expression("2*(x^(1/b))^(b/(c - 1))*y/(4*1) - 0"), lambda expr: True))
y*x^(1/(c - 1))/2
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache

from flint import fmpz

from theory.errors import InputError
from theory.language.tree import ONE, ZERO, Apply, E, Expr, Number, Relation, Tree, as_expr, call, map_children
from theory.rates.expansion import HALF, summands
from theory.rates.exponents import NOUGHT, UNIT, Exponent, Symbols
from theory.rationals import as_fraction

_LARGEST_POWER = 64


def tidied(tree: Tree, is_positive: Callable[[Expr], bool] = lambda _: False) -> Tree:
    """A power that is not whole is spread only over what `is_positive` vouches for."""
    try:
        tidier = _Tidier(is_positive)
        return map_children(tree, tidier.tidy) if isinstance(tree, Relation) else tidier.tidy(tree)
    except (ZeroDivisionError, InputError):
        return tree


class _Tidier:
    def __init__(self, is_positive: Callable[[Expr], bool]) -> None:
        self.is_positive, self.symbols = cache(is_positive), Symbols()
        self.exponent = cache(self.symbols.read)
        self._done: dict[Expr, Expr] = {}

    def tidy(self, expr: Expr) -> Expr:
        if expr not in self._done:
            self._done[expr] = self._tidy(expr)
        return self._done[expr]

    def _tidy(self, expr: Expr) -> Expr:
        if not isinstance(expr, Apply):
            return expr
        if expr.op in ("+", "-", "neg"):
            return self._sum(expr)
        if expr.op in ("*", "/"):
            return self._written(self._factor(expr))
        if expr.op in ("^", "sqrt"):
            return self._written(map_children(expr, self.tidy))
        match plain := map_children(expr, self.tidy):
            case Apply("exp", (Number(power),)) if power in (0, 1):
                return E if power else ONE
            case Apply("exp", (Apply("neg", (Number(1),)),)):
                return ONE / E
            case Apply("log", (argument,)) if argument in (ONE, E):
                return ZERO if argument == ONE else ONE
            case Apply("log", (Apply("exp", (inner,)),)) | Apply("exp", (Apply("log", (inner,)),)):
                return inner
            case Apply("abs", (inner,)) if self.is_positive(inner):
                return inner
        return plain

    def _factor(self, expr: Expr) -> Expr:
        """Only the leaves of a run of products are tidied, so that it is gathered once, at its top."""
        is_product = isinstance(expr, Apply) and expr.op in ("*", "/")
        return map_children(expr, self._factor) if is_product else self.tidy(expr)

    def _written(self, expr: Expr) -> Expr:
        return _Product(expr, self).written()

    def _sum(self, expr: Expr) -> Expr:
        scales: dict[Expr, Fraction] = {}
        for sign, part in (pair for outer, term in summands(expr) for pair in summands(self.tidy(term), outer)):
            product = _Product(part, self)
            scale, product.scale = product.scale, Fraction(1)
            key = product.written()
            scales[key] = scales.get(key, Fraction(0)) + sign * scale
        terms = [(scale, key) for key, scale in scales.items() if scale]
        if len(terms) < 2:
            return self._written(terms[0][0] * terms[0][1]) if terms else ZERO
        common = self._common_factor(terms)
        factored = self._written(common * self._added([(scale, key / common) for scale, key in terms]))
        return min(self._added(terms), factored, key=lambda choice: len(str(choice)))

    def _added(self, terms: Sequence[tuple[Fraction, Expr]]) -> Expr:
        total: Expr | None = None
        for product in sorted((_Product(scale * key, self) for scale, key in terms), key=lambda each: each.scale < 0):
            negative, product.scale = product.scale < 0, abs(product.scale)
            term = product.written()
            total = (-term if negative else term) if total is None else total - term if negative else total + term
        return ZERO if total is None else total

    def _common_factor(self, terms: Sequence[tuple[Fraction, Expr]]) -> Expr:
        """With the common denominator, and each base at its least power where the powers differ by numbers."""
        products, common = [_Product(key, self) for _, key in terms], _Product(ONE, self)
        scales = [scale for scale, _ in terms]
        common.scale = Fraction(math.gcd(*(s.numerator for s in scales)), math.lcm(*(s.denominator for s in scales)))
        for base in dict.fromkeys(base for product in products for base in product.powers):
            powers = [product.powers.get(base, NOUGHT) for product in products]
            gaps = [gap for power in powers if (gap := (power - powers[0]).constant) is not None]
            if len(gaps) == len(powers):
                common.powers[base] = powers[0] + Exponent.of(min(gaps))
        return common.written()


class _Product:
    """A rational number times powers."""

    def __init__(self, expr: Expr, tidier: _Tidier) -> None:
        self.tidier, self.scale = tidier, Fraction(1)
        self.powers: dict[Expr, Exponent] = {}
        self._take(expr, UNIT)

    def _take(self, expr: Expr, power: Exponent) -> None:
        number, positive = power.constant, self.tidier.is_positive
        count = power.whole or 0
        whole = power.whole is not None and abs(count) <= _LARGEST_POWER
        match expr:
            case Number(value) if whole or value == 1 or (value == 0 and number is not None and number > 0):
                self.scale *= value**count if whole else value
            case Number(value) if number is not None and (root := _root(value, as_fraction(number))) is not None:
                self.scale *= root
            case Apply("neg", (operand,)) if whole:
                self._take(as_expr(-1), power)
                self._take(operand, power)
            case Apply("abs", (operand,)) if whole and count % 2 == 0:
                self._take(operand, power)
            case Apply("*" | "/" as op, (left, right)) if whole or (positive(left) and positive(right)):
                self._take(left, power)
                self._take(right, power if op == "*" else -power)
            case Apply("^" | "sqrt" as op, (base, *exponent)) if whole or op == "sqrt" or positive(base):
                self._take(base, power * self.tidier.exponent(exponent[0] if exponent else HALF))
            case _:
                self.powers[expr] = self.powers.get(expr, NOUGHT) + power

    def written(self) -> Expr:
        if not self.scale:
            return ZERO
        scale, top, bottom = self.scale, list[Expr](), list[Expr]()
        for base, power in self._grouped().items():
            below = power.constant is not None and power.constant < 0
            match base:
                case Apply("log", (Apply("/", (upper, lower)),)) if scale < 0 and power in (UNIT, -UNIT):
                    scale, base = -scale, call("log", self.tidier.tidy(lower / upper))
                case Apply("exp", (argument,)) if power != UNIT:
                    argument = self.tidier.tidy(argument * self.tidier.symbols.tree(power))
                    base, power, below = call("exp", argument), UNIT, False
            (bottom if below else top).append(self._raised(base, -power if below else power))
        top = [as_expr(abs(scale.numerator))] * (abs(scale.numerator) != 1 or not top) + top
        bottom = [as_expr(scale.denominator)] * (scale.denominator != 1) + bottom
        product = math.prod(top[1:], start=top[0])
        product = product / math.prod(bottom[1:], start=bottom[0]) if bottom else product
        return product if scale > 0 else -product

    def _grouped(self) -> dict[Expr, Exponent]:
        """Positive bases go under one symbolic power where theirs are whole multiples of it."""
        symbolic = {b: p for b, p in self.powers.items() if p.constant is None and self.tidier.is_positive(b)}
        grouped = {base: power for base, power in self.powers.items() if power and base not in symbolic}
        while symbolic:
            groups = [(shared, _multiples(symbolic, shared)) for shared in symbolic.values()]
            shared, members = max(groups, key=lambda group: (len(group[1]), sum(k > 0 for k in group[1].values())))
            if len(members) > 1 and self.tidier.is_positive(self.tidier.symbols.tree(-shared)):
                shared, members = -shared, {base: -count for base, count in members.items()}
            base = _Product(
                math.prod((base**count for base, count in members.items()), start=as_expr(1)), self.tidier
            ).written()
            grouped[base] = grouped.get(base, NOUGHT) + shared
            symbolic = {base: power for base, power in symbolic.items() if base not in members}
        return grouped

    def _raised(self, base: Expr, power: Exponent) -> Expr:
        if power == Exponent.of(Fraction(1, 2)):
            return call("sqrt", base)
        return base if power == UNIT else base ** self.tidier.symbols.tree(power)


def _multiples(powers: Mapping[Expr, Exponent], shared: Exponent) -> dict[Expr, int]:
    ratios = {base: (power / shared).whole for base, power in powers.items()}
    return {base: k for base, k in ratios.items() if k is not None and abs(k) <= 8}


def _root(value: Fraction, power: Fraction) -> Fraction | None:
    """A positive rational to a power, if that is rational."""
    if value <= 0 or max(abs(power.numerator), power.denominator) > _LARGEST_POWER:
        return None
    top, bottom = (int(fmpz(part).root(power.denominator)) for part in (value.numerator, value.denominator))
    return Fraction(top, bottom) ** power.numerator if Fraction(top, bottom) ** power.denominator == value else None
