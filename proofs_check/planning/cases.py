"""That cases cover a step, and that a parameter which may be infinite is argued in both its cases."""

from collections.abc import Iterator, Sequence
from itertools import compress, product
from math import prod

from proofs_check.planning.checks import Check, Role
from proofs_check.planning.statement import Statement, holds_at_infinity
from theory.errors import InputError
from theory.language.functions import SCALAR
from theory.language.parser import assemble, finite
from theory.language.problem import Kind, Problem
from theory.language.shapes import shape_of
from theory.language.tree import INFINITY, Relation, names_in

FINITE, INFINITE, EITHER = "finite", "infinite", "either"
MOST_REGIONS = 256


def extent(statement: Statement, name: str) -> str:
    """A formula has no value at oo, so one that mentions the name is about its finite values."""
    if statement.says(name, "=="):
        return INFINITE
    formulas = [*statement.links, *filter(None, [statement.fails_with])]
    undecided = statement.says(name, "<=") and not statement.says(name, "<") and name not in names_in(formulas)
    return EITHER if undecided else FINITE


def infinity_checks(premise: Statement, step: Statement, premise_id: str) -> Iterator[Check]:
    for name in sorted(premise.names):
        if extent(premise, name) not in (EITHER, extent(step, name)):
            yield _uncovered(name, f"{premise_id} is only about {extent(premise, name)} {name}, and this step is not")


def cover_checks(step: Statement, cases: Sequence[Statement]) -> Iterator[Check]:
    """Whatever escapes every case but the last must lie in the last."""
    own = [[each for each in case.conditions if each not in step.conditions] for case in cases]
    for case, conditions in zip(cases, own, strict=True):
        sides = [side for each in map(finite, conditions) for side in each.children if side != INFINITY]
        if case.kinds != step.kinds or any(shape_of(side, step.kinds) != SCALAR for side in sides):
            raise InputError("a case's conditions must be relations between scalars; put kinds in the step's `given`")
    extended = [name for name in sorted(step.names) if step.says(name, "<=") and not step.says(name, "<")]
    for flags in product((False, True), repeat=len(extended)):
        at_infinity = frozenset(compress(extended, flags))
        infinite = at_infinity | step.infinite
        regions = [
            [*assemble((), (each for each in conditions if not each.names & infinite), step.kinds).conditions]
            for case, conditions in zip(cases, own, strict=True)
            if _applies(case, conditions, infinite)
        ]
        if regions:
            yield from _finite_cover(step, regions)
        elif at_infinity:
            yield _uncovered(min(at_infinity), f"no case has {min(at_infinity)} == oo")
        else:
            raise InputError("no case has finite values of the parameters; put `== oo` in the step's `given` instead")


def _applies(case: Statement, own: list[Relation], infinite: frozenset[str]) -> bool:
    """Whether a case is about the points at which just these names are oo."""

    def reaches(name: str) -> bool:
        said = [each for each in own if name in each.names]
        large = extent(case, name) == EITHER and all(holds_at_infinity(each, infinite) for each in said)
        return case.says(name, "==") or not said or large

    return case.infinite <= infinite and all(map(reaches, infinite))


def _finite_cover(step: Statement, regions: list[list[Relation]]) -> Iterator[Check]:
    if not all(regions):
        return
    *earlier, last = regions
    if prod(map(len, earlier)) > MOST_REGIONS:
        raise InputError(f"the cases cut the step into more than {MOST_REGIONS} regions; split the step")
    for escaped in product(*earlier):
        outside = [condition.negated() for condition in escaped]
        yield Check(Role.SIDE, step.problem(last, outside), "the cases do not cover the step")
    # A point where a condition has no value is in neither it nor its negation.
    for region in earlier:
        for index, condition in enumerate(region):
            defined = [Relation("==", side, side) for side in condition.children if side.children]
            if defined:
                about = f"the case condition {condition} may be undefined"
                yield Check(Role.CAUTION, step.problem(defined, region[:index]), about)


def _uncovered(name: str, about: str) -> Check:
    return Check(Role.INFINITY, Problem((), (), {name: Kind.REAL}), about)
