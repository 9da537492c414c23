import pickle
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given as drawing
from hypothesis import settings
from hypothesis import strategies as st

import proofs_check
from numerics.certify import certify
from numerics.evidence import ReadingsDisagreeError
from numerics.log_scale import constant_value
from numerics.rate_check import LOG_N, Landscape, check_regime
from proofs_check.rates import derive_rate
from tests.cases import load
from theory.errors import InputError
from theory.language.parser import parse_conditions, parse_expression
from theory.language.problem import Problem
from theory.language.tree import substitute
from theory.rates.answer import Size
from theory.rates.exponents import Symbols
from theory.rates.floors import Floors
from theory.rates.solving import SIGNS


def rate(bound, tune, given=(), subject_to=(), expect=None, **ends):
    constraints = parse_conditions(list(subject_to)).conditions
    expected = expect and parse_expression(expect)
    return derive_rate(
        parse_expression(bound), tune.split(), "n", parse_conditions(list(given)), constraints, expected, **ends
    )


def holding(parts, at):
    """The one part whose conditions hold at a point."""
    point = {name: parse_expression(value) for name, value in at.items()}
    problems = [Problem.of([], [substitute(each, point) for each in part.when], {}) for part in parts]
    (part,) = [part for part, problem in zip(parts, problems, strict=True) if certify(problem, {}).is_admissible]
    return part


def powers(size, at):
    values = {name: float(Fraction(value)) for name, value in at.items()}
    return pytest.approx([constant_value(part, values) for part in (size.exponent, size.log_power)])


def numbers(*texts):
    return [float(Fraction(text)) for text in texts]


@pytest.mark.parametrize("case", load("rates"), ids=lambda case: case["id"])
def test_the_shared_bounds(case):
    result = rate(case["bound"], " ".join(case["tune"]), case["given"], case["subject_to"])
    assert all(regime.checked for regime in result.regimes)
    for point in case["points"]:
        regime = holding(result.regimes, point["at"])
        assert numbers(point["rate_exponent"], point["rate_log_power"]) == powers(regime.rate, point["at"])
        assert {name for name, choice in regime.schedule.items() if choice.unique} == set(point["schedule"])
        for name, size in point["schedule"].items():
            assert numbers(size["exponent"], size["log_power"]) == powers(regime.schedule[name].size, point["at"])


# Bound, tuned names, conditions, constraints, a point, and there the rate's and the first name's two powers.
LITERATURE = {
    "kernel ridge, saturated": (
        "lam^min(2*r, 2) + 1/(n*lam^g)",
        "lam",
        ["r > 0", "0 < g <= 1"],
        [],
        {"r": "3", "g": "1/2"},
        "4/5 0 2/5 0",
    ),
    "kernel ridge, exponential spectrum": (
        "lam + log(1/lam)^d/n",
        "lam",
        ["d >= 1"],
        ["lam < 1"],
        {"d": "3"},
        "1 3 1 3",
    ),
    "misspecified ridge": (
        "lam^(2*r) + 1/(n*lam^g)",
        "lam",
        ["r > 0", "0 < g <= 1"],
        ["n*lam >= log(n)"],
        {"r": "1/8", "g": "1/2"},
        "1/4 1/4 1 1",
    ),
    "early stopping": (
        "1/t^(2*r) + t^g/n",
        "t",
        ["r > 0", "0 < g <= 1"],
        ["1 <= t <= n"],
        {"r": "1", "g": "1/2"},
        "4/5 0 -2/5 0",
    ),
    "sparse, l_q ball": ("s*log(n)/n + s^(1 - 2/q)", "s", ["0 < q < 2"], ["s >= 1"], {"q": "1"}, "1/2 1/2 -1/2 -1/2"),
    "wavelets": ("2^J*J/n + 4^(-J*s)", "J", ["s > 0"], [], {"s": "2"}, "4/5 4/5 0 1"),
    "exponential weights": (
        "log(K)/eta + eta*n*K/g + g*n",
        "eta g",
        ["K >= 2"],
        ["g <= 1"],
        {"K": "5"},
        "-2/3 0 2/3 0",
    ),
    "gap-dependent regret": ("n*D*exp(-m*D^2/4) + m*D", "m", ["D > 0"], ["1 <= m <= n/2"], {"D": "1/3"}, "0 1 0 1"),
    "contraction": ("(1 - eta*mu)^n + eta/mu", "eta", ["mu > 0"], ["eta <= 1/(2*mu)"], {"mu": "2"}, "1 1 1 1"),
    "analytic target": ("exp(-m^(1/d)) + sqrt(m/n)", "m", ["d >= 1"], [], {"d": "3"}, "1/2 3/2 0 3"),
    "deconvolution with a power": (
        "h^(2*s) + h^a*exp(1/h^2)/n",
        "h",
        ["s, a > 0"],
        ["h <= 1"],
        {"s": "1", "a": "9"},
        "0 -1 0 -1/2",
    ),
    "product of sums": (
        "sqrt(lam^c + 1/(n*lam^(1/b)))*(1 + 1/(n*lam))",
        "lam",
        ["b > 1", "c > 0"],
        [],
        {"b": "2", "c": "1/4"},
        "1/8 0 1 0",
    ),
    "the better of two bounds": (
        "min(1/(n*lam), 1/sqrt(n*lam^a)) + lam^c",
        "lam",
        ["a, c > 0"],
        [],
        {"a": "1/4", "c": "1/4"},
        "1/3 0 4/3 0",
    ),
    "a held-out part": ("1/k + k/(n - k)", "k", [], [], {}, "1/2 0 -1/2 0"),
}


