"""Checking values against the pixels of their own words.

A font can print 15% and yield 20% to every program that reads the text layer. People sign
what they see, so the print wins. But OCR slips more often than a font lies, so a word that it
disputes is read again, among its neighbours, and only two readings that agree overrule it.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.fields import FieldSpec, FieldType
from documents.reading import pixels
from documents.reading.model import Box, Form, Page, UnreadableFile, Word
from documents.reading.pixels import Printed
from reviews.pipeline.evidence import Citation, Evidence, Value
from reviews.pipeline.extraction.quotes import read_values
from reviews.pipeline.source import Memo, Source
from reviews.pipeline.text.citations import cite

Place = tuple[int, int]  # A page's number, and a word's offset on it.
PrintReader = Callable[[Path, Sequence[tuple[int, Box]]], list[Printed | None]]

# OCR that is this sure of other words, and is borne out, overrules the text layer.
SURE_OF_PRINT = 0.85
# From here up it sends the value to a person. Below, OCR is the likelier to be wrong.
WORTH_A_LOOK = 0.6
# OCR slips on a letter of a word now and then. A different word differs in more.
SAME_WORD = 0.75
_LOOKS_LIKE_A_DIGIT = str.maketrans("OoIl", "0011")
_RAISED_DIGIT = re.compile(r"(?<=[^\W\d]{2})\d(?!\d)|(?<=%)\d+")  # A footnote's mark, or CO2.
# A figure, then a fraction, a power or the ending of an ordinal, which OCR reads as anything.
_WITH_SMALL_END = re.compile(r"\W*([\d.,]+)(?:st|nd|rd|th|er|[ºª¼-¾⅐-⅞²³¹⁰-⁹])")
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
    boxes = {place: word.box for place, word in words.items()}
    disputed = {
        place: printed
        for place, printed in _look_at(source, boxes, memo, pixels.read_print, "first").items()
        if printed.confidence >= WORTH_A_LOOK and _differs(words[place], printed.text)
    }
    phrases = {place: _phrase(pages[place[0] - 1], place[1]) for place in disputed}
    boxes = {
        place: Box.around(word.box for word in phrase.values()) for place, phrase in phrases.items()
    }
    found = {}
    for place, again in _look_at(source, boxes, memo, pixels.read_print_again, "second").items():
        first = disputed[place]
        lean = _lean(phrases[place], place[1], first.text, again)
        if lean >= 0:
            found[place] = first if lean else first._replace(confidence=WORTH_A_LOOK)
    return found


def _phrase(page: Page, offset: int) -> dict[int, Word]:
    """A word and those next to it on its line, by offset. Words of other cells are left out."""
    word = page.words[offset]
    _, top, _, foot = box = page.upright(word.box)
    space = (foot - top) * page.height / page.width

    def adjoins(other: Word) -> bool:
        beside = page.upright(other.box)
        return other.line == word.line and max(beside.x0 - box.x1, box.x0 - beside.x1) < space

    near = range(max(0, offset - 1), min(offset + 2, len(page.words)))
    return {at: page.words[at] for at in near if adjoins(page.words[at])}


def _lean(phrase: dict[int, Word], offset: int, first: str, again: Printed) -> int:
    """Above 0 if the second reading bears out the first, below 0 if the text layer, else 0."""
    if again.confidence < WORTH_A_LOOK:
        return 0
    layer = {at: word.text + word.mark for at, word in phrase.items()}
    texts = again.text, "".join(layer.values()), "".join((layer | {offset: first}).values())
    seen, *claims = (_letters(unicodedata.normalize("NFKC", text)) for text in texts)
    from_layer, from_first = (Levenshtein.distance(seen, claim) for claim in claims)
    return from_layer - from_first


def _look_at(
    source: Source, boxes: dict[Place, Box], memo: Memo, read: PrintReader, which: str
) -> dict[Place, Printed]:
    keys = {
        place: hashlib.sha256(repr((which, source.document, place[0], box)).encode()).hexdigest()
        for place, box in boxes.items()
    }
    seen = {
        place: Printed(*json.loads(kept)) for place, key in keys.items() if (kept := memo.get(key))
    }
    if unseen := [place for place in boxes if place not in seen]:
        places = [(place[0], boxes[place]) for place in unseen]
        for place, printed in zip(unseen, read(source.path, places), strict=True):
            seen[place] = printed or _NOTHING
            memo.put(keys[place], json.dumps(seen[place]).encode())
    return seen


def _differs(word: Word, printed: str) -> bool:
    """Marks are left out: OCR loses a decimal point more often than a font lies about one."""
    small_end = _WITH_SMALL_END.match(word.text)
    figure = _digits(small_end[1] if small_end else word.text)
    if (small_end or word.mark) and figure and _digits(printed).startswith(figure):
        return False
    layer, printed = (
        _RAISED_DIGIT.sub("", unicodedata.normalize("NFKC", text)) for text in (word.text, printed)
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
