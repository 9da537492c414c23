"""From facts about terms to a proof: the scalar goal that they make, and the lines that a reader sees."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from proofs_check.prover.goal import Proof
from proofs_check.prover.operators.forms import base_and_exponent, is_term, product_of
from proofs_check.prover.operators.setting import Setting, by_rule, in_sequence, remembered
from proofs_check.prover.operators.spectrum import facts_about, signs_of_bases
from proofs_check.prover.operators.steps import Step
from proofs_check.prover.operators.structure import above_zero, evidently_invertible, evidently_positive
from proofs_check.prover.prover import Level
from theory.language.functions import MATRIX, SCALAR
from theory.language.problem import Kind
from theory.language.tree import ONE, Apply, Expr, Name, Number, Relation, Tree, call, map_children, relate, substitute

GRAM = "inner product expansion"


def conclude(
    setting: Setting, relation: Relation, steps: Sequence[Step], known: Sequence[Apply], level: Level = Level.QUICK
) -> Proof | None:
    """`known` are the terms that the eigenvalues are compared with."""
    steps = [*steps, *_ties(setting, [relation, *(step.relation for step in steps)])]
    facts = [step.relation for step in steps if step.eigenvalue is None]
    values: dict[str, Expr] = {}
    for step in steps:
        if step.eigenvalue is not None:
            about = facts_about(setting, step.eigenvalue, known)
            size = step.relation.right
            about += list(signs_of_bases(setting, size, about))
            size = size.children[0] if setting.ask(relate(size.children[0], ">=", 0), about) else size
            name = setting.scalarised(step.relation.left)
            # A plain substitution leaves the scalar prover with the claim as one would write it by hand.
            if isinstance(name, Name) and name.name not in values and step.relation.left not in known:
                values[name.name] = setting.scalarised(size)
            else:
                about.append(relate(step.relation.left, "==", size))
            facts += about
    for each in (relation, *facts):
        note_signs(setting, setting.terms_within(each))
    elsewhere = frozenset().union(*(setting.variables(each) for each in (*setting.known, *values.values())))
    facts += [relate(Name(name), "==", value) for name, value in values.items() if name in elsewhere]
    values = {name: value for name, value in values.items() if name not in elsewhere}
    goal, *facts = (substitute(setting.scalarised(each), values) for each in (relation, *facts))
    if (proof := setting.ask(goal, facts, level)) is None:
        return None
    parts = [by_rule(step.rule, _statement(step), *step.support) for step in steps]
    return in_sequence(steps[0].rule if steps else "operator algebra", [*parts, proof])


def expansions(setting: Setting, relations: Iterable[Relation]) -> list[Step]:
    """Every Euclidean norm in Gram variables, and Cauchy-Schwarz for the inner products of plain vectors among them."""
    norms = dict.fromkeys(term for each in relations for term in setting.terms_within(each))
    steps = [_expanded(setting, term) for term in norms if _is_compound(setting, term)]
    variables = frozenset().union(
        *(setting.variables(each) for each in (*norms, *(step.relation.right for step in steps)))
    )
    for name in sorted(variables):
        match setting.terms[name]:
            case Apply("dot", (Name() as left, Name() as right)) as term:
                bound = call("norm", left) ** 2 * call("norm", right) ** 2
                steps.append(Step("Cauchy-Schwarz", relate(term**2, "<=", bound)))
    return steps


def with_squares_expanded(setting: Setting, tree: Tree) -> Tree:
    if isinstance(tree, Relation):
        return map_children(tree, lambda side: with_squares_expanded(setting, side))
    if (
        (
            isinstance(tree, Apply)
            and tree.op == "^"
            and isinstance(base := tree.args[0], Apply)
            and setting.is_euclidean(base)
        )
        and (power := setting.ratio(tree.args[1]).number) is not None
        and power > 0
        and power % 2 == 0
    ):
        return setting.squared(base) ** (power / 2)
    if not isinstance(tree, Apply) or is_term(tree):
        return tree
    return Apply(tree.op, tuple(with_squares_expanded(setting, arg) for arg in tree.args))


def note_signs(setting: Setting, terms: Iterable[Apply]) -> None:
    for term in terms:
        named = [setting.terms[name] for name in sorted(setting.variables(term))] if term.op != "norm" else []
        for each in (term, *(part for part in named if isinstance(part, Apply) and part.op == "det")):
            if op := _sign(setting, each):
                setting.signs[relate(setting.scalarised(each), op, 0)] = None


def note_order(setting: Setting) -> None:
    """Scalars that stand on either side of one matrix are themselves in order."""
    for high in (each for each in setting.orders if setting.shape(each.right) == SCALAR):
        lows = [each for each in setting.orders if setting.shape(each.left) == SCALAR and each.right == high.left]
        if setting.has_kind(high.left, Kind.PSD):
            lows.append(above_zero(high.left, setting.has_kind(high.left, Kind.PD)))
        for low in lows:
            op = "<" if "<" in (low.op, high.op) else "<="
            setting.signs[setting.scalarised(Relation(op, low.left, high.right))] = None


@remembered
def _sign(setting: Setting, term: Apply) -> str | None:
    operand = term.args[0]
    if term.op in ("norm", "hsnorm"):
        return ">" if setting.shape(operand) == MATRIX and _plainly_definite(setting, operand) else None
    if term.op == "dot":
        (a, left), (b, right) = map(setting.factors, term.args)
        if not setting.equal(left[-1], right[-1]):
            return None
        operand = a * b * setting.transposed(product_of(left[:-1])) * product_of(right[:-1])
    elif term.op == "index":
        return None
    elif evidently_positive(setting, operand, True):
        return ">"
    if evidently_positive(setting, operand, False) or (setting.orders and setting.holds(above_zero(operand, False))):
        return ">="
    coefficient, factors = setting.factors(operand)
    if term.op == "trace" and coefficient == ONE:
        for turn in (factors[at:] + factors[:at] for at in range(len(factors) if len(factors) > 1 else 0)):
            if all(evidently_positive(setting, product_of(part), False) for part in (turn[:1], turn[1:])):
                return ">="
    return "!=" if term.op == "det" and evidently_invertible(setting, operand) else None


def _plainly_definite(setting: Setting, matrix: Expr) -> bool:
    return (
        all(setting.has_kind(part, Kind.PD) or _is_inverse(part) for part in setting.factors(matrix)[1])
        and setting.factors(matrix)[0] == ONE
    )


def _is_inverse(factor: Expr) -> bool:
    exponent = base_and_exponent(factor)[1]
    return isinstance(exponent, Number) and exponent.value < 0


def _ties(setting: Setting, relations: Sequence[Relation]) -> Iterator[Step]:
    """Expansions that bring no new variable."""
    terms = dict.fromkeys([*setting.known, *(term for each in relations for term in setting.terms_within(each))])
    present = frozenset().union(*map(setting.variables, terms))
    squares = [(term, setting.variables(setting.squared(term))) for term in terms if _is_compound(setting, term)]
    for term, variables in squares:
        shared = any(
            variables == others for other, others in squares if setting.variables(other) != setting.variables(term)
        )
        if (variables <= present or (shared and len(variables) == 1)) and _expanded(
            setting, term
        ).relation not in relations:
            yield _expanded(setting, term)


def _is_compound(setting: Setting, term: Apply) -> bool:
    return setting.is_euclidean(term) and setting.variables(setting.squared(term)) != setting.variables(term)


def _expanded(setting: Setting, norm: Apply) -> Step:
    return Step(GRAM, relate(norm**2, "==", setting.scalarised(setting.squared(norm))))


def _statement(step: Step) -> str:
    return f"{step.relation}" + (
        f" for some {step.eigenvalue}" if step.eigenvalue else f", as {step.note}" if step.note else ""
    )
