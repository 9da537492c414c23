"""Monotonicity that can be read off a formula's shape. It needs no derivative, so it passes through min and floor."""

from collections.abc import Iterator, Mapping, Sequence

from theory.language.tree import Apply, Expr

from . import ranges
from .ranges import Range
from .region import Region

MOST_REPLACEMENTS = 30
SMALLER, LARGER = -1, 1
RISING = (*ranges.INCREASING, "sqrt", "log2", "Phi", "floor", "ceil", "+", "min", "max")

Bounds = Mapping[
    tuple[Expr, int], Expr
]  # for a term and the direction 1, something at least as large; for -1, as small


def trend(expr: Expr, name: str, region: Region) -> int | None:
    """1 if the formula never falls as the name rises along an interval of the region where it is defined; or -1."""
    if name not in expr.names:
        return 0
    if not isinstance(expr, Apply):
        return 1
    found, operands = set(), [region.range(arg) for arg in expr.args]
    for position, arg in enumerate(expr.args):
        if name in arg.names:
            inner, outer = trend(arg, name, region), _trend_in(expr.op, operands, position)
            if inner is None or outer is None:
                return None
            found.add(inner * outer)
    return found.pop() if len(found) == 1 else None


def estimate(expr: Expr, direction: int, bounds: Bounds, region: Region) -> Expr:
    """A formula that is defined, and at least as large (or as small), wherever `expr` is."""
    return _estimate(expr, direction, bounds, region, iter(range(MOST_REPLACEMENTS, 0, -1)))


def _estimate(expr: Expr, direction: int, bounds: Bounds, region: Region, allowance: Iterator[int]) -> Expr:
    if (bound := bounds.get((expr, direction))) is not None and next(allowance, 0):
        unused = {key: each for key, each in bounds.items() if key[0] != expr}
        return _estimate(bound, direction, unused, region, allowance)
    if not isinstance(expr, Apply) or not any(term.names <= expr.names for term, _ in bounds):
        return expr
    before = [region.range(arg) for arg in expr.args]
    args, during, moves = list(expr.args), before.copy(), {}
    for position, arg in enumerate(expr.args):
        if (move := _trend_in(expr.op, before, position)) is None:
            continue
        args[position] = _estimate(arg, move * direction, bounds, region, allowance)
        if args[position] is not arg and args[position] != arg:
            moves[position] = move
            onwards = ranges.multiply(ranges.point(move * direction), ranges.NON_NEGATIVE)
            passed = ranges.hull(before[position], region.range(args[position]))
            during[position] = ranges.meet(passed, ranges.add(before[position], onwards))
    is_safe = _is_defined_on(expr.op, during) and all(_trend_in(expr.op, during, at) == moves[at] for at in moves)
    return Apply(expr.op, tuple(args)) if moves and is_safe else expr


def _trend_in(op: str, operands: Sequence[Range], position: int) -> int | None:
    """How an operation moves with one operand, while all of them stay in their ranges."""
    first, last = operands[0], operands[-1]
    match op, position:
        case ("neg", 0) | ("-", 1):
            return -1
        case "-", 0:
            return 1
        case ("*", _) | ("abs" | "cosh", 0):
            return _sign(first if position else last)
        case "/", _ if _sign(last):
            return _sign(ranges.negate(first)) if position else _sign(last)
        case "^", 0 if first.low >= 0:
            return _sign(last)
        case "^", 0 if last.low == last.high > 0 and last.low % 2 == 1:
            return 1
        case "^", 1 if first.low >= 0:
            return _sign(ranges.subtract(first, ranges.point(1)))
        case "Gamma" | "factorial", 0 if first.low >= (2 if op == "Gamma" else 1):
            return 1
    return 1 if op in RISING else None


def _is_defined_on(op: str, operands: Sequence[Range]) -> bool:
    """For the operations that have a trend."""
    first, last = operands[0], operands[-1]
    match op:
        case "/":
            return last.compares("!=")
        case "^":
            return first.is_positive or (first.low >= 0 and last.low >= 0)
        case "sqrt":
            return first.low >= 0
    return first.is_positive or op not in ("log", "log2")


def _sign(values: Range) -> int | None:
    return 1 if values.low >= 0 else -1 if values.high <= 0 else None