@pytest.mark.parametrize("name", LITERATURE)
def test_bounds_from_the_literature(name):
    bound, tune, given, subject_to, at, answer = LITERATURE[name]
    regime = holding(rate(bound, tune, given, subject_to).regimes, at)
    assert numbers(*answer.split()[:2]) == powers(regime.rate, at)
    assert numbers(*answer.split()[2:]) == powers(regime.schedule[tune.split()[0]].size, at)
    assert regime.checked


def test_regimes_are_merged_and_readable():
    result = rate(
        "lam^(beta - 1)/n + lam^(-nu/(2 + nu))*n^(-2/(2 + nu)) + lam^beta", "lam", ["0 < beta <= 1", "0 < nu < 2"]
    )
    assert sorted(str(*regime.when).split()[1][0] for regime in result.regimes) == ["<", ">"]
    boundary = {"beta": "1/3", "nu": "1"}
    assert numbers("1/3", "0") == powers(holding(result.regimes, boundary).rate, boundary)
    slow = holding(result.regimes, {"beta": "1/4", "nu": "1/2"})
    assert [str(term) for term in slow.balance] == ["lam^(beta - 1)/n", "lam^beta"]


def test_an_irrational_boundary_is_covered():
    regimes = rate("h + 1/(n*h^(s^2 - 2))", "h", ["s > 0"]).regimes
    assert holding(regimes, {"s": "1"}).status == "no minimiser"
    assert not holding(regimes, {"s": "sqrt(2)"}).schedule["h"].unique
    assert holding(regimes, {"s": "2"}).schedule["h"].unique


def test_a_regime_with_no_integer_is_dropped():
    assert len(rate("h^min(d, 1/2) + 1/(n*h)", "h", ["d: integer", "d > 0"]).regimes) == 1


def test_the_fewest_features_and_the_most_partitions():
    given, at = ["1/2 <= r <= 1", "0 < g <= 1"], {"r": "3/4", "g": "1/2"}
    features = rate("lam^(2*r) + 1/(n*lam^g)", "lam M", given, ["M >= log(1/lam)/lam"], least=["M"])
    assert numbers("-1/2", "1") == powers(holding(features.regimes, at).schedule["M"].least.size, at)
    assert holding(features.regimes, at).schedule["M"].most.size is None
    parts = rate("lam^(2*r) + (1 + m*lam^(2*r - 1))/(n*lam^g)", "lam m", given, ["m >= 1"], most=["m"])
    assert numbers("-1/4", "0") == powers(holding(parts.regimes, at).schedule["m"].most.size, at)
    assert holding(parts.regimes, {"r": "1/2", "g": "1"}).schedule["m"].unique


