import pytest

from numerics.certify import certify
from proofs_check.best import best_constant
from proofs_check.best.question import approximate
from theory.errors import InputError
from theory.language.parser import parse_expression, parse_problem


def best(claim, given=(), name="C", in_terms_of=""):
    return best_constant(parse_problem(claim, list(given)), name, in_terms_of.split())


def chain(factor):
    premises = [f"risk <= {factor}*(A + S1 + S2)", "S1 <= 32*t^2*V/n", "S2 <= 8*t^2*(4*B + A)/n"]
    return best("risk <= C*t^2*(A + (V + B + A)/n)", [*premises, "t, n >= 1", "A, B, V >= 0"])


# Claim, conditions, the constant and what it may depend on, the direction, and the answer.
EXACT = [
    ("x*exp(-x) <= C", ["x > 0"], "C", "least", "1/e"),
    ("sin(x) >= C*x", ["0 <= x <= pi/2"], "C", "greatest", "2/pi"),
    ("abs(1 - eta*s) <= 1", ["0 < s <= t", "eta > 0"], "eta t", "greatest", "2/t"),
    ("max(r/n, sqrt(r/n)) <= t", ["r, n, t > 0"], "n r t", "least", "max(r/t, r/t^2)"),
    ("k*2^(-k) <= C", ["k: integer", "k >= 0"], "C", "least", "1/2"),
    ("lam*s^r/(s + lam) <= C*lam^r", ["s, lam > 0", "0 < r < 1"], "C r", "least", "r^r*(1 - r)^(1 - r)"),
    ("(x + t*(3*y + 4*z))^2 <= C*(x^2 + y^2 + z^2)", ["t > 0", "x, y, z >= 0"], "C t", "least", "1 + 25*t^2"),
    ("r*x + t*y <= C*(x + y)", ["r, t, x, y > 0"], "C r t", "least", "max(r, t)"),
    ("r*(1 + t/(n*lam))*lam <= C*lam", ["n >= 1", "n*lam >= 1", "lam, r, t > 0"], "C r t", "least", "r*(1 + t)"),
    ("r*log(2/d) + t <= C*log(2/d)", ["0 < d < 1", "r, t > 0"], "C r t", "least", "r + t/log(2)"),
    ("x*(r - x) <= C", ["0 <= x <= 1/5", "r > 0"], "C r", "least", "(r - 1/5)/5"),
    (
        "G2 <= C*G",
        ["G >= 0", "G2 <= ((u + f)^2 - 4*(u + f)*f + 4*y)*G", "-1 <= u <= 1", "f^2 <= y <= 1"],
        "C",
        "least",
        "16/3",
    ),
    ("m/24 >= C*x", ["x >= 17", "m: integer", "m > x - 1", "m >= 17"], "C", "greatest", "17/432"),
    ("(t/eps)^(1/r) >= 17", ["0 < eps <= C", "r, t > 0"], "C r t", "greatest", "t/17^r"),
    ("log(6/eta)^2 <= t", ["0 < eta < 6", "t > 0"], "eta t", "least", "6*exp(-sqrt(t))"),
    ("n >= t/lam", ["lam == n^(-r)", "n, t > 0", "0 < r < 1"], "n r t", "least", "t^(1/(1 - r))"),
    ("r/sqrt(n) + t/n <= 1", ["r, t, n > 0"], "n r t", "least", "(r + sqrt(r^2 + 4*t))^2/4"),
    ("2*exp(-n*r^2) <= 1/t", ["n: integer", "n >= 1", "r > 0", "t > 1"], "n r t", "least", "ceil(log(2*t)/r^2)"),
    ("n >= 8*log(n)", ["n: integer", "n >= 1"], "n", "least", "27"),
    ("n^2 < 2^n", ["n: integer", "n >= 1"], "n", "least", "5"),
    ("n^2 + 20 >= 10*n", ["n: integer", "n >= 1"], "n", "least", "8"),
    ("10/n < 1", ["n: integer", "n >= 1"], "n", "least", "11"),
    ("log(n) <= n", ["n >= 2"], "n", "least", "2"),
    ("norm(A*B) <= C*norm(A)*norm(B)", ["A, B: matrix"], "C", "least", "1"),
]


