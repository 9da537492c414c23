"""Case splits: on the branches of abs, min and max, and on a boundary value such as x = 0."""

from collections.abc import Iterator
from operator import is_
from typing import cast

from theory.language.tree import ZERO, Apply, Expr, Name, Relation, Tree, map_children, relate, walk
from theory.z3_reading import rational_value

from ..goal import Goal, Proof
from ..prover import Prover


def replace(tree: Tree, old: Expr, new: Expr) -> Tree:
    if tree.size <= old.size or not old.names <= tree.names:
        return cast("Tree", new) if tree.size == old.size and tree == old else tree
    changed = map_children(tree, lambda child: replace(child, old, new))
    # The same object keeps what has been worked out about it, and compares equal at once.
    return tree if all(map(is_, changed.children, tree.children)) else changed


def rewritten(goal: Goal, old: Expr, new: Expr, *assuming: Relation) -> Goal:
    """The goal with a term replaced throughout, and with further conditions in which it is not replaced."""
    conditions = (*(replace(each, old, new) for each in goal.conditions), *assuming)
    return Goal(replace(goal.relation, old, new), tuple(dict.fromkeys(conditions)), goal.kinds)


def in_cases(goal: Goal, cases: dict[Relation, Goal], prover: Prover) -> Proof | None:
    """The keys are the cases, which must cover the goal's region."""
    if (parts := prover.all_hold(cases.values())) is None:
        return None
    told = [
        Proof("", (f"if {case}, {part.lines[0]}", *part.lines[1:]) if part.lines else (), part.lemmas)
        for case, part in zip(cases, parts, strict=True)
    ]
    method = max(parts, key=lambda part: len(part.lines)).method
    return Proof.joining(method, ("by cases:",), told)


def by_branches(goal: Goal, prover: Prover) -> Proof | None:
    for term in _terms(goal):
        if isinstance(term, Apply) and term.op in ("abs", "min", "max"):
            first, *others = term.args
            second = -first if term.op == "abs" else others[0] if len(others) == 1 else Apply(term.op, tuple(others))
            chosen = Relation("<=" if term.op == "min" else ">=", first, ZERO if term.op == "abs" else second)
            branches = {chosen: first, chosen.negated(): second}
            for case, value in branches.items():
                if prover.glance(goal.asking(case)):
                    return prover.holds(rewritten(goal, term, value))
            return in_cases(goal, {case: rewritten(goal, term, to, case) for case, to in branches.items()}, prover)
    return None


def by_zero_base(goal: Goal, prover: Prover) -> Proof | None:
    """A symbolic power is an exponential only where its base is positive."""
    algebra = prover.algebra(goal)
    for term in _terms(goal):
        if isinstance(term, Apply) and term.op == "^" and rational_value(term.args[1]) is None:
            base, exponent = map(algebra.read, term.args)
            values = algebra.signs.of(base)
            if (
                not base
                and algebra.signs.of(exponent).low == 0
                and exponent
                and not algebra.signs.of(exponent).low_open
            ):
                return _zero_or_positive(goal, exponent.expr, prover)
            if base and values.low >= 0 and exponent.rational is None:
                atoms = [atom for atom, _ in algebra.as_monomial(base)[1] if not atom.range.compares("!=")]
                if atoms and atoms[0].range.low >= 0:
                    return _zero_or_positive(goal, atoms[0].expr, prover)
    return None


def by_boundary(goal: Goal, prover: Prover) -> Proof | None:
    """Take apart a closed end of a name's range, where a coefficient or an exponent may vanish."""
    region = prover.region(goal)
    for name in sorted(goal.relation.names):
        values = region.range(Name(name))
        for end, is_open, op in ((values.low, values.low_open, ">"), (values.high, values.high_open, "<")):
            if not is_open and end in (0, 1) and values.low != values.high and not region.is_integer(Name(name)):
                cases = relate(Name(name), "==", int(end)), relate(Name(name), op, int(end))
                return in_cases(goal, {case: goal.asking(goal.relation, case) for case in cases}, prover)
    return None


def _zero_or_positive(goal: Goal, term: Expr, prover: Prover) -> Proof | None:
    zero, above = relate(term, "==", 0), relate(term, ">", 0)
    if zero in goal.conditions or above in goal.conditions:
        return None
    return in_cases(goal, {case: goal.asking(goal.relation, case) for case in (zero, above)}, prover)


def _terms(goal: Goal) -> Iterator[Expr]:
    yield from walk(goal.relation)
    for condition in goal.conditions:
        yield from walk(condition)
