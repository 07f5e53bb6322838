"""Sets OCR words as a text layer would: on a baseline, with a size, bold or italic, in order."""

import unicodedata
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from documents.reading.ocr.engine import Found

# Ink above and below the baseline, in type sizes, for ordinary fonts.
TALL, SHORT, DESCENDER, TAIL = 0.73, 0.53, 0.2, 0.12
ASCENT, DESCENT = 0.8, 0.2  # The box of a word, as in a text layer.
PHRASE_GAP = 1.5  # In type sizes. Past it, the next word may be in another cell and style.
SAME_SIZE = 0.09  # Measured sizes this near to the page's usual one are that size.
SHEARS = (0.13, 0.2, 0.27)  # Italics lean by 7 to 15 degrees.
LEAN = 1.02  # An upright A or W also gains a little from being pushed.
BOLD = 1.2  # Strokes this much thicker than the page's usual ones.
PITCH = 0.6  # The width of a typewriter's letter, in type sizes.
_MID_LINE = ("-", "–", "—", "•")  # Alone in a cell, they say nothing of the size of its type.


@dataclass(slots=True)
class SetWord:
    found: Found
    size: float  # In pixels.
    baseline: float
    bold: bool = False
    italic: bool = False

    @property
    def area(self) -> tuple[float, float, float, float]:
        x0, _, x1, _ = self.found.area
        return x0, self.baseline - ASCENT * self.size, x1, self.baseline + DESCENT * self.size


def typeset(words: list[Found], image: np.ndarray, pitch: float | None = None) -> list[SetWord]:
    """`pitch` is the width of a letter, where the page is typewritten."""
    phrases = _phrases([_measured(word) for word in words])
    if not phrases:
        return []
    for phrase in phrases:
        _level(phrase)
    sizes = [word.size for phrase in phrases for word in phrase if _is_spelled(word)]
    usual = median(sizes or [word.size for word in phrases[0]])
    for phrase in phrases:
        signs_only = not any(map(_is_spelled, phrase))
        for word in phrase:
            if signs_only and word.found.text in _MID_LINE:
                area = word.found.area
                word.size, word.baseline = usual, (area.y0 + area.y1) / 2 + SHORT / 2 * usual
            if abs(word.size / usual - 1) < SAME_SIZE * (2 if pitch else 1):
                word.size = pitch / PITCH if pitch else usual
    _mark_styles(phrases, image, usual)
    return [word for row in _rows(phrases) for word in row]


def _measured(word: Found) -> SetWord:
    text = unicodedata.normalize("NFD", word.text)
    above = SHORT if all(letter in "acegmnopqrsuvwxyz.,:;-" for letter in text) else TALL
    below = DESCENDER if any(letter in "gjpqy()[]@" for letter in text) else 0.0
    below = below or (TAIL if any(letter in ",;$" for letter in text) else 0.0)
    size = max(1, word.area.height) / (above + below)
    return SetWord(word, size, word.area.y1 - below * size)


def _is_spelled(word: SetWord) -> bool:
    return any(letter.isalnum() for letter in word.found.text)


def _phrases(words: list[SetWord]) -> list[list[SetWord]]:
    """Each word joins the nearest word to its left, so a line may curve as on a photo."""
    phrases: list[list[SetWord]] = []
    ends = np.zeros((len(words), 4))  # For each phrase: its right edge, top, foot and size.
    for word in sorted(words, key=lambda word: word.found.area.x0):
        x0, y0, x1, y1 = word.found.area
        right, top, foot, size = ends[: len(phrases)].T
        reach = np.maximum(size, word.size)
        shared = (np.minimum(foot, y1) - np.maximum(top, y0)) / np.maximum(
            1, np.minimum(foot - top, y1 - y0)
        )
        fits = (shared > 0.5) & (x0 - right < PHRASE_GAP * reach) & (x0 - right > -reach / 2)
        fits &= (
            np.maximum(size, word.size) < 2.2 * np.minimum(size, word.size)
            if _is_spelled(word)
            else True
        )
        fits |= (shared > 0.5) & (size == 0) & (np.abs(x0 - right) < PHRASE_GAP * reach)
        number = int(np.argmax(np.where(fits, shared, 0))) if fits.any() else len(phrases)
        if number == len(phrases):
            phrases.append([])
            ends[number] = x1, y0, y1, 0
        phrases[number].append(word)
        ends[number, 0] = x1
        if _is_spelled(word):
            ends[number, 1:] = word.area[1], word.area[3], word.size
    return phrases


