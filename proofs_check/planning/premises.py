"""One case of a step, or the whole of it, as its premises are taken in one after another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from proofs_check.planning.abbreviations import expand, located
from proofs_check.planning.cases import infinity_checks
from proofs_check.planning.checks import Check, Plan, Role
from proofs_check.planning.events import Events, union
from proofs_check.planning.instances import (
    check_instance,
    check_randomness,
    made_random,
    not_among,
    substitution,
    unmet_conditions,
)
from proofs_check.planning.statement import Scope, Statement
from proofs_check.steps import Order
from theory.errors import InputError
from theory.language.parser import assemble, read_name
from theory.language.problem import Problem
from theory.language.tree import Expr, Name, Relation, fresh_name, names_in, relate


@dataclass(frozen=True)
class _Fact:
    """What one premise says, and what it needs beyond the step's conditions."""

    links: tuple[Relation, ...]
    needs: tuple[Relation, ...] = ()
    sure: bool = True  # it holds on every outcome


@dataclass
class Branch:
    scope: Scope
    statement: Statement
    order: Order | None
    asked: tuple[Relation, ...] = ()  # of a chosen object
    known: tuple[Relation, ...] = ()  # what the premises so far say
    sides: list[Check] = field(default_factory=list)  # what they need
    events: Events = ()
    opaque: frozenset[str] = frozenset()
    _facts: list[_Fact] = field(default_factory=list)
    # Each probabilistic premise, the names for each fixed value of which it holds, and the values put in.
    _likely: list[tuple[str, frozenset[str], Mapping[str, Expr]]] = field(default_factory=list)

    def problem(self, links: tuple[Relation, ...]) -> Problem:
        return self.statement.problem(links, self.known)

    def facts(self, *, only_sure: bool = False) -> tuple[Problem, ...]:
        """The premises, each as a claim under its own conditions."""
        chosen = (fact for fact in self._facts if fact.sure or not only_sure)
        return tuple(assemble(fact.links, fact.needs, self.statement.kinds) for fact in chosen)

    def take_in(self, premise: Plan, where: Mapping[str, str], shared: Statement) -> None:
        """`shared` is what the audit says for every step."""
        said, cases = premise.as_premise, premise.step.cases
        if (
            not said.links
            or any(case.let for case in cases)
            or (cases and not (premise.inference or premise.by_itself))
        ):
            raise InputError("it has no single claim to use as a premise; list it in `uses`")
        names = said.names | names_in(event.probability for event in premise.events)
        hidden = frozenset().union(*(event.names for event in premise.events))
        captured = self.scope.inherited & premise.opaque & names_in(said.links)
        for name in sorted(captured - {*map(read_name, where), *premise.pending} - self.scope.lets.keys()):
            raise InputError(
                f"its `{name}` may be any value or an unknown constant, and another step fixes a `{name}`; "
                f'rename one of them, or put that value in with where = {{ {name} = "{name}" }}'
            )
        values = self._as_spelled_here(said.names, substitution(where, names, hidden, self.scope))
        self._introduce(names_in(values.get(name, Name(name)) for name in said.names), shared)
        check_instance(said, values, self.statement.kinds)
        links, conditions = (tuple(expand(each, values) for each in part) for part in (said.links, said.conditions))
        self.opaque |= names_in(values[name] for name in premise.opaque & values.keys())
        self.opaque |= premise.opaque - values.keys()
        if missing := [*infinity_checks(Statement(links, conditions, {}), self.statement, premise.step.id)]:
            self.sides += missing
            return
        self._hint(premise.step.id, links)
        needs = unmet_conditions(said, values, self.statement)
        if unmet := needs and not_among(needs, self.known):
            about = f"a condition of {premise.step.id} is not met"
            self.sides.append(Check(Role.SIDE, self.problem(unmet), about, self.order))
        self.known += self._up_to_a_constant(premise, links, values) if premise.order else links
        self._facts += [] if premise.order else [_Fact(links, needs, not premise.events)]
        if premise.events:
            self._count(premise, where, values, (names, hidden))

    def _hint(self, premise: str, links: tuple[Relation, ...]) -> None:
        """Where this premise says just what an earlier one needed."""
        for number, side in enumerate(self.sides):
            if side.role is Role.SIDE and len(not_among(side.problem.links, links)) < len(side.problem.links):
                self.sides[number] = replace(side, about=f"{premise} is listed too late, so {side.about}")

    def _count(
        self,
        premise: Plan,
        where: Mapping[str, str],
        values: Mapping[str, Expr],
        names: tuple[frozenset[str], frozenset[str]],
    ) -> None:
        """An event that covers all values of a name is the same event whichever value this instance takes."""
        said, opaque = premise.as_premise, self.scope.opaque

        @cache
        def but(uniform: frozenset[str]) -> Mapping[str, Expr]:
            others = {name: text for name, text in where.items() if read_name(name) not in uniform}
            return substitution(others, *names, self.scope, uniform) if uniform else values

        events = (event.in_instance(said, but(event.uniform), self.scope) for event in premise.events)
        self.events = union(self.events, tuple(events))
        free = frozenset.intersection(*(event.uniform for event in premise.events))
        # A `let` also reaches an argument that the premise does not spell out.
        unspoken = {name: self.scope.written_out(Name(name)) for name in opaque.behind(said.subject) - said.names}
        self._likely.append((premise.step.id, said.subject.union(values, unspoken) - free, {**unspoken, **values}))

    def check_randomness(self) -> None:
        """Once all premises are in, since a later one may define a parameter of an earlier one."""
        if not (self._likely and self.scope.opaque.random):
            return
        sure = (link for fact in self._facts if fact.sure for link in fact.links)
        tied = made_random(self.statement.conditions, sure, self.scope.opaque)
        for premise, fixed, values in self._likely:
            with located(f"premise `{premise}`"):
                check_randomness(fixed, values, tied, self.scope.opaque)

    def _as_spelled_here(self, names: frozenset[str], values: dict[str, Expr]) -> dict[str, Expr]:
        """D at t - 1 + 1 is the D that the step, or an earlier premise, speaks of."""
        opaque, place = self.scope.opaque, self.scope.opaque.place
        for name in sorted(opaque.among(names)):
            value, here = values.get(name, Name(name)), opaque.among(self.statement.names | names_in(self.known))
            if isinstance(value, Name) and value.name not in here:
                for same in sorted(other for other in here if place(other) == place(value.name))[:1]:
                    values = {**values, name: Name(same)}
        return {name: value for name, value in values.items() if value != Name(name)}

    def _introduce(self, names: frozenset[str], shared: Statement) -> None:
        """What the audit says of an opaque quantity alone, it says at every value of the arguments."""
        for name in sorted(names):
            if (original := self.scope.opaque.original(name)) != name:
                alone = (each for each in shared.conditions if each.names == {original})
                said = tuple(expand(each, {original: Name(name)}) for each in alone)
                self.known += said
                self._facts += [_Fact(said)] if said else []
                if original in shared.kinds:
                    kinds = {name: shared.kinds[original], **self.statement.kinds}
                    self.statement = replace(self.statement, kinds=kinds)

    def _up_to_a_constant(
        self, premise: Plan, links: tuple[Relation, ...], values: Mapping[str, Expr]
    ) -> tuple[Relation, ...]:
        """An order premise, left <= C*right, with C a new constant of the step."""
        order, said = premise.order, premise.as_premise
        assert order
        if not self.order or values.get(order.n, Name(order.n)) != Name(self.order.n):
            advice = f"so this step needs `order` in {order.n}"
            raise InputError(f"it holds only up to a constant for large {order.n}, {advice}")
        # An opaque quantity may vary with a constant that the claim does not show.
        relevant = {*order.constants} if said.subject & premise.opaque else said.subject & {*order.constants}
        constants = names_in(values.get(name, self.scope.written_out(Name(name))) for name in relevant)
        if hidden := constants - {*self.order.constants}:
            raise InputError(f"its constant depends on `{min(hidden)}`, so add that to this step's `constants`")
        scaled: list[Relation] = []
        for link in map(Relation.ascending, links):
            taken = self.scope.known | self.statement.names | names_in([*self.known, *links, *scaled])
            factor = Name(fresh_name("C", taken))
            self.order = replace(self.order, constants=(*self.order.constants, factor.name))
            # Not C >= 1: where the right side is negative, as in log(risk) <= -n, a larger C claims more.
            scaled += [relate(factor, ">", 0), relate(link.left, "<=", factor * link.right)]
        return tuple(scaled)
