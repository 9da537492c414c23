"""Bounds on a norm from writing its operand through the operands of norms that the goal already speaks of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import permutations, product
from math import gcd

from proofs_check.prover.linear_form import looks_negative, sum_of, times
from proofs_check.prover.operators.coefficients import UNIT, Ratio, magnitude
from proofs_check.prover.operators.forms import IDENTITY, base_and_exponent, product_of, summands
from proofs_check.prover.operators.setting import Setting
from proofs_check.prover.operators.steps import Step
from proofs_check.prover.operators.structure import evidently_invertible
from proofs_check.prover.operators.words import Element, difference, scaled
from theory.language.functions import MATRIX
from theory.language.tree import INFINITY, ONE, Apply, Expr, Name, call, relate

LONGEST_PRODUCT = 4
Norms = tuple[Apply, ...]  # the factors of one product


def as_combination(setting: Setting, term: Apply, products: Sequence[Norms]) -> Iterator[Step]:
    """The operand as a linear combination of products of the given norms' operands."""
    columns = [(norms, factors) for norms in products for factors in _arrangements(setting, term, norms)]
    if term.op != "det" and setting.shape(term.args[0]) == MATRIX:
        columns.append(((Apply(term.op, (IDENTITY,)),), [IDENTITY]))
    elements = [setting.element(product_of(factors)) for _, factors in columns]
    if (weights := weights_for(setting, setting.element(term.args[0]), elements)) is None:
        return
    used = [(setting.scalar_formula(weight), *columns[at]) for at, weight in weights.items()]
    if term.op == "det":
        if len(used) == 1 and used[0][0] == ONE:
            yield Step("multiplicative determinant", relate(term, "==", product_of(used[0][1])))
        return
    bound = sum_of([reduce(times, norms, magnitude(weight)) for weight, norms, _ in used])
    spelling = sum_of([times(weight, product_of(factors)) for weight, _, factors in used])
    rule = "triangle inequality" if len(used) > 1 else "submultiplicativity"
    yield Step(rule, relate(term, "<=", bound), note=f"{term.args[0]} == {spelling}")


def products_in(setting: Setting, bound: Expr, known: Sequence[Apply]) -> list[Norms]:
    """The products of known terms in a bound that has been multiplied out. Squares stand for their roots."""
    # A norm's variable may carry a scalar factor that the algebra has taken out of its operand.
    by_name: dict[Expr, Apply] = {
        Name(min(names)): term for term in known if len(names := setting.variables(term)) == 1
    }
    ratio = setting.ratio(bound)
    found = []
    for _, powers in setting.coefficients.monomials(ratio.above):
        counts = {by_name[atom]: power for atom, power in powers.items() if atom in by_name}
        for root in sorted({1, gcd(2, *counts.values())}):
            found.append(tuple(term for term, power in counts.items() for _ in range(power // root)))
    return sorted(dict.fromkeys(each for each in found if 0 < len(each) <= LONGEST_PRODUCT), key=len)


def with_inverses(setting: Setting, term: Apply, known: Sequence[Apply]) -> list[Norms]:
    """Each known norm, and its square, beside the norm of an inverse that the term holds."""
    factors = (factor for part in summands(term.args[0]) for factor in setting.factors(part)[1])
    inverses = [Apply("norm", (each,)) for each in dict.fromkeys(factors) if looks_negative(base_and_exponent(each)[1])]
    return [(inverse, *[other] * count) for count in (1, 2) for inverse in inverses[:2] for other in known[:3]]


def by_insertion(setting: Setting, term: Apply, known: Sequence[Apply]) -> Iterator[Step]:
    """P*Z = (P*inv(Y))*(Y*Z), where the norm of Y*Z is known; and the same on the other side."""
    for other in known:
        if (
            other.op != term.op
            or other.args[1:]
            or term.args[1:]
            or setting.shape(other.args[0]) != setting.shape(term.args[0])
        ):
            continue
        spellings = [(each, setting.transposed(each)) for each in (term.args[0], other.args[0])]
        for ours, theirs in dict.fromkeys(product(*spellings)):
            (coefficient, first), (_, second) = setting.factors(ours), setting.factors(theirs)
            if coefficient != ONE or not first or len(second) < 2 or first == second or first[-1] != second[-1]:
                continue
            whole = call(term.op, product_of(second))
            while first and second and first[-1] == second[-1]:
                first, second = first[:-1], second[:-1]
            if second and evidently_invertible(setting, product_of(second)):
                bridge = setting.merged([*first, setting.inverse(product_of(second))])
                yield Step("submultiplicativity", relate(term, "<=", call("norm", bridge) * whole))


def _arrangements(setting: Setting, term: Apply, norms: Norms) -> Iterator[list[Expr]]:
    """Orders of the operands whose product has the term's shape, and is at most the product of the norms."""
    shape = setting.shape(term.args[0])
    vectors = [each for each in norms if setting.shape(each.args[0]) != MATRIX]
    matrices = [each for each in norms if each not in vectors]
    if any(each.op not in (("det",) if term.op == "det" else ("norm", "hsnorm")) for each in norms):
        return
    if shape == MATRIX and len(vectors) == 2 == len(norms) and all(map(setting.is_euclidean, vectors)):
        yield from ([call("outer", left.args[0], right.args[0])] for left, right in permutations(vectors))
    if len(vectors) != (shape != MATRIX) or any(each.args[1:] != term.args[1:] for each in vectors):
        return
    if term.args[1:] and (matrices or not (term.args[1] == INFINITY or setting.has_sign(term.args[1] - 1, ">="))):
        return
    if term.op == "hsnorm" and all(each.op != "hsnorm" for each in norms):
        return
    for order in dict.fromkeys(permutations(matrices)):
        spellings = [dict.fromkeys([each.args[0], setting.transposed(each.args[0])]) for each in order]
        for factors in product(*spellings):
            yield [*factors, *(each.args[0] for each in vectors)]


def weights_for(setting: Setting, target: Element, columns: Sequence[Element]) -> dict[int, Ratio] | None:
    """Weights on the earliest columns that span the target, by elimination on pivots that are shown non-zero."""
    if not target or not target.keys() <= {word for column in columns for word in column}:
        return None
    weights: Element = {}  # a combination of columns is kept as an element whose words are their positions
    basis: list[tuple[tuple[int, ...], Element, Element]] = []
    for at, column in enumerate(columns):
        setting.prover.spend(0.05)
        origin: Element = {(at,): UNIT}
        for pivot, row, row_origin in basis:
            if pivot in column:
                origin, column = (
                    difference(origin, scaled(column[pivot], row_origin)),
                    difference(column, scaled(column[pivot], row)),
                )
        words = sorted(column, key=lambda word: (column[word].number is None, word))
        usable = (word for word in words if setting.has_sign(setting.scalar_formula(column[word]), "!="))
        if (found := next(usable, None)) is None:
            continue
        pivot = found
        row, origin = scaled(UNIT / column[pivot], column), scaled(UNIT / column[pivot], origin)
        basis.append((pivot, row, origin))
        if pivot in target:
            weights, target = (
                difference(weights, scaled(-target[pivot], origin)),
                difference(target, scaled(target[pivot], row)),
            )
        if not target:
            return {word[0]: weight for word, weight in sorted(weights.items(), key=lambda item: item[0])}
    return None
