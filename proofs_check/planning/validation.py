"""Every mistake in an audit, found in one run and before anything is checked."""

from collections.abc import Sequence

from proofs_check.planning.abbreviations import located
from proofs_check.planning.graph import in_order, repaired, rests_on
from proofs_check.planning.planner import Planner
from proofs_check.planning.typos import probable_typos
from proofs_check.steps import Audit, Step
from theory.errors import Mistakes
from theory.language.parser import read_name
from theory.latex.writing import check_symbol


def validated(audit: Audit, source: str, mistakes: Mistakes | None = None) -> list[Planner]:
    """The plans as printed and, if there is a repair, with the repairs in place. Derived constants are still free."""
    mistakes = mistakes or Mistakes()
    for name, latex in audit.symbols.items():
        with mistakes.noting(), located("symbols"):
            check_symbol(read_name(name), latex)
    passes = [list(audit.steps)]
    if any(step.repair is not None for step in audit.steps):
        passes.append([repaired(step) for step in audit.steps])
    planners: list[Planner] = []
    for steps in passes:
        with mistakes.noting():
            planners.append(planners[0].second_pass() if planners else Planner(audit))
            _plan_all(planners[-1], steps, mistakes, planners[0] if len(planners) > 1 else None)
    for error in probable_typos(planners) if planners else ():
        mistakes.add(error)
    mistakes.raise_any(source)
    return planners


def _plan_all(planner: Planner, steps: Sequence[Step], mistakes: Mistakes, printed: Planner | None) -> None:
    for step in in_order(steps, mistakes):
        if printed and step.id not in printed.plans:
            continue  # its mistake as printed is reported already
        with mistakes.noting(), located(f"step `{step.id}`{', after repairs' if printed else ''}"):
            if not all(other in planner.plans for other in rests_on(step)):
                # A step beneath is at fault, but this one's own text can still be read.
                planner.scope.adding(step.given, step.let).statement(step.claim, step.fails_with)
            elif printed:
                planner.plan_after(step, printed)
            else:
                planner.plan(step)