def test_an_expected_rate_is_met_beaten_or_missed():
    result = rate("lam^c + 1/(n*lam)", "lam", ["c > 0"], expect="n^(-1/2)")
    assert [holding(result.expectation, {"c": c}).outcome for c in ("1/2", "1", "2")] == ["missed", "met", "beaten"]
    assert rate("lam + log(n)/(n*lam)", "lam", expect="n^(-1/2)").misses_expectation


@pytest.mark.parametrize(
    ("bound", "name", "condition"),
    [
        ("exp(-2*eta*n) + eta", "eta", "eta*n >= log(n)/2"),
        ("h + exp(3/h)/n", "h", "1/h < log(n)/3"),
        ("exp(J)/n + exp(-J)", "J", "J == log(n)/2"),
    ],
)
def test_the_multiplier_is_reported_where_it_matters(bound, name, condition):
    assert rate(bound, name).as_json()["regimes"][0]["multipliers"] == [condition]


@pytest.mark.parametrize(
    ("bound", "subject_to", "status"),
    [
        ("lam + n/lam", [], "does not converge"),
        ("lam*n", [], "no minimiser"),
        ("exp(-lam) + 1/(lam*n)", [], "no minimiser"),
        ("lam + 1/(n*lam)", ["n <= lam <= 1"], "infeasible"),
    ],
)
def test_a_bound_without_a_rate_says_so(bound, subject_to, status):
    assert [regime.status for regime in rate(bound, "lam", [], subject_to).regimes] == [status]


def test_a_coefficient_that_may_vanish_has_its_own_regime():
    regimes = rate("s/(n*lam) + lam + 1/n", "lam", ["s >= 0"]).regimes
    assert [str(holding(regimes, {"s": s}).rate.exponent) for s in ("0", "1")] == ["1", "1/2"]


@pytest.mark.parametrize(
    ("bound", "given", "message"),
    [
        ("lam - 1/n", [], "lam - 1/n: its terms may cancel"),
        ("lam + sin(n*lam)", [], r"sin\(n\*lam\)"),
        ("lam + (a - 1)/(n*lam)", ["a > 0"], "can be negative"),
        ("lam^(1/a) + 1/(n*lam)", ["a >= 0"], "divides by zero"),
        ("exp(-lam) + lam/log(n)", [], r"needs log\(log\(n\)\), because of exp\(-lam\)"),
        ("lam + log(log(n))/(n*lam)", [], r"needs log\(log\(n\)\)"),
        ("log(lam)/n + 1/log(lam)", [], "beyond every power"),
        ("exp(-lam) + exp(-n/lam)", [], "faster than every power"),
        ("lam + 1/(m*lam)", [], "sample size n does not occur"),
        ("1/n", [], "lam is to be tuned"),
        ("lam + a/(n*lam)", ["1 < a < 0"], "contradict"),
    ],
)
def test_refusals_name_the_cause(bound, given, message):
    with pytest.raises(InputError, match=message):
        rate(bound, "lam", given)


@pytest.mark.parametrize(
    ("part", "exponent", "log_power"), [("rate", "0.501", "0"), ("rate", "1/2", "1/2"), ("both", "1/3", "0")]
)
def test_the_numerical_check_catches_a_wrong_answer(part, exponent, log_power):
    (regime,) = rate("lam + 1/(n*lam)", "lam").regimes
    wrong = Size(parse_expression(exponent), parse_expression(log_power), regime.rate.formula)
    schedule = {"lam": replace(regime.schedule["lam"], size=wrong)} if part == "both" else regime.schedule
    landscape = Landscape(parse_expression("lam + 1/(n*lam)"), [], ["lam"], "n", {})
    with pytest.raises(ReadingsDisagreeError):
        check_regime(landscape, replace(regime, rate=wrong, schedule=schedule))


