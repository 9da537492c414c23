"""Ranges, forms, signs, solved bounds, limits and Z3's reading, held against Arb."""

import random
from fractions import Fraction

import pytest

from numerics.certify import certify, enclose
from numerics.evidence import Outcome
from proofs_check.prover import new_attempt
from proofs_check.prover.algebra.derivative import derivative
from proofs_check.prover.algebra.forms import NoFormError
from proofs_check.prover.algebra.lines import line_along, range_conditions
from proofs_check.prover.algebra.rows import Row, binding, linear_reading
from proofs_check.prover.goal import Goal
from tests.proofs_check.prover.scalar.perturbations import VALUES, formula, region
from theory.language.parser import parse_expression, parse_problem
from theory.language.problem import Problem
from theory.language.tree import INFINITY, Name, Number, Relation, relate


def outcome(relation, point):
    return certify(Problem.of([relation], [], {}), {name: point[name] for name in relation.names}).outcome


def check_random_formula(seed):
    """How many points were compared."""
    source = random.Random(seed)
    expr, problem = formula(source, source.choice((2, 3, 3, 4))), region(source)
    goal = Goal(relate(expr, ">=", 0), problem.conditions, problem.kinds)
    prover = new_attempt()
    claims = list(range_conditions(expr, prover.region(goal).range(expr)))
    try:
        for split_logs in (False, True):
            algebra = prover.algebra(goal, split_logs=split_logs)
            form = algebra.read(expr)
            claims += [Relation("==", expr, each.expr) for each in (form, algebra.cancelled(form))]
            claims += range_conditions(expr, algebra.signs.of(form))
        assumed = goal.asking(goal.relation, goal.relation)
        implied = line_along("x", prover.algebra(assumed)).conditions()
    except NoFormError:
        return 0
    compared = 0
    for _ in range(6):
        point = {name: Number(source.choice(VALUES)) for name in "xy"}
        if certify(problem, point).is_admissible and enclose(expr, point) is not None:
            compared += 1
            for claim in (*claims, *(implied if outcome(goal.relation, point) is Outcome.HOLDS else ())):
                assert outcome(claim, point) not in (Outcome.FAILS, Outcome.UNDEFINED), f"{claim} at {point}, {seed}"
    return compared


def test_random_formulas_keep_their_values():
    assert sum(map(check_random_formula, range(150))) > 100


def goal_on(*given):
    problem = parse_problem("0 == 0", given)
    return Goal(problem.links[0], problem.conditions, problem.kinds)


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("sqrt(x^2)", [], "abs(x)"),
        ("sqrt(x^2)", ["x <= 0"], "-x"),
        ("log(x*y)", [], "log(x*y)"),
        ("(x^2 - 1)/(x - 1)", [], "x + 1"),
        ("l^(c/(c + 1))*l^(1/(c + 1))", ["l > 0", "c > 0"], "l"),
        ("x^p/x^p", [], "1"),
        ("factorial(n + 1)/factorial(n)", ["n >= 0"], "n + 1"),
    ],
)
def test_simplify(text, given, expected):
    assert str(new_attempt().simplify(parse_expression(text), goal_on(*given))) == expected


@pytest.mark.parametrize(
    ("text", "end", "given", "expected"),
    [
        ("(1 + a/x)^x", "oo", ["a > 0"], "exp(a)"),
        ("x*log(x)", "0", [], "0"),
        ("(exp(x) - 1 - x)/x^2", "0", [], "1/2"),
        ("sqrt(x^2 + x) - x", "oo", [], "1/2"),
        ("x^a*exp(-x)", "oo", ["a > 0"], "0"),
        ("log(x) - x^a", "oo", ["a > 0"], "-oo"),
        ("x^a - x^b", "oo", ["a > b", "b > 0"], "oo"),
        ("x^a - x^b", "oo", ["a > 0", "b > 0"], "None"),
        ("x^a", "0", ["a >= 0"], "None"),
        ("a*x", "oo", ["a >= 0"], "None"),
        ("sin(x)", "oo", [], "None"),
        ("sin(1/x)*x", "0", [], "0"),
        ("x*(1 - Phi(x))", "oo", [], "0"),
    ],
)
def test_limits(text, end, given, expected):
    place = INFINITY if end == "oo" else parse_expression(end)
    assert str(new_attempt().limit(parse_expression(text), "x", place, end != "oo", goal_on(*given))) == expected


def test_matrices_do_not_commute_in_a_normal_form_or_a_limit():
    gap, goal = parse_expression("norm(A*B*B) - norm(B*A*B)"), goal_on("A, B: symmetric", "A != B")
    assert new_attempt().simplify(gap, goal) == gap
    assert new_attempt().limit(gap + 1 / Name("x"), "x", INFINITY, False, goal) is None


def test_derivatives_match_difference_quotients():
    source, step, compared = random.Random(0), Fraction(1, 10**15), 0
    for _ in range(200):
        expr, at = formula(source, 3, "x"), Fraction(source.randrange(1, 30), 17)
        slope = derivative(expr, "x")
        values = [
            slope and enclose(*pair) for pair in ((slope, {"x": at}), (expr, {"x": at}), (expr, {"x": at + step}))
        ]
        if all(value is not None for value in values) and abs(values[0]) < 1000:
            compared += 1
            assert abs((values[2] - values[1]) * 10**15 - values[0]) < 1e-6, expr
    assert compared > 80


def test_a_line_is_an_interval_that_holds_the_region():
    goal = goal_on("x^2 >= 1", "a*exp(x) <= b", "a > 0", "b > 0")
    line = line_along("x", new_attempt().algebra(goal))
    assert (line.lower, [str(bound.value) for bound in line.upper]) == ((), ["log(b) - log(a)"])
    assert not line.is_exact
    assert Name("x") not in [side for each in line.others for side in each.children]


@pytest.mark.parametrize(
    ("texts", "kept", "impossible"),
    [
        (["x - y", "y - z", "z"], [], False),
        (["x - y - 1", "y - x", "z - x"], [0, 1], True),
        (["x - y", "y - x", "-1"], [0, 1, 2], True),
        (["x*y - 1/3", "1/2 - x*y"], [0, 1], False),
    ],
)
def test_rows_that_one_unknown_can_meet_are_dropped(texts, kept, impossible):
    algebra = new_attempt().algebra(goal_on())
    rows = [Row(algebra.read(parse_expression(text)), strict=False) for text in texts]
    assert binding(rows) == [rows[index] for index in kept]
    assert linear_reading(binding(rows)).solve(100_000).impossible is impossible
