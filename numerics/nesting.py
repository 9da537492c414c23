"""Nested sums and integrals taken apart, for readings whose cost multiplies with each level.

Wherever the result has a value, the formula has the same one. The converse fails: 0 times a divergent sum has none.

>>> from theory.language.parser import parse_expression
>>> print(unnested(parse_expression("sum(sum(2/(t^4*s), s, 1, n), t, 1, oo)")))
sum(2/t^4*sum(1/s, s, 1, n), t, 1, oo)
>>> print(unnested(parse_expression("sum(sum(2/t^4, s, 1, t), t, 1, oo)")))
sum(2/t^4*max(0, t - 1 + 1), t, 1, oo)
"""

from collections.abc import Iterator
from functools import reduce

from theory.language.tree import (
    INFINITY,
    ONE,
    Apply,
    Binder,
    Expr,
    Name,
    Number,
    call,
    has_binder,
    map_children,
)


def unnested(expr: Expr, arrays: frozenset[str] = frozenset()) -> Expr:
    """What an inner sum or integral does not vary is moved out of it. `arrays` do not commute, and stay in place."""

    def visit(part: Expr, whole: frozenset[str], inside: bool) -> Expr:
        if not has_binder(part):
            return part
        if not isinstance(part, Binder):
            return map_children(part, lambda child: visit(child, whole, inside))
        within = whole | {part.variable} if part.op == "sum" else whole - {part.variable}
        binder = Binder(part.op, visit(part.body, within, True), part.variable, part.lower, part.upper)
        return _factored(binder, whole) if inside and arrays.isdisjoint(part.names) else binder

    return visit(expr, frozenset(), False)


def _factored(binder: Binder, whole: frozenset[str]) -> Expr:
    factors = [*_factors(binder.body, divides=False)]
    fixed = [each for each in factors if binder.variable not in each[0].names]
    if varying := [each for each in factors if each not in fixed]:
        rest = Binder(binder.op, _product(varying), binder.variable, binder.lower, binder.upper)
        return _product(fixed) * rest if any(factor.names for factor, _ in fixed) else binder
    if {binder.lower, binder.upper} & {INFINITY, -INFINITY}:
        return binder
    if binder.op == "integral":
        return binder.body * (binder.upper - binder.lower)
    first, last = (
        end if _is_whole(end, whole) else call(rounding, end)
        for end, rounding in ((binder.lower, "ceil"), (binder.upper, "floor"))
    )
    return binder.body * call("max", 0, last - first + 1)


def _factors(expr: Expr, *, divides: bool) -> Iterator[tuple[Expr, bool]]:
    match expr:
        case Apply("*", (left, right)):
            yield from (*_factors(left, divides=divides), *_factors(right, divides=divides))
        case Apply("/", (above, below)) if not divides:  # a divisor's divisor must not become a plain factor
            yield from (*_factors(above, divides=False), *_factors(below, divides=True))
        case Apply("exp", (Apply("+" | "-" as op, (left, right)),)):
            for exponent in (left, right if op == "+" else -right):
                yield from _factors(call("exp", exponent), divides=divides)
        case _:
            yield expr, divides


def _product(factors: list[tuple[Expr, bool]]) -> Expr:
    above = [factor for factor, divides in factors if not divides] or [ONE]
    return reduce(Expr.__truediv__, (factor for factor, divides in factors if divides), reduce(Expr.__mul__, above))


def _is_whole(expr: Expr, whole: frozenset[str]) -> bool:
    match expr:
        case Apply("+" | "-" | "*" | "neg", operands):
            return all(_is_whole(each, whole) for each in operands)
        case Number(value):
            return value.denominator == 1
    return isinstance(expr, Name) and expr.name in whole
