"""What reading a formula leaves to be settled by cases: logarithms, exponentials and differences."""

from dataclasses import dataclass
from fractions import Fraction

from theory.errors import InputError
from theory.language.tree import Expr, Relation
from theory.rates.growth import BOUNDED, Form, Order, Term

MARGIN = Fraction(1001, 1000)  # any ratio above 1 keeps a difference or a logarithm away from zero


class UnreadableError(InputError):
    """A term is outside products of powers, logarithms and exponentials."""

    def __init__(self, term: Expr | Relation, why: str) -> None:
        super().__init__(f"cannot find the order of {term}: {why}")

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return InputError, (self.message,)


@dataclass(frozen=True)
class Link:
    """The quantity of order `small` is the logarithm of the one of order `large`, which is at least 1."""

    written: Expr
    large: Form
    small: Form
    exponential: bool  # then `large` is the new variable, and `written` is the small quantity
    near_one: Form | None = BOUNDED  # the order of `small` while `large` is bounded; None if it may be anything less

    @property
    def variable(self) -> str:
        """The name of the new variable."""
        return (self.large if self.exponential else self.small).variables[0]


@dataclass(frozen=True)
class Difference:
    """`written`, of order `size`, is something of order `plus` less something of order `minus`, and is positive."""

    written: Expr
    size: Term
    plus: Order
    minus: Order
