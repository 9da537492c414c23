"""Z3 on the signs of polynomials. Questions go as text, which is far quicker than building terms from Python."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import z3
from flint import fmpq

from theory.errors import InputError
from theory.rates.exponents import Polynomial, positions_in
from theory.rationals import as_fraction
from theory.z3_reading import BACKSTOP_MILLISECONDS, NONLINEAR_OPTIONS, NONLINEAR_STEPS, numeral

Signs: TypeAlias = frozenset[int]

SIGNS: dict[str, Signs] = {
    op: frozenset(signs)
    for op, signs in {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}.items()
}
OPERATORS = {signs: op for op, signs in SIGNS.items()}
ANY_SIGN: Signs = frozenset({-1, 0, 1})
FIRST_TRIES = 6  # with the least allowance
DIGITS = 120
_SHUFFLED = {"shuffle_vars": True, "reorder": False}
_WORK, _LINEAR_WORK = 40_000, 400_000


class TooHardError(InputError):
    """Z3 used up its allowance."""


@dataclass(frozen=True)
class Root:
    """A point with an irrational coordinate."""

    model: z3.ModelRef
    size: int

    def sign(self, polynomial: Polynomial) -> int:
        size = max(self.size, *(position + 1 for position in positions_in(polynomial)))
        script = _script(size, [atom(polynomial, SIGNS[op]) for op in "><"])
        above, below = (z3.is_true(self.model.eval(c, True)) for c in z3.parse_smt2_string(script, ctx=self.model.ctx))
        return above - below


def atom(polynomial: Polynomial, signs: Signs) -> str:
    """That the polynomial has one of the signs, in SMT-LIB."""
    if signs not in OPERATORS:
        return "true" if signs else "false"
    terms = " ".join(_product(coefficient, powers) for powers, coefficient in polynomial.terms())
    op = {"==": "=", "!=": "distinct"}.get(OPERATORS[signs], OPERATORS[signs])
    return f"({op} (+ 0.0 {terms}) 0.0)"


def either(atoms: Iterable[str]) -> str:
    return f"(or false {' '.join(atoms)})"


def new_tactic() -> z3.Tactic:
    """It has a context of its own, which holds 17 MB until the tactic is let go."""
    return z3.With(z3.Then(*NONLINEAR_STEPS, ctx=z3.Context()), **NONLINEAR_OPTIONS)


def solve(tactic: z3.Tactic, size: int, clauses: Sequence[str], turns: range) -> tuple[list[fmpq], Root | None] | None:
    """Values for `size` symbols that meet the clauses, or None if there are none. Beside a root they are only near."""
    script = _script(size, clauses)
    # The cost of nlsat depends wildly on the order of the variables, so each try is short and has another order.
    for turn in turns:
        answer, solver = _try(tactic, script, turn)
        if answer == z3.unsat:
            return None
        if answer == z3.sat:
            model = solver.model()
            found = [model.eval(z3.Real(f"x{index}", model.ctx), True) for index in range(size)]
            near = [fmpq((v if z3.is_rational_value(v) else v.approx(DIGITS)).as_string()) for v in found]
            return near, None if all(map(z3.is_rational_value, found)) else Root(model, size)
    raise TooHardError("the exponents split the parameters in too intricate a way; fix one of the parameters")


def has_linear_solution(size: int, clauses: Sequence[str]) -> bool:
    """True only when one is found."""
    solver = z3.SimpleSolver(z3.Context())
    solver.set(rlimit=_LINEAR_WORK)
    solver.from_string(_script(size, clauses))
    return bool(solver.check() == z3.sat)


def _try(tactic: z3.Tactic, script: str, turn: int) -> tuple[z3.CheckSatResult, z3.Solver]:
    """Z3 does not count all of its work, so a clock stands behind the limit.

    A try that the clock stopped while the machine was busy with something else is made again with more time, so that
    the regimes do not depend on the load.
    """
    patience = 2 ** (turn // FIRST_TRIES)
    if turn:
        tactic = z3.With(z3.Then(*NONLINEAR_STEPS, ctx=tactic.ctx), **NONLINEAR_OPTIONS, **_SHUFFLED, seed=turn)
    allowed = milliseconds = BACKSTOP_MILLISECONDS * patience
    while True:
        solver = tactic.solver()
        solver.set(rlimit=_WORK * patience, timeout=milliseconds)
        solver.from_string(script)
        began, worked = time.monotonic(), time.process_time()
        answer = solver.check()
        was_stopped = answer == z3.unknown and 1000 * (time.monotonic() - began) >= milliseconds
        if not was_stopped or 1000 * (time.process_time() - worked) >= allowed / 2:
            return answer, solver
        milliseconds *= 4


def _script(size: int, clauses: Iterable[str]) -> str:
    return "".join([*(f"(declare-const x{index} Real)" for index in range(size)), *(f"(assert {c})" for c in clauses)])


def _product(coefficient: fmpq, powers: Sequence[int]) -> str:
    factors = "".join(f" x{index}" * int(power) for index, power in enumerate(powers) if power)
    return f"(* {numeral(as_fraction(coefficient))}{factors})"
