"""Project ids, in the forms that registries and developers give them."""

import re
from dataclasses import dataclass

from reviews.pipeline.values.mentions import Mention

# "VCS 2007" is an edition of the standard, so a year needs "ID" or the like before it.
_REGISTRY = re.compile(
    r"\b(?:[A-Z]{1,3}\d{2}-\d{3}(?![\d-])|(?:VCS|GS|CAR|ACR|CDM)"
    r"(?:(?: ?(?i:project))? ?(?:(?i:id|no\.?|number)|#):? ?|[- ]?(?!(?:19|20)\d\d\b))\d{3,6})"
    r"(?![\w/]|[.,]\d)"
)
# A serial number, the farm's name and the year of the round.
_DEVELOPER = re.compile(r"(?<![^\W_])(\d{3,7})([A-Z][A-Za-z]{2,30})(\d{2})(?![^\W_])")
_LABELLED = re.compile(
    r"\b(?i:project (?:id|identifier|number|no\.?|code|reference))\b[\s:|#]*(?:is )?"
    r"((?=[\w-]*\d)[^\W_][\w-]+)(?![\w/]|[.,]\d)"
)
_A_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True, slots=True)
class ProjectId:
    """An id in parts. Two of one scheme should be equal, unless they are of different rounds."""

    scheme: str
    serial: str
    farm: str = ""
    round: str = ""

    @classmethod
    def of(cls, text: str) -> "ProjectId":
        if parts := _DEVELOPER.fullmatch(text):
            return cls("developer", parts[1], parts[2].casefold(), parts[3])
        if parts := re.fullmatch(r"(VCS|GS|CAR|ACR|CDM)\D*(\d+)", text, re.IGNORECASE):
            return cls(parts[1].upper(), parts[2])
        plain = re.sub(r"\W", "", text).upper()
        return cls(re.sub(r"\d+", "#", plain), plain)

    def conflicts_with(self, other: "ProjectId") -> bool:
        if self.scheme != other.scheme:
            # A bare number is the registry's id without its prefix.
            schemes = {self.scheme, other.scheme}
            return "#" in schemes and "".join(schemes - {"#"}).isupper() and (
                self.serial.isdigit() and other.serial.isdigit() and self.serial != other.serial
            )  # fmt: skip
        return self.farm != other.farm or (
            self.round == other.round and self.serial != other.serial
        )


def find_project_ids(text: str, *, unlabelled: bool = True) -> list[Mention]:
    """Without `unlabelled`, a registry's id counts only after a label: it may be a neighbour's."""
    found = [Mention(*match.span(), match[0]) for match in _DEVELOPER.finditer(text)]
    if unlabelled or re.search(r"\bproject id", text, re.IGNORECASE):
        found += [Mention(*match.span(), match[0]) for match in _REGISTRY.finditer(text)]
    for match in _LABELLED.finditer(text):
        start, end = match.span(1)
        if not _A_YEAR.fullmatch(match[1]) and not any(
            m.start < end and start < m.end for m in found
        ):
            found.append(Mention(start, end, match[1]))
    return sorted(found, key=lambda mention: mention.start)
