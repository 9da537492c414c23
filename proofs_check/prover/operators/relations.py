"""Which methods are tried on a relation, and in what order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, product

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import negative, sum_of
from proofs_check.prover.operators.closing import GRAM, conclude, expansions, note_signs, with_squares_expanded
from proofs_check.prover.operators.estimates import Chain, Search, attained
from proofs_check.prover.operators.forms import summands
from proofs_check.prover.operators.lifting import by_averaging, by_order
from proofs_check.prover.operators.order import positive
from proofs_check.prover.operators.quadratic import by_completing_squares
from proofs_check.prover.operators.resolvents import perturbations
from proofs_check.prover.operators.setting import EVIDENT, Setting, by_rule
from proofs_check.prover.operators.spectrum import on_spectrum
from proofs_check.prover.operators.steps import pulls
from proofs_check.prover.operators.structure import evidently_invertible, evidently_positive
from proofs_check.prover.prover import ALTERNATIVE, Level, every
from proofs_check.prover.splitting import splittings
from theory.language.functions import MATRIX, SCALAR
from theory.language.tree import ZERO, Apply, Expr, Relation, call, relate

DEEPEST = 3  # side conditions within side conditions
MOST_CHAINS = 10
CHAIN_WORK = 400
ORDER_WORK = 150
DIRECT_STAGES = 4  # those that go before the Loewner order is tried


def decide(setting: Setting, relation: Relation) -> Proof | None:
    """Show a tidy relation true wherever its sides are defined."""
    relation = relation.ascending()
    if not setting.is_scalar(relation):
        return _between_operators(setting, relation)
    match relation:
        case Relation("!=", Apply("det", (matrix,)), right) if right == ZERO:
            return invertible(setting, matrix)
    if not setting.terms_within(relation) and setting.depth:
        return setting.ask(relation)
    return _between_scalars(setting, relation)


def invertible(setting: Setting, matrix: Expr) -> Proof | None:
    if proof := evidently_invertible(setting, matrix):
        return proof
    if setting.depth > 1:
        return None
    for _, small, _, proof in perturbations(setting, matrix, setting.known) or ():
        return by_rule("Neumann series", f"{matrix} is invertible, as norm({small}) < 1", proof)
    parts = summands(matrix)
    for at, part in enumerate(parts):
        rest, (coefficient, factors) = sum_of(parts[:at] + parts[at + 1 :]), setting.factors(part)
        # A product of two psd matrices has no negative eigenvalue.
        is_shifted = setting.shape(rest) == SCALAR and len(factors) == 2 and setting.has_sign(rest, ">")
        if is_shifted and all(evidently_positive(setting, each, False) for each in (coefficient, *factors)):
            return EVIDENT
        if isinstance(part, Apply) and part.op == "outer" and evidently_invertible(setting, rest):
            pivot = 1 + call("dot", part.args[1], setting.inverse(rest) * part.args[0])
            if setting.has_sign(pivot, "!="):
                return by_rule("determinant lemma", f"{matrix} is invertible, as {pivot} != 0")
    if not setting.is_symmetric(matrix):
        return None
    return setting.holds(relate(0, "<", matrix)) or setting.holds(relate(matrix, "<", 0))


def _between_operators(setting: Setting, relation: Relation) -> Proof | None:
    gap = (
        relation.right
        if relation.left == ZERO
        else -relation.left
        if relation.right == ZERO
        else relation.right - relation.left
    )
    level = Level.QUICK if setting.depth else Level.FULL
    if relation.op == "!=":
        return invertible(setting, gap) if setting.shape(gap) == MATRIX else None
    if relation.op == "==":
        if setting.algebra.vanishes(setting.element(gap), setting.is_zero, 1 if setting.depth else 4):
            return Proof("operator algebra", (f"{relation} by multiplying out",))
        return on_spectrum(setting, relation, level) if setting.shape(gap) == MATRIX else None
    strict = relation.op == "<"
    note_signs(setting, setting.terms_within(relation))
    proof = (positive if setting.depth < DEEPEST else evidently_positive)(setting, gap, strict)
    if proof is EVIDENT and not setting.depth:
        return Proof("structure", (f"{relation} by its form",))
    if proof or setting.depth > 1:
        return proof
    return _by_norm(setting, relation, gap) or on_spectrum(setting, relation, level)


def _by_norm(setting: Setting, relation: Relation, gap: Expr) -> Proof | None:
    """A symmetric matrix is at most its norm."""
    scalars = [part for part in summands(gap) if setting.shape(part) == SCALAR]
    rest = sum_of([negative(part) for part in summands(gap) if setting.shape(part) != SCALAR])
    if not scalars or not setting.is_symmetric(rest):
        return None
    bound = Relation(relation.op, call("norm", rest), sum_of(scalars))
    proof = setting.holds(bound)
    return proof and by_rule("norm bounds the spectrum", f"{relation}, as {bound}", proof)


def _between_scalars(setting: Setting, relation: Relation) -> Proof | None:
    if proof := conclude(setting, relation, (), ()):
        return proof
    if (expanded := with_squares_expanded(setting, relation)) != relation and (
        proof := conclude(setting, expanded, (), ())
    ):
        return by_rule(GRAM, relation, proof)
    if setting.depth >= DEEPEST:
        return None
    for parts in () if _is_size_of_one_term(relation) else splittings(relation):
        if proofs := every(decide(setting, part) for part in parts):
            return Proof.joining(proofs[0].method, [" and ".join(map(str, parts))] * (len(parts) > 1), proofs)
    if relation.op == "!=" or setting.depth:
        return None if relation.op in ("==", "!=") else _by_estimates(setting, relation)
    proof = setting.prover.within(
        ALTERNATIVE * setting.prover.remaining, partial(by_averaging, setting, relation, True)
    )
    if proof is None and any(term.op == "dot" for term in setting.terms_within(relation)):
        proof = setting.prover.within(ORDER_WORK, partial(by_completing_squares, setting, relation))
    return proof or (None if relation.op == "==" else _by_estimates(setting, relation))


def _through_matrices(setting: Setting, relation: Relation) -> Proof | None:
    methods = (partial(by_averaging, spectral=False), by_completing_squares, by_order)
    proofs = (setting.prover.within(ORDER_WORK, partial(method, setting, relation)) for method in methods)
    return next(filter(None, proofs), None)


def _is_size_of_one_term(relation: Relation) -> bool:
    """The rules bound an absolute value as it stands, so its two signs need not be taken apart."""
    match relation:
        case Relation("<" | "<=", Apply("abs", (operand,)), right):
            return len(summands(operand)) == 1 and not (isinstance(right, Apply) and right.op == "min")
    return False


def _by_estimates(setting: Setting, relation: Relation) -> Proof | None:
    """Each stage's chains go to the cheap scalar methods and then, for the goal itself, to all of them."""
    known = (*setting.known, *(term for term, upwards in pulls(relation) if not upwards))
    tried: set[tuple[Chain, tuple[Apply, ...]]] = set()
    for stage, (chains, compared) in enumerate(_stages(setting, relation, known)):
        if stage == DIRECT_STAGES and not setting.depth and (proof := _through_matrices(setting, relation)):
            return proof
        new = [chain for chain in dict.fromkeys(chains) if chain and (chain, compared) not in tried]
        tried.update((chain, compared) for chain in new)
        for level, chain in product([Level.QUICK] if setting.depth else Level, new):
            task = partial(conclude, setting, relation, chain, compared, level)
            if proof := setting.prover.within(min(CHAIN_WORK, setting.prover.remaining / 3), task):
                return proof
    return None


