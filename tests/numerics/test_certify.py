from fractions import Fraction

import pytest
from flint import arb, ctx
from mpmath import mp

from numerics.certify import certify, confirm, enclose, enclose_range
from numerics.rigorous.intervals import Interval
from numerics.rigorous.reals import unique_integer
from tests.cases import load
from tests.numerics.points import certified, outcome
from theory.language.parser import parse_expression, parse_problem

WITNESSED = [case for case in load("claims", "operators", "series", "traps", "errata") if case["witness"] is not None]


@pytest.mark.parametrize("case", WITNESSED, ids=lambda case: case["id"])
def test_each_witness_is_certified_and_confirmed(case):
    problem, certificate = certified(case["claim"], case["given"], **case["witness"])
    assert certificate.outcome == {"false": "fails", "undefined": "undefined"}[case["truth"]]
    confirm(problem, certificate)


@pytest.mark.parametrize(
    "identity",
    [
        "ceil(log(8)/log(2)) == 3",
        "floor(log2(1024)) == 10",
        "log(e) == 1",
        "sin(pi) == 0",
        "cos(pi/3) == 1/2",
        "tan(pi/4) == 1",
        "sin(2)^2 + cos(2)^2 == 1",
        "cosh(3)^2 - sinh(3)^2 == 1",
        "(1 + sqrt(2))^2 == 3 + sqrt(8)",
        "1/(sqrt(3) - sqrt(2)) == sqrt(3) + sqrt(2)",
        "exp(1000)/exp(1001) == 1/e",
        "(2^pi)^(1/pi) == 2",
        "log(12) == 2*log(2) + log(3)",
        "Gamma(5/2) == 3*sqrt(pi)/4",
        "zeta(2) == pi^2/6",
        "4*atan(1) == pi",
        "(8/27)^(2/3) == 4/9",
        "(-2)^(log(8)/log(2)) == -8",
        "0^0 == 1",
        "binomial(-3, 2) == 6",
        "binomial(1/2, 2) == -1/8",
        "binomial(3, 5) == 0",
        "min(pi, 4, sqrt(pi^2)) == pi",
    ],
)
def test_ties_are_settled_exactly(identity):
    assert outcome(identity) == "holds"
    assert outcome(identity.replace("==", "<")) == "fails"
    assert outcome(f"{identity} + 10^(-100)") == "fails"


@pytest.mark.parametrize(
    ("claim", "culprit"),
    [
        ("1/(log(e) - 1) > 0", "1/(log(e) - 1)"),
        ("0*tan(pi/2) == 0", "tan(pi/2)"),
        ("log(sqrt(2)^2 - 2) < 0", "log(sqrt(2)^2 - 2)"),
        ("0^(-2) == 0", "0^(-2)"),
        ("(-1)^0.5 == 0", "(-1)^0.5"),
        ("(1/0)^0 == 1", "1/0"),
        ("Gamma(-2) > 0", "Gamma(-2)"),
        ("zeta(1) > 0", "zeta(1)"),
        ("binomial(-2, 1/2) > 0", "binomial(-2, 1/2)"),
        ("1/sin(9^9^9^9) + sqrt(-1) > 0", "sqrt(-1)"),
    ],
)
def test_undefined_names_the_subexpression(claim, culprit):
    problem, certificate = certified(claim)
    assert (certificate.outcome, str(certificate.culprit)) == ("undefined", culprit)
    confirm(problem, certificate)


def test_conditions_are_exact_on_their_boundary():
    assert outcome("x < 2", ["x <= pi/2"], x="pi/2") == "holds"
    assert outcome("x < 2", ["x < pi/2"], x="pi/2") == "inadmissible"
    assert outcome("lam > 1", ["lam == n^(-b/(b*c + 1))"], lam="7^(-pi/(2*pi + 1))", n=7, b="pi", c=2) == "fails"
    assert outcome("x > 1", ["log(x) < 5"], x=0) == "inadmissible"
    assert outcome("n > 1", ["n: integer"], n="5/2") == "inadmissible"
    assert outcome("n > 1", ["n: integer"], n="10^(10^9)") == "holds"


def test_an_unsettled_tie_is_never_guessed():
    machin = "4*atan(1/5) - atan(1/239)"
    assert {outcome(f"{machin} {op} pi/4") for op in ("<", "<=", "==", "!=")} == {"admissible"}
    assert outcome("x > 1", [f"x <= {machin}"], x="pi/4") == "unknown"


def test_a_ball_whose_radius_and_centre_are_far_apart_in_size_does_not_abort():
    tiny = arb(-(10**15)).exp()
    balls = (arb(1, tiny.upper()), arb(tiny.mid(), 0.1), tiny, arb(2.5, 1), arb(-3, 0.5), arb("nan"))
    assert [*map(unique_integer, balls)] == [1, 0, None, None, -3, None]


def test_sizes():
    assert outcome("9^9^9^9 < 1") in ("admissible", "fails")
    assert outcome("(10^9)! < 10^(10^9)") == "fails"
    assert outcome("exp(-x) > 0", x="10^30") == outcome("exp(-x) > 0", x="10^800") == "holds"
    assert outcome("log(x) <= 10000", x="10^5000") == "fails"
    assert outcome("sqrt(x^2 + 1) > x", x="10^800") == "holds"
    assert outcome("1 + exp(-x) > 1", x="10^9") == "holds"
    assert outcome("20 + log(1 + 10^(-10)) > 20") == "holds"


def test_the_failing_link_is_named_and_its_sides_are_told_apart():
    _, certificate = certified("3 <= pi <= 3.141592653589793")
    assert str(certificate.link) == "pi <= 3.141592653589793"
    assert certificate.left.startswith("3.14159265358979323")
    assert certificate.right.startswith("3.14159265358979300")
    _, certificate = certified("1 <= x <= 5", x=4)
    assert (str(certificate.link), certificate.left, certificate.ratio) == ("x <= 5", "4", pytest.approx(0.8))


def test_a_model_enclosure_decides_only_what_holds_throughout():
    outcomes = [certify(parse_problem(f"N <= {c}"), {}, {"N": arb(2, 0.5)}).outcome for c in (1, 2, 3)]
    assert outcomes == ["fails", "admissible", "holds"]


def test_precision_does_not_leak():
    before = ctx.prec, ctx.cap, mp.prec
    confirm(*certified("sum(1/k^2, k, 1, oo) <= 1"))
    assert (ctx.prec, ctx.cap, mp.prec) == before


def test_boxes():
    def span(text, low, high):
        result = enclose_range(parse_expression(text), {"x": Interval(arb(low), arb(high))})
        return result and pytest.approx(tuple(map(float, result)))

    assert span("x^2", -1, 2) == (0, 4)
    assert span("log(x)", 1e-12, 1) == (-27.6310211159, 0)
    assert span("x^0.5 + sin(x)", 0, 4) == (-0.7568024953, 3)
    assert span("Gamma(x)", 3, 5) == (2, 24)
    assert span("1/x", -1, 1) is span("sqrt(x)", -1e-9, 1) is span("tan(x)", 1, 2) is span("0*log(x)", 0, 1) is None
    assert enclose(parse_expression("x^2"), {"x": arb(0, 1)}).contains(arb(0.5, 0.49))


def test_exp_holds_the_value_that_mpmath_intervals_miss():
    x = Fraction(3893924827815215, 2**50)
    with mp.workdps(80), ctx.workprec(300):
        assert enclose(parse_expression("exp(x)"), {"x": x}, 53).contains(arb(mp.exp(mp.mpf(x.numerator) / 2**50)))