@pytest.mark.parametrize(("claim", "given", "names", "direction", "answer"), EXACT, ids=[row[0] for row in EXACT])
def test_exact_constants(claim, given, names, direction, answer):
    name, _, others = names.partition(" ")
    result = best(claim, given, name, others)
    assert (result.direction, result.status, result.sharp, result.proved) == (direction, "exact", True, True)
    for r, t in (("1/2", "3"), ("7/8", "9/8")):
        point = {"r": parse_expression(r), "t": parse_expression(t)}
        assert approximate(result.value, point) == pytest.approx(approximate(parse_expression(answer), point))


def test_changing_a_premise_changes_the_constant():
    assert [str(chain(factor).value) for factor in (3, 2)] == ["96", "64"]


def test_the_attaining_point_makes_the_claim_tight():
    claim, given = "x*y*(1 - x - y)", ["x, y >= 0", "x + y <= 1"]
    result = best(f"{claim} <= C", given)
    tight = parse_problem(f"{claim} == 1/27", given)
    assert result.attained
    assert certify(tight, result.at).outcome == "holds"


def test_a_limit_is_not_attained():
    result = best("x/(1 + x) <= C", ["x > 0"])
    assert (str(result.value), result.sharp, result.attained, str(result.at["x"])) == ("1", True, False, "oo")


def test_a_constant_with_no_closed_form_is_enclosed():
    result = best("log(1 + x) <= C*sqrt(x)", ["x > 0"])
    assert (result.status, result.sharp, result.proved) == ("enclosed", False, True)
    assert 0.80474234 < approximate(result.lower) <= 0.8047423425494 <= approximate(result.upper) < 0.8048


def test_search_alone_gives_one_side(monkeypatch):
    monkeypatch.setattr("proofs_check.best.question.prove", lambda *_: None)
    result = best("log(1 + x) <= C*sqrt(x)", ["x > 0"])
    assert (result.status, result.proved, result.upper) == ("one-sided", False, None)
    assert "not proved" in result.as_text()


def test_a_threshold_past_a_logarithm_is_valid_but_not_sharp():
    result = best("n >= K*log(n)", ["n >= 1", "K >= 3"], "n", "K")
    assert (result.status, result.sharp) == ("valid", False)
    assert approximate(result.value, {"K": parse_expression("8")}) == pytest.approx(44.3614, abs=1e-3)


def test_an_operator_constant_is_fitted_and_then_proved():
    result = best("norm(inv(A + lam)*sqrt(A)) <= C", ["A: psd", "lam > 0"], "C", "lam")
    assert (result.status, result.sharp) == ("valid", False)
    assert approximate(result.value, {"lam": parse_expression("25")}) == pytest.approx(0.1)


def test_a_strict_claim_can_have_no_least_constant():
    result = best("x < C", ["0 <= x <= 1"])
    assert (str(result.lower), str(result.upper), result.sharp) == ("1", "1", False)
    assert approximate(result.value) > 1


def test_an_excluded_limit_is_reported_and_checked_within_the_range():
    result = best("eps*10^9 < 1", ["eps > 0"], "eps")
    assert (result.as_json()["value"], result.as_json()["excluded"]) == ("1/1000000000", True)
    assert 0 < approximate(result.value) < 1e-9


@pytest.mark.parametrize(
    ("claim", "given", "values"),
    [
        ("a/n < 1", ["n: integer", "n >= 1", "a > 0"], {"1/2": 1, "1": 2, "5/2": 3}),
        ("a/n < 1", ["n: integer", "n > 2", "a > 0"], {"1/2": 3, "3": 4}),
        ("n*(n - a) >= 0", ["n > 0"], {"-1": 0, "2": 2}),
    ],
)
def test_a_threshold_stays_within_its_own_range(claim, given, values):
    result = best(claim, given, "n", "a")
    assert result.status == "exact"
    assert {a: approximate(result.value, {"a": parse_expression(a)}) for a in values} == values