def _stages(
    setting: Setting, relation: Relation, known: tuple[Apply, ...]
) -> Iterator[tuple[Iterable[Chain], tuple[Apply, ...]]]:
    """Sets of facts to try, cheapest first, with the terms that their eigenvalues are to be compared with."""
    wanted = pulls(relation)
    rising, falling = ([term for term, upwards in wanted if upwards == way] for way in (True, False))
    everything = (*known, *rising)
    search = Search(setting, relation, known)

    def upper(depth: int) -> list[list[Chain]]:
        return [search.chains(term, True, depth) + [()] * (term in known or len(rising) > 1) for term in rising]

    yield [tuple(step for term in rising for step in attained(setting, term))], known
    yield _combined([[*search.along_the_bound(term), ()] for term in rising]), known
    yield _combined([[*search.by_perturbation(term), ()] for term in rising]), known
    yield _combined(upper(0)), known
    if setting.depth > 1:
        return
    yield [tuple(expansions(setting, [relation, *setting.scalar_conditions]))], known
    yield [tuple(step for term in setting.known for step in attained(setting, term))], everything
    backwards = Search(setting, Relation("<=", relation.right, relation.left), (*setting.known, *rising))
    lower = [[*backwards.chains(term, False, 1), ()] for term in falling]
    yield _combined(lower), everything
    if setting.depth:
        return
    yield _combined(upper(1)), known
    # What a condition bounds by a term is bounded by that term's bounds.
    given = [term for each in setting.scalar_conditions for term, upwards in pulls(each) if not upwards]
    onwards = Search(setting, relation, [term for term in known if term not in given])
    stated = [[*onwards.chains(term, True, 0), ()] for term in dict.fromkeys(given)]
    yield _combined(stated), everything
    yield (
        [tuple(dict.fromkeys(step for each in (*upper(1), *lower, *stated) for chain in each[:3] for step in chain))],
        known,
    )
    yield _combined(upper(2)), known


def _combined(options: list[list[Chain]]) -> Iterator[Chain]:
    """One chain for each term, the best combinations first."""
    places = product(*(range(min(len(chains), MOST_CHAINS if len(options) < 3 else 3)) for chains in options[:6]))
    for choice in islice(sorted(places, key=sum), MOST_CHAINS):
        yield tuple(dict.fromkeys(step for chains, at in zip(options, choice, strict=False) for step in chains[at]))
