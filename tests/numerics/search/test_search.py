import subprocess
import sys

import pytest

from numerics.certify import certify
from numerics.evidence import Certificate, Outcome
from numerics.search import Search, admissible_points, court, search
from tests.cases import load
from theory.language.parser import parse_conditions, parse_expression, parse_problem
from theory.language.problem import value_as_text

CASES = load("claims", "operators", "series", "traps", "errata")
BOUND = "t^2*(R*lam^c + kappa^2*B/(l^2*lam) + kappa*A/(l*lam) + Sigma^2*N/l)"
PREMISES = (
    "t == log(6/eta), 0 < eta < 1, lam > 0, kappa > 0, R > 0, N > 0, 1 <= c <= 2, B >= 0, 0 <= A <= R*lam^c, "
    "l: integer, l >= 64*t^2*kappa*N/lam, 0 <= risk <= 3*(A + S1 + S2), 0 <= S2 <= 32*t^2*Sigma^2*N/l, "
    "0 <= S1 <= 32*t^2*(kappa^2*B/(l^2*lam) + kappa*A/(l*lam))"
)


def searched(claim, given="", seed=0, **options):
    return search(parse_problem(claim, [given] if given else []), seed, **options)


def as_text(certificate):
    return {name: value_as_text(value) for name, value in certificate.point.items()}


@pytest.mark.parametrize(
    "case", [case for case in CASES if case["truth"] in ("false", "undefined")], ids=lambda case: case["id"]
)
def test_every_wrong_case_is_found(case):
    problem = parse_problem(case["claim"], case["given"])
    trouble = search(problem, seed=1).trouble
    assert trouble.outcome is (Outcome.FAILS if case["truth"] == "false" else Outcome.UNDEFINED)
    assert certify(problem, trouble.point).outcome is trouble.outcome


@pytest.mark.parametrize("case", [case for case in CASES if case["truth"] == "true"], ids=lambda case: case["id"])
def test_no_true_case_raises_trouble_or_doubt(case):
    result = search(parse_problem(case["claim"], case["given"]), seed=1, effort=0.3)
    assert (result.trouble, result.doubt) == (None, "")
    assert result.instances > 0
    assert result.tightest.is_admissible


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (f"risk <= 95.9*{BOUND}", PREMISES),
        ("(a + b + c + d)*(1/a + 4/b + 9/c + 49/d) >= 169.1", "a, b, c, d > 0"),
        ("100*(y - x^2)^2 + (1.7 - x)^2 >= 1e-4", ""),
        ("exp(-1000*(x - 12.5)^2) <= 0.99", ""),
        ("x + y + z <= 1.732", "x^2 + y^2 + z^2 <= 1"),
        ("x + y <= 2.18", "x*exp(x) + y*exp(y) <= 6.5, x >= 0, y >= 0"),
        ("x > 0", "1/x <= 1"),
        ("floor(n/m) <= (n - 1)/m", "n, m: integer, m >= 7, n >= 20*m"),
        ("exp(x) <= 1 + x + x^2/2", "0 <= x <= 1e-9"),
        ("cos(x) <= 1 - x^2/2", "0 <= x <= 1e-6"),
        ("log(1 + x) >= x", "0 <= x < 1e-20"),
        ("log(n)^1000 <= n", "n >= 10^400"),
        ("n! <= 1000^n", "n: integer, n >= 0"),
        ("sum(k^(-b), k, 1, oo) <= 1/(b - 1) + 0.999", "b > 1"),
        ("integral(abs(x - a), x, 0, 1) >= 0.2501", "0 <= a <= 1"),
        ("A^p <= B^p", "A, B: psd, A <= B, 0 < p <= 1.05"),
        ("norm(inv(S + lam)*(T + lam)) <= 1.99", "S, T: psd, lam > 0, norm(inv(T + lam)*(T - S)) <= 1/2"),
        ("norm(u + v) <= 1.41", "u, v: vector, norm(u) == 1, norm(v) == 1, dot(u, v) == 0"),
        ("det(B) <= 7.99*det(A)", "A, B: pd, A <= B <= 2*A, dim == 3"),
    ],
)
def test_near_misses(claim, given):
    assert searched(claim, given).trouble.outcome is Outcome.FAILS


@pytest.mark.parametrize(
    ("claim", "given", "outcome", "witness"),
    [
        ("(n - 777)^2 != 0", "n: integer", Outcome.FAILS, {"n": "777"}),
        ("log(x) < x/e", "x > 0", Outcome.FAILS, {"x": "e"}),
        ("cos(x) > 0", "0 <= x <= pi/2", Outcome.FAILS, {"x": "pi/2"}),
        ("x + 3/x > 2*sqrt(3)", "x > 0", Outcome.FAILS, {"x": "sqrt(3)"}),
        ("(x - 3)^2 + (y - 7)^2 > 0", "", Outcome.FAILS, {"x": "3", "y": "7"}),
        ("1/(exp(x) - 5)^2 > 0", "", Outcome.UNDEFINED, {"x": "log(5)"}),
        ("log(1 - a*b/1000) <= 0", "0 < a <= 25, 0 < b <= 40", Outcome.UNDEFINED, {"a": "25", "b": "40"}),
        ("sum(k^(-b), k, 1, oo) >= 1", "b >= 1", Outcome.UNDEFINED, {"b": "1"}),
    ],
)
def test_a_claim_that_is_wrong_at_one_point(claim, given, outcome, witness):
    trouble = searched(claim, given).trouble
    assert (trouble.outcome, as_text(trouble)) == (outcome, witness)


