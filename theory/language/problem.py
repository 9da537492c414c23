"""A claim with its conditions: what the search, the certifier and the prover all take."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from theory.language.functions import MATRIX, SCALAR, VECTOR
from theory.language.tree import Expr, Relation, names_in

DIM = "dim"


class Kind(StrEnum):
    REAL = "real"
    INTEGER = "integer"
    VECTOR = "vector"
    MATRIX = "matrix"
    SYMMETRIC = "symmetric"
    PSD = "psd"
    PD = "pd"

    @property
    def shape(self) -> str:
        if self in (Kind.REAL, Kind.INTEGER):
            return SCALAR
        return VECTOR if self is Kind.VECTOR else MATRIX

    def implies(self, other: Kind) -> bool:
        """Whether every value of this kind is also of the other."""
        order = list(Kind)
        return self.shape == other.shape and order.index(self) >= order.index(other)


Kinds: TypeAlias = Mapping[str, Kind]

# An exact value: a formula with no free names, such as 1/3, 10^5000 or sqrt(2); a vector of them; or rows of them.
Value: TypeAlias = Expr | tuple[Expr, ...] | tuple[tuple[Expr, ...], ...]
Point: TypeAlias = Mapping[str, Value]


@dataclass(frozen=True)
class Problem:
    """Every link holds at every point where the names have their kinds and every condition is defined and true.

    `kinds` has each free name, in sorted order. Where there is a vector or a matrix it also has the integer `dim`,
    which is at least 1 without a condition that says so. With no links, a problem asks only for admissible points.
    """

    links: tuple[Relation, ...]
    conditions: tuple[Relation, ...]
    kinds: Kinds

    @staticmethod
    def of(links: Iterable[Relation], conditions: Iterable[Relation], declared: Kinds) -> Problem:
        """Names that are not declared are real; declarations of names that do not occur are dropped."""
        links, conditions = tuple(links), tuple(dict.fromkeys(conditions))
        names = names_in(links + conditions)
        kept = {name: declared.get(name, Kind.REAL) for name in names}
        if DIM in names and all(kind.shape == SCALAR for kind in kept.values()):
            kept |= {name: kind for name, kind in declared.items() if kind.shape != SCALAR}  # they make dim a size
        return Problem(links, conditions, {}).declaring(kept)

    def declaring(self, kinds: Kinds) -> Problem:
        """The same problem with these names too, whether or not they occur."""
        merged = {**self.kinds, **kinds}
        if any(kind.shape != SCALAR for kind in merged.values()):
            merged[DIM] = Kind.INTEGER
        return Problem(self.links, self.conditions, dict(sorted(merged.items())))

    @property
    def arrays(self) -> frozenset[str]:
        return frozenset(name for name, kind in self.kinds.items() if kind.shape != SCALAR)

    @property
    def is_scalar(self) -> bool:
        return all(kind.shape == SCALAR for kind in self.kinds.values())


def scalars_of(point: Point) -> dict[str, Expr]:
    return {name: value for name, value in point.items() if isinstance(value, Expr)}


def value_as_text(value: Value) -> str | list:
    """A value as the JSON output has it: a string, a list of strings, or a list of rows."""
    return [value_as_text(part) for part in value] if isinstance(value, tuple) else str(value)


def point_as_text(point: Point) -> str:
    def shown(value: Value) -> str:
        return f"[{', '.join(map(shown, value))}]" if isinstance(value, tuple) else str(value)

    return ", ".join(f"{name} = {shown(value)}" for name, value in point.items())
