"""Standard sums and integrals. Each row is defined and true wherever its conditions hold.

The parameters have fixed roles, which is how a term is matched: x^s or k^s, q^k, y^(n - k), exp(t*x - a*x^p),
(u + v*x^r)^(-m), log(1/x)^l, binomial(n, k); `lo` and `hi` are limits. A match is only a guess until the term has been
proved equal to a multiple of the row's, so adding a row is all it takes to add a form.

>>> print(FORMS[0])
geometric series: sum(q^k, k, 0, oo) == 1/(1 - q), given -1 < q < 1
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce

from proofs_check.prover import opaque
from proofs_check.prover.binders import replaced
from proofs_check.prover.linear_form import negative, plus, times
from proofs_check.prover.series.factors import OTHER, features
from proofs_check.prover.series.spans import Estimate, Span, is_endless
from theory.language.parser import parse_problem
from theory.language.problem import Kind, Problem
from theory.language.tree import ONE, ZERO, Apply, Binder, Expr, Relation, map_children, substitute, walk

LONGEST_HEAD = 6


@dataclass(frozen=True)
class Form:
    name: str
    claim: str
    features: str  # those of a term that it may match
    given: str = ""

    @cached_property
    def problem(self) -> Problem:
        return parse_problem(self.claim, [self.given])

    def __str__(self) -> str:
        return f"{self.name}: {self.claim}" + (f", given {self.given}" if self.given else "")


_BINOMIAL = "binomial(n, k)*q^k*y^(n - k)"
_TRIALS = "n: integer, n >= 1, q > 0, y > 0"
_COUNT = "hi: integer, hi >= 0"
_RATIONAL = "u > 0, v > 0, r > 0, s > -1"
_SCALE = "(u/v)^((s + 1)/r)"
_SINE = "(pi/r)/sin(pi*(s + 1)/r)"
_GAUSS = "sqrt(pi/a)*exp(t^2/(4*a))"

FORMS = (
    Form("geometric series", "sum(q^k, k, 0, oo) == 1/(1 - q)", "q", "-1 < q < 1"),
    Form("geometric series", "sum(k*q^k, k, 0, oo) == q/(1 - q)^2", "qs", "-1 < q < 1"),
    Form("geometric series", "sum(k^2*q^k, k, 0, oo) == q*(1 + q)/(1 - q)^3", "qs", "-1 < q < 1"),
    Form("geometric series", "sum(k^3*q^k, k, 0, oo) == q*(1 + 4*q + q^2)/(1 - q)^4", "qs", "-1 < q < 1"),
    Form("geometric sum", "sum(q^k, k, 0, hi) == (1 - q^(hi + 1))/(1 - q)", "q", "hi: integer, hi >= -1, q != 1"),
    Form(
        "geometric sum",
        "sum(k*q^k, k, 0, hi) == (q - (hi + 1)*q^(hi + 1) + hi*q^(hi + 2))/(1 - q)^2",
        "qs",
        "hi: integer, hi >= -1, q != 1",
    ),
    Form("sum of powers", "sum(k, k, 1, hi) == hi*(hi + 1)/2", "s", "hi: integer, hi >= -1"),
    Form("sum of powers", "sum(k^2, k, 1, hi) == hi*(hi + 1)*(2*hi + 1)/6", "s", "hi: integer, hi >= -1"),
    Form("sum of powers", "sum(k^3, k, 1, hi) == hi^2*(hi + 1)^2/4", "s", "hi: integer, hi >= -1"),
    Form("sum of logarithms", "sum(log(k), k, 1, hi) == log(hi!)", "l", _COUNT),
    Form("logarithmic series", "sum(q^k/k, k, 1, oo) == -log(1 - q)", "qs", "-1 <= q < 1"),
    Form("zeta series", "sum(1/k^2, k, 1, oo) == pi^2/6", "s"),
    Form("zeta series", "sum(1/k^4, k, 1, oo) == pi^4/90", "s"),
    Form("zeta series", "sum(k^s, k, 1, oo) == zeta(-s)", "s", "s < -1"),
    Form("exponential series", "sum(q^k/k!, k, 0, oo) == exp(q)", "qf"),
    Form("exponential series", "sum(k*q^k/k!, k, 0, oo) == q*exp(q)", "qfs"),
    Form("exponential series", "sum(k^2*q^k/k!, k, 0, oo) == q*(1 + q)*exp(q)", "qfs"),
    Form("exponential series", "sum(q^k/(2*k)!, k, 0, oo) == cosh(sqrt(q))", "q?", "q >= 0"),
    Form(
        "cotangent series",
        "sum(1/(u + v*k^2), k, 1, oo) == pi/(2*sqrt(u*v)*tanh(pi*sqrt(u/v))) - 1/(2*u)",
        "uvrm",
        "u > 0, v > 0",
    ),
    Form("binomial theorem", f"sum({_BINOMIAL}, k, 0, n) == (q + y)^n", "nqy", "n: integer, n >= 0"),
    Form("binomial theorem", f"sum(k*{_BINOMIAL}, k, 0, n) == n*q*(q + y)^(n - 1)", "nqys", "n: integer, n >= 1"),
    Form(
        "binomial theorem",
        f"sum(k^2*{_BINOMIAL}, k, 0, n) == n*q*(n*q + y)*(q + y)^(n - 2)",
        "nqys",
        "n: integer, n >= 0, q + y != 0",
    ),
    Form(
        "Hoeffding",
        f"sum({_BINOMIAL}, k, 0, hi) <= (q + y)^n*exp(-2*n*(q/(q + y) - hi/n)^2)",
        "nqy",
        f"{_TRIALS}, hi <= n*q/(q + y)",
    ),
    Form(
        "Hoeffding",
        f"sum({_BINOMIAL}, k, lo, n) <= (q + y)^n*exp(-2*n*(q/(q + y) - lo/n)^2)",
        "nqy",
        f"{_TRIALS}, lo >= n*q/(q + y)",
    ),
    Form(
        "Chernoff",
        f"sum({_BINOMIAL}, k, 0, hi) <= (n*q/hi)^hi*(n*y/(n - hi))^(n - hi)",
        "nqy",
        f"{_TRIALS}, 0 < hi <= n*q/(q + y)",
    ),
    Form(
        "Chernoff",
        f"sum({_BINOMIAL}, k, lo, n) <= (n*q/lo)^lo*(n*y/(n - lo))^(n - lo)",
        "nqy",
        f"{_TRIALS}, n*q/(q + y) <= lo < n",
    ),
    Form("Chernoff", "sum(q^k/k!, k, lo, oo) <= (e*q/lo)^lo", "qf", "0 < q <= lo"),
    Form("Sauer", "sum(binomial(n, k), k, 0, hi) <= (e*n/hi)^hi", "n", "n: integer, 0 < hi <= n"),
    Form("Sauer", "sum(binomial(n, k), k, 0, hi) <= (n + 1)^hi", "n", "n: integer, n >= 0, hi >= 0"),
    Form("Gaussian integral", "integral(exp(-a*x^2), x, 0, oo) == sqrt(pi/a)/2", "ap", "a > 0"),
    Form("Gaussian integral", f"integral(exp(t*x - a*x^2), x, -oo, oo) == {_GAUSS}", "apt", "a > 0"),
    Form("Gaussian integral", f"integral(x*exp(t*x - a*x^2), x, -oo, oo) == t/(2*a)*{_GAUSS}", "apts", "a > 0"),
    Form(
        "Gaussian integral",
        f"integral(x^2*exp(t*x - a*x^2), x, -oo, oo) == (2*a + t^2)/(4*a^2)*{_GAUSS}",
        "apts",
        "a > 0",
    ),
    Form(
        "Gamma integral",
        "integral(x^s*exp(-a*x^p), x, 0, oo) == Gamma((s + 1)/p)/(p*a^((s + 1)/p))",
        "aps",
        "a > 0, p > 0, s > -1",
    ),
    Form(
        "Gamma integral",
        "integral(x^s*log(1/x)^l, x, 0, 1) == Gamma(l + 1)/(s + 1)^(l + 1)",
        "sl",
        "s > -1, l > -1",
    ),
    Form(
        "Beta integral",
        f"integral(x^s/(u + v*x^r), x, 0, oo) == {_SCALE}*{_SINE}/u",
        "suvrm",
        f"{_RATIONAL}, s + 1 < r",
    ),
    Form(
        "Beta integral",
        f"integral(x^s/(u + v*x^r)^2, x, 0, oo) == (1 - (s + 1)/r)*{_SCALE}*{_SINE}/u^2",
        "suvrm",
        f"{_RATIONAL}, s + 1 < 2*r, s + 1 != r",
    ),
    Form(
        "Beta integral",
        f"integral(x^s/(u + v*x^r)^m, x, 0, oo) == {_SCALE}*Gamma((s + 1)/r)*Gamma(m - (s + 1)/r)/(r*u^m*Gamma(m))",
        "suvrm",
        f"{_RATIONAL}, s + 1 < m*r",
    ),
    Form(
        "Beta integral",
        "integral(x^s*(u + v*x^r)^(-m), x, 0, hi) == "
        "hi^(s + 1)*Gamma((s + 1)/r)*Gamma(1 - m)/(r*u^m*Gamma((s + 1)/r + 1 - m))",
        "suvrm",
        "u > 0, r > 0, s > -1, m < 1, hi > 0, v == -u/hi^r",
    ),
    Form(
        "larger term of a denominator",
        f"integral(x^s/(u + v*x^r), x, 0, oo) <= {_SCALE}*r/(u*(s + 1)*(r - s - 1))",
        "suvrm",
        f"{_RATIONAL}, s + 1 < r",
    ),
    Form("semicircle", "integral(sqrt((hi - x)*(x - lo)), x, lo, hi) == pi*(hi - lo)^2/8", "uvrm?", "lo <= hi"),
    Form(
        "semicircle",
        "integral(sqrt((hi - x)*(x - lo))/x, x, lo, hi) == pi*(sqrt(hi) - sqrt(lo))^2/2",
        "suvrm?",
        "0 <= lo < hi",
    ),
)

_DEFAULTS = {"s": ZERO, "t": ZERO, "q": ONE, "y": ONE}


def looked_up(span: Span, op: str) -> Iterator[Estimate]:
    """The table's values (`==`) or upper bounds (`<=`) of a sum or an integral."""
    for variant in _variants(span) if op == "==" else (span,):
        constant, found = features(variant)
        if OTHER in found and opaque.has_operators(span.body, span.context.goal.kinds):
            return
        for form in FORMS:
            if (
                found.keys() <= set(form.features)
                and form.claim.startswith(span.op)
                and f" {op} " in form.claim
                and (OTHER in found) == (OTHER in form.features)
                and (value := _by_form(variant, form, constant, found))
                and (op == "==" or span.context.shows(constant, ">=", 0))
            ):
                yield Estimate(value, (form.name,))


