"""Covering numbers, the capacity assumption and the cited concentration inequality, (3.10) to (3.20)."""

from proofs_check import Model, Repair, Step, Use
from proofs_check.papers.lv_zhu.instances import ONE_FUNCTION
from proofs_check.papers.lv_zhu.notation import BLOCKS, CAPACITY, SAMPLE

COVERING = "covering numbers grow with the set, and scale under a Lipschitz map"
GAMMA = (
    "max(c^((2 - nu)/(4 - 2*eta + nu*eta))*(a/m)^(2/(4 - 2*eta + nu*eta)), B^((2 - nu)/(2 + nu))*(a/m)^(2/(2 + nu)))"
)

STEPS = [
    Step("covering-number", at=["def:3.3", "eq:3.10"], assumed="definition of the covering number"),
    Step("empirical-metric", at="eq:3.11", assumed="definition of the normalised l^2 metric"),
    Step("empirical-covering-number", at=["def:3.4", "eq:3.12"], assumed="definition of the empirical covering number"),
    Step(
        "capacity",
        at=["assumption:3.5", "eq:3.13"],
        assumed="hypothesis on the capacity of the unit ball",
        given=[CAPACITY, "epsilon > 0"],
        claim="log_N <= C_K*epsilon^(-nu)",
    ),
    Step(
        "norm-of-the-sum",
        at="eq:3.14",
        title="The norm of f_w in the space of the summed kernel is the l^2 norm of its blocks",
        claim="R_K == R_w",
        on=[
            Model(
                "one point, two kernels",
                given=["K_1, K_2 > 0", "w_1, w_2 >= 0"],
                let={"R_K": "(sqrt(K_1)*w_1 + sqrt(K_2)*w_2)/sqrt(K_1 + K_2)", "R_w": "sqrt(w_1^2 + w_2^2)"},
            )
        ],
        repair=Repair(
            claim="R_K <= R_w",
            note="Where the spaces overlap, the norm is the least over all such w. Only the inequality is used.",
        ),
    ),
    Step(
        "block-norms-compared",
        at="eq:3.14",
        title="The l^2 norm of the blocks against their l^q norm",
        given=["w: vector", "1 <= q <= 2"],
        claim="norm(w) <= dim^(1 - 1/q)*norm(w, q)",
    ),
    Step("generalised-ball", at="eq:3.16", assumed="definition of the unit ball of the block norm"),
    Step(
        "ball-within-ball",
        at="eq:3.15",
        title="The unit ball of the block norm lies in a multiple of the unit ball",
        claim="log_N_q <= log_N_shrunk",
        rule=COVERING,
        uses=["norm-of-the-sum", "block-norms-compared", "generalised-ball"],
        still_follows="One ball lies in the other as soon as the norms are ordered; equality is not needed.",
    ),
    Step(
        "capacity-of-blocks",
        at="eq:3.15",
        title="The capacity of the unit ball of the block norm",
        given=[BLOCKS, CAPACITY, "epsilon > 0"],
        follows_from=["ball-within-ball", Use("capacity", {"epsilon": "epsilon/M_star", "log_N": "log_N_shrunk"})],
        claim="log_N_q <= C_K*M^(nu*(1 - 1/q))*epsilon^(-nu)",
    ),
    Step(
        "uniform-metric",
        at="eq:3.11",
        title="The empirical metric is at most the uniform one",
        given="u: vector",
        claim="norm(u)/sqrt(dim) <= norm(u, oo)",
    ),
    Step(
        "sobolev-capacity",
        at=["example:3.6", "eq:3.17"],
        assumed="the Sobolev embedding, and the classical covering numbers of Hölder balls",
        note="Both need a domain with a regular boundary; the paper asks only that it be bounded.",
    ),
    Step(
        "sobolev-exponent",
        at=["example:3.6", "eq:3.17"],
        title="The exponent of (3.17) is in the range that (3.13) asks for",
        given=["n: integer", "s > n >= 1", "0 < zeta_0 < s - n"],
        claim="0 < n/(s - n/2 - zeta_0) < 2",
    ),
    Step("class-capacity", at="eq:3.18", assumed="hypothesis of Lemma 3.7, checked where the lemma is applied"),
    Step("critical-radius", at="eq:3.20", assumed="definition of gamma"),
    Step(
        "lemma-3.7",
        at=["lemma:3.7", "eq:3.19"],
        title="Concentration, uniformly over a class; g is any member, and may depend on the sample",
        assumed="Wu, Ying and Zhou, 2007",
        given=[
            *(SAMPLE, "B, c, a, tau, epsilon > 0", "0 <= eta <= 1", "0 < nu < 2", "c_nu >= 1"),
            *("E_g >= 0", "sup_g <= B", "E_g2 <= c*E_g^eta", "log_N_F <= a*epsilon^(-nu)"),
        ],
        let={"gamma": GAMMA},
        claim="E_g - Ez_g <= gamma^(1 - eta)*E_g^eta/2 + c_nu*gamma + 2*(c*tau/m)^(1/(2 - eta)) + 18*B*tau/m",
        fails_with="exp(-tau)",
        on=[ONE_FUNCTION],
        note="Its conditions are meant for every member and every epsilon, and are shown in that generality.",
    ),
]
