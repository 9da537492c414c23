"""Patches on which the answer is the same, so that they make one regime where their union allows it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from theory.rates.cells import Cell, Patch
from theory.rates.growth import Form, Level
from theory.rates.region import Region
from theory.rates.schedule import Optimum, Question

_MOST_BLENDED = 4  # a longer minimum is harder to read than a second regime


@dataclass(frozen=True)
class Blend:
    """The largest or the smallest of some powers of n."""

    largest: bool
    forms: tuple[Form, ...]


@dataclass(frozen=True)
class Group:
    """Patches on which the first one's answer is right, once the blends are put in its schedule."""

    shape: Hashable
    forms: tuple[Form, ...]
    patches: list[Patch[Optimum]] = field(default_factory=list)
    blends: Mapping[str, Blend] = field(default_factory=dict)

    @property
    def answer(self) -> Optimum:
        return self.patches[0].answer


def grouped(region: Region, question: Question, patches: Sequence[Patch[Optimum]]) -> list[Group]:
    """Groups that differ only in a variable that is not unique are joined, if a minimum or a maximum serves both."""
    families: list[list[Group]] = []
    joined: list[Group] = []
    for group in _alike(region, question, patches):
        for index, family in enumerate(families):
            if _fixed(family[0]) == _fixed(group) and (whole := _blended(region, [*family, group])):
                family.append(group)
                joined[index] = whole
                break
        else:
            families.append([group])
            joined.append(group)
    return joined


def _fixed(group: Group) -> Hashable:
    """The answer without the choices that are free."""
    free = {1 + index for index, name in enumerate(group.answer.schedule) if name in group.answer.ranges}
    return group.shape, tuple(form for index, form in enumerate(group.forms) if index not in free)


def _blended(region: Region, family: Sequence[Group]) -> Group | None:
    blends, free = {}, family[0].answer.ranges
    patches = [patch for group in family for patch in group.patches]
    for name in free:
        options = [[(patch, group.answer.schedule[name]) for group in family for patch in group.patches]]
        if len(free) == 1:  # then either end of its range is also a best choice
            spans = [(patch, span) for patch in patches if (span := patch.answer.ranges[name])]
            options += [[(patch, span[side]) for patch, span in spans] for side in (0, 1) if len(spans) == len(patches)]
        found = (_blend(region, option, largest) for option in options for largest in (False, True))
        if (blend := next(filter(None, found), None)) is None:
            return None
        blends[name] = blend
    return replace(family[0], patches=patches, blends=blends)


def _blend(region: Region, choices: Sequence[tuple[Patch[Optimum], Form]], largest: bool) -> Blend | None:
    """The extreme of the choices, if on every patch that is shown to be the patch's own."""
    forms = tuple(dict.fromkeys(form for _, form in choices))
    if len(forms) > _MOST_BLENDED or any(form != form.only(Level.POWER) + forms[0].only(Level.LOG) for form in forms):
        return None
    probes = [Cell(region, patch.sample) for patch, _ in choices]
    for probe, (_, own) in zip(probes, choices, strict=True):
        for other in forms:
            lead = own - other if largest else other - own
            if (
                not all(probe.sample.polynomial_sign(part.bottom) for part in other.parts.values())
                or probe.peek(lead) < 0
            ):
                return None
            for part in other.parts.values():
                probe.keep_defined(part)
            probe.keep_form_nonnegative(lead)
    is_shown = all(region.is_empty(patch.cube, [probe.cube]) for probe, (patch, _) in zip(probes, choices, strict=True))
    return Blend(largest, forms) if is_shown else None


def _alike(region: Region, question: Question, patches: Sequence[Patch[Optimum]]) -> list[Group]:
    """A patch on a boundary joins every neighbour whose formulas agree with its own there."""
    groups: list[Group] = []
    for patch in patches:
        shape, forms = _essence(question, patch)
        homes = [g for g in groups if g.shape == shape and agree(region, patch, g.forms, forms)]
        if not homes:
            groups.append(Group(shape, forms))
        for group in homes or groups[-1:]:
            group.patches.append(patch)
    return groups


def _essence(question: Question, patch: Patch[Optimum]) -> tuple[Hashable, tuple[Form, ...]]:
    """All that must be equal for two answers to be the same."""
    optimum = patch.answer
    asked = [
        significant(span[side])
        for side, names in enumerate((question.least, question.most))
        for name in names
        if (span := optimum.ranges.get(name))
    ]
    limits = [significant(end) for span in optimum.exponentials.values() for end in span]
    shape = optimum.status, tuple(optimum.ranges), tuple(optimum.exponentials)
    return shape, (optimum.rate, *optimum.schedule.values(), *asked, *limits)


def significant(end: Form) -> Form:
    """All ends beyond the powers of n are the same to a reader."""
    return Form.of(Level.LIMITLESS) if end.is_beyond_powers else end


def agree(region: Region, patch: Patch[Optimum], first: Sequence[Form], second: Sequence[Form]) -> bool:
    gaps = [gap for one, other in zip(first, second, strict=True) for gap in (one - other).parts.values()]
    if any(patch.sample.polynomial_sign(gap.top) for gap in gaps):
        return False
    divisors = [factor for form in first for part in form.parts.values() for factor in region.factors(part.bottom)[1]]
    return all(region.vanishes(gap, patch.cube) for gap in gaps) and (not gaps or region.avoids(divisors, patch.cube))
