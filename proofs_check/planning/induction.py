"""Induction on an integer: the claim at its first value, and the claim at t + 1 from the claim at t.

The step's conditions are hypotheses only at the value that it is about. So the inductive step starts from those at
t + 1, and must show those at t before it may use the claim there.
"""

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.planning.checks import Check, Role
from proofs_check.planning.events import Events, union
from proofs_check.planning.inference import probability_checks
from proofs_check.planning.instances import unmet_conditions
from proofs_check.planning.premises import Branch
from proofs_check.planning.statement import Statement, kind_as_conditions
from proofs_check.planning.uniform import Index
from theory.errors import InputError
from theory.language.functions import SCALAR
from theory.language.problem import Kind
from theory.language.tree import Name, names_in, relate


def inductive_branch(index: Index, statement: Statement, shared: Statement) -> Branch:
    """The claim at t + 1, with the claim at t known. `shared` is what the audit says for every step."""
    scope, variable = index.scope, Name(index.name)
    if not index.moves(names_in(statement.links)):
        raise InputError(
            f"the claim does not vary with `{index.name}`; say in `depends` which of its names depend on `{index.name}`"
        )
    moved = scope.opaque.renamings({index.name: variable + 1}, statement.names)
    following = statement.renamed(moved, scope.opaque).substituted({index.name: variable + 1})
    # What the audit says of a quantity alone, it says at every value. Of a step's own kinds only the shapes carry over.
    shapes = {name: Kind(kind.shape) for name, kind in statement.kinds.items() if kind.shape != SCALAR}
    kinds = {**shapes, **shared.kinds, **following.kinds, index.name: Kind.INTEGER}
    always = (each for each in shared.conditions if len(each.names) == 1 and each.names <= moved.keys())
    conditions = (*following.conditions, *always, relate(variable, ">=", index.limits[0]))
    following = replace(following, conditions=conditions, kinds=kinds)
    needs = unmet_conditions(statement, {}, following)
    about = f"its conditions at {index.name} + 1 do not give those at {index.name}"
    sides = [Check(Role.SIDE, following.problem(needs), about)] if needs else []
    return Branch(scope, following, None, known=(*needs, *statement.links), sides=sides)


def induction_events(index: Index, base: Branch, inductive: Branch) -> Events:
    """The inductive step is taken at every value, so what it relies on must hold at all of them at once."""
    for event in filter(index.varies, inductive.events):
        raise InputError(
            f"`{event.step}` holds with high probability for each fixed `{index.name}`; "
            f"show it `for_all` `{index.name}` first, and cite that step"
        )
    return union(base.events, inductive.events)


def induction_checks(index: Index, whole: Branch, base: Branch, inductive: Branch) -> Iterator[Check]:
    """`whole` has the step's own statement, and the events of both parts."""
    name, first = index.name, index.limits[0]
    yield Check(Role.SIDE, whole.problem(kind_as_conditions(first, Kind.INTEGER)), f"`{name}` must start at an integer")
    for branch, part in (
        (base, f"the base case, {name} = {first}"),
        (inductive, f"the step from {name} to {name} + 1"),
    ):
        yield from (replace(side, about=f"in {part}, {side.about}") for side in branch.sides)
        yield Check(Role.INFERENCE, branch.problem(branch.statement.links), f"it does not follow in {part}")
    yield from probability_checks(whole)
