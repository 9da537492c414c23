"""The tree of a formula as it was typed.

Nothing here simplifies: `x/x` stays a quotient, so that definedness and LaTeX come from the text. Trees are
immutable, hashable and safe to pickle. Python's arithmetic operators build them.

>>> x = Name("x")
>>> print(substitute(x / x + 1, {"x": Name("a") - 2}))
(a - 2)/(a - 2) + 1
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

from theory.caching import cached_property


class Node:
    """What expressions and relations share. `str` gives claim-language text that parses back to the same value."""

    @property
    def children(self) -> tuple[Expr, ...]:
        return ()

    @cached_property
    def names(self) -> frozenset[str]:
        """The free variables. Sort them before iterating: set order changes from run to run."""
        return frozenset().union(*[child.names for child in self.children])

    @cached_property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @cached_property
    def _has_binder(self) -> bool:
        return isinstance(self, Binder) or any(child._has_binder for child in self.children)

    def __str__(self) -> str:
        from theory.language.printing import to_text

        return to_text(self)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        # A cached hash is only right in the process that made it.
        return type(self), tuple(getattr(self, part.name) for part in fields(self))  # type: ignore[arg-type]


def _operator(op: str, *, swapped: bool = False) -> Callable[[Expr, Operand], Expr]:
    def build(self: Expr, other: Operand) -> Expr:
        return Apply(op, (as_expr(other), self) if swapped else (self, as_expr(other)))

    return build


class Expr(Node):
    __add__, __radd__ = _operator("+"), _operator("+", swapped=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", swapped=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", swapped=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", swapped=True)
    __pow__, __rpow__ = _operator("^"), _operator("^", swapped=True)

    def __neg__(self) -> Expr:
        return call("neg", self)


Operand: TypeAlias = Expr | int | Fraction


@dataclass(frozen=True)
class Number(Expr):
    """An exact rational. The parser makes only non-negative ones, and keeps a decimal's spelling in `typed`."""

    value: Fraction
    typed: str = field(default="", compare=False)

    @cached_property
    def _ratio(self) -> tuple[int, int]:
        return self.value.as_integer_ratio()  # a Fraction is slow to hash and to compare

    def __hash__(self) -> int:
        return hash(self._ratio)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Number) and self._ratio == other._ratio


@dataclass(frozen=True)
class Constant(Expr):
    """`pi`, `e` or `oo`. In a `Problem`, `oo` and `-oo` stand only as limits and as the p of a norm."""

    name: str


@dataclass(frozen=True)
class Name(Expr):
    name: str

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset({self.name})


@dataclass(frozen=True)
class Apply(Expr):
    """`op` is one of the binary `+ - * / ^`, `neg`, `index` (for `v[i]`), or a key of `FUNCTIONS`."""

    op: str
    args: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.args

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args))

    def __hash__(self) -> int:
        return self._hash


@dataclass(frozen=True)
class Binder(Expr):
    """A `sum` over the integers from `lower` to `upper` (0 if there are none), or an oriented `integral`."""

    op: str
    body: Expr
    variable: str
    lower: Expr
    upper: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.body, self.lower, self.upper

    @cached_property
    def names(self) -> frozenset[str]:
        return (self.body.names - {self.variable}) | self.lower.names | self.upper.names


MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "==", "!=": "!="}
NEGATED = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


@dataclass(frozen=True)
class Relation(Node):
    """One link: `op` is a key of `MIRRORED`. Between matrices the order is Loewner's, and both must be symmetric."""

    op: str
    left: Expr
    right: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.left, self.right

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.left, self.right))

    def __hash__(self) -> int:
        return self._hash

    def ascending(self) -> Relation:
        """The same relation, written without `>` or `>=`."""
        return Relation(MIRRORED[self.op], self.right, self.left) if self.op in (">", ">=") else self

    def negated(self) -> Relation:
        """The opposite of a relation between scalars. The Loewner order is partial, so it has no such opposite."""
        return Relation(NEGATED[self.op], self.left, self.right)


PI, E, INFINITY = Constant("pi"), Constant("e"), Constant("oo")
ZERO, ONE = Number(Fraction(0)), Number(Fraction(1))

Tree = TypeVar("Tree", Expr, Relation)


def as_expr(operand: Operand) -> Expr:
    return operand if isinstance(operand, Expr) else _number(operand)


@lru_cache(maxsize=1024)
def _number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def call(op: str, *args: Operand) -> Expr:
    return Apply(op, tuple(map(as_expr, args)))


def relate(left: Operand, op: str, right: Operand) -> Relation:
    return Relation(op, as_expr(left), as_expr(right))


def lean_sum(left: Expr, right: Expr) -> Expr:
    """`left + right` without a term 0, for formulas that we build rather than read."""
    return right if left == ZERO else left if right == ZERO else left + right


def lean_product(left: Expr, right: Expr) -> Expr:
    """`left*right` without a factor 1. A factor 0 gives 0, even where the other factor is undefined."""
    return ZERO if ZERO in (left, right) else right if left == ONE else left if right == ONE else left * right


def names_in(nodes: Iterable[Node]) -> frozenset[str]:
    """The free variables of them all."""
    return frozenset().union(*(node.names for node in nodes))


def tied_to(names: frozenset[str], conditions: Sequence[Relation]) -> frozenset[str]:
    """These names, and those that a run of conditions links them to."""
    while (reached := names | names_in(each for each in conditions if each.names & names)) != names:
        names = reached
    return names


def walk(node: Node) -> Iterator[Expr]:
    """Every subexpression, children first, bodies of sums and integrals included."""
    for child in node.children:
        yield from walk(child)
    if isinstance(node, Expr):
        yield node


def has_binder(node: Node) -> bool:
    """Whether a sum or an integral occurs in it."""
    return node._has_binder


def map_children(tree: Tree, change: Callable[[Expr], Expr]) -> Tree:
    node: Node = tree
    if isinstance(node, Relation):
        node = Relation(node.op, change(node.left), change(node.right))
    elif isinstance(node, Apply):
        node = Apply(node.op, tuple([change(arg) for arg in node.args]))
    elif isinstance(node, Binder):
        node = Binder(node.op, change(node.body), node.variable, change(node.lower), change(node.upper))
    return node  # type: ignore[return-value]  # of the kind that came in


def fresh_name(stem: str, taken: frozenset[str] | set[str]) -> str:
    while stem in taken:
        stem += "'"
    return stem


def substitute(tree: Tree, values: Mapping[str, Expr]) -> Tree:
    """Replace free names, all at once. A bound variable is renamed where it would capture one."""
    if tree.names.isdisjoint(values):
        return tree
    if isinstance(tree, Name):
        return values[tree.name]  # type: ignore[return-value]  # a name is no relation
    if isinstance(tree, Binder):
        inner = {name: values[name] for name in tree.body.names - {tree.variable} if name in values}
        incoming = names_in(inner.values())
        variable = fresh_name(tree.variable, incoming | (tree.body.names - {tree.variable}))
        body = substitute(tree.body, {**inner, tree.variable: Name(variable)})
        lower, upper = substitute(tree.lower, values), substitute(tree.upper, values)
        return Binder(tree.op, body, variable, lower, upper)  # type: ignore[return-value]
    return map_children(tree, lambda child: substitute(child, values))
