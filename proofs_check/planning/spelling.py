"""Telling that two instances have the same argument, though a substitution left it spelled differently.

>>> from theory.language.parser import parse_expression as read
>>> [unspelled(read(text)) == unspelled(read("t/4")) for text in ("(t/2)/2", "0.25*(t - 1 + 1)", "t/4 + 1")]
[True, True, False]
"""

from collections.abc import Hashable
from fractions import Fraction

from theory.language.tree import ONE, Apply, Expr, Number


def unspelled(expr: Expr) -> Hashable:
    """Equal only for formulas that are equal. It sees through sums and rational multiples, and nothing else."""
    return frozenset((term, factor) for term, factor in _terms(expr).items() if factor or term != ONE)


def _terms(expr: Expr) -> dict[Hashable, Fraction]:
    if isinstance(expr, Number):
        return {ONE: expr.value}
    if not isinstance(expr, Apply):
        return {expr: Fraction(1)}
    parts = [_terms(each) for each in expr.args]
    first, last = (part[ONE] if part.keys() == {ONE} else None for part in (parts[0], parts[-1]))
    match expr.op:
        case "+" | "-":
            added = _scaled(parts[1], Fraction(1 if expr.op == "+" else -1))
            return parts[0] | {term: factor + parts[0].get(term, 0) for term, factor in added.items()}
        case "neg":
            return _scaled(parts[0], Fraction(-1))
        case "*" if first is not None:
            return _scaled(parts[1], first)
        case "*" if last is not None:
            return _scaled(parts[0], last)
        case "/" if last:
            return _scaled(parts[0], 1 / last)
    return {(expr.op, *(frozenset(part.items()) for part in parts)): Fraction(1)}


def _scaled(terms: dict[Hashable, Fraction], by: Fraction) -> dict[Hashable, Fraction]:
    return {term: factor * by for term, factor in terms.items()}
