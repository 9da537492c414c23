"""What an audit declares of its opaque names: which are random, and what each is a function of.

A dependent name at other arguments is another name, which spells them out. So it can be renamed again:

>>> opaque = Opaque({"N": ("lam",)})
>>> print(opaque.renamings({"lam": Name("mu") / 2}, ["N_at_2_times_lam"])["N_at_2_times_lam"])
N_at_2_times_of_mu_over_2_end
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from proofs_check.planning.graph import reachable
from proofs_check.planning.spelling import unspelled
from theory.errors import InputError
from theory.language.syntax import read_syntax
from theory.language.tree import Expr, Name, names_in, substitute

_AT = "_at_"
_SIGNS = dict(zip(("plus", "minus", "times", "over", "pow", "point", "and", "of", "end"), "+-*/^.,()", strict=True))
_SPELLED = str.maketrans({sign: f"_{word}_" for word, sign in _SIGNS.items()} | {"[": "_of_", "]": "_end_", " ": ""})


@dataclass(frozen=True)
class Opaque:
    depends: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # each after those that it depends on
    random: frozenset[str] = frozenset()

    @staticmethod
    def of(depends: Mapping[str, tuple[str, ...]], random: Iterable[str]) -> Opaque:
        try:
            order = [name for name in TopologicalSorter(depends).static_order() if name in depends]
        except CycleError as error:
            raise InputError(f"these depend on each other: {' -> '.join(error.args[1])}") from None
        drawn = {*random}
        for name in order:
            drawn |= {name} if drawn & {*depends[name]} else set()
        return Opaque({name: depends[name] for name in order}, frozenset(drawn))

    @cached_property
    def declared(self) -> frozenset[str]:
        return self.random | {*self.depends}

    def original(self, name: str) -> str:
        """`N` for `N_at_lam_over_2`, and any other name itself."""
        stem = name.partition(_AT)[0]
        return stem if stem in self.depends and name not in self.declared else name

    def among(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset(name for name in names if self.original(name) in self.declared)

    def random_among(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset(name for name in names if self.original(name) in self.random)

    def arguments_of(self, names: Iterable[str]) -> frozenset[str]:
        """All that these names depend on."""
        found = {argument for name in names for argument in self.depends.get(self.original(name), ())}
        return frozenset(found) | (self.arguments_of(found) if found else set())

    def arguments(self, name: str) -> list[Expr]:
        """Where a dependent name is taken. If its name does not tell, at the name itself and at all it depends on."""
        declared: list[Expr] = [*map(Name, self.depends.get(self.original(name), ()))]
        if self.original(name) == name:
            return declared
        try:
            return self._spelled_out(name)
        except InputError:
            return [Name(name), *declared]

    def behind(self, names: Iterable[str]) -> set[str]:
        """These names, and all those in the arguments at which they are taken."""
        return reachable(names, lambda name: names_in(self.arguments(name)))

    def place(self, name: str) -> Hashable:
        """Equal for D at t - 1 + 1 and D at t."""
        return self.original(name), *map(unspelled, self.arguments(name))

    def renamings(self, where: Mapping[str, Expr], names: Iterable[str]) -> dict[str, Expr]:
        """A new name for each of `names` whose arguments `where` changes, unless `where` gives it a value itself."""
        wanted = {name for name in names if name not in where and self.original(name) in self.depends}
        if not wanted:
            return {}
        values = {name: value for name, value in where.items() if value != Name(name)}
        for name in [*self.depends, *sorted(name for name in wanted if self.original(name) != name)] if values else ():
            if name not in where and (arguments := self._moved(name, values)):
                values[name] = Name(self._name(self.original(name), arguments))
        return {name: value for name, value in values.items() if name in wanted and value != Name(name)}

    def _name(self, original: str, arguments: list[Expr]) -> str:
        if arguments == [*map(Name, self.depends[original])]:
            return original
        return re.sub("_+", "_", original + _AT + ",".join(map(str, arguments)).translate(_SPELLED)).rstrip("_")

    def _moved(self, name: str, values: Mapping[str, Expr]) -> list[Expr] | None:
        """The new arguments of a dependent name, if they change."""
        if name in self.depends:
            arguments: list[Expr] = [*map(Name, self.depends[name])]
        elif any(f"_{other}_" in f"_{name.partition(_AT)[2]}_" for other in values):
            arguments = self._spelled_out(name)
        else:
            return None
        moved = [substitute(argument, values) for argument in arguments]
        return moved if moved != arguments else None

    def _spelled_out(self, name: str) -> list[Expr]:
        original, _, spelled = name.partition(_AT)
        text = re.sub(r"_?([^\w'])_?", r"\1", "_".join(_SIGNS.get(word, word) for word in spelled.split("_")))
        with suppress(InputError):
            arguments = [item.sides[0] for item in read_syntax(text).items]
            if _AT not in spelled and self._name(original, arguments) == name:
                return arguments
        raise InputError(f"the arguments of `{name}` cannot be told from its name; rename it in `where`")
