"""Which steps rest on which, as printed and with the repairs in place."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from graphlib import CycleError, TopologicalSorter

from proofs_check.steps import Premises, Repair, Step, Use, listed
from theory.errors import InputError, Mistakes, suggestion


def repaired(step: Step) -> Step:
    """The step as the second pass has it."""
    if step.repair is None:
        return step
    repair = Repair(claim=step.repair) if isinstance(step.repair, str) else step.repair
    changes = {part.name: value for part in fields(repair) if (value := getattr(repair, part.name)) is not None}
    changes["let"] = {**step.let, **(repair.let or {})}
    if (repair.follows_from or repair.induction) and repair.assumed is None:
        changes |= {"assumed": "", "rule": ""}  # it derives what was assumed
    return replace(step, **changes, repair=None)


def as_uses(premises: Premises) -> tuple[Use, ...]:
    each = (premises,) if isinstance(premises, str | Use) else premises
    return tuple(Use(premise) if isinstance(premise, str) else premise for premise in each)


def instances_in(step: Step) -> tuple[Use, ...]:
    base = step.induction.base if step.induction else ()
    groups = (base, step.follows_from, *(case.follows_from for case in step.cases))
    return tuple(use for group in groups for use in as_uses(group))


def premises_of(step: Step) -> tuple[str, ...]:
    return tuple(dict.fromkeys(use.step for use in instances_in(step)))


def rests_on(step: Step) -> tuple[str, ...]:
    source = [step.rate.of] if step.rate and step.rate.of else []
    return tuple(dict.fromkeys([*premises_of(step), *listed(step.uses), *source]))


def reachable(ids: Iterable[str], below: Callable[[str], Iterable[str]]) -> set[str]:
    """These steps, and all beneath them."""
    found = {*ids}
    unvisited = [*found]
    while unvisited:
        new = {*below(unvisited.pop())} - found
        found |= new
        unvisited += new
    return found


def in_order(steps: Sequence[Step], mistakes: Mistakes) -> list[Step]:
    """Each step after those that it rests on. Unknown ids and cycles are noted, and their edges passed over."""
    by_id = {step.id: step for step in steps}
    for step_id, count in Counter(step.id for step in steps).items():
        if count > 1 or not step_id.strip():
            mistakes.add(InputError(f"step `{step_id}`: each step needs an id of its own"))
    needs = {step.id: list(_known(step, by_id, mistakes)) for step in by_id.values()}
    while True:
        try:
            return [by_id[step_id] for step_id in TopologicalSorter(needs).static_order()]
        except CycleError as error:
            cycle = error.args[1]
            path = " -> ".join(reversed(cycle))
            mistakes.add(InputError(f"step `{cycle[0]}`: it rests on itself, in the cycle {path}; remove one link"))
            needs[cycle[1]].remove(cycle[0])


def _known(step: Step, by_id: dict[str, Step], mistakes: Mistakes) -> Iterator[str]:
    for other in rests_on(step):
        if other in by_id:
            yield other
        else:
            mistakes.add(InputError(f"step `{step.id}`: there is no step `{other}`{suggestion(other, by_id)}"))
