"""The project's name, id, proponent and location, proposed for a person to confirm."""

import re
from collections.abc import Sequence

from checklists.spec.kinds import DocumentKind, Kind
from reviews.pipeline.findings import CitedValue
from reviews.pipeline.packs.carbon.project_ids import ProjectId
from reviews.pipeline.text.passages import Passage

OPENING_PAGES = 15  # Templates ask for these details first.
LONGEST_DETAIL = 200
_SEPARATOR = r"\s*[:|][\s|]*|\s+(?=(?-i:[A-Z0-9]))"
_NAME = r"project (?:name|title)|name of (?:the )?project"
_PROPONENT = r"(?:project )?(?:proponent|developer)(?: name)?"
_ORGANISATION = r"organi[sz]ation(?: name)?"
_LOCATION = r"(?:project )?location(?: of the project)?"


def propose_details(
    kind: Kind, passages: Sequence[Passage], project_ids: Sequence[CitedValue]
) -> dict[str, str]:
    if kind is not DocumentKind.PROJECT_PLAN:
        return {}
    opening = [passage for passage in passages if passage.page <= OPENING_PAGES]
    of_proponent = [p for p in opening if re.search(r"proponent|developer", p.heading, re.I)]
    name = _labelled(_NAME, opening) or _under_heading(_NAME, opening)
    ids = [str(found.value.value) for found in project_ids]
    # A registry's own id comes first, then the one beside the name: a cover is often mistyped.
    ids.sort(key=lambda text: (ProjectId.of(text).scheme == "developer", text not in name))
    details = {
        "name": name.replace(f"({ids[0]})", "").strip() if ids else name,
        "registry_id": ids[0] if ids else "",
        "proponent": _labelled(_ORGANISATION, of_proponent)
        or _labelled(_PROPONENT, opening, strict=True),
        "location": _labelled(_LOCATION, opening, strict=True) or _labelled("country", opening),
    }
    return {key: text for key, text in details.items() if 0 < len(text) <= LONGEST_DETAIL}


def _labelled(label: str, passages: Sequence[Passage], *, strict: bool = False) -> str:
    """What follows the label. With `strict`, only after a colon or in the next cell."""
    separator = r"\s*[:|][\s|]*" if strict else _SEPARATOR
    pattern = re.compile(rf"\W*(?:{label})(?:{separator})([^|]+)", re.IGNORECASE)
    return next((m[1].strip(" .") for p in passages if (m := pattern.match(p.text))), "")


def _under_heading(label: str, passages: Sequence[Passage]) -> str:
    titled = (p for p in passages if re.fullmatch(rf"(?:{label}):?", p.heading, re.IGNORECASE))
    return next((passage.text.strip(" .") for passage in titled), "")
