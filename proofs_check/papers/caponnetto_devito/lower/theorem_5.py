"""Theorem 5: some law of the packing makes any algorithm miss, with a probability p_* that is bounded from below.

The printed proof gives that bound only with 1/2 in place of N/(N + 1). The last steps before the theorem are not the
paper's: they recover the printed bound from a larger code and a chi-square bound against f = 0.
"""

from proofs_check import Best, Case, Repair, Step, Use
from proofs_check.papers.caponnetto_devito.lower.models import (
    EXACT_TAILS,
    GREEDY_CODES,
    LOADED_DICE,
    ONE_THROW,
    PACKED_TEST,
    PACKING,
)
from proofs_check.papers.caponnetto_devito.lower.notation import CONDITION_53, LENGTH, OUTPUTS, SAMPLE
from proofs_check.papers.caponnetto_devito.lower.proposition_4 import COMPONENT, MASSES
from proofs_check.papers.caponnetto_devito.lower.proposition_5 import OF_EPS, SMALL

PROOF = "proof:thm:5"

PACKED = [*SMALL, *OUTPUTS, "kappa > 0"]
SAMPLED = [*PACKED, *SAMPLE]
MEASURED = ["N_eps: integer", "0 < p_star <= 1", "KL_sample, chi_sample >= 0"]
TEST = ["N_eps: integer", "N_eps >= 3", "0 < p_star <= 1", "KL_sample >= 0"]
BOUNDS = [*TEST, "1 <= N_star <= N_eps", "KL_sample <= K", "eps > 0"]
GREEDY = ["N_eps >= N_star^3", "chi_sample >= 0", "1 + chi_sample <= exp(K)"]
ON_THE_PACKING = ["thm-5-sizes", "thm-5-sample-divergence"]
BALLS = ["u_i, u_j: vector", "eps > 0"]
SIZES = {"N_star": "exp(gamma*eps^(-1/(b*c)))", "K": "4*ell*eps/(15*d*kappa^c*R)"}
AT_THE_PACKING = {name: name for name in SIZES}

FANO = "(1 - p_star)*log((1 - p_star)*(N_eps - 1)/p_star) + p_star*log(p_star/(1 - p_star/(N_eps - 1)))"
SHORTFALL = "KL_sample + log(p_star) - log(sqrt(N_eps)) + 3/e"
SECOND_BOUND = "eta_bar*sqrt(N_star)*exp(-K)"
BOTH_BOUNDS = f"p_star >= min(N_star/(N_star + 1), {SECOND_BOUND})"

