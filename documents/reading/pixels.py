"""What the print says at given places of a file, whatever its text layer claims."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from documents.reading import limits, printed
from documents.reading.isolation import readers
from documents.reading.model import Box, ReadOptions

PLACES_PER_CALL = 200  # Few enough for the slower engine to finish within a page's time limit.

_DEFAULT_OPTIONS = ReadOptions()


class Printed(NamedTuple):
    text: str
    confidence: float


def read_print(
    path: Path, places: Sequence[tuple[int, Box]], *, options: ReadOptions = _DEFAULT_OPTIONS
) -> list[Printed | None]:
    """Read each place: a page's number, and a box around words of one line on it.

    None means that nothing was made out there. Raises `UnreadableFile` if the file has no printed
    pages or its reader fails.
    """
    answers: list[Printed | None] = []
    for start in range(0, len(places), PLACES_PER_CALL):
        batch = list(places[start : start + PLACES_PER_CALL])
        answers += readers.run(_read, path.absolute(), options, batch, seconds=limits.PAGE_SECONDS)
    return answers


def read_print_again(path: Path, places: Sequence[tuple[int, Box]]) -> list[Printed | None]:
    """A second opinion, by RapidOCR, whose slips are not those of Tesseract."""
    return read_print(path, places, options=ReadOptions(ocr_engine="rapidocr"))


def _read(path: Path, options: ReadOptions, places: list[tuple[int, Box]]) -> list[Printed | None]:
    # Imported here so that only child processes load OpenCV and the engines.
    from documents.reading.ocr.choice import engine_named
    from documents.reading.ocr.spots import read_spots

    file = printed.opened(path, options)
    spots: dict[tuple[int, Box], Any] = {}
    for number in sorted({number for number, _ in places if 1 <= number <= file.page_count}):
        here = [place for place in places if place[0] == number]
        spots.update(zip(here, file.spots(number, [box for _, box in here]), strict=True))
    lines = read_spots([spots.get(place) for place in places], engine_named(options.ocr_engine))
    return [Printed(*line) if line else None for line in lines]
