"""What a step says, with its abbreviations written out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from proofs_check.planning.abbreviations import Abbreviations, expand, located
from proofs_check.planning.graph import reachable
from proofs_check.planning.opaque import Opaque
from proofs_check.steps import Texts, listed
from theory.errors import InputError
from theory.language.functions import SCALAR
from theory.language.parser import (
    Phrase,
    assemble,
    check_phrases,
    declared_kinds,
    read_claim,
    read_conditions,
    read_expression,
    read_name,
)
from theory.language.problem import Kind, Kinds, Problem
from theory.language.shapes import shape_of
from theory.language.tree import INFINITY, Binder, Expr, Name, Relation, Tree, call, names_in, relate, tied_to


@dataclass(frozen=True)
class Statement:
    """The links hold where the conditions do. `oo` stands in them as it was typed."""

    links: tuple[Relation, ...]
    conditions: tuple[Relation, ...]
    kinds: Kinds
    fails_with: Expr | None = None

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in([*self.links, *self.conditions, *filter(None, [self.fails_with])])

    @cached_property
    def subject(self) -> frozenset[str]:
        """The names that the claim is about: its own, and those that conditions tie to them."""
        return tied_to(names_in([*self.links, *filter(None, [self.fails_with])]), self.conditions)

    @cached_property
    def unranged(self) -> frozenset[str]:
        """The names of the claim that no condition speaks of."""
        return names_in(self.links) - names_in(self.conditions) - {*self.kinds}

    def problem(self, links: Iterable[Relation], premises: Iterable[Relation] = ()) -> Problem:
        """Some links under these conditions. Where b is oo, the conditions on b have done their work."""
        infinite, links = self.infinite, tuple(links)
        if not infinite:
            return assemble(links, [*self.conditions, *premises], self.kinds)
        if used := infinite & names_in(links):
            raise InputError(
                f"`{min(used)}` is oo here, so no formula may mention it; give this case a `let` of its own"
            )
        kept = [condition for condition in self.conditions if not condition.names & infinite]
        for each in (each for each in self.conditions if each not in kept and not holds_at_infinity(each, infinite)):
            if each.names <= infinite or each.names & tied_to(names_in(links), kept):
                raise InputError(f"`{min(each.names & infinite)}` is oo here, so it cannot meet the condition {each}")
        return assemble(links, [*kept, *premises], self.kinds)

    def says(self, name: str, op: str) -> bool:
        """Whether a condition is `name op oo`. There `!=` is `<`."""
        return (name, op) in self._beside_infinity

    @cached_property
    def infinite(self) -> frozenset[str]:
        return frozenset(name for name, op in self._beside_infinity if op == "==")

    @cached_property
    def _beside_infinity(self) -> frozenset[tuple[str, str]]:
        return frozenset(
            (each.left.name, "<" if each.op == "!=" else each.op)
            for each in map(Relation.ascending, self.conditions)
            if isinstance(each.left, Name) and each.right == INFINITY
        )

    def substituted(self, values: Mapping[str, Expr]) -> Statement:
        """Every name replaced at once. A replaced name's kind becomes conditions on its value."""
        implied = [each for name in sorted(self.names & values.keys()) for each in self.of_kind(name)]
        return replace(
            self,
            links=tuple(expand(link, values) for link in self.links),
            conditions=tuple(expand(condition, values) for condition in (*implied, *self.conditions)),
            kinds={name: kind for name, kind in self.kinds.items() if name not in values},
            fails_with=self.fails_with and expand(self.fails_with, values),
        )

    def renamed(self, names: Mapping[str, Expr], opaque: Opaque) -> Statement:
        """Dependent names moved to other arguments, with their kinds. One that lands on another's place becomes it."""
        if not names:
            return self
        staying = {opaque.place(name): name for name in sorted(opaque.among(self.names) - names.keys())}
        new = {name: staying.get(opaque.place(str(value)), str(value)) for name, value in names.items()}
        kinds = {new.get(name, name): kind for name, kind in self.kinds.items()}
        return replace(replace(self, kinds={}).substituted({old: Name(new[old]) for old in new}), kinds=kinds)

    def of_kind(self, name: str) -> tuple[Relation, ...]:
        return kind_as_conditions(Name(name), self.kinds.get(name, Kind.REAL))


