"""Scalar relations that are relations between matrices, seen through a trace, a quadratic form or a norm."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import linear_form, sum_of, times
from proofs_check.prover.operators.forms import HALF, IDENTITY, TWO, base_and_exponent, is_term, product_of, summands
from proofs_check.prover.operators.klein import on_pairs
from proofs_check.prover.operators.order import positive
from proofs_check.prover.operators.setting import Setting, by_rule
from proofs_check.prover.operators.spectrum import common_operator, on_spectrum
from proofs_check.prover.operators.structure import evidently_positive
from proofs_check.prover.prover import Level, every
from theory.language.functions import MATRIX, VECTOR
from theory.language.problem import DIM
from theory.language.tree import ONE, ZERO, Apply, Expr, Name, Relation, call, map_children


def by_averaging(setting: Setting, relation: Relation, spectral: bool) -> Proof | None:
    """Both sides are linear in traces, or in quadratic forms of one vector, so it is enough to compare the matrices.

    They are compared at their eigenvalues if `spectral`, and otherwise in the Loewner order.
    """
    for version in _versions(setting, relation):
        vectors = [vector for term in setting.terms_within(version) for vector in _vectors_in(setting, term.args[0])]
        for vector in (None, *dict.fromkeys(vectors[:3])):
            if proof := _averaged(setting, version, vector, spectral):
                return proof
    return None


def by_order(setting: Setting, relation: Relation) -> Proof | None:
    """norm(X) <= c is -c <= X <= c for a symmetric X, and transpose(X)*X <= c^2 for any."""
    left, bound, strict = relation.left, relation.right, relation.op == "<"
    norm = left.args[0] if isinstance(left, Apply) and left.op == "^" and left.args[1] == TWO else left
    if not isinstance(norm, Apply) or norm.op != "norm" or setting.shape(matrix := norm.args[0]) != MATRIX:
        return None
    if common_operator(setting, matrix) or setting.terms_within(bound):
        return None
    if norm is left and not setting.has_sign(bound, ">="):
        return None
    square, mirror = bound**2 if norm is left else bound, setting.transposed(matrix)
    options = [[square - mirror * matrix], [square - matrix * mirror]]
    if norm is left and setting.is_symmetric(matrix):
        options = [[bound - matrix, bound + matrix]]
        options += [[bound - each] for each in _turned_inside_out(setting, matrix)]
    for needs in options:
        if parts := every(positive(setting, need, strict) for need in needs):
            return by_rule(
                "norm from order", f"{relation}, as {' and '.join(f'0 <= {each}' for each in needs)}", *parts
            )
    return None


def _turned_inside_out(setting: Setting, matrix: Expr) -> Iterator[Expr]:
    """transpose(F)*M*F for a psd M is transpose(Y)*Y, which has the spectrum of Y*transpose(Y)."""
    match setting.factors(matrix):
        case coefficient, (first, middle, last) if coefficient == ONE and setting.equal(
            setting.transposed(first), last
        ):
            base, exponent = base_and_exponent(middle)
            if evidently_positive(setting, base, False):
                root = setting.power(base, exponent * HALF)
                yield root * last * first * root


def _versions(setting: Setting, relation: Relation) -> Iterator[Relation]:
    """The relation, and its square or its logarithm where that is equivalent and may be linear."""
    yield map_children(relation, partial(_with_logarithms_split, setting))
    terms = setting.terms_within(relation)
    if any(map(setting.is_euclidean, terms)) and all(setting.has_sign(side, ">=") for side in relation.children):
        yield Relation(relation.op, *map(_square, relation.children))
    if any(term.op == "det" for term in terms) and all(setting.has_sign(side, ">") for side in relation.children):
        yield Relation(relation.op, *(_logarithm(setting, side) for side in relation.children))


def _with_logarithms_split(setting: Setting, expr: Expr) -> Expr:
    if not isinstance(expr, Apply) or is_term(expr) or not setting.terms_within(expr):
        return expr
    if expr.op == "log":
        return _logarithm(setting, expr.args[0])
    return map_children(expr, partial(_with_logarithms_split, setting))


def _square(expr: Expr) -> Expr:
    match expr:
        case Apply("*" | "/" as op, args):
            return call(op, *map(_square, args))
        case Apply("sqrt", (operand,)):
            return operand
    return expr**2


def _logarithm(setting: Setting, expr: Expr) -> Expr:
    """Of a positive scalar."""
    match expr:
        case Apply("exp", (operand,)):
            return operand
        case Apply("^", (base, exponent)) if setting.has_sign(base, ">"):
            return _logarithm(setting, base) * exponent
        case Apply("*" | "/" as op, args) if setting.has_sign(args[0], ">"):
            return call("+" if op == "*" else "-", *(_logarithm(setting, arg) for arg in args))
    return call("log", expr)


def _averaged(setting: Setting, relation: Relation, vector: Expr | None, spectral: bool) -> Proof | None:
    read: Callable[[Expr], Expr | None] = (
        (lambda part: _form_matrix(setting, part, vector)) if vector else lambda part: _trace_matrix(setting, part)
    )
    forms = [linear_form(side, lambda part: read(part) is not None) for side in relation.children]
    if not any(part != Name(DIM) for form in forms for part in form.weights):
        return None
    left, right = (
        sum_of([times(weight, read(part) or ZERO) for part, weight in form.weights.items()]) for form in forms
    )
    slack, op = forms[1].constant - forms[0].constant, relation.op
    if setting.has_sign(slack, {"<": ">", "<=": ">=", "==": "=="}[op]):
        op = "<=" if op == "<" else op
    elif vector is None and not setting.terms_within(slack):
        right += slack / Name(DIM)
    else:
        return None
    rule, matrices = "quadratic form" if vector else "monotone trace", Relation(op, left, right)
    if spectral and not vector and not common_operator(setting, left, right):
        proof = on_pairs(setting, matrices)
        return proof and by_rule("linear trace", relation, proof)
    if spectral:
        proof = on_spectrum(setting, matrices, Level.FULL)
    elif op == "==":
        return None
    else:
        gap = setting.as_matrix(right - left)
        proof = None if vector or op == "<" else _product_of_positives(setting, gap)
        proof = proof or positive(setting, symmetric_part(setting, gap), op == "<")
    return proof and by_rule(rule, f"{relation}, from {matrices}", proof)


def symmetric_part(setting: Setting, matrix: Expr) -> Expr:
    return matrix if setting.is_symmetric(matrix) else (matrix + setting.transposed(matrix)) / 2


def _product_of_positives(setting: Setting, matrix: Expr) -> Proof | None:
    """Each term is rotated to begin with one psd factor P, and trace(P*Z) >= 0 for a psd Z."""
    element = setting.element(matrix)
    for spelling in (matrix, setting.formula(element)) if element else ():
        products = [setting.factors(part) for part in summands(spelling)]
        for weight in products[0][1]:
            if not all(weight in factors for _, factors in products) or not evidently_positive(setting, weight, False):
                continue
            turned = ((coefficient, factors, factors.index(weight)) for coefficient, factors in products)
            rest = sum_of([times(scale, product_of(factors[at + 1 :] + factors[:at])) for scale, factors, at in turned])
            if proof := positive(setting, symmetric_part(setting, rest), False):
                return by_rule("trace of a psd product", f"0 <= {call('trace', weight * rest)}", proof)
    return None


def _trace_matrix(setting: Setting, part: Expr) -> Expr | None:
    match part:
        case Name(name) if name == DIM:
            return IDENTITY
        case Apply("trace", (matrix,)):
            return matrix
        case Apply("^", (Apply("hsnorm", (matrix,)), exponent)) if exponent == TWO:
            return setting.transposed(matrix) * matrix
        case Apply("log", (Apply("det", (matrix,)),)) if evidently_positive(setting, matrix, True):
            return call("log", matrix)
    return None


def _form_matrix(setting: Setting, part: Expr, vector: Expr) -> Expr | None:
    match part:
        case Apply("^", (Apply() as norm, exponent)) if exponent == TWO and setting.is_euclidean(norm):
            part = setting.squared(norm)
    if not isinstance(part, Apply) or part.op != "dot":
        return None
    left, right = (_acting_on(setting, arg, vector) for arg in part.args)
    if left is None or right is None:
        return None
    return right if left == IDENTITY else setting.transposed(left) * right


def _acting_on(setting: Setting, expr: Expr, vector: Expr) -> Expr | None:
    """The matrix that takes the vector to this one."""
    if expr == vector:
        return IDENTITY
    if len(parts := summands(expr)) > 1:
        matrices = every(_acting_on(setting, part, vector) for part in parts)
        return sum_of(matrices) if matrices else None
    coefficient, (*matrices, last) = setting.factors(expr)
    inner = None if last == expr else _acting_on(setting, last, vector)
    return inner and times(coefficient, product_of([*matrices, *[inner] * (inner != IDENTITY)]))


def _vectors_in(setting: Setting, expr: Expr) -> Iterator[Expr]:
    if setting.shape(expr) == VECTOR:
        last = setting.factors(expr)[1][-1]
        yield last
        if len(parts := summands(last)) > 1:
            yield from _vectors_in(setting, parts[0])
