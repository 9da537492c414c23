"""Names that stand in one place only, and are nearly a name that the step, or one next to it, speaks of."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from difflib import SequenceMatcher

from proofs_check.planning.checks import Plan, RateJob
from proofs_check.planning.graph import instances_in, premises_of
from proofs_check.planning.planner import Planner
from proofs_check.steps import Step, listed
from theory.errors import InputError
from theory.language.characters import GREEK_NAMES
from theory.language.parser import read_expression, read_name
from theory.language.problem import DIM
from theory.language.tree import names_in

_NEAR = 0.75  # of difflib's ratio


def probable_typos(planners: Sequence[Planner]) -> Iterator[InputError]:
    plans = [*{id(plan): plan for planner in planners for plan in planner.plans.values()}.values()]
    first = planners[0]
    declared = first.scope.known | {*first.scope.lets, DIM}
    counts = Counter(name for _, name in {(plan.step.id, name) for plan in plans for name in plan.statement.names})
    used = frozenset().union(*map(_used, plans))
    around: dict[str, set[str]] = {plan.step.id: set() for plan in plans}
    for planner in planners:
        for plan in planner.plans.values():
            for other in premises_of(plan.step):
                around[other] |= _used(plan)
                around[plan.step.id] |= _used(planner.plans[other])
    yield from _misspelt_declarations(first, plans)
    for plan in (plan for plan in plans if not plan.step.draft):
        step, statement = plan.step, plan.statement
        local = {read_name(name) for let in (step.let, *(case.let for case in step.cases)) for name in let}
        local |= {name for check in plan.by_itself for name in check.formulas}
        ranged, own = names_in(statement.conditions), _used(plan)
        free = own - ranged
        settled = declared | local | {*statement.kinds}
        for name in sorted(name for name in free - settled if counts[name] == 1):
            # A and a are two variables, unless a premise has only the one and the claim only the other.
            others = ranged | declared | local | around[step.id] if len(name) > 2 else around[step.id] - own
            yield from _typo(name, others, f"step `{step.id}`: ", [step.claim, step.fails_with])
        # A misspelt condition leaves the name that it meant without one.
        for name in sorted(ranged - used - settled):
            shared = name in first.shared.names
            if shared or counts[name] == 1:
                yield from _typo(name, free - settled, "" if shared else f"step `{step.id}`: ", listed(step.given))


def _misspelt_declarations(planner: Planner, plans: Sequence[Plan]) -> Iterator[InputError]:
    """A declaration of a name that occurs nowhere would silently leave the name that it meant undeclared."""
    opaque, scope = planner.scope.opaque, planner.scope
    declared = {
        "random": opaque.random - {*opaque.depends},
        "depends": {*opaque.depends}.union(*opaque.depends.values()),
    }
    if not opaque.declared and not any(plan.order for plan in plans):
        return
    occurring = {*scope.lets}.union(*(plan.statement.names | _used(plan) | _named(plan.step) for plan in plans))
    occurring |= {*map(opaque.original, occurring)}
    for place, names in declared.items():
        yield from _unheard_of(names - occurring, occurring - names, f"{place}: ")
    for plan in (plan for plan in plans if plan.order):
        assert plan.order
        constants = {*plan.order.constants}
        yield from _unheard_of(
            constants - occurring, plan.statement.names - constants, f"step `{plan.step.id}`: order: "
        )


def _named(step: Step) -> set[str]:
    """The names that a step gives a value, or puts into a premise."""
    tables = [step.let, step.choose, *(case.let for case in step.cases), *(use.where for use in instances_in(step))]
    texts = (text for table in tables for pair in table.items() for text in pair)
    return set().union(*(read_expression(text).names for text in texts))


def _unheard_of(names: Set[str], others: Set[str], place: str) -> Iterator[InputError]:
    for name in sorted(names):
        for other in sorted(other for other in others if is_slip(name, other))[:1]:
            yield InputError(f"{place}`{name}` appears nowhere else; did you mean `{other}`?")


def _used(plan: Plan) -> frozenset[str]:
    job, statement = plan.derivation, plan.statement
    bound = [job.bound] if isinstance(job, RateJob) else []
    return names_in([*statement.links, *filter(None, [statement.fails_with]), *bound])


def _typo(name: str, others: frozenset[str] | set[str], place: str, texts: Sequence[str]) -> Iterator[InputError]:
    if near := [other for other in sorted(others - {name}) if is_slip(name, other)]:
        found = next(filter(None, (re.search(rf"(?<![A-Za-z_]){re.escape(name)}\b", text) for text in texts)), None)
        yield InputError(
            f"{place}`{name}` appears nowhere else; did you mean `{max(near, key=lambda other: _ratio(name, other))}`? "
            f"If it is a variable of its own, say so with the condition `{name}: real`",
            found.string if found else "",
            found.start() if found else None,
        )


def is_slip(name: str, other: str) -> bool:
    """Whether one name is more likely a misspelling of the other than a quantity of its own.

    >>> [is_slip(*pair) for pair in [("rsik", "risk"), ("v", "V"), ("lambda", "lam"), ("beta", "eta"), ("x_1", "x_2")]]
    [True, True, True, False, False]
    """
    if {name, other} <= GREEK_NAMES:
        return False
    if name.lower() == other.lower():
        return True
    (stem, mark), (other_stem, other_mark) = _parts(name), _parts(other)
    if stem == other_stem:  # x1 beside x2, x' beside x and S_1 beside S are families
        return len(mark) > 3 and mark[1:].isalpha() and sorted(mark) == sorted(other_mark)
    short, long = sorted((stem, other_stem), key=len)
    if mark != other_mark or len(short) < 3:
        return False
    abbreviated = long in GREEK_NAMES and long.startswith(short)
    return abbreviated or sorted(short) == sorted(long) or (short[0] == long[0] and _ratio(short, long) >= _NEAR)


def _parts(name: str) -> tuple[str, str]:
    stem = re.split(r"[_\d']|(?<=.)(?:hat|bar|tilde|star|max|min)$", name)[0]
    return stem, name[len(stem) :]


def _ratio(name: str, other: str) -> float:
    return SequenceMatcher(None, name, other).ratio()
