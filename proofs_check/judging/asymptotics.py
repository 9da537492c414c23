"""Order claims, and conditions that need hold only for large n."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from numerics.certify import certify
from numerics.search import search
from proofs_check import verdicts
from proofs_check.orders import decide_eventually, decide_order
from proofs_check.prover import contradiction
from proofs_check.steps import Order, listed
from proofs_check.verdicts import Judgement, Verdict
from theory.language.problem import Problem
from theory.language.tree import tied_to
from theory.rates.order_answer import OrderOutcome, OrderResult

Decide = Callable[[Problem, str, Sequence[str]], OrderResult]


def judge_order(problem: Problem, order: Order, seed: int, decide: Decide = decide_order) -> Iterator[Judgement]:
    conditions, parts = replace(problem, links=()), []
    for link in problem.links:
        result = decide(replace(problem, links=(link,)), order.n, listed(order.constants))
        if result.outcome is OrderOutcome.FAILS:
            growth = f"grows like {result.ratio}" if result.ratio else "is unbounded"
            how = f"the ratio of its sides {growth}" if decide is decide_order else f"{link} fails"
            reason = f"for large {order.n} along this path, {how}"
            parts.append(verdicts.from_divergence({**result.constants, **result.path}, reason, result.lines))
        elif result.outcome is OrderOutcome.HOLDS and result.point is not None:
            parts.append(verdicts.from_derivation("orders", result.lines, certify(conditions, result.point), seed))
        elif (conflict := contradiction(problem)) is not None:
            yield verdicts.from_evidence(search(conditions, seed, 0.1), seed, conflict=conflict)
            return
        else:
            parts.append(verdicts.undecided("; ".join(result.lines)))
    yield verdicts.of_parts(parts)


def judge_eventually(problem: Problem, order: Order, seed: int, everywhere: Iterator[Judgement]) -> Iterator[Judgement]:
    """`everywhere` judges the links at every n. A failure there counts only if a larger n cannot mend it."""
    for judgement in everywhere:
        failed = judgement.certificate and judgement.certificate.link
        mendable = judgement.verdict in (Verdict.REFUTED, Verdict.UNDEFINED)
        is_constant = failed and failed.names <= {*order.constants}
        if not mendable or (failed and is_constant and order.n not in tied_to(failed.names, problem.conditions)):
            yield judgement
            continue
        for later in judge_order(problem, order, seed, decide_eventually):
            # Where both find it, the plain point is the better witness.
            yield judgement if is_constant and later.verdict is Verdict.REFUTED else later
        return
