"""Goals with sums, integrals, vectors or matrices, as the scalar methods see them.

Each scalar-valued term that has them, such as norm(A), becomes a free real name spelt like the term. Conditions between
matrices are dropped. What is proved of the scalar goal therefore holds of the original.
"""

from typing import cast

from theory.language.functions import SCALAR
from theory.language.problem import DIM, Kind, Kinds
from theory.language.shapes import shape_of
from theory.language.tree import (
    INFINITY,
    Apply,
    Binder,
    Expr,
    Name,
    Node,
    Relation,
    Tree,
    has_binder,
    map_children,
    relate,
    substitute,
)

from .goal import Goal


def has_operators(node: Node, kinds: Kinds) -> bool:
    return any(kinds[name].shape != SCALAR for name in node.names if name in kinds)


def is_plain(node: Node, kinds: Kinds) -> bool:
    return not has_operators(node, kinds) and not has_binder(node)


def has_scalar_operands(node: Node, kinds: Kinds) -> bool:
    return all(child != INFINITY and shape_of(child, kinds) == SCALAR for child in node.children)


def is_opaque(expr: Expr, kinds: Kinds) -> bool:
    return isinstance(expr, Binder) or (has_operators(expr, kinds) and not has_scalar_operands(expr, kinds))


def scalar_view(goal: Goal) -> Goal:
    """The goal's own relation must be between scalars."""
    facts = [relate(Name(DIM), ">=", 1)] if any(kind.shape != SCALAR for kind in goal.kinds.values()) else []

    def view(relation: Relation) -> Relation:
        return relation if is_plain(relation, goal.kinds) else _hidden(relation, goal.kinds, facts)

    relation = view(goal.relation)
    conditions = [view(each) for each in goal.conditions if is_between_scalars(each, goal.kinds)]
    kinds = {name: kind for name, kind in goal.kinds.items() if kind is Kind.INTEGER}
    return Goal(relation, tuple(dict.fromkeys(conditions + facts)), kinds)


def _hidden(tree: Tree, kinds: Kinds, facts: list[Relation]) -> Tree:
    if not isinstance(tree, Expr) or not is_opaque(tree, kinds):
        return tree if is_plain(tree, kinds) else map_children(tree, lambda child: _hidden(child, kinds, facts))
    name = Name(str(tree))
    if isinstance(tree, Apply) and tree.op in ("norm", "hsnorm"):
        facts.append(relate(name, ">=", 0))
    return cast("Tree", name)


def written_out(goal: Goal) -> Goal:
    """The goal with each scalar name that a condition equates to a term such as norm(A) replaced by that term."""
    for index in range(len(goal.conditions)):
        condition = goal.conditions[index]
        for name, value in (condition.children, condition.children[::-1]) if condition.op == "==" else ():
            is_new = isinstance(name, Name) and name.names.isdisjoint(value.names) and not is_plain(value, goal.kinds)
            if is_new and is_plain(name, goal.kinds) and is_between_scalars(condition, goal.kinds):
                # The condition stays as `value == value`, which still says that the term is defined.
                change = {str(name): value}
                conditions = tuple(substitute(each, change) for each in goal.conditions)
                goal = Goal(substitute(goal.relation, change), conditions, goal.kinds)
    return goal


def is_between_scalars(node: Node, kinds: Kinds) -> bool:
    return not has_operators(node, kinds) or has_scalar_operands(node, kinds)
