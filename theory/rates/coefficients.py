"""The sign of a formula in the parameters, within one cell."""

from theory.language.tree import PI, Apply, E, Expr
from theory.rates.cells import Cell
from theory.rates.expansion import HALF
from theory.rates.links import UnreadableError


def constant_sign(cell: Cell, expr: Expr) -> int:
    """It goes by structure first, to keep irrational symbols out of the region."""
    match expr:
        case Apply("*" | "/" as op, (left, right)) if (second := constant_sign(cell, right)) or op == "*":
            return constant_sign(cell, left) * second
        case Apply("^" | "sqrt", (base, *power)):
            if (sign := constant_sign(cell, base)) > 0:
                return 1
            exponent = cell.read(power[0] if power else HALF)
            if not sign and cell.sign(exponent) >= 0:
                return 1 - cell.sign(exponent)
            if not sign or exponent.whole is None:
                raise UnreadableError(expr, "it can be undefined; add a condition that rules that out")
        case Apply("log" | "log2", (argument,)):
            if constant_sign(cell, argument) <= 0:
                raise UnreadableError(expr, "it can be undefined; add a condition that rules that out")
            return cell.sign(cell.read(argument - 1))
        case Apply("+" | "min" | "max", args) if all(_plainly_positive(cell, arg) for arg in args):
            return 1
        case _ if expr in (E, PI) or (isinstance(expr, Apply) and expr.op == "exp"):
            return 1
    return cell.sign(cell.read(expr))


def _plainly_positive(cell: Cell, expr: Expr) -> bool:
    """Asked on a copy of the cell, so that a term's sign does not split it unless the answer is used."""
    before = dict(cell.cube)
    if not (positive := constant_sign(cell, expr) > 0):
        cell.cube = before
    return positive
