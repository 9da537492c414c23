"""What `rate` returns. Plain data made of claim-language trees."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from theory.language.tree import Expr, Node, Relation


class Status(StrEnum):
    CONVERGES = "converges"
    STALLS = "does not converge"
    NO_MINIMISER = "no minimiser"
    INFEASIBLE = "infeasible"


_EXPLANATIONS = {
    Status.STALLS: "The bound does not converge to 0 under any schedule.",
    Status.NO_MINIMISER: "The bound has no minimiser: it can be made as small as one likes at each n.",
    Status.INFEASIBLE: "No schedule meets the constraints for large n.",
}


@dataclass(frozen=True)
class Size:
    """n^(-exponent) * log(n)^log_power, up to a positive multiplier."""

    exponent: Expr
    log_power: Expr
    formula: Expr

    @property
    def sympy(self) -> Any:
        from theory.symbolic import to_sympy

        return to_sympy(self.formula)

    def as_json(self) -> dict[str, Any]:
        return {"exponent": str(self.exponent), "log_power": str(self.log_power), "formula": str(self.formula)}


@dataclass(frozen=True)
class End:
    """One end of the range over which a variable keeps the optimal rate. No size means that there is no end."""

    size: Size | None
    attained: bool = True

    def as_json(self) -> dict[str, Any] | None:
        return None if self.size is None else {**self.size.as_json(), "attained": self.attained}

    def as_text(self, word: str) -> str:
        if self.size is None:
            return f"no {word} order"
        return f"{word} {self.size.formula}{'' if self.attained else ' (not attained)'}"


@dataclass(frozen=True)
class Choice:
    """An optimal order for one variable. `least` and `most` are None where they are not reported."""

    size: Size
    unique: bool
    least: End | None = None
    most: End | None = None

    @property
    def ends(self) -> dict[str, End]:
        return {word: end for word, end in (("least", self.least), ("most", self.most)) if end}

    def as_json(self) -> dict[str, Any]:
        ends = {word: end.as_json() for word, end in self.ends.items()}
        return {**self.size.as_json(), "unique": self.unique, **ends}

    def as_text(self) -> str:
        ends = [end.as_text(word) for word, end in self.ends.items()]
        return f"{self.size.formula}  ({'; '.join(['unique' if self.unique else 'not unique', *ends])})"


@dataclass(frozen=True)
class Regime:
    when: tuple[Relation, ...]  # on top of the given conditions
    status: Status
    rate: Size | None = None
    schedule: Mapping[str, Choice] = field(default_factory=dict)
    balance: tuple[Expr, ...] = ()  # the terms that have the order of the rate
    binding: tuple[Relation, ...] = ()
    multipliers: tuple[Relation, ...] = ()  # here a constant factor does matter
    notes: tuple[str, ...] = ()
    example: Mapping[str, Expr] = field(default_factory=dict)  # values of the parameters
    assumed: tuple[Relation, ...] = ()  # what reading the bound takes for granted here
    checked: bool = False  # numerical minimisation at the example bears the regime out

    def as_json(self) -> dict[str, Any]:
        return {
            "when": _texts(self.when),
            "status": str(self.status),
            "converges": self.status in (Status.CONVERGES, Status.NO_MINIMISER),
            "rate": self.rate and str(self.rate.formula),
            "rate_exponent": self.rate and str(self.rate.exponent),
            "rate_log_power": self.rate and str(self.rate.log_power),
            "schedule": {name: choice.as_json() for name, choice in self.schedule.items()},
            "balance": _texts(self.balance),
            "binding": _texts(self.binding),
            "multipliers": _texts(self.multipliers),
            "notes": self.remarks,
            "checked_at": {name: str(value) for name, value in self.example.items()} if self.checked else None,
        }

    @property
    def remarks(self) -> list[str]:
        return [*([_EXPLANATIONS[self.status]] if self.status in _EXPLANATIONS else []), *self.notes]

    def as_text(self) -> str:
        rows = [("rate", str(self.rate.formula))] if self.rate else []
        rows += [(name, choice.as_text()) for name, choice in self.schedule.items()]
        lists = {"balance": self.balance, "binding": self.binding, "multiplier": self.multipliers}
        rows += [(label, ",  ".join(_texts(parts))) for label, parts in lists.items() if parts]
        lines = [*(f"{label:<10}  {text}" for label, text in rows), *self.remarks]
        heading = _where(self.when)
        return "\n  ".join([f"{heading[0].upper()}{heading[1:]}:", *lines])


@dataclass(frozen=True)
class Comparison:
    when: tuple[Relation, ...]
    outcome: str  # the expected rate is "met", "beaten" (the bound allows a faster one) or "missed"

    def as_json(self) -> dict[str, Any]:
        return {"when": _texts(self.when), "outcome": self.outcome}


@dataclass(frozen=True)
class RateResult:
    """The regimes cover the given region and do not overlap. So does `expectation`, if a rate was expected."""

    bound: Expr
    n: str
    regimes: tuple[Regime, ...]
    assumptions: tuple[Relation, ...] = ()  # needed to read the bound, and not among the conditions
    expected: Expr | None = None
    expectation: tuple[Comparison, ...] = ()

    @property
    def misses_expectation(self) -> bool:
        return any(comparison.outcome == "missed" for comparison in self.expectation)

    def as_json(self) -> dict[str, Any]:
        comparisons = [comparison.as_json() for comparison in self.expectation]
        return {
            "bound": str(self.bound),
            "n": self.n,
            "regimes": [regime.as_json() for regime in self.regimes],
            "assumptions": _texts(self.assumptions),
            "expect": self.expected and {"rate": str(self.expected), "regimes": comparisons},
        }

    def as_text(self) -> str:
        blocks = [regime.as_text() for regime in self.regimes]
        if self.assumptions:
            blocks.append(f"Assuming {', '.join(_texts(self.assumptions))}.")
        lines = [f"The expected rate {self.expected} is {c.outcome} {_where(c.when)}." for c in self.expectation]
        return "\n\n".join([*blocks, *(["\n".join(lines)] if lines else [])])


def _where(conditions: tuple[Relation, ...]) -> str:
    return f"where {', '.join(_texts(conditions))}" if conditions else "under the given conditions"


def _texts(nodes: Iterable[Node]) -> list[str]:
    return [str(node) for node in nodes]
