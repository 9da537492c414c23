"""An order step in n and constants alone, by a limit. This sees what is left when leading terms cancel."""

from contextlib import suppress

from proofs_check.orders.setting import Setting
from proofs_check.prover import new_attempt
from proofs_check.prover.goal import Goal
from proofs_check.prover.prover import OutOfWorkError
from theory.constants.stand_ins import StandIns
from theory.language.domain import alternatives
from theory.language.tree import INFINITY, ZERO, Expr, Name, Relation, call, relate, walk

_EFFORT = 0.1


class Limits:
    """Every answer is True only where it is shown, for each value of the constants that the conditions allow."""

    def __init__(self, setting: Setting) -> None:
        self.setting, self.link, self.prover = setting, setting.link, new_attempt(_EFFORT)
        self.known = tuple(c for c in setting.conditions if c.names <= setting.constants)

    def holds(self) -> bool:
        left, right = self.link.children
        if not self._is_defined():
            return False
        if self.setting.exactly:
            return self._is_positive(right - left)
        return self._is_positive(right) and self._limit(left / right) not in (None, INFINITY)

    def fails(self) -> bool:
        left, right = self.link.children
        if not self._is_defined():
            return False
        if self.setting.exactly:
            return self._is_positive(left - right)
        if self._is_positive(right):
            return self._limit(left / right) == INFINITY
        if self._is_positive(-right):
            # A multiplier as near 0 as one likes is allowed, so a negative side must vanish beside the other.
            return self._is_positive(left) or self._limit(left / right) == ZERO
        return self._is_positive(left) and self.setting.decide(relate(right, "<=", 0))

    def _is_defined(self) -> bool:
        """For all large n. The inner parts come first, so that each limit is of something known to be defined."""
        link, setting = self.link, self.setting
        if not link.names <= {setting.n, *setting.constants} or StandIns().hide(link) != link:
            return False
        domains = filter(None, map(alternatives, dict.fromkeys(walk(link))))
        return all(any(all(map(self._eventually, choice)) for choice in domain) for domain in domains)

    def _eventually(self, relation: Relation) -> bool:
        if self.setting.decide(relation):
            return True
        small, large = relation.ascending().children
        gaps = {"==": [], "!=": [large - small, small - large]}.get(relation.op, [large - small])
        return any(map(self._is_positive, gaps))

    def _is_positive(self, expr: Expr) -> bool:
        n = Name(self.setting.n)
        return self.setting.decide(relate(expr, ">", 0)) or self._limit(expr * call("exp", n**3)) == INFINITY

    def _limit(self, expr: Expr) -> Expr | None:
        goal = Goal(relate(expr, "==", expr), self.known, self.setting.kinds)
        with suppress(OutOfWorkError):
            return self.prover.limit(expr, self.setting.n, INFINITY, False, goal)
        return None
