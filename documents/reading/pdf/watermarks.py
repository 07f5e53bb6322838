"""Words that are laid across a page, and are no part of its text."""

import numpy as np

from documents.reading.pdf.glyphs import Glyphs, Style
from documents.reading.pdf.visibility import grey_of

SLANT = 0.17  # Radians: ten degrees. The text of a crooked page leans less.
LARGE = 20.0  # Points. A chart's slanting labels are smaller, and dark.
PALE = 140  # The grey level on white paper.
OUTSIZE = 3.0  # Times the size of the text that a level watermark lies across.


def watermark_in(glyphs: Glyphs) -> np.ndarray:
    """For each character, whether it is part of a watermark."""
    marked = glyphs.of_style(list(map(_is_slanting_mark, glyphs.styles))).astype(bool)
    for number, style in enumerate(glyphs.styles):
        if style.size >= LARGE and _is_pale(style):
            own = glyphs.style == number
            small = glyphs.size * OUTSIZE <= style.size
            if any((glyphs.inside(rect) & small).any() for rect in glyphs.rects[own & ~marked]):
                marked |= own
    return marked


def _is_slanting_mark(style: Style) -> bool:
    return abs(style.angle) > SLANT and (style.size >= LARGE or _is_pale(style))


def _is_pale(style: Style) -> bool:
    return 255 - (255 - grey_of(style.color)) * style.alpha / 255 > PALE