def holds_at_infinity(condition: Relation, infinite: frozenset[str]) -> bool:
    """Whether a condition, such as `c <= b`, `b != 1` or `b <= oo`, holds just because a name in it is oo."""
    ascending = condition.ascending()
    low, high = (isinstance(side, Name) and side.name in infinite for side in ascending.children)
    if ascending.right == INFINITY:
        return low and ascending.op in ("<=", "==")
    if ascending.op == "!=" and low:
        return not ascending.right.names & infinite
    return high and ascending.op != "==" and not ascending.left.names & infinite


def _names_infinity(condition: Relation) -> bool:
    """`b == oo` picks a case of an audit; in a formula, oo is no value."""
    return condition.op == "==" and isinstance(condition.left, Name) and condition.right == INFINITY


def kind_as_conditions(value: Expr, kind: Kind) -> tuple[Relation, ...]:
    match kind:
        case Kind.INTEGER:
            return (relate(call("floor", value), "==", value),)
        case Kind.SYMMETRIC:
            return (relate(call("transpose", value), "==", value),)
        case Kind.PSD | Kind.PD:
            return (relate(value, ">=" if kind is Kind.PSD else ">", 0),)
    return ()


@dataclass(frozen=True)
class Scope:
    """The conditions and abbreviations in force. Each of an audit, a step, a case and a model adds its own."""

    conditions: tuple[Phrase, ...]
    lets: Mapping[str, Phrase]
    abbreviations: Abbreviations  # the lets, and the constants that were derived or chosen in the steps beneath
    known: frozenset[str]  # names that the audit introduces elsewhere
    opaque: Opaque = field(default_factory=Opaque)
    coming: frozenset[str] = frozenset()  # constants that may not have been derived yet
    inherited: frozenset[str] = frozenset()  # constants of the steps beneath, whether derived yet or not
    # Conditions that passed the checks in some scope of this audit, with their names' kinds: most steps share most.
    _passed: set[object] = field(default_factory=set, compare=False, repr=False)

    def adding(self, given: Texts, let: Mapping[str, str]) -> Scope:
        if not (given or let):
            return self
        with located("given"):
            conditions = [read_conditions(text) for text in listed(given) if text.strip()]
        lets = {}
        for name, text in let.items():
            with located(f"let {name}"):
                lets[read_name(name)] = read_expression(text)
        return replace(
            self,
            conditions=(*self.conditions, *conditions),
            lets={**self.lets, **lets},
            abbreviations=self.abbreviations.adding({name: phrase.expression for name, phrase in lets.items()}),
        )

    def fixing(self, constants: Mapping[str, Expr]) -> Scope:
        """A `let` of the same name keeps its meaning."""
        new = {name: value for name, value in constants.items() if name not in self.lets}
        return replace(self, abbreviations=self.abbreviations.adding(new)) if new else self

    def without(self, names: set[str]) -> Scope:
        """With these abbreviations and constants left as variables."""
        lets = {name: phrase for name, phrase in self.lets.items() if name not in names}
        return replace(self, lets=lets, abbreviations=self.abbreviations.without(names), known=self.known | names)

    def freeing(self, names: frozenset[str]) -> Scope:
        """With these left as variables, while the abbreviations that use them keep the values that they have here."""
        if names.isdisjoint(self.values):
            return self
        kept = {name: self.written_out(Name(name)) for name in self.values if name not in names}
        return replace(self.without({*names}), abbreviations=Abbreviations(kept))

    @property
    def values(self) -> dict[str, Expr]:
        return self.abbreviations.values

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """The declared kinds, and the shapes of the abbreviations."""
        with located("given"):
            kinds = declared_kinds(self.conditions)
        arrays = {name for name, kind in kinds.items() if kind.shape != SCALAR}
        for name, value in self.values.items() if arrays else ():
            if name not in kinds and not arrays.isdisjoint(value.names):
                try:
                    shape = shape_of(value, kinds)
                except InputError:
                    continue  # reported, with its place, if a step uses this abbreviation
                kinds[name] = Kind.REAL if shape == SCALAR else Kind(shape)
        return kinds

    def statement(self, claim: str, fails_with: str = "") -> Statement:
        if (claim, fails_with) not in self._statements:
            self._statements[claim, fails_with] = self._read(claim, fails_with)
        return self._statements[claim, fails_with]

    @cached_property
    def _statements(self) -> dict[tuple[str, str], Statement]:
        return {}

    @cached_property
    def _conditions(self) -> tuple[Relation, ...]:
        for phrase in self.conditions:
            key = phrase.syntax.text, *(self.kinds.get(name) for name in sorted(phrase.syntax.bare))
            # Brackets after a name, and abbreviations, are read in the light of the rest of the scope.
            if key in self._passed and not phrase.syntax.bracketed and not phrase.syntax.bare & self.values.keys():
                continue
            if infinite := tuple(filter(_names_infinity, phrase.relations)):
                phrase = replace(phrase, relations=tuple(each for each in phrase.relations if each not in infinite))
            if phrase.relations or not infinite:
                self._checked(phrase)
            self._passed.add(key)
        return tuple(each for phrase in self.conditions for each in phrase.relations)

    def _read(self, claim: str, fails_with: str) -> Statement:
        with located("claim"):
            links = self._checked(read_claim(claim)).relations if claim.strip() else ()
        with located("given"):
            conditions = self._conditions
        with located("fails_with"):
            probability = self.typed(fails_with) if fails_with.strip() else None
        statement = Statement(links, conditions, self.kinds, probability).substituted(self.values)
        return statement.renamed(self.opaque.renamings(self.values, statement.names), self.opaque)

    def typed(self, text: str) -> Expr:
        return self._checked(read_expression(text)).expression

    def expression(self, text: str) -> Expr:
        return self.written_out(self.typed(text))

    def written_out(self, tree: Tree) -> Tree:
        """Without abbreviations. Where one fixes an argument of a dependent name, that name is renamed."""
        tree = expand(tree, self.values)
        return expand(tree, self.opaque.renamings(self.values, tree.names))

    def behind(self, names: Iterable[str]) -> set[str]:
        """These names, and all that they vary with: through abbreviations, and as functions of their arguments."""
        formulas = self.abbreviations.formulas
        return reachable(
            names, lambda name: formulas[name].names if name in formulas else names_in(self.opaque.arguments(name))
        )

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return self.known.union(self.values, *(phrase.syntax.bare for phrase in self.conditions))

    def _checked(self, phrase: Phrase) -> Phrase:
        check_phrases([phrase], [], self.kinds, self._vocabulary)
        for name, inside, position in phrase.syntax.bracketed:
            if name in self.opaque.depends:
                advice = f"write {name}*({inside}) for the product; an instance of a premise renames {name} for you"
                raise phrase.syntax.refusal(
                    f"`{name}` depends on other names, so this has two readings; {advice}", position
                )
        for node in (node for node in phrase.nodes if isinstance(node, Binder)):
            for name in sorted(node.body.names - {node.variable}):
                if node.variable in self.behind([name]):
                    raise phrase.syntax.refusal(
                        f"`{name}` varies with `{node.variable}`, but a name keeps one value throughout the {node.op}; "
                        f"write its formula out, give the whole {node.op} a name of its own, or use another index",
                        phrase.syntax.places.get(node),
                    )
        for name in sorted(phrase.names & self.lets.keys()):
            if name not in self._checked_lets:
                self._checked_lets.add(name)
                with located(f"let {name}"):
                    self._checked(self.lets[name])
        return phrase

    @cached_property
    def _checked_lets(self) -> set[str]:
        return set()
