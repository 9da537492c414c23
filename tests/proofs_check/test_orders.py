import pytest

from numerics.certify import certify, enclose
from proofs_check.judging.asymptotics import judge_eventually, judge_order
from proofs_check.judging.claims import examine
from proofs_check.orders import decide_eventually, decide_order
from proofs_check.steps import Order
from theory.errors import InputError
from theory.language.parser import parse_expression, parse_problem
from theory.language.tree import substitute

BIAS = "(lam/(T + lam))^2*T^c <= 1/n"
ROUGH = ["lam == (log(n)/n)^(b/(b + 1))", "b > 1", "n: integer"]
PREMISES = [
    "A <= R^2*lam",
    "err/2 <= A*log(2/delta)/(n*lam) + log(2/delta)/n + (2/lam)^(nu/(2 + nu))*(1/n)^(2/(2 + nu)) + 2*A",
    *("0 < delta < 1", "0 < eps < 1/2", "R > 0", "nu == eps/(1 - eps)"),
]
SMOOTH = "err <= log(2/delta)*(1/n)^(1 - eps)"

HOLDING = [
    (BIAS, ["lam == n^(-1/2)", "0 < T <= kappa", "c == 2"], "c kappa"),
    (BIAS, ["lam == n^(-1/c)", "0 < T <= kappa", "1 <= c <= 2"], "c kappa"),
    (BIAS, ["lam == n^(-1/c)", "0 <= T <= kappa", "1 <= c <= 2"], "kappa"),
    (BIAS, ["lam == n^(-1/2)", "0 < alpha <= T", "1 <= c <= 2"], "c alpha"),
    ("1/(n*lam^(1/b)) <= lam", ROUGH, "b"),
    (SMOOTH, [*PREMISES, "lam == (1/n)^(1 - eps)"], "eps R"),
    ("log(n) <= n^a", ["a > 0"], "a"),
    ("exp(-n*lam) <= 1/n", ["lam >= log(n)/n"], ""),
    ("exp(-n*lam) <= 1/n^5", ["lam >= n^(-1/2)"], ""),
    ("log(1/lam) <= log(n)", ["1/n <= lam <= K/sqrt(n)", "K > 0"], "K"),
    ("k/(n - k) <= k/n", ["1 <= k <= n/2"], ""),
    ("sqrt(x*y) <= x + y", ["x, y >= 0"], ""),
    ("sqrt(delta)*log(1/delta) <= 1", ["0 < delta < 1/2"], ""),
    ("norm(A*v) <= 1/n", ["A: psd", "v: vector", "norm(A*v) <= K/n + K/n^2", "K > 0"], "K"),
    ("sqrt(n + 1) - sqrt(n) <= 1/sqrt(n)", [], ""),
    ("1 - exp(-1/n) <= 1/n", [], ""),
]
FAILING = [
    (BIAS, ["lam == n^(-1/2)", "0 < T <= kappa", "1 <= c <= 2"], "c kappa"),
    ("1/(n*lam) <= lam", ROUGH, "b"),
    ("(lam/(1 + lam))^2 <= (1/n)^(1 - eps)", ["lam == (1/n)^(1 - 2*eps)", "0 < eps < 1/2"], "eps"),
    (SMOOTH, [*PREMISES, "lam == (1/n)^(1 - 2*eps)"], "eps R"),
    ("exp(-n*lam) <= 1/n", ["lam >= log(n)/(2*n)"], ""),
    ("log(1/lam) <= 1", ["1/n <= lam <= 1/2"], ""),
    ("k/(n - k) <= k/n", ["1 <= k <= n - 1"], ""),
    ("k <= sqrt(n)", ["k: integer", "1 <= k <= n/3"], ""),
    ("x <= y", ["x, y, z >= 0", "x*z <= y*z"], ""),
    ("n^a <= n^b", ["a, b > 0"], "a b"),
]


@pytest.mark.parametrize(("claim", "given", "constants"), HOLDING)
def test_steps_that_hold(claim, given, constants):
    problem = parse_problem(claim, given)
    result = decide_order(problem, "n", constants.split())
    assert result.outcome == "holds"
    assert certify(problem, result.point).is_admissible


