"""Branch and bound, with separate arguments where it cannot work: near a point of equality, and on a tail."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise

from numerics.branch_and_bound import Box, cover
from numerics.certify import enclose
from theory.language.tree import Expr, Name, Number, Relation, relate, substitute

from ..algebra.derivative import derivative
from ..algebra.forms import NoFormError
from ..goal import Goal, Proof
from ..prover import Prover
from .calculus import by_monotonicity
from .signs import essential_gap, is_order, is_strict

MOST_NAMES = 3
MOST_BOXES = 4000
HIGHEST_ORDER = 8
NODES_PER_UNIT = 90
RADII = (Fraction(1, 4), Fraction(1, 32), Fraction(1, 1024))
TAILS = (4, 64, 4096, 2**24, 2**64, 2**256)
LIKELY_ZEROS = tuple(map(Fraction, ("-1", "0", "1/2", "1", "2")))


def by_boxes(goal: Goal, prover: Prover) -> Proof | None:
    if not is_order(goal):
        return None
    function = essential_gap(goal, prover, split_logs=False).expr
    names = sorted(function.names)
    if len(names) == 1:
        return _on_a_line(function, names[0], goal, prover)
    sides = [prover.region(goal).range(Name(name)) for name in names]
    if not 1 < len(names) <= MOST_NAMES or not all(side.is_bounded for side in sides):
        return None
    if prover.guided and (prover.guide(goal).margins(goal.relation) < 1e-5).any():
        return None
    box = {name: (Fraction(side.low), Fraction(side.high)) for name, side in zip(names, sides, strict=True)}
    limits = [each.ascending() for each in goal.conditions if len(each.names) > 1 and each.names <= function.names]
    constraints = [each.right - each.left for each in limits if each.op != "!="]
    if count := _covered(function, box, prover, MOST_BOXES, constraints):
        return Proof("branch and bound", (f"{goal.relation} by enclosures on {count} boxes",))
    return None


def _covered(function: Expr, box: Box, prover: Prover, most: int, constraints: Sequence[Expr] = ()) -> int:
    """How many boxes showed the function positive, or 0."""
    slopes = {name: slope for name in box if (slope := derivative(function, name)) is not None}
    slopes = slopes if len(slopes) == len(box) else {}
    cost = (2 * function.size + sum(slope.size for slope in slopes.values())) / NODES_PER_UNIT
    found = cover(function, slopes, box, min(most, int(prover.remaining / cost) + 1), constraints)
    prover.spend(found.boxes * cost)
    return found.boxes if found.is_complete else 0


def _on_a_line(function: Expr, name: str, goal: Goal, prover: Prover) -> Proof | None:
    """Cut the line at each point where the function is not clearly positive, and treat the two ends of each piece."""
    values = prover.region(goal).range(Name(name))
    inner = [at for at in LIKELY_ZEROS if values.low < at < values.high and not _is_clear(function, name, at)]
    low, high = (None if isinstance(end, float) else Fraction(end) for end in values[:2])
    if low is None and high is None and not inner:
        inner = [Fraction(0)]
    parts, count = [], 0
    for start, stop in pairwise([low, *inner, high]):
        left = _margin(function, name, start, stop, 1, goal, prover)
        right = left and _margin(function, name, stop, start, -1, goal, prover)
        if left is None or right is None:
            return None
        boxes = _covered(function, {name: (left[0], right[0])}, prover, MOST_BOXES) if left[0] <= right[0] else 1
        if not boxes:
            return None
        parts += [left[1], right[1]]
        count += boxes
    line = f"{goal.relation} by enclosures on {count} intervals" + (", and" if any(p.lines for p in parts) else "")
    return Proof.joining("branch and bound", (line,), parts)


def _is_clear(function: Expr, name: str, at: Fraction) -> bool:
    value = enclose(function, {name: at})
    return value is not None and value > 1e-20


def _margin(
    function: Expr, name: str, end: Fraction | None, other: Fraction | None, inwards: int, goal: Goal, prover: Prover
) -> tuple[Fraction, Proof] | None:
    """A point, and a proof of the goal from the end up to that point, the end included."""
    if end is not None and _is_clear(function, name, end):
        return end, Proof("evaluation")
    x = Name(name)
    for cut in _cuts(end, other, inwards):
        if end is not None and (proof := _by_taylor(function, name, end, cut, goal, prover)):
            return cut, proof
        near = [relate(x, "<=" if inwards > 0 else ">=", cut)]
        near += [] if end is None else [relate(x, ">=" if inwards > 0 else "<=", end)]
        piece = goal.asking(goal.relation, *near)
        if prover.glance(piece):
            return cut, Proof("ranges", (f"for {near[0]}, by the ranges of its terms",))
        if proof := prover.within(prover.remaining / 3, partial(by_monotonicity, piece, prover)):
            return cut, Proof.joining(proof.method, (f"for {' and '.join(map(str, near))}:",), [proof])
    return None


def _cuts(end: Fraction | None, other: Fraction | None, inwards: int) -> Iterator[Fraction]:
    if end is None:
        yield from (Fraction(-inwards * far) for far in TAILS if other is None or far > -inwards * other)
    else:
        width = Fraction(1) if other is None else min(Fraction(1), abs(other - end))
        yield from (Fraction(round((end + inwards * radius * width) * 2**40), 2**40) for radius in RADII)


def _by_taylor(function: Expr, name: str, end: Fraction, cut: Fraction, goal: Goal, prover: Prover) -> Proof | None:
    """The function and some derivatives are exactly 0 at the end, and the next has the right sign up to the cut."""
    if is_strict(goal) and not prover.glance(goal.asking(relate(Name(name), "!=", end))):
        return None
    algebra, box = prover.algebra(Goal(goal.relation, (), {})), {name: (min(end, cut), max(end, cut))}
    slope: Expr | None = function
    for order in range(1, HIGHEST_ORDER + 1):
        try:
            if slope is None or algebra.cancelled(algebra.read(substitute(slope, {name: Number(end)}))):
                return None
            # Each derivative must be defined on the whole piece before it is simplified.
            raw = derivative(slope, name)
            if raw is None or not all(_is_defined(each, box, prover) for each in (slope, raw)):
                return None
            slope = algebra.read(raw).expr
        except NoFormError:
            return None
        signed = slope if cut > end or order % 2 == 0 else -slope
        if _is_clear(signed, name, end):
            line = f"near {Relation('==', Name(name), Number(end))} by Taylor's theorem, at order {order}"
            return Proof("Taylor", (line,)) if _covered(signed, box, prover, 200) else None
    return None


def _is_defined(function: Expr, box: Box, prover: Prover) -> bool:
    return bool(_covered(0 * function + 1, box, prover, 30))
