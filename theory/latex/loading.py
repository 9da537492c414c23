"""The check that a drafted step will load, made on its trees where parsing their text again would show nothing more."""

from collections.abc import Sequence

from theory.language.parser import Phrase, check_phrases, parse_problem
from theory.language.syntax import MOST_DEPTH, Item, Syntax
from theory.language.tree import Name, Relation, walk


def check_loads(
    claim: Relation, conditions: Sequence[Relation], texts: Sequence[str], mentioned: frozenset[str]
) -> None:
    """Raise InputError as the parser would on `texts`: the claim, then every condition.

    The conditions other than `conditions` only bound a name of `mentioned`, or give its kind.
    """
    # A level of nesting takes a character, and a level of brackets four, so a short text is within the limits.
    if any(len(text) >= MOST_DEPTH for text in texts):
        parse_problem(texts[0], texts[1:])
    else:
        bounds = [Relation("==", Name(name), Name(name)) for name in sorted(mentioned)]
        check_phrases([_phrase([claim])], [_phrase([*conditions, *bounds])] if conditions or bounds else [], {})


def _phrase(relations: Sequence[Relation]) -> Phrase:
    items = [Item((each.left, each.right), (each.op,), None, 0) for each in relations]
    bare = {node.name for item in items for side in item.sides for node in walk(side) if isinstance(node, Name)}
    return Phrase(Syntax("", [0], items, bare=bare), tuple(relations))
