"""Whether a schedule that meets the constraints in order can also meet them with their constants.

Orders do not see that 1 + h <= 1 + 1/n limits h, or that n*h/(1 + n*h) <= 1/2 does. Leading coefficients do. Their
exponents must be numbers, so the check is made at sample values of the parameters.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product

from numerics.certify import certify
from proofs_check.prover import contradiction
from theory.errors import InputError
from theory.language.problem import Problem, point_as_text
from theory.language.tree import ONE, Apply, Expr, Name, Relation, as_expr, relate, substitute, walk
from theory.rates.answer import Regime
from theory.rates.leading import Asymptotics, CancellationError, NoLeadingTermError, folded
from theory.rates.schedule import Question

VERY_LARGE = 10**30
_MULTIPLIERS = (ONE, as_expr(10) ** 9, as_expr(10) ** -9)
_MOST_TRIALS = 81
_SATURATING = ("+", "-", "min", "max", "exp", "tanh", "atan", "ceil")  # a term in these may be lost beside another
_FACTORS = (as_expr(10) ** 6, as_expr(10) ** -6, as_expr(2), ONE / 2)


def notes_on_constraints(
    question: Question, regime: Regime, limits: Sequence[Relation], inside: Problem
) -> Iterator[str]:
    """A note if nothing meets the constraints as written. Raises InputError if only other schedules may."""
    if not (question.constraints and regime.schedule):
        return
    for point in _samples(question, regime, inside):
        sizes = {name: substitute(choice.size.formula, point) for name, choice in regime.schedule.items()}
        if not (unmet := _unmet(question.n, limits, point, sizes)):
            continue
        where = f"{' and '.join(map(str, unmet))} as written{f' at {point_as_text(point)}' if point else ''}"
        conditions = [substitute(each, point) for each in question.constraints]
        conditions += [relate(Name(question.n), ">=", VERY_LARGE), *(relate(Name(name), ">", 0) for name in sizes)]
        if not contradiction(Problem.of([], conditions, {})):
            raise InputError(
                f"the rate depends on the constants in the constraints: no multiple of the best orders was found to "
                f"meet {where}; solve the constraint for a tuning variable, as in h <= 1/{question.n}, or tune the "
                "difference that it limits"
            )
        if point == regime.example:
            yield f"No multiple of this schedule meets {where}: the rate needs their constants to be changed."


def _samples(question: Question, regime: Regime, inside: Problem) -> Iterator[Mapping[str, Expr]]:
    """The regime's example, and the same with each parameter moved that could decide between two terms."""
    yield regime.example
    varying = {question.n, *question.tune}

    def is_delicate(constraint: Relation) -> bool:
        nodes = (node for node in walk(constraint) if isinstance(node, Apply) and node.names & varying)
        return any(node.op in _SATURATING for node in nodes)

    for name in sorted({name for each in filter(is_delicate, question.constraints) for name in each.names} - varying):
        for factor in _FACTORS:
            point = {**regime.example, name: folded(factor * regime.example[name])}
            if certify(inside, {each: point[each] for each in inside.kinds}).is_admissible:
                yield point


def _unmet(n: str, limits: Sequence[Relation], point: Mapping[str, Expr], sizes: Mapping[str, Expr]) -> list[Relation]:
    """The constraints that between them leave no multipliers for these sizes. It is empty unless that is seen."""
    asymptotics = Asymptotics(n)
    asymptotics.needs += [relate(Name(name), ">", 0) for name in sizes]
    involved = []
    for constraint in limits:
        along = substitute(constraint, {**point, **{name: Name(name) * size for name, size in sizes.items()}})
        try:
            _require(asymptotics, along)
            involved.append(constraint)
        except CancellationError:
            return [constraint]
        except (NoLeadingTermError, InputError):
            continue
    needs = Problem.of([], asymptotics.needs, {})
    trials = (dict(zip(sizes, values, strict=True)) for values in product(_MULTIPLIERS, repeat=len(sizes)))
    if any(certify(needs, trial).is_admissible for trial in islice(trials, _MOST_TRIALS)):
        return []
    return involved if not _met_exactly(n, involved, {**point, **sizes}) and contradiction(needs) else []


def _require(asymptotics: Asymptotics, relation: Relation) -> None:
    """An equation is met in its leading terms, since the lower terms of a schedule are free."""
    if relation.op != "==":
        asymptotics.require(relation)
        return
    gap = asymptotics.of(relation.left - relation.right)
    asymptotics.needs = [need for need in asymptotics.needs if need != relate(gap.coefficient, "!=", 0)]
    asymptotics.needs.append(relate(gap.coefficient, "==", 0))


def _met_exactly(n: str, limits: Sequence[Relation], path: Mapping[str, Expr]) -> bool:
    """With multipliers of 1, leading terms can cancel exactly and leave the next to decide, as in n - 1 <= m <= n."""
    asymptotics = Asymptotics(n)
    with suppress(NoLeadingTermError, InputError):
        for constraint in limits:
            asymptotics.require(substitute(constraint, path))
        return certify(Problem.of([], asymptotics.needs, {}), {}).is_admissible
    return False
