"""Other spellings of a product that holds inverses, from which the norm rules get better bounds.

The operand of each norm given here is bare: it has no scalar factor.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import looks_negative, negative, times
from proofs_check.prover.operators.coefficients import UNIT
from proofs_check.prover.operators.forms import IDENTITY, MINUS_ONE, base_and_exponent, summands
from proofs_check.prover.operators.setting import Setting, remembered
from proofs_check.prover.operators.steps import Step
from proofs_check.prover.operators.structure import evidently_invertible, evidently_positive
from proofs_check.prover.operators.words import Element
from theory.language.functions import MATRIX
from theory.language.tree import ONE, Apply, Expr, Number, call, relate

RESOLVENT, ALGEBRA = RESPELLINGS = "resolvent identity", "multiplying out"
Perturbation = tuple[Expr, Expr, Expr, Proof]


def respellings(setting: Setting, term: Apply) -> Iterator[Step]:
    def step(rule: str, factors: Sequence[Expr]) -> Step:
        return Step(rule, relate(term, "==", call(term.op, setting.merged(factors), *term.args[1:])))

    factors = setting.factors(term.args[0])[1]
    for at, factor in enumerate(factors):
        before, after = factors[:at], factors[at + 1 :]
        if len(summands(factor)) > 1 and (merged := _over_common_denominators(setting, factor)):
            yield step(RESOLVENT, [*before, *merged, *after])
    element = setting.element(term.args[0])
    if len(element) == 1 and len(next(iter(element))) < len(factors):
        yield step(ALGEBRA, [setting.formula(element)])


def by_neumann_series(setting: Setting, term: Apply, known: tuple[Apply, ...]) -> Iterator[Step]:
    """U*inv(M)*V = (U*R)*inv(1 - K)*(L*V), and the middle factor has norm at most 1/(1 - norm(K))."""
    factors = setting.factors(term.args[0])[1]
    for at, (base, exponent) in enumerate(map(base_and_exponent, factors)):
        for left, small, right, proof in (exponent == MINUS_ONE and perturbations(setting, base, known)) or ():
            sides = setting.merged([*factors[:at], right]), setting.merged([left, *factors[at + 1 :]])
            for measures in dict.fromkeys([(term.op, "norm"), ("norm", term.op)]):
                bound = reduce(times, map(call, measures, sides)) / (1 - call("norm", small))
                middle = setting.merged([right, (1 - small) ** MINUS_ONE, left])
                yield Step("Neumann series", relate(term, "<=", bound), (proof,), note=f"{factors[at]} == {middle}")


@remembered
def perturbations(setting: Setting, matrix: Expr, known: tuple[Apply, ...]) -> list[Perturbation]:
    """Ways to write inv(matrix) = R*inv(1 - K)*L with norm(K) < 1, as (L, K, R, why). Each shows it invertible.

    The matrix is P - D for an invertible P, with L*P*R = 1 and K = L*D*R.
    """
    found: list[Perturbation] = []
    size = len(setting.element(matrix))
    for change in _changes(setting, matrix, known):
        element = setting.element(matrix + change)
        if not element or len(element) > size or setting.equal(matrix + change, matrix):
            continue
        centre = setting.formula(element)
        if not evidently_invertible(setting, centre) or _is_inverted(setting, matrix):
            continue
        inverse = setting.inverse(centre)
        sides: list[tuple[Expr, Expr]] = [(inverse, IDENTITY)]
        if element.keys() != {()}:
            sides.append((IDENTITY, inverse))
            if evidently_positive(setting, centre, True):
                sides.append((centre ** Number(Fraction(-1, 2)),) * 2)
        for left, right in sides:
            setting.prover.spend(1)
            small = setting.merged([left, change, right])
            if proof := setting.holds(relate(call("norm", small), "<", 1)):
                found.append((left, small, right, proof))
    return found


def _is_inverted(setting: Setting, matrix: Expr) -> bool:
    """Whether a condition measures things against this matrix, which makes it the centre and not the perturbed one."""
    for term in setting.known:
        powers = [base_and_exponent(factor) for factor in setting.factors(term.args[0])[1]]
        if any(exponent == ONE for _, exponent in powers) and any(
            looks_negative(exponent) and base == matrix for base, exponent in powers
        ):
            return True
    return False


def _changes(setting: Setting, matrix: Expr, known: Sequence[Apply]) -> Iterator[Expr]:
    """The factors of known norms that share a word with the matrix, with either sign, and the matrix's own terms."""
    words = setting.element(matrix).keys() - {()}
    if not setting.known and not setting.orders:  # no condition says that anything is small
        return
    norms = [term.args[0] for term in known if term.op in ("norm", "hsnorm")]
    parts = [part for operand in norms for part in (setting.bare(operand), *setting.factors(operand)[1])]
    changes = [each for part in parts if setting.shape(part) == MATRIX for each in (part, negative(part))]
    if norms and not evidently_positive(setting, matrix, True):
        changes += [negative(part) for part in summands(matrix) if setting.shape(part) == MATRIX]
    seen: list[Expr] = []
    for change in changes:
        cancelled = words - setting.element(matrix + change).keys()
        if cancelled and not any(setting.equal(change, each) for each in seen):
            seen.append(change)
            yield change


def _over_common_denominators(setting: Setting, factor: Expr) -> list[Expr]:
    """A sum as inv(M)*N*inv(P), with no inverse at either end of N."""
    algebra, element = setting.algebra, setting.element(factor)
    options: list[list[Element | None]] = [
        [None, *algebra.clearings(element, 0)],
        [None, *algebra.clearings(element, -1)],
    ]
    for left in options[0]:
        for right in options[1]:
            middle = algebra.multiply(left or {(): UNIT}, element, right or {(): UNIT})
            if (left or right) and middle and not algebra.clearings(middle, 0) + algebra.clearings(middle, -1):
                first, last = ([setting.inverse(setting.formula(each))] if each else [] for each in (left, right))
                return [*first, setting.formula(middle), *last]
    return []
