"""One case of a step, or the whole of it, as its premises are taken in one after another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from proofs_check.planning.abbreviations import expand
from proofs_check.planning.cases import infinity_checks
from proofs_check.planning.checks import Check, Plan, Role
from proofs_check.planning.events import Events, union
from proofs_check.planning.instances import check_instance, check_randomness, substitution, unmet_conditions
from proofs_check.planning.statement import Scope, Statement
from proofs_check.steps import Order
from theory.errors import InputError
from theory.language.parser import read_name
from theory.language.problem import Problem
from theory.language.tree import Expr, Name, Relation, fresh_name, names_in, relate


@dataclass
class Branch:
    scope: Scope
    statement: Statement
    order: Order | None
    known: tuple[Relation, ...] = ()  # what the premises so far say
    sides: list[Check] = field(default_factory=list)  # what they need
    events: Events = ()
    opaque: frozenset[str] = frozenset()

    def problem(self, links: tuple[Relation, ...]) -> Problem:
        return self.statement.problem(links, self.known)

    def take_in(self, premise: Plan, where: Mapping[str, str], shared: Statement) -> None:
        """`shared` is what the audit says for every step."""
        said, opaque = premise.statement, self.scope.opaque
        if not said.links or any(case.let for case in premise.step.cases):
            raise InputError("it has no single claim to use as a premise; list it in `uses`")
        names = said.names | names_in(event.probability for event in premise.events)
        hidden = frozenset().union(*(event.names for event in premise.events))
        explained = {*map(read_name, where), *premise.pending, *self.scope.lets}
        for name in sorted((self.scope.inherited & premise.opaque & names_in(said.links)) - explained):
            raise InputError(
                f"its `{name}` may be any value or an unknown constant, and another step fixes a `{name}`; "
                f'rename one of them, or put that value in with where = {{ {name} = "{name}" }}'
            )
        values = substitution(where, names, hidden, self.scope)
        self._introduce(names_in(values.get(name, Name(name)) for name in said.names), shared)
        check_instance(said, values, self.statement.kinds)
        if premise.events:
            check_randomness(said, values, self.statement, opaque)
        links, conditions = (tuple(expand(each, values) for each in part) for part in (said.links, said.conditions))
        self.opaque |= names_in(values.get(name, Name(name)) for name in premise.opaque)
        if missing := [*infinity_checks(Statement(links, conditions, {}), self.statement, premise.step.id)]:
            self.sides += missing
            return
        if unmet := unmet_conditions(said, values, self.statement, self.known):
            about = f"a condition of {premise.step.id} is not met"
            self.sides.append(Check(Role.SIDE, self.problem(unmet), about, self.order))
        self.known += self._up_to_a_constant(premise, links, values) if premise.order else links
        self.events = union(self.events, tuple(event.in_instance(said, values, opaque) for event in premise.events))

    def _introduce(self, names: frozenset[str], shared: Statement) -> None:
        """What the audit says of an opaque quantity alone, it says at every value of the arguments."""
        for name in sorted(names):
            if (original := self.scope.opaque.original(name)) != name:
                alone = (each for each in shared.conditions if each.names == {original})
                self.known += tuple(expand(each, {original: Name(name)}) for each in alone)
                if original in shared.kinds:
                    kinds = {name: shared.kinds[original], **self.statement.kinds}
                    self.statement = replace(self.statement, kinds=kinds)

    def _up_to_a_constant(
        self, premise: Plan, links: tuple[Relation, ...], values: Mapping[str, Expr]
    ) -> tuple[Relation, ...]:
        """An order premise, left <= C*right, with C a new constant of the step."""
        order, said = premise.order, premise.statement
        assert order
        if not self.order or values.get(order.n, Name(order.n)) != Name(self.order.n):
            advice = f"so this step needs `order` in {order.n}"
            raise InputError(f"it holds only up to a constant for large {order.n}, {advice}")
        # An opaque quantity may vary with a constant that the claim does not show.
        shown = names_in(said.links)
        relevant = {*order.constants} if shown & premise.opaque else shown & {*order.constants}
        constants = names_in(values.get(name, self.scope.written_out(Name(name))) for name in relevant)
        if hidden := constants - {*self.order.constants}:
            raise InputError(f"its constant depends on `{min(hidden)}`, so add that to this step's `constants`")
        factor = Name(fresh_name("C", self.scope.known | self.statement.names | names_in([*self.known, *links])))
        self.order = replace(self.order, constants=(*self.order.constants, factor.name))
        scaled = (relate(link.left, "<=", factor * link.right) for link in map(Relation.ascending, links))
        return (relate(factor, ">=", 1), *scaled)
