"""A sum or an integral under a goal's conditions, and the questions about its range that go to the scalar prover."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from proofs_check.prover.goal import Goal, Proof
from proofs_check.prover.linear_form import plus
from proofs_check.prover.prover import Level, Prover, every
from theory.language.problem import Kind
from theory.language.tree import (
    INFINITY,
    Apply,
    Binder,
    Expr,
    Name,
    Node,
    Number,
    Operand,
    Relation,
    as_expr,
    call,
    fresh_name,
    names_in,
    relate,
    substitute,
)
from theory.z3_reading import rational_value

SIDE_WORK = 120  # for a side condition that the cheap methods leave


@dataclass(frozen=True)
class Estimate:
    """A formula that equals or bounds a sum or an integral, with the rules that say so."""

    formula: Expr
    rules: tuple[str, ...]


@dataclass(frozen=True)
class Context:
    goal: Goal  # only its conditions and kinds count
    prover: Prover

    def assuming(self, /, *relations: Relation, **kinds: Kind) -> Context:
        return Context(self.goal.asking(self.goal.relation, *relations, **kinds), self.prover)

    def shows(self, left: Operand, op: str, right: Operand) -> bool:
        """Defined and true, by the cheap methods."""
        relation = relate(left, op, right)
        return relation in self.goal.conditions or self.prover.quickly(self.goal.asking(relation)) is not None

    def proves(self, relation: Relation, work: float = SIDE_WORK) -> Proof | None:
        """Defined and true, by any method."""
        return self.prover.within(work, lambda: self.prover.prove(self.goal.asking(relation)))

    def holds(self, relation: Relation) -> Proof | None:
        """True wherever its sides are defined, by any method."""
        return self.prover.holds(self.goal.asking(relation))

    def defines(self, node: Node, level: Level = Level.FULL) -> bool:
        return self.prover.within(2 * SIDE_WORK, lambda: self.prover.defined(node, self.goal), level) is not None

    def simplified(self, expr: Expr) -> Expr:
        if (value := rational_value(expr)) is not None:
            return Number(value)
        return self.prover.simplify(expr, self.goal)

    def number(self, expr: Expr) -> Fraction | None:
        return None if is_endless(expr) else rational_value(self.simplified(expr))

    def fresh(self, stem: str, *nearby: Node) -> Name:
        nodes = (self.goal.relation, *self.goal.conditions, *nearby)
        return Name(fresh_name(stem, names_in(nodes).union(self.goal.kinds)))

    def is_whole(self, expr: Expr) -> bool:
        """Whether its form makes a defined formula an integer."""
        match expr:
            case Number(value):
                return value.denominator == 1
            case Name(name):
                return self.goal.kinds.get(name) is Kind.INTEGER
            case Apply("+" | "-" | "*" | "neg" | "min" | "max" | "abs" | "binomial", args):
                return all(map(self.is_whole, args))
            case Apply("^", (base, exponent)):
                return self.is_whole(base) and self.is_whole(exponent) and self.shows(exponent, ">=", 0)
            case Binder("sum", _, _, _, _):
                span = Span.of(expr, self)
                return span.inside().is_whole(span.body)
        return isinstance(expr, Apply) and expr.op in ("floor", "ceil")


@dataclass(frozen=True)
class Span:
    """The variable is a name that the context does not use. A sum's finite limits are integers."""

    context: Context
    op: str
    body: Expr
    variable: Name
    lower: Expr
    upper: Expr

    @staticmethod
    def of(binder: Binder, context: Context) -> Span:
        variable = context.fresh(binder.variable, binder)
        lower, upper = binder.lower, binder.upper
        if binder.op == "sum":
            lower = lower if context.is_whole(lower) else call("ceil", lower)
            upper = upper if upper == INFINITY or context.is_whole(upper) else call("floor", upper)
        return Span(context, binder.op, substitute(binder.body, {binder.variable: variable}), variable, lower, upper)

    @property
    def is_sum(self) -> bool:
        return self.op == "sum"

    @property
    def is_finite(self) -> bool:
        return not is_endless(self.lower) and not is_endless(self.upper)

    @property
    def binder(self) -> Binder:
        return Binder(self.op, self.body, self.variable.name, self.lower, self.upper)

    @property
    def length(self) -> Expr:
        """Of a finite range that is in order."""
        return self.context.simplified(self.upper - self.lower + int(self.is_sum))

    @cached_property
    def is_in_order(self) -> bool:
        """The limits are not reversed. A sum may be empty, by one step."""
        if not self.is_finite:
            return self.lower != INFINITY and self.upper != -INFINITY
        return self.context.shows(self.lower, "<=", self.upper + 1 if self.is_sum else self.upper)

    @cached_property
    def simpler(self) -> Span | None:
        """The same with its body in normal form, if that is much shorter. The body must be defined on the range."""
        body = self.inside().simplified(self.body)
        return self.of_body(body) if 3 * body.size <= 2 * self.body.size else None

    def varies(self, expr: Expr) -> bool:
        return self.variable.name in expr.names

    def at(self, point: Expr, expr: Expr | None = None) -> Expr:
        return substitute(self.body if expr is None else expr, {self.variable.name: point})

    def of_body(self, body: Expr) -> Span:
        return replace(self, body=body)

    def between(self, lower: Expr, upper: Expr, op: str = "") -> Span:
        return replace(self, lower=lower, upper=upper, op=op or self.op)

    def moved(self, end: Expr, by: int | Fraction) -> Expr:
        return end if is_endless(end) or not by else self.context.simplified(plus(end, as_expr(by)))

    def inside(self, closed: tuple[bool, bool] = (False, False)) -> Context:
        """The variable runs over a sum's integers, or over an integral's interval with the chosen ends."""
        below, above = ("<=" if self.is_sum or end else "<" for end in closed)
        bounds = [Relation(below, self.lower, self.variable), Relation(above, self.variable, self.upper)]
        finite = (each for each in bounds if not any(map(is_endless, each.children)))
        return self.context.assuming(*finite, **{self.variable.name: Kind.INTEGER if self.is_sum else Kind.REAL})

    def written_out(self, first: Expr, count: int) -> list[Expr]:
        return [self.at(self.moved(first, step)) for step in range(count)]


def by_rule(rule: str, statement: object, *parts: Proof | None) -> Proof | None:
    """One step of a proof, if each of the parts beneath it has been found."""
    found = every(parts)
    return None if found is None else Proof.joining(rule, [f"{statement}  [{rule}]"], found, [rule])


def weak(op: str) -> str:
    return {"<": "<=", ">": ">="}.get(op, op)


def is_endless(limit: Expr) -> bool:
    return limit in (INFINITY, -INFINITY)
