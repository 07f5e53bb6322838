"""Runs of styled text, as every format hands them over, and the words that they show."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from documents.reading.model import STRUCK, HiddenText
from documents.reading.raised import as_raised

BODY_SIZE = 11.0

# Why text is set aside, besides `STRUCK`.
DELETED = "deleted in a tracked change"
HIDDEN = "hidden text"
TINY = "too small to see"
WHITE = "white text"

_SMALLEST_LEGIBLE = 2.5  # Points.
_NEARLY_WHITE = 0xF5  # In each of red, green and blue.
_LONGEST_MARK = 12  # Characters. A longer stretch is small print, set high for its size.
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NARROW = str.maketrans("０１２３４５６７８９．，％－／", "0123456789.,%-/")
_OVERLAYS = "\u0335\u0336"  # Strokes that are typed over the letter before them.
_OVERSTRUCK = re.compile(f"((?:.[{_OVERLAYS}])+)")


class Style(NamedTuple):
    size: float = BODY_SIZE
    bold: bool = False
    italic: bool = False
    color: int = 0
    prompt: bool = False  # What an empty form field shows.
    confidence: float | None = None  # Of a word that was read from a picture.
    shift: int = 0  # 1 above the line, -1 below it.
    unseen: str = ""  # Why it is set aside, if it is.


class Run(NamedTuple):
    text: str
    style: Style = Style()


def plainly_written(text: str) -> str:
    """Each accent joined to its letter, and wide figures as the usual ones."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_NARROW)


def is_white(color: int) -> bool:
    return min(color.to_bytes(3)) >= _NEARLY_WHITE


def why_illegible(style: Style, *, on_colour: bool) -> str:
    if style.size < _SMALLEST_LEGIBLE:
        return TINY
    return WHITE if is_white(style.color) and not on_colour else ""


def as_shown(runs: Iterable[Run]) -> tuple[list[Run], list[HiddenText]]:
    """The runs that count, written so that no raised figure joins another, and those set aside."""
    shown: list[Run] = []
    hidden = []
    for (unseen, shift), group in groupby(_strokes_apart(runs), _treatment):
        alike = list(group)
        text = "".join(run.text for run in alike)
        if unseen:
            if text.strip():
                hidden.append(HiddenText(" ".join(text.split()), unseen))
            if unseen != DELETED and text != text.strip():
                shown.append(Run(" "))
        elif shift > 0 and len(text.strip()) <= _LONGEST_MARK:
            shown.append(Run(as_raised(text), alike[0].style))
        elif shift < 0 and shown and not shown[-1].text[-1].isalpha():  # CO2 stays as it is typed.
            shown.append(Run(text.translate(_LOWERED), alike[0].style))
        else:
            shown += alike
    return shown, hidden


def _treatment(run: Run) -> tuple[str, int]:
    return run.style.unseen, 0 if run.style.unseen else run.style.shift


def _strokes_apart(runs: Iterable[Run]) -> Iterator[Run]:
    for run in runs:
        if any(overlay in run.text for overlay in _OVERLAYS):
            struck = run.style._replace(unseen=STRUCK)
            for place, text in enumerate(_OVERSTRUCK.split(run.text)):
                if text:
                    yield Run(text[::2], struck) if place % 2 else Run(text, run.style)
        elif run.text:
            yield run
