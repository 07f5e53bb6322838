"""Whether the fonts of a page can be believed. `quality` says how that is judged."""

import math
import re
import string
from pathlib import Path

import numpy as np

from documents.reading import quality
from documents.reading.ocr.engine import LEGIBLE, Engine
from documents.reading.ocr.spots import read_spots
from documents.reading.pdf.canvas import Canvas
from documents.reading.pdf.glyphs import UNKNOWN, Glyphs
from documents.reading.pdf.words import Placed

SAME_PLACE = 1.5  # Points between where the two libraries put one character.
MIN_MISFITS = 2  # One odd character on a full page is an ornament.
FEW = 0.04  # Of the words on a page. With more broken, all of it is read by OCR.
NARROWER = 0.8  # No figure is this much narrower than its font's 1.


def suspects_among(words: list[Placed], glyphs: Glyphs) -> list[Placed]:
    """The words with a character whose ink does not fit its name."""
    if not words or not _misfits(glyphs, _specimens(glyphs)).any():
        return []
    misfit = _misfits(glyphs, np.arange(len(glyphs)))
    starts = np.cumsum([0, *(len(placed.rows) for placed in words[:-1])])
    odd = np.logical_or.reduceat(misfit[np.concatenate([placed.rows for placed in words])], starts)
    suspects = [words[number] for number in np.flatnonzero(odd)]
    # A sign by itself is a bullet or an icon, unless the page has little else.
    spelled = [placed for placed in suspects if len(placed.rows) > 1]
    if len(suspects) >= quality.MOSTLY * len(words):
        return spelled or suspects
    return spelled if sum(misfit[placed.rows].sum() for placed in spelled) >= MIN_MISFITS else []


def fault_in(suspects: list[Placed], word_count: int, canvas: Canvas, engine: Engine) -> str | None:
    """Compare a sample with the print. Returns the reason to distrust the page, if there is one."""
    distinct = list({placed.word.text: placed for placed in suspects}.values())
    # Evenly through the page, and rather words than scraps of a formula.
    varied = [placed for placed in distinct if len(placed.rows) > 2] or distinct
    varied = varied if len(varied) > 1 else suspects
    sample = varied[:: math.ceil(len(varied) / quality.SAMPLE)]
    claimed = [placed.word.text for placed in sample]
    printed = read_spots([canvas.spot(placed.word.box, placed.turn) for placed in sample], engine)
    share = len(suspects) / word_count
    if wrong := quality.mismatches(claimed, printed, share):
        example = max(wrong, key=lambda pair: len(pair.printed))
        return (
            f"A font maps to the wrong characters: the text layer has “{example.claimed}” "
            f"where the page shows “{example.printed}”."
        )
    nameless = sum(any(map(quality.is_nameless, placed.word.text)) for placed in suspects)
    if nameless >= quality.MOSTLY * word_count:
        return "A font does not say which characters it draws."
    if share > 2 * quality.MOSTLY and not quality.confirms(claimed, printed):
        return "Most words of the text layer do not have the shapes of their letters."
    return None


def mended(
    words: list[Placed], suspects: list[Placed], glyphs: Glyphs, canvas: Canvas, engine: Engine
) -> list[Placed] | None:
    """Where only a heading or a few words are broken, those alone are read from the print.

    A font that gives one wrong name may give others that fit, so all its words count as broken.
    """
    misnamed = [p for p in suspects if not any(map(quality.is_nameless, p.word.text))]
    fonts = {glyphs.styles[number].font for p in misnamed for number in glyphs.style[p.rows]}
    in_bad_font = glyphs.of_style([style.font in fonts for style in glyphs.styles])
    suspected = set(map(id, suspects))
    broken = [p for p in words if id(p) in suspected or in_bad_font[p.rows].any()]
    if len(broken) > FEW * len(words) or any(placed.turn for placed in broken):
        return None
    printed = read_spots([canvas.spot(placed.word.box, 0) for placed in broken], engine)
    better = {
        id(placed): _respelled(placed, *seen)
        for placed, seen in zip(broken, printed, strict=True)
        if seen and seen[1] >= LEGIBLE
    }
    if len(better) < len(broken):
        return None
    return [new for placed in words for new in better.get(id(placed), [placed])]


