"""Reads a whole page of pixels, then goes back for whatever the engine missed or doubted."""

from dataclasses import dataclass

import numpy as np

from documents.reading.lines import arrange
from documents.reading.model import STRUCK, Box, HiddenText, Method, Page, Word
from documents.reading.ocr.choice import proofreader_for
from documents.reading.ocr.engine import LEGIBLE, SURE, Engine, Found
from documents.reading.ocr.marks import (
    LETTER_PIXELS,
    ink_of,
    letters_among,
    marks_of,
    runs_of,
    within,
)
from documents.reading.ocr.pitch import pitch_of, typewritten
from documents.reading.ocr.prepare import Sheet, prepare
from documents.reading.ocr.proofreading import proofread
from documents.reading.ocr.ruling import leaders_among, take_rules, tick_boxes_among
from documents.reading.ocr.second_look import fitted, second_look
from documents.reading.ocr.signs import bullets_among, lone_dashes, with_carons, with_signs_measured
from documents.reading.ocr.strikes import take_struck
from documents.reading.ocr.tesseract import missing_languages
from documents.reading.ocr.typeset import typeset

LINE_LETTERS, MIN_LINES = 15, 4  # So many runs of so many letters are surely writing.
SMEAR = 4  # Blur melts a word into one mark, at least this many times as wide as it is high.
MIN_GUESSES = 25  # Handwriting gives many. A photo gives a few.
MIN_READ_SHARE = 0.4  # Of that writing. With less, the page counts as unread.


@dataclass(frozen=True, slots=True)
class Scan:
    sheet: Sheet
    words: list[Word]  # Their sizes are in pixels of the image that was given.
    rules: list[Box]
    legible: bool
    struck: list[HiddenText]


def fill_page(page: Page, image: np.ndarray, engine: Engine) -> None:
    """Give a page the words of its image, and add to its reasons how that went."""
    scan = read_scan(image, engine, proofreader_for(engine))
    points = page.width / image.shape[1]
    page.method, page.turn, page.skew = Method.OCR, scan.sheet.turn, scan.sheet.skew
    page.rules = scan.rules
    if not any(hidden.struck for hidden in page.hidden):  # Else the text layer spelled them.
        page.hidden += scan.struck
    sized = [word._replace(size=round(word.size * points, 1)) for word in scan.words]
    page.words = arrange(page, sized)
    if steps := scan.sheet.steps:
        page.reasons.append(f"Before OCR the page was {', '.join(steps)}.")
    if missing := missing_languages():
        page.reasons.append(missing)
    if not scan.legible:
        page.method, page.words = Method.FAILED, []
        page.reasons.append(
            f"{engine.name} could not make out most of the writing. It may be blurred, "
            "handwritten or in a language that is not installed."
        )
    elif not page.words:
        page.reasons.append(f"{engine.name} found no words on the page.")


def read_scan(image: np.ndarray, engine: Engine, proofreader: Engine | None = None) -> Scan:
    sheet = prepare(image, engine)
    clean = sheet.image
    struck = take_struck(clean, engine)
    rules, written, walls = take_rules(clean)
    ink = ink_of(clean)
    marks = marks_of(ink)
    ticks = tick_boxes_among(ink, marks) + bullets_among(ink, marks)
    leaders = [Found("....", area, SURE) for area in leaders_among(marks)]
    for shape in ticks + leaders:
        written[shape.area.grown(2, 2).slices] = 255
        marks = marks[~within(marks, shape.area)]
    words: list[Found] = []
    if len(letters_among(marks, tallest=max(clean.shape))):
        words, engine = engine.read_in_its_language(written)
        words = second_look(fitted(words, marks), written, marks, walls, engine)
    legible = _is_legible(words, marks)
    if proofreader and legible:
        words = proofread(words, clean, proofreader)
    words = with_carons(words)
    pitch = pitch_of(words)
    words = [with_signs_measured(word, ink, typewritten=bool(pitch)) for word in words]
    words += lone_dashes(words, ink, marks)
    words = typewritten(words, pitch) if pitch else words
    return Scan(
        sheet,
        [
            Word(
                word.found.text,
                sheet.box(word.area),
                size=word.size / sheet.scale,
                bold=word.bold,
                italic=word.italic,
                confidence=round(word.found.confidence, 2),
                ocr=True,
            )
            for word in typeset(words + ticks + leaders, clean, pitch)
        ],
        [sheet.box(rule) for rule in rules],
        legible,
        [HiddenText(each.text, STRUCK, sheet.box(each.area)) for each in struck],
    )


def _is_legible(words: list[Found], marks: np.ndarray) -> bool:
    sure = sum(word.confidence >= LEGIBLE and len(word.text) > 2 for word in words)
    widths, heights = (marks[:, 2:] - marks[:, :2]).T
    smears = np.count_nonzero((widths > SMEAR * heights) & (heights > LETTER_PIXELS / 2))
    guesses = sum(word.confidence < LEGIBLE for word in words)
    if (smears >= MIN_LINES and not sure) or guesses > max(MIN_GUESSES, 2 * sure):
        return False
    runs = runs_of(letters_among(marks, tallest=3 * LETTER_PIXELS))
    lines = [run.marks for run in runs if run.letters >= LINE_LETTERS and run.is_even]
    if len(lines) < MIN_LINES:
        return True
    letters = np.vstack(lines)
    read = np.zeros(len(letters), bool)
    for word in words:
        if word.confidence >= LEGIBLE:
            read |= within(letters, word.area)
    return bool(read.mean() >= MIN_READ_SHARE)
