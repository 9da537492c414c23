"""Showing that a formula, as it was typed, has a value at every admissible point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theory.language.domain import alternatives
from theory.language.tree import INFINITY, Binder, Expr, Node, Relation

from . import opaque
from .goal import Goal, Proof

if TYPE_CHECKING:
    from .prover import Prover


def prove_defined(node: Node, goal: Goal, prover: Prover) -> Proof | None:
    """`node` is defined wherever the goal's conditions hold. The goal's own relation plays no part."""
    if not node.children or any(occurs(node, each) for each in goal.conditions):
        return None if node == INFINITY else Proof("definedness")
    if isinstance(node, Binder) or not opaque.is_between_scalars(node, goal.kinds):
        return prover.delegate_definedness(node, goal)
    parts = []
    for child in node.children:
        if (part := prove_defined(child, goal, prover)) is None:
            return None
        parts.append(part)
    if isinstance(node, Expr) and (options := alternatives(node)):
        if (part := _one_of(node, options, goal, prover)) is None:
            return None
        parts.append(part)
    lines = dict.fromkeys(line for part in parts for line in part.lines)
    return Proof("definedness", tuple(lines), tuple(dict.fromkeys(name for part in parts for name in part.lemmas)))


def occurs(node: Node, within: Node) -> bool:
    """Whether `node` is a part that is defined wherever the whole is."""
    if within.size <= node.size:
        return within.size == node.size and within == node
    # Not inside a sum or an integral: it may be empty, and its variable is another one.
    if isinstance(within, Binder) or not node.names <= within.names:
        return False
    return any(occurs(node, child) for child in within.children)


def _one_of(node: Expr, options: tuple[tuple[Relation, ...], ...], goal: Goal, prover: Prover) -> Proof | None:
    if any(all(prover.glance(goal.asking(need)) for need in option) for option in options):
        return Proof("definedness")
    for level in prover.levels():
        for option in options:
            if (parts := prover.all_hold([goal.asking(need) for need in option], level)) is not None:
                for need in option:
                    prover.learn(goal.asking(need))
                line = f"{node} is defined, since {' and '.join(map(str, option))}"
                return Proof("definedness", (line,), Proof.joining("", (), parts).lemmas)
    # No one alternative holds throughout. Where the first does not, the others may.
    (first, *others), *rest = options
    if rest and not others and _one_of(node, tuple(rest), goal.asking(goal.relation, first.negated()), prover):
        return Proof("definedness", (f"{node} is defined, whether or not {first}",))
    return None
