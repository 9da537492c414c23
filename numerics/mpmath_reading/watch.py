"""mpmath has no error bounds, so each step is watched for the things that make it silently wrong."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mpmath import mp

from numerics.mpmath_reading import routines
from theory.language.tree import Apply, Binder, Expr, Name, Number, walk

MOST_STEPS, QUADRATURE_STEPS, MOST_TERMS = 100_000, 5000, 20_000
LARGEST_ARGUMENT = 2000  # in bits: past it, exp, sin and their like take too long
FARTHEST_NODE = 2**38  # in bits: a quadrature that gets here is about to give up on a tail that has not died out
STEEP = 8  # in bits: a larger exponent, or a deeper cancellation, can make a narrow peak
_ROUGH = ("abs", "min", "max", "floor", "ceil", "sin", "cos", "tan")
_ARITHMETIC = ("+", "-", "*", "/", "sqrt", "log", "abs", "min", "max", "floor", "ceil", "atan")


class AbstainError(ArithmeticError):
    """mpmath has no opinion."""


class NoRealValueError(ArithmeticError):
    """A step gave an infinite or a complex number."""


@dataclass
class Watch:
    """A `doubtful` reading may agree with a certificate, but is not believed against one."""

    doubtful: bool = False
    approximate: bool = False  # a quadrature holds only about a third of the digits
    steps: int = 0
    inside: tuple[Binder, ...] = ()  # the quadratures that are under way
    signs: dict[Expr, bool] = field(default_factory=dict)

    def over(self, node: Apply, function: Callable[..., Any]) -> Callable[..., Any]:
        is_new = True

        def watched(*args: Any) -> Any:
            nonlocal is_new
            self.steps += 1
            risky = () if node.op in _ARITHMETIC else args[1:] if node.op == "^" else args
            if self.steps > MOST_STEPS or any(map(_is_huge, risky)):
                raise AbstainError
            result = function(*args)
            if not self.inside:
                self._inspect(node, args, result)
                return result
            if is_new:
                is_new = False
                self._inspect_constants(node, args)
            if node.op in ("+", "-", "log") and isinstance(result, mp.mpf) and result:
                # A change of sign inside the range is where a peak too narrow for the nodes could hide.
                self.doubtful |= self.signs.setdefault(node, result > 0) != (result > 0)
                # Where a term nearly cancels, the peak may be narrower than the step of a sum.
                self.doubtful |= self.inside[-1].op == "sum" and node.op != "log" and _has_cancelled(args[0], result)
            return result

        return watched

    def terms(self, node: Binder, low: Any, high: Any) -> list[Any]:
        if high - low > MOST_TERMS:
            raise AbstainError
        self.doubtful |= _is_on_step(node.lower, low) or _is_on_step(node.upper, high)
        return routines.terms(low, high)

    def quadrature(self, node: Binder, routine: Callable[..., Any], body: Callable[[Any], Any], *reach: Any) -> Any:
        def sampled(x: Any) -> Any:
            self.doubtful |= x != 0 and abs(mp.mag(x)) > FARTHEST_NODE
            return body(x)

        rough = (part for part in walk(node.body) if isinstance(part, Apply) and part.op in _ROUGH)
        self.doubtful |= routine in (mp.nsum, mp.quad) or any(node.variable in part.names for part in rough)
        self.doubtful = self.doubtful or not all(mp.isinf(end) or _is_ordinary(end) for end in reach)
        self.approximate, self.steps = True, self.steps + QUADRATURE_STEPS
        self.inside += (node,)
        try:
            return routine(sampled, *reach)
        except ArithmeticError as error:  # a node may have fallen on an end point
            raise AbstainError from error
        finally:
            self.inside = self.inside[:-1]

    def _inspect_constants(self, node: Apply, args: tuple[Any, ...]) -> None:
        """A constant far from 1, or a steep power, can put a part of the total where no node goes."""
        variables = {binder.variable for binder in self.inside}
        for at, (part, value) in enumerate(zip(node.args, args, strict=False)):
            if part.names.isdisjoint(variables):
                self.doubtful |= not _is_ordinary(value) or (node.op == "^" and at == 1 and abs(value) > 2**STEEP)

    def _inspect(self, node: Apply, args: tuple[Any, ...], result: Any) -> None:
        first = args[0]
        self.doubtful |= not all(map(_is_ordinary, args))
        if isinstance(first, mp.matrix) and node.op in ("^", "sqrt", "log", "inv"):
            self.doubtful |= not abs(mp.det(first)) > mp.sqrt(mp.eps) * mp.norm(first) ** first.rows
        if node.op in ("floor", "ceil"):
            self.doubtful |= _is_on_step(node.args[0], first)
        for entry in result if isinstance(result, mp.matrix) else [result]:
            if isinstance(entry, mp.mpc) or not mp.isfinite(entry):
                self.doubtful |= 0 <= abs(mp.im(entry)) < mp.sqrt(mp.eps) * abs(entry) < mp.inf
                raise NoRealValueError
        # An exact zero may be all that rounding left of a tiny number.
        vanished = not mp.norm(result) and node.op not in ("*", "/", "floor", "ceil")
        self.doubtful |= vanished or not _is_ordinary(result)


def _has_cancelled(operand: Any, result: Any) -> bool:
    return mp.mag(operand) - mp.mag(result) > STEEP


def _is_huge(x: Any) -> bool:
    return mp.mag(mp.norm(x) if isinstance(x, mp.matrix) else x) > LARGEST_ARGUMENT


def _is_ordinary(x: Any) -> bool:
    """Far enough from the precision's reach that a sum cannot have swallowed it."""
    return all(map(_is_ordinary, x)) if isinstance(x, mp.matrix) else x == 0 or abs(mp.mag(x)) < mp.prec // 8


def _is_on_step(expr: Expr, value: Any) -> bool:
    """Whether rounding could have decided on which side of an integer it fell."""
    exact = isinstance(expr, Number | Name) and mp.isint(value)
    return not exact and abs(value - mp.nint(value)) < mp.sqrt(mp.eps)
