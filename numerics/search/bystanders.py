"""Variables that no run of conditions ties to the claim, as most of an audit's shared ones are to any one step.

They need only some admissible value, and sampling them would waste most of a descent's moves.

>>> from theory.language.parser import parse_problem
>>> core, values = without_bystanders(parse_problem("x <= y", ["x < z, 0 < eta < 1"]))
>>> print(*core.kinds, "and eta =", values["eta"])
x y z and eta = 1/2
"""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from numerics.search.admissible import admissible_certificates
from numerics.search.court import Court
from theory.language.problem import DIM, Kind, Point, Problem, Value
from theory.language.tree import Number, Relation, names_in, tied_to

_PLAIN = tuple(Number(Fraction(text)) for text in ("1", "1/2", "2", "0"))


def without_bystanders(problem: Problem) -> tuple[Problem, Point]:
    """The problem in the other variables, and values for these. Those with no admissible value to hand stay in it."""
    if not (claimed := names_in(problem.links)):
        return problem, {}
    settled = tied_to(claimed | problem.arrays | {DIM}, problem.conditions)  # arrays are tied by their size
    values: dict[str, Value] = {}
    for name in problem.kinds:
        if name not in settled:
            group = tied_to(frozenset({name}), problem.conditions)
            conditions = tuple(each for each in problem.conditions if each.names & group)
            values |= _admissible_point(conditions, tuple((each, problem.kinds[each]) for each in sorted(group)))
            settled |= group
    conditions = tuple(each for each in problem.conditions if each.names.isdisjoint(values))
    kinds = {name: kind for name, kind in problem.kinds.items() if name not in values}
    return Problem(problem.links, conditions, kinds), values


@lru_cache(maxsize=1024)
def _admissible_point(conditions: tuple[Relation, ...], kinds: tuple[tuple[str, Kind], ...]) -> Point:
    court = Court(Problem((), conditions, dict(kinds)))
    for value in _PLAIN:
        if (certificate := court.certify({name: value for name, _ in kinds})).is_admissible:
            return certificate.point
    return next((each.point for each in admissible_certificates(court, np.random.default_rng(0), 1)), {})
