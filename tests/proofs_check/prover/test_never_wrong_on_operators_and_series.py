from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from numerics.search import search
from proofs_check.prover import prove
from tests.cases import load
from theory.language.parser import parse_problem
from theory.language.problem import Problem
from theory.language.tree import Relation

CASES = load("operators", "series", "fresh_operators", "fresh_series")
TRUE = [parse_problem(case["claim"], case["given"]) for case in CASES if case["truth"] == "true"]
EFFORT = 0.02  # enough for most of the true neighbours of these claims


@pytest.mark.parametrize("case", [case for case in CASES if case["truth"] != "true"], ids=lambda case: case["id"])
def test_a_false_or_undefined_claim_is_never_proved(case):
    assert prove(parse_problem(case["claim"], case["given"]), EFFORT) is None


NEAR_MISSES = [case for case in load("applied_operators_and_series") if case["truth"] != "true"]


@pytest.mark.parametrize("case", NEAR_MISSES, ids=lambda case: case["id"])
def test_a_textbook_claim_with_one_slip_is_never_proved(case):
    assert prove(parse_problem(case["claim"], case["given"]), 2 * EFFORT) is None


NEUMANN = "norm(sqrt(2*A)*sqrt(2*A)*inv(1 - B)) <= {}*norm(A)"
NESTED = "sum(integral(exp(x^2), x, {}, 0)/k^3, k, 1, n) + sum(1/k^3, k, 1, n) >= 0"


@pytest.mark.parametrize(
    ("claim", "true", "false", "conditions"),
    [
        ("norm(v) <= {}*norm(A)*norm((2*A)^(-1)*v)", "2", "1", "A: pd, v: vector"),
        ("norm(B*v) <= {}*norm(B*A)*norm((2*A)^(-1)*v)", "2", "1", "A: pd, B: matrix, v: vector"),
        (NEUMANN, "4", "2", "A: psd, B: matrix, norm(B) <= 1/2"),
        (NESTED, "-a", "a", "n: integer, n >= 1, a > 0"),
    ],
)
def test_a_scalar_factor_or_a_sign_is_not_lost(claim, true, false, conditions):
    assert prove(parse_problem(claim.format(true), [conditions])) is not None
    assert prove(parse_problem(claim.format(false), [conditions]), 0.1) is None


@pytest.mark.parametrize(
    "claim",
    [
        "sum(norm(k*v)^2, k, 1, n) {} sum(norm(k*v), k, 1, n)^2/n",
        "sum(exp(norm(A^k*v)), k, 1, n) {} n*exp(sum(norm(A^k*v), k, 1, n)/n)",
        "sum(k*norm(sum(A^j*v, j, 1, n)), k, 1, n) + sum(k, k, 1, n) {} 0",
    ],
)
def test_a_vector_within_a_scalar_term_is_not_taken_for_a_scalar(claim):
    conditions = ["A: psd, v: vector, n: integer, n >= 1"]
    assert prove(parse_problem(claim.format(">="), conditions)) is not None
    assert prove(parse_problem(claim.format("<="), conditions), 0.3) is None


def neighbours(problem):
    link = problem.links[0].ascending()
    links = [
        Relation(link.op, link.left, Fraction(9, 10) * link.right),
        Relation("<", link.left, link.right),
        Relation(link.op, link.right, link.left),
    ]
    yield from (
        Problem.of([each], problem.conditions, problem.kinds) for each in links if each.op != "<" or link.op != "=="
    )
    for dropped in problem.conditions:
        yield Problem.of(problem.links, [each for each in problem.conditions if each != dropped], problem.kinds)


@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([each for problem in TRUE for each in neighbours(problem)]))
def test_a_perturbed_claim_with_a_counterexample_is_never_proved(problem):
    assume(search(problem, seed=0, effort=0.1).trouble is not None)
    assert prove(problem, EFFORT) is None
