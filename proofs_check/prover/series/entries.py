"""Sums over the entries of vectors, and the norms and inner products that are such sums."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_check.prover.linear_form import times
from proofs_check.prover.series.factors import TWO, separated
from proofs_check.prover.series.spans import Context, Estimate, Span
from theory.language.functions import VECTOR
from theory.language.problem import DIM
from theory.language.shapes import shape_of
from theory.language.tree import ONE, Apply, Binder, Expr, Name, Relation, call, map_children, walk


def as_norm(span: Span) -> Estimate | None:
    """A sum over all entries that is a multiple of a power of a p-norm, or of an inner product."""
    if not span.is_sum or (span.lower, span.upper) != (ONE, Name(DIM)):
        return None
    constant, factors = separated(span, span.body)
    for term, value in _candidates(span, factors):
        if span.inside().shows(span.body, "==", times(constant, term)) and span.context.defines(value):
            return Estimate(times(constant, value), ("entries",))
    return None


def _candidates(span: Span, factors: list[tuple[Expr, Expr]]) -> Iterator[tuple[Expr, Expr]]:
    entries = [part for part in walk(span.body) if isinstance(part, Apply) and part.op == "index"]
    vectors = [entry.args[0] for entry in dict.fromkeys(entries) if not span.varies(entry.args[0])]
    is_plain = all(not isinstance(base, Apply) or base.op in ("index", "abs", "+", "-") for base, _ in factors)
    if (
        not 1 <= len(vectors) <= 2
        or len(factors) > 2
        or not is_plain
        or any(span.varies(power) for _, power in factors)
    ):
        return
    first, last, power = vectors[0], vectors[-1], factors[0][1]
    yield call("index", first, span.variable) * call("index", last, span.variable), call("dot", first, last)
    for vector in (first, first - last, first + last)[: 2 * len(vectors) - 1]:
        size = call("abs", _entry(vector, span.variable))
        yield size**power, call("norm", vector, power) ** power


def with_norms_as_sums(context: Context, relation: Relation) -> Relation:
    return map_children(relation, partial(_summed, context, context.fresh("i", relation)))


def _summed(context: Context, index: Name, expr: Expr) -> Expr:
    if (term := _term_of(context, expr, index)) is not None:
        return Binder("sum", term, index.name, ONE, Name(DIM))
    return expr if isinstance(expr, Binder) else map_children(expr, partial(_summed, context, index))


def _term_of(context: Context, expr: Expr, index: Name) -> Expr | None:
    match expr:
        case Apply("dot", (left, right)):
            return _entry(left, index) * _entry(right, index)
        case Apply("^", (Apply("norm", (vector, *order)), power)) if [power] == (order or [TWO]):
            if shape_of(vector, context.goal.kinds) == VECTOR:
                return call("abs", _entry(vector, index)) ** power
        case Apply("norm", (vector, power)) if power == ONE:
            return call("abs", _entry(vector, index))
    return None


def _entry(vector: Expr, index: Name) -> Expr:
    if isinstance(vector, Apply) and vector.op in ("+", "-"):
        return call(vector.op, *(_entry(arg, index) for arg in vector.args))
    return call("index", vector, index)
