"""The best value of a constant for which a claim holds.

Premises go in as conditions, so the same function derives the constant of a conclusion, and a threshold for n.

>>> from theory.language.parser import parse_problem
>>> print(best_constant(parse_problem("x*exp(-x) <= C", ["x > 0"]), "C").as_text())
The least C is 1/e.
  It is attained at x = 1.
"""

from collections.abc import Sequence

from proofs_check.best.bracketing import bracketed
from proofs_check.best.estimates import fitted, past_the_logarithm
from proofs_check.best.formulas import Derivation
from proofs_check.best.question import Question
from theory.constants.answer import BestResult
from theory.errors import InputError
from theory.language.functions import SCALAR
from theory.language.problem import Problem


def best_constant(problem: Problem, name: str, in_terms_of: Sequence[str] = (), seed: int = 0) -> BestResult:
    """One value for all the other variables, or a formula in those of `in_terms_of`."""
    _check(problem, name, in_terms_of)
    question = Question(problem, name, frozenset(in_terms_of), seed)
    results = filter(None, (Derivation(question, sense).result() for sense in (1, -1)))
    derived = next((found for found in results if _is_allowed(question, found)), None)
    if derived and (derived.sharp or derived.status in ("exact", "not found") or question.fixed):
        return derived
    if question.fixed:
        missing = BestResult(name, "least", lines=(f"No formula in {', '.join(in_terms_of)} could be derived.",))
        found = past_the_logarithm(question) or fitted(question) or missing
    else:
        found = bracketed(question, derived.value if derived else None)
    if _is_allowed(question, found):
        return found
    return BestResult(name, found.direction, lines=(f"The search ends at {found.value}, which is not allowed.",))


def _is_allowed(question: Question, found: BestResult) -> bool:
    """At a value that the conditions never allow, the claim holds only because nothing is admissible."""
    return found.value is None or question.allows(found.value)


def _check(problem: Problem, name: str, in_terms_of: Sequence[str]) -> None:
    for each in (name, *in_terms_of):
        if each not in problem.kinds:
            raise InputError(f"{each} does not occur in the claim or its conditions")
        if problem.kinds[each].shape != SCALAR:
            raise InputError(f"{each} is not a scalar, so a best constant can neither be it nor depend on it")
    if name in in_terms_of:
        raise InputError(f"{name} cannot be found in terms of itself")
    if equation := next((link for link in problem.links if link.op in ("==", "!=") and name in link.names), None):
        raise InputError(f"a best constant belongs to an inequality, which {equation} is not")
