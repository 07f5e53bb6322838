"""The Tesseract program, with the language data that the system has."""

import io
import os
import re
import subprocess
from collections.abc import Sequence

import numpy as np
from PIL import Image

from documents.reading.limits import PAGE_SECONDS
from documents.reading.model import UnreadableFile
from documents.reading.ocr.engine import SURE, Area, Found, mean_confidence

WHOLE_PAGE, ONE_LINE = "3", "7"  # Tesseract's segmentation modes.
MAX_OTHER_LANGUAGES = 6  # Each one adds to the time of a page that is not in English.
ENGLISH_SHARE = 0.08  # English prose has about three times this share of the words below.
DOUBTED_SHARE = 0.08  # Accented words that the English model stumbles on.

_COMMON_ENGLISH = frozenset({"the", "of", "and", "to", "in", "is", "for", "with", "this", "be"})
_WORD_LEVEL = "5"


def installed_languages() -> list[str]:
    """English first. `ASSAY_OCR_LANGUAGES`, such as "eng+por", chooses among them."""
    try:
        listed = subprocess.run(
            ["tesseract", "--list-langs"], capture_output=True, text=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return []
    names = set(listed.stdout.splitlines()[1:]) - {"osd", "equ", "snum"}
    wanted = re.split(r"[+,\s]+", os.environ.get("ASSAY_OCR_LANGUAGES", ""))
    chosen = [name for name in wanted if name in names]
    return chosen or sorted(names, key=lambda name: (name != "eng", name))


class Tesseract:
    name = "Tesseract"

    def __init__(self, languages: Sequence[str]) -> None:
        self._first, *others = languages
        self._others = others[:MAX_OTHER_LANGUAGES]

    def read_page(self, image: np.ndarray) -> list[Found]:
        (words,) = _run([image], WHOLE_PAGE, self._first)
        if self._others and _seems_foreign(words):
            (again,) = _run([image], WHOLE_PAGE, "+".join([*self._others, self._first]))
            return max(words, again, key=mean_confidence)
        return words

    def read_lines(self, images: Sequence[np.ndarray]) -> list[list[Found]]:
        return _run(images, ONE_LINE, self._first) if images else []


def _seems_foreign(words: list[Found]) -> bool:
    spelled = [word for word in words if word.text[0].isalpha()]
    english = sum(word.text.lower() in _COMMON_ENGLISH for word in spelled)
    doubted = sum(word.confidence < SURE or not word.text.isascii() for word in spelled)
    return english < ENGLISH_SHARE * len(spelled) and doubted > DOUBTED_SHARE * len(spelled)


def _run(images: Sequence[np.ndarray], mode: str, languages: str) -> list[list[Found]]:
    """Starting the program costs as much as ten lines, so images go as the pages of one TIFF."""
    first, *rest = (Image.fromarray(image) for image in images)
    tiff = io.BytesIO()
    first.save(tiff, "TIFF", save_all=True, append_images=rest)
    command = ["tesseract", "stdin", "stdout", "-l", languages, "--psm", mode, "--dpi", "300"]
    command += ["-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1"]
    try:
        done = subprocess.run(
            command,
            input=tiff.getvalue(),
            capture_output=True,
            check=True,
            timeout=PAGE_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
    except subprocess.TimeoutExpired:
        raise UnreadableFile(f"OCR was stopped at its time limit of {PAGE_SECONDS} s.") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().splitlines()
        cause = said[-1] if said else f"exit status {error.returncode}"
        raise UnreadableFile(f"Tesseract failed ({cause}).") from None
    pages: list[list[Found]] = [[] for _ in images]
    for row in done.stdout.decode(errors="replace").split("\n"):
        fields = row.split("\t")
        if fields[0] == _WORD_LEVEL and (text := fields[11].strip()):
            x, y, width, height = map(int, fields[6:10])
            found = Found(text, Area(x, y, x + width, y + height), max(0, float(fields[10])) / 100)
            pages[int(fields[1]) - 1].append(found)
    return pages