def test_the_least_dimension_is_reported():
    assert as_text(searched("norm(v, 1) <= 5*norm(v)", "v: vector").trouble)["dim"] == "26"


def test_a_witness_in_many_variables_is_short():
    witness = as_text(searched(f"risk <= 32*{BOUND}", PREMISES).trouble)
    assert sorted(map(len, witness.values()))[-2] <= 8


def test_the_tightest_instance_is_tight_and_not_degenerate():
    result = searched("sqrt(t)/(t + lam) <= 1/(2*sqrt(lam))", "t >= 0, lam > 0")
    assert result.tightest.ratio > 0.998
    assert searched(f"risk <= 96*{BOUND}", PREMISES).tightest.ratio > 0.9


def test_a_premise_that_is_an_identity_does_not_starve_the_sampler():
    result = searched("a <= b", "d == b - a, a + d == b, d >= 0", effort=0.3)
    assert result.instances > 1000
    assert result.trouble is None


def test_powers_too_large_for_any_float_raise_no_doubt():
    assert not searched("t^r*(lam/(t + lam))^m <= lam^r", "t > 0, lam > 0, m >= 1, 0 <= r <= m", effort=3).doubt


def test_a_point_is_counted_once():
    assert searched("n^2 <= 25", "n: integer, 1 <= n <= 5").instances == 5
    assert (searched("1 < 2").instances, searched("1 < 2").tightest.point) == (1, {})
    assert (searched("x == 7", "x > 1, x < 1").instances, searched("x == 7", "x > 1, x < 1").tightest) == (0, None)


def test_a_further_round_adds_fresh_instances_and_counts_none_twice():
    endless, finite = (
        Search(parse_problem("n^2 <= 9*n^2", [given]), 0) for given in ("n > 0", "n: integer, 1 <= n <= 5")
    )
    first, second = endless.further(0.3), endless.further(0.3)
    assert second.instances > first.instances + 500
    assert (finite.further(0.3).instances, finite.further(1).instances) == (5, 5)


def test_a_further_round_finds_what_a_glance_missed_and_keeps_it():
    hunt = Search(parse_problem("norm(v, 1) <= 5*norm(v)", ["v: vector"]), 0)
    assert hunt.further(0.3).trouble is None
    trouble = hunt.further(1).trouble
    assert trouble.outcome is Outcome.FAILS
    assert hunt.further(1).trouble is trouble


def test_variables_that_do_not_bear_on_the_claim_get_a_value_and_add_no_instances():
    shared = "0 < eta < 1, m: integer, 3*k < m, k > 40"
    witness = as_text(searched("n^2 <= 24", f"n: integer, 1 <= n <= 5, {shared}").trouble)
    assert (witness["n"], witness["eta"], sorted(witness)) == ("5", "1/2", ["eta", "k", "m", "n"])
    assert searched("n^2 <= 25", f"n: integer, 1 <= n <= 5, {shared}").instances == 5
    impossible = searched("n^2 <= 24", "n > 0, k > 1, k < 1")
    assert (impossible.trouble, impossible.tightest, impossible.instances) == (None, None, 0)


def test_a_triple_sum_whose_term_ignores_the_inner_indices_is_searched():
    claim = "sum(sum(sum(2/t^4, u, 1, t), s, 1, t), t, 1, n) <= 3"
    assert int(as_text(searched(claim, "n: integer, n >= 1").trouble)["n"]) >= 7


def test_hints_are_certified_first_and_not_trusted():
    right, wrong = ({"x": parse_expression(text)} for text in ("123456/7", "-1"))
    assert searched("x <= 1", "x > 0", hints=[wrong, right]).trouble.point == right


def test_a_violation_that_cannot_be_certified_is_a_doubt(monkeypatch):
    monkeypatch.setattr(court, "certify", lambda problem, point: Certificate(Outcome.ADMISSIBLE, point))
    result = searched("x <= 1")
    assert result.trouble is None
    assert "x = 2" in result.doubt
    assert not searched("log(1 + x) <= x", "x > 0").doubt


def test_another_process_finds_the_same_without_sympy_or_scipy():
    claim = f"risk <= 95*{BOUND}"
    program = (
        "import sys; from numerics.search import search; from theory.language.parser import parse_problem;"
        f"print(search(parse_problem({claim!r}, [{PREMISES!r}]), 5), {{'sympy', 'scipy'}} & set(sys.modules))"
    )
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert output.strip() == f"{searched(claim, PREMISES, seed=5)} set()"


@pytest.mark.parametrize(
    "given",
    [
        PREMISES,
        "x + y == 1, x > 0, y > 0",
        "m, n: integer, m == floor(n/4), n >= 100",
        "n >= 10^400",
        "A, B: psd, A <= B, trace(B) <= kappa, dim >= 3",
        "A: pd, trace(A) == 1, v: vector, norm(v) == 1, dim >= 2",
    ],
)
def test_admissible_points_are_distinct_and_certified(given):
    problem = parse_conditions([given])
    points = admissible_points(problem, seed=0, count=8)
    assert len({repr(point) for point in points}) == 8
    assert all(certify(problem, point).is_admissible for point in points)


def test_admissible_points_reach_the_boundary_and_stop_when_there_are_no_more():
    assert {"1", "2"} <= {str(point["c"]) for point in admissible_points(parse_conditions("1 <= c <= 2"), 0, 12)}
    assert [str(point["x"]) for point in admissible_points(parse_conditions("x^5 + x == 34"), 0, 3)] == ["2"]
    assert admissible_points(parse_conditions("x > 1, x < 1"), 0, 3) == []