POWERS = st.sampled_from(["1/2", "1", "2", "a", "1/b", "a/(1 + b)", "min(a, 1)"])
TERMS = st.tuples(st.sampled_from(["", "-"]), POWERS, st.sampled_from(["0", "1", "-1"]), POWERS, st.integers(0, 2))


@settings(derandomize=True, max_examples=12, deadline=None, database=None)
@drawing(st.lists(TERMS, min_size=1, max_size=3), st.sampled_from(["1/3", "1", "2"]), st.sampled_from(["1", "5/2"]))
def test_random_bounds_agree_with_numerical_minimisation(terms, a, b):
    parts = [f"x^({sign}({p}))*y^({k})*n^(-({q}))*log(n)^{logs}" for sign, p, k, q, logs in terms]
    bound, constraints, at = " + ".join([*parts, "x^a + 1/(n*x)"]), ["1 <= y <= n"], {"a": a, "b": b}
    regime = holding(rate(bound, "x y", ["0 < a <= 2", "b >= 1"], constraints).regimes, at)
    values = {name: float(Fraction(value)) for name, value in at.items()}
    landscape = Landscape(parse_expression(bound), parse_conditions(constraints).conditions, ["x", "y"], "n", values)
    assert check_regime(landscape, regime)
    found = landscape.minimum(rounds=150).value
    assert found[1, 0] / LOG_N[1, 0] == pytest.approx(-constant_value(regime.rate.exponent, values), abs=2e-3)


def test_results_load_without_the_numerical_libraries():
    script = (
        "import pickle, sys; result = pickle.load(sys.stdin.buffer); print(result.as_json()['regimes'][0]['rate']);"
        "assert not {'sympy', 'numpy', 'z3', 'flint'} & set(sys.modules)"
    )
    sent = pickle.dumps(rate("lam + 1/(n*lam)", "lam"))
    assert (
        subprocess.run([sys.executable, "-c", script], input=sent, capture_output=True, check=True).stdout.strip()
        == b"n^(-1/2)"
    )


@pytest.mark.parametrize(
    ("bound", "tune", "conditions", "answer"),
    [
        ("2*m + (n - 2*m)*sqrt(log(n)/m)", "m", ["1 <= m", "2*m <= n"], ("-2/3", "1/3")),
        ("(k - 1)/n + 1/k^2", "k", ["k >= 1"], ("2/3", "0")),
        ("1 - exp(-lam) + 1/(n*lam)", "lam", [], ("1/2", "0")),
        ("(1 + eta)^(-n) + eta", "eta", ["eta <= 1"], ("1", "1")),
        ("(1 - eta)^t + t/n", "eta t", ["eta <= 1/2", "t >= 1"], ("1", "1")),
        ("lam + log(1/delta)/(n*lam)", "lam", [], ("1/2", "0")),
        ("lam + d/(n*lam)", "lam", ["d == sqrt(n)"], ("1/4", "0")),
        ("lam^2 + 1/(n*lam*log(1/lam))", "lam", ["lam < 1/2"], ("2/3", "-2/3")),
    ],
)
def test_bounds_as_papers_write_them(bound, tune, conditions, answer):
    (regime,) = rate(bound, tune, conditions).regimes
    assert numbers(*answer) == powers(regime.rate, {})
    assert regime.checked
    assert regime.schedule[tune.split()[-1]].unique


def test_a_difference_that_cancels_at_the_optimum_is_refused():
    with pytest.raises(InputError, match="1 - g: its terms may cancel at the optimum"):
        rate("1/(n*(1 - g)) + (1 - g)^2", "g", ["0 < g < 1"])


@pytest.mark.parametrize(
    ("bound", "tune", "conditions", "assumed"),
    [("n*log(k) + 1/k", "k", ["k >= 1"], "k >= 2"), ("(1 - x)^t + t/n", "x t", ["x <= 1", "t >= 1"], "x <= 1/2")],
)
def test_a_margin_that_the_rate_needs_is_listed(bound, tune, conditions, assumed):
    assert [str(each) for each in rate(bound, tune, conditions).assumptions] == [assumed]


