"""The second reading, and the snippets made from it, which are run here with nothing but mpmath to import."""

import builtins
from dataclasses import replace

import pytest
from mpmath import mp

from numerics.certify import confirm
from numerics.evidence import Outcome, ReadingsDisagreeError
from numerics.snippet import snippet
from tests.cases import load
from tests.numerics.points import certified

REFUTED = [case for case in load("claims", "operators", "series", "traps", "errata") if case["truth"] == "false"]


def run(problem, certificate):
    def only_mpmath(name, *rest):
        assert name == "mpmath"
        return __import__(name, *rest)

    lines = []
    allowed = {
        **vars(builtins),
        "__import__": only_mpmath,
        "print": lambda *parts: lines.append(" ".join(map(str, parts))),
    }
    with mp.workdps(15):
        exec(snippet(problem, certificate), {"__builtins__": allowed})
    return lines


@pytest.mark.parametrize("case", REFUTED, ids=lambda case: case["id"])
def test_a_snippet_reproduces_each_refutation(case):
    assert run(*certified(case["claim"], case["given"], **case["witness"]))[-1] == "holds: False"


def test_a_snippet_uses_mpmaths_own_series_only_where_that_is_right():
    claim = "sum(1/(1 + lam*k^2), k, 1, oo) <= 1"
    assert "mp.nsum(" in snippet(*certified(claim, lam=1))
    assert "mp.nsum(" not in snippet(*certified(claim, lam="1e-6"))
    assert run(*certified(claim, lam="1e-6"))[0].startswith("left  = 1570.29632679")


def test_awkward_names_are_made_safe():
    point = {"lambda": 1, "C'": 2, "C_prime": 3, "mp": 4, "print": 5, "left": 6, "ell": 7, "snap": 8}
    lines = run(*certified("lambda + C' + C_prime + mp + print + left + ℓ + floor(snap) <= 1/min(3, 4)", **point))
    assert lines == ["left  = 36.0", "right = 0." + "3" * 50, "holds: False"]


@pytest.mark.parametrize(
    ("claim", "x"),
    [
        ("ceil(log(x)/log(2)) > 3", "2^3"),
        ("floor(49*(1/x)) < 1", 49),
        ("sqrt(x^2 + 1) <= x", "10^200"),
        ("log(x) < 1", "1" + "0" * 1000),
        ("-x^2 - -x/(2/x) >= (-x)^3 + 100", 3),
    ],
    ids=range(5),
)
def test_rounding_does_not_hide_a_refutation(claim, x):
    assert run(*certified(claim, x=x))[-1] == "holds: False"


def test_an_undefined_claim_shows_the_operands_or_the_partial_sums():
    assert "no value" in run(*certified("b/(b - 1) > 1", b=1))[-1]
    assert "no value" in run(*certified("inv(A) >= 0", ["A: psd"], dim=1, A=[[0]]))[-1]
    assert run(*certified("integral(sin(x)/x, x, -1, 1) < 2"))[-2:] == ["x = 0.0", "no value: ZeroDivisionError()"]
    sums = [float(line.split()[-1]) for line in run(*certified("sum(1/k, k, 1, oo) <= 30"))]
    assert sums == pytest.approx([3.0198773448, 7.4864698615, 21.3004815033])


@pytest.mark.parametrize(
    ("claim", "given", "point"),
    [
        ("exp(x) <= 1 + x", [], {"x": "1/3"}),
        ("sum(1/(1 + lam*k^2), k, 1, oo) <= 1000", [], {"lam": "1e-6"}),
        ("sum(1/(1 + lam*k^1.01), k, 1, oo) <= 9555", [], {"lam": "0.01"}),
        ("integral(1/(1 + lam*x^1.01), x, 0, oo) <= 9555", [], {"lam": "0.01"}),
        ("integral(1 + 1000*exp(-10^6*x^2), x, -1, 2) <= 4.77", [], {}),
        ("integral(1/(1 + x^4), x, -10^6, oo) <= 2.22", [], {}),
        ("sum(1/(1 + 4*k^2), k, -10^4, oo) <= 1.7", [], {}),
        ("sqrt(A) <= 1", ["A: psd"], {"dim": 2, "A": [[2, 1], [1, 3]]}),
    ],
)
def test_a_wrong_certificate_is_caught(claim, given, point):
    problem, certificate = certified(claim, given, **point)
    confirm(problem, certificate)
    with pytest.raises(ReadingsDisagreeError):
        confirm(problem, replace(certificate, outcome=Outcome.HOLDS))


def test_wrong_digits_conditions_and_domains_are_caught():
    problem, certificate = certified("log(x) <= 1", ["x >= 2"], x=3)
    _, outside = certified("log(x) <= 1", x=1)
    wrong_domain = replace(certificate, outcome=Outcome.UNDEFINED, culprit=certificate.link.left)
    for wrong in (replace(certificate, left="1.09861238867"), outside, wrong_domain):
        with pytest.raises(ReadingsDisagreeError):
            confirm(problem, wrong)


@pytest.mark.parametrize(
    "claim",
    [
        "cosh(10^6)^2 - sinh(10^6)^2 == 1",
        "(1 + 10^(-2000))^(10^2000) >= 2",
        "(1 - Phi(30))^(1/900) >= 1/2",
        "floor(tanh(300)) == 0",
        "sqrt(2 - sqrt(2)^2) == 0",
        "integral(1/(1 + x^2) + exp(-(x - 10^6)^2), x, 0, 10^7) >= 3",
        "sum(1/(k*log(k)^1.5), k, 2, oo) <= 3",
        "integral(1/(x*log(1/x)^1.5), x, 0, 1/e) >= 1.9",
        "sum(k^(-1 - 1e-13), k, 1, oo) >= 1e12",
        "integral(1/(1 + x^2) + exp(-x/1e300)/1e300, x, 0, oo) >= 2.5",
        "integral(1 + 1000/((x/3)^100000 + (3/x)^100000), x, 1, 7) >= 6.04",
        "sum(1/(k + 10^6/k - 1999.999), k, 1, 10^5) >= 3156",
    ],
)
def test_what_fools_mpmath_raises_no_false_alarm(claim):
    problem, certificate = certified(claim)
    assert certificate.outcome == "holds"
    confirm(problem, certificate)
