"""Gives the words that one engine doubts to another, whose slips are not the same."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np

from documents.reading.ocr.engine import LEGIBLE, SURE, Engine, Found, mean_confidence
from documents.reading.ocr.marks import LETTER_PIXELS
from documents.reading.ocr.snippets import cut

DOUBTED = 0.9  # About one word in fifteen of a fair scan, and most of its mistakes.
CONVINCING = 0.85
LOST_ACCENTS = 2  # Words. One may be a name.
SHORT_WORD = 1.25  # Heights of the usual letter.
MAX_WORDS = 200  # On one page, the least sure first.
# Latin letters, figures and their signs. In a smudge, RapidOCR sees Chinese.
_WESTERN = re.compile(r"[ -\u024f\u2010-\u20bf\u2122\u2212\u2264\u2265]+")


def proofread(words: list[Found], image: np.ndarray, engine: Engine) -> list[Found]:
    doubted = sorted(filter(_is_doubted, words), key=lambda word: word.confidence)[:MAX_WORDS]
    better = _read_again(doubted, image, engine, _better)
    if sum(_accents(new.text) > _accents(old.text) for old, new in better.items()) >= LOST_ACCENTS:
        # The first engine lacks the page's language, and drops accents without a doubt.
        spelled = [word for word in words if any(map(str.isalpha, word.text)) or word in better]
        better |= _read_again(spelled, image, engine, _accented)
    return [better.get(word, word) for word in words]


def _read_again(
    words: list[Found],
    image: np.ndarray,
    engine: Engine,
    choose: Callable[[Found, list[Found]], Found],
) -> dict[Found, Found]:
    lines = engine.read_lines([_alone(word, image) for word in words])
    return {word: choose(word, line) for word, line in zip(words, lines, strict=True)}


def _accented(word: Found, line: list[Found]) -> Found:
    text = "".join(part.text for part in line)
    confidence = mean_confidence(line)
    if _accents(text) > _accents(word.text) and confidence >= LEGIBLE and _WESTERN.fullmatch(text):
        return Found(text, word.area, min(confidence, DOUBTED))
    return _better(word, line)


def _is_doubted(word: Found) -> bool:
    """A model that knows one accent puts it, with confidence, in the place of all the others."""
    if not any(map(str.isalnum, word.text)):
        return word.confidence < LEGIBLE and word.area.height > LETTER_PIXELS / 2
    return word.confidence < DOUBTED or bool(_accents(word.text))


def _alone(word: Found, image: np.ndarray) -> np.ndarray:
    """A word of short letters gets room above, for accents that its area has missed."""
    area = word.area
    if word.text.islower() and area.height < SHORT_WORD * LETTER_PIXELS:
        area = area._replace(y0=max(0, area.y0 - LETTER_PIXELS // 3))
    height = max(area.height, LETTER_PIXELS)
    return cut(image, area.grown(3, 3 + (height - area.height) / 2), 0.85 * height).image


def _better(word: Found, line: list[Found]) -> Found:
    text = "".join(part.text for part in line).replace("★", "*").strip("|")
    confidence = min((part.confidence for part in line), default=0.0)
    if text == word.text:
        return word._replace(confidence=max(word.confidence, confidence))
    if confidence < CONVINCING or not _WESTERN.fullmatch(text) or not any(map(str.isalnum, text)):
        return word
    if _bare(text) == _bare(word.text):
        keeps_accents = _accents(text) >= _accents(word.text) and confidence > word.confidence
        return word._replace(text=text) if keeps_accents else word
    if confidence <= word.confidence or word.confidence >= DOUBTED:
        return word
    # Two engines that are both sure of different figures leave a doubt.
    disputed = word.confidence >= SURE and _digits(word.text) not in ("", _digits(text))
    return Found(text, word.area, LEGIBLE if disputed else min(confidence, DOUBTED))


def _accents(text: str) -> int:
    return sum(bool(unicodedata.combining(part)) for part in unicodedata.normalize("NFD", text))


def _bare(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
