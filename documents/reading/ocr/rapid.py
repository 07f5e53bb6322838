"""RapidOCR, which needs no system package: its models come with it."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import cv2
import numpy as np

from documents.reading.ocr.engine import Area, Found

DETECTION_SIDE = 1600  # Pixels. Finding lines needs less detail than reading them.
# It reports 0.9 for words that are often wrong. This power brings that to Tesseract's scale.
CONFIDENCE_POWER = 3
SPACE = 0.8  # Of the usual space on the same line.


class Rapid:
    name = "RapidOCR"

    @functools.cached_property
    def _reader(self) -> Any:
        from rapidocr import RapidOCR  # Slow to import, and unused where Tesseract is installed.

        return RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_cls": False,
                "Global.return_word_box": True,
                "Rec.rec_batch_num": 1,
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,
                "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            }
        )

    def read_page(self, image: np.ndarray) -> list[Found]:
        scale = min(1.0, DETECTION_SIDE / max(image.shape))
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        found = self._reader(_in_color(small), use_det=True, use_rec=False)
        areas = [
            Area(
                *(corners.min(axis=0) / scale).astype(int),
                *(corners.max(axis=0) / scale).astype(int),
            )
            for corners in (() if found.boxes is None else found.boxes)
        ]
        areas = [area for area in areas if image[area.slices].size]
        lines = self.read_lines([image[area.slices] for area in areas])
        return [
            word._replace(area=Area(*map(int, np.add(word.area, area[:2] * 2))))
            for area, line in zip(areas, lines, strict=True)
            for word in line
        ]

    def read_in_its_language(self, image: np.ndarray) -> tuple[list[Found], "Rapid"]:
        return self.read_page(image), self

    def read_lines(self, images: Sequence[np.ndarray]) -> list[list[Found]]:
        if not images:
            return []
        read = self._reader.recognize_txt([_in_color(image) for image in images])
        return [
            _words(text, steps, image) if text.strip() else []
            for image, text, steps in zip(images, read.txts, read.word_results, strict=True)
        ]


def _in_color(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)


class _Letter(NamedTuple):
    text: str
    x: float
    confidence: float
    after_space: bool


def _words(text: str, steps: Any, image: np.ndarray) -> list[Found]:
    """The model reads a line in even steps, and says at which step it saw each character."""
    height, width = image.shape
    places = (step for word in steps.word_cols for step in word)
    letters = [
        _Letter(
            re.sub(r"[\uff01-\uff5e]", _narrow, match[0]),
            (step + 0.5) * width / steps.line_txt_len,
            steps.confs[match.start()],
            text[match.start() - 1 : match.start()].isspace(),
        )
        for match, step in zip(re.finditer(r"\S", text), places, strict=True)
    ]
    words = []
    for start, end in pairwise([0, *_word_starts(letters, image), len(letters)]):
        word = letters[start:end]
        x0 = max(0, round(word[0].x - height / 5))
        x1 = max(x0 + 1, min(width, round(word[-1].x + height / 5)))
        confidence = fmean(letter.confidence for letter in word) ** CONFIDENCE_POWER
        words.append(
            Found("".join(each.text for each in word), Area(x0, 0, x1, height), confidence)
        )
    return words


def _word_starts(letters: list[_Letter], image: np.ndarray) -> list[int]:
    """It drops some spaces of a long line. A gap as wide as the spaces that it saw is one too."""
    middle = image[len(image) // 6 : len(image) * 5 // 6 + 1]
    inked = np.flatnonzero(middle.min(axis=0) < 150)
    widths, centres = np.diff(inked), (inked[1:] + inked[:-1]) / 2
    gaps = {
        number: widths[(centres > before.x) & (centres <= letter.x)].max(initial=0)
        for number, (before, letter) in enumerate(pairwise(letters), 1)
    }
    spaces = [gap for number, gap in gaps.items() if letters[number].after_space]
    space = max(SPACE * np.median(spaces), len(image) / 6) if spaces else np.inf
    return [
        number
        for number, gap in gaps.items()
        if letters[number].after_space
        or (gap >= space and _may_part(letters[number - 1].text, letters[number].text))
    ]


def _may_part(before: str, after: str) -> bool:
    """A narrow 1 leaves a gap as wide as a space, so figures are never parted."""
    return (after.isalpha() and (before.isalpha() or before in ".,;:%)")) or (
        after.isdigit() and before.isalpha()
    )


def _narrow(wide: re.Match[str]) -> str:
    """The model also knows Chinese, and at times gives its full-width punctuation."""
    return unicodedata.normalize("NFKC", wide[0])