EFFECTIVE = "lam^c + sum(1/(1 + lam*k^b), k, 1, oo)/n"
DECAYING = "(1 + sum((g/k^a)^2, k, 1, n))/sum(g/k^a, k, 1, n)"
DUDLEY = "d + integral(x^(-p/2), x, d, 1)/sqrt(n)"
CHAINING = "2^(-J) + sum(2^(j*(p/2 - 1)), j, 0, J)/sqrt(n)"


@pytest.mark.parametrize(
    ("bound", "tune", "given", "subject_to", "at", "answer"),
    [
        ("m/n + sum(k^(-2*a), k, m, oo)", "m", ["a > 1/2"], [], {"a": "2"}, "3/4 0"),
        (EFFECTIVE, "lam", ["b > 1", "c > 0"], [], {"b": "2", "c": "2"}, "4/5 0"),
        (DECAYING, "g", ["0 <= a <= 1"], [], {"a": "1/4"}, "1/2 0"),
        (DECAYING, "g", ["0 <= a <= 1"], [], {"a": "1/2"}, "1/2 1/2"),
        (DECAYING, "g", ["0 <= a <= 1"], [], {"a": "1"}, "0 -1"),
        (DUDLEY, "d", ["p > 0"], [], {"p": "2"}, "1/2 1"),
        (DUDLEY, "d", ["p > 0"], [], {"p": "3"}, "1/3 0"),
        ("d + integral(sqrt(log(3/x))/x, x, d, 1)/sqrt(n)", "d", [], [], {}, "1/2 3/2"),
        (CHAINING, "J", ["p > 0"], [], {"p": "2"}, "1/2 1"),
        (CHAINING, "J", ["p > 0"], [], {"p": "3"}, "1/3 0"),
        ("(1 - h)^n + h^2*sum((1 - h)^k, k, 0, n)", "h", [], ["h <= 1/2"], {}, "1 1"),
        ("h + sum(sqrt(log(t)/t), t, 1, n)/(n*h)", "h", [], [], {}, "1/4 1/4"),
        ("m/n + sum(1/(k + 1), k, 0, m)/m", "m", [], [], {}, "1/2 1/2"),
        ("log(k!)/n + 1/k", "k", [], [], {}, "1/2 1/2"),
        ("log(binomial(n, s))/n + 1/s^2", "s", [], [], {}, "2/3 2/3"),
        ("q^a*n^(2/q)/n", "q", ["a > 0"], ["q >= 2"], {"a": "3"}, "1 3"),
        ("2^log2(m)/n + 1/m", "m", [], ["m >= 2"], {}, "1/2 0"),
        ("-log(1 - h) + 1/(n*h)", "h", [], ["h <= 1/2"], {}, "1/2 0"),
        ("1/m + m/n", "m", [], ["log(m) <= log(n)/4"], {}, "1/4 0"),
        ("1/m + m/n", "m", ["K > 0"], ["log2(m) <= K*log2(n) + 1"], {"K": "1/3"}, "1/3 0"),
        ("s*log(p)/n + 1/s", "s", ["p == exp(n^a)", "0 < a < 1"], [], {"a": "1/2"}, "1/4 0"),
        ("s*log(1 + 2*p)/n + 1/s", "s", ["p == exp(n^a)", "0 < a < 1"], [], {"a": "1/2"}, "1/4 0"),
        ("2^(-k) + 2^k/n", "k", ["k: integer"], [], {}, "1/2 0"),
        ("2^(-floor(n*h)) + 2^floor(n*h)/n", "h", [], [], {}, "1/2 0"),
        ("h + sum(1/k^2, k, n/2 + 1, n)/h", "h", [], [], {}, "1/2 0"),
        ("1/m + sum(sum(1/j, j, 1, n), k, 1, m)/n", "m", [], [], {}, "1/2 1/2"),
    ],
)
def test_sums_counts_and_logarithms(bound, tune, given, subject_to, at, answer):
    assert numbers(*answer.split()) == powers(holding(rate(bound, tune, given, subject_to).regimes, at).rate, at)


