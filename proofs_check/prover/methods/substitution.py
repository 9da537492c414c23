"""Fewer names: use an equation among the conditions, or change variables so that one drops out."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from theory.language.tree import Apply, Expr, Name, as_expr, fresh_name, names_in, relate, substitute, walk

from ..algebra.lines import range_conditions
from ..algebra.solving import essence, solve
from ..goal import Goal, Proof
from ..prover import Prover
from .cases import replace, rewritten
from .signs import essential_gap, is_order, is_strict, positive

MOST_NAMES = 5


def names_of(goal: Goal) -> frozenset[str]:
    return names_in([goal.relation, *goal.conditions])


def new_name(goal: Goal) -> Name:
    return Name(fresh_name("u", names_of(goal).union(goal.kinds)))


def by_equation(goal: Goal, prover: Prover) -> Proof | None:
    """Substitute every name that a condition fixes."""
    current, used = goal, []
    while found := next(_fixed_names(current, prover), None):
        name, value = found
        current = rewritten(current, name, value)
        conditions = tuple(each for each in current.conditions if each.op != "==" or each.left != each.right)
        current = Goal(current.relation, conditions, current.kinds)
        used.append(f"{name} = {value}")
        if current.relation.size > 2000:
            return None
    if not used:
        return None
    if prover.region(current).is_empty:
        return Proof("ranges", (f"with {', '.join(used)} the conditions cannot hold",))
    part = prover.holds(current)
    return part and Proof.joining(part.method, (f"put {', '.join(used)}:",), [part])


def _fixed_names(goal: Goal, prover: Prover) -> Iterator[tuple[Name, Expr]]:
    equations = [each for each in goal.conditions if each.op == "=="]
    for equation in equations:
        for name, value in (equation.children, equation.children[::-1]):
            if isinstance(name, Name) and name.name not in value.names:
                yield name, value
    for each in sorted(names_of(goal)):
        values = prover.region(goal).range(Name(each))
        if values.low == values.high and not isinstance(values.low, float):
            yield Name(each), as_expr(values.low)
    for equation in equations:
        algebra = prover.algebra(goal, split_logs=False)
        gap = algebra.gap(equation)
        for each in sorted(gap.names):
            one, other = solve(gap, each, algebra), solve(-gap, each, algebra)
            if one and other and one.value == other.value and one.is_lower != other.is_lower:
                yield Name(each), one.value.expr


def by_change_of_variables(goal: Goal, prover: Prover) -> Proof | None:
    """Scale or shift some names by another, and go on if that one cancels."""
    names = sorted(goal.relation.names)
    if not is_order(goal) or not 2 <= len(names) <= MOST_NAMES:
        return None
    for unit, change in _changes(goal, names, prover):
        conditions = tuple(substitute(each, change) for each in goal.conditions)
        kinds = {name: kind for name, kind in goal.kinds.items() if name not in change}
        signs = [relate(Name(name), ">", 0) for name in change if prover.region(goal).range(Name(name)).is_positive]
        signs *= all(isinstance(value, Apply) and value.op != "+" for value in change.values())
        changed = Goal(substitute(goal.relation, change), (*conditions, *signs), kinds)
        gap = essential_gap(changed, prover)
        if unit in gap.names or len(gap.names) >= len(essential_gap(goal, prover).names):
            continue
        algebra = prover.algebra(changed)
        facts = [positive(essence(fact.form, algebra, strict=True), fact.strict) for fact in algebra.signs.facts]
        for name in names:
            facts += range_conditions(Name(name), algebra.region.range(Name(name)))
        part = prover.holds(Goal(positive(gap, is_strict(goal)), tuple(dict.fromkeys(facts)), kinds))
        if part is not None:
            told = ", ".join(f"{value} for {name}" for name, value in change.items())
            return Proof.joining("substitution", (f"in {goal.relation} write {told}; then {unit} cancels:",), [part])
    return None


def _changes(goal: Goal, names: list[str], prover: Prover) -> Iterator[tuple[str, dict[str, Expr]]]:
    """Each is onto: every old point comes from a new one. Floats pick out those that leave the margin's sign alone."""
    region = prover.region(goal)
    exponents = names_in(t.args[1] for t in walk(goal.relation) if isinstance(t, Apply) and t.op == "^")
    bases = [name for name in names if name not in exponents]
    units = [name for name in bases if region.range(Name(name)).is_positive]
    if len(bases) > 2:
        for unit in units[:1]:
            yield unit, {name: Name(unit) * Name(name) for name in bases if name != unit}
    for unit, name in permutations(bases, 2):
        if unit in units and (name not in units or unit < name) and len(bases) <= 3:
            yield unit, {name: Name(unit) * Name(name)}
            yield unit, {name: Name(name) / Name(unit)}
        if unit < name and len(bases) == 2:
            yield unit, {name: Name(unit) + Name(name)}


def by_naming(goal: Goal, prover: Prover) -> Proof | None:
    """Give a name to a term that holds every occurrence of some names, such as log(1/delta) or x^p."""
    region = prover.region(goal)
    counts = Counter(walk(goal.relation))
    for term in sorted(counts, key=lambda term: term.size, reverse=True):
        if not isinstance(term, Apply) or not term.names or term.op == "neg":
            continue
        inside = Counter(part.name for part in walk(term) if isinstance(part, Name))
        gone = {each for each, count in inside.items() if count * counts[term] == counts[Name(each)]}
        if not gone or (len(gone) == 1 and term.op in ("+", "-", "*", "/")):
            continue
        name = new_name(goal)
        relation = replace(goal.relation, term, name)
        values = prover.algebra(goal).signs.of(prover.algebra(goal).read(term))
        conditions = [each for each in rewritten(goal, term, name).conditions if each.names.isdisjoint(gone)]
        conditions += [*range_conditions(name, region.range(term)), *range_conditions(name, values)]
        general = Goal(relation, tuple(dict.fromkeys(conditions)), goal.kinds)
        if prover.plausible(general):
            part = prover.holds(general)
            return part and Proof.joining(part.method, (f"write {name} for {term}:",), [part])
    return None
