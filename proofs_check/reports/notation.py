"""Formulas, conditions and points in an audit's own symbols."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from proofs_check.planning.opaque import Opaque
from proofs_check.reports.content import Line, Math, joined
from proofs_check.steps import Texts, listed
from theory.constants.answer import BestResult
from theory.language.parser import read_conditions
from theory.language.problem import Kind, Kinds, Point, Value
from theory.language.tree import Expr, Name, Node, Relation, names_in
from theory.latex.writing import chain_to_latex, to_latex

_KINDS = {
    Kind.REAL: "real",
    Kind.INTEGER: "integer",
    Kind.VECTOR: "vector",
    Kind.MATRIX: "matrix",
    Kind.SYMMETRIC: "symmetric",
    Kind.PSD: "positive semidefinite",
    Kind.PD: "positive definite",
}
_WIDEST_MATRIX = 27  # characters in a row; a wider matrix is set as lists, which can break
_PLAIN_NUMBER, _READABLE_NUMBER = 4, 11  # nodes; -1/2 has 4


@dataclass(frozen=True)
class Notation:
    symbols: Mapping[str, str] = field(default_factory=dict)
    kinds: Kinds = field(default_factory=dict)
    opaque: Opaque = field(default_factory=Opaque)

    def formula(self, node: Node) -> Math:
        return Math(to_latex(node, self._symbols_for([node]), self._kinds_for([node])))

    def name(self, name: str) -> Math:
        return self.formula(Name(name))

    def chain(self, links: Sequence[Relation], *, up_to_a_constant: bool = False) -> Line:
        if not links:
            return ""
        symbols = self._symbols_for(links)
        return Math(chain_to_latex(links, symbols, self._kinds_for(links), up_to_a_constant=up_to_a_constant))

    def conditions(self, given: Texts) -> Line:
        """As they were typed."""
        lines: list[Line] = []
        for phrase in (read_conditions(text) for text in listed(given) if text.strip()):
            for kind in dict.fromkeys(phrase.declared.values()):
                names = joined(self.name(name) for name, its in phrase.declared.items() if its is kind)
                lines.append((names, f" {_KINDS[kind]}"))
            lines.append(self.chain(phrase.relations))
        return joined(dict.fromkeys(lines))

    def definition(self, name: str, value: Expr) -> Math:
        return Math(f"{self.name(name).latex} = {self.formula(value).latex}")

    def best(self, best: BestResult) -> Line:
        if best.value is None:
            return "not found"
        quality = f"the {best.direction}" if best.sharp else "not shown to be the best"
        exact = self.definition(best.name, best.value)
        if not best.value.names and best.value.size > _PLAIN_NUMBER and (rounded := _rounded(best.value)):
            exact = Math(f"{exact.latex} {rounded}")
        return exact, f" ({quality}{'' if best.proved else '; not proved'})"

    def point(self, point: Point) -> Line:
        return joined(Math(f"{self.name(name).latex} {self._equal_to(value)}") for name, value in point.items())

    def setting(self, setting: Mapping[str, float]) -> Line:
        return joined(Math(f"{self.name(name).latex} = {number(value).latex}") for name, value in setting.items())

    def _symbols_for(self, nodes: Sequence[Node]) -> Mapping[str, str]:
        """`D_at_t_plus_1` is set as D with the subscript t + 1."""
        moved = {}
        for name in sorted(self.opaque.among(names_in(nodes)) - self.symbols.keys()):
            original, arguments = self.opaque.original(name), self.opaque.arguments(name)
            if original != name and Name(name) not in arguments:
                place = ", ".join(self.formula(argument).latex for argument in arguments)
                moved[name] = f"{{{self.name(original).latex}}}_{{{place}}}"
        return {**self.symbols, **moved} if moved else self.symbols

    def _kinds_for(self, nodes: Sequence[Node]) -> Kinds:
        # A condition such as b <= oo has no shape, and needs none.
        return {name: self.kinds[name] for node in nodes for name in node.names if _has_entries(self.kinds.get(name))}

    def _equal_to(self, value: Value) -> str:
        """A model's formula at a witness, such as 1^2*1000/(1 + 1), has its arithmetic done, or is rounded."""
        if isinstance(value, tuple) or value.size <= _PLAIN_NUMBER or value.names:
            return f"= {self._value(value)}"
        from theory.constants.tidying import tidied

        folded = tidied(value)
        shortest = folded if folded.size <= value.size and math.isclose(_float(value), _float(folded)) else value
        return (shortest.size > _READABLE_NUMBER and _rounded(shortest)) or f"= {self._value(shortest)}"

    def _value(self, value: Value) -> str:
        if not isinstance(value, tuple):
            return self.formula(value).latex
        rows = [row for row in value if isinstance(row, tuple)]
        if rows and max(len("  ".join(map(str, row))) for row in rows) <= _WIDEST_MATRIX:
            body = r" \\ ".join(" & ".join(map(self._value, row)) for row in rows)
            return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
        return "(" + r",\allowbreak ".join(map(self._value, value)) + ")"


def number(value: float, digits: int = 4) -> Math:
    r"""A float as a person sets it.

    >>> number(1e15).latex, number(2.5e-7).latex, number(0.25).latex
    ('10^{15}', '2.5 \\cdot 10^{-7}', '0.25')
    """
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    if not exponent:
        return Math(mantissa.replace("inf", r"\infty"))
    return Math(("" if mantissa == "1" else rf"{mantissa} \cdot ") + f"10^{{{int(exponent)}}}")


def _float(value: Expr) -> float:
    from numerics.floats import evaluate

    return float(evaluate(value, {}, {}))


def _rounded(value: Expr) -> str:
    """Empty beyond the range of floats."""
    return rf"\approx {number(near, 6).latex}" if 0 < abs(near := _float(value)) < math.inf else ""


def _has_entries(kind: Kind | None) -> bool:
    return kind not in (None, Kind.REAL, Kind.INTEGER)
