"""The spectral theorem: a function of one symmetric operator is that function of each eigenvalue."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import plus, sum_of, times
from proofs_check.prover.operators.forms import HALF, IDENTITY, outside_terms, product_of, summands
from proofs_check.prover.operators.setting import Setting, by_rule, remembered
from proofs_check.prover.operators.words import difference, scaled
from proofs_check.prover.prover import Level, every
from theory.language.functions import MATRIX, SCALAR
from theory.language.problem import DIM, Kind
from theory.language.tree import ONE, ZERO, Apply, Binder, Expr, Name, Node, Number, Relation, call, relate

SPECTRAL_THEOREM = "spectral theorem"


@dataclass(frozen=True)
class Eigenvalue:
    operator: Expr  # symmetric
    name: Name

    def __str__(self) -> str:
        return f"eigenvalue {self.name} of {self.operator}"


@remembered
def common_operator(setting: Setting, *matrices: Expr) -> Expr | None:
    """A symmetric operator of which all the matrices are functions."""
    names, bases = operators_in(setting, *matrices)
    within = dict.fromkeys(Name(each) for name in names for each in setting.operands(setting.sums.get(name, name)))
    for operator in dict.fromkeys([*list(within) * (len(within) == 1), *names * (len(names) == 1), *bases]):
        if not all(name.name in operator.names or name in setting.sums for name in names):
            continue
        trial = Eigenvalue(operator, Name(DIM))
        if (
            setting.shape(operator) == MATRIX
            and every(value_at(setting, matrix, trial) for matrix in matrices)
            and setting.is_symmetric(operator)
        ):
            return operator
    return None


def operators_in(setting: Setting, *matrices: Expr) -> tuple[list[Name], list[Expr]]:
    """The matrices that they name, and those that they take functions of, less any scalar shift or factor."""
    parts: dict[Expr, None] = {}
    for matrix in matrices:
        _gather(setting, matrix, parts)
    names = [part for part in parts if isinstance(part, Name) and part != IDENTITY]
    bases = [part.args[0] for part in parts if isinstance(part, Apply) and part.op in ("^", "exp", "log")]
    varying = (sum_of([each for each in summands(base) if setting.shape(each) == MATRIX]) for base in bases)
    return names, list(map(setting.bare, varying))


def value_at(setting: Setting, matrix: Expr, eigenvalue: Eigenvalue) -> Expr | None:
    """The matrix's eigenvalue on the same eigenvector, if it is a function of the operator."""
    if setting.shape(matrix) == SCALAR:
        return matrix
    if matrix in (IDENTITY, eigenvalue.operator):
        return ONE if matrix == IDENTITY else eigenvalue.name
    if not isinstance(eigenvalue.operator, Name):
        if (affine := _affine(setting, matrix, eigenvalue)) is not None:
            return affine
        if len(setting.factors(matrix)[1]) > 1:
            return _by_runs(setting, matrix, eigenvalue)
    elif (total := setting.sums.get(matrix)) is not None and setting.operands(total) == [eigenvalue.operator.name]:
        term = value_at(setting, setting.tidy(total.body), eigenvalue)
        return term and replace(total, body=term)
    if not isinstance(matrix, Apply) or matrix.op == "outer":
        return None
    match matrix.op, every(value_at(setting, arg, eigenvalue) for arg in matrix.args):
        case _, None:
            return None
        case "transpose", [value]:
            return value
        case "^", [base, Number(exponent)] if exponent < 0:
            return 1 / _raised(base, Number(-exponent))
        case "^", [base, exponent]:
            return _raised(base, exponent)
        case "*", [left, Apply("/", (above, below))] if above == ONE:
            return left / below
        case "*", [Binder() as total, other] | [other, Binder() as total] if total.variable not in other.names:
            return replace(total, body=times(other, total.body))  # where it may cancel a closed form's denominator
        case "*", [left, right]:
            return times(left, right)
        case op, values:
            return call(op, *values or ())


