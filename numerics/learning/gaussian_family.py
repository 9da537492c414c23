"""The family behind the individual lower bound: a sign on each eigenvector, hidden in Gaussian noise.

Contract: each ball contains the true value, at the precision of `flint.ctx`.

>>> print(bayes_error([3, 4], 5).str(6, radius=False))
0.158655
>>> GaussianFamily(b=2, c=1, slack=1).first_hidden(1000)
5
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import acb, arb

from numerics.learning.finite_laws import total
from numerics.rigorous.reals import unique_integer
from numerics.spectra import Real, as_ball
from theory.errors import InputError

MOST_SAMPLES = 10**5  # in `sign_error`, which sums over every count
_REACH = 16  # standard deviations that are integrated; what lies beyond is bounded


def sphere_area(outputs: int) -> arb:
    """Of the unit sphere in R^outputs."""
    half = _positive(outputs, "the number of outputs") / 2
    return 2 * arb.pi() ** half / half.gamma()


def tilted_moment(power: int, tilt: Real) -> arb:
    """The integral over z > 0 of exp(tilt z - z^2) z^power, by the even and the odd terms of its series in the tilt."""
    a, half = as_ball(tilt), _positive(power + 1, "the power plus 1") / 2
    even = half.gamma() * (a * a / 4).hypgeom_1f1(half, 0.5)
    odd = a * (half + 0.5).gamma() * (a * a / 4).hypgeom_1f1(half + 0.5, 1.5)
    return (even + odd) / 2


def exponential_moment(outputs: int, sigma: Real, scale: Real) -> arb:
    """The mean of exp(u) - u - 1, where u is the length of a normal vector with deviation `sigma`, over `scale`."""
    tilt = arb(2).sqrt() * _positive(sigma, "sigma") / _positive(scale, "the scale")
    return (tilted_moment(outputs - 1, tilt) - tilt * tilted_moment(outputs, 0)) / tilted_moment(outputs - 1, 0) - 1


def bayes_error(signal: Sequence[Real], sigma: Real) -> arb:
    """The least error in guessing a fair sign s from s*signal plus normal noise.

    It is half the integral of the smaller of the two densities, found by quadrature along the signal, not from Phi.
    """
    entries = [as_ball(entry) / _positive(sigma, "sigma") for entry in signal]
    offset = total(entry * entry for entry in entries).nonnegative_part().sqrt()
    # The density about -signal is the smaller one on the positive half line, and the other half mirrors it.
    near = acb.integral(lambda y, _: (-y * (y / 2 + offset)).exp(), 0, _REACH).real
    beyond = arb(0).union(arb(-_REACH * _REACH / 2).exp())
    return (near + beyond) * (-offset * offset / 2).exp() / (2 * arb.pi()).sqrt()


@dataclass(frozen=True)
class GaussianFamily:
    """The regression functions whose nth coefficient is +-sqrt(gamma_n/t_n), for the eigenvalues t_n = alpha/n^b."""

    b: Real
    c: Real
    slack: Real  # (B - b) c, for the rate with B in place of b
    alpha: Real = 1
    radius: Real = 1  # R

    def __post_init__(self) -> None:
        _positive(as_ball(self.b) - 1, "b - 1")
        for name in ("c", "slack", "alpha", "radius"):
            _positive(getattr(self, name), name)

    @property
    def _decay(self) -> arb:
        return as_ball(self.b) * as_ball(self.c) + as_ball(self.slack) + 1

    def eigenvalue(self, n: int) -> arb:
        return as_ball(self.alpha) / _positive(n, "n") ** as_ball(self.b)

    def weight(self, n: int) -> arb:
        """gamma_n: a quarter of the excess risk that a wrong nth sign costs."""
        slack = as_ball(self.slack)
        first = slack / (slack + 1) * as_ball(self.alpha) ** as_ball(self.c) * as_ball(self.radius)
        return first / _positive(n, "n") ** self._decay

    @property
    def source_norm(self) -> arb:
        """The squared norm of T^((1 - c)/2) f, which is the same for all signs."""
        return self.weight(1) / self.eigenvalue(1) ** as_ball(self.c) * (1 + as_ball(self.slack)).zeta()

    def first_hidden(self, size: int) -> int:
        """The least n with size*gamma_n <= 1. A tie that the precision cannot settle is refused."""
        if (first := unique_integer(self._edge(size).ceil())) is None:
            raise InputError(f"at this precision, {size} times some gamma_n cannot be told from 1")
        return first

    def hidden_weight(self, size: int) -> arb:
        """The sum of gamma_n from `first_hidden` on. At a tie the ball covers both readings."""
        edge = self._edge(size)
        least, most = (self._decay.zeta(end.ceil().max(arb(1))) for end in (edge.upper(), edge.lower()))
        return self.weight(1) * least.union(most)

    def _edge(self, size: int) -> arb:
        return (_positive(size, "the sample size") * self.weight(1)) ** (1 / self._decay)

    def sign_error(self, n: int, size: int, kappa: Real, sigma: Real) -> arb:
        """The Bayes error for the nth sign, where input n has probability t_n/kappa and alone shows that sign."""
        chance = self.eigenvalue(n) / _positive(kappa, "kappa")
        if not (chance < 1 and 0 <= size <= MOST_SAMPLES):
            raise InputError(f"kappa must exceed the eigenvalue, and the sample size be from 0 to {MOST_SAMPLES}")
        strength = self.weight(n) / chance / (2 * _positive(sigma, "sigma") ** 2)
        error, mass = arb(0), (1 - chance) ** size
        for count in range(size + 1):
            error += mass * (count * strength).sqrt().erfc() / 2
            mass *= chance / (1 - chance) * (size - count) / (count + 1)
        return error


def _positive(value: Real, name: str) -> arb:
    ball = as_ball(value)
    if not (ball > 0 and ball.is_finite()):
        raise InputError(f"{name} must be positive and finite, not {value}")
    return ball
