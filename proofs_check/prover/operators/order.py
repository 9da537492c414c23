"""The Loewner order. A matrix is shown psd by congruences and by taking away parts that are known to be psd."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import times
from proofs_check.prover.operators.coefficients import UNIT, Ratio
from proofs_check.prover.operators.forms import HALF, IDENTITY, base_and_exponent, product_of
from proofs_check.prover.operators.setting import EVIDENT, Setting, by_rule, in_sequence, remembered
from proofs_check.prover.operators.structure import above_zero, evidently_invertible, evidently_positive
from proofs_check.prover.operators.words import Element, Word, difference, key_of, scaled
from theory.language.functions import MATRIX
from theory.language.tree import ONE, Apply, Expr, Number, call, relate

MOST_MOVES = 4
MOST_POSITIONS = 40
MOST_SQUARES = 4


@dataclass(frozen=True)
class Move:
    """The matrix is psd if `rest` is; it is pd if `rest` is pd, or already if `definite`."""

    rule: str
    reason: str
    rest: Element
    definite: bool = False
    support: Proof = EVIDENT


@remembered
def positive(setting: Setting, matrix: Expr, strict: bool) -> Proof | None:
    """Symmetric and psd, or pd if `strict`. The search is breadth first, so the proof is a shortest one."""
    if proof := evidently_positive(setting, matrix, strict):
        return proof
    known = (*setting.known, *setting.terms_within(matrix))
    premises = [*_stated(setting), *_from_norms(setting, known), *_midpoints(setting, matrix)]
    premises += _complements(setting, setting.element(matrix))
    queue: list[tuple[Element, bool, tuple[Move, ...]]] = [(setting.element(matrix), strict, ())]
    seen = {(key_of(queue[0][0]), strict)}
    for position, (element, needs_strict, path) in enumerate(queue):
        if position * (1 + setting.depth) > MOST_POSITIONS:
            break
        setting.prover.spend(0.5 * len(element))
        if proof := _finished(setting, element, needs_strict):
            steps = [by_rule(move.rule, move.reason, move.support) for move in path]
            return in_sequence("Loewner order", [*steps, proof])
        for move in _moves(setting, element, needs_strict, premises) if element and len(path) < MOST_MOVES else ():
            setting.prover.spend(0.05 * len(move.rest))
            if (
                len(move.rest) <= len(element) + 2
                and (key := (key_of(move.rest), needs_strict and not move.definite)) not in seen
            ):
                seen.add(key)
                queue.append((move.rest, key[1], (*path, move)))
    return None


def _finished(setting: Setting, element: Element, strict: bool) -> Proof | None:
    if not element:
        return None if strict else EVIDENT
    matrix = setting.formula(element)
    proof = evidently_positive(setting, matrix, strict)
    return Proof("structure", (f"{above_zero(matrix, strict)} by its form",)) if proof is EVIDENT else proof


def _moves(setting: Setting, element: Element, strict: bool, premises: list[Move]) -> Iterator[Move]:
    yield from _congruences(setting, element, strict)
    yield from _monotone_functions(setting, element)
    for premise in premises:
        for word in sorted(premise.rest.keys() & element.keys() - {()}):
            if premise.rest[word].number or _has_sign(setting, premise.rest[word], "!="):
                share = element[word] / premise.rest[word]
                if _has_sign(setting, share, ">="):
                    definite = premise.definite and strict and _has_sign(setting, share, ">")
                    yield Move(premise.rule, premise.reason, difference(element, scaled(share, premise.rest)), definite)
    yield from _squares(setting, element, strict)


def _has_sign(setting: Setting, ratio: Ratio, op: str) -> bool:
    return setting.has_sign(setting.scalar_formula(ratio), op)


def _congruences(setting: Setting, element: Element, strict: bool) -> Iterator[Move]:
    algebra = setting.algebra
    ends = {(word[0], word[-1]) if len(word) > 1 else None for word in element}
    for first, last in sorted(filter(None, ends)):
        outer: Element = {(last,): UNIT}
        if algebra.has_vector((first, last)) or key_of(algebra.transpose(outer)) != key_of({(first,): UNIT}):
            continue
        factor = setting.formula(outer)
        if len(ends) == 1 and (not strict or evidently_invertible(setting, factor)):
            inner = {word[1:-1]: ratio for word, ratio in element.items()}
            yield Move("congruence", f"take out {factor} on both sides", inner)
        elif algebra.letters[last].is_inverse:
            (clearing,) = algebra.clearings(outer, 0)
            inner = algebra.multiply(algebra.transpose(clearing), element, clearing)
            yield Move("congruence", f"multiply by the inverse of {factor} on both sides", inner)


def _squares(setting: Setting, element: Element, strict: bool) -> Iterator[Move]:
    """Take away transpose(Q)*H*Q, for a psd letter or identity H, with Q chosen to absorb the cross terms of a word."""
    algebra = setting.algebra
    for word in sorted(element.keys() - {()}, key=algebra.size, reverse=True)[:MOST_SQUARES]:
        if (halves := _as_square(setting, word, weight := element[word])) is None:
            continue
        middle, tail = halves
        head = word[: len(word) - len(tail)]
        roots = [{tail: UNIT}]
        if tail and _has_sign(setting, weight, ">"):
            rows = (each for each in element if each[: len(head)] == head and len(each) <= len(word))
            roots.insert(0, {each[len(head) :]: element[each] / weight for each in rows})
        for root in roots:
            square = algebra.multiply(algebra.transpose(root), {middle: weight}, root)
            definite = strict and not tail and evidently_positive(setting, setting.formula(square), True) is not None
            if square:
                yield Move("squares are psd", f"0 <= {setting.formula(square)}", difference(element, square), definite)


def _as_square(setting: Setting, word: Word, weight: Ratio) -> tuple[Word, Word] | None:
    """H and Q, if the term is transpose(Q)*H*Q for a psd letter or identity H, with a weight that is not negative."""
    algebra, half = setting.algebra, len(word) // 2
    middle, tail = word[half : len(word) - half], word[len(word) - half :]
    if key_of(algebra.transpose({tail: UNIT})) != key_of({word[:half]: UNIT}) or algebra.has_vector(middle):
        return None
    is_psd = _has_sign(setting, weight, ">=") and evidently_positive(setting, setting.formula({middle: UNIT}), False)
    return (middle, tail) if is_psd else None


def _complements(setting: Setting, element: Element) -> Iterator[Move]:
    """If S is transpose(Q)*H*Q plus a psd matrix, and H is psd, then H*Q*inv(S)*transpose(Q)*H <= H."""
    algebra = setting.algebra
    for at in sorted({at for word in element for at in word if algebra.letters[at].exponent.number == -1}):
        base = algebra.letters[at].base
        for word in sorted(base.keys() - {()}):
            rest = difference(base, {word: base[word]})
            is_spectral = len(word) == 1 and rest.keys() <= {()}
            if is_spectral or algebra.has_vector(word) or not (halves := _as_square(setting, word, base[word])):
                continue
            if _finished(setting, rest, False):
                core: Element = {halves[0]: base[word]}
                side = algebra.multiply(core, {halves[1]: UNIT})
                if gap := difference(core, algebra.multiply(side, {(at,): UNIT}, algebra.transpose(side))):
                    yield from _premise(setting, "Schur complement", setting.formula(gap))


def _monotone_functions(setting: Setting, element: Element) -> Iterator[Move]:
    """Cancel a*f(X) against b*f(Y), where the arguments are in the order that an operator monotone f needs."""
    letters = setting.algebra.letters
    functions = [word for word in sorted(element) if not word or (len(word) == 1 and letters[word[0]].base)]
    for high, low in permutations(functions, 2):
        if not _has_sign(setting, element[high], ">") or not _has_sign(setting, element[low], "<"):
            continue
        letter, other = letters[(high or low)[0]], letters[(low or high)[0]]
        if (letter.role, letter.exponent.key) != (other.role, other.exponent.key):
            continue
        x, y = (_argument(setting, word) for word in (high, low))
        exponent, scale = setting.scalar_formula(letter.exponent), setting.scalar_formula(-element[low] / element[high])
        used = {high: element[high], low: element[low]}
        if letter.role == "log" and high and low and scale == ONE:
            shift = setting.scalar_formula(element[()] / element[high]) if () in element else None
            rule, smaller, larger = "operator monotone log", y, times(call("exp", shift) if shift else ONE, x)
            used |= {(): element[()]} if shift else {}
        elif letter.role == "^" and setting.has_sign(1 - exponent**2, ">=") and setting.has_sign(exponent, "!="):
            y = y if scale == ONE else scale ** (1 / exponent) * y
            if setting.has_sign(exponent, ">"):
                rule, smaller, larger = "Loewner-Heinz", y, x
            elif setting.has_sign(exponent, "<"):
                rule, smaller, larger = "antitone inverse", x, y
            else:
                continue
        elif letter.role == "^" and scale == ONE and setting.has_sign(exponent * (1 - exponent), ">="):
            rule, smaller, larger = "Loewner-Heinz", y, x
        else:
            continue
        if setting.holds(relate(0, "<=", smaller)) and (proof := setting.holds(relate(smaller, "<=", larger))):
            reason = f"0 <= {setting.formula(used)}, since {smaller} <= {larger}"
            yield Move(rule, reason, difference(element, used), support=proof)


def _argument(setting: Setting, word: Word) -> Expr:
    return setting.formula(setting.algebra.letters[word[0]].base) if word else IDENTITY


def _stated(setting: Setting) -> Iterator[Move]:
    for each in setting.orders:
        yield from _premise(setting, "given order", each.right - each.left, each.op == "<")


def _midpoints(setting: Setting, matrix: Expr) -> Iterator[Move]:
    """A^p is operator concave for 0 <= p <= 1, and operator convex for -1 <= p <= 0 and 1 <= p <= 2; log is concave."""
    element, letters = setting.element(matrix), setting.algebra.letters
    for letter in (letters[word[0]] for word in sorted(element) if len(word) == 1):
        exponent = setting.scalar_formula(letter.exponent)
        if len(letter.base) != 2 or () in letter.base or letter.role == "exp":
            continue
        concave = letter.role == "log" or setting.has_sign(exponent * (1 - exponent), ">=")
        convex = (exponent + 1) * (2 - exponent), exponent * (exponent - 1)
        if not concave and not all(setting.has_sign(each, ">=") for each in convex):
            continue
        weights = [setting.scalar_formula(ratio) for ratio in letter.base.values()]
        parts = [setting.formula({word: UNIT}) for word in letter.base]
        definite = letter.role == "log" or not setting.has_sign(exponent, ">=")
        total = weights[0] + weights[1]
        if (
            all(setting.has_sign(each, ">=") for each in weights)
            and setting.has_sign(total, ">")
            and all(evidently_positive(setting, part, definite) for part in parts)
        ):
            # The base is `total` times a convex combination of the parts.
            whole, *values = (
                call("log", each) if letter.role == "log" else each**exponent
                for each in (setting.formula(letter.base), *parts)
            )
            mean = (weights[0] * values[0] + weights[1] * values[1]) / total
            scale = setting.scalar_formula(setting.ratio(total))
            if scale != ONE:
                mean = mean + call("log", scale) if letter.role == "log" else scale**exponent * mean
            yield from _premise(setting, "operator convexity", whole - mean if concave else mean - whole)


def _from_norms(setting: Setting, terms: tuple[Apply, ...]) -> Iterator[Move]:
    for term in dict.fromkeys(terms):
        operand = term.args[0]
        if term.op not in ("norm", "hsnorm") or setting.shape(operand) != MATRIX:
            yield from _from_quadratic_form(setting, setting.squared(term) if setting.is_euclidean(term) else term)
            continue
        mirror = setting.transposed(operand)
        if not setting.is_symmetric(operand):
            for gram in (mirror * operand, operand * mirror):
                yield from _premise(setting, "norm bounds the spectrum", term**2 - gram)
        for similar in _symmetric_with_same_spectrum(setting, operand):
            for bound in (term - similar, term + similar):
                yield from _premise(setting, "norm bounds the spectrum", bound)


def _from_quadratic_form(setting: Setting, term: Expr) -> Iterator[Move]:
    """outer(v, v) <= dot(v, P*v)*inv(P) for a pd matrix P."""
    match term:
        case Apply("dot", (left, right)):
            factors = setting.factors(right)[1]
            weight = IDENTITY if left == right else product_of(factors[:-1])
            if setting.equal(weight * left, right) and evidently_positive(setting, weight, True):
                yield from _premise(
                    setting, "Cauchy-Schwarz", term * setting.inverse(weight) - call("outer", left, left)
                )


def _symmetric_with_same_spectrum(setting: Setting, matrix: Expr) -> Iterator[Expr]:
    if setting.is_symmetric(matrix):
        yield matrix
        return
    coefficient, factors = setting.factors(matrix)
    for weight, other in permutations(factors) if len(factors) == 2 else ():
        base, exponent = base_and_exponent(weight)
        if isinstance(exponent, Number) and evidently_positive(setting, base, True) and setting.is_symmetric(other):
            root = setting.power(base, exponent * HALF)
            yield times(coefficient, product_of([root, other, root]))


def _premise(setting: Setting, rule: str, matrix: Expr, definite: bool = False) -> Iterator[Move]:
    """A psd matrix, and the same with the inverses around it cleared."""
    if element := setting.element(matrix):
        reason = str(above_zero(matrix, definite))
        yield Move(rule, reason, element, definite)
        for move in _congruences(setting, element, strict=True):  # so that the congruence can be undone
            yield Move(rule, reason, move.rest, definite)