STEPS = [
    Step(
        "thm-5-disjoint",
        title="The sets A_i are disjoint. u_i is sqrt(T) times the estimate's difference from f_i",
        at=PROOF,
        given=[*BALLS, "norm(u_i - u_j)^2 >= eps", "norm(u_i)^2 < eps/4"],
        uses="eq-24",
        claim="norm(u_j)^2 >= eps/4",
    ),
    Step(
        "thm-5-strict",
        title="Outside such a set the excess risk is strictly above eps/4",
        at=PROOF,
        given=[*BALLS, "norm(u_j)^2 >= eps/4"],
        claim="norm(u_j)^2 > eps/4",
        repair=Repair(
            given=[*BALLS, "norm(u_i - u_j)^2 > eps", "norm(u_i)^2 <= eps/4"],
            uses="thm-5-strictly-apart",
            note="Write >= in the theorem; or, as here, take closed sets, which a greedy code keeps disjoint.",
        ),
        note="A slip with no consequence: the complement of A_i gives only >=.",
    ),
    Step(
        "thm-5-event",
        title="The theorem's probability, that of a miss, is the one that the proof bounds",
        at=PROOF,
        given="N_eps >= 3",
        assumed="definition of p_*",
        claim="p_star == P_A",
        on=[ONE_THROW],
        repair=Repair("p_star == 1 - P_A", on=()),
        note="A slip of the pen, perhaps the transcription's: A_i for its complement. In every step here, p_* is the "
        "probability of a miss.",
    ),
    Step(
        "thm-5-divergence-constant",
        title="The divergence between two laws of the packing is of order eps",
        at=PROOF,
        given=[*OUTPUTS, "kappa, R, eps > 0", "1 <= c <= 2", "0 <= separation <= 4*eps"],
        follows_from=["eq-54"],
        claim="KL <= C_eps*eps",
        best=Best("C_eps", in_terms_of=["d", "kappa", "c", "R"], printed="4/(15*d*kappa^c*R)"),
    ),
    Step(
        "thm-5-divergence",
        title="So it is on the packing",
        at=PROOF,
        given=PACKED,
        follows_from=["prop-5", Use("thm-5-divergence-constant", {"KL": "KL_pair", "separation": "separation_ij"})],
        claim="KL_pair <= C_eps*eps",
        on=[PACKING],
    ),
    Step(
        "thm-5-sample-divergence",
        title="The divergence between the laws of the whole sample",
        at=PROOF,
        given=SAMPLED,
        rule="divergence adds over independent draws",
        uses="thm-5-divergence",
        claim="KL_sample <= ell*C_eps*eps",
        on=[PACKED_TEST],
    ),
    Step(
        "fano",
        title="For the repair: a test that seldom misses needs laws that are far apart",
        at=PROOF,
        given=[*TEST, "p_star <= 1/2"],
        assumed="Fano's inequality, in Birgé's form",
        claim=f"KL_sample >= {FANO}",
        on=[LOADED_DICE],
    ),
    Step(
        "fano-simplified",
        title="While p_* <= 1/2, that bound is at least the one in the paper",
        at=PROOF,
        given=["N_eps >= 3", "0 < p_star <= 1/2"],
        claim=f"{FANO} >= -log(p_star) + log(sqrt(N_eps)) - 3/e",
    ),
    Step(
        "thm-5-either-or",
        title="Either p_* is large or the divergence is",
        at=PROOF,
        given=TEST,
        assumed="Lemma 3.3 and (3.12) of DeVore, Kerkyacharian, Picard and Temlyakov, as the paper quotes them",
        uses=["thm-5-disjoint", "thm-5-event"],
        claim=f"max(p_star - N_eps/(N_eps + 1), {SHORTFALL}) >= 0",
        on=[ONE_THROW],
        repair=Repair(
            f"max(p_star - 1/2, {SHORTFALL}) >= 0",
            assumed="",
            cases=[Case("p_star > 1/2"), Case("p_star <= 1/2", ["fano", "fano-simplified"], on=[LOADED_DICE])],
            on=(),
            note="With 1/2 for N/(N + 1) it follows from Fano's inequality.",
        ),
        note="Fano's inequality gives (1 - p_*) log N, which is at least log sqrt(N) only while p_* <= 1/2.",
    ),
    Step(
        "thm-5-fewer",
        title="Both alternatives weaken when N_eps is replaced by a smaller number",
        at=PROOF,
        given="1 <= N_star <= N_eps",
        claim="N_eps/(N_eps + 1) >= N_star/(N_star + 1), log(sqrt(N_eps)) >= log(sqrt(N_star))",
    ),
    Step(
        "thm-5-solved",
        title="Solving the second alternative for p_*, with K for the bound on the divergence",
        at=PROOF,
        given=["p_star, eps > 0", "N_star >= 1", "K >= 0", "K >= -log(p_star) + log(sqrt(N_star)) - 3/e"],
        claim=f"p_star >= {SECOND_BOUND}",
        best=Best("eta_bar", printed="exp(-3/eps)"),
        repair=Repair(best=Best("eta_bar")),
        note="A slip of the pen, likely the transcription's: eps for e. It only weakens the theorem while eps <= e.",
    ),
    Step(
        "thm-5-both-bounds",
        title="The two alternatives as one bound",
        at=PROOF,
        given=BOUNDS,
        follows_from=["thm-5-either-or", "thm-5-fewer"],
        claim=BOTH_BOUNDS,
        cases=[Case("p_star >= N_eps/(N_eps + 1)"), Case("p_star < N_eps/(N_eps + 1)", ["thm-5-solved"])],
        repair=Repair(
            f"p_star >= min(1/2, {SECOND_BOUND})",
            cases=[Case("p_star >= 1/2"), Case("p_star < 1/2", ["thm-5-solved"])],
            note="This alone would leave Theorem 2 with 1/2 in place of 1.",
        ),
    ),
    Step(
        "thm-5-sizes",
        title="The packing meets the conditions of that bound",
        at=PROOF,
        given=[*SMALL, "N_eps: integer"],
        let=SIZES,
        follows_from=["prop-5-long-words", "eq-57"],
        claim="N_eps >= 3, 1 <= N_star <= N_eps",
    ),
    Step(
        "greedy-ball",
        title="For the repair: the share of the cube within distance m of a word",
        at=PROOF,
        given=LENGTH,
        assumed="Hoeffding's inequality, on one side",
        uses="prop-6-terms",
        claim="P_touch <= exp(-m/8)",
        on=[EXACT_TAILS],
    ),
    Step(
        "greedy-cover",
        title="Add words more than m from all the others, until none is left",
        at=PROOF,
        given=LENGTH,
        rule="Gilbert's argument: the balls about a maximal code cover the cube",
        claim="N_eps >= 1, N_eps*P_touch >= 1, d_least > m",
    ),
    Step(
        "greedy-code",
        title="That code has exp(m/8) words, and serves Proposition 5 as well as the random one",
        at=PROOF,
        given=LENGTH,
        follows_from=["greedy-ball", "greedy-cover"],
        claim="N_eps >= exp(m/8) >= exp(m/24), d_least > m",
        on=[GREEDY_CODES],
    ),
    Step(
        "thm-5-strictly-apart",
        title="Its functions are strictly more than eps apart",
        at=PROOF,
        given=[*LENGTH, "eps > 0", "d_ij >= d_least"],
        let={"separation_ij": "(eps/m)*d_ij"},
        uses="prop-5-sums",
        follows_from=["greedy-code"],
        claim="separation_ij > eps",
    ),
    Step(
        "thm-5-more-laws",
        title="There are as many of them as the cube of the printed number",
        at=PROOF,
        given=SMALL,
        let=OF_EPS | SIZES,
        follows_from=["prop-5-long-words", Use("greedy-code", {"m": "m"}), "prop-5-exponents"],
        claim="N_eps >= exp(m/8) >= exp(3*gamma*eps^(-1/(b*c))) == N_star^3",
    ),
    Step(
        "thm-5-energy-term",
        title="Each of the m eigenvectors adds eps/m to the mean square of f_i",
        at=PROOF,
        given=["m, eps, t_n > 0", "1 <= c <= 2", "s^2 == 1"],
        claim="t_n*(t_n^((c - 1)/2)*sqrt(eps/(m*t_n^c))*s)^2 == eps/m",
    ),
    Step(
        "thm-5-chi-square-term",
        title="One axis's share of the chi-square divergence from the law of f = 0",
        at=PROOF,
        given=COMPONENT,
        let=MASSES | {"even": "1/(2*d)"},
        claim="(up - even)^2/even + (down - even)^2/even == f_j^2/(d*L^2)",
    ),
    Step(
        "thm-5-chi-square-draw",
        title="That divergence for one example",
        at=PROOF,
        given=PACKED,
        rule="summing over the axes and the eigenvectors, and averaging over the inputs",
        uses=["thm-5-energy-term", "thm-5-chi-square-term", "prop-4-quadratic-form", "prop-4-bound", "prop-5"],
        claim="chi_draw == eps/(d*L^2)",
        on=[PACKED_TEST],
    ),
    Step(
        "thm-5-chi-square",
        title="And for the whole sample",
        at=PROOF,
        given=SAMPLE,
        rule="one plus the chi-square divergence multiplies over independent draws",
        claim="1 + chi_sample == (1 + chi_draw)^ell",
    ),
    Step(
        "thm-5-compounding",
        title="A power against the exponential",
        at=PROOF,
        given=[*SAMPLE, "x >= 0"],
        claim="(1 + x)^ell <= exp(ell*x)",
    ),
    Step(
        "thm-5-chi-square-bound",
        title="So the chi-square divergence is within the exponential of the theorem's bound on the other",
        at=PROOF,
        given=SAMPLED,
        let=SIZES,
        follows_from=["thm-5-chi-square-draw", "thm-5-chi-square", Use("thm-5-compounding", {"x": "eps/(d*L^2)"})],
        claim="1 + chi_sample == (1 + eps/(d*L^2))^ell <= exp(ell*eps/(d*L^2)) <= exp(K)",
    ),
    Step(
        "thm-5-rare-set",
        title="One of the disjoint sets is rare under the law of f = 0",
        at=PROOF,
        given="N_eps >= 1",
        rule="the pigeonhole principle",
        uses="thm-5-strict",
        claim="0 <= P_rare <= 1/N_eps",
        still_follows="It needs only that the sets are disjoint, and the closed ones of the repair are.",
    ),
    Step(
        "thm-5-change-of-law",
        title="Its probability under its own law, which is at least 1 - p_*",
        at=PROOF,
        given=["p_star <= 1", "chi_sample >= 0"],
        assumed="the Cauchy-Schwarz inequality, for the density and the set's indicator",
        claim="(1 - p_star)^2 <= (1 + chi_sample)*P_rare",
    ),
    Step(
        "thm-5-chi-square-test",
        title="So disjoint sets cannot all be likely under laws that are close to one law",
        at=PROOF,
        given=["N_eps >= 1", "p_star <= 1", "chi_sample >= 0"],
        follows_from=["thm-5-rare-set", "thm-5-change-of-law"],
        claim="p_star >= 1 - sqrt((1 + chi_sample)/N_eps)",
        on=[LOADED_DICE],
    ),
    Step(
        "thm-5-many-laws",
        title="Wherever the second bound can reach 1/2, that one reaches the first",
        at=PROOF,
        given=["K >= 0", "N_star >= 1", "sqrt(N_star)*exp(-K) >= 3/2"],
        claim="1 - sqrt(exp(K)/N_star^3) >= N_star/(N_star + 1)",
    ),
    Step(
        "thm-5-first-bound",
        title="So there the first bound holds",
        at=PROOF,
        given=["K >= 0", "N_star >= 1", "sqrt(N_star)*exp(-K) >= 3/2", "p_star <= 1", *GREEDY],
        follows_from=["thm-5-chi-square-test", "thm-5-many-laws"],
        claim="p_star >= 1 - sqrt((1 + chi_sample)/N_eps) >= 1 - sqrt(exp(K)/N_star^3) >= N_star/(N_star + 1)",
    ),
    Step(
        "thm-5-recovered",
        title="So the printed minimum holds after all",
        at=PROOF,
        given=[*BOUNDS, *GREEDY],
        claim=BOTH_BOUNDS,
        cases=[
            Case("sqrt(N_star)*exp(-K) < 3/2", ["thm-5-both-bounds"]),
            Case("sqrt(N_star)*exp(-K) >= 3/2", ["thm-5-first-bound"]),
        ],
    ),
    Step(
        "thm-5",
        title="Theorem 5: a lower bound on the probability that the excess risk passes eps/4",
        at="thm:5",
        given=[*SAMPLED, *MEASURED, CONDITION_53],
        let=SIZES,
        uses=["prop-4", "thm-5-strict"],
        follows_from=[*ON_THE_PACKING, Use("thm-5-both-bounds", AT_THE_PACKING)],
        claim=BOTH_BOUNDS,
        on=[PACKED_TEST],
        repair=Repair(
            follows_from=[
                *ON_THE_PACKING,
                *("thm-5-more-laws", "thm-5-chi-square-bound"),
                Use("thm-5-recovered", AT_THE_PACKING),
            ],
            note="Only exp(-3/eps) changes, to exp(-3/e), which is no smaller while eps <= e. The rest of the bound, "
            "and so the rate, stands: build the packing on a greedy code, and add a chi-square bound against f = 0.",
        ),
        note="The transcription sets kappa^c as a subscript of d; it is read as a factor, as in the proof.",
    ),
]
