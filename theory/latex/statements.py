r"""A display cut into statements: each a chain of relations, with its side conditions and remarks.

Rows are joined where the next one carries on, as in an `align` chain. What follows a wide space, \forall or a word
such as "for" is a condition, a remark or another statement; where that is unclear the statement is refused.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from theory.latex.commands import words
from theory.latex.items import (
    CASES,
    QUAD,
    ROW,
    SPACE,
    TEXT,
    WORD,
    Item,
    Items,
    every,
    excerpt,
    is_letter,
    is_symbol,
    show,
    split,
)
from theory.latex.layout import CITED, Layout, Row, equation_number
from theory.latex.notation import RELATIONS

OTHER_RELATIONS = words(
    r"\lesssim \gtrsim \ll \gg \approx \sim \simeq \asymp \propto \cong \equiv \to \doteq \lessapprox \gtrapprox "
    r"\preceq \succeq \prec \succ \preccurlyeq \succcurlyeq \in \notin \subset \subseteq \supset \supseteq \mapsto "
    r"\gets \leftarrow"
)
ANY_RELATION = OTHER_RELATIONS.union(RELATIONS)
_OPERATORS = words(r"+ - \cdot \times /")
_PUNCTUATION = (",", ".", ";")
_GAPS = (QUAD, "&", SPACE)
_SEPARATORS = (*_GAPS, *_PUNCTUATION)
_CONDITION = re.compile(
    r"(and )?(for( (all|any|every|each))?|if|when(ever)?|where|with|provided( that)?|as (long|soon) as|assuming|given|"
    r"by (taking|choosing|setting))"
)
_REMARK = re.compile(
    r"[(\[](?! ?(if|for|when|as|provided|assuming|where)\b).*|"
    r"(by|since|using|from|because|due|see|cf|eq|lemma|theorem|jensen|cauchy|a\.s|a\.e|almost|w\.?h?\.?p\b|"
    r"with (high )?prob)\b.*|with (high )?probability.*"
)


@dataclass
class Statement:
    """`chain` keeps its row ends, each with the number of the row that it opens, and starts with one."""

    chain: list[Item]
    conditions: list[Items] = field(default_factory=list)
    remarks: list[tuple[int, str]] = field(default_factory=list)  # each with its row
    refusal: str = ""
    is_case: bool = False  # if so, its last condition says which case


def _trim(items: Items, front: tuple[str, ...] = _GAPS) -> Items:
    start, end = 0, len(items)
    while start < end and items[start].head in front:
        start += 1
    while start < end and (items[end - 1].head in _SEPARATORS or items[end - 1].text in _PUNCTUATION):
        end -= 1
    return items[start:end]


def has_relation(items: Items | list[Item]) -> bool:
    return any(item.head in ANY_RELATION for item in items)


def read_statements(layout: Layout) -> list[Statement]:
    statements: list[Statement] = []
    marks = [Item(ROW, text="0"), *(item for item in layout.items if item.head == ROW)]
    finished = True
    for mark, row in zip(marks, split(layout.items, ROW), strict=True):
        row = _without_reason(row, layout.rows[int(mark.text)])
        if not (body := _trim(row, (*_GAPS, r"\implies"))):
            continue
        last = statements[-1] if statements else None
        first, left = body[0], _trim(split(row, "&")[0]) if Item("&") in row else ()
        signed_side = first.head == "-" and bool(left) and has_relation(body)
        waiting = last is not None and (last.chain[-1].head in ANY_RELATION or last.chain[-1].head in _OPERATORS)
        if last and (first.head in ANY_RELATION or waiting or (first.head in _OPERATORS and not signed_side)):
            if first.head == "-" and has_relation(body) and has_relation(last.chain) and Item("&") not in row:
                last.refusal = "a row that starts with a minus sign may carry on the row above, or be a new formula"
            if first.head == last.chain[-1].head and first.head != "-":
                last.chain.pop()  # the sign is repeated on the new line
            last.chain.append(mark)
        elif last and len(body) == 1 and first.head == "(" and (has_relation(first.inside) or _has_words(first)):
            last.conditions += [first.inside[1:]] * _is_cue(first.inside[0])
            continue
        elif last and (first.head in (TEXT, r"\forall")) and _role(first) in ("condition", "remark"):
            pass
        else:
            indented = not left and any(item.head == QUAD for item in row[:2])
            unclear = last and not finished and (not has_relation(last.chain) or not has_relation(body) or indented)
            statements.append(Statement([mark]))
            if last and unclear:
                last.refusal = statements[-1].refusal = "it is not clear whether a row carries on the row above"
        _read_row(body, mark, statements)
        finished = any(item.head in _PUNCTUATION for item in row[len(_trim(row, ())) :])
    return [case for statement in statements for case in _cases(statement)]


def _has_words(bracket: Item) -> bool:
    return any(item.head == TEXT or (item.head == WORD and len(item.text) > 3) for item in bracket.inside)


def _without_reason(row: Items, record: Row) -> Items:
    """Drop a reason that stands before the relation, as in (13) &<= ..."""
    before = _trim(split(row, "&")[0])
    after = _trim(row[row.index(Item("&")) :]) if Item("&") in row else ()
    if len(before) == 1 and after and after[0].head in ANY_RELATION:
        (reason,) = before
        if reason.head == TEXT or (
            reason.head == "(" and (equation_number(reason) or _has_words(reason) or has_relation(reason.inside))
        ):
            record.cites += [f"eq:{number}" for number in re.findall(r"\((\d+(?:\.\d+)?)\)", show(before))]
            return row[row.index(Item("&")) :]
    return row


def _role(cue: Item) -> str:
    text = cue.text.lower().strip(" ,.;:")
    if cue.head == r"\forall" or _CONDITION.fullmatch(text):
        return "condition"
    return (
        "and"
        if text in ("and", "", "that is", "i.e", "so", "so that", "hence", "thus")
        else "remark"
        if _REMARK.fullmatch(text)
        else ""
    )


def _is_cue(item: Item) -> bool:
    return item.head in (TEXT, WORD, r"\forall") and _role(item) == "condition"


def _segments(row: Items) -> list[tuple[Item | None, Items]]:
    """The row cut at words and at wide spaces between operands, each piece with the word that leads it."""
    segments: list[tuple[Item | None, list[Item]]] = [(None, [])]
    for index, item in enumerate(row):
        current = segments[-1][1]
        if item.text == CITED and not segments[-1][0] and current and row[index - 1].head not in _SEPARATORS:
            current.append(item)  # it may be a factor
        elif item.head in (TEXT, r"\forall"):
            segments.append((item, []))
        elif item.head not in _GAPS:
            current.append(item)
        elif current and current[-1].head not in ANY_RELATION and current[-1].head not in _OPERATORS:
            after = _trim(row[index + 1 :])
            piece = split(after, QUAD, TEXT)[0]
            signed = after[:1] == (Item("-"),) and has_relation(piece) and has_relation(current)
            if not after or after[0].head in ANY_RELATION or (after[0].head in _OPERATORS and not signed):
                continue
            wide = item.head != SPACE or current[-1].head in _PUNCTUATION or row[index + 1].head in _GAPS
            if wide and (has_relation(current) or segments[-1][0]):
                segments.append((None, []))
            elif item.head == SPACE and has_relation(current) and has_relation(after[1:2]):
                current.append(Item(TEXT, text="a space"))  # is `\le C \; n > 0` a product, or a condition?
            elif item.head == QUAD and current[-1].head not in (":", ","):
                segments.append((None, []))
    return [(cue, _trim(tuple(items))) for cue, items in segments]


def _read_row(row: Items, mark: Item, statements: list[Statement]) -> None:
    mode = "chain"
    segments = _segments(row)
    for index, (cue, items) in enumerate(segments):
        statement = statements[-1]
        role = _role(cue) if cue else None
        if mode == "remark" or role == "remark":
            # In "\eqref{a} + \eqref{b} = c" what looks like a remark is a term.
            joined = items and (items[0].head in ANY_RELATION or items[0].head in _OPERATORS)
            if (role == "remark" and joined) or (has_relation(items) and len(statement.chain) == 1):
                statement.refusal = "a reference or a remark stands where a term would"
            mode = "remark"
            statement.remarks.append((int(mark.text), f"{cue.text if cue else ''} {show(items)}".strip()))
            continue
        if cue and not role:
            statement.refusal = f"the words `{cue.text[:40]}` change what the formula says"
            return
        mode = "condition" if role == "condition" else mode
        if not items:
            continue
        started = len(statement.chain) > 1
        if index == 0:
            _extend(statement, items)
        elif mode == "condition" and not started and index == len(segments) - 1:
            *conditions, claim = split(items, ":")
            statement.conditions += conditions
            _extend(statement, claim)
            if cue and not conditions:
                statement.refusal = "it is not clear where the conditions end and the claim begins"
        elif mode == "condition":
            statement.conditions.append(_trim(split(items, ":")[0]) if items[-1].head == ":" else items)
        elif len(items) == 1 and items[0].head == "(" and any(map(_is_cue, items[0].inside[:1])):
            statement.conditions.append(items[0].inside[1:])
        elif len(items) == 1 and items[0].head == "(" and not has_relation(items[0].inside):
            statement.remarks.append((int(mark.text), show(items)))
            if not (_has_words(items[0]) or len(items[0].inside) == 1 or "i" in show(items)):
                statement.refusal = f"{excerpt(items)} may be a factor or a remark"
        elif len(items) == 1 and items[0].head == "(" and _has_words(items[0]):
            statement.remarks.append((int(mark.text), show(items)))
        elif len(items) == 1 and items[0].head == "(":
            statement.conditions.append(items[0].inside)
        elif role is None and _is_condition(items, statement):
            statement.conditions.append(items)
        elif has_relation(items) and has_relation(statement.chain):
            # Conditions at the end of the row hold for every statement on it.
            statements.append(Statement([mark], statement.conditions))
            _extend(statements[-1], items)
        else:
            statement.refusal = f"it is not clear how {excerpt(items)} belongs to the formula"


def _extend(statement: Statement, items: Items) -> None:
    """Add to the chain. After a comma, a range such as x > 0 is a condition even without a wide space."""
    chain, *others = split(items, ",")
    statement.chain += chain
    tail = items[len(chain) + 1 :]
    if others and has_relation(statement.chain) and _is_condition(tail, statement) and not _two_sided(chain, tail):
        statement.conditions.append(tail)
    elif others:
        statement.refusal = "a comma stands between formulas, and it is not clear what it joins"


def _two_sided(first: Items, second: Items) -> bool:
    """Whether this is 0 < a, b < 1."""
    return len(first) > 1 and first[-2].head in RELATIONS and is_symbol(first[-1]) and is_symbol(second[0])


def _is_condition(items: Items, statement: Statement) -> bool:
    """A range for letters that the chain holds, as opposed to a statement of its own."""
    heads = {item.head for item in items}
    if r"\in" in heads or r"\dots" in heads:
        return True
    if not has_relation(items) or heads & {"=", r"\triangleq"}:
        return False
    held = {item.head for item in every(tuple(statement.chain)) if is_letter(item)}
    sides = [part for side in split(items, *ANY_RELATION) for part in split(side, ",")]
    letters = [{item.head for item in every(side) if is_letter(item)} for side in sides]
    lone = any(len(side) == 1 and is_symbol(side[0]) and each & held for side, each in zip(sides, letters, strict=True))
    return lone or (not all(letters) and set[str]().union(*letters) <= held)


def _cases(statement: Statement) -> list[Statement]:
    """A chain that ends in `cases` is one statement for each case."""
    last = statement.chain[-1]
    if last.head != CASES or last != last.bare or statement.chain[-2].head not in RELATIONS:
        return [statement]
    cases: list[Statement] = []
    for row in filter(_trim, split(last.inside, ROW)):
        value, *conditions = split(row, "&")
        case = Statement([*statement.chain[:-1]], [*statement.conditions], statement.remarks, statement.refusal)
        case.chain += [item for item in _trim(value) if item.head not in _GAPS]
        pieces = _segments(tuple(item for part in conditions for item in part))
        words_used = {cue.text.lower().strip(" ,.;") for cue, _ in pieces if cue and _role(cue) in ("", "remark")}
        own = [items for _, items in pieces if items]
        if words_used and words_used <= {"otherwise", "else", "o.w", "o/w"} and not own:
            own = [_negated(each.conditions[len(statement.conditions) :]) for each in cases]
        elif words_used:
            own = []
        case.conditions, case.is_case = case.conditions + own, True
        if not own or not all(own):
            case.refusal = "the condition of this case is not read"
        cases.append(case)
    return cases or [statement]


def _negated(conditions: list[Items]) -> Items:
    opposites = {r"\le": ">", "<": r"\ge", r"\ge": "<", ">": r"\le", "=": r"\ne", r"\ne": "="}
    signs = [item.head for items in conditions for item in items if item.head in ANY_RELATION or item.head == ","]
    if len(conditions) != 1 or len(signs) != 1 or signs[0] not in opposites:
        return ()
    return tuple(Item(opposites[item.head]) if item.head in opposites else item for item in conditions[0])
