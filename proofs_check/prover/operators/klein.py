"""Klein's inequality: traces of products of functions of two symmetric operators, which need not commute.

In eigenvectors u of P and v of Q, trace(f(P)*g(Q)) is the sum of f(s)*g(t)*dot(u, v)^2 over all pairs of eigenvalues.
The weights are the same for every f and g, so a relation that holds at each pair holds between the traces.
"""

from __future__ import annotations

from itertools import combinations, groupby, product
from typing import TypeAlias

from proofs_check.prover.goal import Proof
from proofs_check.prover.linear_form import sum_of, times
from proofs_check.prover.operators.decomposition import weights_for
from proofs_check.prover.operators.forms import IDENTITY, TWO
from proofs_check.prover.operators.setting import Setting, by_rule
from proofs_check.prover.operators.spectrum import Eigenvalue, any_eigenvalue, facts_about, operators_in, value_at
from proofs_check.prover.prover import Level, every
from theory.language.functions import SCALAR
from theory.language.tree import ONE, Apply, Expr, Name, Relation, call

Pair: TypeAlias = tuple[Eigenvalue, Eigenvalue]
Turns: TypeAlias = frozenset[tuple[Eigenvalue, ...]]  # for each term of a sum, the order in which the operators occur
MOST_OPERATORS = 4
MOST_TURNS = 3  # f(P)*g(Q)*h(P) rotates into two factors; a fourth does not
_NO_TURNS: Turns = frozenset({()})


def on_pairs(setting: Setting, relation: Relation) -> Proof | None:
    """Show the relation between the traces of its sides."""
    names, bases = operators_in(setting, *relation.children)
    operators = [each for each in dict.fromkeys([*bases, *names]) if setting.is_symmetric(each)][:MOST_OPERATORS]
    for pair in combinations([any_eigenvalue(setting, operator) for operator in operators], 2):
        if sides := every(_read(setting, side, pair) for side in relation.children):
            terms = (*setting.known, *setting.terms_within(relation))
            scalar = Relation(relation.op, sides[0][0], sides[1][0])
            facts = [fact for eigenvalue in pair for fact in facts_about(setting, eigenvalue, terms)]
            proof = setting.ask(scalar, facts, Level.FULL)
            return proof and by_rule("Klein", f"{scalar} at every {pair[0]} and {pair[1]}", proof)
    return None


def _read(setting: Setting, matrix: Expr, pair: Pair) -> tuple[Expr, Turns] | None:
    """The matrix's value at a pair of eigenvalues, as if the operators commuted."""
    if matrix == IDENTITY or setting.shape(matrix) == SCALAR:
        return ONE if matrix == IDENTITY else matrix, _NO_TURNS
    for eigenvalue in pair:
        if (value := value_at(setting, matrix, eigenvalue)) is not None:
            return value, frozenset({(eigenvalue,)})
    match matrix:
        case Name():
            return _as_combination(setting, matrix, pair)
        case Apply("^", (base, exponent)) if exponent == TWO:
            return _read(setting, base * base, pair)
        case Apply("+" | "-" | "neg" | "*" | "/" as op, args) if parts := every(
            _read(setting, arg, pair) for arg in args
        ):
            values, turns = zip(*parts, strict=True)
            if op in ("*", "/"):
                joined = frozenset(tuple(each for each, _ in groupby(a + b)) for a, b in product(*turns))
            else:
                joined = frozenset().union(*turns)
            return (call(op, *values), joined) if max(map(len, joined)) <= MOST_TURNS else None
    return None


def _as_combination(setting: Setting, matrix: Expr, pair: Pair) -> tuple[Expr, Turns] | None:
    """Such as B, where the operators are A and A + B."""
    columns = [setting.element(each) for each in (pair[0].operator, pair[1].operator, IDENTITY)]
    if (weights := weights_for(setting, setting.element(matrix), columns)) is None:
        return None
    values = pair[0].name, pair[1].name, ONE
    total = sum_of(times(setting.scalar_formula(weight), values[at]) for at, weight in weights.items())
    return total, frozenset((eigenvalue,) for eigenvalue in pair)
