"""Finding and exchanging the sums and integrals of a formula, without looking inside them."""

from collections.abc import Iterator, Mapping

from theory.language.tree import Binder, Expr, Node, Relation, Tree, has_binder, map_children


def binders_in(node: Node) -> Iterator[Binder]:
    """The outermost sums and integrals."""
    if isinstance(node, Binder):
        yield node
    elif has_binder(node):
        for child in node.children:
            yield from binders_in(child)


def replaced(tree: Tree, changes: Mapping[Expr, Expr]) -> Tree:
    """Exchange whole parts, but none inside a sum or an integral, where a name may mean something else."""
    if not isinstance(tree, Relation) and (tree in changes or isinstance(tree, Binder)):
        return changes.get(tree, tree)
    return map_children(tree, lambda child: replaced(child, changes))
