"""The words in a picture: the labels of a map or chart, or a pasted piece of a document."""

import cv2
import numpy as np

from documents.reading.model import Box, Word
from documents.reading.ocr.cleaning import whiten
from documents.reading.ocr.engine import LEGIBLE, Engine, Found, mean_confidence
from documents.reading.ocr.marks import Run, letters_among, marks_of, runs_of
from documents.reading.ocr.prepare import writing_in
from documents.reading.ocr.snippets import cut_run, read_snippets
from documents.reading.ocr.typeset import typeset

CONTRAST = 35  # Grey levels by which a letter stands out from what surrounds it.
SURROUNDINGS = 41  # Pixels.
LOWEST, TALLEST = 7, 120  # Letters, in pixels.
MIN_LETTERS = 3  # In a photo, any two specks side by side would pass for writing.
TWO_TONES = 0.68  # How much of a label's variation is ink against ground. Foliage has less.
MAX_LABELS = 150
DOCUMENT_LETTERS = 150  # With more, on plain paper, a picture is read as a page is.
PAPER_SHARE, PAPER_TONES = 0.6, 60  # So much of a document lies within so many grey levels.
WRITTEN_SHARE = 0.055  # Lines of writing cover more of a document than this; labels cover less.
MEASURED_SIDE = 2000


def document_letters(image: np.ndarray) -> int:
    """How many letters a picture of a document holds; 0 for a photo or a map."""
    shrink = min(1.0, MEASURED_SIDE / max(image.shape))
    size = [max(1, round(side * shrink)) for side in image.shape[::-1]]
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    counts = np.convolve(np.bincount(small[::4, ::4].ravel(), minlength=256), np.ones(PAPER_TONES))
    if counts.max() < PAPER_SHARE * small[::4, ::4].size:
        return 0
    even, _ = whiten(small, max(size) / 60)
    for side in (even, cv2.transpose(even)):
        runs = [run for run in writing_in(side) if run.is_even]
        letters = sum(run.letters for run in runs)
        covered = sum(run.area.width * run.area.height for run in runs) / side.size
        if letters >= DOCUMENT_LETTERS and covered >= WRITTEN_SHARE:
            return letters
    return 0


def read_labels(image: np.ndarray, engine: Engine) -> list[Word]:
    """Boxes are within the image, and sizes in its pixels."""
    labels = [(side, run) for side in (image, 255 - image) for run in _dark_labels(side)]
    labels = _without_counters(sorted(labels, key=lambda label: -label[1].letters)[:MAX_LABELS])
    lines = read_snippets(engine, [cut_run(side, run) for side, run in labels])
    found = [
        word._replace(area=word.area._replace(y0=run.area.y0, y1=run.area.y1))
        for (_, run), line in zip(labels, lines, strict=True)
        if _is_wording(line)
        for word in line
        if word.confidence >= LEGIBLE or sum(map(str.isalnum, word.text)) >= MIN_LETTERS
    ]
    height, width = image.shape
    return [
        Word(
            word.found.text,
            Box(*np.clip(np.divide(word.area, (width, height) * 2), 0, 1).tolist()),
            size=word.size,
            confidence=round(word.found.confidence, 2),
            ocr=True,
        )
        for word in typeset(found, image)
    ]


def _dark_labels(image: np.ndarray) -> list[Run]:
    ink = cv2.adaptiveThreshold(
        image, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, SURROUNDINGS, CONTRAST
    )
    return [
        run
        for run in runs_of(letters_among(marks_of(ink), TALLEST, LOWEST), least=2)
        if run.letters >= MIN_LETTERS
        and run.area.height < 2.2 * run.letter_height
        and run.is_even
        and _has_two_tones(image[run.area.grown(2, 2).slices])
    ]


def _has_two_tones(piece: np.ndarray) -> bool:
    level, _ = cv2.threshold(piece, 0, 1, cv2.THRESH_OTSU)
    ink, ground = piece[piece <= level], piece[piece > level]
    if not 0.1 < ink.size / piece.size < 0.6:
        return False
    between = ink.size * ground.size / piece.size**2 * (ground.mean() - ink.mean()) ** 2
    return bool(between > TWO_TONES * piece.var())


def _without_counters(labels: list[tuple[np.ndarray, Run]]) -> list[tuple[np.ndarray, Run]]:
    """The gaps in and between dark letters look like a shorter run of light ones."""
    kept: list[tuple[np.ndarray, Run]] = []
    for side, run in labels:
        x, y = (run.area.x0 + run.area.x1) / 2, (run.area.y0 + run.area.y1) / 2
        if not any(a.x0 < x < a.x1 and a.y0 < y < a.y1 for a in (other.area for _, other in kept)):
            kept.append((side, run))
    return kept


def _is_wording(line: list[Found]) -> bool:
    letters = sum(letter.isalnum() for word in line for letter in word.text)
    return letters >= MIN_LETTERS - 1 and mean_confidence(line) >= LEGIBLE
