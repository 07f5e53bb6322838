"""The Tesseract program, with the language data that the system has."""

import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from documents.reading.ocr.engine import LEGIBLE, SURE, Area, Found, mean_confidence
from documents.reading.ocr.tesseract_process import Row, TesseractProcess

WHOLE_PAGE, ONE_LINE = "3", "7"  # Tesseract's segmentation modes.
# Alone, a 1 is often read as a 4 and a 7 as nothing. In a row of copies they are read well.
LONE = 0.5  # The width of a lone figure, in heights of its image.
COPIES = 3
MAX_OTHER_LANGUAGES = 6  # Each one adds to the time of a page that is not in English.
SAMPLE = 15  # Words on which the languages are compared.
CLOSE = 0.05  # Languages as alike as Czech and Slovak are both tried on the whole page.
ENGLISH_SHARE = 0.08  # English prose has about three times this share of the words below.
DOUBTED_SHARE = 0.1  # Accented words that the English model stumbles on.

_COMMON_ENGLISH = frozenset({"the", "of", "and", "to", "in", "is", "for", "with", "this", "be"})
# It knows no lowered figures, and CO₂ is everywhere.
_SUBSCRIPT = re.compile(r"(?<=CO)z2?(?=e|\b)")


def installed_languages() -> list[str]:
    """English first. `ASSAY_OCR_LANGUAGES`, such as "eng+por", chooses among them."""
    names = _listed_languages()
    chosen = [name for name in _wanted_languages() if name in names]
    return chosen or sorted(names, key=lambda name: (name != "eng", name))


def missing_languages() -> str:
    """A sentence that names the languages which are asked for and not installed, if any."""
    wanted = _wanted_languages()
    missing = wanted and sorted(set(wanted) - _listed_languages())
    if not missing:
        return ""
    return (
        f"ASSAY_OCR_LANGUAGES asks for {', '.join(missing)}, which Tesseract does not have here. "
        "Install the language data, or correct the setting."
    )


def _wanted_languages() -> list[str]:
    return re.findall(r"[^+,\s]+", os.environ.get("ASSAY_OCR_LANGUAGES", ""))


def _listed_languages() -> frozenset[str]:
    try:
        listed = subprocess.run(
            ["tesseract", "--list-langs"], capture_output=True, text=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return frozenset()
    return frozenset(listed.stdout.splitlines()[1:]) - {"osd", "equ", "snum"}


class Tesseract:
    name = "Tesseract"

    def __init__(self, languages: Sequence[str]) -> None:
        self._first, *others = languages
        self._others = others[:MAX_OTHER_LANGUAGES]
        self._kept: dict[str, TesseractProcess] = {}
        self._foreign: Tesseract | None = None

    def _read(self, mode: str, images: Sequence[np.ndarray]) -> list[list[Found]]:
        if not images:
            return []
        if mode in self._kept and not self._kept[mode].alive:
            self._kept.pop(mode).close()
        if mode not in self._kept:
            self._kept[mode] = TesseractProcess(self._first, mode)
        return [_found(rows) for rows in self._kept[mode].read(images)]

    def read_page(self, image: np.ndarray) -> list[Found]:
        return self.read_in_its_language(image)[0]

    def read_in_its_language(self, image: np.ndarray) -> tuple[list[Found], "Tesseract"]:
        (words,) = self._read(WHOLE_PAGE, [image])
        best, language = words, None
        for other in self._likelier(image, words) if self._others and _seems_foreign(words) else ():
            read = self._speaking(other).read_page(image)
            if mean_confidence(read) > mean_confidence(best):
                best, language = read, other
        return best, self._speaking(language) if language else self

    def _speaking(self, language: str) -> "Tesseract":
        """Only the last one is kept, since each holds its language in memory."""
        if self._foreign is None or self._foreign._first != language:
            for process in self._foreign._kept.values() if self._foreign else ():
                process.close()
            self._foreign = Tesseract([language])
        return self._foreign

    def _likelier(self, image: np.ndarray, words: list[Found]) -> list[str]:
        """Try each on a sample of words. Given all at once, it would mix their accents."""
        sample = sorted(words, key=lambda word: (not _is_doubted(word), -len(word.text)))[:SAMPLE]
        samples = [image[word.area.grown(6, 6).slices] for word in sample]
        scores = {
            language: mean_confidence(_read_in(language, ONE_LINE, samples))
            for language in self._others
        }
        least = max(LEGIBLE, mean_confidence(sample), max(scores.values()) - CLOSE)
        return [
            name for name in sorted(scores, key=scores.__getitem__)[-2:] if scores[name] > least
        ]

    def read_lines(self, images: Sequence[np.ndarray]) -> list[list[Found]]:
        lone = [
            n for n, image in enumerate(images) if 0 < _inked(image).shape[1] < LONE * len(image)
        ]
        rows = [_row_of_copies(images[number]) for number in lone]
        lines = self._read(ONE_LINE, [*images, *rows])
        for number, row in zip(lone, lines[len(images) :], strict=True):
            text = "".join(word.text for word in row)
            once = text[: len(text) // COPIES]
            if once.isdigit() and text == once * COPIES:
                height, width = images[number].shape
                lines[number] = [Found(once, Area(0, 0, width, height), mean_confidence(row))]
        return lines[: len(images)]


def _inked(image: np.ndarray) -> np.ndarray:
    columns = np.flatnonzero(image.min(axis=0) < 128)
    return image[:, columns.min(initial=image.shape[1]) : columns.max(initial=-1) + 1]


def _row_of_copies(image: np.ndarray) -> np.ndarray:
    figure = _inked(image)
    gap = image.shape[0] // 10
    row = np.tile(np.pad(figure, ((0, 0), (gap, gap)), constant_values=255), COPIES)
    return np.pad(row, ((0, 0), (2 * gap, 2 * gap)), constant_values=255)


def _is_doubted(word: Found) -> bool:
    return word.confidence < SURE or not word.text.isascii()


def _seems_foreign(words: list[Found]) -> bool:
    spelled = [word for word in words if word.text[0].isalpha()]
    english = sum(word.text.lower() in _COMMON_ENGLISH for word in spelled)
    long = [word for word in spelled if len(word.text) > 3 and word.text[1:].islower()]
    doubted = sum(map(_is_doubted, long))
    return english < ENGLISH_SHARE * len(spelled) and doubted > DOUBTED_SHARE * len(long)


def _found(rows: list[Row]) -> list[Found]:
    found = []
    for *box, confidence, text in rows:
        x, y, width, height = map(int, box)
        if text := _SUBSCRIPT.sub("2", text.strip()):
            area = Area(x, y, x + width, y + height)
            found.append(Found(text, area, max(0, float(confidence)) / 100))
    return found


def _read_in(language: str, mode: str, images: Sequence[np.ndarray]) -> list[Found]:
    """By a process that is not kept, since each holds its language in memory."""
    with closing(TesseractProcess(language, mode)) as process:
        return [word for rows in process.read(images) for word in _found(rows)]
