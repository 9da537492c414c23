"""Proofs about vectors and matrices that hold in every dimension. No matrix is ever written out in entries.

>>> from proofs_check.prover import prove
>>> from theory.language.parser import parse_problem
>>> prove(parse_problem("inv(B) <= inv(A)", given=["A, B: pd", "A <= B"])).lemmas
('antitone inverse',)
"""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.prover import definedness
from proofs_check.prover.binders import binders_in, replaced
from proofs_check.prover.goal import Goal, Proof
from proofs_check.prover.opaque import has_operators
from proofs_check.prover.operators.closing import note_order, note_signs
from proofs_check.prover.operators.domains import has_needs, needs_met
from proofs_check.prover.operators.geometric import geometric_value
from proofs_check.prover.operators.relations import decide
from proofs_check.prover.operators.setting import Setting, in_sequence
from proofs_check.prover.prover import Prover, every
from theory.language.functions import SCALAR
from theory.language.tree import INFINITY, Apply, Binder, Node, Relation

MOST_WORK = 1200


def prove_goal(goal: Goal, prover: Prover) -> Proof | None:
    """The relation is true wherever the conditions hold and its sides are defined."""
    if goal.relation.left == goal.relation.right and goal.relation.op in ("==", "<=", ">="):
        return Proof("operator algebra", (f"the sides of {goal.relation} are the same",))
    mentioned = [each for each in goal.conditions if not each.names.isdisjoint(goal.relation.names)]
    if not any(has_operators(each, goal.kinds) for each in (goal.relation, *mentioned)):
        return None
    return _in_setting(goal, prover, lambda setting: _with_sums_evaluated(setting, goal.relation))


def prove_convergent(series: Binder, goal: Goal, prover: Prover) -> Proof | None:
    """An infinite sum of vectors or matrices, whose terms are defined, has a value."""
    return _in_setting(goal, prover, lambda setting: (found := geometric_value(setting, series)) and found[1])


def prove_defined(node: Node, goal: Goal, prover: Prover) -> Proof | None:
    """A node with vector or matrix operands, and everything in it, is defined wherever the conditions hold."""
    parts = every(definedness.prove_defined(child, goal, prover) for child in node.children if child != INFINITY)
    if parts is None:
        return None
    if isinstance(node, Apply | Relation) and has_needs(node):
        if (proof := _in_setting(goal, prover, lambda setting: needs_met(setting, node))) is None:
            return None
        parts += [Proof.joining("", [f"{node} is defined:"], [proof])] if proof.lemmas else []
    return in_sequence("definedness", parts)


def _with_sums_evaluated(setting: Setting, relation: Relation) -> Proof | None:
    sums = (binder for binder in binders_in(relation) if setting.shape(binder) != SCALAR)
    found = {binder: value for binder in sums if (value := geometric_value(setting, binder))}
    evaluated = replaced(relation, {binder: value for binder, (value, _) in found.items()})
    proof = decide(setting, setting.prepared(evaluated))
    return proof and in_sequence(proof.method, [*(why for _, why in found.values()), proof])


def _in_setting(goal: Goal, prover: Prover, task: Callable[[Setting], Proof | None]) -> Proof | None:
    def run() -> Proof | None:
        setting = Setting(goal, prover, decide)
        note_order(setting)
        note_signs(setting, setting.known)
        return task(setting)

    return prover.within(MOST_WORK, run)
