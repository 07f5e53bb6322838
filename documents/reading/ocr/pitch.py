"""Typewritten words, whose letters all take the same room however little ink they have."""

from statistics import median

from documents.reading.ocr.engine import Found

LEAST_WORDS = 8
EVEN = 0.04  # The usual word of a typewritten page is this near to the pitch. In print, 0.08.
_BEARINGS = 0.15  # The white beside a word's first and last letters, in pitches.


def pitch_of(words: list[Found]) -> float | None:
    """The pixels to a letter, if the page is typewritten. Figures are of one width in any font."""
    spelled = {word.text: word for word in words if len(word.text) > 2 and word.text.isalpha()}
    if len(spelled) < LEAST_WORDS:
        return None
    pitches = [word.area.width / (len(word.text) - _BEARINGS) for word in spelled.values()]
    pitch = median(pitches)
    return pitch if median(abs(each / pitch - 1) for each in pitches) < EVEN else None


def typewritten(words: list[Found], pitch: float) -> list[Found]:
    """Each word as wide as its letters' room. Pieces with no space between them are one word."""
    rows = sorted(words, key=lambda word: word.area.x0)
    whole: list[Found] = []
    for word in rows:
        word = _widened(word, pitch)
        before = next((other for other in reversed(whole) if _adjoins(other, word, pitch)), None)
        if before:
            whole.remove(before)
            top, foot = min(before.area.y0, word.area.y0), max(before.area.y1, word.area.y1)
            area = before.area._replace(y0=top, x1=word.area.x1, y1=foot)
            word = Found(before.text + word.text, area, min(before.confidence, word.confidence))
        whole.append(word)
    return whole


def _widened(word: Found, pitch: float) -> Found:
    lacking = len(word.text) * pitch - word.area.width
    return word._replace(area=word.area.grown(lacking / 2, 0)) if 0 < lacking < pitch else word


def _adjoins(left: Found, right: Found, pitch: float) -> bool:
    """A comma leaves so much white that OCR parts a figure there."""
    return (
        left.text[-1] in ",."
        and right.text[0].isdigit()
        and abs(right.area.x0 - left.area.x1) < 0.6 * pitch
        and left.area.y0 < (right.area.y0 + right.area.y1) / 2 < left.area.y1
    )
