"""An order step with its names sorted into roles, and with those that an equation defines put in."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain, islice

from proofs_check.prover import new_attempt, prove
from proofs_check.prover.goal import Goal
from theory.constants.elimination import defining_equations
from theory.constants.isolation import Decide
from theory.language.functions import SCALAR
from theory.language.problem import Kind, Kinds, Problem
from theory.language.tree import Apply, Expr, Name, Node, Relation, names_in, relate, substitute, walk

LARGE = 1000
_SHORT = 36  # nodes in a condition
_SIDE_EFFORT = 0.05


def decider(conditions: Sequence[Relation], kinds: Kinds, varying: Set[str]) -> Decide:
    """The quick methods, and a little more for a constant such as sin(pi/b), whose sign decides everything."""
    prover = new_attempt(math.inf)  # one for all the questions, so that the conditions are read once

    def decide(relation: Relation) -> bool:
        if prover.quickly(Goal(relation, tuple(conditions), kinds)):
            return True
        is_constant = relation.names.isdisjoint(varying) and bool(relation.left.children)
        return is_constant and prove(Problem.of([relation], conditions, kinds), _SIDE_EFFORT) is not None

    return cache(decide)


@dataclass(frozen=True)
class Setting:
    link: Relation
    conditions: tuple[Relation, ...]
    kinds: Kinds
    n: str
    constants: frozenset[str]
    exactly: bool
    definitions: Mapping[str, Expr] = field(default_factory=dict)

    def with_definitions(self) -> Setting:
        link, conditions, definitions = self.link, self.conditions, self.definitions
        real = {name for name, kind in self.kinds.items() if kind is Kind.REAL} - {self.n, *self.constants}
        whole = {name for name, kind in self.kinds.items() if kind is Kind.INTEGER} - {self.n, *self.constants}
        while value := dict(islice(chain(defining_equations(conditions, real), _roundings(conditions, whole)), 1)):
            # The equation stays as `value == value`, which says that the value is defined.
            link, conditions = substitute(link, value), tuple(substitute(each, value) for each in conditions)
            definitions = {**{name: substitute(known, value) for name, known in definitions.items()}, **value}
        return replace(self, link=link, conditions=conditions, definitions=definitions)

    @property
    def large(self) -> Relation:
        return relate(Name(self.n), ">=", LARGE)

    @cached_property
    def decide(self) -> Decide:
        """Long premises are left out: they slow every question about a sign and seldom settle one."""
        short = tuple(c for c in (*self.conditions, self.large) if c.left.size + c.right.size <= _SHORT)
        return decider(short, self.kinds, set(self.kinds) - self.constants)

    def is_scalar(self, name: str) -> bool:
        return self.kinds.get(name, Kind.REAL).shape == SCALAR

    def in_exponents(self, trees: Sequence[Node]) -> frozenset[str]:
        """The names in the exponent of something that varies, where that exponent does not itself have n in it."""
        powers = (node for tree in trees for node in walk(tree) if isinstance(node, Apply) and node.op == "^")
        exponents = (power.args[1] for power in powers if not power.args[0].names <= self.constants)
        return names_in(exponent for exponent in exponents if self.n not in exponent.names) & names_in(trees)


def _roundings(conditions: Sequence[Relation], names: set[str]) -> Iterator[tuple[str, Expr]]:
    """The equations that define an integer by something that is always one."""
    for name, value in defining_equations(conditions, names):
        if isinstance(value, Apply) and value.op in ("floor", "ceil"):
            yield name, value
