"""Guesses at how a term is built from powers of its variable. Nothing here is trusted: each use checks its guess."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import product

from proofs_check.prover.binders import replaced
from proofs_check.prover.linear_form import negative, plus, scalar_product, times
from proofs_check.prover.series.spans import Span
from theory.language.tree import ONE, ZERO, Apply, E, Expr, Number, as_expr, call, walk

Factor = tuple[Expr, Expr]  # a base and its exponent
MINUS_ONE, TWO = as_expr(-1), as_expr(2)
MOST_TERMS = 12
OTHER = "?"  # the feature of a factor that has no parameters


def factors_of(span: Span, expr: Expr, power: Expr = ONE) -> Iterator[Factor]:
    match expr if span.varies(expr) else None:
        case Apply("*", (left, right)):
            yield from (*factors_of(span, left, power), *factors_of(span, right, power))
        case Apply("/", (above, below)):
            yield from (*factors_of(span, above, power), *factors_of(span, below, negative(power)))
        case Apply("neg", (operand,)) if span.context.is_whole(power):
            yield from ((MINUS_ONE, power), *factors_of(span, operand, power))
        case Apply("sqrt", (operand,)):
            yield from factors_of(span, operand, span.context.simplified(power / 2))
        case Apply("exp", (operand,)):
            yield E, times(power, operand)
        case Apply("^", (base, exponent)) if span.varies(exponent):
            yield base, times(power, exponent)
        case Apply("^", (base, exponent)):
            yield from factors_of(span, base, span.context.simplified(times(power, exponent)))
        case _:
            yield expr, power


def raised(base: Expr, exponent: Expr) -> Expr:
    if ONE in (base, exponent) or exponent == ZERO:
        return base if exponent == ONE else ONE
    return call("exp", exponent) if base == E else 1 / base if exponent == MINUS_ONE else base**exponent


def multiplied(factors: Iterable[Factor]) -> Expr:
    return scalar_product(raised(*factor) for factor in factors)


def separated(span: Span, expr: Expr) -> tuple[Expr, list[Factor]]:
    """The constant of a product, and its other factors."""
    factors = list(factors_of(span, expr))
    varying = [factor for factor in factors if any(map(span.varies, factor))]
    return multiplied(factor for factor in factors if factor not in varying), varying


def terms_of(span: Span, expr: Expr) -> list[Expr]:
    """Multiplied out, as far as the variable goes. The terms are defined, and add up to it, wherever it is defined."""
    match expr if span.varies(expr) else None:
        case Apply("+", (left, right)):
            terms = terms_of(span, left) + terms_of(span, right)
        case Apply("-", (left, right)):
            terms = terms_of(span, left) + [negative(term) for term in terms_of(span, right)]
        case Apply("neg", (operand,)):
            terms = [negative(term) for term in terms_of(span, operand)]
        case Apply("*", (left, right)):
            terms = [times(a, b) for a, b in product(terms_of(span, left), terms_of(span, right))]
        case Apply("/", (above, below)):
            terms = [term / below for term in terms_of(span, above)]
        case Apply("^", (base, Number(power))) if power in (2, 3, 4) and len(parts := terms_of(span, base)) > 1:
            terms = (
                [reduce(times, each) for each in product(parts[:4], repeat=int(power))] if len(parts) < 4 else [expr]
            )
        case _:
            terms = [expr]
    return terms if len(terms) <= MOST_TERMS else [expr]


def powers_in(span: Span, expr: Expr) -> dict[Expr, Expr] | None:
    """The coefficient of each power of the variable, in a sum of such powers."""
    found: dict[Expr, Expr] = {}
    for term in terms_of(span, expr):
        constant, factors = separated(span, term)
        power: Expr = ZERO
        for base, exponent in factors:
            inner = (
                {ONE: ONE}
                if base == span.variable
                else powers_in(span, base)
                if len(terms_of(span, base)) > 1 and base != expr
                else None
            )
            if inner is None or len(inner) != 1 or span.varies(exponent):
                return None
            ((degree, scale),) = inner.items()
            power, constant = plus(power, times(degree, exponent)), times(constant, raised(scale, exponent))
        power = span.context.simplified(power)
        found[power] = plus(found.get(power, ZERO), constant)
    tidied = {power: span.context.simplified(constant) for power, constant in found.items()}
    return {power: constant for power, constant in tidied.items() if constant != ZERO}


def with_linear_exponents(span: Span) -> Expr:
    """The body with each q^k in an exponential lowered to a line, as in Bernoulli's inequality."""
    exponents = (part.args[0] for part in walk(span.body) if isinstance(part, Apply) and part.op == "exp")
    chords: dict[Expr, Expr] = {}
    for part in (part for exponent in exponents for part in walk(exponent)):
        if isinstance(part, Apply) and part.op == "^" and span.varies(part.args[1]) and not span.varies(part.args[0]):
            first, second = span.of_body(part).written_out(span.lower, 2)
            chords[part] = span.context.simplified(first + (span.variable - span.lower) * (second - first))
    return replaced(span.body, chords)


