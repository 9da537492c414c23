"""Abbreviations, written out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from theory.errors import InputError
from theory.language.tree import Expr, Tree, names_in, substitute

MOST_NODES, MOST_DEPTH = 20_000, 250


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say in which part of the audit a mistake stands."""
    try:
        yield
    except InputError as error:
        raise InputError(": ".join(filter(None, [place, error.message])), error.text, error.position) from None


def expand(tree: Tree, values: Mapping[str, Expr]) -> Tree:
    """`substitute`, refusing abbreviations that multiply out beyond what can be checked."""
    expanded = substitute(tree, {name: values[name] for name in tree.names if name in values})
    if expanded is not tree and (expanded.size > MOST_NODES or expanded.depth > MOST_DEPTH):
        raise InputError(
            f"written out, this has more than {MOST_NODES} operations or nests more than {MOST_DEPTH} deep"
        )
    return expanded


@dataclass(frozen=True)
class Abbreviations:
    formulas: Mapping[str, Expr] = field(default_factory=dict)  # as typed; one may use another
    outer: Abbreviations | None = None  # some of them, whose values hold here too

    def adding(self, formulas: Mapping[str, Expr]) -> Abbreviations:
        """An audit's own are written out once for all its steps, unless a step gives a name in them a value."""
        if not formulas:
            return self
        return Abbreviations({**self.formulas, **formulas}, self if self._names.isdisjoint(formulas) else None)

    def without(self, names: set[str]) -> Abbreviations:
        return Abbreviations({name: formula for name, formula in self.formulas.items() if name not in names})

    @cached_property
    def _names(self) -> frozenset[str]:
        return names_in(self.formulas.values()).union(self.formulas)

    @cached_property
    def values(self) -> dict[str, Expr]:
        values = dict(self.outer.values) if self.outer else {}
        new = self.formulas.keys() - values.keys()
        needs = {name: sorted(self.formulas[name].names & new) for name in sorted(new)}
        try:
            order = list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            raise InputError(f"let: these are defined by each other: {' -> '.join(error.args[1])}") from None
        for name in order:
            with located(f"let {name}"):
                values[name] = expand(self.formulas[name], values)
        return values
