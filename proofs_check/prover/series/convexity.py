"""Hölder's and Jensen's inequalities, as facts that tie together sums or integrals over one range."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from proofs_check.prover.binders import replaced
from proofs_check.prover.linear_form import times
from proofs_check.prover.series.continuity import is_continuous, is_monotone, slope
from proofs_check.prover.series.factors import factors_of
from proofs_check.prover.series.spans import Span
from theory.language.functions import SCALAR
from theory.language.shapes import shape_of
from theory.language.tree import INFINITY, ONE, ZERO, Apply, Binder, Expr, Relation, as_expr, call, relate, walk

BODY_WORK = 200


def convexity_facts(spans: Mapping[Binder, Span]) -> Iterator[tuple[str, Relation]]:
    """Each is defined and true wherever the sums and integrals are defined."""
    pairs = [(a, b) for a, b in permutations(spans, 2) if _same_range(spans[a], spans[b]) and spans[a].is_in_order]
    for binder, other in pairs:
        yield from (("Hölder", fact) for fact in _hoelder(binder, other, spans))
    for binder, other in pairs:
        yield from (("Jensen", fact) for fact in _jensen(binder, other, spans))


def _hoelder(binder: Binder, first: Binder, spans: Mapping[Binder, Span]) -> Iterator[Relation]:
    """|f| <= g^t*h^(1 - t) on the range gives the same for their totals. On a finite range h may be 1."""
    span = spans[binder]
    inside, g = span.inside(), spans[first].at(span.variable)
    if not inside.shows(g, ">=", 0):
        return
    seconds = [
        (each, other.at(span.variable))
        for each, other in spans.items()
        if each not in (binder, first) and _same_range(span, other)
    ]
    for second, h in [*seconds, *([(span.length, ONE)] if span.is_finite else [])]:
        share = _share(span, g, h)
        if (
            span.context.shows(share * (1 - share), ">", 0)
            and inside.shows(h, ">=", 0)
            and inside.proves(relate(call("abs", span.body), "<=", g**share * h ** (1 - share)), BODY_WORK)
        ):
            yield relate(call("abs", binder), "<=", first**share * second ** (1 - share))


def _jensen(binder: Binder, other: Binder, spans: Mapping[Binder, Span]) -> Iterator[Relation]:
    """The body is f(g) for the other's body g, and f is convex or concave on the reals, or on the half that holds g."""
    span = spans[binder]
    if not span.is_finite or not span.context.shows(span.length, ">", 0):
        return
    inside, g = span.inside(), spans[other].at(span.variable)
    y = inside.fresh("y", binder, other)
    for part in dict.fromkeys(each for each in walk(span.body) if span.varies(each) and each != span.body):
        if span.varies(function := replaced(span.body, {part: y})) or part.names != g.names:
            continue
        if shape_of(part, inside.goal.kinds) != SCALAR or not inside.shows(part, "==", g):
            continue
        sign = next((op for op in (">", ">=") if inside.shows(g, op, 0)), None)
        line = replace(
            span, op="integral", body=function, variable=y, lower=ZERO if sign else -INFINITY, upper=INFINITY
        )
        if is_continuous(line, function, (sign == ">=", False)) and (change := slope(line, function)) is not None:
            for op in (">=", "<="):
                if is_monotone(line, change, op):
                    yield relate(binder, op, times(span.length, line.at(other / span.length)))


def _same_range(first: Span, second: Span) -> bool:
    return (first.op, first.lower, first.upper) == (second.op, second.lower, second.upper)


def _share(span: Span, g: Expr, h: Expr) -> Expr:
    """A guess at t, from a factor that f and g have and h has not."""

    def exponents(expr: Expr) -> dict[Expr, Expr]:
        factors = (factor for factor in factors_of(span, expr) if span.varies(factor[0]) and not span.varies(factor[1]))
        return {
            base.args[0] if isinstance(base, Apply) and base.op == "abs" else base: power for base, power in factors
        }

    ours, theirs, third = map(exponents, (span.body, g, h))
    base = next((base for base in ours if base in theirs and base not in third), None)
    return as_expr(Fraction(1, 2)) if base is None else span.context.simplified(ours[base] / theirs[base])
