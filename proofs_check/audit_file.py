"""A TOML audit file as the objects of `steps`. Their fields are the file's keys, so the two cannot drift apart."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from proofs_check import models
from proofs_check.files import read_text
from proofs_check.planning.validation import validated
from proofs_check.steps import Audit, Step
from theory.errors import InputError, Mistakes, suggestion

FORMAT_VERSION = 1
_PYTHON_ONLY = ("simulate", "outcomes", "instances", "steps", "exhibits")
# In TOML, a key below [let] belongs to it. These keys are likely names of variables too, so there they are names.
_ALSO_NAMES = frozenset(
    {
        "id",
        "rate",
        "best",
        "order",
        "rule",
        "step",
        "bound",
        "n",
        "name",
        "exponent",
        "schedule",
        "sample_size",
        "credit",
    }
)
_PROSE = ("title", "note", "credit", "assumed", "rule", "still_follows")
# What is left of LaTeX in double quotes: "\theta" is a tab and `heta`, which would pass for a name.
_SWALLOWED = re.compile(r"(\t(heta|au|imes|ilde|ext)|\n(u|abla|eq?)|\r(ho|ight)|\frac|\x08(eta|ar))(?![A-Za-z])")
_UNUSABLE = object()


def read_audit_file(path: Path) -> Audit:
    text = read_text(path)
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _not_toml(path.name, text, error) from None
    if (version := table.pop("version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(f"{path.name}: this release reads format version {FORMAT_VERSION}, not {version!r}")
    mistakes = Mistakes()
    for value in _formulas(table):
        if (lost := _SWALLOWED.search(value)) and value not in text:
            command = json.dumps(lost[0])[1:-1]
            advice = "write formulas without backslashes, and LaTeX in single quotes"
            mistakes.add(InputError(f"in double quotes, TOML takes the start of `{command}` for an escape; {advice}"))
    entries = table.pop("step", [])
    if not isinstance(entries, list) or not entries:
        mistakes.add(InputError("it has no steps; each one starts with a line [[step]]"))
        entries = []
    steps = [_build(Step, entry, _step_place(entry, number), mistakes) for number, entry in enumerate(entries, 1)]
    audit = _build(Audit, {"title": "", **table}, "", mistakes, steps=[step for step in steps if step is not _UNUSABLE])
    if mistakes.found:
        validated(audit, path.name, mistakes)  # raises, with the mistakes in the formulas too
    return audit


def _not_toml(name: str, text: str, error: Exception) -> InputError:
    hint = "text goes in straight quotes, and LaTeX in single ones, as '\\lambda'"
    line, column = "", None
    if place := re.search(r"at line (\d+), column (\d+)", str(error)):
        line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
        if not (char := line[column : column + 1]).isascii():
            called = unicodedata.name(char, "special character").lower()
            hint = f"the {called} there may stand only inside straight quotes"
    return InputError(f"{name}: this is not valid TOML: {error}; {hint}", line, column)


def _formulas(table: dict[str, Any]) -> Iterator[str]:
    unvisited: list[object] = [table]
    while unvisited:
        if isinstance(value := unvisited.pop(), str):
            yield value
        elif isinstance(value, dict):
            unvisited += (part for key, part in value.items() if key not in _PROSE)
        elif isinstance(value, list):
            unvisited += value


def _step_place(entry: object, number: int) -> str:
    return f"step `{entry['id']}`: " if isinstance(entry, dict) and "id" in entry else f"step number {number}: "


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, localns={"Generator": Any, **vars(models)})


def _build(kind: type, table: object, place: str, mistakes: Mistakes, **preset: object) -> Any:
    if not isinstance(table, dict):
        mistakes.add(InputError(f"{place}expected a table, such as {{ {fields(kind)[0].name} = ... }}"))
        return _UNUSABLE
    keys = {part.name: part for part in fields(kind) if part.name not in _PYTHON_ONLY}
    values = {}
    for key, value in table.items():
        if key not in keys:
            known = [*keys, *(["step", "version"] if kind is Audit else [])]
            near = suggestion(key, known) or f"; the keys are {', '.join(known)}"
            mistakes.add(InputError(f"{place}unknown key `{key}`{near}"))
        elif (converted := _convert(_hints(kind)[key], value, f"{place}{key}: ", mistakes)) is not _UNUSABLE:
            values[key] = converted
            for stray in sorted((keys.keys() - _ALSO_NAMES) & converted.keys()) if isinstance(converted, dict) else ():
                mistakes.add(
                    InputError(f"{place}`{stray}` stands in the table `{key}`; move it above that table's heading")
                )
                del converted[stray]
    required = [key for key, part in keys.items() if part.default is MISSING and part.default_factory is MISSING]
    if missing := [key for key in required if key not in values]:
        if missing[0] not in table:
            mistakes.add(InputError(f"{place}it needs `{missing[0]}`"))
        return Audit("", **preset) if kind is Audit else _UNUSABLE  # type: ignore[arg-type]
    return kind(**values, **preset)


def _convert(hint: Any, value: object, place: str, mistakes: Mistakes) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        options = [option for option in arguments if option is not NoneType]
        hint = next((option for option in options if is_dataclass(option) == isinstance(value, dict)), options[0])
        return _convert(hint, value, place, mistakes)
    if isinstance(hint, type) and is_dataclass(hint):
        return _build(hint, value, place, mistakes)
    if origin is Sequence:
        items = [
            _convert(arguments[0], item, place, mistakes) for item in (value if isinstance(value, list) else [value])
        ]
        return tuple(item for item in items if item is not _UNUSABLE)
    if origin is Mapping and isinstance(value, dict):
        entries = {key: _convert(arguments[1], item, f"{place}{key}: ", mistakes) for key, item in value.items()}
        return {key: item for key, item in entries.items() if item is not _UNUSABLE}
    if hint is str and type(value) is int:
        return str(value)
    if origin is None and type(value) is hint:
        return value
    # A TOML float has been rounded already, and 3.10 as a label has become 3.1.
    expected = {str: "text in quotes", bool: "true or false"}.get(hint, "a table")
    mistakes.add(InputError(f"{place}expected {expected}, not {str(value)[:60]}"))
    return _UNUSABLE
