"""Replacing a variable by a bound on it, where that can only make a formula larger."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass

from theory.constants.isolation import Decide, isolate, strict_sign
from theory.language.tree import ONE, Apply, Expr, Name, Relation, map_children, relate, substitute


def replaced(expr: Expr, old: Expr, new: Expr) -> Expr:
    return new if expr == old else map_children(expr, lambda child: replaced(child, old, new))


def defining_equations(conditions: Iterable[Relation], names: Set[str]) -> Iterator[tuple[str, Expr]]:
    """Each of the names that stands alone on one side of an equation and not on the other, with that other side."""
    for condition in conditions:
        for name, value in (condition.children, condition.children[::-1]) if condition.op == "==" else ():
            if isinstance(name, Name) and name.name in names - value.names:
                yield name.name, value


def bounds_on(name: str, conditions: Iterable[Relation], decide: Decide) -> Iterator[tuple[Relation, Relation]]:
    """Each condition that bounds the name, and the same with the name alone on the left."""
    for condition in conditions:
        if condition.op != "!=" and name in condition.names and (solved := isolate(condition, name, decide)):
            yield condition, solved


@dataclass(frozen=True)
class Shift:
    """Putting `value` for `name`, where the conditions show that to be a move up (1) or down (-1)."""

    name: str
    value: Expr
    direction: int
    decide: Decide

    def applied(self, expr: Expr) -> Expr:
        return substitute(expr, {self.name: self.value})

    def moves(self, expr: Expr, way: int) -> bool:
        """Whether the formula, where defined, stays defined and is shown not to move against `way`."""
        if self.name not in expr.names:
            return True
        if not isinstance(expr, Apply):
            return not expr.children and self.direction == way
        match expr.op, expr.args:
            case "+" | "min" | "max" | "exp" | "floor" | "ceil" | "tanh" | "atan" | "erf" | "Phi" | "sinh", args:
                return all(self.moves(arg, way) for arg in args)
            case "-", (left, right):
                return self.moves(left, way) and self.moves(right, -way)
            case "neg", (operand,):
                return self.moves(operand, -way)
            case "*", (left, right):
                return self._product_moves(left, right, way)
            case "/", (left, right):
                return self._product_moves(left, right ** (-ONE), way)
            case "sqrt" | "abs", (operand,):
                return self._moves_above_zero(operand, way, ">=")
            case "log" | "log2", (operand,):
                return self._moves_above_zero(operand, way, ">")
            case "^", (base, exponent) if self.name not in exponent.names:
                sign = strict_sign(exponent, self.decide) or self.decide(relate(exponent, ">=", 0))
                return bool(sign) and self._moves_above_zero(base, way * sign, ">=" if sign > 0 else ">")
            case "^", (base, exponent) if self.name not in base.names and self.decide(relate(base, ">", 0)):
                sides = (side for side, op in ((1, ">="), (-1, "<=")) if self.decide(relate(base, op, 1)))
                return any(self.moves(exponent, way * side) for side in sides)
        return False

    def _moves_above_zero(self, expr: Expr, way: int, op: str) -> bool:
        return self.moves(expr, way) and self.decide(relate(expr if way > 0 else self.applied(expr), op, 0))

    def _product_moves(self, left: Expr, right: Expr, way: int) -> bool:
        if self.name in left.names and self.name in right.names:
            return all(self._moves_above_zero(factor, way, ">=") for factor in (left, right))
        fixed, moving = (right, left) if self.name in left.names else (left, right)
        sides = (side for side, op in ((1, ">="), (-1, "<=")) if self.decide(relate(fixed, op, 0)))
        return any(self.moves(moving, way * side) for side in sides)


def raising_shifts(expr: Expr, name: str, conditions: Iterable[Relation], decide: Decide) -> Iterator[Shift]:
    """The bounds on a name that, put in its place, do not make the formula smaller."""
    for _, bound in bounds_on(name, conditions, decide):
        shift = Shift(name, bound.right, -1 if bound.op[0] == ">" else 1, decide)
        if bound.op == "==" or shift.moves(expr, 1):
            yield shift
