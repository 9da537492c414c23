"""Bounds on a sum or an integral whose range is in order. A bound may itself hold a simpler sum or integral."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from proofs_check.prover.binders import replaced
from proofs_check.prover.linear_form import plus, sum_of, times
from proofs_check.prover.series.continuity import is_continuous, is_monotone, slope
from proofs_check.prover.series.factors import multiplied, separated, terms_of, with_linear_exponents
from proofs_check.prover.series.operator_sums import larger_norms
from proofs_check.prover.series.spans import Estimate, Span, is_endless
from proofs_check.prover.series.table import looked_up
from theory.language.problem import DIM
from theory.language.tree import INFINITY, MIRRORED, ONE, ZERO, Apply, Expr, Name, Number, call, relate, walk

HALF = Fraction(1, 2)
_NORMS = ("norm", "hsnorm")
HEADS = (0, 1, 2, 4)  # how many first terms are kept as they are


def bounds_on(span: Span, above: bool) -> Iterator[Estimate]:
    """Each is a bound wherever it is defined."""
    yield from _by_enclosure(span, above)
    if span.simpler:
        yield Estimate(span.simpler.binder, ("normal form",))
    # No other bound can read the norm of a product that moves with the variable.
    has_norms = any(isinstance(base, Apply) and base.op in _NORMS for base, _ in separated(span, span.body)[1])
    if above and has_norms:
        yield from _by_larger_body(span)
    if above:
        yield from looked_up(span, "<=")
    if span.is_sum and Name(DIM) != span.upper:
        yield from _by_integral(span, above)
    if span.inside().proves(relate(span.body, ">=", 0), 30):
        yield from _by_range(span, above)
    yield from _by_extreme_term(span, above)
    if above and not has_norms:
        yield from _by_larger_body(span)


def _by_enclosure(span: Span, above: bool) -> Iterator[Estimate]:
    constant, factors = separated(span, span.body)
    closed = span.of_body(multiplied(factors))
    if closed.binder.names or not span.context.shows(constant, ">=", 0):
        return
    if span.inside().shows(span.body, "==", times(constant, closed.body)):
        from numerics.certify import enclose
        from numerics.rigorous.reals import unique_integer

        span.context.prover.spend(20)
        if (ball := enclose(closed.binder, {})) is not None and ball.is_finite() and abs(ball) < 10**100:
            # Rounded outwards to twelve places, so that the proof stays readable.
            scaled = (ball * 10**12).upper().ceil() if above else (ball * 10**12).lower().floor()
            if (whole := unique_integer(scaled)) is not None:
                yield Estimate(times(constant, Number(Fraction(whole, 10**12))), ("enclosure",))


def _by_integral(span: Span, above: bool) -> Iterator[Estimate]:
    """Compare the sum, after its first few terms, with an integral."""
    for count in HEADS:
        rest = span.between(span.moved(span.lower, count), span.upper)
        if not rest.is_in_order or (count > 1 and span.lower.names):
            return
        for formula, rule in _integrals(rest, above):
            yield Estimate(reduce(plus, [*span.written_out(span.lower, count), formula]), (rule,))


def _integrals(span: Span, above: bool) -> Iterator[tuple[Expr, str]]:
    def stretched(before: Fraction | int, after: Fraction | int) -> Span:
        return span.between(span.moved(span.lower, -before), span.moved(span.upper, after), "integral")

    # The term at k against the integral from k - 1 to k, and from k to k + 1.
    for line, closed, op in ((stretched(1, 0), (False, True), "<="), (stretched(0, 1), (True, False), ">=")):
        if is_continuous(line, span.body, closed) and is_monotone(line, span.body, op if above else MIRRORED[op]):
            yield line.binder, "integral comparison"
    line = stretched(HALF, HALF)
    if (change := slope(line, span.body)) is not None and is_monotone(line, change, ">=" if above else "<="):
        yield line.binder, "midpoint rule"
    line = stretched(0, 0)
    if (
        line.is_in_order
        and is_continuous(line, span.body, (True, True))
        and (change := slope(line, span.body))
        and is_monotone(line, change, "<=" if above else ">=")
    ):
        # The terms of a convergent series tend to 0.
        ends = [span.at(end) / 2 for end in (span.lower, span.upper) if not is_endless(end)]
        yield sum_of([line.binder, *ends]), "trapezoid rule"


def _by_range(span: Span, above: bool) -> Iterator[Estimate]:
    """A body that is not negative gives more over a longer range."""
    if not above:
        for count in (1, 2) if span.is_sum else ():
            if span.between(span.moved(span.lower, count), span.upper).is_in_order:
                yield Estimate(reduce(plus, span.written_out(span.lower, count)), ("non-negative terms",))
        yield Estimate(ZERO, ("non-negative terms",))
        return
    tops = [part.args[0] for part in walk(span.body) if isinstance(part, Apply) and part.op == "binomial"]
    longer: list[tuple[Expr, Expr]] = (
        [(span.lower, INFINITY)] if span.upper != INFINITY and not tops and Name(DIM) != span.upper else []
    )
    longer += [(ZERO, top) for top in tops[:1] if span.is_sum and not span.varies(top) and span.context.is_whole(top)]
    if span.lower.names:
        longer += [(start, span.upper) for start in (ONE, ZERO)]
    for lower, upper in longer:
        wide = span.between(lower, upper)
        pairs = [(a, b) for a, b in ((lower, span.lower), (span.upper, upper)) if a != b and b != INFINITY]
        if (
            wide != span
            and all(not is_endless(a) and not is_endless(b) and span.context.shows(a, "<=", b) for a, b in pairs)
            and wide.inside().proves(relate(span.body, ">=", 0), 30)
        ):
            yield Estimate(wide.binder, ("non-negative terms",))


def _by_extreme_term(span: Span, above: bool) -> Iterator[Estimate]:
    for end in (span.lower, span.upper) if span.is_finite else ():
        if span.inside().proves(relate(span.body, "<=" if above else ">=", span.at(end)), 40):
            yield Estimate(times(span.length, span.at(end)), ("termwise bound",))


def _by_larger_body(span: Span) -> Iterator[Estimate]:
    for body in larger_bodies(span):
        if span.inside().proves(relate(span.body, "<=", body)):
            yield Estimate(span.of_body(body).binder, ("termwise bound",))
    constant, factors = separated(span, span.body)
    if len(factors) == 1 and span.is_finite and not span.varies(power := factors[0][1]):
        base, inside = factors[0][0], span.inside()
        if (
            span.context.shows(power * (1 - power), ">", 0)
            and span.context.shows(constant, ">=", 0)
            and inside.shows(base, ">=", 0)
            and inside.shows(span.body, "==", constant * base**power)
        ):
            mean = span.length ** (1 - power) * span.of_body(base).binder ** power
            yield Estimate(times(constant, mean), ("Jensen",))


def larger_bodies(span: Span) -> Iterator[Expr]:
    """Guesses: one term of a denominator in place of all, a branch of a `min`, 1 for a wave, sizes for entries."""
    if span.is_sum and (lowered := with_linear_exponents(span)) != span.body:
        yield lowered
    for base, power in separated(span, span.body)[1]:
        terms = terms_of(span, base)
        if len(terms) == 2 and not span.varies(power) and span.context.shows(power, "<", 0):
            options = [replaced(span.body, {base: term}) for term in terms]
            yield from [call("min", *options)] * (not span.is_sum)
            yield from options
        elif isinstance(base, Apply) and base.op in ("min", "sin", "cos", "floor"):
            yield from (
                replaced(span.body, {base: each}) for each in ((ONE,) if base.op in ("sin", "cos") else base.args)
            )
        elif isinstance(base, Apply) and base.op == "index" and power == ONE:
            yield replaced(span.body, {base: call("abs", base)})
        elif isinstance(base, Apply) and base.op in _NORMS and len(base.args) == 1:
            yield from (replaced(span.body, {base: each}) for each in larger_norms(span, base))
