"""A bound that moves with a limit, read as a sum or an integral of its own changes: induction, or differentiation."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import negative, plus, sum_of
from proofs_check.prover.series.continuity import slope, value_at_end
from proofs_check.prover.series.factors import powers_in
from proofs_check.prover.series.spans import Span, by_rule, weak
from theory.language.tree import ONE, ZERO, Expr, relate, substitute

STEP_WORK = 500
BASES = (0, 1, 2, 3)  # terms in the base case


def by_moving_limit(span: Span, op: str, bound: Expr) -> Proof | None:
    """Show `span op bound`, for a range that is in order.

    The bound is written as G at the moving limit. The body is compared with the changes of G, and G with 0 at the
    other limit. Whatever else mentions the limit's names is held fixed, so the conditions stay as they are.
    """
    for upper in (True, False):
        end = span.upper if upper else span.lower
        for moving in _as_function(span, end, bound):
            method = _differentiation if not span.is_sum else _induction if upper else _tail
            if span.context.shows(span.at(end, moving), "==", bound) and (proof := method(span, op, moving, upper)):
                return proof
    return None


def _as_function(span: Span, end: Expr, bound: Expr) -> Iterator[Expr]:
    for name in sorted(end.names & bound.names):
        line = powers_in(span, substitute(end, {name: span.variable})) or {}
        if line.keys() - {ZERO} == {ONE}:
            inverse = plus(span.variable, negative(line.get(ZERO, ZERO)))
            yield substitute(bound, {name: inverse if line[ONE] == ONE else inverse / line[ONE]})


def _differentiation(span: Span, op: str, moving: Expr, upper: bool) -> Proof | None:
    change, anchor = slope(span, moving), value_at_end(span, moving, not upper)
    if (
        change is None
        or anchor is None
        or value_at_end(span, moving, upper) != span.at(span.upper if upper else span.lower, moving)
    ):
        return None
    is_proper = not span.is_finite or span.context.shows(span.lower, "<", span.upper)
    needs = relate(span.body, op if is_proper else weak(op), change if upper else -change)
    start = relate(0, weak(op) if is_proper else op, anchor)
    if (base := span.context.proves(start)) and (step := span.inside().proves(needs, STEP_WORK)):
        return by_rule(
            "differentiation in a limit", f"{needs} inside the range, and {start} at its other end", base, step
        )
    return None


def _induction(span: Span, op: str, moving: Expr, upper: bool) -> Proof | None:
    needs = relate(span.body, weak(op), moving - span.at(span.variable - 1, moving))
    for count in BASES:
        last = span.moved(span.lower, count - 1)
        rest = span.between(span.moved(span.lower, count), span.upper)
        start = relate(sum_of(span.written_out(span.lower, count)), op, span.at(last, moving))
        if (base := span.context.proves(start)) is None:
            if count and not rest.is_in_order:
                return None
            continue
        if step := rest.inside().proves(needs, STEP_WORK):
            # Sums that stop before the base case are checked one by one.
            for shorter in range(count):
                short = relate(
                    sum_of(span.written_out(span.lower, shorter)),
                    op,
                    span.at(span.moved(span.lower, shorter - 1), moving),
                )
                if not span.context.shows(
                    span.moved(span.lower, shorter), "<=", span.upper
                ) and not span.context.proves(short):
                    return None
            return by_rule("induction", f"{start}, and {needs} from then on", base, step)
    return None


def _tail(span: Span, op: str, moving: Expr, upper: bool) -> Proof | None:
    anchor = span.at(span.upper + 1, moving) if span.is_finite else value_at_end(span, moving, True)
    if anchor is None:
        return None
    needs = relate(span.body, weak(op) if span.is_finite else op, moving - span.at(span.variable + 1, moving))
    start = relate(0, op if span.is_finite else weak(op), anchor)
    if (base := span.context.proves(start)) and (step := span.inside().proves(needs, STEP_WORK)):
        return by_rule("telescoping", f"{needs} for every term, and {start} at the end", base, step)
    return None
