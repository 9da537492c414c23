"""When a sum or an integral has a value: its body is defined on the range, and it converges at each improper end."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.prover import opaque
from proofs_check.prover.series.bounds import larger_bodies
from proofs_check.prover.series.continuity import is_continuous
from proofs_check.prover.series.factors import (
    MINUS_ONE,
    Factor,
    factors_of,
    features,
    multiplied,
    powers_in,
    terms_of,
)
from proofs_check.prover.series.operator_sums import with_constants_named
from proofs_check.prover.series.spans import Context, Span, is_endless
from proofs_check.prover.series.values import value_of
from theory.language.problem import Kind
from theory.language.tree import INFINITY, ONE, ZERO, Apply, E, Expr, call, relate

_BOUNDED = ("sin", "cos", "tanh", "atan", "erf", "Phi")


def has_value(span: Span) -> bool:
    """For limits that are defined."""
    if span.is_sum:
        return span.inside().defines(span.body) and (
            span.is_finite or _converges_at(span, True) or bool(value_of(span)) or _is_dominated(span)
        )
    if span.is_in_order:
        return _is_integrable(span)
    if not span.is_finite:
        return _is_integrable(span.between(span.upper, span.lower)) if span.lower != span.upper else False
    forwards, backwards = (span.context.assuming(relate(span.lower, op, span.upper)) for op in ("<=", ">="))
    reversed_ = replace(span, context=backwards, lower=span.upper, upper=span.lower)
    return _is_integrable(reversed_) and (
        span.context.shows(span.lower, ">=", span.upper) or _is_integrable(replace(span, context=forwards))
    )


def _is_dominated(span: Span) -> bool:
    """The comparison test."""
    return any(
        _converges_at(span.of_body(larger), True) and span.inside().proves(relate(call("abs", span.body), "<=", larger))
        for larger in larger_bodies(span)
    )


def _is_integrable(span: Span) -> bool:
    if not is_continuous(span, span.body):
        return False
    improper = [
        upper
        for upper, end in ((False, span.lower), (True, span.upper))
        if is_endless(end) or not is_continuous(span, span.body, (not upper, upper))
    ]
    if span.is_finite and improper:
        span = replace(span, context=span.context.assuming(relate(span.lower, "<", span.upper)))  # else it is 0
    return all(_converges_at(span, upper) for upper in improper) or value_of(span) is not None


def _converges_at(span: Span, upper: bool) -> bool:
    """Each end is moved to infinity, where absolute convergence is a matter of decay."""
    end, x = span.upper if upper else span.lower, span.variable
    if is_endless(end):
        term = span.body if upper else span.at(-x)
    else:
        term = span.at(end - 1 / x if upper else end + 1 / x) / x**2
    return _decays(span, term) or (span.simpler is not None and _converges_at(span.simpler, upper))


def _decays(span: Span, term: Expr) -> bool:
    """The term is O(x^(-p)) for some p > 1, or O(1/(x*log(x)^(3/2))). It is defined for all large x."""
    term = with_constants_named(term, span.variable.names, {})
    if not opaque.is_plain(term, span.context.goal.kinds):
        return False
    context, factors = _majorant(span, _exact_factors(span, term))
    for at, (base, power) in enumerate(factors):
        if isinstance(base, Apply) and base.op in ("min", "max") and power == ONE:
            others = multiplied(factors[:at] + factors[at + 1 :])
            branches = (_decays(replace(span, context=context), arg * others) for arg in base.args)
            is_least = base.op == "min" and span.upper == INFINITY and span.inside().shows(base, ">=", 0)
            return any(branches) if is_least and term == span.body else all(branches)
    size, x = multiplied(factors), span.variable
    far = context.assuming(relate(x, ">", 1), **{x.name: Kind.REAL})

    def limit(expr: Expr) -> Expr | None:
        return context.prover.limit(expr, x.name, INFINITY, False, context.goal)

    if _is_real_function(span, context, factors):
        weights = [x**2, x * call("log", x) ** (ONE + ONE / 2)]
        if (order := _order(span, factors)) is not None and context.proves(relate(order, "<", -1), 40):
            weights.insert(0, x ** far.simplified((1 - order) / 2))
        if any((found := limit(size * weight)) is not None and not is_endless(found) for weight in weights):
            return True
    if _is_stretched_exponential(span.of_body(size), far):
        return True
    terms = terms_of(span, term)
    return len(terms) > 1 and all(_decays(span, each) for each in terms)


def _is_stretched_exponential(span: Span, far: Context) -> bool:
    """exp(-a*x^p) outruns every power of x, however small a and p are."""
    (constant, found), x = features(span), span.variable
    if not {"a", "p"} <= found.keys() <= {"a", "p", "s"} or any(map(span.varies, (constant, *found.values()))):
        return False
    model = constant * x ** found.get("s", ZERO) * call("exp", -found["a"] * x ** found["p"])
    return all(span.context.shows(found[name], ">", 0) for name in "ap") and far.shows(span.body, "==", model)


def _exact_factors(span: Span, term: Expr) -> list[Factor]:
    """Factors whose sizes multiply to the term's, with constants left out. Only whole powers are distributed."""
    match term if span.varies(term) else None:
        case None:
            return []
        case Apply("*", (left, right)):
            return _exact_factors(span, left) + _exact_factors(span, right)
        case Apply("/", (above, below)):
            return _exact_factors(span, above) + [
                (base, -power if power != ONE else MINUS_ONE) for base, power in _exact_factors(span, below)
            ]
        case Apply("neg" | "abs", (operand,)):
            return _exact_factors(span, operand)
        case Apply("^", (base, exponent)):
            return [(base, exponent)]
    return [(term, ONE)]