@pytest.mark.parametrize(
    ("bound", "tune", "given", "subject_to", "reason"),
    [
        ("m/n + sum(k^(-a), k, m, oo)", "m", ["a >= 1"], [], "can diverge"),
        ("m/n + sum(sin(k)/k^2, k, m, oo)", "m", [], [], "its terms are not"),
        ("1/k! + k/n", "k", [], [], r"log\(log\(n\)\)"),
        ("n^(-k) + n^(k - 3)", "k", ["k: integer"], [], "how k is rounded"),
        ("2^(-k^2) + 2^(k^2)/n", "k", ["k: integer"], [], "how k is rounded"),
        ("n^(-floor(k)) + n^(floor(k) - 3)", "k", [], [], "how k is rounded"),
        ("2^(-ceil(m/n)^2) + 2^(ceil(m/n)^2)/n", "m", [], [], "how m/n is rounded"),
        ("n^(k - 3) + n^(-5/2)", "k", ["k: integer"], [], "how k is rounded"),
        ("1/m + sum(sum(k/j^2, j, 1, n), k, 1, m)/n", "m", [], [], "its terms are not"),
        ("m/n + integral(1/x^2, x, m, m + 1)", "m", [], [], "may be close together"),
        ("1/(m*n^2) + sum(1/k^2, k, n - m, n)", "m", [], ["m <= n/4"], "may be close together"),
        ("log(binomial(n, n - 1))/n", "", [], [], "may be close together"),
        ("sum(1/n, k, 5, 2) + 1/n^2", "", [], [], "it needs 5 <= 2"),
        ("sum(1/k, k, m, n)/n", "m", [], ["n - sqrt(n) <= m <= n - 1"], r"it needs n >= 2\*m"),
        ("(1 - h)^n*exp(h*n) + h", "h", [], [], "only while the base is near 1"),
        ("(1 - h)^k + exp(h*k)/n", "h k", [], [], "only while the base is near 1"),
        ("s*log(exp(sqrt(n))/s)/n + 1/s", "s", [], ["s >= 1"], "beyond every power"),
        ("t/n", "t", [], ["2^t >= exp(sqrt(n))", "t >= n^(1/4)"], "beyond every power"),
        ("h + p/(n*h)", "h", ["p >= sqrt(n)"], [], "cannot hold for a fixed p"),
        ("h + log(n*h)", "h", ["a > 0"], ["h <= n^(-a)"], r"it needs n\*h >= 2"),
    ],
)
def test_what_exponents_cannot_settle_is_refused(bound, tune, given, subject_to, reason):
    with pytest.raises(InputError, match=reason):
        rate(bound, tune, given, subject_to)


@pytest.mark.parametrize(("floor", "is_noted"), [("h >= 2/n", True), ("h >= 1/(2*n)", False)])
def test_constraints_that_are_met_only_with_other_constants_are_noted(floor, is_noted):
    (regime,) = rate("h + 1/(n*h)", "h", [], ["h <= 1/n", floor]).regimes
    assert any("No multiple of this schedule" in note for note in regime.notes) == is_noted


