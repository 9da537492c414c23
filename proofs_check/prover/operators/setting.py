"""A goal's conditions, read once, and the way from a question about operators to the scalar prover.

Every formula handed to a function of this package is tidy, and is defined at the points in question.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial, wraps
from itertools import count
from typing import Any, Concatenate, ParamSpec, TypeVar, cast
from weakref import proxy

from proofs_check.prover.goal import Goal, Proof
from proofs_check.prover.operators.forms import IDENTITY, terms_in
from proofs_check.prover.operators.reading import Reading
from proofs_check.prover.operators.words import Element, difference
from proofs_check.prover.prover import Level, Prover
from theory.language.functions import MATRIX, SCALAR
from theory.language.problem import DIM, Kind
from theory.language.tree import (
    ZERO,
    Apply,
    Binder,
    Expr,
    Name,
    Relation,
    Tree,
    call,
    has_binder,
    map_children,
    names_in,
    relate,
    substitute,
)

EVIDENT = Proof("structure")
_SIGNS: dict[str, tuple[int, ...]] = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Setting(Reading):
    """`decide` proves any relation; it is passed in because every method needs the others for its side conditions."""

    def __init__(self, goal: Goal, prover: Prover, decide: Callable[[Setting, Relation], Proof | None]) -> None:
        this = proxy(self)  # a cycle would keep the whole prover until the next collection
        super().__init__(goal.kinds, lambda scalar: this.has_sign(scalar, "!="))
        self.prover, self._goal, self._decide = prover, goal, decide
        self.depth = 0  # how many side conditions are open
        self.memory: dict[Hashable, Any] = {}
        self.signs: dict[Relation, None] = {}  # true relations between scalars, offered wherever their terms occur
        self._taken = set(goal.kinds) | names_in([goal.relation, *goal.conditions])
        self._definitions: dict[str, Expr] = {}
        self.sums: dict[Expr, Binder] = {}  # the sum of vectors or matrices that each new name stands for
        # Reading the other conditions may already need a sign.
        self._scalar_conditions = [relate(Name(DIM), ">=", 1)]
        self._scalar_conditions += [each for each in goal.conditions if not self.operands(each)]
        self.conditions = [self.prepared(each).ascending() for each in self._without_definitions(goal.conditions)]
        self.orders = [each for each in self.conditions if each.op in ("<", "<=") and not self.is_scalar(each)]
        for each in self.conditions:
            if each.op == "==" and not self.is_scalar(each):
                self.assume_equal(each.left, each.right)
        self.scalar_conditions = [each for each in self.conditions if self.is_scalar(each)]
        self._scalar_conditions[1:] = [self.scalarised(each) for each in self.scalar_conditions]
        informative = (each for each in self.conditions if each.left != each.right)
        self.known = tuple(dict.fromkeys(term for each in informative for term in terms_in(each)))

    def prepared(self, tree: Tree) -> Tree:
        """Tidy, with each name that a condition defines written out, and a name for each sum of operators."""
        tree = substitute(tree, self._definitions)
        return self.tidy(self._with_sums_named(tree) if has_binder(tree) else tree)

    def is_scalar(self, relation: Relation) -> bool:
        return all(self.shape(side) == SCALAR for side in relation.children)

    def fresh(self, stem: str) -> Name:
        name = next(each for number in count() if (each := f"{stem}{number or ''}") not in self._taken)
        self._taken.add(name)
        return Name(name)

    def ask(self, relation: Relation, facts: Iterable[Relation] = (), level: Level = Level.QUICK) -> Proof | None:
        """Hand a relation between scalars to the scalar prover, with further facts that are defined and true."""
        self.prover.spend(0.3)
        relation = self.scalarised(relation)
        conditions = [*self._scalar_conditions, *map(self.scalarised, facts)]
        present = names_in([relation, *conditions])
        conditions += [each for each in self.signs if each.names & self.terms.keys() <= present]
        for name in sorted(present & self.terms.keys()):
            if isinstance(term := self.terms[name], Apply) and term.op in ("norm", "hsnorm"):
                conditions.append(relate(Name(name), ">=", 0))
        integers = {name: kind for name, kind in self.kinds.items() if kind is Kind.INTEGER}
        goal = Goal(relation, tuple(dict.fromkeys(conditions)), integers)
        return self.prover.holds(goal, level) if level is Level.QUICK else self._in_full(goal)

    def has_sign(self, scalar: Expr, op: str) -> bool:
        """Whether `scalar op 0` is shown, with no rule about its terms but their signs."""
        if (number := self.ratio(scalar).number) is not None:
            return (number > 0) - (number < 0) in _SIGNS[op]
        if (key := (scalar, op, len(self.signs), len(self._scalar_conditions))) not in self.memory:
            self.memory[key] = self.ask(relate(scalar, op, 0)) is not None
        return self.memory[key]

    def holds(self, relation: Relation) -> Proof | None:
        """A side condition, by every method of this package, with less effort the deeper it is nested."""
        self.depth += 1
        try:
            return _side_condition(self, relation, self.depth)
        finally:
            self.depth -= 1

    def is_zero(self, element: Element) -> bool:
        if any(ratio.number for ratio in element.values()):
            return False
        return all(self.has_sign(self.scalar_formula(ratio), "==") for ratio in element.values())

    def is_symmetric(self, matrix: Expr) -> bool:
        if self.shape(matrix) == SCALAR or self.transposed(matrix) == matrix:
            return True
        element = self.element(matrix)
        skew = difference(element, self.algebra.transpose(element))
        return self.algebra.vanishes(skew, lambda each: not each, 2) or any(
            matrix in each.children for each in self.orders
        )

    def _in_full(self, goal: Goal) -> Proof | None:
        """Conditions that tie its names to other terms can hide a simple goal from calculus, so they come second."""
        own, others = goal.relation.names, self.terms.keys() - goal.relation.names
        kept = tuple(each for each in goal.conditions if each.names.isdisjoint(own) or each.names.isdisjoint(others))
        if kept == goal.conditions:
            return self.prover.holds(goal)
        return self.prover.first(partial(self.prover.holds, each) for each in (replace(goal, conditions=kept), goal))

    def _with_sums_named(self, tree: Tree) -> Tree:
        if not isinstance(tree, Binder):
            return map_children(tree, self._with_sums_named)
        if self.shape(tree) == SCALAR:
            return tree
        if (name := str(tree)) not in self.kinds:
            from proofs_check.prover.series.operator_sums import kind_of_sum

            self.kinds[name] = kind_of_sum(tree, self._goal, self.prover)
            index = self.fresh(tree.variable)
            body = substitute(tree.body, {tree.variable: index})
            self.sums[Name(name)] = Binder("sum", body, index.name, tree.lower, tree.upper)
        return cast("Tree", Name(name))

    def _without_definitions(self, conditions: tuple[Relation, ...]) -> list[Relation]:
        kept: list[Relation] = []
        for condition in conditions:
            if condition.op not in ("==", "!="):
                for side in condition.children:
                    if isinstance(side, Name) and self.kinds.get(side.name) is Kind.MATRIX:
                        self.kinds[side.name] = Kind.SYMMETRIC  # or the order would be undefined
        for condition in conditions:
            if (definition := self._as_definition(substitute(condition, self._definitions))) is None:
                kept.append(condition)
                continue
            name, value = definition
            earlier = {each: substitute(formula, {name.name: value}) for each, formula in self._definitions.items()}
            self._definitions = {**earlier, name.name: value}
            if self.has_kind(name, Kind.SYMMETRIC):
                kept.append(relate(name, "==", call("transpose", name)))
            if self.has_kind(name, Kind.PSD):
                kept.append(relate(name, ">" if self.has_kind(name, Kind.PD) else ">=", 0))
        return kept

    def _as_definition(self, condition: Relation) -> tuple[Name, Expr] | None:
        for name, value in (condition.children, condition.children[::-1]) if condition.op == "==" else ():
            if not isinstance(name, Name) or name.name in value.names or self.has_kind(name, Kind.INTEGER):
                continue
            if self.shape(name) == self.shape(value) and self.operands(value):
                return name, value
            if self.shape(name) == MATRIX and value != ZERO:
                return name, value * IDENTITY
        return None


def remembered(
    function: Callable[Concatenate[Setting, Arguments], Result | None],
) -> Callable[Concatenate[Setting, Arguments], Result | None]:
    """Work out each answer once for a setting. A question that comes back to itself gets None."""

    @wraps(function)
    def recall(setting: Setting, /, *args: Arguments.args, **named: Arguments.kwargs) -> Result | None:
        key = function, args, tuple(named.items())
        if key not in setting.memory:
            setting.prover.spend(0.1)
            setting.memory[key] = None
            setting.memory[key] = function(setting, *args, **named)
        return setting.memory[key]

    return recall


@remembered
def _side_condition(setting: Setting, relation: Relation, depth: int) -> Proof | None:
    """`depth` is here to keep a failure deep down from being taken for one higher up."""
    return setting._decide(setting, relation)


def whole(scalar: Expr) -> Relation:
    return relate(call("floor", scalar), "==", scalar)


def by_rule(rule: str, statement: object, *parts: Proof) -> Proof:
    return Proof.joining("operators", [f"{statement}  [{rule}]"], parts, [rule])


def in_sequence(method: str, parts: Sequence[Proof]) -> Proof:
    lines = dict.fromkeys(line for part in parts for line in part.lines)
    return Proof(method, tuple(lines), Proof.joining(method, (), parts).lemmas)
