"""A sum or an integral written through others: as a multiple, on a longer range, rescaled, or term by term."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice, product

from proofs_check.prover.binders import replaced
from proofs_check.prover.linear_form import plus, sum_of, times
from proofs_check.prover.prover import every
from proofs_check.prover.series.factors import Factor, features, multiplied, raised, separated, terms_of
from proofs_check.prover.series.operator_sums import scalar_binders
from proofs_check.prover.series.spans import Context, Span, is_endless
from theory.language.tree import ONE, ZERO, Apply, Binder, Expr, Name, Relation, Tree, relate

BODY_WORK = 50
MOST_PEELED = 3


def through_another(span: Span, others: Mapping[Binder, Span]) -> Expr | None:
    """Its value as a multiple of another, or as another plus the piece of the range that it has besides."""
    for binder, other in others.items():
        if other.op == span.op and other.is_in_order:
            for method in (_as_multiple, _as_longer, _as_rescaled):
                if (value := method(span, other, binder)) is not None:
                    return value
    return None


def on_one_range(spans: Mapping[Binder, Span]) -> Iterator[dict[Expr, Expr]]:
    """Values for sums in order whose limits differ by a few steps: each on the shortest range, and its other terms."""
    if (
        not all(span.is_sum for span in spans.values())
        or len({(each.lower, each.upper) for each in spans.values()}) < 2
    ):
        return
    seen = []
    for model, choice in product(spans.values(), range(3)):
        values = every(_on_range_of(span, model, choice) for span in spans.values())
        if values and values not in seen:
            seen.append(values)
            yield dict(zip(spans, values, strict=True))


def _on_range_of(span: Span, model: Span, choice: int) -> Expr | None:
    """The index stays as it is, or is shifted so that the first terms meet, or the last ones."""
    below = span.context.number(model.lower - span.lower)
    if span.is_finite != model.is_finite or below is None:
        return None
    if (above := span.context.number(span.upper - model.upper) if span.is_finite else 0) is None:
        return None
    shift = (0, -below, above)[choice]
    head, tail = below + shift, above - shift if span.is_finite else 0
    if not (0 <= head <= MOST_PEELED and 0 <= tail <= MOST_PEELED):
        return None
    middle = span.of_body(span.at(span.moved(span.variable, shift))).between(model.lower, model.upper).binder
    last = span.written_out(span.moved(span.upper, 1 - tail), int(tail))
    return sum_of([*span.written_out(span.lower, int(head)), middle, *last])


def nested_in(span: Span) -> dict[Binder, Span]:
    """The sums in the body that do not depend on the variable, and have values by themselves."""
    context = span.context
    inner = scalar_binders(span.body, context.goal.kinds)
    return {each: Span.of(each, context) for each in inner if not span.varies(each) and context.defines(each)}


def signs_of(span: Span, name: Expr) -> Iterator[Relation]:
    """The sign that the body gives to the total, which `name` stands for, if the range is in order."""
    if not span.is_in_order:
        return
    has_terms = not span.is_finite or span.context.shows(span.length, ">", 0)
    ops = (">", ">=") if has_terms else (">=",)
    yield from islice((relate(name, op, 0) for op in ops if span.inside().shows(span.body, op, 0)), 1)


def multiplied_out(context: Context, tree: Tree, variable: Name) -> Tree:
    """Each sum or integral as a combination of those of plain products, all in a variable that nothing else uses.

    The value is the same wherever the result is defined.
    """
    binders = scalar_binders(tree, context.goal.kinds)
    return replaced(tree, {binder: _term_by_term(context, binder, variable) for binder in binders})


def _term_by_term(context: Context, binder: Binder, variable: Name) -> Expr:
    span = Span.of(binder, context)
    products = (separated(span, term) for term in terms_of(span, span.body))
    terms = [(constant, _product(span, factors)) for constant, factors in products]
    if not span.is_in_order or not span.inside().shows(span.body, "==", sum_of(times(*term) for term in terms)):
        return binder

    def total(body: Expr) -> Expr:
        if body == ONE and span.is_finite:
            return span.length
        return Binder(span.op, span.at(variable, body), variable.name, span.lower, span.upper)

    return sum_of(times(multiplied_out(context, constant, variable), total(body)) for constant, body in terms)


def _product(span: Span, factors: list[Factor]) -> Expr:
    """A guess at one spelling for equal products."""
    powers: dict[Expr, Expr] = {}
    for base, power in factors:
        is_even = span.context.number(power) in (2, 4)
        base = base.args[0] if is_even and isinstance(base, Apply) and base.op == "abs" else base
        powers[base] = span.context.simplified(plus(powers.get(base, ZERO), power))
    return multiplied(sorted(powers.items(), key=lambda factor: str(factor[0])))


def _as_multiple(span: Span, other: Span, binder: Binder) -> Expr | None:
    if (other.lower, other.upper) != (span.lower, span.upper):
        return None
    ours, theirs = (separated(each, each.body)[0] for each in (span, other))
    scale = ours if theirs == ONE else ours / theirs
    inside = span.inside().assuming(*signs_of(other, binder))
    equation = relate(span.body, "==", times(scale, other.at(span.variable)))
    return times(scale, binder) if span.context.defines(scale) and inside.proves(equation, BODY_WORK) else None


def _as_longer(span: Span, other: Span, binder: Binder) -> Expr | None:
    if other.upper != span.upper or other.lower == span.lower or is_endless(other.lower):
        return None
    head = span.between(span.lower, span.moved(other.lower, -span.is_sum))
    shared = span.between(other.lower, span.upper).inside()
    is_same = head.is_in_order and shared.shows(span.body, "==", other.at(span.variable))
    return plus(head.binder, binder) if is_same else None


def _as_rescaled(span: Span, other: Span, binder: Binder) -> Expr | None:
    """The other's variable is a positive multiple of this one's."""
    context, inside = span.context, span.inside()
    ends = (span.lower, other.lower), (span.upper, other.upper)
    if span.is_sum or any(a != b and (is_endless(a) or is_endless(b)) for a, b in ends):
        return None
    for rate in dict.fromkeys(map(context.simplified, _rates(span, other))):
        if rate == ONE or span.varies(rate) or other.varies(rate) or not context.shows(rate, ">", 0):
            continue
        if all(is_endless(a) or context.shows(rate * a, "==", b) for a, b in ends):
            model = other.at(rate * span.variable)
            scale = inside.simplified(span.body / model)
            is_constant = not span.varies(scale) and context.defines(scale)
            if is_constant and inside.proves(relate(span.body, "==", scale * model), BODY_WORK):
                return scale / rate * binder
    return None


def _rates(span: Span, other: Span) -> Iterator[Expr]:
    """Guesses at that multiple: from the limits, from an exponent, and from a sum of two powers."""
    for ours, theirs in ((span.lower, other.lower), (span.upper, other.upper)):
        if ours != ZERO and not is_endless(ours):
            yield theirs / ours
    first, second = features(span)[1], features(other)[1]
    if "a" in first and "a" in second:
        yield raised(first["a"] / second["a"], 1 / first["p"])
    if "v" in first and "v" in second:
        yield raised(first["v"] * second["u"] / (first["u"] * second["v"]), 1 / first["r"])
