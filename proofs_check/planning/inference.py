"""The checks of one case of an argued step, once its premises are in."""

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.planning.checks import Check, Role
from proofs_check.planning.events import total_probability
from proofs_check.planning.instances import may_be_undefined
from proofs_check.planning.premises import Branch
from proofs_check.steps import Case, Step, listed
from theory.language.tree import names_in, relate


def inference_checks(step: Step, case: Case, branch: Branch, gap: str) -> Iterator[Check]:
    """`gap` is what a counterexample means, unless it refutes the step."""
    yield from branch.sides
    role = Role.INFERENCE if gap else Role.STATEMENT
    yield Check(role, branch.problem(branch.statement.links), f"{gap} {label(case)}".strip(), branch.order)
    if branch.asked:
        yield Check(Role.SIDE, branch.problem(branch.asked), "the object that it supplies does not work", branch.order)
    if step.fails_with:
        for check in probability_checks(branch):
            eventually = branch.order and branch.order.n in names_in(check.problem.links)
            yield replace(check, order=branch.order if eventually else None, facts=branch.facts(only_sure=True))


def probability_checks(branch: Branch) -> Iterator[Check]:
    statement, stated = branch.statement, branch.statement.fails_with
    if stated is None or (branch.events and total_probability(branch.events) == stated):
        return
    if not branch.events:  # the steps above will add it to their union bounds
        yield Check(Role.SIDE, statement.problem([relate(stated, ">=", 0)]), "its failure probability is negative")
        return
    bound = relate(total_probability(branch.events), "<=", stated)
    # From 1 upwards the step says nothing, whatever its premises add up to.
    problem = statement.problem([bound], [relate(stated, "<", 1)])
    yield Check(Role.SIDE, problem, "by the union bound, its premises fail more often than it allows")
    if may_be_undefined(stated, statement.kinds):
        yield Check(
            Role.SIDE, statement.problem([relate(stated, "==", stated)]), "its failure probability has no value"
        )


def label(case: Case) -> str:
    return f"in the case {', '.join(listed(case.given))}" if case.given else ""
