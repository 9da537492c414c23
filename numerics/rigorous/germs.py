"""Functions of a large variable u, as sums of terms c * u^p * log(u)^q * exp(...), exact for all u past a horizon.

What an asymptotic expansion would leave in its O() is kept in a coefficient that varies with u inside a ball.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cmp_to_key
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from numerics.rigorous.errors import UndefinedError, UnsettledError
from numerics.rigorous.reals import ONE, ZERO, Ball, Real, ball, is_zero, sign

# The logarithm of a term's size: {(r, s): c} is the sum of c * u^r * log(u)^s, with (0, 0) standing for log(log(u)).
Key: TypeAlias = tuple[fmpq | int, fmpq | int]  # ints where they are whole, as an fmpq is slow to hash
Scale: TypeAlias = dict[Key, Real]
POWER, LOG_POWER = (0, 1), (0, 0)
MOST_TERMS = 5


class Term(NamedTuple):
    coefficient: Real
    scale: Scale
    varies: bool = False


Germ: TypeAlias = list[Term]  # largest first; empty for zero


def constant(value: Real) -> Germ:
    return [] if is_zero(value) else [Term(value, {})]


def between(low: arb | int, high: arb | int, scale: Scale | None = None) -> Germ:
    return [Term(Ball(arb(low).union(high)), scale or {}, True)]


def combined(first: Scale, second: Scale, times: Real = ONE) -> Scale:
    """The scale of first * second^times."""
    sums = {**first, **{key: first.get(key, ZERO) + value * times for key, value in second.items()}}
    return {key: value for key, value in sums.items() if not is_zero(value)}


def growth(scale: Scale) -> int:
    """1 if it tends to infinity, -1 if to zero, and 0 if it is constant."""
    return sign(scale[max(scale)]) if scale else 0


def _order(first: Term, second: Term) -> int:
    return growth(combined(second.scale, first.scale, -ONE))


@dataclass
class Horizon:
    """Germs for u >= `start`, which is at least 3."""

    start: arb
    oscillates: bool = False  # set once a wave or a staircase has been replaced by its range

    def size(self, scale: Scale) -> arb:
        log = self.start.log()
        parts = (
            ball(c) * (log.log() if (r, s) == LOG_POWER else (log * r + log.log() * s).exp())
            for (r, s), c in scale.items()
        )
        return sum(parts, arb(0)).exp()

    def ceiling(self, scale: Scale) -> arb:
        """Its size at the horizon, once it is shown never to rise from there."""
        slope: dict[Key, arb] = {}  # of its logarithm against log(u)
        for (r, s), c in scale.items():
            for key, factor in (((r, s), r), ((r, s - 1), ONE if (r, s) == LOG_POWER else s)):
                if factor != 0:
                    slope[key] = slope.get(key, 0) + ball(c) * factor
        if slope:
            log, (r, s) = self.start.log(), max(slope)
            worst = slope.pop((r, s))
            for (a, b), part in slope.items():
                if not part <= 0:
                    if not log * (r - a) >= arb(b - s):  # from there on, this part only loses on the leading one
                        raise UnsettledError
                    worst += abs(part) * (log * (a - r) + log.log() * (b - s)).exp()
            if not worst < 0:
                raise UnsettledError
        return self.size(scale)

    def collapsed(self, terms: Sequence[Term], scale: Scale) -> Term:
        """As one term on a scale that none of them outgrows."""
        value = arb(0)
        for term in terms:
            ratio = combined(term.scale, scale, -ONE)
            part = ball(term.coefficient)
            value += (part * self.ceiling(ratio)).union(0) if ratio else part
        return Term(Ball(value), scale, True)

    def plus(self, *germs: Iterable[Term]) -> Germ:
        merged: Germ = []
        for term in sorted((term for germ in germs for term in germ), key=cmp_to_key(_order)):
            if merged and _order(merged[-1], term) == 0:
                last = merged.pop()
                term = Term(last.coefficient + term.coefficient, term.scale, last.varies or term.varies)
            merged.append(term)
        if not all(ball(term.coefficient).is_finite() for term in merged):
            raise UnsettledError
        merged = [term for term in merged if not is_zero(term.coefficient)]
        cut = min([MOST_TERMS - 1, *(index for index, term in enumerate(merged) if term.varies)])
        return merged if len(merged) <= cut + 1 else [*merged[:cut], self.collapsed(merged[cut:], merged[cut].scale)]

    def times(self, left: Germ, right: Germ) -> Germ:
        return self.plus(
            Term(a.coefficient * b.coefficient, combined(a.scale, b.scale), a.varies or b.varies)
            for a in left
            for b in right
        )

    def sign(self, germ: Germ) -> int:
        """The sign that it keeps from the horizon on."""
        if len(germ) > 1:
            return sign(self.collapsed(germ, germ[0].scale).coefficient)
        return sign(germ[0].coefficient) if germ else 0

    def tail(self, germ: Germ, *, discrete: bool) -> arb:
        """Its integral from the horizon to infinity, or its sum over the integers there."""
        result = arb(0)
        for term in germ:
            mass = self._mass(term.scale)
            if mass is None:
                if self.sign(germ) == 0:
                    raise UnsettledError
                raise UndefinedError(f"the {'sum' if discrete else 'integral'} diverges")
            # A falling function's sum exceeds its integral by at most its first term.
            result += ball(term.coefficient) * (mass + self.ceiling(term.scale).union(0) if discrete else mass)
        return result

    def _mass(self, scale: Scale) -> arb | None:
        """The integral from the horizon on, or None if that is infinite."""
        log, against_log = self.start.log(), combined(scale, {POWER: ONE})
        if growth(combined(against_log, {LOG_POWER: ONE})) >= 0:
            return None
        if not against_log.keys() <= {POWER, LOG_POWER}:
            return (self.ceiling(combined(against_log, {LOG_POWER: 2 * ONE})) / log).union(0)
        rate, order = -ball(against_log.get(POWER, ZERO)), ball(against_log.get(LOG_POWER, ZERO) + 1)
        if POWER not in against_log:
            return log**order / -order
        if LOG_POWER not in against_log:
            return (-rate * log).exp() / rate
        return (rate * log).gamma_upper(order) / rate**order
