"""A statement, with a model's formulas put in for its opaque names."""

from dataclasses import replace

from proofs_check.models import Model
from proofs_check.planning.abbreviations import located
from proofs_check.planning.checks import Check, Role
from proofs_check.planning.opaque import Opaque
from proofs_check.planning.statement import Scope, Statement
from proofs_check.steps import Order
from theory.errors import InputError
from theory.language.parser import read_name
from theory.language.problem import DIM, Problem
from theory.language.tree import names_in, relate


def model_check(model: Model, scope: Scope, text: tuple[str, str], order: Order | None) -> Check:
    """`text` is the step's claim and `fails_with`."""
    with located(f"model `{model.name}`"):
        # The model knows names as they are typed.
        inner = replace(scope, opaque=Opaque()).adding(model.given, model.let)
        _check_overrides(model, scope, text)
        statement = inner.statement(*text)
        formulas = {name: inner.values[name] for name in map(read_name, model.let)}
        check = Check(Role.STATEMENT, statement.problem(statement.links), model=model, formulas=formulas, order=order)
        if model.simulate or model.outcomes:
            if order:
                raise InputError("an order step needs a model of formulas")
            return replace(check, parameters=_parameters(inner, scope, statement), fails_with=statement.fails_with)
        ranged = frozenset().union(*(phrase.names for phrase in inner.conditions[len(scope.conditions) :]))
        opaque = scope.opaque.among(statement.names)
        conditioned = ranged | scope.coming | ((names_in(statement.conditions) | {*statement.kinds, DIM}) - opaque)
        if missing := (names_in(statement.links) | (opaque & statement.subject)) - conditioned:
            raise InputError(f"it gives no value or range for `{min(missing)}`; add it to the model's `let` or `given`")
        if statement.fails_with is None:
            return check
        # Formulas have no randomness: where they fail, they fail with probability 1.
        return replace(check, problem=statement.problem(statement.links, [relate(statement.fails_with, "<", 1)]))


def _check_overrides(model: Model, scope: Scope, text: tuple[str, str]) -> None:
    """A model that gave an abbreviation of the claim another meaning would check another claim."""
    for name in map(read_name, model.let):
        if name in scope.values and name in scope.without({name}).statement(*text).subject:
            raise InputError(f"the step defines `{name}` already; give the model's quantity another name")


def _parameters(inner: Scope, outer: Scope, statement: Statement) -> Problem:
    names = frozenset().union(*(phrase.names for phrase in inner.conditions[len(outer.conditions) :])) - {*inner.values}
    within = [each for each in statement.problem(()).conditions if each.names <= names]
    kinds = {name: kind for name, kind in statement.kinds.items() if name in names}
    return Problem.of((), within, kinds).declaring(kinds)
