r"""Whether the superscript of a symbol is a power, or part of its name as in an iterate x^k or a bound \lambda^u."""

from collections import Counter

from theory.errors import InputError
from theory.latex.brackets import is_label
from theory.latex.items import Item, Items, excerpt, is_letter, is_number
from theory.latex.notation import counter, family, is_small, root, stem
from theory.latex.usage import Usage

_ENOUGH_FORMULAS = 20  # in fewer, it means nothing that a letter is never seen by itself


def split_superscript(item: Item, paper: Usage, section: Usage, local: Usage) -> tuple[Items, Items]:
    """The part that belongs to the name, and the power. Raises InputError where the paper has signs of both."""
    if not item.sup or is_label(item.sup):
        return item.sup, ()
    # In x'^2 and x^{*2} the mark is part of the name and the rest is a power.
    if marks := next(at for at, each in enumerate(item.sup) if each.head not in (r"\prime", "*", r"\star")):
        return item.sup[:marks], item.sup[marks:]
    named = item.head not in ("e", r"\pi") or bool(item.sub)
    verdict = named and _is_name(item, paper, section, local)
    if verdict is None:
        raise InputError(f"{excerpt((item,))} has two readings: a power, or an iterate or a label")
    return (item.sup, ()) if verdict else ((), item.sup)


def _is_name(item: Item, paper: Usage, section: Usage, local: Usage) -> bool | None:
    symbol, count = stem(item), counter(item.sup)
    number = symbol in section.numbers or symbol in local.numbers
    scope = section if number else paper
    alone_here = () in local.superscripts.get(symbol, ())
    if len(item.sup) == 1 and is_number(item.sup[0]):
        if item.sup[0].head in ("0", "1"):
            return None if alone_here else True
        return None if symbol in section.numbered and not number and not alone_here else False
    if count and (symbol in scope.numbered or (root(item), count) in scope.iterates):
        return None if alone_here else True
    letters = all(is_letter(each) and each == each.bare for each in item.sup)
    if not count and not letters:
        return False
    seen, informative = paper.superscripts.get(symbol) or Counter[Items](), paper.formulas >= _ENOUGH_FORMULAS
    if letters and any(each.head not in paper.variables for each in item.sup):
        # An exponent is a number, of which the paper would say something.
        rivals = sum(len(each) == 1 and is_letter(each[0]) and each[0].head not in paper.variables for each in seen)
        word = len(item.sup) > 1 and not any(each.head in paper.variables for each in item.sup)
        if informative or word or rivals > 1:
            return True if informative else None
    if not count:
        return False
    if count.isupper() and count in section.not_numbers and Item(count) not in section.numbers:
        return None  # a matrix is no exponent, but it may be a label
    vector = is_small(item) and family(item) in section.not_numbers
    stepped = (each for each, step in section.stepped if step == count)
    hinted = vector or any(each == symbol or each not in paper.unindexed for each in stepped)
    hinted = hinted or any(count == step for _, step in section.iterates)
    always = item.head.isupper() and len(seen) == 1 and seen.get(item.sup, 0) > 2  # as S^d, the area of a sphere
    if always or (symbol not in paper.unindexed and (hinted or informative)):
        return True  # a power needs a base, which would stand by itself somewhere
    return None if hinted and not (alone_here or symbol in paper.numbers) else False
