"""A quadratic form in several vectors is shown non-negative by completing squares, one vector at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import TypeAlias

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import negative, sum_of, times
from proofs_check.prover.operators.closing import with_squares_expanded
from proofs_check.prover.operators.coefficients import Ratio
from proofs_check.prover.operators.forms import IDENTITY, product_of, summands
from proofs_check.prover.operators.lifting import symmetric_part
from proofs_check.prover.operators.order import positive
from proofs_check.prover.operators.setting import Setting, by_rule
from proofs_check.prover.operators.structure import evidently_positive
from proofs_check.prover.prover import every
from theory.language.functions import VECTOR
from theory.language.tree import ONE, Apply, Expr, Name, Node, Relation, as_expr, call, substitute

Entry: TypeAlias = tuple[Name, Expr, Name]  # dot(left, matrix*right)
MOST_VECTORS = 4
RULE = "completing the square"


def by_completing_squares(setting: Setting, relation: Relation) -> Proof | None:
    """The vectors are taken as free, so no equation may be rewriting them."""
    equations = (each for each in setting.conditions if each.op == "==" and not setting.is_scalar(each))
    has_equation = any(_moves_with_a_vector(setting, each) for each in equations)
    if relation.op != "<=" or has_equation:
        return None
    entries = _entries(setting, with_squares_expanded(setting, relation.right - relation.left))
    operands = [
        term.args[0] for term in setting.terms_within(relation) if term.op == "norm" and setting.is_euclidean(term)
    ]
    proof = _non_negative(setting, entries, operands) if entries and len(_vectors(entries)) <= MOST_VECTORS else None
    return proof and by_rule("quadratic form", relation, proof)


def _non_negative(setting: Setting, entries: Sequence[Entry], operands: Sequence[Expr]) -> Proof | None:
    if all(left == right for left, _, right in entries):
        blocks = (_block(setting, entries, vector) for vector in _vectors(entries))
        parts = every(positive(setting, block, False) for block in blocks)
        return None if parts is None else Proof.joining(RULE, (), parts)
    for vector, value, reason in _substitutions(setting, entries, operands):
        form = sum_of([call("dot", left, matrix * right) for left, matrix, right in entries])
        if (
            (rest := _entries(setting, substitute(form, {vector.name: value}))) is not None
            and len(_vectors(rest)) < len(_vectors(entries))
            and (proof := _non_negative(setting, rest, ()))
        ):
            return by_rule(RULE, reason, proof)
    return None


def _substitutions(
    setting: Setting, entries: Sequence[Entry], operands: Sequence[Expr]
) -> Iterator[tuple[Name, Expr, str]]:
    """A shift by which a norm's operand becomes a variable; or the minimiser in a vector whose block is pd."""
    for operand in operands:
        parts = summands(operand)
        for at, part in enumerate(parts if len(parts) > 1 else ()):
            rest = sum_of(parts[:at] + parts[at + 1 :])
            vector, shift = (part, -rest) if isinstance(part, Name) else (negative(part), rest)
            if isinstance(vector, Name) and vector.name not in rest.names and not setting.terms_within(rest):
                yield vector, vector + shift, f"take {operand} as a variable in place of {vector}"
    for vector in _vectors(entries):
        across = [matrix * right for left, matrix, right in entries if left == vector != right]
        across += [setting.transposed(matrix) * left for left, matrix, right in entries if right == vector != left]
        if (
            across
            and (element := setting.element(_block(setting, entries, vector)))
            and evidently_positive(setting, block := setting.formula(element), True)
        ):
            least = -(setting.inverse(block) * sum_of(across)) / 2
            yield vector, least, f"the form is least at {vector} = {least}"


def _block(setting: Setting, entries: Sequence[Entry], vector: Name) -> Expr:
    own = [matrix for left, matrix, right in entries if left == vector == right]
    return symmetric_part(setting, setting.as_matrix(sum_of(own)))


def _vectors(entries: Sequence[Entry]) -> list[Name]:
    return list(dict.fromkeys(vector for left, _, right in entries for vector in (left, right)))


def _entries(setting: Setting, scalar: Expr) -> list[Entry] | None:
    """None unless each monomial is an inner product times a scalar, and only the two vectors in it are vectors."""
    ratio = setting.ratio(scalar)
    below = setting.scalar_formula(Ratio(ratio.below))
    entries = []
    for number, powers in setting.coefficients.monomials(ratio.above):
        found = next(((atom, entry) for atom in powers if (entry := _entry(setting, atom, powers[atom]))), None)
        if found is None:
            return None
        chosen, (left, matrix, right) = found
        weight = reduce(times, (atom**power for atom, power in powers.items() if atom != chosen), as_expr(number))
        matrix = times(weight if below == ONE else weight / below, matrix)
        if _moves_with_a_vector(setting, matrix):
            return None
        entries.append((left, matrix, right))
    return entries


def _moves_with_a_vector(setting: Setting, node: Node) -> bool:
    return any(
        _moves_with_a_vector(setting, setting.terms[name])
        if name in setting.terms
        else setting.shape(Name(name)) == VECTOR
        for name in node.names
    )


def _entry(setting: Setting, atom: Expr, power: int) -> Entry | None:
    match setting.terms.get(atom.name) if isinstance(atom, Name) else None, power:
        case Apply("norm", (Name() as vector,)), 2 if setting.shape(vector) == VECTOR:
            return vector, IDENTITY, vector
        case Apply("dot", (Name() as left, operand)), 1:
            coefficient, (*matrices, right) = setting.factors(operand)
            if isinstance(right, Name):
                return left, times(coefficient, product_of(matrices)), right
    return None
