"""The union bound: the events on which a step may fail, each counted once."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain
from operator import add
from typing import TypeAlias

from proofs_check.planning.abbreviations import expand
from proofs_check.planning.spelling import unspelled
from proofs_check.planning.statement import Scope, Statement
from theory.language.tree import Expr, Name, call, names_in


@dataclass(frozen=True)
class Event:
    """One instance of a source step failing: the step, and the value of each name that its claim is about."""

    step: str
    arguments: tuple[Expr, ...]
    probability: Expr
    copy: tuple[tuple[str, Expr], ...] = ()  # other replaced names, which tell copies of a hidden quantity apart
    uniform: frozenset[str] = frozenset()  # it is one event for all values of these names, so they may be random

    @cached_property
    def identity(self) -> Hashable:
        values = (*self.arguments, self.probability, *(value for _, value in self.copy))
        return self.step, *map(unspelled, values), *(name for name, _ in self.copy)

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.arguments)

    @property
    def all_names(self) -> frozenset[str]:
        return self.names | names_in([self.probability, *(value for _, value in self.copy)])

    def in_instance(self, premise: Statement, values: Mapping[str, Expr], scope: Scope) -> Event:
        """A premise may have eliminated a name of the event. Each instance then has its own copy of that quantity,
        unless `depends` says what it is a function of and only such parameters change."""
        if not values:
            return self
        opaque, hidden = scope.opaque, self.names - premise.subject
        replaced = {*values} - self.names if hidden else set()
        if all(opaque.original(name) in opaque.depends for name in hidden):
            replaced -= opaque.arguments_of(opaque.depends)
        copy = {name: values[name] for name in replaced} | {name: expand(value, values) for name, value in self.copy}
        return Event(
            self.step,
            tuple(expand(argument, values) for argument in self.arguments),
            expand(self.probability, values),
            tuple((name, copy[name]) for name in sorted(copy) if copy[name] != Name(name)),
            self.uniform - self._reintroduced(replaced, values, scope),
        )

    def _reintroduced(self, replaced: set[str], values: Mapping[str, Expr], scope: Scope) -> set[str]:
        """The names that something which was fixed in the event comes to vary with."""
        behind, found = scope.opaque.behind, set[str]()
        for name in behind(self.all_names) | replaced if self.uniform else ():
            found |= behind((values.get(name) or scope.written_out(Name(name))).names) - behind([name])
        return found


Events: TypeAlias = tuple[Event, ...]


def union(*groups: Events) -> Events:
    events: dict[Hashable, Event] = {}
    for event in chain(*groups):
        events.setdefault(event.identity, event)
    return tuple(events.values())


def total_probability(events: Events) -> Expr:
    """Equal terms are gathered, so that a thousand events make a short formula."""
    counts: dict[Expr, int] = {}
    for event in events:
        counts[event.probability] = counts.get(event.probability, 0) + 1
    return reduce(add, (term if count == 1 else count * term for term, count in counts.items()))


def events_of(step_id: str, statement: Statement, by_case: Sequence[Events]) -> tuple[Events, Expr | None]:
    """The events that the steps above count, and the union bound over this step's premises."""
    totals = list(dict.fromkeys(total_probability(events) for events in by_case if events))
    failure = None if not totals else totals[0] if len(totals) == 1 else call("max", *totals)
    if failure and all(len(union(events, by_case[0])) == len(events) == len(by_case[0]) for events in by_case[1:]):
        return by_case[0], failure
    # A source; or cases with different events, only one of which applies at a time.
    if (probability := statement.fails_with or failure) is None:
        return (), None
    names = statement.subject.union(probability.names, *(event.names for event in union(*by_case)))
    return (Event(step_id, tuple(map(Name, sorted(names))), probability),), failure
