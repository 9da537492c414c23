"""One claim or one bound, from its text to its result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from numerics.evidence import ReadingsDisagreeError
from proofs_check.planning.checks import BestJob, RateJob
from proofs_check.results import ClaimResult
from proofs_check.workers import Workers
from theory.errors import InputError
from theory.language.parser import (
    check_phrases,
    declared_kinds,
    parse_conditions,
    parse_problem,
    read_claim,
    read_conditions,
    read_expression,
    read_variables,
)
from theory.language.problem import Problem, scalars_of
from theory.language.tree import substitute

if TYPE_CHECKING:
    from theory.rates.answer import RateResult


def run_claim(
    claim: str, given: Sequence[str], best: Sequence[str], in_terms_of: Sequence[str], workers: Workers, seed: int
) -> ClaimResult:
    problem, constant, seconds = parse_problem(claim, given), None, 0.0
    asked = claim, tuple(given), read_claim(claim).relations, problem
    if in_terms_of and not best:
        raise InputError("--in-terms-of says what the constant of --best may depend on, so it needs --best")
    if best:
        (name,), others = (read_variables(names, frozenset(problem.kinds)) for names in (best, in_terms_of))
        finished = workers.submit("derivations:derive_best", BestJob(problem, name, others), seed).result()
        constant, seconds = finished.result and finished.result.best, finished.seconds
        if not constant or constant.value is None:
            return ClaimResult(
                *asked, finished.judgement(finished.result and finished.result.judgement), seconds, constant
            )
        links, conditions = (
            [substitute(each, {name: constant.value}) for each in part] for part in (problem.links, problem.conditions)
        )
        others_kinds = {other: kind for other, kind in problem.kinds.items() if other != name}
        problem = Problem.of(links, conditions, problem.kinds).declaring(others_kinds)
    finished = workers.submit("claims:examine", problem, seed).result()
    judgement = finished.judgement(finished.result)
    if constant and constant.value is not None and judgement.witness is not None:
        scalars = scalars_of(judgement.witness)
        judgement = replace(
            judgement, witness={**judgement.witness, constant.name: substitute(constant.value, scalars)}
        )
    return ClaimResult(*asked, judgement, seconds + finished.seconds, constant)


def run_rate(
    bound: str,
    tune: Sequence[str],
    n: str,
    given: Sequence[str],
    subject_to: Sequence[str],
    expect: Sequence[str],
    least: Sequence[str],
    most: Sequence[str],
    workers: Workers,
) -> RateResult:
    formulas = [read_expression(text) for text in (bound, *expect)]
    constraints = [read_conditions(text) for text in subject_to if text.strip()]
    conditions = parse_conditions(given)
    phrases = [*constraints, *(read_conditions(text) for text in given if text.strip())]
    conditions = conditions.declaring(declared_kinds(phrases))
    names = frozenset().union(*(phrase.names for phrase in (formulas[0], *constraints)))
    tuned, (size,) = read_variables(tune, names), read_variables([n], None)
    check_phrases(formulas, phrases, conditions.kinds, frozenset({*tuned, size}))
    relations = tuple(relation for phrase in constraints for relation in phrase.relations)
    ends = (read_variables(each, names) for each in (least, most))
    expected = formulas[1].expression if expect else None
    job = RateJob(formulas[0].expression, tuned, size, conditions, relations, expected, *ends)
    finished = workers.submit("derivations:derive_rate", job).result()
    if finished.refusal:
        raise finished.refusal
    if finished.fault:
        raise ReadingsDisagreeError(finished.fault)
    if finished.result is None:
        raise TimeoutError(finished.exhausted)
    return finished.result
