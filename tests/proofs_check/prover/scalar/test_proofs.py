import gc
import subprocess
import sys
import weakref

import pytest

from proofs_check.prover import attempts, contradiction, implies, prove, suggest_points
from proofs_check.prover.dispatcher import METHODS
from proofs_check.prover.goal import Goal
from proofs_check.prover.prover import Prover
from tests.proofs_check.prover.scalar.perturbations import scalar_cases
from theory.language.parser import parse_conditions, parse_problem

TRUE = scalar_cases("claims", "traps", "errata") | dict(list(scalar_cases("fresh_scalars").items())[::24])
NOT_TRUE = scalar_cases("claims", "traps", "errata", truth="false") | scalar_cases("traps", truth="undefined")

EXAMPLES = {
    "by_normal_form": ("(x*y)^(p - 1)*x == x^p*y^p/y", "x > 0, y > 0"),
    "by_evaluation": ("20 + log(1 + 10^(-40)) > 20", ""),
    "by_equation": ("n*lam^2 <= 1", "n >= 1, lam*sqrt(n) == 1"),
    "by_quick_chaining": ("S <= a/lam", "S <= G^2*a, 0 <= G, G <= 1/sqrt(lam), a >= 0, lam > 0"),
    "by_brief_arithmetic": ("x*y <= (x^2 + y^2 + z^2)/2", ""),
    "by_sympy": ("cos(2*x) == 1 - 2*sin(x)^2", ""),
    "by_two_inequalities": ("exp(x) != x", ""),
    "by_branches": ("abs(log(x)) <= max(x, 1/x)", "x > 0"),
    "by_chaining": ("S <= x", "S <= log(1 + x), x > 0"),
    "by_terms": ("(a + b)^2*lam^c <= 2*(a^2 + b^2)*lam", "a >= 0, b >= 0, 0 < lam < 1, c >= 1"),
    "by_zero_base": ("x^p <= x", "0 <= x <= 1, p >= 1"),
    "by_enumeration": ("sin(n) != 0", "n: integer, 1 <= n <= 9"),
    "by_factors": ("(exp(x) - 1)*x >= 0", ""),
    "by_exponentials": ("log(1 + x) <= log(2) + log(x)", "x >= 1"),
    "by_bounds": ("exp(-n*t) <= d", "0 < d < 1, t > 0, log(1/d) <= n*t"),
    "by_induction_on_factorials": ("2^n <= factorial(n)", "n: integer, n >= 4"),
    "by_lemma_on_rough_term": ("factorial(n) >= n^n*exp(-n)", "n >= 1"),
    "by_squaring": ("sqrt(1 + log(x)) <= sqrt(x)", "x >= 1"),
    "by_logarithms": ("x^y <= exp(x*y/e)", "x > 0, y > 0"),
    "by_naming": ("log(1 + a*b) <= a*b", "a > 0, b > 0"),
    "by_derivative": ("x*log(x) >= -1/e", "x > 0"),
    "by_boxes": ("exp(-x) <= 1 - x/2", "0 <= x <= 1.59"),
    "by_change_of_variables": ("x*log(x/y) >= x - y", "x > 0, y > 0"),
    "by_naming_rough_term": ("ceil(x)^2 - ceil(x) <= x^2 + x", "x >= 1"),
    "by_induction": ("n < 2^n", "n: integer, n >= 0"),
    "by_head_and_tail": ("log(n)^3 <= 1.345*n", "n: integer, n >= 1"),
    "by_contraposition": ("x <= 3", "exp(x) <= 5*x"),
    "by_lifting": ("x <= y", "exp(x) + x <= exp(y) + y"),
    "by_lemma": ("(1 - x)^k <= exp(-k*x)", "0 <= x <= 1, k >= 1"),
    "by_boundary": ("x*exp(x) >= x", "x >= 0"),
    "by_long_arithmetic": ("a^2 + b^2 + c^2 >= a*b + b*c + c*a", ""),
}


def problem_of(claim, given=""):
    return parse_problem(claim, [given] if given else [])


