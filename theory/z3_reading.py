"""Scalar formulas as Z3 reads them.

The reading is a relaxation: every real point gives a model, so `unsat` is a proof, and a model is only a suggestion.
Z3 is handed nothing but sums, products and comparisons of reals. A quotient, a root or a floor is a new variable with
its defining property, which is asserted only where the term is defined; any other term is a free variable. So Z3's own
`1/0`, `0^-2` and integer division never arise.

>>> from theory.language.parser import parse_relation
>>> reading = Reading({})
>>> reading.require(reading.relation(parse_relation("sqrt(x^2) < x")))
>>> reading.solve(rlimit=100_000).impossible
True
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from theory.language.domain import alternatives
from theory.language.problem import Kind, Kinds
from theory.language.tree import Apply, Expr, Name, Node, Number, Relation

LARGEST_POWER = 24
LARGEST_ROOT = 8
# Z3 does not count all of its work, so a clock stands behind the limit.
BACKSTOP_MILLISECONDS = 500
RLIMIT_PER_MILLISECOND = 400
# Not Z3's own `qfnra-nlsat`: that factors polynomials, and corrupts the heap if the limit runs out meanwhile.
NONLINEAR_STEPS = ("simplify", "propagate-values", "solve-eqs", "elim-term-ite", "simplify", "tseitin-cnf", "nlsat")
NONLINEAR_OPTIONS = {"elim_and": True, "blast_distinct": True, "theory_solver": False, "factor": False}


def rational_value(expr: Expr) -> Fraction | None:
    """The value of a formula made of numbers by + - * /, if it has one."""
    match expr:
        case Number(value):
            return value
        case Apply("+" | "-" | "*" | "/" | "neg" as op, args) if not expr.names:
            left = rational_value(args[0])
            right = left if op == "neg" else rational_value(args[1])
            if left is None or right is None:
                return None
            if op == "/":
                return left / right if right else None
            return -left if op == "neg" else left + right if op == "+" else left - right if op == "-" else left * right
    return None


def numeral(value: int | Fraction) -> str:
    # Decimal, because str(int) refuses more than 4300 digits.
    top, bottom = value.as_integer_ratio()
    size = f"{Decimal(abs(top))}.0" if bottom == 1 else f"(/ {Decimal(abs(top))}.0 {Decimal(bottom)}.0)"
    return f"(- {size})" if top < 0 else size


def all_of(formulas: Iterable[str]) -> str:
    return f"(and true {' '.join(formulas)})"


def any_of(formulas: Iterable[str]) -> str:
    return f"(or false {' '.join(formulas)})"


def negation(formula: str) -> str:
    return f"(not {formula})"


@dataclass(frozen=True)
class Answer:
    impossible: bool
    work: int  # in units of Z3's rlimit
    model: Mapping[Expr, Fraction] | None = None  # each variable and free term; irrational values are rounded
    square_roots: Mapping[Expr, tuple[Fraction, Fraction]] = field(default_factory=dict)  # exactly a +- sqrt(|b|)


class Reading:
    """A growing set of assertions. With `integers` off, a floor and an integer name may take any real value.

    `linear` only chooses the solver that is quickest when no two unknowns are multiplied.
    """

    def __init__(self, kinds: Kinds, *, integers: bool = False, linear: bool = False) -> None:
        self._kinds, self._integers = kinds, integers
        self._commands: list[str] = []
        self._terms: dict[Expr, str] = {}
        self._variables: dict[str, Expr] = {}
        self._use_simplex = linear
        self.degree = 1  # at most, of the algebraic numbers that the roots bring in
        self.free: list[Expr] = []  # the terms of which Z3 has been told nothing

    def require(self, formula: str) -> None:
        self._commands.append(f"(assert {formula})")

    def relation(self, relation: Relation) -> str:
        """True exactly when the relation is, wherever its sides are defined."""
        if relation.left == Apply("floor", (relation.right,)) and relation.op in ("==", "!="):
            value = rational_value(relation.right)
            if value is not None:
                return "true" if (value.denominator == 1) == (relation.op == "==") else "false"
        op = {"==": "=", "!=": "distinct"}.get(relation.op, relation.op)
        return f"({op} {self.term(relation.left)} {self.term(relation.right)})"

    def defined(self, node: Node) -> str:
        """True exactly where the formula, as typed, has a value. It must hold no sum, integral, vector or matrix."""
        parts = [self.defined(child) for child in node.children]
        if isinstance(node, Apply) and (options := alternatives(node)):
            parts.append(any_of(all_of(map(self.relation, option)) for option in options))
        parts = [part for part in parts if part != "true"]
        return all_of(parts) if parts else "true"

    def term(self, expr: Expr) -> str:
        if expr not in self._terms:
            self._terms[expr] = self._read(expr)
        return self._terms[expr]

    def solve(self, rlimit: int) -> Answer:
        """Decide the assertions in a fresh context, so that no earlier question changes the answer."""
        try:
            work, values = _decided("".join(self._commands), self._use_simplex, rlimit)
        except _UndecidedError:
            return Answer(False, rlimit)
        if values is None:
            return Answer(True, work)
        found = {expr: values.get(symbol, _Value(Fraction(0))) for symbol, expr in self._variables.items()}
        model = {expr: value.near for expr, value in found.items()}
        return Answer(False, work, model, {expr: value.surd for expr, value in found.items() if value.surd})

    def _read(self, expr: Expr) -> str:
        if (value := rational_value(expr)) is not None:
            return numeral(value)
        match expr:
            case Name(name):
                return self._variable(expr, integer=self._kinds.get(name) is Kind.INTEGER)
            case Apply("+" | "-" | "*" | "neg" as op, args):
                return self._abbreviation(f"({'-' if op == 'neg' else op} {' '.join(map(self.term, args))})")
            case Apply("/", (top, bottom)):
                return f"(* {self.term(top)} {self._reciprocal(bottom)})"
            case Apply("sqrt", (base,)):
                return self._root(base, 2)
            case Apply("^", (base, exponent)) if (power := rational_value(exponent)) is not None:
                if abs(power.numerator) <= LARGEST_POWER and power.denominator <= LARGEST_ROOT:
                    return self._power(base, power)
            case Apply("abs", (operand,)):
                inner = self.term(operand)
                return self._abbreviation(f"(ite (< {inner} 0.0) (- {inner}) {inner})")
            case Apply("min" | "max" as op, args):
                best, *others = map(self.term, args)
                for other in others:
                    best = self._abbreviation(f"(ite ({'<' if op == 'min' else '>'} {other} {best}) {other} {best})")
                return best
            case Apply("floor" | "ceil" as op, (operand,)):
                inner, whole = self.term(operand), self._variable(expr, integer=True)
                gap = f"(- {inner} {whole})" if op == "floor" else f"(- {whole} {inner})"
                self.require(f"(and (<= 0.0 {gap}) (< {gap} 1.0))")
                return whole
        self.free.append(expr)
        return self._variable(expr)

    def _power(self, base: Expr, power: Fraction) -> str:
        if power < 0:
            return self._reciprocal(base ** Number(-power))
        whole, part = divmod(power.numerator, power.denominator)
        factors = [self.term(base)] * whole + ([self._root(base, power.denominator)] * part if part else [])
        return self._abbreviation(f"(* 1.0 {' '.join(factors)})") if factors else "1.0"

    def _reciprocal(self, bottom: Expr) -> str:
        if value := rational_value(bottom):
            return self.term(Number(1 / value))
        key = 1 / bottom
        if key not in self._terms:
            inner = self.term(bottom)
            self._terms[key] = self._variable(key)
            self.require(f"(or (= {inner} 0.0) (= (* {inner} {self._terms[key]}) 1.0))")
        return self._terms[key]

    def _root(self, base: Expr, degree: int) -> str:
        key = base ** Number(Fraction(1, degree))
        if key not in self._terms:
            inner = self.term(base)
            root = self._terms[key] = self._variable(key)
            self.degree *= degree
            self.require(f"(and (>= {root} 0.0) (or (< {inner} 0.0) (= (* {' '.join([root] * degree)}) {inner})))")
        return self._terms[key]

    def _variable(self, expr: Expr, *, integer: bool = False) -> str:
        # Symbols are numbered, so no name that a user typed reaches Z3's parser.
        symbol = f"v{len(self._commands)}"
        integer = integer and self._integers
        self._use_simplex |= integer
        self._variables[symbol] = expr
        self._commands.append(f"(declare-const {symbol} {'Int' if integer else 'Real'})")
        return f"(to_real {symbol})" if integer else symbol

    def _abbreviation(self, term: str) -> str:
        if len(term) < 80:
            return term
        symbol = f"t{len(self._commands)}"
        self._commands.append(f"(define-fun {symbol} () Real {term})")
        return symbol


class _UndecidedError(Exception):
    """Raised, not returned, so that it is not remembered: the clock may have caused it."""


class _Value(NamedTuple):
    near: Fraction
    surd: tuple[Fraction, Fraction] | None = None


@lru_cache(maxsize=256)
def _decided(script: str, use_simplex: bool, rlimit: int) -> tuple[int, Mapping[str, _Value] | None]:
    """The work done, and a model unless there is none."""
    import z3

    context = z3.Context()
    if use_simplex:
        solver = z3.SimpleSolver(context)
    else:
        solver = z3.With(z3.Then(*NONLINEAR_STEPS, ctx=context), **NONLINEAR_OPTIONS).solver()
    solver.set(rlimit=rlimit, timeout=BACKSTOP_MILLISECONDS + rlimit // RLIMIT_PER_MILLISECOND)
    solver.from_string(script)
    outcome = solver.check()
    if outcome == z3.unknown:
        raise _UndecidedError
    statistics = solver.statistics()
    work = statistics.get_key_value("rlimit count") if "rlimit count" in statistics.keys() else 0  # noqa: SIM118
    if outcome == z3.unsat:
        return work, None
    model = solver.model()
    return work, {name: _value(model[symbol]) for symbol in model.decls() if (name := symbol.name()).startswith("v")}


def _value(number: Any) -> _Value:
    import z3

    if not z3.is_algebraic_value(number):
        return _Value(_fraction(number.as_string()))
    near, polynomial = _fraction(number.approx(20).as_string()), [_fraction(c.as_string()) for c in number.poly()]
    if len(polynomial) != 3:
        return _Value(near)
    middle = -polynomial[1] / (2 * polynomial[2])
    square = middle**2 - polynomial[0] / polynomial[2]
    return _Value(near, (middle, square if near > middle else -square))


def _fraction(text: str) -> Fraction:
    # Decimal, because int(str) refuses more than 4300 digits.
    top, _, bottom = text.partition("/")
    return Fraction(int(Decimal(top)), int(Decimal(bottom or "1")))
