"""A rule or a field on one line of a cell: `range: field=leakage_percentage; maximum=10`.

Settings are parted by `;` and the items of a list by `|`. An item that holds one of these stands
in double quotes, with its own quotes doubled.
"""

import re
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from checklists.spec.base import Spec
from checklists.spec.parts import holds_list, names_a_field, names_kinds
from checklists.spec.wording import as_text

_HEAD = re.compile(r"\s*+([\w -]++)(?::|$)", re.M)
_KEY = re.compile(r"([\w -]++)=")
_VALUE = re.compile(r' *+(?:"((?:[^"]|"")*+)" *|([^;|"\n]*+))(\||;|\n|\Z)')

Settings = dict[str, list[str]]


def as_key(words: str) -> str:
    """“Cross-Document ” and “cross_document” are one name."""
    return re.sub(r"[\W_]+", "_", words.casefold()).strip("_")


def write_line(part: Spec, *, head: str) -> str:
    """`head` is the setting that opens the line: a rule's kind, or else a name."""
    settings = part.model_dump(mode="json", exclude_defaults=True, exclude={head})
    written = [
        f"{key}={' | '.join(map(_item, value if isinstance(value, list) else [value]))}"
        for key, value in settings.items()
    ]
    return f"{getattr(part, head)}: {'; '.join(written)}"


def _item(value: object) -> str:
    text = as_text(value)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[;|"\n]', text) else text


def read_lines(cell: str) -> list[tuple[str, Settings]]:
    """Each line's head and settings. Raises ValueError with the words that make no sense."""
    lines: list[tuple[str, Settings]] = []
    rest = cell
    while rest.strip():
        head, rest = _take(_HEAD, rest)
        settings: Settings = {}
        lines.append((as_key(head[1]), settings))
        ending = ";"
        while ending == ";" and rest.partition("\n")[0].strip():
            key, rest = _take(_KEY, rest)
            items = settings.setdefault(as_key(key[1]), [])
            ending = "|"
            while ending == "|":
                value, rest = _take(_VALUE, rest)
                items.append(value[2].strip() if value[1] is None else value[1].replace('""', '"'))
                ending = value[3]
    return lines


def _take(pattern: re.Pattern[str], text: str) -> tuple[re.Match[str], str]:
    if match := pattern.match(text):
        return match, text[match.end() :]
    words = text.strip().partition("\n")[0]
    raise ValueError(f"“{words}” is not in the form “name: setting=value; setting=value”.")


def typed_settings(part: type[Spec], settings: Settings) -> dict[str, Any]:
    """Settings in the shape that `part` validates. Unknown ones stay, for it to refuse."""
    typed: dict[str, Any] = {}
    for key, written in settings.items():
        items = [item for item in written if item]
        if key in part.model_fields and (names_a_field(key) or _is_choice(part, key)):
            items = [as_key(item) for item in items]
        if key in part.model_fields and holds_list(part, key):
            typed[key] = items
        elif len(items) > 1:
            raise ValueError(f"“{key}” takes one value. Put it in double quotes if it holds “|”.")
        elif items:
            typed[key] = items[0]
    return typed


def _is_choice(part: type[Spec], key: str) -> bool:
    annotation = part.model_fields[key].annotation
    return names_kinds(part, key) or any(
        get_origin(each) is Literal or (isinstance(each, type) and issubclass(each, Enum))
        for each in (annotation, *get_args(annotation))
    )
