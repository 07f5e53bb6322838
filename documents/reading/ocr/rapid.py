"""RapidOCR, which needs no system package: its models come with it."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from documents.reading.ocr.engine import Area, Found

DETECTION_SIDE = 1600  # Pixels. Finding lines needs less detail than reading them.
# It reports 0.9 for words that are often wrong. This power brings that to Tesseract's scale.
CONFIDENCE_POWER = 3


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

    def read_lines(self, images: Sequence[np.ndarray]) -> list[list[Found]]:
        if not images:
            return []
        read = self._reader.recognize_txt([_in_color(image) for image in images])
        return [
            _words(text, steps, *image.shape) if text.strip() else []
            for image, text, steps in zip(images, read.txts, read.word_results, strict=True)
        ]


def _in_color(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)


def _words(text: str, steps: Any, height: int, width: int) -> list[Found]:
    """The model reads a line in even steps, and says at which step it saw each character."""
    seen = iter(step for word in steps.word_cols for step in word)
    step_width = width / steps.line_txt_len
    words = []
    for match in re.finditer(r"\S+", text):
        places = [next(seen) for _ in match[0]]
        x0 = max(0, round((places[0] + 0.5) * step_width - height / 5))
        x1 = min(width, round((places[-1] + 0.5) * step_width + height / 5))
        confidence = float(np.mean(steps.confs[match.start() : match.end()])) ** CONFIDENCE_POWER
        spelled = re.sub(r"[\uff01-\uff5e]", _narrow, match[0])
        words.append(Found(spelled, Area(x0, 0, max(x1, x0 + 1), height), confidence))
    return words


def _narrow(wide: re.Match[str]) -> str:
    """The model also knows Chinese, and at times gives its full-width punctuation."""
    return unicodedata.normalize("NFKC", wide[0])
