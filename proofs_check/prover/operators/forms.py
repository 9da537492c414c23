"""Matrix and vector formulas as products of factors and as sums of terms.

A tidy formula writes `sqrt` and `inv` of a matrix as powers, and has `transpose` only around a name. It has the value
of the formula that it came from, wherever that is defined. Sums and integrals are left as they are.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce

from proofs_check.prover.linear_form import negative, times
from proofs_check.prover.operators.coefficients import MEASURES, Coefficients
from theory.language.functions import MATRIX, SCALAR, VECTOR
from theory.language.problem import Kind, Kinds
from theory.language.shapes import shape_of
from theory.language.tree import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Expr,
    Name,
    Node,
    Number,
    Relation,
    Tree,
    call,
    map_children,
)

IDENTITY = Name("𝟙")  # no claim can hold this name
HALF, MINUS_ONE, TWO = Number(Fraction(1, 2)), Number(Fraction(-1)), Number(Fraction(2))
_STAND_INS = {VECTOR: Kind.VECTOR, MATRIX: Kind.MATRIX}


def is_term(expr: Expr) -> bool:
    """Whether this is a scalar measured from vectors or matrices, such as a norm."""
    return isinstance(expr, Apply) and expr.op in MEASURES


def terms_in(node: Node) -> Iterator[Apply]:
    """The outermost terms."""
    return filter(is_term, outside_terms(node))


def outside_terms(node: Node) -> Iterator[Apply]:
    """The operations that are in no term, sum or integral, and the outermost terms themselves."""
    if isinstance(node, Apply):
        yield node
    if isinstance(node, Relation) or (isinstance(node, Apply) and not is_term(node)):
        for child in node.children:
            yield from outside_terms(child)


def base_and_exponent(factor: Expr) -> tuple[Expr, Expr]:
    return (factor.args[0], factor.args[1]) if isinstance(factor, Apply) and factor.op == "^" else (factor, ONE)


def product_of(factors: Sequence[Expr]) -> Expr:
    return reduce(Expr.__mul__, factors) if factors else IDENTITY


def summands(expr: Expr) -> list[Expr]:
    match expr:
        case Apply("+", (left, right)):
            return summands(left) + summands(right)
        case Apply("-", (left, right)):
            return summands(left) + summands(-right)
        case Apply("neg", (operand,)):
            return [negative(each) for each in summands(operand)]
    return [expr]


@cache
def _shape_of_operation(op: str, *shapes: str) -> str:
    """Stand-ins for the operands keep `shape_of` from reading a whole tree again."""
    return shape_of(Apply(op, tuple(map(Name, shapes))), _STAND_INS)


class Forms:
    def __init__(self, kinds: Kinds) -> None:
        self.kinds = {**kinds, IDENTITY.name: Kind.PD}
        self.coefficients = Coefficients()
        self.terms: dict[str, Expr] = {}  # the term that each new real variable stands for
        self._shapes: dict[Expr, str] = {INFINITY: SCALAR}
        self._tidied: dict[Expr, Expr] = {}
        self._factors: dict[Expr, tuple[Expr, tuple[Expr, ...]]] = {}

    def shape(self, expr: Expr) -> str:
        if expr not in self._shapes:
            self._shapes[expr] = (
                _shape_of_operation(expr.op, *map(self.shape, expr.args))
                if isinstance(expr, Apply)
                else shape_of(expr, self.kinds)
            )
        return self._shapes[expr]

    def has_kind(self, expr: Expr, kind: Kind) -> bool:
        return isinstance(expr, Name) and self.kinds.get(expr.name, Kind.REAL).implies(kind)

    def operands(self, node: Node) -> list[str]:
        """The vectors and matrices that a formula names."""
        return sorted(name for name in node.names - {IDENTITY.name} if self.shape(Name(name)) != SCALAR)

    def terms_within(self, node: Node) -> tuple[Apply, ...]:
        """The terms of a formula, those that a variable stands for included."""
        named = (self.terms[name] for name in sorted(node.names & self.terms.keys()))
        return tuple(term for each in (node, *named) for term in terms_in(each))

    def as_matrix(self, expr: Expr) -> Expr:
        return times(expr, IDENTITY) if self.shape(expr) == SCALAR else expr

    def tidy(self, tree: Tree) -> Tree:
        return map_children(tree, self._tidied_once) if isinstance(tree, Relation) else self._tidied_once(tree)

    def _tidied_once(self, expr: Expr) -> Expr:
        if not isinstance(expr, Apply):
            return expr
        if expr not in self._tidied:
            self._tidied[expr] = self._tidy(Apply(expr.op, tuple(map(self._tidied_once, expr.args))))
        return self._tidied[expr]

    def power(self, base: Expr, exponent: Expr) -> Expr:
        ratio = self.coefficients.ratio(exponent)
        exponent = exponent if ratio.number is None else Number(ratio.number)
        if exponent == ZERO or base == IDENTITY:
            return IDENTITY
        return base if exponent == ONE else base**exponent

    def inverse(self, matrix: Expr) -> Expr:
        """For a matrix that is known to be invertible, and so has invertible factors."""
        coefficient, factors = self.factors(matrix)
        inverses = [self.power(base, negative(exponent)) for base, exponent in map(base_and_exponent, factors)]
        return times(coefficient if coefficient == ONE else 1 / coefficient, product_of(inverses[::-1]))

    def transposed(self, matrix: Expr) -> Expr:
        if self.shape(matrix) != MATRIX or self.has_kind(matrix, Kind.SYMMETRIC):
            return matrix
        match matrix:
            case Apply("transpose", (operand,)):
                return operand
            case Apply("*" | "outer" as op, (left, right)):
                return call(op, self.transposed(right), self.transposed(left))
            case Apply():
                return map_children(matrix, self.transposed)
        return call("transpose", matrix)

    def factors(self, expr: Expr) -> tuple[Expr, tuple[Expr, ...]]:
        """A scalar, and the matrices and the vector that it multiplies. Neighbouring powers of one base are merged."""
        if expr not in self._factors:
            self._factors[expr] = (expr, ()) if self.shape(expr) == SCALAR else self._split(expr)
        return self._factors[expr]

    def bare(self, expr: Expr) -> Expr:
        """A product without its scalar factors. What is left has the coefficient 1."""
        return product_of(self.factors(expr)[1])

    def merged(self, factors: Sequence[Expr]) -> Expr:
        """Their product, with its scalars in front and neighbouring powers of one base merged."""
        coefficient, merged = self.factors(product_of(factors))
        return times(coefficient, product_of(merged))

    def _split(self, expr: Expr) -> tuple[Expr, tuple[Expr, ...]]:
        match expr:
            case Apply("neg", (operand,)):
                coefficient, factors = self.factors(operand)
                return negative(coefficient), factors
            case Apply("/", (above, below)):
                coefficient, factors = self.factors(above)
                return coefficient / below, factors
            case Apply("*", (left, right)):
                (a, first), (b, second) = self.factors(left), self.factors(right)
                c, factors = self._joined(first, second)
                return times(times(a, b), c), factors
        return ONE, () if expr == IDENTITY else (expr,)

    def _joined(self, first: tuple[Expr, ...], second: tuple[Expr, ...]) -> tuple[Expr, tuple[Expr, ...]]:
        if first and second:
            (base, p), (other, q) = base_and_exponent(first[-1]), base_and_exponent(second[0])
            if base == other:
                # It is read again, since a merged power may be a product: sqrt(2*A)*sqrt(2*A) is 2*A.
                return self.factors(product_of([*first[:-1], self.power(base, p + q), *second[1:]]))
        return ONE, first + second

    def _tidy(self, expr: Apply) -> Expr:
        first = expr.args[0]
        if self.shape(first) == SCALAR:
            return expr
        match expr.op:
            case "inv":
                return self.inverse(first)
            case "sqrt":
                return self.power(first, HALF)
            case "^":
                return self.power(first, expr.args[1])
            case "transpose":
                return self.transposed(first)
            case "norm" if expr.args[1:] == (TWO,):
                return call("norm", first)
        return expr
