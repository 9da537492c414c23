"""A second opinion on a rate: minimise the bound numerically at n = exp(10^5) and at n = exp(10^11).

A wrong power of n shows as an enormous error. A wrong power of log n shows as an error that grows between the two
sizes, which a constant factor does not; errors below about 1/4 in that power pass unseen. The search is random but
seeded, and its failures can only hide an error.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from numerics.evidence import ReadingsDisagreeError
from numerics.log_scale import constant_value, log_reading
from theory.language.tree import Expr, Relation
from theory.rates.answer import Regime, Size, Status
from theory.rates.expansion import summands

LOG_N = np.array([[1e5], [1e11]])
TOLERANCE = 3.0  # in the logarithm of the bound
_MULTIPLIER = 12.0  # the logarithm of the largest one tried
_ROUNDING = 1e-4  # of a logarithm as large as that of n
_REACH = 60.0  # the largest power of n by which a variable is moved
_DRAWS, _ROUNDS = 96, 24


@dataclass(frozen=True)
class Minimum:
    """Logarithms, at each of the two sizes."""

    value: Any
    violation: Any
    offsets: Any  # from the schedule at which the search began


class Landscape:
    """A bound and its constraints at fixed parameters. The constraints keep their constants, which exp can feel."""

    def __init__(
        self, bound: Expr, constraints: Sequence[Relation], tune: Sequence[str], n: str, parameters: Mapping[str, float]
    ) -> None:
        self.tune, self.n, self.parameters = tune, n, parameters
        self.bound = log_reading(bound, parameters)
        gaps = [r.ascending().left - r.ascending().right for r in constraints if r.op != "!="]
        gaps += [r.right - r.left for r in constraints if r.op == "=="]
        self.limits = [
            [(sign, log_reading(part, parameters, exact=True)) for sign, part in summands(gap)] for gap in gaps
        ]
        self.random = np.random.default_rng(0)

    def logarithm(self, size: Size) -> Any:
        exponent, log_power = (constant_value(part, self.parameters) for part in (size.exponent, size.log_power))
        return -exponent * LOG_N + log_power * np.log(LOG_N)

    def measure(self, points: Any) -> tuple[Any, Any]:
        """The bound, and the worst excess in a constraint. The axes of `points` are variable, size and draw."""
        logs = {self.n: LOG_N, **dict(zip(self.tune, points, strict=True))}
        sign, value = self.bound(logs)
        violation = np.where((sign >= 0) & ~np.isnan(value), np.zeros(points.shape[1:]), np.inf)
        for limit in self.limits:
            small = large = np.full_like(violation, -np.inf)
            for outer, reading in limit:
                sign, size = reading(logs)
                small = np.logaddexp(small, np.where(outer * sign <= 0, -np.inf, size + 0 * sign))
                large = np.logaddexp(large, np.where(outer * sign < 0, size, -np.inf))
            excess = np.where(small == -np.inf, 0, small - large)
            violation = np.maximum(violation, np.where(np.isnan(excess), np.inf, excess))
        return value + np.zeros_like(violation), violation

    def descend(self, centre: Any, offsets: Any, reach: Any, slack: Any, rounds: int = _ROUNDS) -> Minimum:
        """Steps of every scale at once. Each size also tries the other's best point, as it is and rescaled."""
        shape = (len(self.tune), 2, _DRAWS)
        last = np.zeros_like(offsets)
        with np.errstate(all="ignore"):
            for turn in range(rounds + 2):
                finest = np.where(self.random.random(shape[1:]) < 0.3, 1e-13, 0.05)
                scales = finest * (reach / finest) ** self.random.random(shape[1:])
                steps = scales * self.random.normal(size=shape) * (self.random.random(shape) < 0.8)
                steps[..., :12] = last * 2.0 ** np.arange(-2, 10)
                other = offsets[:, ::-1]
                trials = [offsets, other, other * LOG_N / LOG_N[::-1], *([offsets + steps] if turn < rounds else [])]
                points = np.clip(np.concatenate(trials, axis=2), -reach, reach)
                value, violation = self.measure(centre + points)
                best = np.lexsort((value, np.maximum(violation, slack)))[:, :1]
                chosen = np.take_along_axis(points, best[None], axis=2)
                last, offsets = np.where((chosen != offsets).any(axis=0), chosen - offsets, last), chosen
        return Minimum(np.take_along_axis(value, best, 1), np.take_along_axis(violation, best, 1), offsets)

    def minimum(self, rounds: int = _ROUNDS) -> Minimum:
        """From no schedule at all."""
        origin = np.zeros((len(self.tune), 2, 1))
        return self.descend(origin, origin, _REACH * LOG_N, 0.0, rounds)


