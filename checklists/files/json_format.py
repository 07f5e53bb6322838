"""A checklist as JSON."""

import json
import re
from collections import Counter
from typing import Any

from checklists.errors import ChecklistError
from checklists.files.checking import checked
from checklists.spec.checklist import ChecklistSpec

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")  # JSON can escape these; a database refuses them.


def read_json(text: str, stem: str) -> ChecklistSpec:
    try:
        # A number keeps its spelling, since version 1.10 is not version 1.1.
        content = json.loads(text, object_pairs_hook=_object, parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:
        raise ChecklistError(
            f"Line {error.lineno}, column {error.colno}: this is not valid JSON ({error.msg})."
        ) from error
    except RecursionError as error:
        raise ChecklistError("This JSON is nested too deeply to be a checklist.") from error
    if not isinstance(content, dict):
        raise ChecklistError("A checklist is a JSON object with a list of “requirements”.")
    if UNSTORABLE.search(json.dumps(content, ensure_ascii=False).replace("\\u0000", "\x00")):
        raise ChecklistError("The file holds an escape that is no character, such as \\u0000.")
    return checked(content, stem=stem, locate=lambda path: _place(content, path))


def json_bytes(checklist: ChecklistSpec) -> bytes:
    return f"{checklist.model_dump_json(indent=2)}\n".encode()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A null counts as left out. A repeated key is refused, as one of its values would be lost."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ChecklistError(f"The key “{key}” is given twice in one object.")
    return {key: value for key, value in pairs if value is not None}


def _place(content: dict[str, Any], path: tuple[str | int, ...]) -> str:
    steps = [f"no. {step + 1}" if isinstance(step, int) else step for step in path]
    match path:
        case ("requirements", int(index), *_):
            entry = content["requirements"][index]
            code = entry.get("requirement_id") if isinstance(entry, dict) else None
            steps[:2] = [f"Requirement {index + 1}" + (f" ({code})" if code else "")]
    return ", ".join(steps)