def _variants(span: Span) -> Iterator[Span]:
    """A sum as it stands, counted from 0, counted from 1, and counted backwards."""
    yield span
    for start in (ZERO, ONE) if span.is_sum else ():
        if (shift := span.context.simplified(span.lower - start)) != ZERO:
            upper = span.upper if is_endless(span.upper) else span.context.simplified(span.upper - shift)
            yield replace(span, body=span.at(span.variable + shift), lower=start, upper=upper)
    if span.is_sum and span.is_finite and span.upper.names & span.body.names:
        yield replace(span, body=span.at(span.upper - span.variable), lower=ZERO, upper=span.moved(span.length, -1))


def _by_form(span: Span, form: Form, constant: Expr, found: Mapping[str, Expr]) -> Expr | None:
    claim, context = form.problem.links[0], span.context
    assert isinstance(claim.left, Binder)
    values = {
        **_DEFAULTS,
        **found,
        "lo": _unrounded(span.lower, "ceil", claim) if span.is_sum else span.lower,
        "hi": _unrounded(span.upper, "floor", claim) if span.is_sum else span.upper,
    }
    if not claim.names <= values.keys() or any(is_endless(values[name]) for name in claim.names):
        return None
    if any(map(span.varies, (constant, *found.values()))):
        return None
    lower, upper = (substitute(limit, values) for limit in (claim.left.lower, claim.left.upper))
    skipped = _distance(span, lower, values["lo"])
    if _distance(span, upper, values["hi"]) != 0:
        return None
    if skipped is None or abs(skipped) > LONGEST_HEAD:
        return None
    if skipped and not (span.is_sum and values["lo"] == span.lower and span.is_in_order):
        return None
    if skipped < 0 and span.is_finite and not context.shows(lower, "<=", span.upper + 1):
        return None
    model = span.of_body(times(constant, substitute(claim.left.body, {**values, claim.left.variable: span.variable})))
    if not _has_same_powers(model, found):
        return None
    shared = span.between(lower, span.upper) if skipped < 0 else span
    if not shared.inside().shows(span.body, "==", model.body) or not _conditions_hold(span, form, values):
        return None
    head = span.written_out(span.lower, int(-skipped)) + [
        negative(each) for each in model.written_out(lower, int(skipped))
    ]
    value = substitute(claim.right, values)
    gammas = (part for part in walk(value) if isinstance(part, Apply) and part.op == "Gamma")
    value = replaced(value, {part: map_children(part, context.simplified) for part in gammas})
    return reduce(plus, head, times(constant, value))


def _has_same_powers(model: Span, found: Mapping[str, Expr]) -> bool:
    """A cheap look that spares the prover an attempt to show k^2 equal to k^3."""
    theirs = features(model)[1]
    return not any(model.context.number(found.get(name, ZERO) - theirs.get(name, ZERO)) for name in "smp")


def _distance(span: Span, start: Expr, end: Expr) -> Fraction | None:
    if start == end:
        return Fraction(0)
    return None if is_endless(start) or is_endless(end) else span.context.number(end - start)


def _unrounded(limit: Expr, rounding: str, claim: Relation) -> Expr:
    """A bound's limits may be any reals, and it is sharper without the rounding that leaves the range as it is."""
    return limit.args[0] if claim.op != "==" and isinstance(limit, Apply) and limit.op == rounding else limit


def _conditions_hold(span: Span, form: Form, values: Mapping[str, Expr]) -> bool:
    whole = (values[name] for name, kind in form.problem.kinds.items() if kind is Kind.INTEGER)
    needs = (substitute(each, values) for each in form.problem.conditions)
    return all(map(span.context.is_whole, whole)) and all(span.context.proves(need, 40) for need in needs)