@pytest.mark.parametrize(("claim", "given", "constants"), FAILING)
def test_a_witness_is_admissible_and_its_ratio_grows(claim, given, constants):
    problem = parse_problem(claim, given)
    result = decide_order(problem, "n", constants.split())
    assert result.outcome == "fails"
    ratios = []
    for size in ({"n": parse_expression("10^20")}, {"n": parse_expression("10^100")}):
        point = {**result.constants, **{name: substitute(path, size) for name, path in result.path.items()}, **size}
        assert certify(problem, {name: point[name] for name in problem.kinds}).is_admissible
        ratios.append(enclose(problem.links[0].right / problem.links[0].left, point, 1000))
    assert 0 <= 4 * ratios[1] <= ratios[0]


@pytest.mark.parametrize(
    ("claim", "given", "constants"),
    [
        ("log(n) <= n^a", ["a > 0"], ""),  # true for each a, but not uniformly
        ("1/(n^a - 1) <= 1", ["0 < a <= 1"], ""),
        ("x <= 1", ["x > 0", "x^a <= 2", "0 < a <= 1"], ""),
        ("1/n <= log(x)", ["x > 1"], ""),
        ("log(1/x) <= log(n)", ["0 < x < 1/n"], ""),
        ("exp(x) <= n", ["0 < x <= 2*log(n)"], ""),
        ("1 <= 1 - x", ["0 < x < 1"], ""),
        ("x^2 <= 1", ["x <= 1"], ""),
        ("sqrt(a)/n <= 1", ["a < 1"], "a"),  # undefined
        ("n <= 1", ["1 <= n <= 100"], ""),
    ],
)
def test_what_is_not_so_never_holds(claim, given, constants):
    assert decide_order(parse_problem(claim, given), "n", constants.split()).outcome != "holds"


@pytest.mark.parametrize(
    ("claim", "given", "constants", "outcome"),
    [
        ("n >= K/lam^((b + 1)/b)", [*ROUGH, "K > 0"], "b K", "holds"),
        ("n >= K/lam^((b + 1)/b)", ["lam == (1/n)^(b/(b + 1))", "b > 1", "K > 0"], "b K", "fails"),
        ("n^(-1/2) <= T", ["T > 0"], "", "fails"),
        ("n^(-1/2) <= T", ["0 < alpha <= T"], "alpha", "holds"),
    ],
)
def test_a_relation_for_large_n_has_no_constant_to_spare(claim, given, constants, outcome):
    assert decide_eventually(parse_problem(claim, given), "n", constants.split()).outcome == outcome


def test_an_equation_is_no_order_step():
    with pytest.raises(InputError, match="inequality"):
        decide_order(parse_problem("n == 1", []), "n", [])


@pytest.mark.parametrize(
    ("claim", "given", "path"),
    [
        ("log(1/d)/n <= 1/sqrt(n)", "0 < d < 1", {"d": "exp(-n^2)"}),
        ("log(n) <= n^a", "0 < a < 1", {"a": "1/log(n)"}),
    ],
)
def test_a_name_that_is_not_a_constant_may_run_to_an_open_end(claim, given, path):
    result = decide_order(parse_problem(claim, [given]), "n", [])
    assert (result.outcome, {name: str(value) for name, value in result.path.items()}) == ("fails", path)


def test_exponentials_are_not_ranked_by_their_logarithmic_factors():
    step = parse_problem("n <= 1", ["exp(n)*log(n) >= exp(n^2)"])
    assert decide_order(step, "n", []).outcome != "fails"


