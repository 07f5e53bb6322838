"""Checking values against the pixels of their own words.

A font can print 15% and yield 20% to every program that reads the text layer. People sign
what they see, so the print wins.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.fields import FieldSpec, FieldType
from documents.reading import pixels
from documents.reading.model import Form, UnreadableFile, Word
from documents.reading.pixels import Printed
from reviews.pipeline.citations import cite
from reviews.pipeline.engines.base import Memo, Source
from reviews.pipeline.evidence import Citation, Evidence, Value
from reviews.pipeline.extraction.quotes import read_values

Place = tuple[int, int]  # A page's number, and a word's offset on it.

# OCR that is this sure of other words overrules the text layer.
SURE_OF_PRINT = 0.85
# From here up it sends the value to a person. Below, OCR is the likelier to be wrong.
WORTH_A_LOOK = 0.6
# OCR slips on a letter of a word now and then. A different word differs in more.
SAME_WORD = 0.75
_LOOKS_LIKE_A_DIGIT = str.maketrans("OoIl", "0011")
_RAISED_DIGIT = re.compile(r"(?<=[^\W\d]{2})\d(?!\d)|(?<=%)\d+")  # A footnote's mark, or CO2.
_NOTHING = Printed("", 0.0)


def check_print(
    source: Source, checklist: ChecklistSpec, evidence: Sequence[Evidence], memo: Memo
) -> list[Evidence]:
    """The evidence of one document, with each misprinted value replaced by what the page shows."""
    values = [
        (found.citation.page, checklist.field(value.field), value)
        for found in evidence
        for value in found.values
        if found.citation
    ]
    try:
        printed = misprints(source, values, memo)
    except UnreadableFile:
        return [_unchecked(found) for found in evidence]
    if not printed:
        return list(evidence)
    shown = _as_printed(source, printed)
    return [_corrected(found, shown, checklist, printed) for found in evidence]


def misprints(
    source: Source, values: Iterable[tuple[int, FieldSpec, Value]], memo: Memo
) -> dict[Place, Printed]:
    """What the page shows, for each of the values' words where the text layer has another."""
    pages = source.reading.pages
    words = {
        (page, offset): word
        for page, field, value in values
        if pages[page - 1].form is Form.PRINT and field.type is not FieldType.TEXT
        for offset in value.words
        if not (word := pages[page - 1].words[offset]).ocr and _letters(word.text)
    }
    return {
        place: printed
        for place, printed in _look_at(source, words, memo).items()
        if printed.confidence >= WORTH_A_LOOK and _differs(words[place].text, printed.text)
    }


def _look_at(source: Source, words: dict[Place, Word], memo: Memo) -> dict[Place, Printed]:
    keys = {
        place: hashlib.sha256(repr((source.document, place[0], word.box)).encode()).hexdigest()
        for place, word in words.items()
    }
    seen = {
        place: Printed(*json.loads(kept)) for place, key in keys.items() if (kept := memo.get(key))
    }
    if unseen := [place for place in words if place not in seen]:
        boxes = [(place[0], words[place].box) for place in unseen]
        for place, printed in zip(unseen, pixels.read_print(source.path, boxes), strict=True):
            seen[place] = printed or _NOTHING
            memo.put(keys[place], json.dumps(seen[place]).encode())
    return seen


def _differs(layer: str, printed: str) -> bool:
    """Marks are left out: OCR loses a decimal point more often than a font lies about one."""
    layer, printed = (
        _RAISED_DIGIT.sub("", unicodedata.normalize("NFKC", text)) for text in (layer, printed)
    )
    first, second = _letters(layer), _letters(printed)
    if not second:
        return False
    if re.search(r"\d", first):
        return _digits(layer) != _digits(printed) and (bool(_digits(printed)) or len(second) > 2)
    return len(first) > 2 and Levenshtein.normalized_similarity(first, second) < SAME_WORD


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text.translate(_LOOKS_LIKE_A_DIGIT))


def _unchecked(found: Evidence) -> Evidence:
    note = "The page could not be drawn, so its values were not checked against the print."
    values = [value.model_copy(update={"note": note}) for value in found.values]
    return found.model_copy(update={"values": values})


def _as_printed(source: Source, printed: dict[Place, Printed]) -> Source:
    pages = list(source.reading.pages)
    for (number, offset), (text, confidence) in printed.items():
        if confidence >= SURE_OF_PRINT:
            words = list(pages[number - 1].words)
            words[offset] = words[offset]._replace(text=text, ocr=True)
            pages[number - 1] = replace(pages[number - 1], words=words)
    return replace(source, reading=replace(source.reading, pages=pages))


def _corrected(
    found: Evidence, shown: Source, checklist: ChecklistSpec, printed: dict[Place, Printed]
) -> Evidence:
    cited = found.citation
    if cited is None or not any((cited.page, word) in printed for word in cited.words):
        return found
    citation = cite(shown, cited.page, cited.words)
    values = [
        _read_again(value, shown, checklist.field(value.field), citation, printed)
        for value in found.values
    ]
    return found.model_copy(update={"citation": citation, "values": values})


def _read_again(
    value: Value, shown: Source, field: FieldSpec, citation: Citation, printed: dict[Place, Printed]
) -> Value:
    misprinted = [seen for word in value.words if (seen := printed.get((citation.page, word)))]
    if not misprinted:
        return value
    if all(seen.confidence >= SURE_OF_PRINT for seen in misprinted):
        for again in read_values(shown, field, citation):
            if not set(again.words).isdisjoint(value.words):
                note = (
                    f"The page prints “{again.raw}” where the file's text layer has "
                    f"“{value.raw}”; the print was used."
                )
                changed = again.value != value.value
                return again.model_copy(update={"note": note}) if changed else value
    seems = " ".join(seen.text for seen in misprinted)
    doubt = f"the file's text layer has “{value.raw}”, but the page seems to print “{seems}”"
    return value.model_copy(update={"doubt": doubt})
