"""Proofs about sums and integrals. A closed form is checked before it is used, whoever guessed it.

>>> from proofs_check.prover import prove
>>> from theory.language.parser import parse_problem
>>> prove(parse_problem("sum(k*q^k, k, 1, oo) == q/(1 - q)^2", given=["0 <= q < 1"])).lemmas
('geometric series',)
"""

from __future__ import annotations

from proofs_check.prover.goal import Goal, Proof
from proofs_check.prover.prover import Prover
from proofs_check.prover.series.convergence import has_value
from proofs_check.prover.series.operator_sums import sum_of_norms
from proofs_check.prover.series.relations import decide
from proofs_check.prover.series.spans import Context, Span, is_endless
from theory.language.functions import SCALAR
from theory.language.shapes import shape_of
from theory.language.tree import Binder, Node, call

MOST_WORK = 2000


def prove_goal(goal: Goal, prover: Prover) -> Proof | None:
    """The relation is true wherever the conditions hold and its sides are defined."""
    return prover.within(MOST_WORK, lambda: decide(Context(goal, prover), goal.relation))


def prove_defined(node: Node, goal: Goal, prover: Prover) -> Proof | None:
    """A sum or an integral, and everything in it, is defined wherever the conditions hold."""
    assert isinstance(node, Binder)
    context = Context(goal, prover)
    if not all(is_endless(limit) or context.defines(limit) for limit in (node.lower, node.upper)):
        return None
    span = Span.of(node, context)
    if shape_of(node, goal.kinds) != SCALAR:
        if not span.inside().defines(span.body):
            return None
        from proofs_check.prover.operators import prove_convergent

        if span.is_finite:
            return Proof("definedness")
        if proof := prove_convergent(node, goal, prover):
            return proof
        is_absolute = has_value(Span.of(sum_of_norms(context, call("norm", node)), context))
        return Proof("definedness", (f"{node} converges in norm",)) if is_absolute else None
    if not has_value(span) and (node.names or not _is_enclosed(node, prover)):
        return None
    return Proof("definedness", () if span.is_sum and span.is_finite else (f"{node} converges",))


def _is_enclosed(binder: Binder, prover: Prover) -> bool:
    from numerics.certify import enclose

    prover.spend(20)
    return enclose(binder, {}) is not None
