"""A display as claims, one for each link of each chain. A link is read right, or refused with the reason."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from theory.errors import InputError
from theory.language.tree import INFINITY, Expr, Name, Relation, has_binder, names_in
from theory.latex.commands import words
from theory.latex.conditions import Conditions, is_infinite, read_conditions
from theory.latex.context import Context
from theory.latex.formulas import SET, Reader
from theory.latex.items import ROW, Item, Items, excerpt, show, split
from theory.latex.layout import CITED, Layout
from theory.latex.loading import check_loads
from theory.latex.notation import RELATIONS, is_bold, is_plain_argument, is_small
from theory.latex.statements import ANY_RELATION, Statement, read_statements

_INEXACT = words(r"\lesssim \gtrsim \ll \gg \approx \asymp \to \lessapprox \gtrapprox \simeq \propto")
_LOGIC = words(r"\implies \iff \Leftrightarrow \Longleftrightarrow \Leftarrow \exists : \pmod \bmod")
_AFTER_A_TERM = ANY_RELATION | words(r"+ / ( \cdot \times !")
_SENSES = {"<": 1, r"\le": 1, ">": -1, r"\ge": -1}


@dataclass(frozen=True)
class Link:
    """Either `claim` or `refusal` is empty. `names` are those of the claim and its conditions."""

    latex: str
    labels: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    claim: str = ""
    given: tuple[str, ...] = ()
    names: frozenset[str] = frozenset()
    remarks: tuple[str, ...] = ()
    defines: bool = False
    refusal: str = ""


@dataclass(frozen=True)
class _Side:
    items: Items
    reader: Reader
    value: Expr | None = None
    refusal: str = ""


def read_display(layout: Layout, context: Context, hypotheses: Sequence[Conditions] = ()) -> list[Link]:
    """Of `hypotheses`, a link takes those that bear on its names."""
    labels = tuple(label for row in layout.rows for label in row.labels)
    statements = [] if layout.refusal else read_statements(layout)
    if not statements:
        return [Link("", labels, refusal=layout.refusal or "it is empty")]
    links = [link for statement in statements for link in _read_statement(statement, layout, context, hypotheses)]
    # One label on a display of several statements is the label of them all.
    return [replace(link, labels=labels) for link in links] if len(labels) == 1 and layout.rows[-1].labels else links


def _read_statement(
    statement: Statement, layout: Layout, context: Context, hypotheses: Sequence[Conditions]
) -> list[Link]:
    chain = tuple(item for item in statement.chain if item.head != ROW)
    signs, sign_rows, rows = list[Item](), list[int](), list[int]()
    for item in statement.chain:
        if item.head == ROW:
            rows.append(int(item.text))
        elif item.head in ANY_RELATION:
            signs.append(item)
            sign_rows.append(rows[-1])
    following = [int(item.text) for item in layout.items if item.head == ROW and int(item.text) > rows[-1]]
    records = layout.rows[: min(following, default=len(layout.rows))]
    try:
        _check_chain(statement, chain, signs)
        conditions = [read_conditions(items, context) for items in statement.conditions]
        if statement.is_case and not all(each.relations and not each.unread for each in conditions[-1:]):
            raise InputError("the condition of this case is not read")
        sides = [_read_side(items, context) for items in split(chain, *ANY_RELATION)]
        _check_numbers(sides, signs, context)
    except InputError as error:
        return [Link(show(chain), tuple(x for row in records[rows[0] :] for x in row.labels), refusal=error.message)]
    links = []
    for index, sign in enumerate(signs):
        start = sign_rows[index] if index else rows[0]
        end = max(sign_rows[index] + 1, [*sign_rows, len(records)][index + 1])
        own = records[start:end]
        # An unnumbered row of a chain goes by the next number.
        labels = [x for row in own for x in row.labels] or next(
            (row.labels for row in records[start:] if row.labels), []
        )
        left, right = sides[index : index + 2]
        link = Link(show((*left.items, sign, *right.items)), tuple(labels), tuple(x for row in own for x in row.cites))
        remarks = [text for row, text in statement.remarks if start <= row < end and CITED not in text]
        try:
            links.append(_read_link(replace(link, remarks=tuple(remarks)), left, sign, right, conditions, hypotheses))
        except InputError as error:
            links.append(replace(link, refusal=error.message))
    return links


def _check_chain(statement: Statement, chain: Items, signs: list[Item]) -> None:
    if statement.refusal:
        raise InputError(statement.refusal)
    if not signs:
        raise InputError("it states no relation")
    first = chain[0]
    if first.head == "(" and first == first.bare and is_plain_argument(first) and chain[1].head not in _AFTER_A_TERM:
        raise InputError(f"{excerpt((first,))} may be a factor, or the formula's number")
    for item in chain:
        if item.head in _LOGIC:
            raise InputError(f"{item.head} makes it more than a chain of relations")
        if item.head in ANY_RELATION and item.head not in RELATIONS and item.head not in _INEXACT:
            raise InputError(f"{item.head} is not a relation between numbers")
    if len({_SENSES[sign.head] for sign in signs if sign.head in _SENSES}) > 1:
        raise InputError("its inequalities point both ways, so a condition may have run into the claim")


def _read_side(items: Items, context: Context) -> _Side:
    reader = Reader(context)
    try:
        if len(items) == 1 and items[0].head == r"\{" and not items[0].sup:
            raise InputError(f"{excerpt(items)} is a set")
        return _Side(items, reader, reader.expression(items))
    except InputError as error:
        return _Side(items, reader, refusal=error.message)


def _check_numbers(sides: list[_Side], signs: list[Item], context: Context) -> None:
    """Vectors are not ordered, so in an inequality a small letter is a number unless this display shows otherwise.

    So is a capital that is a matrix only in other sections, if it is compared with a norm or a function's value.
    """
    numbers = set[str]().union(*(side.reader.numbers for side in sides))
    multiplied = set[str]().union(*(side.reader.multiplied for side in sides))
    measured = any(side.reader.named and not side.reader.doubtful for side in sides)
    ordered = any(sign.head in _SENSES for sign in signs)
    for item, kind in (each for side in sides for each in side.reader.doubtful):
        if kind == SET:
            if not ordered:
                raise InputError(f"{excerpt((item,))} is a set in this section, and only numbers are read")
            continue
        elsewhere = measured and kind in context.paper.not_numbers and kind not in context.section.not_numbers
        small = is_small(item) and kind not in context.local.not_numbers and kind not in multiplied
        if is_bold(item) or not (kind in numbers or (ordered and (small or elsewhere or kind.endswith("()")))):
            raise InputError(f"{excerpt((item,))} is a vector or an operator in this paper, and only numbers are read")


def _read_link(
    link: Link,
    left: _Side,
    sign: Item,
    right: _Side,
    own: list[Conditions],
    hypotheses: Sequence[Conditions],
) -> Link:
    if sign.head not in RELATIONS:
        raise InputError(f"{sign.head} is not an exact relation between numbers")
    mark = re.sub(r"\\(text|math)[a-z]*|[{} ]", "", sign.text)
    if sign.sub or sign.sup or mark in ("?", "d", "D", "p", "P", "law", r"\cdot"):
        raise InputError("the mark on the relation may change its meaning")
    if left.value is None or right.value is None:
        raise InputError(left.refusal or right.refusal)
    first = left.items[0]
    recurs = show(first.sup[1:]) == "+1" and first._replace(sup=first.sup[:1]) in right.items and right.items[1:]
    if recurs and len(left.items) == 1 and not isinstance(left.value, Name):
        raise InputError(f"{excerpt(left.items)} may be a power or an iterate")
    relation = Relation(RELATIONS[sign.head], left.value, right.value)
    converges = sign.head == "<" and right.value == INFINITY and has_binder(left.value)
    if is_infinite(left.value if converges else relation):
        raise InputError("infinity is not a number, and a variable is always finite")
    quantities = left.reader.context.quantities
    remarks = [*link.remarks]
    for items in (items for each in own for items in each.unread):
        if any(quantities.names.get((item,)) in relation.names for item in split(items, r"\in", "=")[0]):
            raise InputError(f"the condition {excerpt(items)} is not read")
        remarks.append(f"for {show(items)}")
    conditions = [each for group in own for each in group.relations]
    names = names_in([relation, *conditions])
    conditions += _bearing_on(names, [each for group in hypotheses for each in group.relations if each != relation])
    names |= names_in(conditions)
    integers = [*left.reader.integers, *right.reader.integers, *(x for g in (*own, *hypotheses) for x in g.integers)]
    given = [*map(str, conditions), *(f"{name}: integer" for name in integers if name in names)]
    for name in sorted(names & quantities.non_negative):
        given.append(f"0 <= {name} <= 1" if name in quantities.at_most_one else f"{name} >= 0")
    claim, unique = str(relation), tuple(dict.fromkeys(given))
    check_loads(relation, conditions, (claim, *unique), names & quantities.non_negative | names & {*integers})
    defines = sign.head == r"\triangleq"
    return replace(link, claim=claim, given=unique, names=names, remarks=tuple(remarks), defines=defines)


def _bearing_on(names: frozenset[str], conditions: list[Relation]) -> list[Relation]:
    """The conditions on a name of the claim, or on a name of such a condition."""
    while True:
        found = [each for each in conditions if (each.left if isinstance(each.left, Name) else each).names & names]
        if (wider := names | names_in(found)) == names:
            return found
        names = wider