@pytest.mark.parametrize("name", TRUE)
def test_true_cases_are_proved(name):
    proof = prove(TRUE[name])
    assert proof is not None
    assert 1 <= len(proof.lines) <= 13 * len(TRUE[name].links)


@pytest.mark.parametrize("name", NOT_TRUE)
def test_other_cases_are_not(name):
    assert prove(NOT_TRUE[name], effort=0.02) is None


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.apply.__name__)
def test_each_method_proves_its_example(method):
    problem = problem_of(*EXAMPLES[method.apply.__name__])
    assert method.apply(Goal(problem.links[0], problem.conditions, problem.kinds), Prover(METHODS)) is not None


@pytest.mark.parametrize(
    "question",
    [
        ("x^3 >= 1", "x^2 >= 1"),  # the region is not an interval
        ("-1/x >= -1", "x >= -1, x != 0, x <= 5"),  # rising on each side of a pole
        ("x^y <= x", "0 <= x <= 1, y == 0"),
        ("x^y <= 1/2", "0 <= x <= 1/4, y >= 0, 2*y >= ceil(x)"),  # 0^0 is 1
        ("x - floor(x) >= 1/2", "x >= 1/2"),
        ("exp(x) > 1 + x", ""),
        ("x*log(x) < 0", "0 < x <= 1"),
        ("log(x*y) == log(x) + log(y)", "x*y > 0"),
        ("(x^2)^p == x^(2*p)", "p > 0"),
        ("n^2 >= n", "n >= 0"),
        ("2^n >= n + 1", "n >= 0"),
        ("sin(x) <= x", ""),
        ("x^a - x^b >= 0", "x >= 1, a > 0, b > 0"),
    ],
)
def test_tempting_mistakes_without_floats(question):
    problem = problem_of(*question)
    prover = Prover(METHODS, effort=0.04, guided=False)
    assert prover.prove(Goal(problem.links[0], problem.conditions, problem.kinds)) is None


def test_a_power_does_not_inherit_the_sign_of_an_exponential_from_an_earlier_goal():
    prover = Prover(METHODS, effort=0.04, guided=False)
    exponential, power = problem_of("atan(exp(y*log(x))) + z > z, atan(x^y) + z > z").links
    assert prover.holds(Goal(exponential, (), {}))
    assert prover.holds(Goal(power, (), {})) is None


@pytest.mark.parametrize("name", ["self", "relation"])
def test_a_name_may_be_spelt_like_a_parameter_of_the_prover(name):
    assert prove(problem_of(f"sum({name}, {name}, 1, n) >= 0", "n >= 1"))


def test_a_proof_names_its_lemmas_and_says_why_the_sides_are_defined():
    proof = prove(problem_of("factorial(n) >= (n/e)^n", "n >= 1"))
    assert proof.lemmas == ("Stirling from below",)
    proof = prove(problem_of("log(exp(x) - x) >= 0"))
    assert "log(exp(x) - x) is defined, since exp(x) - x > 0" in proof.lines


def test_terms_with_matrices_are_opaque():
    assert prove(problem_of("norm(A)/(1 + norm(A)) <= log(1 + norm(A))", "A: matrix"))
    assert prove(problem_of("S >= 0", "A: matrix, S == norm(A)^3"))
    assert prove(problem_of("trace(A)/(1 + trace(A)^2) >= 0", "A: matrix"), effort=0.02) is None


@pytest.mark.parametrize(
    ("given", "conflict"),
    [
        ("b > 1, d > 0, c >= 1, b*c < 1", "b > 1, c >= 1, b*c < 1"),
        ("y > 0, exp(x) < x", "exp(x) < x"),
        ("n: integer, 2*n == 1, y > n", "2*n == 1"),
        ("x < 0, sqrt(x) >= 0", "x < 0, sqrt(x) >= 0"),
        ("A: psd, t > 0, trace(A) < 0", "trace(A) < 0"),
        ("A: pd, A <= 0", "A <= 0"),
        ("A: pd, A == 0", "A == 0"),
        ("v: vector, v != 0, norm(v) == 0", "v != 0, norm(v) == 0"),
        ("v: vector, v == 0", None),
        ("x^2 <= 0, exp(x) <= 1", None),
        ("A: psd, A <= 0", None),
    ],
)
def test_contradiction(given, conflict):
    found = contradiction(parse_conditions([given]))
    assert (found and ", ".join(map(str, found))) == conflict


