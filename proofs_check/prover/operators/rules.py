"""The table of facts about norms, traces, determinants and inner products. Each holds in every dimension.

Capital letters are matrices and u, v, w, z are vectors. A rule is defined and true wherever its conditions hold; they
are checked in the order written, so each may rely on those before it. Adding a row is all it takes to add a rule.

>>> print(RULES[0])
submultiplicativity: norm(A*B) <= norm(A)*norm(B)
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from theory.language.parser import parse_problem, parse_relation
from theory.language.problem import Problem


@dataclass(frozen=True)
class Rule:
    name: str
    claim: str
    given: str = ""
    eliminates: bool = False  # worth using even if the terms that it brings occur nowhere in the goal

    @cached_property
    def problem(self) -> Problem:
        names = sorted(parse_relation(self.claim).names)
        kinds = [f"{name}: {'matrix' if name.isupper() else 'vector'}" for name in names if name in "ABCuvwz"]
        return parse_problem(self.claim, [*kinds, self.given])

    def __str__(self) -> str:
        return f"{self.name}: {self.claim}" + (f", given {self.given}" if self.given else "")


_NORMS = (
    Rule("submultiplicativity", "norm(A*B) <= norm(A)*norm(B)"),
    Rule("submultiplicativity", "norm(A*v) <= norm(A)*norm(v)"),
    Rule("submultiplicativity", "hsnorm(A*B) <= norm(A)*hsnorm(B)"),
    Rule("submultiplicativity", "hsnorm(A*B) <= hsnorm(A)*norm(B)"),
    Rule("submultiplicativity", "norm(A^p) <= norm(A)^p", "p >= 0, floor(p) == p"),
    Rule("triangle inequality", "norm(A + B) <= norm(A) + norm(B)"),
    Rule("triangle inequality", "hsnorm(A + B) <= hsnorm(A) + hsnorm(B)"),
    Rule("triangle inequality", "norm(u + v, p) <= norm(u, p) + norm(v, p)", "p >= 1"),
    Rule("triangle inequality", "norm(u + v, oo) <= norm(u, oo) + norm(v, oo)"),
    Rule("triangle inequality", "norm(A) - norm(B) <= norm(A + B)"),
    Rule("norm of a power", "norm(A^p) == norm(A)^p", "A: psd, p > 0"),
    Rule("norm of a square", "norm(transpose(A)*A) == norm(A)^2"),
    Rule("rank one", "norm(outer(u, v)) == norm(u)*norm(v)"),
    Rule("rank one", "hsnorm(outer(u, v)) == norm(u)*norm(v)"),
    Rule("Neumann series", "norm(inv(1 - A)) <= 1/(1 - norm(A))", "norm(A) < 1"),
    Rule("condition number", "1 <= norm(A)*norm(inv(A))", "det(A) != 0"),
    Rule("symmetric product", "norm(A*B) <= norm(B*A)", "A*B == transpose(A*B)"),
    Rule("symmetric product", "hsnorm(A*B) <= hsnorm(B*A)", "A*B == transpose(A*B)"),
    Rule("norm comparison", "norm(A) <= hsnorm(A)"),
    Rule("norm comparison", "hsnorm(A) <= sqrt(dim)*norm(A)"),
    Rule("norm comparison", "norm(A) <= trace(A)", "A: psd"),
    Rule("norm comparison", "hsnorm(A) <= trace(A)", "A: psd"),
    Rule("norm comparison", "hsnorm(A)^2 <= norm(A)*trace(A)", "A: psd"),
    Rule("monotone norm", "norm(A) <= norm(B)", "A: psd, B: symmetric, A <= B"),
    Rule("monotone norm", "hsnorm(A) <= hsnorm(B)", "A: psd, B: symmetric, A <= B"),
    Rule("difference of psd matrices", "norm(A - B) <= max(norm(A), norm(B))", "A, B: psd"),
    Rule("arithmetic-geometric mean", "norm(A*B) <= norm(transpose(A)*A + B*transpose(B))/2"),
    Rule("arithmetic-geometric mean", "norm(A*B) <= norm(A + B)^2/4", "A, B: psd"),
)

_FUNCTIONS = (
    Rule("Cordes", "norm(A^p*B^p) <= norm(A*B)^p", "A, B: psd, 0 <= p <= 1"),
    Rule("Cordes", "norm(A^p*B^(-p)) <= norm(A*inv(B))^p", "A: psd, B: pd, 0 <= p <= 1"),
    Rule("Cordes", "norm(A^p*B^(-p)) <= norm(sqrt(A)*B^(-1/2))^(2*p)", "A: psd, B: pd, 0 <= p <= 1/2"),
    Rule("operator monotone difference", "norm(A^p - B^p) <= norm(A - B)^p", "A, B: psd, 0 <= p <= 1"),
    Rule(
        "operator monotone difference",
        "norm(A^p - B^p) <= p*max(norm(inv(A)), norm(inv(B)))^(1 - p)*norm(A - B)",
        "A, B: pd, 0 <= p <= 1",
    ),
    Rule(
        "operator monotone difference",
        "norm(log(A) - log(B)) <= max(norm(inv(A)), norm(inv(B)))*norm(A - B)",
        "A, B: pd",
    ),
    Rule(
        "Lipschitz power",
        "norm(A^p - B^p) <= p*max(norm(A), norm(B))^(p - 1)*norm(A - B)",
        "p >= 1, floor(p) == p",
    ),
    Rule("Lipschitz power", "hsnorm(A^p - B^p) <= p*max(norm(A), norm(B))^(p - 1)*hsnorm(A - B)", "A, B: psd, p >= 1"),
    Rule(
        "Lipschitz exponential",
        "norm(exp(A) - exp(B)) <= max(norm(exp(A)), norm(exp(B)))*norm(A - B)",
        "A, B: symmetric",
    ),
    Rule("Lipschitz modulus", "hsnorm(sqrt(A^2) - sqrt(B^2)) <= hsnorm(A - B)", "A, B: symmetric"),
    Rule("Powers-Størmer", "hsnorm(sqrt(A) - sqrt(B))^2 <= trace(sqrt((A - B)^2))", "A, B: psd"),
    Rule("Powers-Størmer", "hsnorm(sqrt(A) - sqrt(B))^2 <= sqrt(dim)*hsnorm(A - B)", "A, B: psd"),
    Rule("Segal", "norm(exp(A + B)) <= norm(exp(A)*exp(B))", "A, B: symmetric"),
    Rule("interpolation", "norm(A^p*v) <= norm(A^q*v)^(p/q)*norm(v)^(1 - p/q)", "A: psd, 0 < p < q"),
)

_TRACES = (
    Rule("trace bound", "abs(trace(A)) <= dim*norm(A)"),
    Rule("Cauchy-Schwarz", "trace(A)^2 <= dim*hsnorm(A)^2"),
    Rule("Cauchy-Schwarz", "abs(trace(A*B)) <= hsnorm(A)*hsnorm(B)"),
    Rule("Cauchy-Schwarz", "dim^2 <= trace(A)*trace(inv(A))", "A: pd"),
    Rule("Hölder", "abs(trace(A*B)) <= norm(A)*trace(B)", "B: psd"),
    Rule("Hölder", "trace(A*B) <= trace(A^p)^(1/p)*trace(B^q)^(1/q)", "A, B: psd, p > 1, q > 1, 1/p + 1/q == 1"),
    Rule("Hölder", "trace(A^p) <= dim^(1 - p)*trace(A)^p", "A: psd, 0 < p < 1"),
    Rule("subadditive power", "trace(A^p) <= trace(A)^p", "A: psd, p >= 1"),
    Rule("subadditive power", "trace(A)^p <= trace(A^p)", "A: psd, 0 < p <= 1"),
    Rule("monotone trace", "trace(A) <= trace(B)", "A, B: symmetric, A <= B"),
    Rule("monotone trace", "trace(A^p) <= trace(B^p)", "A, B: psd, p > 0, A <= B"),
    Rule("monotone trace", "trace(exp(A)) <= trace(exp(B))", "A, B: symmetric, A <= B"),
    Rule("Rotfel'd", "trace((A + B)^p) <= trace(A^p) + trace(B^p)", "A, B: psd, 0 < p <= 1"),
    Rule("McCarthy", "trace(A^p) + trace(B^p) <= trace((A + B)^p)", "A, B: psd, p >= 1"),
    Rule("fidelity", "trace(sqrt(sqrt(A)*B*sqrt(A))) <= sqrt(trace(A)*trace(B))", "A, B: psd"),
    Rule("Golden-Thompson", "trace(exp(A + B)) <= trace(exp(A)*exp(B))", "A, B: symmetric"),
)

_DETERMINANTS = (
    Rule("Minkowski determinant", "det(A)^(1/dim) + det(B)^(1/dim) <= det(A + B)^(1/dim)", "A, B: psd"),
    Rule("Minkowski determinant", "det(A) + det(B) <= det(A + B)", "A, B: psd"),
    Rule("concave log det", "det(A)^p*det(B)^q <= det(p*A + q*B)", "A, B: psd, p >= 0, q >= 0, p + q == 1"),
    Rule("concave log det", "2^dim*sqrt(det(A)*det(B)) <= det(A + B)", "A, B: psd"),
    Rule("monotone determinant", "det(A) <= det(B)", "A: psd, B: symmetric, A <= B"),
    Rule("subadditive log det", "det(1 + A + B) <= det(1 + A)*det(1 + B)", "A, B: psd"),
    Rule("arithmetic-geometric mean", "det(A) <= (trace(A)/dim)^dim", "A: psd"),
    Rule("arithmetic-geometric mean", "det(A)^(1/dim) <= trace(A)/dim", "A: psd"),
    Rule("determinant and trace", "det(A) <= exp(trace(A) - dim)", "A: psd"),
    Rule("determinant and trace", "1 + trace(A) <= det(1 + A)", "A: psd"),
    Rule("determinant and trace", "log(det(A)) == trace(log(A))", "A: pd"),
    Rule("determinant and norm", "abs(det(A)) <= norm(A)^dim"),
    Rule("Sylvester determinant", "det(1 + A*B) == det(1 + B*A)"),
    Rule("determinant lemma", "det(A + outer(u, v)) == det(A)*(1 + dot(v, inv(A)*u))", "det(A) != 0", eliminates=True),
    Rule(
        "Sherman-Morrison",
        "dot(w, inv(A + outer(v, v))*z) == dot(w, inv(A)*z) - dot(w, inv(A)*v)*dot(v, inv(A)*z)/(1 + dot(v, inv(A)*v))",
        "A: pd",
        eliminates=True,
    ),
    Rule(
        "Sherman-Morrison",
        "trace(inv(A + outer(v, v))) == trace(inv(A)) - dot(v, A^(-2)*v)/(1 + dot(v, inv(A)*v))",
        "A: pd",
        eliminates=True,
    ),
)

_VECTORS = (
    Rule("Cauchy-Schwarz", "abs(dot(u, v)) <= norm(u)*norm(v)"),
    Rule("Cauchy-Schwarz", "abs(dot(u, A*v)) <= norm(transpose(A)*u)*norm(v)"),
    Rule("Cauchy-Schwarz", "dot(u, A*v)^2 <= dot(u, A*u)*dot(v, A*v)", "A: psd"),
    Rule("Cauchy-Schwarz", "dot(u, v)^2 <= dot(u, A*u)*dot(v, inv(A)*v)", "A: pd"),
    Rule("Cauchy-Schwarz", "abs(dot(u, v)) <= norm(A*u)*norm(inv(transpose(A))*v)", "det(A) != 0"),
    Rule("Cauchy-Schwarz", "norm(v)^4 <= dot(v, A*v)*dot(v, inv(A)*v)", "A: pd"),
    Rule("Hölder", "abs(dot(u, v)) <= norm(u, p)*norm(v, q)", "p > 1, q > 1, 1/p + 1/q == 1"),
    Rule("Hölder", "abs(dot(u, v)) <= norm(u, 1)*norm(v, oo)"),
    Rule("Hölder", "norm(v, q)^q <= norm(v, p)^p*norm(v, oo)^(q - p)", "0 < p < q"),
    Rule("p-norm comparison", "norm(v, q) <= norm(v, p)", "0 < p <= q"),
    Rule("p-norm comparison", "norm(v, p) <= dim^(1/p - 1/q)*norm(v, q)", "0 < p <= q"),
    Rule("p-norm comparison", "norm(v, oo) <= norm(v, p)", "p > 0"),
    Rule("p-norm comparison", "norm(v, p) <= dim^(1/p)*norm(v, oo)", "p > 0"),
    Rule("entry bound", "abs(v[i]) <= norm(v, p)", "i: integer, 1 <= i <= dim, p > 0"),
    Rule("entry bound", "abs(v[i]) <= norm(v, oo)", "i: integer, 1 <= i <= dim"),
)

RULES = (*_NORMS, *_FUNCTIONS, *_TRACES, *_DETERMINANTS, *_VECTORS)
