"""Checking values against the pixels of their own words.

A font can print 15% and yield 20% to every program that reads the text layer. People sign
what they see, so the print wins.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.fields import FieldSpec, FieldType
from documents.reading import pixels
from documents.reading.model import Form, UnreadableFile, Word
from reviews.pipeline.citations import cite
from reviews.pipeline.engines.base import Memo, Source
from reviews.pipeline.evidence import Citation, Evidence, Value
from reviews.pipeline.extraction.quotes import read_values

Place = tuple[int, int]  # A page's number, and a word's offset on it.

# Clean print is read with more confidence than this; below it, OCR is the likelier to be wrong.
SURE_OF_PRINT = 0.7
# OCR slips on a letter of a word now and then. A different word differs in more.
SAME_WORD = 0.75
_LOOKS_LIKE_A_DIGIT = str.maketrans("OoIl", "0011")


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
) -> dict[Place, str]:
    """What the page shows, for each of the values' words where the text layer has another."""
    pages = source.reading.pages
    words = {
        (page, offset): pages[page - 1].words[offset]
        for page, field, value in values
        if pages[page - 1].form is Form.PRINT and field.type is not FieldType.TEXT
        for offset in value.words
    }
    words = {place: word for place, word in words.items() if not word.ocr and _letters(word.text)}
    seen = {place: memo.get(_key(source, place, word)) for place, word in words.items()}
    unseen = [place for place, text in seen.items() if text is None]
    if unseen:
        boxes = [(place[0], words[place].box) for place in unseen]
        for place, found in zip(unseen, pixels.read_print(source.path, boxes), strict=True):
            text = found.text if found and found.confidence >= SURE_OF_PRINT else ""
            seen[place] = text.encode()
            memo.put(_key(source, place, words[place]), text.encode())
    shown = {place: (text or b"").decode() for place, text in seen.items()}
    return {place: text for place, text in shown.items() if _differs(words[place].text, text)}


def _unchecked(found: Evidence) -> Evidence:
    note = "The page could not be drawn, so its values were not checked against the print."
    values = [value.model_copy(update={"note": note}) for value in found.values]
    return found.model_copy(update={"values": values})


def _key(source: Source, place: Place, word: Word) -> str:
    return hashlib.sha256(
        repr(("print", source.document, place[0], tuple(word.box))).encode()
    ).hexdigest()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _differs(layer: str, printed: str) -> bool:
    """Marks are left out: OCR loses a decimal point more often than a font lies."""
    first, second = _letters(layer), _letters(printed)
    if not second:
        return False
    if re.search(r"\d", first):
        return _digits(layer) != _digits(printed) and (bool(_digits(printed)) or len(second) > 2)
    return len(first) > 2 and Levenshtein.normalized_similarity(first, second) < SAME_WORD


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text.translate(_LOOKS_LIKE_A_DIGIT))


def _as_printed(source: Source, printed: dict[Place, str]) -> Source:
    pages = list(source.reading.pages)
    for (number, offset), text in printed.items():
        words = list(pages[number - 1].words)
        words[offset] = words[offset]._replace(text=text, ocr=True)
        pages[number - 1] = replace(pages[number - 1], words=words)
    return replace(source, reading=replace(source.reading, pages=pages))


def _corrected(
    found: Evidence, shown: Source, checklist: ChecklistSpec, printed: dict[Place, str]
) -> Evidence:
    cited = found.citation
    if cited is None or not any((cited.page, word) in printed for word in cited.words):
        return found
    citation = cite(shown, cited.page, cited.words)
    values = [
        _read_again(value, shown, checklist.field(value.field), citation)
        if any((cited.page, word) in printed for word in value.words)
        else value
        for value in found.values
    ]
    return found.model_copy(update={"citation": citation, "values": values})


def _read_again(value: Value, shown: Source, field: FieldSpec, citation: Citation) -> Value:
    for again in read_values(shown, field, citation):
        if set(again.words) & set(value.words):
            if again.value == value.value:
                return value
            note = (
                f"The page prints “{again.raw}” where the file's text layer has “{value.raw}”; "
                "the print was used."
            )
            return again.model_copy(update={"note": note, "title": value.title})
    printed = shown.reading.pages[citation.page - 1].quote(value.words)
    doubt = f"the file's text layer has “{value.raw}”, but the page seems to print “{printed}”"
    return value.model_copy(update={"doubt": doubt})