def test_suggested_points_are_exact():
    assert str(suggest_points(problem_of("(x^2 - 2)^2 > 0", "x > 0"), violating=True)[0]["x"]) == "sqrt(2)"
    assert str(suggest_points(problem_of("1/(7*x - 3) != 0"), violating=True)[0]["x"]) == "3/7"
    assert str(suggest_points(problem_of("n > 0", "n: integer, n^2 == 49, n < 0"), violating=False)[0]["n"]) == "-7"


def test_implies():
    problem = problem_of("sin(pi/b) > 0, 1/(b - 2)^2 > 0", "b > 1")
    assert [implies(problem.conditions, link, problem.kinds) for link in problem.links] == [True, False]


@pytest.mark.parametrize(
    "claim", ["9^9^9^9 <= 5", "(x + y + z + 1)^1000 <= x", "factorial(10^9) <= x", "x^(10^30) <= 2"]
)
def test_huge_claims_are_given_up(claim):
    assert prove(problem_of(claim), effort=0.05) is None


def test_a_power_beyond_floats_is_given_up():
    assert prove(problem_of("x^(10^400)*y <= z", "x > 0, y > 0, x*y <= z"), effort=0.05) is None


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x == y", "1 + (x - y)^8 <= 1"),
        ("a*b <= 1", "S + a^2 + b^2 <= S + 2, S >= 10^15"),
        ("x*y <= z*y + y^2", "S + x^3 <= S + z^3, y >= 0, S >= 10^12"),
    ],
)
def test_points_that_only_rounding_admits_do_not_keep_a_goal_from_z3(claim, given):
    assert prove(problem_of(claim, given)).method == "Z3"


def test_a_later_attempt_has_work_of_its_own():
    problem = problem_of("log(1 + x) >= 2*x/(2 + x)", "x >= 0")
    assert [proof and proof.method for proof in attempts(problem, 0.0002, 1, 0.0002)] == [None, "calculus", "calculus"]


def test_a_proof_does_not_depend_on_earlier_problems():
    """The two spellings are equal as trees, so whatever is remembered of one is found for the other."""
    for half in ("0.5", "1/2", "0.50"):
        proof = prove(problem_of("x <= 3", f"exp(x) <= 10*{half}*x"))
        assert proof.lines[0] == f"if x > 3, then exp(x) <= 10*{half}*x fails:"


def test_what_one_attempt_learns_stays_with_it():
    problem = problem_of("exp(x) - x > 0", "x <= 2")
    goal = Goal(problem.links[0], problem.conditions, problem.kinds)
    first = Prover(METHODS)
    first.learn(goal)
    assert (first.glance(goal), Prover(METHODS).glance(goal)) == (True, False)


def test_an_attempt_is_freed_without_the_cycle_collector():
    problem, prover = problem_of("x*log(x/y) >= x - y", "0 < y < x"), Prover(METHODS)
    assert prover.prove(Goal(problem.links[0], problem.conditions, problem.kinds))
    gc.disable()
    try:
        watched = weakref.ref(prover)
        del prover
        assert watched() is None
    finally:
        gc.enable()


def test_algebra_needs_no_sympy():
    script = (
        "import sys; from proofs_check.prover import prove; from theory.language.parser import parse_problem;"
        "assert prove(parse_problem('log(1 + x) >= 2*x/(2 + x)', ['x >= 0'])) and 'sympy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_terms_that_differ_only_in_constant_factors_are_gathered():
    given = "a, b > 0, n >= 1, 0 < delta < 1"
    assert prove(problem_of("a*log(1930/delta)/n <= a*log(1931/delta)/n + b", given)).method == "signs"
    assert prove(problem_of("a*log(1932/delta)/n <= a*log(1931/delta)/n + b", given), 0.05) is None
