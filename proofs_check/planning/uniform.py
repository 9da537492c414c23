"""Steps that hold for all values of an index at once: the union bound over that index."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from operator import itemgetter

from proofs_check.planning.abbreviations import expand, located
from proofs_check.planning.checks import Check, Role
from proofs_check.planning.events import Event, Events, union
from proofs_check.planning.statement import Scope, Statement
from proofs_check.steps import Step, range_of
from theory.errors import InputError
from theory.language.parser import read_expression, read_name
from theory.language.tree import INFINITY, ONE, Binder, Constant, Expr, Name, lean_product, names_in, relate


@dataclass(frozen=True)
class Index:
    name: str
    limits: tuple[Expr, ...]  # the first and the last value, or none
    scope: Scope

    def over(self, events: Events) -> Events:
        """Each event that varies with the index becomes the union of all its copies."""
        if not any(self.varies(event) or self.name in event.uniform for event in events):
            raise InputError(
                f"for_all: no probabilistic premise varies with `{self.name}`, so there is nothing to add up; "
                f"say in `depends` which of their names depend on `{self.name}`"
            )
        summed = (self._summed(event) if self.varies(event) else event for event in events)
        return union(tuple(self.covered_by(event) for event in summed))

    def covered_by(self, event: Event) -> Event:
        return replace(event, uniform=event.uniform | {self.name})

    def checks(self, events: Events, statement: Statement) -> Iterator[Check]:
        """The sum runs over the whole range, also where other conditions keep the premises from applying."""
        others = tuple(each for each in statement.conditions if self.name not in each.names)
        index, (first, last) = Name(self.name), self.limits
        within = (relate(index, ">=", first), relate(index, "<=", last))
        terms = [relate(event.probability, ">=", 0) for event in events if self.name in event.probability.names]
        if terms:
            problem = replace(statement, conditions=(*others, *within)).problem(dict.fromkeys(terms))
            yield Check(Role.SIDE, problem, "a term of its union bound is no probability")

    def moves(self, names: Iterable[str]) -> bool:
        return self.name in self.scope.behind(names)

    def varies(self, event: Event) -> bool:
        return self.name not in event.uniform and self.moves(event.all_names)

    def _summed(self, event: Event) -> Event:
        for name in sorted(event.probability.names - {self.name}):
            if self.moves([name]):
                raise InputError(f"for_all: a failure probability has `{name}`, which varies with `{self.name}`")
        first, last = self.limits
        total: Expr = Binder("sum", event.probability, self.name, first, last)
        if self.name not in event.probability.names and last != INFINITY:
            total = lean_product(last if first == ONE else last - first + 1, event.probability)
        gone = {self.name: Constant(f"each {self.name}")}  # only compared, never evaluated
        copy = [(name, expand(value, gone)) for name, value in event.copy]
        copy += [(f"first {self.name}", first), (f"last {self.name}", last)]
        return Event(
            event.step,
            tuple(expand(argument, gone) for argument in event.arguments),
            total,
            tuple(sorted(copy, key=itemgetter(0))),
            event.uniform - names_in(self.limits),
        )


def index_of(step: Step, scope: Scope, statement: Statement) -> Index | None:
    if not (typed := range_of(step)):
        return None
    with located("induction" if step.induction else "for_all"):
        name, texts = read_name(typed.name), (typed.first, typed.last)
        if step.induction and not typed.first:
            raise InputError("it needs `first`")
        if not all(texts) and (any(texts) or not (step.assumed or step.rule)):
            raise InputError("give both `first` and `last`; only an assumed step may have neither")
        if step.order or step.rate or name in scope.values or name in scope.opaque.declared:
            raise InputError(f"`{name}` must be a plain variable, in a step that has no `order` or `rate`")
        endless = all(texts) and read_expression(texts[1]).expression == INFINITY
        limits = (
            (scope.expression(texts[0]), INFINITY) if endless else tuple(map(scope.expression, filter(None, texts)))
        )
        if moving := {name, *scope.opaque.random} & scope.behind(names_in(limits)):
            raise InputError(f"its limits must be fixed, so they cannot depend on `{min(moving)}`")
        if statement.fails_with and name in scope.behind(statement.fails_with.names):
            raise InputError(f"`fails_with` is for all `{name}` together, so it cannot depend on `{name}`")
    return Index(name, limits, scope)
