"""Which methods are tried on a relation that holds sums or integrals, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import islice

from proofs_check.prover import opaque
from proofs_check.prover.binders import binders_in, replaced
from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import LinearForm, linear_form, plus, times
from proofs_check.prover.prover import Level, every
from proofs_check.prover.series.bounds import bounds_on
from proofs_check.prover.series.convexity import convexity_facts
from proofs_check.prover.series.entries import with_norms_as_sums
from proofs_check.prover.series.induction import by_moving_limit
from proofs_check.prover.series.operator_sums import (
    absorbed,
    has_operator_sum,
    is_norm_of_sum,
    scalar_binders,
    sum_of_norms,
    with_constants_named,
)
from proofs_check.prover.series.rearranging import multiplied_out, nested_in, on_one_range, signs_of, through_another
from proofs_check.prover.series.solving import by_parts, by_undoing, solved_for, without_rounding
from proofs_check.prover.series.spans import Context, Estimate, Span, by_rule
from proofs_check.prover.series.termwise import gap_in_binders, is_faithful, termwise
from proofs_check.prover.series.values import value_by_sympy, value_of
from theory.language.problem import Problem
from theory.language.tree import ZERO, Apply, Binder, Expr, Name, Relation, relate, substitute, walk

MOST_BOUNDS = 10
FIRST_WORK = 120
CONVEXITY_WORK = 300


def decide(context: Context, relation: Relation) -> Proof | None:
    """Show the relation true wherever its sides are defined."""
    relation = relation.ascending()
    if has_operator_sum(relation, context.goal.kinds):
        return _with_operator_sums(context, relation)
    if not opaque.is_between_scalars(relation, context.goal.kinds):
        return None
    relation = without_rounding(context, relation)
    spans = {binder: Span.of(binder, context) for binder in binders_in(relation)}
    if not spans:
        return _from_conditions(context, relation)
    if disordered := next((binder for binder, span in spans.items() if not span.is_in_order), None):
        return _by_order_of_limits(context, relation, disordered, spans[disordered])
    if not relation.names and relation.op != "==" and (settled := _by_enclosure(context, relation)) is not None:
        return Proof("enclosure", (f"{relation} by a rigorous enclosure",)) if settled else None
    form = gap_in_binders(relation)
    return context.prover.first(
        [
            lambda: _by_signs(context, relation, spans),
            lambda: _by_naming_constants(context, relation),
            lambda: _by_merging(context, relation, spans),
            # A closed form can be harder to bound than the integral, so it first gets a short turn.
            lambda: context.prover.within(FIRST_WORK, partial(_by_values, context, relation, spans, value_of)),
            lambda: termwise(context, with_norms_as_sums(context, relation)),
            lambda: _by_aligning(context, relation, spans),
            lambda: _by_moving_limit(context, relation, form, spans),
            lambda: _by_convexity(context, with_norms_as_sums(context, relation)),
            lambda: by_undoing(context, relation),
            lambda: _by_bounds(context, relation, form, spans),
            lambda: _by_values(context, relation, spans, value_of),
            lambda: (
                _by_values(context, relation, spans, value_by_sympy)
                if relation == context.goal.relation.ascending()
                else None
            ),
            lambda: by_parts(context, relation),
            lambda: _by_multiplying_out(context, with_norms_as_sums(context, relation)),
        ]
    )


def _with_operator_sums(context: Context, relation: Relation) -> Proof | None:
    if (inside := absorbed(context, relation)) != relation:
        return by_rule("linearity", inside, context.holds(inside))
    if opaque.is_between_scalars(relation, context.goal.kinds):
        return _by_triangle_inequality(context, relation) or by_undoing(context, relation)
    form, spans = gap_in_binders(relation), {binder: Span.of(binder, context) for binder in binders_in(relation)}
    if not is_faithful(context, relation, form) or not all(span.is_in_order for span in spans.values()):
        return None
    return context.prover.first(
        [
            lambda: termwise(context, relation),
            lambda: _by_aligning(context, relation, spans),
            lambda: _by_moving_limit(context, relation, form, spans),
        ]
    )


def _by_triangle_inequality(context: Context, relation: Relation) -> Proof | None:
    form = linear_form(relation.right - relation.left, is_norm_of_sum)
    for norm, weight in form.weights.items() if relation.op in ("<", "<=") else ():
        if context.shows(weight, "<=", 0) and context.defines(bound := sum_of_norms(context, norm)):
            # The form is rebuilt, so that only the occurrences which the weight accounts for are replaced.
            parts = (times(each, bound if part == norm else part) for part, each in form.weights.items())
            larger = relate(0, relation.op, reduce(plus, parts, form.constant))
            return by_rule("triangle inequality", relate(norm, "<=", bound), context.holds(larger))
    return None


def _by_signs(context: Context, relation: Relation, spans: dict[Binder, Span]) -> Proof | None:
    """A comparison with 0, as definedness asks for, seldom needs more than the signs of the bodies."""
    has_difference = any(isinstance(side, Apply) and side.op == "-" for side in relation.children)
    if ZERO not in relation.children or relation.op == "==" or has_difference:
        return None
    if not (signs := [sign for binder, span in spans.items() for sign in signs_of(span, binder)]):
        return None
    view = opaque.scalar_view(context.goal.asking(relation, *signs))
    return by_rule("termwise bound", " and ".join(map(str, signs)), context.prover.holds(view, Level.QUICK))


def _by_naming_constants(context: Context, relation: Relation) -> Proof | None:
    """Limits and normal forms are for plain scalars, which a body is once its constant norms and traces have names."""
    kinds = context.goal.kinds
    if not any(opaque.has_operators(binder, kinds) for binder in binders_in(relation)):
        return None
    named: dict[Name, Expr] = {}
    if opaque.has_operators(plain := with_constants_named(relation, frozenset(), named), kinds):
        return None
    signs = [relate(name, op, 0) for name, term in named.items() for op in (">=", ">") if context.shows(term, op, 0)]
    return context.assuming(*signs).holds(plain)


def _by_multiplying_out(context: Context, relation: Relation) -> Proof | None:
    """With several sums, what is left once the terms that they share are written alike."""
    if sum(isinstance(part, Binder) for part in walk(relation)) < 2:
        return None
    expanded = multiplied_out(context, relation, context.fresh("i", relation))
    if expanded == relation or not context.defines(expanded):
        return None
    return by_rule("linearity", expanded, context.holds(expanded))


def _from_conditions(context: Context, relation: Relation) -> Proof | None:
    """A name that a condition bounds by a sum is replaced by that sum."""
    for condition in (each.ascending() for each in context.goal.conditions if any(binders_in(each))):
        for name, value, is_smaller in (
            (condition.left, condition.right, True),
            (condition.right, condition.left, False),
        ):
            if not isinstance(name, Name) or name.name in value.names or condition.op == "!=":
                continue
            own, other = relation.children if is_smaller else relation.children[::-1]
            chains = relation.op in ("<", "<=") and own == name and name.name not in other.names
            if (
                chains
                and opaque.is_between_scalars(condition, context.goal.kinds)
                and (proof := context.holds(substitute(relation, {name.name: value})))
            ):
                return proof
    return None


def _by_enclosure(context: Context, relation: Relation) -> bool | None:
    from numerics.certify import certify
    from numerics.evidence import Outcome

    context.prover.spend(20)
    return {Outcome.HOLDS: True, Outcome.FAILS: False}.get(certify(Problem.of([relation], [], {}), {}).outcome)


def _by_order_of_limits(context: Context, relation: Relation, binder: Binder, span: Span) -> Proof | None:
    other = ZERO if span.is_sum else -span.between(span.upper, span.lower).binder
    if not span.is_finite:
        return None if span.lower == span.upper else context.holds(replaced(relation, {binder: other}))
    ordered = relate(span.lower, "<=", span.upper + 1 if span.is_sum else span.upper)
    cases = [(ordered.negated(), replaced(relation, {binder: other}))]
    if not context.shows(ordered.left, ">", ordered.right):
        cases.append((ordered, relation))
    if not span.is_sum:
        cases[0] = relate(span.upper, "<=", span.lower), cases[0][1]
    parts = every(context.assuming(condition).holds(claim) for condition, claim in cases)
    return None if parts is None else Proof.joining("cases", [f"by cases, whether or not {ordered}"], parts)


def _using(estimates: Sequence[tuple[Relation, Estimate]], proof: Proof | None) -> Proof | None:
    if proof is None:
        return None
    lines = [f"{fact}  [{', '.join(estimate.rules)}]" for fact, estimate in estimates]
    rules = dict.fromkeys([*(rule for _, estimate in estimates for rule in estimate.rules), *proof.lemmas])
    return Proof(next(iter(rules)), (*lines, *proof.lines), tuple(rules))


def _by_values(
    context: Context, relation: Relation, spans: dict[Binder, Span], evaluate: Callable[[Span], Estimate | None]
) -> Proof | None:
    values = {
        binder: value for binder, span in spans.items() if (value := evaluate(span)) and context.defines(value.formula)
    }
    if not values:
        return None
    proof = context.holds(replaced(relation, {binder: value.formula for binder, value in values.items()}))
    return _using([(relate(binder, "==", value.formula), value) for binder, value in values.items()], proof)


def _by_merging(context: Context, relation: Relation, spans: dict[Binder, Span]) -> Proof | None:
    """Write one through another, and drop what then cancels."""
    for at, (binder, span) in enumerate(spans.items()):
        others = {**dict(list(spans.items())[at + 1 :]), **nested_in(span)}
        others |= {each: other for each, other in list(spans.items())[:at] if other.lower != span.lower}
        if (value := through_another(span, others)) is not None:
            merged = replaced(relation, {binder: value})
            form = gap_in_binders(merged)
            kept = [times(weight, part) for part, weight in form.weights.items() if context.number(weight) != 0]
            if len(kept) < len(form.weights):
                merged = relate(0, relation.op, reduce(plus, kept, form.constant))
            fact = relate(binder, "==", value)
            signs = [sign for each in binders_in(value) if each in others for sign in signs_of(others[each], each)]
            return _using([(fact, Estimate(value, ("linearity",)))], context.assuming(*signs).holds(merged))
    return None


def _by_convexity(context: Context, relation: Relation) -> Proof | None:
    """The sums of the goal, and those that its conditions speak of, become non-negative names tied by one fact."""
    relations, kinds = (relation, *context.goal.conditions), context.goal.kinds
    binders = dict.fromkeys(binder for each in relations for binder in scalar_binders(each, kinds))
    if not 2 <= len(binders) <= 4 or relation.op in ("==", "!="):
        return None
    spans = {binder: Span.of(binder, context) for binder in binders}
    for rule, fact in convexity_facts(spans):
        signs = [sign for binder, span in spans.items() for sign in signs_of(span, binder)]
        view = opaque.scalar_view(context.goal.asking(relation, fact, *signs))
        if proof := context.prover.within(CONVEXITY_WORK, partial(context.prover.holds, view)):
            return by_rule(rule, fact, proof)
    return None


def _by_moving_limit(context: Context, relation: Relation, form: LinearForm, spans: dict[Binder, Span]) -> Proof | None:
    if len(spans) != 1 or relation.op == "!=":
        return None
    ((binder, span),) = spans.items()
    isolated = solved_for(context, relation.op, form, binder)
    return by_moving_limit(span, *isolated) if isolated else None


def _by_bounds(context: Context, relation: Relation, form: LinearForm, spans: dict[Binder, Span]) -> Proof | None:
    """Bound the first sum, or else the first integral. The rest of the goal comes back here."""
    if relation.op in ("==", "!=") or not spans:
        return None
    binder = min(spans, key=lambda each: each.op != "sum")
    isolated = solved_for(context, relation.op, form, binder)
    above = isolated[0] in ("<", "<=") if isolated else binder in binders_in(relation.left)

    def attempt(estimate: Estimate) -> Proof | None:
        fact = relate(binder, "<=" if above else ">=", estimate.formula)
        if not context.defines(estimate.formula):
            return None
        if isolated:
            return _using([(fact, estimate)], context.holds(replaced(relation, {binder: estimate.formula})))
        # A name for it keeps the fact, and stops the goal from coming back to this same sum.
        name = context.fresh(binder.op, relation)
        value = _closed(context, estimate.formula)
        named = context.assuming(relate(name, fact.op, value), *signs_of(spans[binder], name))
        return _using([(fact, estimate)], named.holds(replaced(relation, {binder: name})))

    for estimate in islice(bounds_on(spans[binder], above), MOST_BOUNDS):
        if proof := context.prover.within(context.prover.remaining / 3, partial(attempt, estimate)):
            return proof
    return None


def _closed(context: Context, formula: Expr) -> Expr:
    values = {binder: value_of(Span.of(binder, context)) for binder in scalar_binders(formula, context.goal.kinds)}
    return replaced(
        formula, {binder: value.formula for binder, value in values.items() if value and context.defines(value.formula)}
    )


def _by_aligning(context: Context, relation: Relation, spans: dict[Binder, Span]) -> Proof | None:
    for values in on_one_range(spans):
        aligned = replaced(relation, values)
        if proof := termwise(context, aligned):
            return by_rule("shift of the index", aligned, proof)
    return None