@pytest.mark.parametrize(
    ("bound", "tune", "given", "subject_to", "at", "answer"),
    [
        ("2^(-J) + 1/n", "J", [], ["J <= log2(n)/2"], {}, "1/2 0"),
        ("2^(-J) + 1/n", "J", [], ["J <= 2*log2(n)"], {}, "1 0"),
        ("2^(-J) + 1/n", "J", ["J: integer"], ["J <= floor(log2(n)/2)"], {}, "1/2 0"),
        ("2^(-J) + 1/n", "J", ["a > 0"], ["J == a*log2(n)"], {"a": "1/3"}, "1/3 0"),
        ("2^(-J)", "J", [], ["J <= log2(n/log(n)) - 3"], {}, "1 1"),
        ("2^(-J) + 2^J/n", "J", [], ["J >= 3*log2(n)/4"], {}, "1/4 0"),
        ("2^(-2*J) + 2^(-K)", "J K", [], ["J + K == 3*log2(n)/2"], {}, "1 0"),
        ("2^(-J) + 2^K/n", "J K", [], ["J <= K/2"], {}, "1/3 0"),
        ("2^(-J) + m/n", "J m", [], ["J <= log2(m)/2"], {}, "1/3 0"),
        ("1/m", "m J", [], ["m <= 2^J", "J <= log2(n)/2"], {}, "1/2 0"),
        ("exp(-mu*h*n) + h", "h", ["mu > 0"], ["h <= log(n)/(2*n)"], {"mu": "1/2"}, "1/4 0"),
        ("exp(-h*k) + k/n", "h k", [], ["h <= 1"], {}, "1 1"),
        ("exp(-h*n) + exp(4*h*n)/n^(3/2)", "h", [], ["h <= 3*log(n)/n"], {}, "3/10 0"),
        ("n^(x - 3) + n^(-5/2)", "x", [], ["x >= 1"], {}, "2 0"),
        ("(1 - h)^n + 1/n", "h", [], ["(1 - h)^n >= 1/sqrt(n)"], {}, "1/2 0"),
        ("1/m", "m", [], ["n - sqrt(n) <= m <= n"], {}, "1 0"),
        ("1/m + 1/k^2", "m k", [], ["m + k == n"], {}, "1 0"),
        ("1/(h*n) + h", "h", ["L, c > 0"], ["1 - h*L >= c"], {"L": "1", "c": "1/2"}, "1/2 0"),
        ("1/m + m/n", "m", [], ["m/n^(1/4) == c"], {}, "1/4 0"),
        ("(1 - h)^n + (1 - 2*h)^n + exp(-h*n/2) + h", "h", [], ["h <= 1/4"], {}, "1 1"),
        ("sqrt(log(n/(1 - g))/n) + 1/(n*g)", "g", [], [], {}, "1/2 1/2"),
        ("integral(exp(x), x, 0, h) + 1/(n*h)", "h", [], [], {}, "1/2 0"),
    ],
)
def test_a_constant_that_decides_the_rate_is_kept(bound, tune, given, subject_to, at, answer):
    assert numbers(*answer.split()) == powers(holding(rate(bound, tune, given, subject_to).regimes, at).rate, at)


def test_limits_on_an_exponent_can_leave_no_schedule():
    (regime,) = rate("2^(-J) + 1/n", "J", [], ["log2(n) <= J <= log2(n)/2"]).regimes
    assert regime.status == "infeasible"


@pytest.mark.parametrize(("limit", "binds"), [("J <= log2(n)/4", True), ("J <= log2(n)", False)])
def test_a_limit_on_an_exponent_binds_only_if_it_is_reached(limit, binds):
    (regime,) = rate("2^(-J) + 2^J/n", "J", [], [limit]).regimes
    assert [str(each) for each in regime.binding] == [limit] * binds
    assert regime.checked


