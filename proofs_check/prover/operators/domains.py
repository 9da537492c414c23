"""What an operation on vectors or matrices needs of its operands, once they have values."""

from __future__ import annotations

from proofs_check.prover.goal import Proof
from proofs_check.prover.operators.relations import invertible
from proofs_check.prover.operators.setting import EVIDENT, Setting, whole
from proofs_check.prover.prover import every
from theory.language.problem import DIM
from theory.language.tree import INFINITY, Apply, Expr, Name, Node, Relation, relate


def has_needs(node: Node) -> bool:
    if isinstance(node, Relation):
        return node.op not in ("==", "!=")
    if isinstance(node, Apply) and node.op == "norm":
        return node.args[1:] not in ((), (INFINITY,))
    return isinstance(node, Apply) and node.op in ("inv", "sqrt", "log", "exp", "^", "/", "index")


def needs_met(setting: Setting, node: Apply | Relation) -> Proof | None:
    operands = [setting.prepared(child) for child in node.children]
    first, last = operands[0], operands[-1]
    match node.op:
        case "inv":
            return invertible(setting, first)
        case "sqrt" | "log":
            return setting.holds(relate(first, ">=" if node.op == "sqrt" else ">", 0))
        case "^":
            return _power(setting, first, last)
        case "/" | "norm":
            return setting.holds(relate(last, "!=" if node.op == "/" else ">", 0))
        case "index":
            needs = [whole(last), relate(1, "<=", last), relate(last, "<=", Name(DIM))]
            return EVIDENT if every(map(setting.holds, needs)) else None
    return EVIDENT if all(map(setting.is_symmetric, operands)) else None


def _power(setting: Setting, base: Expr, exponent: Expr) -> Proof | None:
    number = setting.ratio(exponent).number
    is_whole = number.denominator == 1 if number is not None else setting.ask(whole(exponent)) is not None
    if setting.has_sign(exponent, ">="):
        return EVIDENT if is_whole else setting.holds(relate(base, ">=", 0))
    return invertible(setting, base) if is_whole else setting.holds(relate(base, ">", 0))
