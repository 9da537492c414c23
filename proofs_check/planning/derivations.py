"""The jobs that derive a step's rate or its best constant."""

from collections.abc import Sequence

from proofs_check.planning.abbreviations import located
from proofs_check.planning.checks import BestJob, Check, RateJob, Role
from proofs_check.planning.statement import Scope, Statement
from proofs_check.steps import Best, Rate, Step, Texts, listed
from theory.errors import InputError
from theory.language.functions import SCALAR
from theory.language.parser import read_name, read_variables
from theory.language.problem import Problem
from theory.language.tree import ZERO, Name, Relation, names_in, tied_to


def derived_names(step: Step) -> tuple[str, ...]:
    """The names whose values the steps above must wait for."""
    if step.rate:
        return tuple(map(read_name, filter(None, [step.rate.exponent, *step.rate.schedule.values()])))
    return (read_name(step.best.name),) if step.best and not step.best.printed else ()


def variables(names: Texts, among: frozenset[str]) -> tuple[str, ...]:
    return read_variables(listed(names), among)


def best_job(best: Best, checks: Sequence[Check]) -> BestJob:
    claims = [check for check in checks if check.role in (Role.STATEMENT, Role.INFERENCE)]
    with located("best"):
        if len(claims) != 1 or claims[0].order:
            raise InputError("a constant cannot be derived in a step that is assumed, or has `cases` or `order`")
        problem = claims[0].problem
        (name,) = variables(best.name, frozenset(problem.kinds))
        return BestJob(problem, name, variables(best.in_terms_of, frozenset(problem.kinds)))


def rate_job(rate: Rate, scope: Scope, statement: Statement, source: Statement | None) -> RateJob:
    with located("rate"):
        if bool(rate.bound) == bool(rate.of):
            raise InputError("give either `bound`, or in `of` the step whose larger side is the bound")
        if source and not source.links:
            raise InputError(f"step `{rate.of}` has no claim to take a bound from")
        bound = scope.written_out(source.links[-1].ascending().right) if source else scope.expression(rate.bound)
        constraints = tuple(link for text in listed(rate.subject_to) for link in scope.statement(text).links)
        expect = scope.expression(rate.expect) if rate.expect else None
        names = names_in([bound, *constraints, *filter(None, [expect])])
        tune, (n,) = variables(rate.tune, names), variables(rate.n, names)
        variables(list(rate.schedule), frozenset(tune))
    # The step's conditions on the tuning variables are constraints; those on n alone hold for large n.
    positive = {Relation("<", ZERO, Name(name)) for name in tune}
    inherited = _where_it_holds(source, scope) if source and not rate.subject_to else []
    stated = statement.problem((), inherited).conditions
    conditions = [each for each in stated if each.ascending() not in positive]
    constraints += tuple(each for each in conditions if each.names & {*tune})
    conditions = [each for each in conditions if not each.names & {*tune, n}]
    parameters = tied_to(names | names_in(constraints), conditions)
    given = [each for each in conditions if each.names & parameters]
    return RateJob(bound, tune, n, Problem.of((), given, statement.kinds), constraints, expect)


def _where_it_holds(source: Statement, scope: Scope) -> list[Relation]:
    """The conditions of a bound that exponents can express: those on scalars that are not opaque."""
    others = {name for name, kind in source.kinds.items() if kind.shape != SCALAR} | scope.opaque.among(source.names)
    return [scope.written_out(each) for each in source.problem(()).conditions if not each.names & others]
