"""Solving for one name under conditions, with the prover's normal form."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import TypeAlias

from proofs_check.prover.algebra.derivative import derivative
from proofs_check.prover.algebra.forms import Form, Monomial, NoFormError, over, raised
from proofs_check.prover.algebra.normal import Algebra
from proofs_check.prover.goal import Goal
from proofs_check.prover.prover import Prover
from theory.constants.isolation import Decide, isolate, strict_sign
from theory.constants.tidying import tidied
from theory.language.problem import Kinds
from theory.language.tree import MIRRORED, ZERO, Expr, Name, Relation, as_expr, call, relate

_SIDE_WORK = 200
Slope: TypeAlias = tuple[int, list[Expr]]


@dataclass(frozen=True)
class Solved:
    """Where the restrictions hold, the relation is equivalent to `bound`, or at least is so near that bound."""

    source: Relation
    bound: Relation  # the name alone is on the left
    restrictions: tuple[Relation, ...] = ()

    @property
    def side(self) -> int:
        """1 for an upper bound, -1 for a lower one, and otherwise 0."""
        return {"<": 1, ">": -1}.get(self.bound.op[0], 0)


@dataclass(frozen=True)
class Context:
    """Every formula here is scalar, with no sum or integral."""

    prover: Prover
    conditions: tuple[Relation, ...]
    kinds: Kinds = field(hash=False)

    def goal(self, relation: Relation) -> Goal:
        return Goal(relation, self.conditions, self.kinds)

    @property
    def algebra(self) -> Algebra:
        self._algebra.catch_up()
        return self._algebra

    @cached_property
    def _algebra(self) -> Algebra:
        return self.prover.algebra(self.goal(relate(0, "==", 0)), split_logs=False)

    def shows(self, relation: Relation) -> bool:
        return relation in self.conditions or self.prover.quickly(self.goal(relation)) is not None

    def proves(self, relation: Relation) -> bool:
        goal = self.goal(relation)
        return self.shows(relation) or self.prover.within(_SIDE_WORK, lambda: self.prover.prove(goal)) is not None

    def sees(self, relation: Relation) -> bool:
        """The same from signs alone, and only where the sides are defined. It is much quicker to give up."""
        with suppress(NoFormError):
            op = {"<": ">", "<=": ">="}.get(relation.op, relation.op)
            return self.algebra.signs.of(self.algebra.gap(relation)).compares(op)
        return False

    def simplify(self, expr: Expr) -> Expr:
        """The normal form, with logarithms taken apart only if that helps."""
        forms = [self.prover.simplify(expr, self.goal(relate(expr, "==", expr)))]
        with suppress(NoFormError):
            forms.insert(0, self.algebra.cancelled(self.algebra.read(expr)).expr)
        return min(forms, key=lambda form: (len(form.names), form.size))

    def tidy(self, expr: Expr) -> Expr:
        return tidied(expr, lambda part: self.sees(relate(part, ">", 0)))

    def limit(self, expr: Expr, name: str, end: Expr, side: int) -> Expr | None:
        """`side` is 1 where the name rises to the end."""
        if expr == Name(name):
            return end
        goal = self.goal(relate(expr, "==", expr))
        if (found := self.prover.limit(expr, name, end, side < 0, goal)) is None:
            # Over one denominator, the terms cancel before anything is divided.
            with suppress(NoFormError):
                scale, factors = self.algebra.as_monomial(self.algebra.read(expr))
                product = math.prod((atom.expr**power for atom, power in factors), start=as_expr(scale))
                return self.prover.limit(product, name, end, side < 0, goal)
        return found

    def solve(self, relation: Relation, name: str) -> list[Solved]:
        """A sign that is needed, and is neither shown nor ruled out, becomes a restriction."""
        restrictions: list[Relation] = []

        def granted(needed: Relation) -> bool:
            if self.sees(needed) or self.shows(needed):
                return True
            if self.sees(needed.negated()) or self.shows(needed.negated()):
                return False
            restrictions.append(needed)
            return True

        if bound := isolate(relation, name, granted):
            return [Solved(relation, bound, tuple(restrictions))]
        restrictions.clear()
        with suppress(NoFormError):
            bounds = [isolate(each, name, granted) for each in self._gathered(relation, name, granted)]
            return [Solved(relation, bound, tuple(restrictions)) for bound in bounds if bound]
        return []

    def _gathered(self, relation: Relation, name: str, granted: Decide) -> Iterator[Relation]:
        """The relation with the name in one place, if it has two kinds of term in the name or is a quadratic."""
        algebra, op = self.algebra, MIRRORED[relation.ascending().op]
        gap = algebra.gap(relation)
        for _ in range(3):
            # Denominators that have the name are cleared.
            atoms = {(atom, power) for term, _ in gap for atom, power in term if power < 0 and atom.content}
            for atom, power in sorted(atoms, key=lambda pair: (pair[1], pair[0].index)):
                if name in atom.expr.names and power.denominator == 1 and granted(relate(atom.expr, ">", 0)):
                    gap = gap.scaled(((atom, -power),))
                    break
        groups = list(gap.in_terms_of(name).items())
        if len(groups) == 1:
            yield Relation(op, groups[0][1].expr * Form.of(1, groups[0][0]).expr, ZERO)
        if len(groups) == 2:
            (first, own), (second, other) = groups if groups[0][0] else groups[::-1]
            sign = strict_sign(own.expr, granted) * strict_sign(Form.of(1, second).expr, granted)
            if sign:
                op = op if sign > 0 else MIRRORED[op]
                ratio, value = over(first, second), algebra.cancelled(-other * algebra.power(own, -1)).expr
                if len(ratio) == 1:
                    yield Relation(op, Form.of(1, ratio).expr, value)
                elif all(granted(relate(part, ">", 0)) for part in (value, *(atom.expr for atom, _ in ratio))):
                    logarithm = list(algebra.log_of_atoms(ratio).in_terms_of(name).items())
                    if len(logarithm) == 1:
                        term, scale = Form.of(1, logarithm[0][0]).expr, algebra.cancelled(logarithm[0][1]).expr
                        if term == call("log", Name(name)):
                            yield Relation(op, Name(name) ** scale, value)
                        else:
                            yield Relation(op, term * scale, call("log", value))
        if len(groups) == 3:
            yield from self._quadratic(groups, op, granted)

    def _quadratic(self, groups: list[tuple[Monomial, Form]], op: str, granted: Decide) -> Iterator[Relation]:
        """Each root gives a relation that is equivalent to the quadratic one near that root."""
        for (low, c), (middle, b), (high, a) in permutations(groups):
            unknown = over(middle, low)
            if unknown and unknown[0][1] > 0 and over(high, low) == raised(unknown, 2):
                sign = strict_sign(a.expr, granted) * strict_sign(Form.of(1, low).expr, granted)
                discriminant = (b * b - a * c * 4).expr
                if sign and granted(relate(discriminant, ">", 0)):
                    for side in (1, -1):
                        centre, reach = -b.expr / (2 * a.expr), call("sqrt", discriminant) / (2 * call("abs", a.expr))
                        root = self.simplify(centre + side * reach)
                        yield Relation(op if sign * side > 0 else MIRRORED[op], Form.of(1, unknown).expr, root)
                return

    def slope(self, expr: Expr, name: str) -> Slope | None:
        """The derivative's sign if that is seen, else 0 and those of its factors that may vanish as the name moves."""
        if (slope := derivative(expr, name)) is None:
            return None
        with suppress(NoFormError):
            form = self.algebra.read(slope)
            signs = self.algebra.signs.of(form)
            if not form or signs.low >= 0 or signs.high <= 0:
                return 1 if signs.low >= 0 else -1, []
            atoms = (atom for atom, power in self.algebra.as_monomial(form)[1] if power > 0)
            return 0, [a.expr for a in atoms if name in a.expr.names and a.range.low < 0 < a.range.high]
        return None
