"""The names that an audit's assumed steps speak of as quantities, though nothing declares them opaque.

Such a name stands for something, such as a risk, so a counterexample among its values need not be one.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from proofs_check.planning.statement import Scope, Statement
from proofs_check.steps import Step, given_of
from theory.errors import InputError
from theory.language.tree import ZERO, Name, names_in


@dataclass(frozen=True)
class Cited:
    unranged: frozenset[str]  # an assumed step has no condition on them
    bounded: frozenset[str]  # an assumed step bounds them, and has no condition on them but a sign

    @staticmethod
    def of(steps: Iterable[Step], scope: Scope) -> Cited:
        unranged, bounded = set[str](), set[str]()
        for step in (step for step in steps if step.assumed or step.rule):
            with suppress(InputError):  # reported when the step is planned
                statement = scope.adding(given_of(step), step.let).statement(step.claim)
                unranged |= statement.unranged
                bounded |= _bounded(statement)
        return Cited(frozenset(unranged), frozenset(bounded))

    def in_subject(self, statement: Statement) -> frozenset[str]:
        """A hypothesis `x <= 10` does not keep `x^2 >= x` from being false."""
        return statement.subject & self.unranged | (statement.subject & self.bounded) - _on_both_sides(statement)

    def bounded_by(self, statement: Statement) -> frozenset[str]:
        """Those that this claim, too, treats as quantities."""
        return self.in_subject(statement) & (statement.unranged | _bounded(statement)) - _on_both_sides(statement)


def _bounded(statement: Statement) -> frozenset[str]:
    ranged = names_in(each for each in statement.conditions if not (each.size == 3 and ZERO in each.children))
    alone = frozenset(link.left.name for link in statement.links if isinstance(link.left, Name))
    return alone - ranged - names_in(link.right for link in statement.links) - {*statement.kinds}


def _on_both_sides(statement: Statement) -> frozenset[str]:
    return frozenset().union(*(link.left.names & link.right.names for link in statement.links))
