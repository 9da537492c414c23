"""What a formula is read in the light of."""

from dataclasses import dataclass

from theory.latex.items import Item
from theory.latex.notation import stem
from theory.latex.quantities import Quantities
from theory.latex.usage import Usage


@dataclass(frozen=True)
class Context:
    """What the whole paper shows, what the section does, and (as `local`) what the formula being read does."""

    paper: Usage
    section: Usage
    local: Usage
    quantities: Quantities
    prose: frozenset[str]  # the special functions that the paper's words speak of

    def may_not_be_a_number(self, item: Item, kind: str) -> bool:
        """A letter that is a matrix in another section may be a number in this one, if this one shows it."""
        return kind in self.paper.not_numbers and (
            kind in self.section.not_numbers or kind.endswith("()") or stem(item) not in self.section.numbers
        )
