"""Proposition 4, (53) to (55): the distribution rho_f, its noise, and the divergence between two of them.

The v_j are orthonormal, as is every basis in the paper. f_j is the component of f(x) along v_j.
"""

from proofs_check import Best, Repair, Step
from proofs_check.papers.caponnetto_devito.lower.models import TWO_TARGETS, ZERO_TARGET
from proofs_check.papers.caponnetto_devito.lower.notation import CONDITION_53, OUTPUTS, TARGETS

PROOF = "proof:prop:4"

FAMILY = [*OUTPUTS, *TARGETS]
MEMBER = [*FAMILY, CONDITION_53]
COMPONENT = [*OUTPUTS, "L > 0", "-L/4 <= f_j <= L/4"]
COMPONENTS = [*COMPONENT, "-L/4 <= f_j' <= L/4"]
MASSES = {"up": "(L + f_j)/(2*d*L)", "down": "(L - f_j)/(2*d*L)"}
OTHER_MASSES = {"up'": "(L + f_j')/(2*d*L)", "down'": "(L - f_j')/(2*d*L)"}
AT_AN_INPUT = "0 <= f_square <= kappa^c*R"

VARIANCE_TERM = "((L - f_j)*(d*L + f_j)^2 + (L + f_j)*(d*L - f_j)^2)/(2*d*L)"
LINEARISED = "((f_j - f_j')/(L + f_j')*(L + f_j) + (-f_j + f_j')/(L - f_j')*(L - f_j))/(2*d*L)"
QUOTIENT = "(1/d)*(f_j - f_j')^2/(L^2 - f_j'^2)"

