"""Theorem 1 for finite b and c > 1: the schedule, the threshold ell_eta, the constant D and the probability eta_tau."""

from proofs_check import Best, Rate, Repair, Step, Use
from proofs_check.papers.caponnetto_devito.notation import SAMPLE
from proofs_check.papers.caponnetto_devito.theorem_1.class_bound import CLASS, CONDITION_51, FOUR_TERMS, MEMBER, PROOF
from proofs_check.steps import Premises

SMOOTH = ["b > 1", "1 < c <= 2"]
SCHEDULE = {"lambda_ell": "(1/ell)^(b/(b*c + 1))", "a_ell": "(1/ell)^(b*c/(b*c + 1))"}
ON_SCHEDULE = {"lambda": "lambda_ell", "excess": "excess_ell"}

THRESHOLD = "(2*C_eta*kappa*Q)^((b*c + 1)/(b*(c - 1)))"
PARAMETERS = [*SAMPLE, *SMOOTH, "kappa, beta > 0"]
LARGE_SAMPLE = [*MEMBER, *SMOOTH, "alpha > 0", "ell >= ell_eta"]
FOR_50: Premises = ["thm-1-largest-eigenvalue", "thm-1-admissible", Use("eq-50", ON_SCHEDULE)]
TERMS = ["ell >= 1", "lambda > 0", "ell*lambda >= 1"]

