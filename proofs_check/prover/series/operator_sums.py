"""Sums of vectors and matrices. Linear operations go inside them, and so do norms, by the triangle inequality."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from proofs_check.prover.binders import binders_in
from proofs_check.prover.goal import Goal
from proofs_check.prover.linear_form import scalar_product, times
from proofs_check.prover.operators.coefficients import MEASURES, magnitude
from proofs_check.prover.operators.forms import Forms, base_and_exponent, is_term, product_of
from proofs_check.prover.prover import Prover
from proofs_check.prover.series.spans import Context, Span
from theory.language.functions import SCALAR, VECTOR
from theory.language.problem import Kind, Kinds
from theory.language.shapes import shape_of
from theory.language.tree import ONE, Apply, Binder, Expr, Name, Node, Tree, call, map_children, substitute

_LINEAR = {"*": 2, "dot": 2, "outer": 2, "/": 1, "index": 1, "trace": 1, "transpose": 1}  # in this many first operands


def has_operator_sum(node: Node, kinds: Kinds) -> bool:
    return any(_is_operator_sum(binder, kinds) for binder in binders_in(node))


def scalar_binders(node: Node, kinds: Kinds) -> Iterator[Binder]:
    """The outermost sums and integrals that the methods for scalars may be given. Those let factors commute."""
    return (binder for binder in binders_in(node) if not _is_operator_sum(binder, kinds))


def absorbed(context: Context, tree: Tree) -> Tree:
    """The same value, with each sum of vectors or matrices holding the linear operations that were around it."""
    if isinstance(tree, Binder):
        return tree
    tree = map_children(tree, lambda child: absorbed(context, child))
    if isinstance(tree, Apply):
        for at, operand in enumerate(tree.args[: _LINEAR.get(tree.op, 0)]):
            if isinstance(operand, Binder) and _is_operator_sum(operand, context.goal.kinds):
                index = context.fresh(operand.variable, tree)
                term = substitute(operand.body, {operand.variable: index})
                body = times(*_applied(context, tree.op, *tree.args[:at], term, *tree.args[at + 1 :]))
                return cast("Tree", Binder("sum", body, index.name, operand.lower, operand.upper))
    return tree


def is_norm_of_sum(expr: Expr) -> bool:
    match expr:
        case Apply("norm" | "hsnorm", (Binder(),)):
            return True
    return False


def sum_of_norms(context: Context, norm: Expr) -> Binder:
    """A bound on the norm of a sum, wherever the bound converges."""
    (binder,) = binders_in(norm)
    span = Span.of(binder, context)
    scale, measure = _applied(context, cast("Apply", norm).op, span.body)
    return span.of_body(times(scale if span.inside().shows(scale, ">=", 0) else magnitude(scale), measure)).binder


def larger_norms(span: Span, norm: Apply) -> Iterator[Expr]:
    """Guesses at a bound on the norm of a product: its moving factors taken as contractions, or each by its norm."""
    coefficient, factors = Forms(span.context.goal.kinds).factors(norm.args[0])
    fixed, moving = ([each for each in factors if span.varies(each) == moves] for moves in (False, True))
    rest = times(magnitude(coefficient), call(norm.op, product_of(fixed)) if fixed else ONE)
    yield rest
    yield scalar_product([*(call("norm", base) ** power for base, power in map(base_and_exponent, moving)), rest])


def with_constants_named(tree: Tree, bound: frozenset[str], named: dict[Name, Expr]) -> Tree:
    """Each norm, trace or the like that has no bound variable becomes a real name, as in `opaque`, noted in `named`."""
    if isinstance(tree, Apply) and is_term(tree) and tree.names.isdisjoint(bound):
        named[name := Name(str(tree))] = tree
        return cast("Tree", name)
    bound |= {tree.variable} if isinstance(tree, Binder) else set()
    return map_children(tree, lambda child: with_constants_named(child, bound, named))


def kind_of_sum(binder: Binder, goal: Goal, prover: Prover) -> Kind:
    """What the terms of a sum of vectors or matrices pass on to it."""
    if shape_of(binder, goal.kinds) == VECTOR:
        return Kind.VECTOR
    # Reading a condition that holds such a sum would bring the question back here.
    conditions = tuple(each for each in goal.conditions if not has_operator_sum(each, goal.kinds))
    span = Span.of(binder, Context(Goal(goal.relation, conditions, goal.kinds), prover))
    if not span.inside().shows(span.body, "==", call("transpose", span.body)):
        return Kind.MATRIX
    return Kind.PSD if span.inside().shows(span.body, ">=", 0) else Kind.SYMMETRIC


def _applied(context: Context, op: str, *operands: Expr) -> tuple[Expr, Expr]:
    """The operands' scalar factors, where the methods for scalar sums can see them, and the operation on the rest."""
    coefficients, products = zip(*map(Forms(context.goal.kinds).factors, operands), strict=True)
    if op not in MEASURES or not all(products):
        return ONE, call(op, *operands)
    return scalar_product(coefficients), call(op, *map(product_of, products))


def _is_operator_sum(binder: Binder, kinds: Kinds) -> bool:
    return shape_of(binder, kinds) != SCALAR
