"""Sums or integrals over one range are compared body by body, with the rest spread evenly over the range."""

from __future__ import annotations

from functools import reduce

from proofs_check.prover import opaque
from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import LinearForm, linear_form, plus, times
from proofs_check.prover.series.spans import Context, Span, by_rule, weak
from theory.language.tree import ZERO, Binder, Number, Relation, relate


def gap_in_binders(relation: Relation) -> LinearForm:
    """The right side less the left, as a combination of its sums and integrals."""
    return linear_form(relation.right - relation.left, lambda part: isinstance(part, Binder))


def is_faithful(context: Context, relation: Relation, form: LinearForm) -> bool:
    """Between matrices a weight other than a number may be a matrix, and a linear form forgets on which side it was."""
    has_numbers = all(isinstance(weight, Number) for weight in form.weights.values())
    return has_numbers or opaque.is_between_scalars(relation, context.goal.kinds)


def termwise(context: Context, relation: Relation) -> Proof | None:
    form = gap_in_binders(relation)
    binders = [part for part in form.weights if isinstance(part, Binder)]
    if relation.op == "!=" or len({(each.op, each.lower, each.upper) for each in binders}) != 1:
        return None
    if not is_faithful(context, relation, form):
        return None
    variable = context.fresh(binders[0].variable, relation)
    spans = [Span.of(each, context) for each in binders]
    span = Span(context, spans[0].op, ZERO, variable, spans[0].lower, spans[0].upper)
    gap = reduce(
        plus, (times(form.weights[binder], each.at(variable)) for binder, each in zip(binders, spans, strict=True))
    )
    has_length = span.is_in_order and (not span.is_finite or context.shows(span.length, ">", 0))
    options = []
    if span.is_in_order and context.shows(0, relation.op, form.constant):
        options.append(relate(0, weak(relation.op), gap))
    elif has_length and context.shows(0, weak(relation.op), form.constant):
        options.append(relate(0, relation.op, gap))
    if span.is_finite and form.constant != ZERO and (has_length or (span.is_in_order and relation.op != "<")):
        empty = has_length or context.assuming(relate(span.length, "==", 0)).shows(0, weak(relation.op), form.constant)
        options += [relate(0, relation.op, gap + form.constant / span.length)] if empty else []
    for need in options:
        if proof := span.inside().proves(need, 300):
            return by_rule("termwise bound", f"{need} throughout the range", proof)
    return None
