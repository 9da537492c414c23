"""Identities that the normal form misses, between sines and cosines, by SymPy.

SymPy is told only that the names are real. It is asked for no sign, limit or integral, and only for rewrites that hold
for all complex values: anything else in the formula, such as a root or a logarithm, is hidden from it as a symbol.
"""

from theory.language.tree import PI, Apply, Expr, Name, Number, map_children, walk
from theory.z3_reading import rational_value

from ..goal import Goal, Proof
from ..prover import Prover

WAVES = ("sin", "cos")
LARGEST = 150
LARGEST_NUMBER = 24


def by_sympy(goal: Goal, prover: Prover) -> Proof | None:
    if goal.relation.op != "==":
        return None
    algebra = prover.algebra(goal)
    for factor, _ in algebra.signs.factorise(algebra.gap(goal.relation)).factors:
        waves = [term for term in walk(factor.expr) if isinstance(term, Apply) and term.op in WAVES]
        numbers = [abs(part.value) for wave in waves for part in walk(wave) if isinstance(part, Number)]
        if waves and factor.expr.size <= LARGEST and all(number <= LARGEST_NUMBER for number in numbers):
            prover.spend(factor.expr.size)
            if _vanishes(factor.expr):
                return Proof("SymPy", (f"{goal.relation} by writing sin and cos as exponentials",))
    return None


def _vanishes(expr: Expr) -> bool:
    import sympy

    from theory.symbolic import Untranslatable, to_sympy

    try:
        return sympy.expand(to_sympy(_polynomial_in_waves(expr)).rewrite((sympy.sin, sympy.cos), sympy.exp)) == 0
    except Untranslatable:
        return False


def _polynomial_in_waves(expr: Expr) -> Expr:
    if isinstance(expr, Apply):
        last = rational_value(expr.args[-1])
        whole_power = expr.op == "^" and last is not None and last.denominator == 1 and 0 < last <= LARGEST_NUMBER
        if expr.op in ("+", "-", "*", "neg", *WAVES) or whole_power or (expr.op == "/" and last):
            return map_children(expr, _polynomial_in_waves)
    return expr if isinstance(expr, Number) or expr == PI else Name(str(expr))
