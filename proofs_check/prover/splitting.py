"""A relation between scalars as several simpler ones, for the methods on operators and on sums."""

from collections.abc import Iterator

from theory.language.tree import Apply, Relation, relate


def splittings(relation: Relation) -> Iterator[list[Relation]]:
    """Lists of relations that together give an ascending one. They are defined wherever it is."""
    left, right = relation.children
    if relation.op == "==":
        yield [relate(left, "<=", right), relate(right, "<=", left)]
    elif relation.op == "!=":
        yield from ([relate(right, "<", left)], [relate(left, "<", right)])
    elif isinstance(right, Apply) and right.op == "min":
        yield [Relation(relation.op, left, arg) for arg in right.args]
    elif isinstance(left, Apply) and left.op == "max":
        yield [Relation(relation.op, arg, right) for arg in left.args]
    elif isinstance(left, Apply) and left.op == "abs":
        yield [Relation(relation.op, each, right) for each in (left.args[0], -left.args[0])]
