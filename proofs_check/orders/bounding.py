"""The proof of an order step. Each change to the step here makes it harder, never easier."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product

from numerics.log_scale import constant_value, has_log_reading
from numerics.rate_check import Landscape, check_bounded_below
from proofs_check.orders.setting import Setting
from theory.constants.elimination import Shift, bounds_on, raising_shifts, replaced
from theory.constants.isolation import Decide
from theory.constants.stand_ins import StandIns
from theory.errors import InputError
from theory.language.tree import (
    Apply,
    Expr,
    Name,
    Node,
    Relation,
    call,
    map_children,
    names_in,
    relate,
    substitute,
    walk,
)
from theory.rates.cells import Patch, cover
from theory.rates.growth import Level, written_out
from theory.rates.partition import conditions, partition
from theory.rates.region import Region
from theory.rates.uniform import Comparison, Finding, examine

MOST_ZEROS = 6
MOST_DEPTH = 8


@dataclass(frozen=True)
class Bounding:
    shown: bool
    lines: tuple[str, ...]
    suspects: tuple[tuple[Relation, ...], ...] = ((),)  # sets of parameters in which the ratio may be unbounded


def bound_ratio(setting: Setting, *, nested: bool = False, opening: bool = False) -> Bounding:
    """With `opening`, a sum or an integral of scalars in the step is read, and is not taken as an unknown."""
    try:
        return _Attempt(setting, nested, opening).run()
    except InputError as error:
        return Bounding(False, (f"{error.message[0].upper()}{error.message[1:]}.",))


class _Attempt:
    def __init__(self, setting: Setting, nested: bool, opening: bool) -> None:
        self.setting, self.nested = setting, nested
        self.opening = opening and all(map(setting.is_scalar, setting.link.names))
        self.stand_ins = StandIns()
        self.hidden = self.stand_ins.meanings
        self.lines: list[str] = []
        self.eventually: Decide = cache(self._eventually)
        self.conditions = [self._hide(c) for c in setting.conditions if c.left != c.right]
        self.conditions = [c for c in self.conditions if all(map(setting.is_scalar, c.names))]

    def decide(self, relation: Relation) -> bool:
        return self.setting.decide(substitute(relation, self.hidden))

    def _eventually(self, relation: Relation) -> bool:
        if self.decide(relation):
            return True
        inner = replace(self.setting, link=substitute(relation, self.hidden).ascending(), exactly=True)
        if isinstance(gap := inner.link.right, Apply) and gap.op == "-" and str(inner.link.left) == "0":
            inner = replace(inner, link=Relation(inner.link.op, gap.args[1], gap.args[0]))
        return not self.nested and bound_ratio(inner, nested=True).shown

    def _hide(self, relation: Relation) -> Relation:
        """A sum, a norm or the size of something of either sign becomes a name."""

        def hidden(expr: Expr) -> Expr:
            is_size = isinstance(expr, Apply) and expr.op == "abs" and isinstance(expr.args[0], Name)
            return self.stand_ins.name(expr) if is_size else map_children(expr, hidden)

        return map_children(self.stand_ins.hide(relation), hidden)

    def _is_constant(self, name: str) -> bool:
        return self.hidden.get(name, Name(name)).names <= self.setting.constants

    def _opaque_parts(self, node: Node) -> Iterator[Expr]:
        """The parts whose definedness the reading of orders does not settle."""
        for part in node.children:
            if str(part) in self.hidden or (part.children and all(map(self._is_constant, part.names))):
                yield part
            else:
                yield from self._opaque_parts(part)

    def _is_defined(self, expr: Expr) -> bool:
        return any(expr in walk(c) for c in self.setting.conditions) or self.setting.decide(relate(expr, "==", expr))

    def _sign(self, name: str) -> str:
        return next((op for op in (">", ">=") if self.decide(relate(Name(name), op, 0))), "")

    def run(self) -> Bounding:
        setting, link = self.setting, self.setting.link if self.opening else self._hide(self.setting.link)
        for part in self._opaque_parts(link):
            if not self._is_defined(substitute(part, self.hidden)):
                raise InputError(f"{part} was not shown to be defined")
        kept = link.right.names | setting.in_exponents([link, *self.conditions]) | {setting.n}
        left, right = self._sharpened(self._eliminated(link.left, kept)), link.right
        exponents = setting.in_exponents([left, right, *self.conditions])

        def is_variable(name: str) -> bool:
            return name != setting.n and name not in exponents and not self._is_constant(name)

        claimed = set(filter(is_variable, left.names | right.names))
        if unsigned := sorted(name for name in claimed if not self._sign(name)):
            raise InputError(f"the sign of {unsigned[0]} is not known, and no condition bounds it suitably")
        signed = [c for c in self.conditions if all(self._sign(name) for name in sorted(c.names) if is_variable(name))]
        constraints = _connected(claimed, signed, is_variable, setting.n)
        variables = sorted(claimed.union(*(filter(is_variable, c.names) for c in constraints)))
        given = [c for c in signed if setting.n not in c.names and not any(map(is_variable, c.names))]
        used = names_in([left, right, *constraints])
        given += [
            relate(Name(name), op, 0) for name in sorted(used - {setting.n, *variables}) if (op := self._sign(name))
        ]
        zeros = [name for name in variables if self._sign(name) != ">"]
        if len(zeros) > MOST_ZEROS:
            raise InputError(f"more than {MOST_ZEROS} variables may be zero")
        loose = frozenset(name for name in exponents & used if not self._is_constant(name))
        comparison = Comparison(
            left, right, setting.n, dict.fromkeys(variables, 1), constraints, loose, self.eventually, setting.exactly
        )
        with Region(given, self.decide) as region:
            return self._compared(region, comparison, zeros)

    def _compared(self, region: Region, positive: Comparison, zeros: Sequence[str]) -> Bounding:
        """In every case of which variables are zero."""
        feasible = False
        for pattern in product((1, 0), repeat=len(zeros)):
            comparison = replace(positive, variables={**positive.variables, **dict(zip(zeros, pattern, strict=True))})
            patches = cover(region, partial(examine, comparison=comparison))
            if failing := [patch for patch in patches if not patch.answer.bounded]:
                return _unshown(region, failing, comparison.loose)
            feasible = feasible or any(patch.answer.feasible for patch in patches)
            if all(pattern) and not self.nested:
                self.lines += _explained(region, patches, comparison)
                _check_numerically(region, patches, comparison)
        if not feasible:
            return Bounding(False, (f"The conditions do not allow {positive.n} to be large.",), ())
        return Bounding(True, tuple(self.lines or ["The smaller side is never positive."]))

    def _eliminated(self, expr: Expr, kept: frozenset[str], spent: frozenset[str] = frozenset()) -> Expr:
        """Each variable that may be zero or negative is replaced by its upper bounds, where that raises the formula."""
        for name in sorted(expr.names - kept - spent):
            if len(spent) > MOST_DEPTH or self._is_constant(name) or self._sign(name) == ">":
                continue
            values = []
            for _, bound in bounds_on(name, [c for c in self.conditions if c.names.isdisjoint(spent)], self.decide):
                if bound.op[0] != ">" and Shift(name, bound.right, 1, self.decide).moves(expr, 1):
                    value = self._eliminated(bound.right, kept, spent | {name})
                    if all(self._is_constant(other) or self._sign(other) for other in sorted(value.names)):
                        values.append(value)
            value = call("min", *values) if len(values) > 1 else values[0] if values else Name(name)
            if values and Shift(name, value, 1, self.decide).moves(expr, 1):
                self.lines += [] if spent else [f"By the conditions, {name} <= {value}."]
                expr = substitute(expr, {name: value})
        return expr

    def _sharpened(self, left: Expr) -> Expr:
        """Under exp a multiplier matters, so a bound that has one is put in exactly."""
        for node in [node for node in walk(left) if isinstance(node, Apply) and node.op == "exp"]:
            marked = replaced(left, node, self.stand_ins.name(node))
            for name in sorted(node.names - {self.setting.n}):
                shifts = () if self._is_constant(name) else raising_shifts(node, name, self.conditions, self.decide)
                tied = [shift for shift in shifts if f"log({self.setting.n}" in str(shift.value)]
                if tied and Shift(str(node), tied[0].applied(node), 1, self.decide).moves(marked, 1):
                    self.lines.append(f"{node} is at most {tied[0].applied(node)}.")
                    left = substitute(marked, {str(node): tied[0].applied(node)})
                    break
        return left


def _connected(
    names: Iterable[str], relations: Sequence[Relation], is_variable: Callable[[str], bool], n: str
) -> tuple[Relation, ...]:
    """The relations that reach the names through variables, and those on n alone."""
    reached, size = set(names), -1
    while size != len(reached):
        size = len(reached)
        reached.update(*(filter(is_variable, r.names) for r in relations if r.names & reached))
    return tuple(r for r in relations if r.names & reached or (n in r.names and not any(map(is_variable, r.names))))


def _unshown(region: Region, failing: Sequence[Patch[Finding]], loose: frozenset[str]) -> Bounding:
    suspects = tuple(conditions(region, patch.cube) for patch in failing)
    where = f" where {', '.join(map(str, suspects[0]))}" if suspects[0] else ""
    uniformly = f" uniformly in {', '.join(sorted(loose))}" if loose else ""
    return Bounding(False, (f"Comparing exponents does not bound the ratio{uniformly}{where}.",), suspects)


def _explained(region: Region, patches: Sequence[Patch[Finding]], comparison: Comparison) -> list[str]:
    def summary(finding: Finding) -> str:
        if not finding.feasible:
            return f"the conditions fail for large {comparison.n}"
        if finding.ratio is None:
            return "the smaller side is not positive"
        plain = finding.ratio == finding.ratio.only(Level.POWER, Level.LOG)
        size = f"O({written_out(finding.ratio, comparison.n, region.symbols.tree)})" if plain else "bounded"
        return f"left/right is {size}{', by ' if finding.used else ''}{' and '.join(map(str, finding.used))}"

    texts = list(dict.fromkeys(summary(patch.answer) for patch in patches))
    groups = [[patch.cube for patch in patches if summary(patch.answer) == text] for text in texts]
    parts = [(texts[i], conditions(region, cube)) for i, cube in partition(region, groups, [p.sample for p in patches])]
    return [
        f"Where {', '.join(map(str, when))}, {text}." if when else f"Comparing exponents term by term, {text}."
        for text, when in parts
    ]


def _check_numerically(region: Region, patches: Sequence[Patch[Finding]], comparison: Comparison) -> None:
    if not region.symbols.are_names:
        return
    for patch in patches[:3]:
        if patch.answer.ratio is not None and patch.sample.is_rational:
            ratio, read = comparison.right / comparison.left, patch.answer.read
            names = names_in([ratio, *read]) - {comparison.n, *comparison.variables}
            values = patch.sample.named_values()
            if names <= values.keys() and all(has_log_reading(each, names) for each in (ratio, *read)):
                parameters = {name: constant_value(values[name], {}) for name in sorted(names)}
                check_bounded_below(Landscape(ratio, read, list(comparison.variables), comparison.n, parameters))