def facts_about(setting: Setting, eigenvalue: Eigenvalue, terms: Iterable[Apply]) -> list[Relation]:
    """What holds of every eigenvalue, by the conditions and in relation to the given terms."""
    operator, s = eigenvalue.operator, eigenvalue.name
    facts = [relate(s, op, 0)] if (op := _sign_of(setting, operator)) else []
    for condition in setting.conditions:
        if condition.op != "!=" and MATRIX in map(setting.shape, condition.children):
            sides = every(value_at(setting, side, eigenvalue) for side in condition.children)
            facts += [Relation(condition.op, *sides)] if sides else []
    signed = []
    for term in dict.fromkeys(terms):
        if setting.shape(term.args[0]) != MATRIX or (value := value_at(setting, term.args[0], eigenvalue)) is None:
            continue
        if term.op == "det":
            facts += [relate(value, "!=", 0)] if setting.has_sign(term, "!=") else []
        elif setting.ask(relate(value, ">=", 0), facts):
            facts.append(relate(value, "<=", term))
        elif term.op != "trace":
            facts += [relate(value, "<=", term), relate(-term, "<=", value)]
        else:
            signed.append((value, term))
    for value, trace in signed:
        # Cauchy-Schwarz on the other dim - 1 eigenvalues.
        squares = call("trace", trace.args[0] ** 2)
        if setting.variables(squares) <= frozenset().union(*map(setting.variables, terms)):
            facts.append(relate((trace - value) ** 2, "<=", (Name(DIM) - 1) * (squares - value**2)))
            facts.append(relate(value**2, "<=", squares))
    return facts


def signs_of_bases(setting: Setting, formula: Node, facts: Sequence[Relation]) -> Iterator[Relation]:
    """Arithmetic finds that 1 - eta*s is not negative, but cannot read the power (1 - eta*s)^n that needs it."""
    for part in dict.fromkeys(outside_terms(formula)):
        match part:
            case Apply("^", (Apply("+" | "-", _) as base, exponent)) if exponent.names:
                if setting.ask(sign := relate(base, ">=", 0), facts):
                    yield sign


@remembered
def on_spectrum(setting: Setting, relation: Relation, level: Level = Level.QUICK) -> Proof | None:
    """The relation holds between the matrices' values at every eigenvalue of their common operator."""
    if (operator := common_operator(setting, *relation.children)) is None:
        return None
    eigenvalue = any_eigenvalue(setting, operator)
    left, right = (value_at(setting, side, eigenvalue) or ZERO for side in relation.children)
    terms = (*setting.known, *setting.terms_within(relation))
    scalar = Relation(relation.op, left, right)
    facts = facts_about(setting, eigenvalue, terms)
    proof = setting.ask(scalar, [*facts, *signs_of_bases(setting, scalar, facts)], level)
    return proof and by_rule(SPECTRAL_THEOREM, f"{scalar} at every {eigenvalue}", proof)


def any_eigenvalue(setting: Setting, operator: Expr, chosen_for: Expr | None = None) -> Eigenvalue:
    key = any_eigenvalue, operator, chosen_for
    if key not in setting.memory:
        setting.memory[key] = Eigenvalue(operator, setting.fresh("s"))
    return setting.memory[key]


@remembered
def _sign_of(setting: Setting, operator: Expr) -> str | None:
    if isinstance(operator, Name) and all(len(setting.operands(each)) < 2 for each in setting.orders):
        return ">" if setting.has_kind(operator, Kind.PD) else ">=" if setting.has_kind(operator, Kind.PSD) else None
    return next((op for op in (">", ">=") if setting.holds(relate(operator, op, 0))), None)


def _gather(setting: Setting, expr: Expr, parts: dict[Expr, None]) -> None:
    """The matrices that a matrix is built from, innermost first."""
    if expr not in parts and setting.shape(expr) == MATRIX:
        for child in expr.children:
            _gather(setting, child, parts)
        parts[expr] = None


def _raised(base: Expr, exponent: Expr) -> Expr:
    return base if exponent == ONE else call("sqrt", base) if exponent == HALF else base**exponent


def _affine(setting: Setting, matrix: Expr, eigenvalue: Eigenvalue) -> Expr | None:
    operator, element = setting.element(eigenvalue.operator), setting.element(matrix)
    word = next((word for word, ratio in operator.items() if word and ratio.number), None)
    if word is None or word not in element:
        return None
    slope = element[word] / operator[word]
    rest = difference(element, scaled(slope, operator))
    if rest.keys() - {()}:
        return None
    return plus(
        times(setting.scalar_formula(slope), eigenvalue.name), setting.scalar_formula(rest[()]) if rest else ZERO
    )


def _by_runs(setting: Setting, matrix: Expr, eigenvalue: Eigenvalue) -> Expr | None:
    """A product whose operator is itself a product, and so may span several factors."""
    coefficient, factors = setting.factors(matrix)
    values = [coefficient]
    while factors:
        if (run := _first_run(setting, factors, eigenvalue)) is None:
            return None
        values.append(run[0])
        factors = factors[run[1] :]
    return reduce(times, values)


def _first_run(setting: Setting, factors: Sequence[Expr], eigenvalue: Eigenvalue) -> tuple[Expr, int] | None:
    for length in range(1, len(factors) + 1):
        read = value_at if length == 1 else _affine
        if (value := read(setting, product_of(factors[:length]), eigenvalue)) is not None:
            return value, length
    return None
