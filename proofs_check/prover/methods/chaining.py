"""Put premises of the form `S <= bound` into the goal, all at once, and compare what is left."""

from collections import Counter
from functools import partial

from theory.language.tree import Expr, Name, Relation

from ..algebra.trends import LARGER, SMALLER, estimate
from ..goal import Goal, Proof
from ..prover import Level, Prover
from .signs import by_normal_form, is_order


def by_chaining(goal: Goal, prover: Prover) -> Proof | None:
    """At the quick level the result must be evident; otherwise it is a goal of its own."""
    if not is_order(goal):
        return None
    for chained in dict.fromkeys(
        _chained(goal, prover, conditions) for conditions in (goal.conditions, goal.conditions[::-1])
    ):
        if chained == goal.relation.ascending():
            continue
        prover.spend(0.01 * chained.size)
        smaller = goal.asking(chained)
        part = by_normal_form(smaller, prover)
        if part is None and prover.level is Level.FULL and prover.plausible(smaller):
            part = prover.first([partial(prover.holds, _pruned(smaller))])
        if part is not None:
            return Proof.joining("chain", (f"put the bounds among the conditions into {goal.relation}:",), [part])
    return None


def by_quick_chaining(goal: Goal, prover: Prover) -> Proof | None:
    return prover.within(prover.remaining, lambda: by_chaining(goal, prover), Level.QUICK)


def _chained(goal: Goal, prover: Prover, conditions: tuple[Relation, ...]) -> Relation:
    """Of two bounds on one term, the later is used. A term that both sides share is left alone."""
    relation, region = goal.relation.ascending(), prover.region(goal)
    bounds: dict[tuple[Expr, int], Expr] = {}
    for condition in conditions:
        if condition.op in ("<", "<=", ">", ">=") and condition.left.names and condition.right.names:
            direction = LARGER if condition.op in ("<", "<=") else SMALLER
            bounds[condition.left, direction] = condition.right
            if isinstance(condition.right, Name) and not isinstance(condition.left, Name):
                bounds[condition.right, -direction] = condition.left

    def moved(side: Expr, direction: int, other: Expr) -> Expr:
        own = {key: bound for key, bound in bounds.items() if not key[0].names <= other.names}
        return estimate(side, direction, own, region)

    left = moved(relation.left, LARGER, relation.right)
    return Relation(relation.op, left, moved(relation.right, SMALLER, left))


def _pruned(goal: Goal) -> Goal:
    """Without the conditions that only bound a name which no longer matters."""
    conditions = goal.conditions
    while True:
        related = [each for each in conditions if len(each.names) > 1]
        uses = Counter(name for each in (goal.relation, *related) for name in each.names)
        idle = [each for each in related if isinstance(each.left, Name) and uses[each.left.name] == 1]
        if not idle:
            return Goal(goal.relation, conditions, goal.kinds)
        conditions = tuple(each for each in conditions if each not in idle)
