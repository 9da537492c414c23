"""Closed forms, each checked before it is returned. A closed form also shows that the sum or integral converges."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import permutations

from proofs_check.prover.binders import replaced
from proofs_check.prover.linear_form import negative, plus, sum_of, times
from proofs_check.prover.prover import every
from proofs_check.prover.series.antiderivatives import antiderivative, antidifference, by_sympy
from proofs_check.prover.series.continuity import slope, value_at_end
from proofs_check.prover.series.entries import as_norm
from proofs_check.prover.series.factors import features, powers_in, raised, terms_of
from proofs_check.prover.series.spans import Estimate, Span
from proofs_check.prover.series.table import looked_up
from theory.language.tree import INFINITY, ZERO, Apply, Expr, call, relate, walk

MOST_WRITTEN_OUT = 8
CHECK_WORK = 60


def value_of(span: Span) -> Estimate | None:
    """For a body that is defined on the range."""
    if not span.is_in_order:
        return None
    span.context.prover.spend(1)
    if span.is_finite and not span.varies(span.body):
        return Estimate(times(span.length, span.body), ("constant term",))
    if span.is_sum and span.is_finite and (count := span.context.number(span.length)) in range(MOST_WRITTEN_OUT + 1):
        return Estimate(sum_of(span.written_out(span.lower, int(count or 0))), ("written out",))
    if found := as_norm(span) or next(looked_up(span, "=="), None):
        return found
    if found := by_primitive(span, antidifference(span) if span.is_sum else antiderivative(span)):
        return found
    for pieces in _pieces(span):
        if values := every(map(value_of, pieces)):
            return added(values)
    return None


def value_by_sympy(span: Span) -> Estimate | None:
    return by_primitive(span, by_sympy(span)) if span.is_in_order else None


def added(estimates: Iterable[Estimate]) -> Estimate:
    parts = tuple(estimates)
    rules = dict.fromkeys(rule for part in parts for rule in part.rules)
    return Estimate(reduce(plus, (part.formula for part in parts)), tuple(rules))


def by_primitive(span: Span, primitive: Expr | None) -> Estimate | None:
    """The fundamental theorem of calculus, or a telescoping sum, once the guess has been checked."""
    if primitive is None:
        return None
    change = span.at(span.variable + 1, primitive) - primitive if span.is_sum else slope(span, primitive)
    if change is None or not span.inside().proves(relate(change, "==", span.body), CHECK_WORK):
        return None
    if not span.is_sum:
        first, last = (value_at_end(span, primitive, upper) for upper in (False, True))
    else:
        first = span.at(span.lower, primitive)
        last = span.at(span.moved(span.upper, 1), primitive) if span.is_finite else value_at_end(span, primitive, True)
    if first is None or last is None or not span.context.defines(value := plus(last, negative(first))):
        return None
    return Estimate(value, ("telescoping" if span.is_sum else "antiderivative",))


def _pieces(span: Span) -> Iterator[list[Span]]:
    """Ways to write it as a total of simpler ones."""
    x = span.variable
    if span.simpler:
        yield [span.simpler]
    if len(terms := terms_of(span, span.body)) > 1:
        yield [span.of_body(term) for term in terms]
    if span.is_sum:
        return
    if span.lower == -INFINITY and span.upper == INFINITY:
        half = span.between(ZERO, INFINITY)
        yield [half.of_body(half.inside().simplified(span.at(point))) for point in (x, -x)]
    elif span.lower == -INFINITY:
        half = span.between(negative(span.upper), INFINITY)
        yield [half.of_body(half.inside().simplified(span.at(-x)))]
    corners = (part for part in walk(span.body) if isinstance(part, Apply) and span.varies(part))
    if corner := next((part for part in corners if part.op in ("min", "max", "abs") and len(part.args) <= 2), None):
        yield from _at_corner(span, corner)


def _at_corner(span: Span, corner: Apply) -> Iterator[list[Span]]:
    """Cut the interval where the branches of a `min`, `max` or `abs` cross."""
    branches = (corner.args[0], negative(corner.args[0])) if corner.op == "abs" else corner.args

    def resolved(piece: Span) -> Span | None:
        if piece.is_in_order:
            for chosen, other in permutations(branches):
                if piece.inside().proves(relate(chosen, "<=" if corner.op == "min" else ">=", other)):
                    return piece.of_body(replaced(piece.body, {corner: chosen}))
        return None

    if whole := resolved(span):
        yield [whole]
    elif (
        (point := _crossing(span, *branches)) is not None
        and span.context.defines(point)
        and (pieces := every(resolved(span.between(*ends)) for ends in ((span.lower, point), (point, span.upper))))
    ):
        yield pieces


def _crossing(span: Span, first: Expr, second: Expr) -> Expr | None:
    powers = powers_in(span, first - second) or {}
    if len(powers) == 1:
        return ZERO
    if len(powers) == 2:
        (low, a), (high, b) = sorted(powers.items(), key=lambda item: item[0] != ZERO)
        return raised(span.context.simplified(-a / b), span.context.simplified(1 / (high - low)))
    constant, found = features(span.of_body(first / second))
    if found.keys() == {"a", "p"}:
        return raised(
            span.context.simplified(call("log", constant) / found["a"]), span.context.simplified(1 / found["p"])
        )
    return None