@pytest.mark.parametrize(
    ("bound", "tune", "given", "subject_to", "reason"),
    [
        ("exp(-h*k) + 1/n", "h k", [], ["k <= n", "h <= log(n)/(2*n)"], "constant in k <= n and h <="),
        ("exp(-1/h^2) + 1/n", "h", [], ["h >= 2/sqrt(log(n))"], "the exponential itself"),
        ("(1 - h)^k + 1/n", "h k", [], ["h <= 1/2", "k <= log(n)"], "the exponential itself"),
        ("1/m + m/n", "m", [], ["log(m)/log(n) <= 1/4"], "inside the logarithm"),
        ("1/m", "m", [], ["log(m)/log(n) <= 1/4"], "inside the logarithm"),
        ("exp(-min(k, log(n)/2)) + k/n", "k", [], [], "no schedule is free to choose"),
        ("1/(n*(1 - x))", "x", [], ["x >= 1 - 1/sqrt(n)"], "as written"),
        ("1/(n^2*h)", "h", [], ["exp(h) <= 1 + 1/n"], "as written"),
        ("1/k", "k m", [], ["m + k == n", "m >= n - sqrt(n)"], "as written"),
        ("h + 1/(n*h)", "h", [], ["h + 1 == 1 + 1/n"], "as written"),
        ("h + 1/(n*h)", "h", [], ["log(1 + h) <= log(1 + 1/n)"], "as written"),
        ("h + 1/(n*h)", "h", [], ["tanh(n*h) <= 1/2"], "as written"),
        ("h + 1/(n*h)", "h", ["c > 0"], ["c*h <= 100*h + 1/n"], "as written at c ="),
        ("1/H + H/n", "H g", [], ["H == 1/(1 - g)", "g < 1"], "may cancel"),
        ("1/n + g", "g", [], ["1/(1 - g) >= sqrt(n)", "g < 1"], "may cancel"),
        ("exp(-1/(1 - g)) + 1/n", "g", [], ["g < 1"], "may cancel"),
        ("1/log(n/(1 - g))", "g", [], ["g < 1"], "may cancel"),
        ("1/sum(1/(1 - g), k, 1, n) + 1/n^2", "g", [], ["g < 1"], "may cancel"),
        ("(1 - h)^k/exp(-h*k) + h + k/n", "h k", [], [], "only while the base is near 1"),
        ("lam + N/n", "lam", ["N == 1/sqrt(lam)"], [], "tune N too"),
    ],
)
def test_a_constant_that_decides_the_rate_and_cannot_be_kept_is_refused(bound, tune, given, subject_to, reason):
    with pytest.raises(InputError, match=reason):
        rate(bound, tune, given, subject_to)


@pytest.mark.parametrize(
    ("bound", "given", "expect", "outcomes"),
    [
        ("h^2 + 1/(n*h^d)", "d: integer, d > 0", "n^(d - 1 - 2/(3*d))", {"met", "beaten"}),
        ("h + 1/(n*h^log(1 + d))", "d > 0", "n^(-1/(1 + d))", {"beaten"}),
        ("h + d/(n*h)", "d == n^a, 0 < a < 1", "sqrt(d/n)", {"met"}),
        ("h + d/(n*h)", "d == n^a, 0 < a < 1", "d/n", {"missed"}),
    ],
)
def test_an_expected_rate_is_judged_on_the_parameters_as_given(bound, given, expect, outcomes):
    assert {each.outcome for each in rate(bound, "h", [given], expect=expect).expectation} == outcomes


def test_one_rate_is_one_regime_though_the_free_choice_has_two_formulas():
    result = rate("lam^min(2*r, 2) + n^(-a) + 1/(n*lam)", "lam", ["r > 0", "a > 0"])
    (regime,) = [each for each in result.regimes if str(each.rate.formula) == "n^(-a)"]
    written = parse_expression(regime.as_json()["schedule"]["lam"]["exponent"])
    for r in (Fraction(1, 2), Fraction(3)):
        exponent = constant_value(written, {"r": float(r), "a": 0.25})
        assert min(2 * r, 2) * exponent >= 0.25 - 1e-12
        assert 1 - exponent >= 0.25 - 1e-12


@pytest.mark.parametrize(
    ("conditions", "is_absurd"),
    [
        (["a*b > c^2", "c^2 > a + b", "a + b >= a*b"], True),
        (["a*b >= c^2", "c^2 >= a + b", "a + b >= a*b"], False),  # a = b = c = 2
        (["a > b^2", "b > a^2", "a*b >= 1"], True),
        (["a > b^2", "b > a^2", "a*b >= 1/2"], False),
        (["a*b == c", "a > c", "b > 1"], True),
    ],
)
def test_multiples_of_conditions_show_only_what_is_absurd(conditions, is_absurd):
    symbols, floors = Symbols(), Floors()
    relations = parse_conditions(["a, b, c > 0", *conditions]).conditions
    known = [(symbols.read(each.left - each.right).top, SIGNS[each.op]) for each in relations]
    for polynomial, signs in known:
        floors.learn(polynomial, signs)
    assert floors.contradict(known, 2) == is_absurd


def test_a_kind_may_stand_among_the_constraints():
    (regime,) = proofs_check.derive_rate("k + 1/n", tune="k", subject_to="k: integer").regimes
    assert [str(each) for each in regime.binding] == ["k >= 1"]
