"""Asking Z3 about a scalar goal, and charging the prover for the work."""

from collections.abc import Iterable

from theory.language.problem import Kinds
from theory.language.tree import Relation
from theory.z3_reading import Answer, Reading

from .prover import Prover

RLIMIT_PER_UNIT = 1500
START_UP = 4


def assuming(relations: Iterable[Relation], kinds: Kinds, *, integers: bool = False) -> Reading:
    """A reading in which each relation is defined and true."""
    reading = Reading(kinds, integers=integers)
    for relation in relations:
        reading.require(reading.defined(relation))
        reading.require(reading.relation(relation))
    return reading


def solve(reading: Reading, prover: Prover, work: float) -> Answer:
    prover.spend(START_UP)
    allowed = min(work, prover.remaining)
    answer = reading.solve(int(RLIMIT_PER_UNIT * allowed) + 1)
    prover.budget.spent += answer.work / RLIMIT_PER_UNIT
    prover.cuts += allowed < work and not answer.impossible and answer.model is None
    return answer
