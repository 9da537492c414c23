"""What a set of scalar conditions says, at a glance, about the range of any formula."""

from __future__ import annotations

from functools import lru_cache

from theory.language.problem import Kind, Kinds
from theory.language.tree import MIRRORED, ZERO, Apply, Constant, Expr, Name, Number, Relation
from theory.z3_reading import rational_value

from . import ranges
from .ranges import NON_NEGATIVE, POSITIVE, REALS, Range

PASSES = 4
_BESIDE_ZERO = {
    "<": ranges.negate(POSITIVE),
    "<=": ranges.negate(NON_NEGATIVE),
    "==": ranges.point(0),
    ">=": NON_NEGATIVE,
    ">": POSITIVE,
}


class Region:
    """The points at which every condition is defined and true. `is_empty` is only set when there are certainly none."""

    def __init__(self, conditions: tuple[Relation, ...], integers: frozenset[str]) -> None:
        self.conditions, self.integers = conditions, integers
        self.facts = list(conditions)  # the conditions, and whatever has been shown to follow from them
        self.is_empty = False
        self._known: dict[Expr, Range] = {}
        self._ranges: dict[Expr, Range] = {}
        self._changed = False

    @staticmethod
    def of(conditions: tuple[Relation, ...], kinds: Kinds) -> Region:
        """A region that has taken in its conditions, and has learnt nothing else."""
        region = Region(conditions, integers_among(kinds))
        narrowed = Region._narrowed(conditions, region.integers)
        region.is_empty, region._known = narrowed.is_empty, dict(narrowed._known)
        return region

    @staticmethod
    @lru_cache(maxsize=512)
    def _narrowed(conditions: tuple[Relation, ...], integers: frozenset[str]) -> Region:
        region = Region(conditions, integers)
        # Most conditions are bounds, and no later pass can get more out of those.
        for bound in filter(is_bound, conditions):
            region._absorb_bound(bound)
        related = [each for each in conditions if not is_bound(each)]
        for _ in range(PASSES):
            region._changed = False
            for condition in related:
                region._absorb(condition)
            region._ranges.clear()
            if region.is_empty or not region._changed:
                break
        return region

    def range(self, expr: Expr) -> Range:
        """Holds the formula's value at every point of the region where it is defined."""
        found = self._ranges.get(expr)
        if found is None:
            found = self._forward(expr)
            if (known := self._known.get(expr)) is not None:
                found = ranges.meet(found, known)
            if found.is_empty:
                found = REALS
            self._ranges[expr] = found
        return found

    def shows(self, relation: Relation) -> bool:
        """Whether ranges alone show the relation, wherever its sides are defined."""
        if self.is_empty or relation in self.facts:
            return True
        if relation.left == Apply("floor", (relation.right,)) and relation.op == "==":
            return self.is_integer(relation.right)
        if relation.left == relation.right:
            return relation.op in ("<=", ">=", "==")
        return self.range(_difference(relation)).compares(relation.op)

    def learn(self, relation: Relation) -> None:
        """Record a relation that has been shown defined and true on the whole region."""
        if not self.shows(relation):
            self.facts.append(relation)
            self._absorb(relation)
            self._ranges.clear()

    def is_integer(self, expr: Expr) -> bool:
        match expr:
            case Name(name):
                return name in self.integers
            case Apply("floor" | "ceil", _):
                return True
            case Apply("+" | "-" | "*" | "neg" | "abs" | "min" | "max" | "binomial", args) if expr.names:
                return all(map(self.is_integer, args))
            case Apply("^" | "factorial", args):
                return all(map(self.is_integer, args)) and self.range(args[-1]).low >= 0
        value = None if expr.names else rational_value(expr)
        return value is not None and value.denominator == 1

    def _forward(self, expr: Expr) -> Range:
        match expr:
            case Number(value):
                return ranges.point(value)
            case Constant(name):
                return ranges.constant(name)
            case Apply("*", (left, right)) if left == right:
                return ranges.power(self.range(left), ranges.point(2))
            case Apply(op, args):
                return ranges.apply(op, [self.range(arg) for arg in args])
        return REALS

    def _absorb_bound(self, bound: Relation) -> None:
        if isinstance(bound.left, Number):
            bound = Relation(MIRRORED[bound.op], bound.right, bound.left)
        self._record(bound.left, ranges.add(self.range(bound.right), _BESIDE_ZERO[bound.op]))

    def _absorb(self, relation: Relation) -> None:
        relation = relation.ascending()
        left, right = relation.children
        gap = _difference(relation)
        if relation.op == "!=":
            found = self.range(gap)
            self.is_empty |= found.compares("==")
            if found.low >= 0 or found.high <= 0:
                self._narrow(gap, POSITIVE if found.low >= 0 else ranges.negate(POSITIVE))
            return
        allowed = _BESIDE_ZERO[relation.op]
        self._narrow(gap, allowed)
        if left.names and right.names:
            self._record(right - left, ranges.negate(allowed))
            if self.range(left).is_positive:
                self._record(left / right, ranges.add(allowed, ranges.point(1)))
                self._record(right / left, ranges.subtract(ranges.point(1), allowed))

    def _record(self, expr: Expr, allowed: Range) -> Range:
        before = self.range(expr)
        after = ranges.meet(before, allowed)
        if self.is_integer(expr):
            after = ranges.integers_in(after)
        if after.is_empty:
            self.is_empty = True
            return before
        if after != before:
            self._known[expr] = self._ranges[expr] = after
            self._changed |= isinstance(expr, Name)
        return after

    def _narrow(self, expr: Expr, allowed: Range) -> None:
        """`expr` is defined and lies in `allowed` at every point of the region: pass that on to its operands."""
        value = self._record(expr, allowed)
        if isinstance(expr, Apply) and expr.names:
            for operand, implied in zip(expr.args, self._operands(expr, value), strict=False):
                if operand.names:
                    self._narrow(operand, implied)

    def _operands(self, expr: Apply, value: Range) -> list[Range]:
        first, last = self.range(expr.args[0]), self.range(expr.args[-1])
        match expr.op:
            case "+":
                return [ranges.subtract(value, last), ranges.subtract(value, first)]
            case "-":
                return [ranges.add(value, last), ranges.subtract(first, value)]
            case "neg":
                return [ranges.negate(value)]
            case "*":
                return [_factor(value, last), _factor(value, first)]
            case "/":
                divisor = POSITIVE if last.low >= 0 else _factor(first, value)
                return [ranges.multiply(value, last), ranges.meet(divisor, _factor(first, value))]
            case "log":
                return [ranges.apply("exp", [value])]
            case "exp":
                return [ranges.apply("log", [value])]
            case "sqrt":
                return [ranges.power(ranges.meet(value, NON_NEGATIVE), ranges.point(2))]
            case "abs":
                return [ranges.hull(value, ranges.negate(value))]
            case "min":
                return [ranges.add(value, NON_NEGATIVE)] * len(expr.args)
            case "max":
                return [ranges.subtract(value, NON_NEGATIVE)] * len(expr.args)
            case "^" if power := rational_value(expr.args[1]):
                size = ranges.power(ranges.absolute(value), ranges.point(1 / power))
                return [size if power.denominator > 1 or first.low >= 0 else ranges.hull(size, ranges.negate(size))]
        return [REALS] * len(expr.args)


def integers_among(kinds: Kinds) -> frozenset[str]:
    return frozenset(name for name, kind in kinds.items() if kind is Kind.INTEGER)


def is_bound(condition: Relation) -> bool:
    """Whether it compares a name with a number, so that the name's range says all that it does."""
    return condition.op != "!=" and {type(condition.left), type(condition.right)} == {Name, Number}


def _factor(product: Range, other: Range) -> Range:
    """Where one factor lies, given the product and the other factor."""
    return ranges.divide(product, other) if other.compares("!=") or product.compares("!=") else REALS


def _difference(relation: Relation) -> Expr:
    return relation.left if relation.right == ZERO else relation.left - relation.right
