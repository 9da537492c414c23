import pytest

from proofs_check.prover import new_attempt
from proofs_check.prover.goal import Goal
from proofs_check.prover.series import prove_goal
from proofs_check.prover.series.spans import Context, Span
from proofs_check.prover.series.values import by_primitive
from tests.proofs_check.prover.proving import proof_of
from theory.language.parser import parse_expression, parse_problem


@pytest.mark.parametrize(
    ("claim", "given", "rule"),
    [
        ("sum(1/k^2, k, 1, n) <= 2 - 1/n", ["n: integer", "n >= 1"], "induction"),
        ("sum(1/(k*(k + 1)), k, 1, oo) == 1", [], "telescoping"),
        ("sum(exp(-a*k^2), k, 1, oo) <= sqrt(pi/a)/2", ["a > 0"], "integral comparison"),
        ("integral(exp(-x)/x, x, t, oo) <= exp(-t)/t", ["t > 0"], "differentiation in a limit"),
        ("sum(v[i]^2, i, 1, dim) == norm(v)^2", ["v: vector"], "entries"),
    ],
)
def test_a_proof_names_its_rule(claim, given, rule):
    assert rule in proof_of(claim, *given).lemmas


@pytest.mark.parametrize(
    ("formula", "guess", "accepted"),
    [
        ("integral(1/x^2, x, 1, 2)", "-1/x", True),
        ("integral(1/x^2, x, 1, 2)", "1/x", False),
        ("integral(1/x^2, x, 0, 2)", "-1/x", False),
        # Its derivative is right wherever it is defined, but it jumps at 0.
        ("integral(1/(1 + x^2), x, -1, 1)", "-atan(1/x)", False),
        ("sum(2*x + 1, x, 0, 20)", "x^2", True),
        ("sum(2*x + 1, x, 0, oo)", "x^2", False),
        ("sum(2*x, x, 0, 20)", "x^2", False),
    ],
)
def test_a_guessed_primitive_is_checked(formula, guess, accepted):
    (link,) = parse_problem(f"{formula} == 0").links
    span = Span.of(link.left, Context(Goal(link, (), {}), new_attempt()))
    assert (by_primitive(span, parse_expression(guess)) is not None) == accepted


@pytest.mark.parametrize(("claim", "follows"), [("S <= 2", True), ("S <= 1.6", False), ("S >= 1", False)])
def test_a_name_that_a_condition_bounds_by_a_sum(claim, follows):
    problem = parse_problem(claim, ["S <= sum(1/k^2, k, 1, oo)"])
    proof = prove_goal(Goal(problem.links[0], problem.conditions, problem.kinds), new_attempt())
    assert (proof is not None) == follows


COUNT = "n: integer, n >= 1"


@pytest.mark.parametrize(
    ("claim", "given", "rule"),
    [
        ("sum(log(1 + x[i]^2), i, 1, dim) <= dim*log(1 + norm(x)^2/dim)", "x: vector", "Jensen"),
        ("-log(sum(exp(-x[i]), i, 1, dim)) <= x[1]", "x: vector", "termwise bound"),
        ("sum((x[i] - sum(x[j], j, 1, dim)/dim)^2, i, 1, dim) <= norm(x)^2", "x: vector", "linearity"),
        ("sum(atan(k + 1), k, 0, n) == sum(atan(k), k, 1, n) + atan(n + 1)", COUNT, "shift of the index"),
        ("integral(exp(-a*x)/(1 + a*x), x, 0, oo) == integral(exp(-t)/(1 + t), t, 0, oo)/a", "a > 0", "linearity"),
        ("sum(exp(-a*2^k), k, 0, oo) <= exp(-a)/(1 - exp(-a))", "a > 0", "termwise bound"),
        ("sum(k^(p - 1)*exp(-k^p), k, 1, oo) <= 1/p", "0 < p <= 1", "Gamma integral"),
        ("sum(exp(-sqrt(log(2*k^2/d))^2), k, 1, oo) <= d", "0 < d < 1", "zeta series"),
        ("sum(trace(A)/k, k, 1, n) <= trace(A)*(1 + log(n))", f"A: psd, {COUNT}", "induction"),
        ("norm(sum(A^k/2^k, k, 0, n)) <= 2", f"A: matrix, norm(A) <= 1, {COUNT}", "triangle inequality"),
        ("sum(X^k*(X - 1), k, 0, n)*v == X^(n + 1)*v - v", f"X: matrix, v: vector, {COUNT}", "induction"),
    ],
)
def test_a_claim_from_a_paper_is_proved_by_its_textbook_rule(claim, given, rule):
    assert rule in proof_of(claim, given).lemmas


@pytest.mark.parametrize(
    ("claim", "true", "false"),
    [
        ("B*sum(A^k, k, 0, n) == sum({}, k, 0, n)", "B*A^k", "A^k*B"),
        ("inv(1 + sum({}, k, 0, n)) > 0", "transpose(A^k)*A^k", "A^k*A^k"),
        # The outer k is not the sum's.
        ("A^k*sum(A^k, k, 0, n) == sum({}, j, 0, n)", "A^k*A^j", "A^j*A^j"),
    ],
)
def test_a_sum_of_matrices_keeps_its_order_its_kind_and_its_index(claim, true, false):
    given = f"A, B: matrix, k: integer, k >= 0, {COUNT}"
    assert proof_of(claim.format(true), given) is not None
    assert proof_of(claim.format(false), given) is None


def test_a_matrix_beside_a_sum_is_not_moved_to_its_other_side():
    assert proof_of("B*(sum(A^k, k, 0, n) + 1) == (sum(A^k, k, 0, n) + 1)*B", "A, B: matrix", COUNT) is None
