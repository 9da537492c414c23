"""The optimal rate of a bound over a whole region of parameters: cover it, merge equal answers, and write them out."""

from __future__ import annotations

from collections.abc import Sequence

from theory.constants.isolation import Decide
from theory.errors import InputError
from theory.language.tree import Expr, Relation
from theory.rates.answer import Choice, Comparison, End, RateResult, Regime, Status
from theory.rates.cells import Patch, cover
from theory.rates.groups import Group, agree, grouped, significant
from theory.rates.partition import conditions, partition
from theory.rates.region import Cube, Region, Sample
from theory.rates.schedule import Optimum, Question, optimise
from theory.rates.writer import Writer

_OUTCOMES = {0: "met", -1: "beaten", 1: "missed"}


def find_regimes(question: Question, given: Sequence[Relation], decide: Decide) -> RateResult:
    with Region(given, decide) as region:
        return _regimes(region, question, given)


def _regimes(region: Region, question: Question, given: Sequence[Relation]) -> RateResult:
    patches = sorted(cover(region, lambda cell: optimise(cell, question)), key=lambda patch: _thinness(region, patch))
    if not patches:
        raise InputError(f"the conditions contradict each other: {', '.join(map(str, given))}")
    seeds = [patch.sample for patch in patches]
    groups = grouped(region, question, patches)
    parts = partition(region, [[patch.cube for patch in group.patches] for group in groups], seeds)
    regimes = tuple(_regime(region, question, groups[index], cube) for index, cube in parts)
    assumed = tuple(dict.fromkeys(r for patch in patches for r in patch.answer.assumed if not region.decide(r)))
    comparisons = () if question.expect is None else _comparisons(region, patches, seeds)
    return RateResult(question.bound, question.n, regimes, assumed, question.expect, comparisons)


def _thinness(region: Region, patch: Patch[Optimum]) -> int:
    """How many walls pass through a patch's sample. It is 0 for most patches that have volume."""
    walls = (index for index in range(len(region.polynomials)) if patch.sample.sign(index) == 0)
    return sum(region.possible(index) != {0} for index in walls)


def _comparisons(region: Region, patches: Sequence[Patch[Optimum]], seeds: Sequence[Sample]) -> tuple[Comparison, ...]:
    cubes = [[patch.cube for patch in patches if patch.answer.against_expected == sign] for sign in _OUTCOMES]
    words = list(_OUTCOMES.values())
    return tuple(Comparison(conditions(region, cube), words[index]) for index, cube in partition(region, cubes, seeds))


def _regime(region: Region, question: Question, group: Group, cube: Cube) -> Regime:
    first = group.patches[0]
    optimum, writer = first.answer, Writer(region, cube, question.n)
    if optimum.status in (Status.INFEASIBLE, Status.NO_MINIMISER):
        return Regime(writer.when, optimum.status, example=writer.example)

    def end(name: str, side: int) -> End | None:
        """An end that was not asked for is left out where it has no single formula."""
        asked = name in (question.least, question.most)[side]
        if name not in optimum.ranges:
            return End(writer.size(optimum.schedule[name])) if asked else None
        ends = [[significant(span[side])] for patch in group.patches if (span := patch.answer.ranges[name])]
        if len(ends) < len(group.patches) or not all(
            agree(region, patch, ends[0], own) for patch, own in zip(group.patches, ends, strict=True)
        ):
            return None
        if (written := writer.end(ends[0][0])) is None and asked:
            raise InputError(f"the {('least', 'most')[side]} order of {name} needs log(log({question.n}))")
        return written

    schedule = {
        name: Choice(
            writer.blended(group.blends[name]) if name in group.blends else writer.size(form),
            name not in optimum.ranges,
            end(name, 0),
            end(name, 1),
        )
        for name, form in optimum.schedule.items()
    }
    thick = [patch for patch in group.patches if _thinness(region, patch) == _thinness(region, first)]
    tight = [source for source in optimum.tight if all(source in patch.answer.tight for patch in thick)]
    balance = tuple(source for source in tight if isinstance(source, Expr))
    binding = tuple(source for source in tight if isinstance(source, Relation))
    multipliers = tuple(r for written, span in optimum.exponentials.items() for r in writer.multipliers(written, *span))
    rate = writer.size(optimum.rate)
    return Regime(
        writer.when,
        optimum.status,
        rate,
        schedule,
        balance,
        binding,
        multipliers,
        example=writer.example,
        assumed=optimum.assumed,
    )
