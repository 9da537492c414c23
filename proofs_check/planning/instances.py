"""Instances of a premise: the substitution, and the conditions that it needs."""

from collections.abc import Iterable, Iterator, Mapping

from proofs_check.planning.abbreviations import expand
from proofs_check.planning.opaque import Opaque
from proofs_check.planning.statement import Scope, Statement, holds_at_infinity, kind_as_conditions
from theory.errors import InputError, suggestion
from theory.language.domain import alternatives
from theory.language.functions import SCALAR
from theory.language.parser import finite, read_name
from theory.language.problem import DIM, Kind, Kinds
from theory.language.shapes import shape_of
from theory.language.tree import INFINITY, Apply, Binder, Expr, Name, Number, Relation, names_in, relate, walk


def substitution(
    where: Mapping[str, str],
    names: frozenset[str],
    hidden: frozenset[str],
    scope: Scope,
    left: frozenset[str] = frozenset(),
) -> dict[str, Expr]:
    """What a premise's `names`, and the `hidden` ones of its events, become in a step.

    A name that `where` leaves alone means what it means in the step, so a `let` or a chosen value reaches it.
    The names in `left` stay as they are.
    """
    given = {read_name(name): scope.expression(text) for name, text in where.items()}
    scope = scope.freeing(left)
    for name in sorted({*given} - names - scope.opaque.arguments_of(names)):
        raise InputError(f"it has no name `{name}` to replace{suggestion(name, names)}")
    renamed = scope.opaque.renamings(given, names | hidden)
    kept = (names | scope.opaque.among(hidden)) - {*given}
    values = {name: scope.written_out(renamed.get(name, Name(name))) for name in sorted(kept)} | given
    return {name: value for name, value in values.items() if value != Name(name)}


def check_instance(premise: Statement, values: Mapping[str, Expr], kinds: Kinds) -> None:
    """Refuse a value of another shape, or a finite one for a name that is infinite."""
    if DIM in values and premise.problem(()).kinds.get(DIM) is Kind.INTEGER:
        raise InputError("`dim` is the size of its matrices and cannot be replaced")
    for name in sorted(premise.names - {DIM}):
        kind, value = premise.kinds.get(name, Kind.REAL), values.get(name, Name(name))
        if (shape := shape_of(value, kinds)) != kind.shape:
            advice = f"add the condition `{value}: {kind}`, or replace the name in `where`"
            raise InputError(f"its `{name}` is a {kind.shape}, but here `{value}` is a {shape}; {advice}")
        if premise.says(name, "==") and not isinstance(value, Name):
            raise InputError(f"it is about {name} == oo, so `{name}` cannot be {value}")


def made_random(conditions: Iterable[Relation], facts: Iterable[Relation], opaque: Opaque) -> dict[str, str]:
    """Names that an equation ties to a random one, with that name. In a fact, such as T == N_1 + N_2, several random
    names may add up to a fixed one."""
    equations = [(each, stated) for stated, part in ((True, conditions), (False, facts)) for each in part]
    equations = [(each, stated) for each, stated in equations if each.op == "=="]
    tied: dict[str, str] = {}
    for _ in equations:
        for each, stated in equations:
            drawn = opaque.random_among(each.names) | {tied[name] for name in each.names & tied.keys()}
            if len(drawn) == 1 or (drawn and stated):
                tied |= {side.name: min(drawn) for side in each.children if isinstance(side, Name)}
    return tied


def check_randomness(
    names: frozenset[str], values: Mapping[str, Expr], tied: Mapping[str, str], opaque: Opaque
) -> None:
    """A parameter of a probabilistic premise may not be random, by its value or by an equation."""
    for name in sorted(names - opaque.random_among(names)):
        used = values.get(name, Name(name)).names
        if drawn := opaque.random_among(used) | {tied[each] for each in used & tied.keys()}:
            raise InputError(
                f"it holds with high probability for each fixed `{name}`, so `{name}` cannot take a value that depends "
                f"on the random `{min(drawn)}`; show it `for_all` `{name}` first or, if `{name}` is a random variable, "
                "list it in `random`"
            )


def unmet_conditions(premise: Statement, values: Mapping[str, Expr], step: Statement) -> tuple[Relation, ...]:
    """The premise's conditions, kinds included, that the step does not already state in so many words."""
    needed = [*_of_kinds(premise, values, step.kinds)]
    for condition in premise.conditions:
        condition = finite(expand(condition, values))
        about_a_name = INFINITY in condition.children or (condition.left == condition.right and condition.size == 3)
        if not (about_a_name and condition.op == "==") and not holds_at_infinity(condition, step.infinite):
            needed.append(condition)
    # The premise is about values, and its claim would hide the points at which a formula put in has none.
    ranged = names_in(premise.conditions)
    unranged = (values[name] for name in sorted(premise.names & {*values} - ranged))
    needed += [Relation("==", value, value) for value in unranged if may_be_undefined(value, step.kinds)]
    return not_among(needed, step.conditions)


def not_among(needed: Iterable[Relation], known: Iterable[Relation]) -> tuple[Relation, ...]:
    stated = {finite(condition).ascending() for condition in known}
    return tuple(condition for condition in dict.fromkeys(needed) if condition.ascending() not in stated)


def _of_kinds(premise: Statement, values: Mapping[str, Expr], kinds: Kinds) -> Iterator[Relation]:
    if DIM in premise.names and not _has_arrays(kinds):
        if _has_arrays(premise.kinds):
            yield relate(Name(DIM), ">=", 1)
        if DIM not in kinds and (DIM in premise.kinds or _has_arrays(premise.kinds)):
            yield from kind_as_conditions(Name(DIM), Kind.INTEGER)
    for name in sorted(premise.names - {DIM}):
        value, kind = values.get(name, Name(name)), premise.kinds.get(name, Kind.REAL)
        if not (isinstance(value, Name) and kinds.get(value.name, Kind.REAL).implies(kind)):
            yield from (expand(condition, values) for condition in premise.of_kind(name))


def _has_arrays(kinds: Kinds) -> bool:
    return any(kind.shape != SCALAR for kind in kinds.values())


def may_be_undefined(value: Expr, kinds: Kinds) -> bool:
    def partial(node: Expr) -> bool:
        if not isinstance(node, Apply):
            return isinstance(node, Binder)
        last = node.args[-1]
        if isinstance(last, Number) and (last.value != 0 if node.op == "/" else node.op == "^" and _whole(last)):
            return False
        indexed = node.op in ("inv", "index") or (node.op == "norm" and len(node.args) > 1)
        return indexed or bool(alternatives(node)) or (node.op == "exp" and shape_of(last, kinds) != SCALAR)

    return any(map(partial, walk(value)))


def _whole(number: Number) -> bool:
    return number.value >= 0 and number.value.denominator == 1
