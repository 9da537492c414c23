"""From overlapping patches to a short list of disjoint sets, each a conjunction that a person can read."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from theory.language.tree import MIRRORED, ONE, Apply, Number, Relation
from theory.rates.cells import irredundant
from theory.rates.exponents import Exponent
from theory.rates.region import Cube, Region, Sample, meet
from theory.rates.solving import ANY_SIGN, OPERATORS, Signs

_HALVES = (frozenset({1}), frozenset({-1}), frozenset({0, 1}), frozenset({-1, 0}))


def partition(region: Region, groups: Sequence[Sequence[Cube]], seeds: Sequence[Sample]) -> list[tuple[int, Cube]]:
    """Disjoint cubes that cover the region, each within the union of the group whose index it carries.

    The groups must cover the region. An earlier group gets what several share.
    """
    parts: list[tuple[int, Cube]] = []
    envelopes: dict[int, Cube | None] = {}
    while True:
        taken = [cube for _, cube in parts]
        left = (seed for seed in seeds if not any(map(seed.within, taken)))
        if (sample := next(left, None) or region.find({}, taken)) is None:
            return sorted(parts, key=lambda part: part[0])
        index, cube = next((i, cube) for i, cubes in enumerate(groups) for cube in cubes if sample.within(cube))
        if index not in envelopes:
            envelopes[index] = _envelope(region, groups[index])
        whole = envelopes[index]
        cube = _widened(region, cube, groups[index]) if whole is None else whole
        for other in taken:
            cube = _apart(region, cube, other, sample)
        parts.append((index, irredundant(region, cube)))
        _join_last(region, parts)


def _envelope(region: Region, cubes: Sequence[Cube]) -> Cube | None:
    """The union as one cube, if it is one."""
    if len(cubes) == 1:
        return cubes[0]
    envelope: dict[int, Signs] = {}
    for index in sorted({index for cube in cubes for index in cube}):
        stated = reduce(frozenset.union, (cube[index] for cube in cubes if index in cube))
        for signs in (stated, stated | {0}):
            if signs != ANY_SIGN and all(region.is_empty(meet(cube, {index: ANY_SIGN - signs})) for cube in cubes):
                envelope[index] = signs
                break
    return envelope if region.is_empty(envelope, cubes) else None


def _widened(region: Region, cube: Cube, cubes: Sequence[Cube]) -> Cube:
    """A larger cube within the union, made by joining neighbours one at a time."""
    for other in cubes:
        if other is not cube and (joined := _envelope(region, [cube, other])) is not None:
            cube = irredundant(region, joined)
    return cube


def _apart(region: Region, cube: Cube, other: Cube, sample: Sample) -> Cube:
    """Cut a cube, keeping the sample, so that it misses another. A shared wall is the best place to cut."""
    if region.is_empty(meet(cube, other)):
        return cube
    walls = [index for index, signs in other.items() if sample.sign(index) not in signs]
    wall = min(walls, key=lambda index: (index not in cube, region.complexity(index)))
    return meet(cube, {wall: ANY_SIGN - other[wall]})


def _join_last(region: Region, parts: list[tuple[int, Cube]]) -> None:
    """A sliver that was left over goes back into a part of its own group, if the two make one cube."""
    index, cube = parts[-1]
    for position, (other_index, other) in enumerate(parts[:-1]):
        if other_index == index and (joined := _envelope(region, [other, cube])) is not None:
            parts[position] = index, irredundant(region, joined)
            parts.pop()
            return


def conditions(region: Region, cube: Cube) -> tuple[Relation, ...]:
    ordered = sorted(cube, key=region.complexity)
    return tuple(_condition(region, index, cube[index]) for index in ordered)


def _condition(region: Region, index: int, signs: Signs) -> Relation:
    """Solved for one parameter where that is safe, choosing the shortest text."""
    polynomial, symbols, possible = region.polynomials[index], region.symbols, region.possible(index)
    simplest = [frozenset({0}), *_HALVES, signs]
    op = OPERATORS[next(choice for choice in simplest if choice & possible == signs & possible)]
    positive = sum((polynomial.context().term(c, p) for p, c in polynomial.terms() if c > 0), polynomial * 0)
    plain = Relation(op, symbols.polynomial_tree(positive), symbols.polynomial_tree(positive - polynomial))
    solved = []
    for position, degree in enumerate(polynomial.degrees()):
        if degree == 1:
            slope = polynomial.derivative(position)
            sign, factors = region.factors(slope)
            if all(region.possible(factor) in ({1}, {-1}) for factor, _ in factors):
                for factor, power in factors:
                    sign *= min(region.possible(factor)) ** int(power)
                root = symbols.tree(-Exponent(polynomial.subs({position: 0}), slope))
                solved.append(Relation(op if sign > 0 else MIRRORED[op], symbols.formulas[position], root))
    best = min(solved, key=lambda relation: len(str(relation)), default=plain)
    match best := best if len(str(best)) <= len(str(plain)) + 8 else plain:
        case Relation(op, Apply("log", (argument,)), Number(0)):
            return Relation(op, argument, ONE)
    return best
