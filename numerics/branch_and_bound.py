"""Showing by bisection, in Arb, that a formula is defined and positive on a whole box.

>>> from theory.language.parser import parse_expression
>>> box = {"x": (Fraction(1), Fraction(9))}
>>> [cover(parse_expression(text), {}, box, most=500).is_complete for text in ("x - 2.7*log(x)", "x - 2.8*log(x)")]
[True, False]
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import arb, ctx

from numerics.certify import enclose_range
from numerics.rigorous.intervals import Interval
from numerics.spectra import as_ball
from theory.language.tree import Expr

Box: TypeAlias = Mapping[str, tuple[Fraction, Fraction]]
PRECISION = 128
DEEPEST = 48  # bisections of each side


@dataclass(frozen=True)
class Cover:
    is_complete: bool
    boxes: int


def cover(function: Expr, slopes: Mapping[str, Expr], box: Box, most: int, constraints: Sequence[Expr] = ()) -> Cover:
    """Visit at most `most` boxes. Points at which one of `constraints` is negative need not be covered.

    `slopes` is empty, or holds every partial derivative, written so as to be undefined where it does not exist.
    """
    pending, visited = [(box, 0)], 0
    with ctx.workprec(PRECISION):
        while pending:
            part, depth = pending.pop()
            visited += 1
            if visited > most or depth > DEEPEST * len(box):
                return Cover(False, visited)
            intervals = {
                name: Interval(as_ball(low).lower(), as_ball(high).upper()) for name, (low, high) in part.items()
            }
            values = enclose_range(function, intervals)
            if (values and values.low > 0) or _is_excluded(intervals, constraints):
                continue
            middle = {name: _middle(*sides) for name, sides in part.items()}
            centre = {name: as_ball(value) for name, value in middle.items()}
            height = enclose_range(function, centre)
            if height and height.high <= 0 and not _is_excluded(centre, constraints):
                return Cover(False, visited)
            drifts = _drifts(slopes, intervals, centre) if values else {}
            if height and drifts and height.ball + sum(drifts.values()) > 0:
                continue
            name = max(drifts, key=lambda each: drifts[each].rad()) if drifts else list(part)[depth % len(part)]
            for sides in ((middle[name], part[name][1]), (part[name][0], middle[name])):
                pending.append(({**part, name: sides}, depth + 1))
    return Cover(True, visited)


def _drifts(slopes: Mapping[str, Expr], intervals: Mapping[str, Interval], centre: Mapping[str, arb]) -> dict[str, arb]:
    """The terms of the mean value form, whose error shrinks with the square of the width."""
    drifts = {}
    for name, slope in slopes.items():
        if (values := enclose_range(slope, intervals)) is None:
            return {}
        drifts[name] = values.ball * (intervals[name].ball - centre[name])
    return drifts


def _is_excluded(where: Mapping[str, Interval | arb], constraints: Sequence[Expr]) -> bool:
    return any((values := enclose_range(each, where)) and values.high < 0 for each in constraints)


def _middle(low: Fraction, high: Fraction) -> Fraction:
    """A power of two near the geometric mean, where the side spans many decades."""
    if high < 0:
        return -_middle(-high, -low)
    if low > 0 and high > 16 * low:
        return Fraction(2) ** round(
            sum(math.log2(end.numerator) - math.log2(end.denominator) for end in (low, high)) / 2
        )
    return (low + high) / 2
