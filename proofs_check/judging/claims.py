"""One claim, searched and then proved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from numerics.certify import confirm
from numerics.evidence import Certificate, SearchResult
from numerics.search import Search
from proofs_check import verdicts
from proofs_check.prover import attempts, contradiction, suggest_points
from proofs_check.verdicts import Judgement
from theory.language.problem import Point, Problem
from theory.language.tree import has_binder

GLANCE, _FULL, _THOROUGH, _DOGGED = 0.3, 1.0, 3.0, 12.0  # efforts of the search
_QUICK_PROOF, _FULL_PROOF = 0.15, 1.0


def examine(
    problem: Problem, seed: int, *, worth_proving: bool = True, cross_check: float = _FULL
) -> Iterator[Judgement]:
    """Judgements that could each stand if time ran out. Cheap work comes first, whichever way it points."""
    searched = _ConfirmedSearch(problem, seed).further
    found = searched(GLANCE)
    if not found.trouble and not found.tightest:
        if (conflict := contradiction(problem)) is not None:
            yield verdicts.from_evidence(found, seed, conflict=conflict)
            return
        found = searched(_FULL, suggest_points(problem, violating=False))
    yield from _judged(problem, found, seed)
    if found.trouble:
        return
    proofs = attempts(problem, _QUICK_PROOF if worth_proving else _QUICK_PROOF / 5, _FULL_PROOF)
    if found.tightest and (proof := next(proofs)):
        # A proved claim is searched again, so that a wrong proof has a chance to be caught.
        yield verdicts.from_evidence(searched(cross_check), seed, proof)
        return
    hints = suggest_points(problem, violating=True) if worth_proving else ()
    found = searched(_THOROUGH if worth_proving else _FULL, hints)
    yield from _judged(problem, found, seed)
    if worth_proving and found.tightest and not found.trouble:
        proof = next(filter(None, proofs), None)
        yield verdicts.from_evidence(found, seed, proof)
        if not proof and problem.is_scalar and not any(map(has_binder, problem.links + problem.conditions)):
            # The prover settles most true scalar claims, so one that resists it deserves suspicion.
            yield from _judged(problem, searched(_DOGGED), seed)


class _ConfirmedSearch:
    """A search in which mpmath reads again each point that is reported."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self._problem, self._search = problem, Search(problem, seed)
        self._confirmed: Certificate | None = None

    def further(self, effort: float, hints: Sequence[Point] = ()) -> SearchResult:
        found = self._search.further(effort, hints)
        if found.tightest and found.tightest is not self._confirmed:
            confirm(self._problem, found.tightest)
            self._confirmed = found.tightest
        return found


def _judged(problem: Problem, found: SearchResult, seed: int) -> Iterator[Judgement]:
    yield (judgement := verdicts.from_evidence(found, seed))
    if found.trouble:  # the finding is out first, as writing the snippet may repeat a slow quadrature
        from numerics.snippet import snippet

        yield replace(judgement, snippet=snippet(problem, found.trouble))