def features(span: Span) -> tuple[Expr, dict[str, Expr]]:
    """The body's constant, and its parameters in the notation of the table."""
    constant, factors = separated(span, span.body)
    found: dict[str, Expr] = {}
    exponent: Expr = ZERO
    tops = [base.args[0] for base, _ in factors if isinstance(base, Apply) and base.op == "binomial"]
    for base, power in factors:
        if span.varies(power):
            line = None if span.varies(base) else powers_in(span, power)
            if line is None:
                found[OTHER] = ONE
            elif not span.is_sum or line.keys() - {ZERO, ONE}:
                exponent = plus(exponent, power if base == E else call("log", base) * power)
            elif tops and line.get(ONE) == MINUS_ONE and ZERO in line:
                found["y"] = base
                constant = times(constant, raised(base, span.context.simplified(line[ZERO] - tops[0])))
            else:
                found["q"] = times(found.get("q", ONE), raised(base, line.get(ONE, ZERO)))
                constant = times(constant, raised(base, line.get(ZERO, ZERO)))
        else:
            constant = times(constant, _read_factor(span, base, power, found))
    return times(constant, _read_exponent(span, exponent, found)), {
        name: each for name, each in found.items() if (name, each) != ("s", ZERO)
    }


def _read_factor(span: Span, base: Expr, power: Expr, found: dict[str, Expr]) -> Expr:
    """Note the parameters of one factor, and return the constant that it leaves."""
    x, simplified = span.variable, span.context.simplified
    powers = powers_in(span, base) or {}
    if len(powers) == 1:
        ((degree, scale),) = powers.items()
        found["s"] = simplified(found.get("s", ZERO) + degree * power)
        return raised(scale, power)
    if len(powers) == 2 and "m" not in found:
        low, high = sorted(powers, key=lambda each: each != ZERO)
        low, high = (high, low) if span.context.shows(high, "<", low) else (low, high)
        found |= {"u": powers[low], "v": powers[high], "r": simplified(high - low), "m": negative(power)}
        found["s"] = simplified(found.get("s", ZERO) + low * power)
    elif power == MINUS_ONE and isinstance(base, Apply) and base.op == "factorial" and simplified(base.args[0]) == x:
        found["f"] = ONE
    elif power == ONE and isinstance(base, Apply) and base.op == "binomial" and base.args[1] == x:
        found["n"] = base.args[0]
    elif base in (call("log", 1 / x), -call("log", x), call("log", x)):
        found["l"] = power
        return raised(MINUS_ONE, power) if base == call("log", x) and not span.is_sum else ONE
    else:
        found[OTHER] = ONE
    return ONE


def _read_exponent(span: Span, exponent: Expr, found: dict[str, Expr]) -> Expr:
    powers = powers_in(span, exponent) or {}
    constant = raised(E, powers.pop(ZERO, ZERO))
    if powers.keys() == {ONE, TWO}:
        found["t"] = powers.pop(ONE)
    if len(powers) == 1:
        ((found["p"], scale),) = powers.items()
        found["a"] = span.context.simplified(negative(scale))
    elif exponent != ZERO:
        found[OTHER] = ONE
    return constant