@pytest.mark.parametrize(
    ("claim", "given", "answer"),
    [("x <= C", ["0 <= x <= 1", "C >= 5"], "5"), ("C >= 3", ["C: integer", "C > 10"], "11")],
)
def test_a_claim_that_always_holds_gets_the_end_of_the_range(claim, given, answer):
    result = best(claim, given)
    assert (result.status, str(result.value)) == ("exact", answer)


def test_a_formula_that_is_undefined_somewhere_is_not_an_answer():
    result = best("n^(-a) <= 1/2", ["n >= 1", "a >= 0"], "n", "a")
    assert result.value is None
    assert "undefined at a = 0" in result.as_text()


def test_a_formula_that_leaves_the_range_says_so():
    result = best("a*x <= C", ["0 <= x <= 1", "a > 0", "C <= 1"], "C", "a")
    assert (result.status, str(result.value)) == ("valid", "a")
    assert "not an allowed value" in result.as_text()


def test_no_constant_works():
    result = best("x^2 <= C*x", ["x > 0"])
    assert result.value is None
    assert "unbounded" in result.as_text()


@pytest.mark.parametrize(
    ("claim", "name", "others", "message"),
    [("x <= C", "D", "", "does not occur"), ("x <= C", "C", "C", "itself"), ("x == C", "C", "", "inequality")],
)
def test_refusals(claim, name, others, message):
    with pytest.raises(InputError, match=message):
        best(claim, [], name, others)


@pytest.mark.parametrize(
    ("given", "in_terms_of"), [(["0 < x <= 3", "C < 2"], ""), (["0 < x <= a", "C < a"], "a"), (["x > 0", "C < 1"], "")]
)
def test_a_value_that_the_conditions_forbid_is_no_answer(given, in_terms_of):
    assert best("x <= C", given, in_terms_of=in_terms_of).value is None


def test_what_solving_took_for_granted_is_said():
    assert "No value with C > 0 works" in best("1/C <= x", ["x > 0"]).as_text()  # C = -1 does
    assert "Only values with C >= 0" in best("x <= C^2", ["0 < x < 4"]).as_text()


def test_bisection_does_not_end_on_a_forbidden_value():
    assert best("x <= C", ["x <= 5/2", "C: integer", "C != 3"]).value is None


@pytest.mark.parametrize(
    ("claim", "given", "in_terms_of", "answer"),
    [
        ("1 <= n <= exp(n/8)", "n: integer", "", "27"),
        ("0 <= min(n - a, (n - 2*a)*(n - 3*a))", "a, n > 0", "a", "3*a"),
        ("1 <= n <= 2", "n > 0", "", "1"),
    ],
)
def test_a_threshold_is_past_every_band_in_which_another_link_fails(claim, given, in_terms_of, answer):
    result = best(claim, [given], "n", in_terms_of)
    assert (result.status, result.direction, str(result.value)) == ("exact", "least", answer)


@pytest.mark.parametrize(
    ("claim", "given", "attained"),
    [("x <= 1", "0 < x <= C", True), ("x <= 1", "0 < x < C", False), ("x^2 < 1", "0 < x < C + 1", False)],
)
def test_a_point_that_a_strict_condition_rules_out_attains_nothing(claim, given, attained):
    assert best(claim, [given]).attained is attained


def test_the_place_of_attainment_suits_every_value_of_the_parameters():
    result = best("x*s <= C*s", ["0 <= x <= a", "0 < s <= a"], in_terms_of="a")
    assert {name: str(value) for name, value in result.at.items()} == {"x": "a"}


def test_a_threshold_lies_past_a_value_at_which_the_claim_is_undefined():
    found = best_constant(parse_problem("n/(n - 3) >= 1", ["n: integer", "n >= 0"]), "n")
    assert (found.status, str(found.value)) == ("exact", "4")


def test_values_at_which_the_claim_is_undefined_start_a_bracket():
    found = best_constant(parse_problem("integral(x^(-C), x, 1, oo) <= 2", ["C > 0"]), "C")
    assert (found.direction, str(found.upper)) == ("least", "3/2")
