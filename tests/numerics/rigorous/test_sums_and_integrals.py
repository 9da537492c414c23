import pytest
from flint import arb

from numerics.certify import enclose
from tests.numerics.points import outcome
from theory.language.parser import parse_expression

EULER = "0.57721566490153286060651209008240243"


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("sum(1/(1 + 1e-6*k^2), k, 1, oo)", "(1000*pi/tanh(1000*pi) - 1)/2"),
        ("sum(1/(1 + 1e-12*k^1.01), k, 1, oo)", "1e12^(1/1.01)*(pi/1.01)/sin(pi/1.01) - 1/2 - 1e-12*zeta(-1.01)"),
        ("sum(k^(-1.01), k, 1, oo)", "zeta(1.01)"),
        ("sum(1/k, k, 1, 10^30)", f"log(10^30) + {EULER}"),
        ("sum(k^3, k, -10^6, 10^9)", "(10^9*(10^9 + 1)/2)^2 - (10^6*(10^6 + 1)/2)^2"),
        ("sum(abs(k - 10^6), k, 0, 2*10^6)", "10^6*(10^6 + 1)"),
        ("sum(1/k - 1/(k + 1), k, 1, oo)", "1"),
        ("sum(log(1 + 1/k^2), k, 1, oo)", "log(sinh(pi)/pi)"),
        ("sum(k*(1 - 1e-9)^k, k, 1, oo)", "(1 - 1e-9)*1e18"),
        ("sum(sum(1/(i^2*j^3), j, 1, oo), i, 1, oo)", "zeta(2)*zeta(3)"),
        ("sum(sum(sum(2/t^4, u, 1, t - 1), s, 1, t - 1), t, 1, oo)", "2*zeta(2) - 4*zeta(3) + 2*zeta(4)"),
        ("sum(sum(1/t^3, s, 3, t), t, 1, oo)", "zeta(2) - 2*zeta(3) + 1"),
        ("sum(sum(t, s, 1/2, t/2), t, 1, 5)", "23"),
        ("sum(sum(1/(t - 1), s, 2, t), t, 1, 4)", "3"),
        ("sum(sum(0*t/j, j, 1, oo), t, 1, 2)", "0"),
        ("integral(integral(exp(-x^2 - y^2), y, 0, oo), x, 0, oo)", "pi/4"),
        ("sum((-1)^k/k, k, 1, oo)", "-log(2)"),
        ("sum((-1)^k*k, k, 1, 10^9 + 1)", "-500000001"),
        ("sum(30^k/k!, k, 0, oo)", "exp(30)"),
        ("sum(binomial(10^4, k)/2^(10^4), k, 0, 10^4)", "1"),
        ("integral(1/(1 + 0.01*x^1.01), x, 0, oo)", "100^(1/1.01)*(pi/1.01)/sin(pi/1.01)"),
        ("integral(sum(exp(-k*x), k, 1, 3), x, 0, oo)", "11/6"),
        ("integral(sqrt(x), x, 1, 4)", "14/3"),
        ("integral(sqrt(log(1/x)), x, 0, 1)", "sqrt(pi)/2"),
        ("integral(1/(x*log(x)^2), x, 2, oo)", "1/log(2)"),
        ("integral(log(x)/x^2, x, 1, oo)", "1"),
        ("integral(exp(-x^2/2), x, -oo, oo)", "sqrt(2*pi)"),
        ("integral(exp(-x^2/2), x, 1000, oo)", "sqrt(2*pi)*Phi(-1000)"),
        ("integral(x^2.5*exp(-x), x, oo, 0)", "-Gamma(3.5)"),
        ("integral(abs(x - 1/3), x, 0, 1)", "5/18"),
        ("integral(min(1, 1/x^2), x, 0, oo)", "2"),
        ("integral(x^(-0.99)*(1 - x)^(-0.5), x, 0, 1)", "Gamma(0.01)*Gamma(0.5)/Gamma(0.51)"),
        ("integral(1/sqrt(2 - x^2), x, 0, sqrt(2))", "pi/2"),
        ("integral(1/(1 + cos(x)/2), x, 0, 2*pi)", "2*pi/sqrt(3/4)"),
        ("integral(1 - Phi(x), x, 0, oo)", "1/sqrt(2*pi)"),
        ("integral(x/(exp(x) - 1), x, 0, oo)", "pi^2/6"),
    ],
)
def test_the_enclosure_is_tight_and_holds_the_closed_form(formula, value):
    found, known = (enclose(parse_expression(text), {}) for text in (formula, value))
    assert found.overlaps(known + known * arb(0, 1e-25))
    assert found.rel_accuracy_bits() > 30


@pytest.mark.parametrize(
    "formula",
    [
        "sum(1/k, k, 1, oo)",
        "sum(1/(k*log(k)), k, 2, oo)",
        "sum(sqrt(k + 1) - sqrt(k), k, 1, oo)",
        "sum((-1)^k, k, 1, oo)",
        "sum(1/k^2, k, 0, oo)",
        "sum(1/(k - 5000)^2, k, 1, oo)",
        "sum(sqrt(10^6 - k), k, 1, 10^9)",
        "integral(1/x, x, 0, 1)",
        "integral(1/(1 - x^2), x, 0, 1)",
        "integral(x/(1 + x^2), x, -oo, oo)",
        "integral(1/x^2, x, -1, 1)",
        "integral(1/(x^2 - 2), x, 0, 3)",
        "integral(sqrt(x), x, -1, 1)",
    ],
)
def test_divergence_and_holes_are_undefined(formula):
    assert outcome(f"{formula} >= 0") == "undefined"


def test_a_far_gaussian_tail_is_told_from_its_bound():
    assert outcome("integral(exp(-x^2/2), x, t, oo) >= exp(-t^2/2)/t", t="10^7") == "fails"


def test_short_sums_are_exact():
    assert outcome("sum(k, k, 5, 2) == 0") == outcome("sum(1/(k - 7), k, 5, 2) == 0") == "holds"
    assert outcome("sum(k, k, 1/2, pi) == 6") == outcome("sum(k^3, k, 1, 1000) == 500500^2") == "holds"
    assert outcome("sum(log(k), k, 1, 20) < log(20!)") == "fails"
    assert outcome("sum(sum(j, j, 1, k), k, 1, k) == 10", k=3) == "holds"


def test_a_tail_that_cannot_be_bounded_is_not_guessed():
    assert outcome("integral(sin(x), x, 0, oo) <= 5") in ("admissible", "undefined")
    assert outcome("sum(sin(k)/k, k, 1, oo) <= 5") in ("admissible", "holds")
    assert outcome("sum(sin(k)/k^2, k, 1, oo) <= 1") == "fails"
