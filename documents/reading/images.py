"""Photos and scans saved as pictures. A TIFF may hold many pages."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from documents.reading.limits import MAX_PIXELS
from documents.reading.model import Box, Page, ReadOptions, UnreadableFile
from documents.reading.ocr.choice import engine_named
from documents.reading.ocr.scan import fill_page
from documents.reading.ocr.spots import MARGIN

LONGER_SIDE = 842.0  # Points. A picture that states no real resolution is taken to be A4.
REAL_DPI = 100  # Cameras and screens state 72 or 96, whatever they show.

# Pillow's own limit is lower than a scanned map. `_check_size` applies ours, before decoding.
Image.MAX_IMAGE_PIXELS = None
pi_heif.register_heif_opener()
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError)


class ImageFile:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._options = options
        self._last: tuple[int, Image.Image, float] | None = None
        try:
            self._image = Image.open(path)
        except UnidentifiedImageError as error:
            raise UnreadableFile(
                "The picture is damaged, or of a kind that is not read."
            ) from error
        except _DAMAGE as error:
            raise _damaged() from error
        try:
            self.page_count = self._count_pages()
        except BaseException:
            self._image.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._image.close()

    def read_page(self, number: int) -> Page:
        image, _ = self._shown(number)
        width, height = self.size(number)
        page = Page(number, width=width, height=height)
        page.reasons.append("The page is a picture, with no text layer.")
        fill_page(page, np.asarray(image.convert("L")), engine_named(self._options.ocr_engine))
        return page

    def size(self, number: int) -> tuple[float, float]:
        image, points = self._shown(number)
        return image.width * points, image.height * points

    def render(self, number: int, scale: float) -> Image.Image:
        """`scale` is in pixels to the point."""
        image, points = self._shown(number)
        width, height = (max(1, round(side * points * scale)) for side in image.size)
        return image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)

    def spots(self, number: int, boxes: Sequence[Box]) -> list[np.ndarray]:
        """What is printed in each box."""
        image, _ = self._shown(number)
        return [_cut_out(image, box) for box in boxes]

    def _count_pages(self) -> int:
        """The further frames of other formats are previews or an animation."""
        self._check_size()
        try:
            with warnings.catch_warnings():
                # Pillow only warns when the list of pages is cut off.
                warnings.filterwarnings("error", "(?i).*(corrupt|truncated)")
                return getattr(self._image, "n_frames", 1) if self._image.format == "TIFF" else 1
        except (*_DAMAGE, UserWarning) as error:
            raise _damaged() from error

    def _check_size(self) -> None:
        width, height = self._image.size
        if width * height > MAX_PIXELS:
            raise UnreadableFile(
                f"The picture has {width:,} by {height:,} pixels, and the limit is "
                f"{MAX_PIXELS:,} in all. Save it at a lower resolution."
            )

    def _shown(self, number: int) -> tuple[Image.Image, float]:
        """A page as a viewer shows it, and the size of its pixels in points."""
        if self._last is None or self._last[0] != number:
            try:
                self._image.seek(number - 1)
                self._check_size()
                self._last = number, *_as_shown(self._image)
            except _DAMAGE as error:
                raise _damaged() from error
        return self._last[1:]


def _cut_out(image: Image.Image, box: Box) -> np.ndarray:
    x0, y0, x1, y1 = np.multiply(box, image.size * 2)
    margin = MARGIN * min(x1 - x0, y1 - y0)
    low = np.maximum((x0 - margin, y0 - margin), 0)
    high = np.maximum(low, np.minimum((x1 + margin, y1 + margin), image.size))
    return np.asarray(image.crop((*low, *high)).convert("L"))


def _as_shown(frame: Image.Image) -> tuple[Image.Image, float]:
    across, down = (float(dpi) for dpi in frame.info.get("dpi", (0, 0)))
    image = _on_white(ImageOps.exif_transpose(frame))
    if across >= REAL_DPI and 1.2 < across / max(down, 1) < 3:  # A fax's pixels are not square.
        image = image.resize((image.width, round(image.height * across / down)))
    return image, 72 / across if across >= REAL_DPI else LONGER_SIDE / max(image.size)


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # More than 8 bits, which `convert` would clip.
        levels = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        return Image.fromarray((levels * (255 / (levels.max() or 1))).astype(np.uint8))
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


def _damaged() -> UnreadableFile:
    return UnreadableFile("The picture is cut short or damaged. Ask for a new copy.")
