"""Tidy formulas as elements of the algebra, and scalar formulas with their terms replaced by real variables.

A variable is named by the text of the term that it stands for, so a scalar proof still reads as one about operators.
Terms that are equal by linearity, homogeneity, transposition, rotation of a trace or multiplicativity share variables.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from weakref import proxy

from proofs_check.prover.linear_form import sum_of, times
from proofs_check.prover.operators.coefficients import UNIT, Ratio, TooLargeError, content, magnitude
from proofs_check.prover.operators.forms import IDENTITY, Forms, base_and_exponent, is_term, product_of
from proofs_check.prover.operators.words import (
    COLUMN,
    ROW,
    SQUARE,
    SYMMETRIC,
    TRANSPOSED,
    Algebra,
    Element,
    Word,
    difference,
    key_of,
    scaled,
    total,
)
from theory.language.functions import MATRIX, SCALAR, VECTOR
from theory.language.problem import DIM, Kind, Kinds
from theory.language.tree import ONE, ZERO, Apply, Binder, Expr, Name, Relation, Tree, call, map_children

_NOTHING = Ratio.of(0)


class Reading(Forms):
    def __init__(self, kinds: Kinds, nonzero: Callable[[Expr], bool]) -> None:
        super().__init__(kinds)
        this = proxy(self)  # so that no cycle outlives the goal
        self.algebra = Algebra(
            lambda word: this._inner(word), lambda ratio: bool(ratio.number) or nonzero(this.scalar_formula(ratio))
        )
        self._names: dict[tuple, Name] = {}
        self._elements: dict[Expr, Element] = {}
        self._scalars: dict[Expr, Expr] = {}

    def assume_equal(self, left: Expr, right: Expr) -> None:
        self.algebra.assume_zero(difference(self.element(left), self.element(right)))
        self._elements.clear()
        self._scalars.clear()

    def ratio(self, scalar: Expr) -> Ratio:
        return self.coefficients.ratio(self.scalarised(scalar))

    def scalar_formula(self, ratio: Ratio) -> Expr:
        return self.coefficients.formula(ratio)

    def element(self, expr: Expr) -> Element:
        if expr not in self._elements:
            self._elements[expr] = self._element(expr)
        return self._elements[expr]

    def equal(self, left: Expr, right: Expr) -> bool:
        return left == right or not difference(self.element(left), self.element(right))

    def formula(self, element: Element) -> Expr:
        """A non-zero element that is a matrix or a column."""
        words = sorted(element, key=self.algebra.size, reverse=True)
        parts = [(self.scalar_formula(element[word]), word) for word in words]
        return sum_of(
            [times(scalar, self._word(word)) if word or len(words) == 1 else scalar for scalar, word in parts]
        )

    def scalarised(self, tree: Tree) -> Tree:
        if isinstance(tree, Relation):
            return map_children(tree, self.scalarised)
        if tree not in self._scalars:
            self._scalars[tree] = self._scalarised(tree)
        return self._scalars[tree]

    def variables(self, term: Expr) -> frozenset[str]:
        return frozenset(self.scalarised(term).names & self.terms.keys())

    def squared(self, norm: Apply) -> Expr:
        """The square of a Euclidean or Hilbert-Schmidt norm, as an inner product or a trace."""
        operand = norm.args[0]
        if norm.op == "hsnorm":
            return call("trace", self.transposed(operand) * operand)
        return call("dot", operand, operand)

    def is_euclidean(self, term: Expr) -> bool:
        match term:
            case Apply("norm", (operand,)):
                return self.shape(operand) == VECTOR
        return isinstance(term, Apply) and term.op == "hsnorm"

    def _element(self, expr: Expr) -> Element:
        algebra = self.algebra
        if expr == IDENTITY:
            return {(): UNIT}
        if self.shape(expr) == SCALAR:
            return scaled(self.ratio(expr), {(): UNIT})
        match expr:
            case Name(name):
                square = SYMMETRIC if self.has_kind(expr, Kind.SYMMETRIC) else SQUARE
                return algebra.variable(name, square if self.shape(expr) == MATRIX else COLUMN)
            case Apply("+", args):
                return total(map(self.element, args))
            case Apply("-", (left, right)):
                return difference(self.element(left), self.element(right))
            case Apply("neg", (operand,)):
                return scaled(-UNIT, self.element(operand))
            case Apply("*", args):
                return algebra.multiply(*map(self.element, args))
            case Apply("/", (above, below)):
                return scaled(UNIT / self.ratio(below), self.element(above))
            case Apply("transpose", (operand,)):
                return algebra.transpose(self.element(operand))
            case Apply("outer", (left, right)):
                return algebra.multiply(self.element(left), algebra.transpose(self.element(right)))
            case Apply("^" | "exp" | "log" as op, (operand, *exponent)):
                base = self.element(operand)
                if not base.keys() - {()}:
                    return self.element(call(op, self.scalar_formula(base.get((), _NOTHING)), *exponent))
                return algebra.power(base, self.ratio(*exponent)) if exponent else algebra.function(op, base)
        raise TooLargeError  # a sum of matrices

    def _word(self, word: Word) -> Expr:
        factors: list[Expr] = []
        for at in word:
            letter = self.algebra.letters[at]
            if letter.role == ROW:
                factors[-1] = call("outer", factors[-1], Name(letter.name))
            elif letter.name:
                factors.append(call("transpose", Name(letter.name)) if letter.role == TRANSPOSED else Name(letter.name))
            elif letter.role == "^":
                factors.append(self.formula(letter.base) ** self.scalar_formula(letter.exponent))
            else:
                factors.append(call(letter.role, self.formula(letter.base)))
        return product_of(factors)

    def _scalarised(self, expr: Expr) -> Expr:
        if isinstance(expr, Binder):
            return self._name(("binder", expr), expr) if self.operands(expr) else expr
        if not isinstance(expr, Apply) or not is_term(expr):
            return map_children(expr, self.scalarised)
        operand, *others = expr.args
        match expr.op:
            case "dot":
                row = self.algebra.transpose(self.element(operand))
                return self.scalar_formula(self.algebra.multiply(row, self.element(others[0])).get((), _NOTHING))
            case "trace":
                return self.scalar_formula(self._trace(self.element(operand)))
            case "index":
                place = self.ratio(others[0]).key
                entries = [
                    times(
                        self.scalar_formula(ratio), self._name((place, word), call("index", self._word(word), *others))
                    )
                    for word, ratio in self.element(operand).items()
                ]
                return sum_of(entries)
        coefficient, factors = self.factors(operand)
        coefficient = self.scalarised(coefficient)
        if expr.op == "det":
            scale = coefficient if coefficient == ONE else coefficient ** Name(DIM)
            return reduce(times, map(self._determinant, factors), scale)
        return times(magnitude(coefficient), self._norm(expr.op, product_of(factors), others))

    def _norm(self, op: str, operand: Expr, order: list[Expr]) -> Expr:
        element = self.element(operand)
        if not element:
            return ZERO
        images = [element, self.algebra.transpose(element)] if self.shape(operand) == MATRIX else [element]
        options = []
        for image in filter(None, images):
            scale = content(image[word] for word in sorted(image))
            options.append((scaled(UNIT / scale, image), scale))
        primitive, scale = min(options, key=lambda option: key_of(option[0]))
        if primitive.keys() == {()}:
            return times(magnitude(self.scalar_formula(scale)), ONE if op == "norm" else call("sqrt", Name(DIM)))
        key = (op, key_of(primitive), *(self.ratio(each).key for each in order))
        shown = operand if scale.number in (1, -1) else self.formula(primitive)
        return times(magnitude(self.scalar_formula(scale)), self._name(key, call(op, shown, *order)))

    def _determinant(self, factor: Expr) -> Expr:
        base, exponent = base_and_exponent(factor)
        if exponent != ONE:
            return self.scalarised(call("det", base) ** exponent)
        if isinstance(factor, Apply) and factor.op == "exp":
            return self.scalarised(call("exp", call("trace", *factor.args)))
        element = self.element(factor)
        if not element.keys() - {()}:
            return self.scalar_formula(element.get((), _NOTHING)) ** Name(DIM)
        return self._name(("det", min(key_of(element), key_of(self.algebra.transpose(element)))), call("det", factor))

    def _trace(self, element: Element) -> Ratio:
        return sum((ratio * self._word_trace(word) for word, ratio in element.items()), _NOTHING)

    def _word_trace(self, word: Word) -> Ratio:
        algebra = self.algebra
        if not word:
            return self.coefficients.ratio(Name(DIM))
        for place, at in enumerate(word):
            if algebra.letters[at].role == ROW:
                return algebra.reduce(word[place:] + word[:place]).get((), _NOTHING)
        rotations = [algebra.reduce(word[place:] + word[:place]) for place in range(len(word))]
        for image in (*rotations, *map(algebra.transpose, rotations)):
            if all(algebra.size(each) < algebra.size(word) for each in image):
                return self._trace(image)
        return self.coefficients.ratio(self._name(("trace", word), call("trace", self._word(word))))

    def _inner(self, word: Word) -> Ratio:
        term = call("dot", Name(self.algebra.letters[word[0]].name), self._word(word[1:]))
        left, right = term.children
        if left == right:
            return self.ratio(call("norm", left) ** 2)
        return self.coefficients.ratio(self._name(("dot", word), term))

    def _name(self, key: tuple, term: Expr) -> Name:
        if key not in self._names:
            self._names[key] = Name(str(term))
            self.terms[str(term)] = term
        return self._names[key]
