"""(66), (62) and Theorem 3 itself: from the average over the signs to one fixed sequence of them."""

from proofs_check import Repair, Step, Use
from proofs_check.papers.caponnetto_devito.lower.notation import SAMPLE
from proofs_check.papers.caponnetto_devito.lower.theorem_3.family import PROOF, SLACK, SLOWER
from proofs_check.papers.caponnetto_devito.lower.theorem_3.reduction import TAIL

NOISY_TAIL = [*TAIL, "sigma > 0"]

STEPS = [
    Step(
        "thm-3-mean",
        title="(67) and (68) together",
        at=PROOF,
        given=[*NOISY_TAIL, *SAMPLE, "ell >= ell_1"],
        follows_from=["eq-67", "eq-68"],
        claim="R_mean >= C_sign*v*ell^(-B*c/(B*c + 1))",
    ),
    Step(
        "thm-3-dominated",
        title="The ratio to the mean is bounded, as Fatou's lemma needs",
        at=PROOF,
        given=["sigma, hidden_weight > 0", "0 <= R_signs <= hidden_weight"],
        uses="eq-65",
        follows_from=["eq-67"],
        claim="R_signs/R_mean <= 1/C_sign",
    ),
    Step(
        "thm-3-fatou",
        title="For some signs, the upper limit of R_ell over the rate",
        at=PROOF,
        given=NOISY_TAIL,
        rule="a supremum is at least the mean, and Fatou's lemma for upper limits",
        uses=["thm-3-mean", "thm-3-dominated"],
        claim="R_limit >= C_sign*v",
        still_follows="The argument is the same for any positive v, and an upper limit ignores the threshold.",
    ),
    Step(
        "eq-66",
        title="So that limit is positive",
        at="eq:66",
        given=NOISY_TAIL,
        follows_from=["thm-3-fatou"],
        claim="R_limit > 0",
    ),
    Step(
        "thm-3-comparison",
        title="The same limit for the mean excess risk is no smaller",
        at=PROOF,
        rule="summing over the eigenvectors, and monotonicity of the mean and of the upper limit",
        uses=["eq-63", "thm-3-wrong-sign", "eq-65"],
        claim="excess_limit >= R_limit",
    ),
    Step(
        "eq-62",
        title="So it is positive on the Gaussian family",
        at="eq:62",
        given=NOISY_TAIL,
        follows_from=["thm-3-comparison", "eq-66"],
        claim="excess_limit > 0",
    ),
    Step(
        "thm-3",
        title="Theorem 3: the individual lower rate, for every B > b",
        at="thm:3",
        given=[*SLOWER, "sigma > 0"],
        uses=["eq-3", "thm-3-source", "thm-3-moment", "thm-3-exponent", "thm-3-scale"],
        follows_from=[Use("eq-62", {"u": "u"})],
        claim="excess_limit > 0",
        repair=Repair(
            note="If the class has a member, the rate stands as printed. The limit is at least Cv, with the repaired v "
            "of (68)."
        ),
    ),
    Step(
        "thm-3-near-minimax",
        title="Its exponent is above the minimax one, and tends to it as B falls to b",
        at=PROOF,
        given=SLOWER,
        uses=["thm-3-exponent", "thm-2-exponent"],
        claim="0 < p_individual - p_lower <= (B - b)*c",
    ),
    Step(
        "thm-3-wider-range",
        title="The remark that c may be anywhere from 0 to 2: m^(s) must still lie in H",
        at=PROOF,
        given=["B > b > 1", "0 <= c <= 2"],
        let=SLACK,
        claim="b - (b*c + eps + 1) < -1",
        repair=Repair(given=["B > b > 1", "b/B < c <= 2"], note="The construction needs Bc > b."),
        note="The remark follows the theorem in section 4, and nothing rests on it.",
    ),
]
