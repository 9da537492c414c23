import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numerics.certify import enclose
from numerics.floats import evaluate, margin
from numerics.floats.reading import Reader
from numerics.floats.scalars import rounded
from numerics.floats.wide import widen
from numerics.strategies import positive_operators
from theory.language.parser import parse_expression, parse_relation
from theory.language.problem import Kind

KINDS = {"A": Kind.MATRIX, "B": Kind.MATRIX, "v": Kind.VECTOR}


def value(text, **values):
    return evaluate(parse_expression(text), values, KINDS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0^0", 1), ("(-2)^3", -8), ("(-2)^(-2)", 1 / 4), ("5!", 120), ("log2(8)", 3), ("binomial(-3, 2)", 6),
        ("binomial(5, -1)", 0), ("binomial(3, 5)", 0), ("max(1, 3, 2)", 3), ("Phi(0)", 1 / 2),
        ("zeta(2)", math.pi**2 / 6), ("sum(k, k, 5, 2)", 0), ("sum(k, k, 1/2, 7/2)", 6),
        ("integral(x, x, 1, 0)", -1 / 2),
    ],
)  # fmt: skip
def test_values(text, expected):
    assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        "1/0", "0*log(0)", "(-8)^(1/3)", "0^(-1)", "sqrt(-1)^0", "1^log(-1)", "Gamma(0)", "(-1)!", "zeta(1)",
        "min(1, 1/0)", "sum(1/k, k, 1, oo)", "sum(1/(k*log(k)), k, 2, oo)", "sum((-1)^k, k, 0, oo)",
        "sum(1/(k - 3), k, 1, 5)", "integral(1/x, x, 0, 1)", "integral(sqrt(1 - x), x, 0, 2)",
    ],
)  # fmt: skip
def test_undefined_is_nan(text):
    assert np.isnan(value(text))


@pytest.mark.parametrize(
    ("text", "expected", "tolerance"),
    [
        ("sum(1/(1 + 1e-6*k^2), k, 1, oo)", 500 * math.pi - 1 / 2, 1e-9),
        ("sum(k^(-1.01), k, 1, oo)", 100.57794333849677, 1e-9),
        ("sum(1/k, k, 1, 10^9)", math.log(1e9) + np.euler_gamma + 5e-10, 1e-9),
        ("sum(k^3, k, 1, 1000)", 500500**2, 1e-9),
        ("sum(2^k/k!, k, 0, oo)", math.exp(2), 1e-12),
        ("sum((-1)^(k + 1)/k, k, 1, oo)", math.log(2), 1e-12),
        ("sum(floor(k/2), k, 1, 1000)", 250000, 0),
        ("sum(sum(j, j, 1, k), k, 1, 100)", 171700, 1e-12),
        ("integral(x^(-0.99), x, 0, 1)", 100, 1e-8),
        ("integral(1/sqrt(1 - x^2), x, -1, 1)", math.pi, 1e-8),
        ("integral(1/(1 + x^1.01), x, 0, oo)", math.pi / 1.01 / math.sin(math.pi / 1.01), 1e-9),
        ("integral(exp(-(x - 10)^2), x, -oo, oo)", math.sqrt(math.pi), 1e-6),
        ("integral(abs(x - 1/3), x, 0, 1)", 5 / 18, 1e-4),
        ("integral(integral(x*y, x, 0, y), y, 0, 2)", 2, 1e-8),
    ],
)
def test_sums_and_integrals(text, expected, tolerance):
    assert value(text) == pytest.approx(expected, rel=tolerance)


def test_a_large_batch_of_sums_keeps_its_order():
    n = np.random.default_rng(0).integers(0, 5000, 700)
    assert value("sum(k, k, 1, n)", n=n) == pytest.approx(n * (n + 1) / 2)


def test_arrays():
    shear, v = np.array([[[1.0, 2.0], [0.0, 1.0]]]), np.array([[3.0, -4.0]])
    assert value("A^(-2) + 1", A=shear).tolist() == [[[2, -4], [0, 2]]]
    assert value("A^n", A=shear, n=[0, 3]).tolist() == [[[1, 0], [0, 1]], [[1, 6], [0, 1]]]
    assert value("A^n", A=shear, n=[-5, 1, 6, 13])[:, 0, 1].tolist() == [-10, 2, 12, 26]
    assert value("norm(A)", A=shear) == pytest.approx([1 + math.sqrt(2)])
    assert value("norm(v, 1) + norm(v) + norm(v, oo) + v[2] + dim", v=v) == pytest.approx([14])
    assert value("sum(k*outer(v, v), k, 1, 2)", v=v).tolist() == [[[27, -36], [-36, 48]]]
    for undefined in ("sqrt(A)", "inv(A - 1)", "log(outer(v, v))", "v[3]"):
        assert np.isnan(value(undefined, A=shear, v=v)).all()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(positive_operators(3, 3), positive_operators(3, 3))
def test_rounding_does_not_violate_an_identity(first, second):
    for identity in ("norm(A*B) == norm(B*A)", "sqrt(A)^2 == A", "A*B*A >= 0"):
        assert margin(parse_relation(identity), {"A": first, "B": second}, KINDS) >= 0


def test_margin_is_relative_and_signed():
    found = margin(parse_relation("1/x <= 3"), {"x": [1, 1 / 3, 1 / 9, 0]}, {})
    assert found == pytest.approx([1 / 2, 0, -1 / 2, np.nan], nan_ok=True)


def formulas(inner):
    unary = st.sampled_from(["sqrt", "exp", "log", "abs", "sin", "tanh", "atan", "erf", "Gamma", "cosh"])
    return st.builds("{}({})".format, unary, inner) | st.builds(
        "({}){}({})".format, inner, st.sampled_from("+-*/^"), inner
    )


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.recursive(st.sampled_from(["x", "x", "1", "2", "1/3", "pi"]), formulas, max_leaves=6),
    st.sampled_from([Fraction(-7, 3), Fraction(1, 10**9), Fraction(999_999, 10**6), Fraction(41, 2)]),
)
def test_the_error_estimate_covers_the_true_value_in_both_ranges(text, x):
    expr = parse_expression(text)
    ball = enclose(expr, {"x": x}, 512)
    with np.errstate(all="ignore"):
        for wide in (False, True):
            found, error = map(
                float, Reader({"x": rounded(widen(x) if wide else np.float64(x))}, wide=wide).read(expr)[:2]
            )
            if ball is not None and math.isfinite(found + error):
                assert abs(found - float(ball)) <= 2 * error + float(ball.rad()) + 1e-300


@pytest.mark.parametrize(
    ("text", "logarithm"),
    [
        ("sqrt(x)*x/3 + x", 7500 * math.log(10) - math.log(3)),
        ("x^(1/1000)", 5 * math.log(10)),
        ("exp(-10^9)", -1e9),
        ("1000!", math.lgamma(1001)),
        ("binomial(4000, 2000)", math.log(math.comb(4000, 2000))),
        ("sin(1/x)", -5000 * math.log(10)),
    ],
)
def test_beyond_float64(text, logarithm):
    with np.errstate(all="ignore"):
        reader = Reader({"x": rounded(widen(Fraction(10**5000)))}, wide=True)
        assert float(np.log(reader.read(parse_expression(text)).value)) == pytest.approx(logarithm, rel=1e-11)