STEPS = [
    Step(
        "eq-20",
        title="The best rate that (50) allows under (51)",
        at="eq:20",
        given=[*CLASS, *SMOOTH, "0 < eta < 1"],
        rate=Rate(
            "lambda",
            of="eq-50",
            n="ell",
            subject_to=CONDITION_51,
            expect="(1/ell)^(b*c/(b*c + 1))",
            exponent="p_upper",
            schedule={"lambda": "lambda_best"},
        ),
    ),
    Step(
        "eq-19",
        title="The printed schedule is the one that attains it",
        at="eq:19",
        given=[*SMOOTH, "ell >= 1"],
        uses="eq-20",
        claim=f"lambda_best == {SCHEDULE['lambda_ell']}",
    ),
    Step(
        "thm-1-threshold-derived",
        title="The least sample size at which that schedule meets (51), with K for 2 C_eta kappa Q",
        at=PROOF,
        given=[*SMOOTH, "K, ell > 0"],
        let=SCHEDULE,
        claim="ell >= K/lambda_ell^((b + 1)/b)",
        best=Best("ell", in_terms_of=["K", "b", "c"]),
    ),
    *(
        Step(
            f"thm-1-threshold-at-c-{c}",
            title=f"That sample size for the eigenvalues 1/n^2 in a cosine basis, eta = 0.05 and c = {c}",
            at="eq:35",
            given="ell > 0",
            let={"b": "2", "c": c, "beta": "1", "kappa": "2*zeta(2)", "eta": "0.05"},
            uses="prop-3-constant",
            claim="ell^(b*(c - 1)/(b*c + 1)) >= 2*C_eta*kappa*Q",
            best=Best("ell"),
        )
        for c in ("2", "1.5", "1.2")
    ),
    Step(
        "thm-1-threshold",
        title="The printed threshold",
        at=PROOF,
        given=[*PARAMETERS, f"ell >= {THRESHOLD}"],
        uses="prop-3-constant",
        claim="ell^(b*(c - 1)/(b*c + 1)) >= 2*C_eta*kappa*Q",
    ),
    Step(
        "thm-1-admissible",
        title="Beyond it the schedule meets (51)",
        at=PROOF,
        given=[*PARAMETERS, f"ell >= {THRESHOLD}"],
        let=SCHEDULE,
        follows_from=["thm-1-threshold"],
        claim="ell >= 2*C_eta*kappa*Q/lambda_ell^((b + 1)/b)",
    ),
    Step(
        "thm-1-ell-eta",
        title="The threshold ell_eta",
        at=PROOF,
        given=PARAMETERS,
        uses="prop-3-constant",
        choose={"ell_eta": THRESHOLD},
        claim="ell_eta^(b*(c - 1)/(b*c + 1)) >= 2*C_eta*kappa*Q",
    ),
    Step(
        "thm-1-larger-ell-eta",
        title="A larger threshold, beyond which the schedule is also at most alpha",
        at=PROOF,
        given=[*PARAMETERS, "alpha > 0"],
        uses="prop-3-constant",
        choose={"ell_eta": f"max({THRESHOLD}, alpha^(-(b*c + 1)/b))"},
        claim=f"ell_eta >= {THRESHOLD}, (1/ell_eta)^(b/(b*c + 1)) <= alpha",
    ),
    Step(
        "thm-1-on-schedule",
        title="So (50) holds at that schedule",
        at=PROOF,
        given=LARGE_SAMPLE,
        let=SCHEDULE,
        uses="thm-1-ell-eta",
        follows_from=["thm-1-trace", *FOR_50],
        claim="excess_ell <= C_eta*(R*lambda_ell^c + kappa^2*R*lambda_ell^(c - 2)/ell^2"
        " + kappa*R*lambda_ell^(c - 1)/ell + kappa*M^2/(ell^2*lambda_ell) + Sigma^2*Q/(ell*lambda_ell^(1/b)))",
        fails_with="eta",
        repair=Repair(
            follows_from=FOR_50, uses="thm-1-larger-ell-eta", note="Raise ell_eta until the schedule is at most alpha."
        ),
        note="(50) also needs lambda to be at most the norm of T, which the printed threshold does not ensure.",
    ),
    Step(
        "thm-1-schedule-is-slow",
        title="The schedule falls more slowly than 1/ell",
        at=PROOF,
        given=[*SMOOTH, "ell >= 1"],
        let=SCHEDULE,
        claim="b/(b*c + 1) < 1, ell*lambda_ell >= 1",
    ),
    Step(
        "thm-1-bias-constant",
        title="The three terms of (50) that hold R, against the first",
        at=PROOF,
        given=[*TERMS, "R, kappa > 0", "1 <= c <= 2"],
        claim="R*lambda^c + kappa^2*R*lambda^(c - 2)/ell^2 + kappa*R*lambda^(c - 1)/ell <= D_bias*lambda^c",
        best=Best("D_bias", in_terms_of=["R", "kappa"]),
    ),
    Step(
        "thm-1-noise-constant",
        title="The two terms of (50) that come from the noise, against the last",
        at=PROOF,
        given=[*TERMS, "kappa, M, Sigma, beta > 0", "b > 1"],
        uses="prop-3-constant",
        claim="kappa*M^2/(ell^2*lambda) + Sigma^2*Q/(ell*lambda^(1/b)) <= D_noise/(ell*lambda^(1/b))",
        best=Best("D_noise", in_terms_of=["kappa", "M", "Sigma", "beta", "b"]),
    ),
    Step(
        "thm-1-constant",
        title="The constant D",
        at=PROOF,
        given=[*CLASS, "b > 1", "x, y > 0"],
        uses=["thm-1-bias-constant", "thm-1-noise-constant"],
        claim="D_bias*x + D_noise*y <= D*(x + y)",
        best=Best("D", in_terms_of=["R", "kappa", "M", "Sigma", "beta", "b"]),
    ),
    Step(
        "thm-1-collected",
        title="The five terms of (50) against two",
        at=PROOF,
        given=[*TERMS, *CLASS, "b > 1"],
        follows_from=[
            "thm-1-bias-constant",
            "thm-1-noise-constant",
            Use("thm-1-constant", {"x": "lambda^c", "y": "1/(ell*lambda^(1/b))"}),
        ],
        claim=f"{FOUR_TERMS} + Sigma^2*Q/(ell*lambda^(1/b)) <= D*(lambda^c + ell^(-1)*lambda^(-1/b))",
    ),
    Step(
        "thm-1-two-terms",
        title="The excess risk at the schedule, against those two terms",
        at=PROOF,
        given=LARGE_SAMPLE,
        let=SCHEDULE,
        follows_from=["thm-1-on-schedule", "thm-1-schedule-is-slow", Use("thm-1-collected", {"lambda": "lambda_ell"})],
        claim="excess_ell <= C_eta*D*(lambda_ell^c + ell^(-1)*lambda_ell^(-1/b))",
        fails_with="eta",
    ),
    Step(
        "thm-1-balance",
        title="The schedule balances them",
        at=PROOF,
        given=[*SMOOTH, "ell >= 1"],
        let=SCHEDULE,
        claim="lambda_ell^c + ell^(-1)*lambda_ell^(-1/b) == 2*ell^(-b*c/(b*c + 1))",
    ),
    Step(
        "thm-1-eta-tau-derived",
        title="The least eta at which the multiplier 2 C_eta D is at most tau",
        at=PROOF,
        given=["0 < eta < 6", "D, tau > 0"],
        claim="2*C_eta*D <= tau",
        best=Best("eta", in_terms_of=["tau", "D"]),
    ),
    Step(
        "thm-1-eta-tau",
        title="The printed eta_tau",
        at=PROOF,
        given=["0 < eta < 1", "D > 0"],
        let={"tau": "2*C_eta*D"},
        claim="eta == 6*exp(-sqrt(tau/(64*D)))",
        note="The paper says that it solves for tau; it solves for eta.",
    ),
    Step(
        "thm-1-probability",
        title="The probability that the excess risk passes tau times the rate",
        at=PROOF,
        given=LARGE_SAMPLE,
        let={"tau": "2*C_eta*D"},
        follows_from=["thm-1-two-terms", "thm-1-balance"],
        uses="thm-1-eta-tau",
        claim="excess_ell <= tau*ell^(-b*c/(b*c + 1))",
        fails_with="6*exp(-sqrt(tau/(64*D)))",
    ),
    Step(
        "thm-1-uniform",
        title="That bound holds for every member and every large sample, so it passes to the supremum and the limit",
        at=PROOF,
        rule="a uniform bound passes to a supremum and an upper limit",
        uses="thm-1-probability",
        still_follows="The repaired threshold is larger, but it is still one for the whole class.",
    ),
    Step(
        "thm-1-eta-tau-vanishes",
        title="That probability vanishes as tau grows",
        at=PROOF,
        given="D, tau > 0",
        claim="6*exp(-sqrt(tau/(64*D))) <= 768*D/tau",
    ),
]
