"""The search for a point at which a claim fails or is undefined.

Floats find suspects and `numerics.certify` decides, so whatever is returned here is certified. The work is limited by
a count of points, never by the clock: the same seed gives the same result.

>>> from theory.language.parser import parse_problem
>>> print(search(parse_problem("n^2 - 1000*n + 249999 >= 0", ["n: integer"]), seed=0).trouble.point["n"])
500
"""

from collections.abc import Iterable

import numpy as np

from numerics.evidence import Certificate, SearchResult
from numerics.floats import margin
from numerics.search.admissible import admissible_certificates
from numerics.search.bystanders import without_bystanders
from numerics.search.court import Court, if_trouble
from numerics.search.hunt import Hunt
from numerics.search.stages import suspects
from theory.language.problem import Point, Problem


class Search:
    """A search that can be taken further. Each round draws fresh points, and returns all that is known so far."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self._problem, self._found = problem, SearchResult(0)
        with np.errstate(all="ignore"):
            core, self._bystanders = without_bystanders(problem)
            self._hunt = Hunt(core, np.random.default_rng(seed))

    def further(self, effort: float, hints: Iterable[Point] = ()) -> SearchResult:
        """`hints` are certified first. The cost is about proportional to `effort`."""
        earlier = self._found
        # A claim with no variables has one point, which need not be certified again.
        if not earlier.trouble and (self._problem.kinds or not earlier.tightest):
            with np.errstate(all="ignore"):
                new = self._round(Court(self._problem, self._bystanders), effort, hints)
            certified = filter(None, [earlier.tightest, new.tightest])
            tightest = new.trouble or max(certified, key=lambda each: each.ratio or 0.0, default=None)
            doubt = "" if new.trouble else new.doubt or earlier.doubt
            self._found = SearchResult(max(earlier.instances, new.instances), new.trouble, tightest, doubt)
        return self._found

    def _round(self, court: Court, effort: float, hints: Iterable[Point]) -> SearchResult:
        problem, hunt = self._problem, self._hunt
        if trouble := next(filter(None, map(if_trouble, map(court.certify, hints if problem.kinds else [{}]))), None):
            return _result(court, 0, trouble)
        if not problem.kinds:
            return _closed(court)
        hunt.begin_round(court, effort)
        reported = next(filter(None, suspects(hunt)), None) if problem.links else None
        reported = reported or hunt.tightest()
        if not reported and not self._found.tightest:
            reported = next(admissible_certificates(court, hunt.rng, 1), None)
        return _result(court, hunt.instances(), reported)


def search(problem: Problem, seed: int, effort: float = 1.0, hints: Iterable[Point] = ()) -> SearchResult:
    """A search of one round."""
    return Search(problem, seed).further(effort, hints)


def admissible_points(problem: Problem, seed: int, count: int) -> list[Point]:
    """Up to `count` distinct points that certainly meet the conditions: small rationals, some on boundaries."""
    court = Court(Problem((), problem.conditions, problem.kinds))
    with np.errstate(all="ignore"):
        return [each.point for each in admissible_certificates(court, np.random.default_rng(seed), count)]


def _closed(court: Court) -> SearchResult:
    """A claim with no variables. Where the certifier cannot read it, floats may still test it or cast doubt."""
    found = _result(court, 0, None)
    if found.instances or not found.tightest:
        return found
    margins = np.array([margin(link, {}, {}).item() for link in court.problem.links])
    doubt = "floating point shows a violation that could not be certified" if (margins < 0).any() else ""
    return SearchResult(int((margins > 0).all()), None, found.tightest, doubt)


def _result(court: Court, instances: int, reported: Certificate | None) -> SearchResult:
    certified = [each for each in court.heard.values() if each.is_admissible]
    instances = instances or sum(each.is_evaluated for each in certified)
    trouble = reported and if_trouble(reported)
    return SearchResult(instances, trouble, reported or next(iter(certified), None), court.doubt)
