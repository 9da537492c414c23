r"""Side conditions, such as x > 0, \delta \in (0, 1), n \in \mathbb{N} and j = 1, \dots, N, in the claim language."""

from dataclasses import dataclass, field
from itertools import pairwise

from theory.errors import InputError
from theory.language.tree import INFINITY, ONE, ZERO, Binder, Expr, Name, Node, Relation
from theory.latex.context import Context
from theory.latex.formulas import Reader
from theory.latex.items import Item, Items, excerpt, is_symbol, show, split
from theory.latex.notation import RELATIONS, is_bold, is_list, is_number_set
from theory.latex.statements import ANY_RELATION, OTHER_RELATIONS, has_relation

_ASCENDING = {"<": 1, r"\le": 1, ">": -1, r"\ge": -1}


@dataclass
class Conditions:
    relations: list[Relation] = field(default_factory=list)
    integers: list[str] = field(default_factory=list)
    unread: list[Items] = field(default_factory=list)  # about tuples, or sets that are not sets of numbers


def read_conditions(items: Items, context: Context) -> Conditions:
    conditions, reader = Conditions(), Reader(context)
    for subjects, clause in _clauses(items):
        for subject in subjects:
            _read_clause(subject + clause, reader, conditions)
    if any(is_bold(item) or kind[0].isupper() for item, kind in reader.doubtful):
        raise InputError(f"the condition {excerpt(items)} is about vectors or operators")
    return conditions


def _clauses(items: Items) -> list[tuple[list[Items], Items]]:
    """Each relation, from its first sign on, with the subjects that share it: a, b > 0 has two."""
    clauses: list[tuple[list[Items], Items]] = []
    waiting: list[Items] = []
    parts = split(items, ",", ";")
    while parts:
        part = parts.pop(0)
        if not has_relation(part):
            waiting.append(part)
            continue
        while any(Item(r"\dots") in each for each in parts[:3]) and not has_relation(parts[0]):
            ended = part[-1] == Item(r"\dots")
            part += (Item(","), *parts.pop(0))
            if part[-1] == Item(r"\dots") and not ended and parts and not has_relation(parts[0]):
                part += (Item(","), *parts.pop(0))
                break
        at = next(index for index, item in enumerate(part) if item.head in ANY_RELATION)
        if clauses and _is_two_sided(clauses[-1][1], part, at):
            raise InputError(f"the condition {excerpt(items)} has two readings: a range for each name, or two bounds")
        clauses.append(([*waiting, part[:at]], part[at:]))
        waiting = []
    if not all(len(part) == 1 and is_symbol(part[0]) for part in waiting) or (waiting and clauses):
        raise InputError(f"the condition {excerpt(items)} is not read")
    return clauses


def _is_two_sided(earlier: Items, part: Items, at: int) -> bool:
    same_way = len(earlier) > 1 and _ASCENDING.get(earlier[-2].head, 0) == _ASCENDING.get(part[at].head)
    return same_way and at == 1 and is_symbol(earlier[-1]) and is_symbol(part[0])


def _read_clause(items: Items, reader: Reader, conditions: Conditions) -> None:
    signs = [item.head for item in items if item.head in ANY_RELATION]
    sides = split(items, *ANY_RELATION)
    value = sides[1][0] if sides[1] else Item("?")
    if signs[0] == "=" and value.head == "(" and (Item("=") in value.sub or is_list(value.inside)):
        conditions.unread.append(items)  # it names the entries of a tuple
        return
    if signs == [r"\in"] or (signs == ["="] and Item(r"\dots") in sides[1]):
        if not _read_membership(sides[0], sides[1], reader, conditions):
            conditions.unread.append(items)
        return
    if OTHER_RELATIONS.intersection(signs):
        raise InputError(f"the condition {excerpt(items)} is not read")
    for sign, (left, right) in zip(signs, pairwise(map(reader.expression, sides)), strict=True):
        _add(Relation(RELATIONS[sign], left, right), conditions)


def _add(relation: Relation, conditions: Conditions) -> None:
    ascending = relation.ascending()
    if relation.op != "==" and (ascending.right == INFINITY or ascending.left == -INFINITY):
        return
    if is_infinite(relation):
        raise InputError("a variable cannot be infinite")
    conditions.relations.append(relation)


def is_infinite(node: Node) -> bool:
    """Whether infinity stands anywhere but as the limit of a sum or an integral."""
    return node == INFINITY or any(map(is_infinite, [node.body] if isinstance(node, Binder) else node.children))


def _read_membership(subject: Items, group: Items, reader: Reader, conditions: Conditions) -> bool:
    first = group[0] if group else Item("?")
    listed = split(first.inside if len(group) == 1 and first.head == r"\{" else group, ",")
    bounds: list[tuple[str, Expr]] = []
    integer = True
    if len(group) == 1 and is_number_set(first):
        kind, script = show(first.inside), show(first.sub + first.sup)
        sign = {"": "", "+": ">", "++": ">", ">0": ">", r"\ge0": ">=", "0": ">="}.get(script)
        if sign is None or kind == "Q":
            return False
        integer = kind != "R"
        # Whether the natural numbers start at 0 or 1 varies, so take what holds under both customs.
        bounds = [(sign, ZERO)] if sign else [(">=", ONE)] if kind == "N" else []
    elif len(group) == 1 and first.head in ("(", "[") and first == first.bare:
        ends = split(first.inside, ",")
        if len(ends) == 1 and first.head == "[":
            bounds = [(">=", ONE), ("<=", reader.number(ends[0]))]
        elif len(ends) == 2:
            closed = first.text == "]" or (first.head == "[" and not first.text)
            lower, upper = map(reader.number, ends)
            integer, bounds = False, [(">=" if first.head == "[" else ">", lower), ("<=" if closed else "<", upper)]
        else:
            return False
    elif (Item(r"\dots"),) in listed and (at := listed.index((Item(r"\dots"),))) and len(listed) <= at + 2:
        start = [show(part) for part in listed[:at]]
        if not start[0].isdigit() or start != [str(int(start[0]) + step) for step in range(at)]:
            return False
        bounds = [(">=", reader.number(listed[0])), *(("<=", reader.number(end)) for end in listed[at + 1 :])]
    else:
        return False
    member = reader.expression(subject)
    if integer and not isinstance(member, Name):
        return False
    conditions.integers += [member.name] if integer and isinstance(member, Name) else []
    for op, bound in bounds:
        _add(Relation(op, member, bound), conditions)
    return True