def _respelled(placed: Placed, text: str, confidence: float) -> list[Placed]:
    """A broken font may also misname the space, so one word can turn out to be several."""
    box = placed.word.box
    edges = np.linspace(box.x0, box.x1, len(text) + 1).round(5).tolist()
    read = placed.word._replace(confidence=confidence, ocr=True)
    return [
        placed._replace(
            word=read._replace(
                text=part[0], box=box._replace(x0=edges[part.start()], x1=edges[part.end()])
            )
        )
        for part in re.finditer(r"\S+", text)
    ]


def decode_again(glyphs: Glyphs, suspects: list[Placed], path: Path, number: int) -> bool:
    """Where PDFium found no map for a font, pdfplumber may: it looks inside the font itself."""
    if not any(glyphs.is_unmapped(int(placed.rows[0])) for placed in suspects):
        return False
    rows = [row for row in range(len(glyphs)) if glyphs.is_unmapped(row)]
    texts, places = _characters(path, number)
    changed = False
    for row in rows if texts else ():
        x0, y0, _, y1 = glyphs.rects[row]
        on_line = np.abs(places[:, 1] - (y0 + y1) / 2) < (y1 - y0) / 2
        away = np.where(on_line, np.abs(places[:, 0] - x0), np.inf)
        nearest = int(away.argmin())
        text = UNKNOWN if texts[nearest].startswith("(cid:") else texts[nearest]
        if away[nearest] < SAME_PLACE and text not in (UNKNOWN, glyphs.texts[row]):
            glyphs.rename(row, text)
            changed = True
    return changed


def _characters(path: Path, number: int) -> tuple[list[str], np.ndarray]:
    """Each character as pdfplumber reads it, and its left edge and middle."""
    import pdfplumber  # Slow to import, and few pages need it.

    try:
        with pdfplumber.open(path, pages=[number]) as document:
            page = document.pages[0]
            (left, top, _, _), chars = page.cropbox, page.chars
    except Exception:  # It is stricter than PDFium in countless ways, and OCR comes next.
        return [], np.empty((0, 2))
    places = [(char["x0"] - left, (char["top"] + char["bottom"]) / 2 - top) for char in chars]
    return [char["text"] for char in chars], np.array(places)


def _specimens(glyphs: Glyphs) -> np.ndarray:
    """Enough characters to clear a sound page: the first and last of each kind.

    A wrong name may also be some other character's right one, so company is a part of the kind.
    """
    company = glyphs.of_text(lambda text: 1 + text.isalpha() + 2 * text.isdigit())
    before = np.where(glyphs.spaced, 0, np.roll(company, 1))
    after = np.where(np.roll(glyphs.spaced, -1), 0, np.roll(company, -1))
    name = glyphs.of_text(lambda text: ord(text[:1] or " "))
    kind = ((glyphs.style * 0x110000 + name) * 4 + before) * 4 + after
    firsts, lasts = (np.unique(each, return_index=True)[1] for each in (kind, kind[::-1]))
    return np.union1d(firsts, len(kind) - 1 - lasts)


def _misfits(glyphs: Glyphs, rows: np.ndarray) -> np.ndarray:
    ink, bounds = glyphs.ink(rows), glyphs.of_text(quality.shape_of)[rows]
    misfit = ((ink < bounds[:, ::2]) | (ink > bounds[:, 1::2])).any(axis=1)
    plain = ~glyphs.are_superior(rows)
    misfit &= plain
    misfit[plain] |= _odd_figures(glyphs, rows[plain], widths=ink[plain, 2])
    # The letters of a ligature all have the ink of the whole.
    joined = (np.diff(glyphs.rects, axis=0) == 0).all(axis=1)
    judged = ~(np.append(joined, False) | np.append(False, joined))
    judged &= glyphs.of_style([not style.angle for style in glyphs.styles])
    nameless = np.isposinf(bounds[:, 0])
    spells = glyphs.of_style([style.font.spells for style in glyphs.styles])
    return ((misfit & judged[rows]) | nameless) & spells[rows]


def _odd_figures(glyphs: Glyphs, rows: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """Figures are all of a height, but when they are mixed up, the 1 is not the narrowest."""
    figure = glyphs.of_text(set(string.digits).__contains__)[rows]
    one, styles = glyphs.of_text("1".__eq__)[rows], glyphs.style[rows]
    odd = np.zeros(len(rows), bool)
    for style in set(styles[one].tolist()):
        own = figure & (styles == style)
        narrow = own & (widths < NARROWER * widths[own & one].max())
        if narrow.any():
            odd |= narrow | (own & one)
    return odd
