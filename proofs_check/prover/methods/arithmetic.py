"""Z3 on real and integer arithmetic. Any other term is a free value within its range."""

from theory.language.tree import Apply, Name, walk
from theory.z3_reading import Reading

from ..algebra.lines import range_conditions
from ..algebra.ranges import Range
from ..definedness import occurs
from ..goal import Goal, Proof
from ..prover import FalseGoalError, Prover
from ..solver import assuming, solve
from .cases import replace
from .substitution import names_of

BRIEF, LONG = 12, 600
# Z3 does not count its work on algebraic numbers, which grows with their degree and with the formula's size.
HARDEST_BRIEF = 800


def by_brief_arithmetic(goal: Goal, prover: Prover) -> Proof | None:
    """Most questions have a model, and floats find one for much less than Z3 does."""
    if not prover.plausible(goal, surely=True):
        raise FalseGoalError
    if prover.guided and _needs_more_than_ranges(goal, prover):
        return None
    return _decide(goal, prover, BRIEF)


def by_long_arithmetic(goal: Goal, prover: Prover) -> Proof | None:
    return _decide(goal, prover, LONG)


def _needs_more_than_ranges(goal: Goal, prover: Prover) -> bool:
    """Whether floats show the goal to fail once the terms that Z3 cannot read may take any value in their ranges."""
    region, relation = prover.region(goal), goal.relation
    free: dict[str, Range] = {}
    reading = Reading(goal.kinds)
    reading.relation(relation)
    for term in sorted(reading.free, key=lambda term: -term.size):
        if not any(occurs(term, each) for each in goal.conditions):
            name = f"<free {len(free)}>"
            relation, free[name] = replace(relation, term, Name(name)), region.range(term)
    return bool(free) and prover.guide(goal).refutes(relation, free, surely=True)


def _decide(goal: Goal, prover: Prover, work: float) -> Proof | None:
    region, relations = prover.region(goal), (*goal.conditions, goal.relation.negated())
    names = [name for name in map(Name, sorted(names_of(goal))) if region.is_integer(name)]
    rounded = [t for each in relations for t in walk(each) if isinstance(t, Apply) and t.op in ("floor", "ceil")]
    for integers in (False, True) if names or rounded else (False,):
        reading = assuming(relations, goal.kinds, integers=integers)
        if work == BRIEF and reading.degree * max(each.size for each in relations) > HARDEST_BRIEF:
            break
        for term in reading.free + names + rounded:
            for bound in range_conditions(term, region.range(term)):
                reading.require(reading.relation(bound))
        answer = solve(reading, prover, work)
        if answer.impossible:
            return Proof("Z3", (f"{goal.relation} by {'integer' if integers else 'real'} arithmetic (Z3)",))
        if answer.model is not None and not reading.free and (integers or not (names or rounded)):
            raise FalseGoalError
        if answer.model is None and work == BRIEF:
            break
    return None
