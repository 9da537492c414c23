"""The prover. It returns a proof or nothing: failing to find one says nothing about a claim.

>>> from theory.language.parser import parse_problem
>>> prove(parse_problem("sqrt(t)/(t + lam) <= 1/(2*sqrt(lam))", given=["t >= 0", "lam > 0"])) is not None
True
"""

from collections.abc import Iterable, Iterator

from theory.language.problem import Kinds, Problem
from theory.language.tree import Relation

from .conditions import contradiction, suggest_points
from .dispatcher import new_attempt
from .goal import Goal, Proof
from .outline import outline
from .prover import every

__all__ = ["Proof", "attempts", "contradiction", "implies", "new_attempt", "prove", "suggest_points"]


def prove(problem: Problem, effort: float = 1.0) -> Proof | None:
    """Show every link defined and true at every admissible point. An effort of 1 is several seconds at most."""
    return next(attempts(problem, effort))


def attempts(problem: Problem, *efforts: float) -> Iterator[Proof | None]:
    """What `prove` finds with each effort in turn. Each goes on from what the earlier ones have learnt."""
    prover = new_attempt(0)
    for effort in efforts:
        prover.allow(effort)
        proofs = every(prover.prove(Goal(link, problem.conditions, problem.kinds)) for link in problem.links)
        yield _joined(proofs) if proofs else None


def implies(conditions: Iterable[Relation], relation: Relation, kinds: Kinds) -> bool:
    """Whether the cheap methods show the relation defined and true wherever the conditions hold."""
    return new_attempt().quickly(Goal(relation, tuple(conditions), kinds)) is not None


def _joined(proofs: list[Proof]) -> Proof:
    method = ", ".join(dict.fromkeys(proof.method for proof in proofs))
    lines = (line for proof in proofs for line in outline(proof.lines))
    return Proof(method, tuple(lines), Proof.joining(method, (), proofs).lemmas)