STEPS = [
    Step("eq-53", title="The noise constants leave room for rho_f", at="eq:53", assumed="hypothesis of Proposition 4"),
    Step(
        "prop-4-bound",
        title="The least L of which every value of f is at most a quarter",
        at="eq:55",
        given=TARGETS,
        claim="kappa^(c/2)*sqrt(R) <= L/4",
        best=Best("L", in_terms_of=["kappa", "c", "R"], printed="4*sqrt(kappa^c*R)"),
    ),
    Step(
        "prop-4-target-norm",
        title="The source condition bounds the norm of f",
        at="eq:55",
        given=[*TARGETS, "T: psd", "g: vector", "norm(T) <= kappa", "norm(g)^2 <= R"],
        uses="eq-15",
        claim="norm(T^((c - 1)/2)*g) <= kappa^((c - 1)/2)*sqrt(R)",
    ),
    Step(
        "eq-55",
        title="So it bounds each component of f(x)",
        at="eq:55",
        given=[
            *TARGETS,
            *("K_x: matrix", "f, v_j: vector", "norm(v_j) == 1"),
            *("norm(K_x) <= sqrt(kappa)", "norm(f) <= kappa^((c - 1)/2)*sqrt(R)"),
        ],
        uses=["eq-11", "prop-4-target-norm", "prop-4-bound"],
        claim="|dot(f, K_x*v_j)| <= norm(f)*norm(K_x) <= kappa^(c/2)*sqrt(R) == L/4",
    ),
    Step(
        "prop-4-masses",
        title="The two masses on each axis are positive and sum to 1/d",
        at=PROOF,
        given=COMPONENT,
        let=MASSES,
        claim="up > 0, down > 0, up + down == 1/d",
    ),
    Step(
        "prop-4-mean",
        title="The mean output along each axis is that component of f(x)",
        at=PROOF,
        given=COMPONENT,
        let=MASSES,
        claim="up*d*L - down*d*L == f_j",
    ),
    Step(
        "prop-4-noise-length",
        title="The length of the noise",
        at=PROOF,
        given=[*MEMBER, "y, f_x: vector", "norm(y) == d*L", "norm(f_x) <= sqrt(kappa^c*R)"],
        uses=["eq-53", "eq-55"],
        claim="norm(y - f_x) <= norm(y) + norm(f_x) <= d*L + sqrt(kappa^c*R) == (4*d + 1)*sqrt(kappa^c*R) <= M",
    ),
    Step(
        "prop-4-bounded-noise",
        title="So the noise is bounded, as is its variance",
        at=PROOF,
        given=MEMBER,
        rule="a bound at each point of the support bounds the largest",
        uses="prop-4-noise-length",
        claim="noise_variance <= noise_most^2, 0 <= noise_most <= M",
        on=[TWO_TARGETS],
    ),
    Step(
        "prop-4-variance-equality",
        title="One axis's share of the variance, as printed: summed over j, the last term is (1 - 1/d) |f(x)|^2",
        at=PROOF,
        given=[*COMPONENT, "f_square >= f_j^2"],
        let=MASSES,
        claim="down*(d^2*L^2 + 2*d*L*f_j + f_square) + up*(d^2*L^2 - 2*d*L*f_j + f_square)"
        f" == {VARIANCE_TERM} + (f_square - f_j^2)/d == d*L^2 - 2*f_j^2 + f_square/d",
    ),
    Step(
        "prop-4-variance",
        title="The variance in closed form",
        at=PROOF,
        given=[*FAMILY, AT_AN_INPUT],
        rule="summing over the axes",
        uses=["prop-4-variance-equality", "eq-55"],
        claim="noise_variance == d^2*L^2 - f_square",
        on=[TWO_TARGETS],
    ),
    Step(
        "prop-4-variance-bound",
        title="The first bound on the variance",
        at=PROOF,
        given=[*FAMILY, AT_AN_INPUT],
        follows_from=["prop-4-variance"],
        claim="noise_variance <= (5/4)*L^2 + (1 - 1/d)*kappa^c*R",
        on=[ZERO_TARGET],
        repair="noise_variance <= (5/4)*d^2*L^2 + (1 - 1/d)*kappa^c*R",
        note="The outputs have length dL, not L, so a factor d^2 is missing.",
    ),
    Step(
        "prop-4-variance-line",
        title="The second bound on the variance",
        at=PROOF,
        given=[*FAMILY, AT_AN_INPUT],
        follows_from=["prop-4-variance-bound"],
        claim="noise_variance <= 4*(4*d + 1)*kappa^c*R",
        on=[ZERO_TARGET],
        repair="noise_variance <= 4*(4*d + 1)^2*kappa^c*R",
        note="It does follow from the first, but the variance grows as d^2. Squaring 4d + 1 gives the square of (53).",
    ),
    Step(
        "prop-4-variance-condition",
        title="The variance is at most Sigma^2",
        at=PROOF,
        given=[*MEMBER, AT_AN_INPUT],
        follows_from=["prop-4-variance-line"],
        claim="noise_variance <= Sigma^2",
        on=[TWO_TARGETS],
    ),
    Step(
        "prop-4-slack",
        title="(53) leaves a factor 4 to spare in the variance",
        at=PROOF,
        given=[*MEMBER, AT_AN_INPUT],
        follows_from=["prop-4-variance"],
        claim="noise_variance <= Sigma^2/4",
    ),
    Step(
        "prop-4-moment-term",
        title="The integrand of (9) against the square, with equality where the noise has length M",
        at=PROOF,
        given="0 <= x <= 1",
        claim="exp(x) - x - 1 <= (e - 2)*x^2",
    ),
    Step(
        "prop-4-moment-by-variance",
        title="So for bounded noise the variance bounds the moment in (9)",
        at=PROOF,
        given=["M > 0", "noise_most <= M"],
        rule="monotonicity of the integral",
        uses="prop-4-moment-term",
        claim="noise_moment <= (e - 2)*noise_variance/M^2",
        on=[TWO_TARGETS],
    ),
    Step(
        "prop-4-moment",
        title="Those two bounds on the noise give (9)",
        at=PROOF,
        given=[*MEMBER, AT_AN_INPUT],
        follows_from=["prop-4-bounded-noise", "prop-4-variance-condition", "prop-4-moment-by-variance"],
        claim="noise_moment <= Sigma^2/(2*M^2)",
        on=[TWO_TARGETS],
        repair=Repair(
            follows_from=["prop-4-bounded-noise", "prop-4-slack", "prop-4-moment-by-variance"],
            note="Use the factor that (53) has to spare.",
        ),
        note="Noise of length M = Sigma meets both bounds, and its moment is e - 2, which exceeds 1/2.",
    ),
    Step(
        "prop-4-log-density",
        title="The log of the density. The other sign is the same with f and f' negated",
        at=PROOF,
        given=COMPONENTS,
        claim="log((L + f_j)/(L + f_j')) == log(1 + (f_j - f_j')/(L + f_j')) <= (f_j - f_j')/(L + f_j')",
    ),
    Step(
        "prop-4-linearised",
        title="One point's share of the divergence, where p and q are its masses under rho_f and rho_f'",
        at=PROOF,
        given="p, q > 0",
        uses=["def-divergence", "prop-4-log-density"],
        claim="p*log(p/q) <= p*(p - q)/q",
    ),
    Step(
        "prop-4-linearised-swapped",
        title="The printed bound on an axis's share, which is that of rho_f' from rho_f",
        at=PROOF,
        given=COMPONENTS,
        let=OTHER_MASSES,
        claim=f"up'*log((L + f_j')/(L + f_j)) + down'*log((L - f_j')/(L - f_j)) <= {LINEARISED}",
        note="The display swaps the arguments of (54). The values of f are so small that either order will do.",
    ),
    Step(
        "prop-4-quotient",
        title="The two points of an axis together",
        at=PROOF,
        given=COMPONENTS,
        let=MASSES | OTHER_MASSES,
        claim=f"up*(up - up')/up' + down*(down - down')/down' == {LINEARISED} == {QUOTIENT}",
    ),
    Step(
        "prop-4-quotient-bound",
        title="The denominator from below, by (55)",
        at=PROOF,
        given=COMPONENTS,
        claim=f"{QUOTIENT} <= (1/(2*d))*(f_j - f_j')^2*16/(15*L^2)",
        repair=f"{QUOTIENT} <= (1/d)*(f_j - f_j')^2*16/(15*L^2)",
        note="A slip of the pen: 1/(2d) for 1/d. The next link undoes it.",
    ),
    Step(
        "prop-4-collected",
        title="Collecting the constants",
        at=PROOF,
        given=COMPONENTS,
        claim="(1/(2*d))*(f_j - f_j')^2*16/(15*L^2) == 16/(15*d*L^2)*(f_j - f_j')^2",
        repair="(1/d)*(f_j - f_j')^2*16/(15*L^2) == 16/(15*d*L^2)*(f_j - f_j')^2",
        note="The same slip.",
    ),
    Step(
        "prop-4-divergence-constant",
        title="The least constant that this route gives",
        at="eq:54",
        given=[*OUTPUTS, "L > 0", "-L/4 <= f_j' <= L/4"],
        claim="(1/d)/(L^2 - f_j'^2) <= C_KL",
        best=Best("C_KL", in_terms_of=["d", "L"], printed="16/(15*d*L^2)"),
    ),
    Step(
        "prop-4-quadratic-form",
        title="The squared difference at an input, and its mean",
        at=PROOF,
        given=["K_x: matrix", "T: psd", "h: vector"],
        claim="norm(transpose(K_x)*h)^2 == dot(K_x*transpose(K_x)*h, h), dot(T*h, h) == norm(sqrt(T)*h)^2",
    ),
    Step(
        "prop-4-chi-square",
        title="The whole chain. Its middle is the chi-square divergence",
        at=PROOF,
        given=FAMILY,
        rule="summing over the axes and averaging over the inputs",
        uses=[
            *("prop-4-linearised", "prop-4-linearised-swapped", "prop-4-quotient", "prop-4-quotient-bound"),
            *("prop-4-collected", "prop-4-divergence-constant", "prop-4-quadratic-form", "averaging", "eq-55"),
        ],
        claim="KL <= chi_square <= C_KL*separation",
        still_follows="The stray 1/2 enters one line and leaves the next, so the ends of the chain are unchanged.",
        on=[TWO_TARGETS],
    ),
    Step(
        "eq-54",
        title="The divergence between two members of the family",
        at="eq:54",
        given=FAMILY,
        follows_from=["prop-4-chi-square"],
        claim="KL <= 16/(15*d*L^2)*separation",
        on=[TWO_TARGETS],
    ),
    Step(
        "prop-4",
        title="Proposition 4: under (53), rho_f meets (9), and two such laws are close",
        at="prop:4",
        given=[*MEMBER, AT_AN_INPUT],
        uses=["eq-52", "prop-4-masses", "prop-4-mean"],
        follows_from=["prop-4-moment", "eq-54"],
        claim="noise_moment <= Sigma^2/(2*M^2), KL <= 16/(15*d*L^2)*separation",
        on=[TWO_TARGETS],
    ),
]