@pytest.mark.parametrize(
    ("claim", "given", "constants"),
    [
        ("2^(a + 1/n) <= n^(a/(a + 1))", ["a > 0"], ""),  # an exponent that is no constant, under a varying power
        ("n^(1/(n*a)) <= n^(a/(a + 1))", ["a > 0"], ""),
        ("1 <= n^a + K", ["-1 <= K < 0", "0 < a < 1"], "K"),  # a difference with no minus sign in it
        ("1/(1 + K*n^(-a)) <= 1", ["K == -1", "0 < a < 1"], "K"),
        ("(-1)^n <= 1/n", ["n: integer"], ""),
        ("K^n <= 1/n", ["K < 0", "n: integer"], "K"),
        ("exp(x/x) <= 1", ["x >= 0"], ""),  # undefined, though the exponent cancels
        ("exp(2*log(x)) <= 1", ["0 <= x <= 1"], ""),
        ("exp(-sqrt(K*x)) <= 1", ["x > 0", "K < 0"], "K"),
        ("log(1 - x) <= 1", ["x > 1"], ""),
        ("sum(1/k^2, k, 0, n) <= 1", [], ""),
        ("sum(1/(k*log(k)^2), k, 1, n) <= 1", [], ""),
        ("1 <= sum(1/k, k, m, n)", ["1 <= m <= n"], ""),
        ("sum(k^(-a), k, 1, n) <= 1", ["a > 1"], ""),
        ("sum(sum(k/j^2, j, 1, n), k, 1, n) <= n*log(n)", [], ""),  # the two indices are not one
        ("integral(integral(x/y^2, y, 1, n), x, 1, n) <= n^(3/2)", [], ""),
        ("sum(2^(k^2/k), k, 0, n) <= 2^n", [], ""),
        ("sum(2^(-k^2/k), k, 0, n) <= 1", [], ""),
        ("1 <= sum(1, k, m, 3*m/2)", ["m >= 1"], ""),  # empty at m = 5/4
    ],
)
def test_an_order_that_is_not_uniform_or_not_defined_never_holds(claim, given, constants):
    assert decide_order(parse_problem(claim, given), "n", constants.split()).outcome != "holds"


def test_an_edge_does_not_lose_what_its_condition_said():
    """x == K^2 allows a negative K, which sqrt(x) <= K does not."""
    step = parse_problem("n*x*(abs(K) - K) <= 1", ["sqrt(x) <= K", "x >= 0"])
    assert decide_order(step, "n", ["K"]).outcome == "holds"


@pytest.mark.parametrize(
    ("claim", "given", "constants", "outcome"),
    [
        ("sum(k^(-2*a), k, m, oo) <= m^(1 - 2*a)", ["a > 1/2", "m >= 1"], "a", "holds"),
        ("sum(k^(-2*a), k, n, oo) <= n^(-2*a)", ["a > 1/2"], "a", "fails"),
        ("sum(k^a, k, 1, n) <= n^(a + 1)", ["a > -1"], "a", "holds"),
        ("sum(k^a, k, 1, n) <= n^(a + 1)", ["a >= -1"], "a", "fails"),
        ("sum(1/(1 + lam*k^b), k, 1, oo) <= lam^(-1/b)", ["b > 1", "lam > 0"], "b", "holds"),
        ("integral(x^(-a), x, 1/n, 1) <= n^(a - 1)", ["a > 1"], "a", "holds"),
        ("1 <= sum(1/k, k, n/2 + 1, n)", [], "", "holds"),
        ("log(n!) <= n", ["n: integer"], "", "fails"),
        ("(n + 1)^a - n^a <= n^(a - 1)", ["a > 0"], "a", "holds"),
        ("sqrt(n + 1) - sqrt(n) <= 1/n", [], "", "fails"),
        ("(1 - log(n)/(mu*n)*mu)^n <= 1/n", ["mu > 0"], "mu", "holds"),
        ("3^n <= 2^n", [], "", "fails"),
        ("exp(-n*t^2/(2*(1 + t/3))) <= 1/n", ["t == sqrt(log(n)/n)"], "", "fails"),
        ("1/n <= a/n", ["a >= 0"], "a", "fails"),
        ("log(2/d) <= log(1/d)", ["0 < d < 1"], "", "fails"),
        ("1/k <= 1/n", ["k: integer", "k == floor(sqrt(n))"], "", "fails"),
    ],
)
def test_sums_and_terms_that_cancel(claim, given, constants, outcome):
    assert decide_order(parse_problem(claim, given), "n", constants.split()).outcome == outcome


@pytest.mark.parametrize(("bound", "verdict"), [("K >= 1 - 1/n", "proved"), ("K >= 1/4 - 1/n", "refuted")])
def test_a_large_n_can_mend_a_condition_on_a_constant(bound, verdict):
    problem = parse_problem("K >= 1/2", [bound, "n >= 1"])
    *_, last = judge_eventually(problem, Order("n", ("K",)), 0, examine(problem, 0))
    assert last.verdict == verdict


def test_contradictory_conditions_make_an_order_step_vacuous():
    (judgement,) = judge_order(parse_problem("x*n <= 1", ["x > 1", "x < 0"]), Order("n"), 0)
    assert judgement.verdict == "vacuous"
