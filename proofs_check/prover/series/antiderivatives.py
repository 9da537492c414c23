"""Guesses at an antiderivative or an antidifference. The caller checks them, so SymPy may make some."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import reduce

from proofs_check.prover.algebra.derivative import derivative
from proofs_check.prover.linear_form import negative, plus, times
from proofs_check.prover.prover import every
from proofs_check.prover.series.factors import MINUS_ONE, TWO, features, multiplied, raised, separated, terms_of
from proofs_check.prover.series.spans import Span
from theory.language.tree import ONE, ZERO, Apply, Expr, call, walk
from theory.z3_reading import rational_value

MOST_PARTS = 4  # integrations by parts
LARGEST_FOR_SYMPY = 30  # nodes; its algorithms have no limit on work
_PRIMITIVES = {"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh"}


def antiderivative(span: Span, depth: int = MOST_PARTS) -> Expr | None:
    span.context.prover.spend(0.5)
    x = span.variable
    if not span.varies(span.body):
        return times(span.body, x)
    if found := _multiple(span, _primitives(span), lambda guess: derivative(guess, x.name)):
        return found
    if len(terms := terms_of(span, span.body)) > 1:
        parts = every(antiderivative(span.of_body(term), depth) for term in terms)
        return reduce(plus, parts) if parts else None
    return _by_parts(span, depth) if depth else None


def antidifference(span: Span) -> Expr | None:
    """F with F(k + 1) - F(k) equal to the term: a part of the term, or the term times one of its factors."""
    constant, found = features(span)
    if found.keys() == {"q"}:  # the table needs q != 1, but a factor 1 - q may cancel here
        return times(span.context.simplified(constant / (found["q"] - 1)), found["q"] ** span.variable)
    terms, factors = terms_of(span, span.body), separated(span, span.body)[1]
    guesses = [
        *terms[: 3 * (len(terms) > 1)],
        *(span.at(span.variable - 1, term) for term in terms[: 2 * (len(terms) > 1)]),
    ]
    if (
        all(not span.varies(exponent) and span.context.is_whole(exponent) for _, exponent in factors)
        and len(factors) > 1
    ):
        guesses += [span.body * base for base, _ in factors]
    return _multiple(span, guesses, lambda guess: span.at(span.variable + 1, guess) - guess)


def by_sympy(span: Span) -> Expr | None:
    """Gosper's algorithm for a sum; for an integral, rational functions and polynomials in sines and cosines."""
    parts = [part for part in walk(span.body) if isinstance(part, Apply) and span.varies(part)]
    allowed = ("factorial", "binomial") if span.is_sum else ("sin", "cos")
    if span.body.size > LARGEST_FOR_SYMPY or not all(_is_algebraic(span, part) or part.op in allowed for part in parts):
        return None
    if len(span.body.names) > 3 or features(span)[1].keys() <= {"s", "q"}:  # the table has these
        return None
    import sympy
    from sympy.concrete.gosper import gosper_term

    from theory.symbolic import Untranslatable, from_sympy, to_sympy

    span.context.prover.spend(60)
    try:
        body, x = (to_sympy(each, positive=span.body.names) for each in (span.body, span.variable))
        if span.is_sum:
            ratio = gosper_term(body, x)
            return None if ratio is None else from_sympy(sympy.factor(ratio * body))
        waves = sorted(body.atoms(sympy.sin, sympy.cos), key=str)
        if waves and not (body.is_polynomial(*waves) and all(wave.args[0].diff(x).is_number for wave in waves)):
            return None
        below = sympy.denom(sympy.together(body))
        if below.has(x) and (waves or any(sympy.degree(part, x) > 2 for part, _ in sympy.factor_list(below)[1])):
            return None
        return from_sympy(sympy.integrate(body, x))
    except (Untranslatable, sympy.PolynomialError):
        return None


def _is_algebraic(span: Span, part: Apply) -> bool:
    if part.op != "^":
        return part.op in ("+", "-", "*", "/", "neg")
    power = rational_value(part.args[1])
    if power is None:
        return span.is_sum and not span.varies(part.args[0]) and part.args[1] == span.variable
    return power.denominator == 1 and abs(power) <= 6


def _multiple(span: Span, guesses: Iterable[Expr], change: Callable[[Expr], Expr | None]) -> Expr | None:
    """The first guess whose change is a constant multiple of the body, scaled to fit."""
    inside = span.inside()
    for guess in guesses:
        if (found := change(guess)) is not None and inside.simplified(found) != ZERO:
            for ratio, invert in ((found / span.body, True), (span.body / found, False)):
                if not span.varies(scale := inside.simplified(ratio)) and scale != ZERO:
                    return guess / scale if invert else times(scale, guess)
    return None


def _primitives(span: Span) -> Iterator[Expr]:
    x = span.variable
    factors = separated(span, span.body)[1]
    if growing := [factor for factor in factors if span.varies(factor[1])]:
        yield multiplied(growing)
    found = features(span)[1]
    for base, exponent in [(x, found["s"])] if found.keys() == {"s"} else factors:
        if exponent == MINUS_ONE:
            yield call("log", negative(base) if span.inside().shows(base, "<", 0) else base)
        elif not span.varies(exponent):
            yield raised(base, span.context.simplified(exponent + 1))
        if isinstance(base, Apply) and base.op in _PRIMITIVES:
            yield call(_PRIMITIVES[base.op], *base.args)
    if found.get("r") == TWO and found["m"] == ONE:
        yield call("atan", times(span.context.simplified(call("sqrt", found["v"] / found["u"])), x))
    if found.get("p") == TWO:
        centred = x - found["t"] / (2 * found["a"]) if "t" in found else x
        yield call("erf", times(call("sqrt", found["a"]), centred))


def _by_parts(span: Span, depth: int) -> Expr | None:
    """Differentiate a whole power of a logarithm, or else of the variable."""
    constant, factors = separated(span, span.body)
    x, inside = span.variable, span.inside()
    whole = [(base, power) for base, power in factors if rational_value(power) in range(1, MOST_PARTS + 1)]
    logarithms = [(base, power) for base, power in whole if isinstance(base, Apply) and base.op in ("log", "atan")]
    for base, power in logarithms[:1] or [factor for factor in whole if factor[0] == x and len(factors) > 1][:1]:
        others = multiplied(factor for factor in factors if factor != (base, power))
        splits = [(raised(base, power), others)]
        if base == x and power != ONE:
            splits.insert(0, (raised(x, span.moved(power, -1)), x * others))
        for first, second in splits:
            primitive, change = antiderivative(span.of_body(second), 0), derivative(first, x.name)
            if (
                primitive
                and change
                and (rest := antiderivative(span.of_body(inside.simplified(primitive * change)), depth - 1))
            ):
                return times(constant, first * primitive - rest)
    return None