def _level(phrase: list[SetWord]) -> None:
    """One size for the phrase, and for each word the baseline of those around it."""
    spelled = [word for word in phrase if _is_spelled(word)] or phrase
    size = median(word.size for word in spelled for _ in word.found.text)
    feet = [(word.found.area.x0, word.baseline) for word in spelled]
    for word in phrase:
        nearest = sorted(feet, key=lambda foot: abs(foot[0] - word.found.area.x0))[:5]
        word.size, word.baseline = size, median(baseline for _, baseline in nearest)


def _mark_styles(phrases: list[list[SetWord]], image: np.ndarray, size: float) -> None:
    """Blur thickens small print, so no word is weighed as smaller than the usual `size`."""
    inks = [[255 - image[word.found.area.slices] for word in phrase] for phrase in phrases]
    weights = [
        [_stroke(ink) / max(word.size, size) for ink, word in zip(row, phrase, strict=True)]
        for row, phrase in zip(inks, phrases, strict=True)
    ]
    usual = np.percentile([weight for row in weights for weight in row], 40) or 1.0
    for phrase, row, weight in zip(phrases, inks, weights, strict=True):
        letters = np.array([sum(map(str.isalnum, word.found.text)) for word in phrase])
        leaning = _smoothed(np.array([_lean(ink) for ink in row]), letters)
        heavy = _smoothed(np.array(weight) / usual - BOLD, letters)
        for word, italic, bold in zip(phrase, leaning, heavy, strict=True):
            word.italic, word.bold = bool(italic), bool(bold)


def _smoothed(scores: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """Whether each score is positive. A short word says little, so its neighbours have a vote."""
    votes = np.convolve(np.clip(scores, -0.15, 0.15) * letters, [0.3, 0.6, 1, 0.6, 0.3])[2:-2]
    return votes > 0.1


def _stroke(ink: np.ndarray) -> float:
    """The mean width of the strokes: twice the ink, divided by the length of its outline."""
    if not ink.size:
        return 0.0
    padded = np.pad(ink, 1).astype(np.float32)
    outline = float(cv2.magnitude(*np.gradient(padded)).sum())
    return 2 * float(padded.sum()) / outline if outline else 0.0


def _lean(ink: np.ndarray) -> float:
    """Positive where the stems line up better once the word is pushed upright."""
    y, x = np.nonzero(ink > 127)
    if len(x) < 20:
        return 0.0

    def sharpness(shear: float) -> float:
        places = x + shear * y
        whole = places.astype(int)
        columns = np.bincount(whole, 1 - (places - whole), whole.max() + 2)
        columns[1:] += np.bincount(whole, places - whole)
        columns = np.convolve(columns, [1, 2, 1])  # Or whole pixels would favour no shear.
        return float(columns @ columns)

    return max(map(sharpness, SHEARS)) / sharpness(0) - LEAN


def _rows(phrases: list[list[SetWord]]) -> list[list[SetWord]]:
    rows: list[list[list[SetWord]]] = []
    for phrase in sorted(phrases, key=_baseline):
        first = rows[-1][0] if rows else None
        if first and _baseline(phrase) - _baseline(first) < 0.5 * min(
            first[0].size, phrase[0].size
        ):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [
        [word for phrase in sorted(row, key=lambda p: p[0].found.area.x0) for word in phrase]
        for row in rows
    ]


def _baseline(phrase: list[SetWord]) -> float:
    return phrase[len(phrase) // 2].baseline
