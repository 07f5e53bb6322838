"""Takes personal addresses out of people's own words, for the public report.

Postal addresses have no common form. So they are learnt from the submission: the words that
follow an owner's name, in the quote from which it was read, say where that owner lives.
"""

import re
from collections.abc import Iterator

from checklists.spec.kinds import DocumentKind
from reviews.snapshot import Snapshot

WITHHELD = "[address withheld]"
_WORD = re.compile(r"\w+")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")

Phrase = tuple[str, ...]


class AddressFilter:
    def __init__(self, snapshot: Snapshot) -> None:
        titles = {file.sha256 for file in snapshot.files if file.kind == DocumentKind.LAND_TITLE}
        owners = [
            (each.citation, value.raw)
            for row in snapshot.rows
            for each in row.evidence
            for value in each.values
            if each.citation and value.field in snapshot.holder_fields
        ]
        addresses = [
            _after(name, cited.quote)
            for cited, name in owners
            # Elsewhere, what follows a name is only an address if it has a number.
            if cited.document in titles or re.search(r"\d", _after(name, cited.quote))
        ]
        project = snapshot.project
        names = [project.name, project.farm, project.proponent, *(name for _, name in owners)]
        names += [row.requirement.model_dump_json() for row in snapshot.rows]
        public = {phrase for name in names for phrase, _ in _phrases(name)}
        self._phrases = {
            phrase
            for address in addresses
            for phrase, words in _phrases(address)
            if _is_distinctive(words) and not _repeats(phrase, public)
        }

    def remove_from(self, text: str) -> str:
        text = _EMAIL.sub(WITHHELD, text)
        spans: list[list[int]] = []
        for phrase, words in _phrases(text):
            if phrase in self._phrases:
                start, end = words[0].start(), words[-1].end()
                if spans and not _WORD.search(text, spans[-1][1], start):
                    spans[-1][1] = max(spans[-1][1], end)
                else:
                    spans.append([start, end])
        for start, end in reversed(spans):
            text = text[:start] + WITHHELD + text[end:]
        return text


def _after(name: str, quote: str) -> str:
    """All of the quote, where the name is not printed in it as one piece."""
    found = re.search(re.escape(name), quote, re.IGNORECASE)
    return quote[found.end() :] if found else quote


def _phrases(text: str) -> Iterator[tuple[Phrase, list[re.Match[str]]]]:
    """Every run of two and of three words, in the order in which they start."""
    words = list(_WORD.finditer(text))
    for start in range(len(words) - 1):
        for run in (words[start : start + 2], words[start : start + 3]):
            yield tuple(word[0].casefold() for word in run), run


def _is_distinctive(words: list[re.Match[str]]) -> bool:
    """It has a name or a number at each end, as "Mill Lane" has, or is like "12 rue des"."""
    first, last = words[0][0], words[-1][0]
    return not (first.islower() or last.islower()) or (len(words) == 3 and first.isdigit())


def _repeats(phrase: Phrase, public: set[Phrase]) -> bool:
    """Whether it overlaps a name that the report gives anyway, such as the farm's."""
    return phrase[:2] in public or phrase[-2:] in public
