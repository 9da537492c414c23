"""The Gaussian family P', and why it lies in P(b, c). J_d is the integral in the definition of sigma^2."""

from proofs_check import Best, Repair, Step
from proofs_check.papers.caponnetto_devito.lower.models import HIDDEN_SIGNS, NORMAL_NOISE
from proofs_check.papers.caponnetto_devito.lower.notation import CLASS, OUTPUTS

PROOF = "proof:thm:3"

SLOWER = [*CLASS, "B > b"]
INDEX = ["n: integer", "n >= 1"]
SLACK = {"eps": "(B - b)*c"}
WEIGHTS = {"gamma_n": "n^(-(b*c + eps + 1))*(eps/(eps + 1))*alpha^c*R"}
NOISE = [*OUTPUTS, "M, Sigma, S_d, J_d > 0"]
VARIANCE = "0 < sigma_square <= min(M^2/2, pi^(d/2)*Sigma^2/(4*S_d*J_d))"
MOMENT_BOUND = "(2*sigma_square/M^2)*pi^(-d/2)*S_d*J_d"

STEPS = [
    Step(
        "thm-3-series",
        title="The series of the source norm against its integral",
        at=PROOF,
        given="eps > 0",
        claim="sum(n^(-(1 + eps)), n, 1, oo) <= integral(t^(-(1 + eps)), t, 1, oo) + 1 == (eps + 1)/eps",
    ),
    Step(
        "thm-3-scale",
        title="The largest u for which that bound keeps the source norm within R",
        at=PROOF,
        given=[*SLOWER, "u > 0"],
        let=SLACK,
        uses="thm-3-series",
        claim="(u/alpha^c)*(eps + 1)/eps <= R",
        best=Best("u", in_terms_of=["B", "b", "c", "alpha", "R"], printed="(eps/(eps + 1))*alpha^c*R"),
    ),
    Step(
        "thm-3-weights",
        title="The printed gamma_n is u times a power of n",
        at=PROOF,
        given=[*SLOWER, *INDEX],
        let=SLACK | WEIGHTS,
        uses="thm-3-scale",
        claim="gamma_n == u*n^(-(B*c + 1)), u > 0",
    ),
    Step(
        "thm-3-in-the-space",
        title="The terms of the squared norm of m^(s) are summable, so it lies in H",
        at=PROOF,
        given=SLOWER,
        let=SLACK,
        claim="b - (b*c + eps + 1) < -1",
    ),
    Step(
        "thm-3-source-term",
        title="One term of the source norm",
        at=PROOF,
        given=["b > 1", "1 <= c <= 2", "alpha, R, eps, t_n > 0", *INDEX],
        let=WEIGHTS,
        follows_from=["eq-52-floor"],
        claim="t_n^(-(c - 1))*t_n^(-1)*gamma_n == (alpha/(n^b*t_n))^c*n^(-(1 + eps))*(eps/(eps + 1))*R"
        " <= n^(-(1 + eps))*(eps/(eps + 1))*R",
    ),
    Step(
        "thm-3-source",
        title="The source condition",
        at=PROOF,
        given=SLOWER,
        rule="summing over the eigenvectors",
        uses=["thm-3-source-term", "thm-3-series", "thm-3-weights", "thm-3-in-the-space", "eq-52"],
        claim="source_square <= R",
        on=[HIDDEN_SIGNS],
    ),
    Step(
        "thm-3-integral",
        title="The integral in the definition of sigma^2 is finite",
        at=PROOF,
        given=OUTPUTS,
        claim="integral(exp(-z^2 + z*z^(d + 1)), z, 0, oo) < oo",
        repair="integral(exp(-z^2 + z)*z^(d + 1), z, 0, oo) < oo",
        note="A slip of the pen, likely the transcription's: the power of z has moved into the exponent.",
    ),
    Step(
        "thm-3-polar",
        title="The density of the noise's length, after z is scaled by sqrt(2) sigma",
        at=PROOF,
        given=[*OUTPUTS, "z, sigma > 0"],
        let={"r": "sqrt(2)*sigma*z"},
        claim="(2*pi*sigma^2)^(-d/2)*exp(-r^2/(2*sigma^2))*r^(d - 1)*sqrt(2)*sigma == pi^(-d/2)*exp(-z^2)*z^(d - 1)",
    ),
    Step(
        "thm-3-expansion",
        title="The integrand of (9) as a series, at w = sqrt(2) z sigma/M",
        at=PROOF,
        given="w > 0",
        claim="exp(w) - w - 1 == sum(w^k/k, k, 2, oo)",
        repair="exp(w) - w - 1 == sum(w^k/k!, k, 2, oo)",
        note="A slip of the pen, perhaps the transcription's: k for k!.",
    ),
    Step(
        "thm-3-expansion-bound",
        title="The bound on that series",
        at=PROOF,
        given="w >= 1",
        claim="sum(w^k/k, k, 2, oo) <= w^2*exp(w)",
        repair=Repair("exp(w) - w - 1 <= w^2*exp(w)", given="w > 0"),
        note="The same slip. z runs to infinity, and the printed series diverges from w = 1 on.",
    ),
    Step(
        "thm-3-tilt",
        title="The first bound on sigma^2 keeps that within the integrand of J_d",
        at=PROOF,
        given=["z, sigma, M > 0", "sigma^2 <= M^2/2"],
        let={"w": "sqrt(2)*z*sigma/M"},
        claim="w^2*exp(w) <= (2*sigma^2/M^2)*z^2*exp(z)",
    ),
    Step(
        "thm-3-moment-bound",
        title="The moment in (9) against J_d",
        at=PROOF,
        given=[*NOISE, "0 < sigma_square <= M^2/2"],
        rule="polar coordinates, and monotonicity of the integral",
        uses=["thm-3-integral", "thm-3-polar", "thm-3-expansion", "thm-3-expansion-bound", "thm-3-tilt"],
        claim=f"noise_moment <= {MOMENT_BOUND}",
        still_follows="The repaired lines reach the same bound w^2*exp(w), with J_d read as the repaired integral.",
        on=[NORMAL_NOISE],
    ),
    Step(
        "thm-3-variance",
        title="The largest variance for which that bound gives (9)",
        at=PROOF,
        given=[*NOISE, "sigma_square > 0"],
        claim=f"{MOMENT_BOUND} <= Sigma^2/(2*M^2)",
        best=Best("sigma_square", in_terms_of=["d", "Sigma", "S_d", "J_d"], printed="pi^(d/2)*Sigma^2/(4*S_d*J_d)"),
    ),
    Step(
        "thm-3-moment",
        title="The noise meets (9)",
        at=PROOF,
        given=[*NOISE, VARIANCE],
        follows_from=["thm-3-moment-bound"],
        claim="noise_moment <= sigma_square/(2*M^2)",
        on=[NORMAL_NOISE],
        repair="noise_moment <= Sigma^2/(2*M^2)",
        note="A slip of the pen, perhaps the transcription's: sigma for Sigma, which is what (9) asks.",
    ),
]
