"""Order steps: left <= C * right for all large n, where C and the threshold depend only on named constants.

>>> from theory.language.parser import parse_problem
>>> claim = parse_problem("(lam/(T + lam))^2*T <= 1/n", ["lam == n^(-1/2)", "0 < T <= 1"])
>>> result = decide_order(claim, "n", [])
>>> print(result.outcome, result.path["T"], result.ratio)
fails n^(-1/2) n^(1/2)
"""

from collections.abc import Sequence
from dataclasses import replace

from proofs_check.orders.bounding import Bounding, bound_ratio
from proofs_check.orders.limits import Limits
from proofs_check.orders.paths import find_path
from proofs_check.orders.points import simple_point
from proofs_check.orders.setting import LARGE, Setting
from proofs_check.prover import implies, prove
from theory.errors import InputError
from theory.language.problem import Problem
from theory.language.shapes import shape_of
from theory.language.tree import Name, Relation, has_binder, relate
from theory.rates.order_answer import OrderOutcome, OrderResult

_THRESHOLDS = (10**6, 10**30, LARGE)
_MULTIPLIERS = (1, 1000)
_EFFORT = 0.1


def decide_order(problem: Problem, n: str, constants: Sequence[str]) -> OrderResult:
    """Every name but `n` and the constants ranges over all that the conditions allow."""
    return _decide(problem, n, constants, exactly=False)


def decide_eventually(problem: Problem, n: str, constants: Sequence[str]) -> OrderResult:
    """The same with C = 1: the relation itself holds from some n on, which depends only on the constants."""
    return _decide(problem, n, constants, exactly=True)


def _decide(problem: Problem, n: str, constants: Sequence[str], *, exactly: bool) -> OrderResult:
    if len(problem.links) != 1:
        raise InputError("an order step is one inequality, left <= right")
    link = problem.links[0].ascending()
    if n in constants:
        raise InputError(f"{n} is the sample size, so it cannot be a constant")
    is_scalar = all(shape_of(side, problem.kinds) == "scalar" for side in link.children)
    is_comparison = is_scalar and link.op in ("<", "<=")
    if not (is_comparison or exactly):
        raise InputError(f"an order step is an inequality between scalars, which {link} is not")
    setting = Setting(link, problem.conditions, problem.kinds, n, frozenset(constants), exactly).with_definitions()
    bounding = bound_ratio(setting) if is_comparison else Bounding(False, (f"{link} is not an inequality",))
    if not bounding.shown and exactly and implies((*problem.conditions, setting.large), link, problem.kinds):
        bounding = Bounding(True, (f"{link} follows from the conditions",))
    if not bounding.shown and is_comparison and bounding.suspects:
        bounding = _second_look(setting, bounding)
    if not bounding.shown:
        if is_scalar and (found := find_path(setting, bounding.suspects)):
            return found
        if not (bounding.suspects and (explicit := _with_explicit_constant(problem, link, setting))):
            return OrderResult(OrderOutcome.UNKNOWN, (*bounding.lines, "No path against it was found either."))
        bounding = Bounding(True, (f"{explicit} is proved for {setting.large}.",))
    for threshold in _THRESHOLDS:
        large = [*problem.conditions, relate(Name(n), ">=", threshold)]
        if (point := simple_point(large, list(problem.kinds), problem.kinds)) is not None:
            return OrderResult(OrderOutcome.HOLDS, bounding.lines, point)
    return OrderResult(OrderOutcome.UNKNOWN, ("No point that meets the conditions was found.",))


def _second_look(setting: Setting, first: Bounding) -> Bounding:
    """With the order of each sum worked out, where at first it was an unknown; or by a limit."""
    if has_binder(setting.link):
        opened = bound_ratio(setting, opening=True)
        return opened if opened.shown else replace(first, suspects=(*opened.suspects[:2], *first.suspects))
    if Limits(setting).holds():
        found = "right - left is positive" if setting.exactly else "left/right is bounded above"
        return Bounding(True, (f"By expanding both sides for large {setting.n}, {found}.",))
    return first


def _with_explicit_constant(problem: Problem, link: Relation, setting: Setting) -> Relation | None:
    """Where leading terms cancel or an exponent varies, the prover may still show the step with a number for C."""
    scaled = (relate(link.left, "<=", link.right if c == 1 else c * link.right) for c in _MULTIPLIERS)
    conditions = (*problem.conditions, setting.large)
    claims = [link] if setting.exactly else scaled
    return next((claim for claim in claims if prove(Problem.of([claim], conditions, problem.kinds), _EFFORT)), None)