def check_regime(landscape: Landscape, regime: Regime) -> bool:
    """Whether the numbers bear the regime out. Raises ReadingsDisagreeError where they contradict it."""

    def disagree(what: str) -> ReadingsDisagreeError:
        return ReadingsDisagreeError(f"numerical minimisation at {dict(landscape.parameters)} finds that {what}")

    if regime.rate is None:
        found = landscape.minimum()
        if regime.status is Status.INFEASIBLE and found.violation[1, 0] <= 0:
            raise disagree("the constraints can be met")
        return regime.status is Status.INFEASIBLE or bool(found.value[1, 0] < -LOG_N[1, 0])
    centre = np.array([landscape.logarithm(regime.schedule[name].size) for name in landscape.tune]).reshape(-1, 2, 1)
    # Where exp makes the multiplier matter, floats can place it well enough for the power of n but not always for more.
    tolerance, rounds = (1e-3 * LOG_N[1, 0], 2 * _ROUNDS) if regime.multipliers else (TOLERANCE, _ROUNDS)
    start = landscape.descend(centre, np.zeros_like(centre), _MULTIPLIER, _ROUNDING, rounds)
    error = (start.value - landscape.logarithm(regime.rate))[:, 0]
    if regime.multipliers and _grows(error, tolerance):
        # Search can stall along the edge of a constraint. If the rate is reached past that edge, nothing is shown.
        loose = landscape.descend(centre, np.zeros_like(centre), _MULTIPLIER, _MULTIPLIER, rounds)
        if not _grows((loose.value - landscape.logarithm(regime.rate))[:, 0], tolerance):
            return False
    if not np.isfinite([*error, *start.violation[:, 0]]).all():
        return False
    if _grows(start.violation[:, 0], tolerance):
        raise disagree("the schedule breaks a constraint")
    # Under exp, the least excess in a constraint buys a better rate, even if it is only a rounding error.
    if regime.multipliers and start.violation[1, 0] > _ROUNDING:
        return False
    luck = TOLERANCE
    ops = {relation.op for relation in regime.multipliers}
    if ops and (regime.binding or "==" in ops or ops >= {"<=", ">="}):  # two exponentials are also rounded apart
        luck = tolerance + 10 * _ROUNDING * abs(landscape.logarithm(regime.rate)[1, 0])
    if _grows(error, tolerance) or _grows(-error, luck + max(error[0], 0) * bool(regime.multipliers)):
        raise disagree(f"the schedule does not give the rate {regime.rate.formula}")
    best = landscape.descend(centre, start.offsets, _REACH * LOG_N, np.minimum(start.violation, TOLERANCE))
    gain = (landscape.logarithm(regime.rate) - best.value)[:, 0]
    if best.violation[1, 0] <= TOLERANCE and _grows(np.maximum(gain, 0), luck):
        raise disagree(f"another schedule beats the rate {regime.rate.formula}")
    return True


def check_bounded_below(landscape: Landscape) -> None:
    """Raises ReadingsDisagreeError if the bound can be made to fall like a power of n."""
    found = landscape.minimum()
    if found.violation[1, 0] <= 0 and found.value[1, 0] < -1e-3 * LOG_N[1, 0]:
        raise ReadingsDisagreeError(f"at {dict(landscape.parameters)}, a ratio shown bounded grows numerically")


def _grows(error: Any, tolerance: float) -> bool:
    return bool(error[1] > tolerance and error[1] - error[0] > tolerance)
