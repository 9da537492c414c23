"""The jobs that derive a step's rate or its best constant."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofs_check.planning.abbreviations import located
from proofs_check.planning.checks import BestJob, Check, RateJob, Role
from proofs_check.planning.statement import Scope, Statement
from proofs_check.steps import Best, Rate, Step, Texts, listed
from theory.errors import InputError
from theory.language.functions import SCALAR
from theory.language.parser import read_name, read_variables
from theory.language.problem import Problem
from theory.language.tree import ZERO, Expr, Name, Relation, names_in, tied_to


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
        bound = scope.written_out(_larger_side(source)) if source else scope.expression(rate.bound)
        constraints = tuple(link for text in listed(rate.subject_to) for link in scope.statement(text).links)
        expect = scope.expression(rate.expect) if rate.expect else None
        names = names_in([bound, *constraints, *filter(None, [expect])])
        tune, (n,) = variables(rate.tune, names), variables(rate.n, names)
        variables(list(rate.schedule), frozenset(tune))
        varying = {*tune, n}
        for name, argument in _functions_of(varying, names, scope):
            raise InputError(f"`{name}` varies with `{argument}`, so it is no constant; bound it in an earlier step")
        stated = [*_readable(rate, scope, statement, source, (n, varying))]
    # Conditions on the tuning variables are constraints. Those on n hold for large n, unless they bound it above.
    positive = {Relation("<", ZERO, Name(name)) for name in tune}
    constraints += tuple(each for each in stated if each.names & {*tune} and each.ascending() not in positive)
    conditions = [each for each in stated if not each.names & varying]
    fixed = tied_to(names | names_in(constraints), conditions)
    constraints += tuple(each for each in stated if each.names <= fixed - {*tune} and _may_bound(each, n))
    given = [each for each in conditions if each.names & fixed]
    return RateJob(bound, tune, n, Problem.of((), given, statement.kinds), constraints, expect)


def _functions_of(arguments: set[str], names: frozenset[str], scope: Scope) -> Iterator[tuple[str, str]]:
    for name in sorted(scope.opaque.among(names)):
        yield from ((name, argument) for argument in sorted(scope.behind([name]) & arguments - {name}))


def _readable(
    rate: Rate, scope: Scope, step: Statement, source: Statement | None, varying: tuple[str, set[str]]
) -> Iterator[Relation]:
    """The conditions that exponents can express. `varying` is n, and all the names that move with it."""
    (n, moving), own = varying, step.problem(()).conditions
    for each in step.problem((), _on_scalars(source, scope) if source else ()).conditions:
        unread = next(_functions_of(moving, each.names, scope), None)
        if not unread and not (scope.opaque.random_among(each.names) and each.names & moving):
            yield each
        elif unread and not rate.subject_to and each.names & ({n} if each in own else moving):
            raise InputError(
                f"the bound needs {each}, and `{unread[0]}` varies with `{unread[1]}`; "
                "say in `subject_to` what that asks of the schedule"
            )


def _larger_side(source: Statement) -> Expr:
    descending = all(link.op in (">", ">=", "==") for link in source.links)
    chained = all(one.right == other.left for one, other in pairwise(source.links))
    if descending and chained and any(link.op != "==" for link in source.links):
        return source.links[0].left
    return source.links[-1].ascending().right


def _may_bound(condition: Relation, n: str) -> bool:
    """Whether a condition may fail for large n, as all but `n >= constant` may."""
    ascending = condition.ascending()
    from_below = ascending.op != "==" and ascending.right == Name(n) and n not in ascending.left.names
    return n in condition.names and not from_below and condition.op != "!="


def _on_scalars(source: Statement, scope: Scope) -> list[Relation]:
    arrays = {name for name, kind in source.kinds.items() if kind.shape != SCALAR}
    return [scope.written_out(each) for each in source.problem(()).conditions if not each.names & arrays]
