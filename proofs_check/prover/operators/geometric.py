"""Geometric sums of matrices, such as the Neumann series."""

from __future__ import annotations

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import times
from proofs_check.prover.operators.forms import MINUS_ONE, base_and_exponent, product_of
from proofs_check.prover.operators.setting import Setting, by_rule, whole
from theory.language.functions import MATRIX
from theory.language.tree import INFINITY, Binder, Expr, call, has_binder, relate, substitute


def geometric_value(setting: Setting, binder: Binder) -> tuple[Expr, Proof] | None:
    """The value of a sum of U*X^k*V from a whole k >= 0, whose terms are defined. An infinite one then converges."""
    index, first = setting.fresh(binder.variable), setting.prepared(binder.lower)
    if has_binder(binder.body):  # the name that an inner sum is given would hide its use of the index
        return None
    coefficient, factors = setting.factors(setting.prepared(substitute(binder.body, {binder.variable: index})))
    moving = [at for at, factor in enumerate(factors) if index.name in factor.names]
    if len(moving) != 1 or index.name in coefficient.names:
        return None
    at = moving[0]
    ratio, exponent = base_and_exponent(factors[at])
    if exponent != index or index.name in ratio.names or setting.shape(ratio) != MATRIX:
        return None
    if not setting.ask(whole(first)) or not setting.has_sign(first, ">="):
        return None
    head = setting.power(ratio, first)
    if binder.upper == INFINITY:
        needs = [relate(call("norm", ratio), "<", 1)]
    else:
        last = setting.prepared(binder.upper)
        # With a term in the sum, its factors are defined.
        needs = [whole(last), relate(first, "<=", last)]
        if not all(map(setting.ask, needs)):
            return None
        needs, head = [relate(call("det", 1 - ratio), "!=", 0)], head - ratio ** (last + 1)
    if (proof := setting.holds(needs[0])) is None:
        return None
    value = times(coefficient, product_of([*factors[:at], head, (1 - ratio) ** MINUS_ONE, *factors[at + 1 :]]))
    return value, by_rule("Neumann series", relate(binder, "==", value), proof)