def _majorant(span: Span, factors: list[Factor]) -> tuple[Context, list[Factor]]:
    """Factors whose product is, for large x, at least a constant times the size of theirs."""
    context, x = span.context, span.variable
    kept = [each for each in factors if not _is_bounded(span, *each)]
    geometric = [each for each in kept if _geometric_rate(span, each) is not None]
    if span.is_sum and (factorials := [each for each in kept if _is_reciprocal_factorial(span, *each)]):
        # A factorial outgrows every geometric sequence.
        return context, [*(each for each in kept if each not in geometric + factorials), (E, -x)]
    for base, power in geometric:
        rate = _geometric_rate(span, (base, power)) or ZERO
        if not context.shows(base, ">", 0) and context.shows(rate, ">", 0) and context.shows(call("abs", base), "<", 1):
            # Some positive ratio below 1 is at least as large as this one's size.
            ratio = context.fresh("ratio", span.binder, x)
            context = context.assuming(relate(ratio, ">", 0), relate(ratio, "<", 1))
            kept[kept.index((base, power))] = ratio, power
    return context, kept


def _is_bounded(span: Span, base: Expr, power: Expr) -> bool:
    if not span.varies(base):
        return span.context.number(base) == -1
    return (
        isinstance(base, Apply)
        and base.op in _BOUNDED
        and not span.varies(power)
        and span.context.shows(power, ">=", 0)
    )


def _geometric_rate(span: Span, factor: Factor) -> Expr | None:
    return None if span.varies(factor[0]) else _rate(span, factor[1])


def _rate(span: Span, expr: Expr) -> Expr | None:
    """The slope of a formula that is shown to be affine in the variable."""
    line = powers_in(span, expr)
    if line is None or not line.keys() <= {ZERO, ONE}:
        return None
    rate = line.get(ONE, ZERO)
    return rate if span.context.shows(expr, "==", rate * span.variable + line.get(ZERO, ZERO)) else None


def _is_reciprocal_factorial(span: Span, base: Expr, power: Expr) -> bool:
    if not isinstance(base, Apply) or base.op not in ("factorial", "Gamma") or span.varies(power):
        return False
    rate = _rate(span, base.args[0])
    return rate is not None and span.context.shows(rate, ">", 0) and span.context.shows(power, "<", 0)


def _is_real_function(span: Span, context: Context, factors: list[Factor]) -> bool:
    """Limits are taken along the reals, so a sum's term must be defined between the integers too."""
    if not span.is_sum:
        return True
    line = replace(span, context=context, op="integral", lower=span.moved(span.lower, 1))
    return line.inside().defines(multiplied(factors))


def _order(span: Span, factors: list[Factor]) -> Expr | None:
    """A guess at the power of the variable that the product grows like."""
    total: Expr = ZERO
    for base, power in factors_of(span, multiplied(factors)):
        if span.varies(power) or not span.varies(base) or (isinstance(base, Apply) and base.op in ("log", *_BOUNDED)):
            continue
        if base == span.variable:
            total += power
        elif len(terms := terms_of(span, base)) > 1:
            orders = [_order(span, [(term, ONE)]) or ZERO for term in terms]
            total += power * next((a for a in orders if all(span.context.shows(a, ">=", b) for b in orders)), ZERO)
    return span.context.simplified(total)
