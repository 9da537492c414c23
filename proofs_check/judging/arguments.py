"""The checks of one inference or one statement, judged together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain

from numerics.certify import exact_value
from proofs_check import verdicts
from proofs_check.judging.claims import GLANCE, examine
from proofs_check.planning.checks import Check, Role
from proofs_check.prover import implies
from proofs_check.verdicts import Judgement, Verdict
from theory.language.problem import Problem, scalars_of
from theory.language.tree import INFINITY, Apply, Expr, Number, map_children, substitute

_SETTLED = (Verdict.PROVED, Verdict.VACUOUS)  # of a side condition


def judge(checks: Sequence[Check], seed: int) -> Iterator[Judgement]:
    """Every check gets its first look before any gets its second, and a finding ends the work."""
    running = dict(enumerate(_judge_one(check, seed) for check in checks))
    latest: dict[int, Judgement] = {}
    while running:
        for index, stages in list(running.items()):
            if (judgement := next(stages, None)) is None:
                del running[index]
                continue
            latest[index] = judgement
            if judgement.verdict.is_finding and judgement.verdict is not Verdict.VACUOUS:
                yield from chain([judgement], stages)
                return
        claims = [latest[index] for index, check in enumerate(checks) if not _is_side(check)]
        sides = [part for index, part in latest.items() if _is_side(checks[index])]
        yield verdicts.of_parts(claims, [part for part in sides if part.verdict not in _SETTLED])


def _is_side(check: Check) -> bool:
    return check.role not in (Role.STATEMENT, Role.INFERENCE)


def _judge_one(check: Check, seed: int) -> Iterator[Judgement]:
    if check.role is Role.INFINITY:
        yield verdicts.from_uncovered_infinity(dict.fromkeys(check.problem.kinds, INFINITY), check.about)
    elif _is_side(check):
        yield from _judge_side(check, seed)
    else:
        for judgement in _judge_claim(check, seed):
            if check.role is Role.INFERENCE:
                yield verdicts.of_inference(judgement, check.about)
            elif judgement.verdict.is_finding:
                yield replace(judgement, reason="; ".join(filter(None, [check.about, judgement.reason])))
            else:
                yield judgement


def _judge_claim(check: Check, seed: int) -> Iterator[Judgement]:
    # The imports wait until they are needed, as they bring in SymPy and SciPy.
    if check.parameters:
        from proofs_check.judging.on_models import judge_on_model

        stages = judge_on_model(check, seed)
    elif check.order:
        from proofs_check.judging.asymptotics import judge_order

        stages = judge_order(check.problem, check.order, seed)
    else:
        stages = examine(check.problem, seed, worth_proving=not check.model, cross_check=GLANCE)
    for judgement in stages:
        if not check.model:
            yield judgement
            continue
        if judgement.witness is not None and not check.order:
            scalars = scalars_of(judgement.witness)
            supplied = {name: substitute(formula, scalars) for name, formula in check.formulas.items()}
            closed = {name: _folded(value) for name, value in supplied.items() if not value.names}
            judgement = replace(judgement, witness={**judgement.witness, **closed})
        yield verdicts.on_model(judgement, check.model.name)


def _folded(value: Expr) -> Expr:
    """`1^2*1000` as 1000. A value that is not a short rational stays a formula."""
    if (number := exact_value(value)) is not None and len(str(Number(number))) <= len(str(value)):
        return Number(number)
    return map_children(value, _folded) if isinstance(value, Apply) else value


def _unshown(problem: Problem) -> Problem:
    links = (link for link in problem.links if not implies(problem.conditions, link, problem.kinds))
    return replace(problem, links=tuple(links))


def _helped(problem: Problem, fact: Problem) -> Problem:
    kinds = {**fact.kinds, **problem.kinds}
    if _unshown(Problem.of(fact.conditions, problem.conditions, kinds)).links:
        return problem
    return Problem.of(problem.links, (*problem.conditions, *fact.links), kinds)


def _judge_side(check: Check, seed: int) -> Iterator[Judgement]:
    """Nothing at all, if the side condition is shown at once."""
    problem = _unshown(check.problem)
    if problem.links and check.facts:
        problem = _unshown(reduce(_helped, check.facts, problem))
    if not (links := problem.links):
        return
    wanted = ", ".join(map(str, links))
    stages = examine(problem, seed, cross_check=GLANCE)
    if check.order:
        from proofs_check.judging.asymptotics import judge_eventually

        stages = judge_eventually(problem, check.order, seed, stages)
    for judgement in stages:
        if judgement.verdict.is_finding and judgement.verdict is not Verdict.VACUOUS and check.role is Role.SIDE:
            about = f"{check.about}: {judgement.certificate.link}" if judgement.certificate else check.about
            yield verdicts.as_gap(judgement, about, even_if_undefined=True)
        elif judgement.verdict in _SETTLED:
            yield judgement
        else:
            yield verdicts.undecided(f"not proved: {wanted}")
