"""The order-optimal schedule of a bound and its rate, in every regime of the parameters.

>>> from theory.language.parser import parse_conditions, parse_expression
>>> result = derive_rate(parse_expression("lam^c + 1/(n*lam)"), ["lam"], given=parse_conditions(["c > 0"]))
>>> print(result.regimes[0].rate.formula)
n^(-c/(c + 1))
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from numerics.certify import certify
from numerics.log_scale import constant_value, has_log_reading
from numerics.rate_check import Landscape, check_regime
from proofs_check.orders.as_written import VERY_LARGE, notes_on_constraints
from proofs_check.orders.setting import decider
from proofs_check.prover import contradiction
from theory.constants.elimination import defining_equations
from theory.errors import InputError
from theory.language.problem import Kind, Kinds, Problem
from theory.language.shapes import shape_of
from theory.language.tree import (
    ONE,
    Apply,
    Binder,
    Expr,
    Name,
    Relation,
    names_in,
    relate,
    substitute,
    walk,
)
from theory.rates.answer import RateResult, Regime, Status
from theory.rates.constraints import without_logarithms
from theory.rates.exponents import Symbols
from theory.rates.links import UnreadableError
from theory.rates.regimes import find_regimes
from theory.rates.schedule import Question

MOST_TUNED = 8


def derive_rate(
    bound: Expr,
    tune: Sequence[str],
    n: str = "n",
    given: Problem | None = None,
    subject_to: Sequence[Relation] = (),
    expect: Expr | None = None,
    least: Sequence[str] = (),
    most: Sequence[str] = (),
) -> RateResult:
    """Tuning variables are positive, and parameters are fixed as n grows. Raises InputError outside its scope."""
    given = given or Problem((), (), {})
    tune = tuple(dict.fromkeys(tune))
    varying = {n, *tune}
    _refuse_following_parameters(bound, given.conditions, n, varying)
    relations: Sequence[Relation] = (*given.conditions, *subject_to)
    growing, relations = _growing_parameters(relations, n, varying, _targets(bound, relations, subject_to, n, varying))
    bound, expect = substitute(bound, growing), expect and substitute(expect, growing)
    integers = [name for name in tune if given.kinds.get(name) is Kind.INTEGER]
    limits = (without_logarithms(r, {*tune}, n) for r in relations if r.names & varying)
    constraints = tuple(dict.fromkeys((*limits, *(relate(Name(k), ">=", 1) for k in integers))))
    question = Question(bound, tune, n, constraints, expect, tuple(least), tuple(most), frozenset(integers))
    _check(question, given)
    stated = [relation for relation in relations if relation.names.isdisjoint(varying)]
    mentioned = varying | names_in(stated)
    sides = [bound, *(side for relation in constraints for side in relation.children)]
    unstated = sorted({name for side in sides for name in _coefficients(side, varying)} - mentioned)
    assumed = [relate(Name(name), ">", 0) for name in unstated]
    logarithms = (node for side in sides for node in walk(side) if isinstance(node, Apply) and node.op == "log")
    arguments = (node.args[0] for node in logarithms if node.names and node.names <= set(unstated))
    assumed += [relate(argument, ">", 1) for argument in dict.fromkeys(arguments)]
    parameters = [*stated, *assumed]
    known = (*parameters, *constraints, *(relate(Name(name), ">", 0) for name in tune), relate(Name(n), ">=", 3))
    result = find_regimes(question, parameters, decider(known, given.kinds, varying))

    def is_inhabited(when: Sequence[Relation]) -> bool:
        """The sets are found for real parameters, with log(d) as free as d, so one may hold no point."""
        inside = Problem.of([], [*parameters, *when], given.kinds)
        is_rough = Kind.INTEGER in inside.kinds.values() or not all(map(_is_rational, inside.conditions))
        return not (when and is_rough and contradiction(inside))

    inhabited = [regime for regime in result.regimes if is_inhabited(regime.when)]
    for regime in inhabited:
        _refuse_false_assumptions(question, known, regime, result.assumptions)
    regimes = tuple(_checked(question, parameters, regime) for regime in inhabited)
    if all(regime.status is Status.INFEASIBLE for regime in regimes):
        _refuse_growing_parameters(given.conditions, question, stated, given.kinds)
    expectation = tuple(comparison for comparison in result.expectation if is_inhabited(comparison.when))
    return replace(result, regimes=regimes, assumptions=(*assumed, *result.assumptions), expectation=expectation)


def _is_rational(relation: Relation) -> bool:
    symbols = Symbols()
    symbols.read(relation.left - relation.right)
    return symbols.are_names


def _refuse_false_assumptions(
    question: Question, known: Sequence[Relation], regime: Regime, unshown: Sequence[Relation]
) -> None:
    """Orders cannot see that n >= 2*(n - 1) fails, and the rate that rests on it would be wrong."""
    if needed := [each for each in regime.assumed if each in unshown]:
        conditions = [*known, *regime.when, relate(Name(question.n), ">=", VERY_LARGE)]
        conflict = contradiction(Problem.of([], [*conditions, *needed], {})) or ()
        if false := [str(each) for each in needed if each in conflict]:
            raise UnreadableError(question.bound, f"it needs {' and '.join(false)}, which fails for large {question.n}")


def _targets(
    bound: Expr, relations: Sequence[Relation], subject_to: Sequence[Relation], n: str, varying: set[str]
) -> set[str]:
    """The c of the constraint m/n == c. Nothing else has a use for it, so to define it would drop the constraint."""
    uses = Counter(name for each in (bound, *relations) if each.names & varying for name in each.names)
    unused = {name for name, count in uses.items() if count == 1} - varying
    return {name for name, value in defining_equations(subject_to, unused) if value.names & (varying - {n})}


def _refuse_following_parameters(bound: Expr, conditions: Sequence[Relation], n: str, varying: set[str]) -> None:
    """With N fixed, N == 1/lam would quietly fix lam too."""
    for name, value in defining_equations(conditions, bound.names - varying):
        if value.names & varying and value.children and n not in value.names:
            raise InputError(
                f"{name} == {value} ties the fixed {name} to the schedule; tune {name} too if it is to follow, "
                "or else give the equation as a constraint"
            )


def _growing_parameters(
    relations: Sequence[Relation], n: str, varying: set[str], fixed: set[str]
) -> tuple[dict[str, Expr], Sequence[Relation]]:
    """A parameter that an equation ties to n, as in d == n^a, is not fixed: it stands for that formula."""
    names = names_in(relations) - varying - fixed
    for name, value in defining_equations(relations, names):
        if n in value.names:
            rest = (substitute(relation, {name: value}) for relation in relations)
            later, relations = _growing_parameters([r for r in rest if r.left != r.right], n, varying, fixed)
            return {**later, name: substitute(value, later)}, relations
    return {}, relations


def _refuse_growing_parameters(
    conditions: Sequence[Relation], question: Question, stated: Sequence[Relation], kinds: Kinds
) -> None:
    """A condition such as p >= n is no constraint on the schedule, so "infeasible" would mislead."""
    n = question.n
    for condition in conditions:
        if n in condition.names and len(condition.names) > 1 and condition.names.isdisjoint(question.tune):
            names = sorted(condition.names - {n})
            positive = [relate(Name(name), ">", 0) for name in names if name not in names_in(stated)]
            known = [*stated, *positive]
            alone = find_regimes(Question(ONE / Name(n), (), n, (condition,)), known, decider(known, kinds, {n}))
            if all(regime.status is Status.INFEASIBLE for regime in alone.regimes):
                raise InputError(
                    f"{condition} cannot hold for a fixed {names[0]} as {n} grows; "
                    f"give a parameter that grows by an equation, such as {names[0]} == {n}^a"
                )


def _checked(question: Question, conditions: Sequence[Relation], regime: Regime) -> Regime:
    """Minimise numerically at one point that is certified to lie in the regime."""
    inside = Problem.of([], [*conditions, *regime.when], {})
    names = question.bound.names.union(inside.kinds, *(relation.names for relation in question.constraints))
    ones = dict.fromkeys(sorted(names - {question.n, *question.tune}), ONE)
    point: dict[str, Any] = {**ones, **regime.example}
    if not certify(inside, {name: point[name] for name in inside.kinds}).is_admissible:
        from numerics.search import admissible_points

        if not (found := admissible_points(inside, 0, 1)):
            return replace(regime, example={})
        point = {**ones, **found[0]}
    parameters = {name: constant_value(point[name], {}) for name in ones}
    regime = replace(regime, example={name: point[name] for name in ones})
    limits = tuple(dict.fromkeys((*question.constraints, *(r for r in regime.assumed if r.names & {*question.tune}))))
    regime = replace(regime, notes=(*regime.notes, *notes_on_constraints(question, regime, limits, inside)))
    if not all(has_log_reading(each, parameters.keys()) for each in (question.bound, *limits)):
        return regime
    landscape = Landscape(question.bound, limits, question.tune, question.n, parameters)
    return replace(regime, checked=check_regime(landscape, regime))


def _check(question: Question, given: Problem) -> None:
    used = names_in([question.bound, *question.constraints])
    if not given.is_scalar or shape_of(question.bound, given.kinds) != "scalar":
        raise InputError("a rate is found for a scalar bound with scalar parameters")
    if question.n in question.tune:
        raise InputError(f"{question.n} is the sample size, so it cannot be tuned")
    if len(question.tune) > MOST_TUNED:
        raise InputError(f"at most {MOST_TUNED} variables can be tuned")
    if question.n not in used:
        raise InputError(f"the sample size {question.n} does not occur in the bound; name it with --n")
    if missing := [name for name in question.tune if name not in used]:
        raise InputError(f"{missing[0]} is to be tuned, but does not occur in the bound or its constraints")
    if untuned := [name for name in (*question.least, *question.most) if name not in question.tune]:
        raise InputError(f"the range of {untuned[0]} is asked for, so it must be tuned")
    if question.expect and (strays := sorted(question.expect.names & set(question.tune))):
        raise InputError(f"the expected rate has the tuning variable {strays[0]} in it")


def _coefficients(expr: Expr, varying: set[str]) -> Iterator[str]:
    """The names that occur other than in the constant exponent of a power."""
    if isinstance(expr, Name):
        yield expr.name
    if isinstance(expr, Binder):
        yield from (name for name in _coefficients(expr.body, varying | {expr.variable}) if name != expr.variable)
        yield from _coefficients(expr.lower + expr.upper, varying)
        return
    is_power = isinstance(expr, Apply) and expr.op == "^" and expr.args[1].names.isdisjoint(varying)
    for child in expr.children[:1] if is_power else expr.children:
        yield from _coefficients(child, varying)
