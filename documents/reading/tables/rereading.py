"""OCR words that lie across two columns, read again from the pixels one column at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Protocol

from documents.reading.model import Box, Page, Word
from documents.reading.tables.shapes import Grid, Token

LEAST_OVERHANG = 0.5  # Ems, about one character, on each side of a column's edge.


class Printed(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def confidence(self) -> float: ...


ReadPrint = Callable[[Sequence[tuple[int, Box]]], Sequence[Printed | None]]


def read_again(page: Page, grids: list[Grid], read_print: ReadPrint) -> bool:
    """Replace each such word in `page.words` by its parts. Returns whether any was replaced."""
    flagged = {
        token.word: _parts(page, token, cuts)
        for grid in grids
        for token, cuts in _spanning(grid)
        if page.words[token.word].ocr
    }
    if not flagged:
        return False
    readings = iter(read_print([(page.number, box) for parts in flagged.values() for box in parts]))
    replacements: dict[int, list[Word]] = {}
    for index, boxes in flagged.items():
        word = page.words[index]
        parts = [
            word._replace(text=printed.text.strip(), box=box, confidence=printed.confidence)
            for box, printed in zip(boxes, readings, strict=False)
            if printed and printed.text.strip()
        ]
        if len(parts) == len(boxes):  # Otherwise the first reading stands, and nothing is lost.
            replacements[index] = parts
    page.words = [part for i, word in enumerate(page.words) for part in replacements.get(i, [word])]
    return bool(replacements)


def _spanning(grid: Grid) -> Iterator[tuple[Token, list[float]]]:
    region = grid.region
    for row in region.body:
        reach = LEAST_OVERHANG * row.em
        for token in (token for phrase in row.phrases for token in phrase.tokens):
            x0, x1 = token.x0 + reach, token.x1 - reach
            if region.framed:
                cuts = [rule.at for rule in region.ruling.down_between(x0, x1, row.middle)]
            else:
                cuts = [
                    (left.x1 + right.x0) / 2
                    for left, right in pairwise(grid.columns)
                    if x0 < left.x1 and right.x0 < x1 and len(row.phrases) > 1
                ]
            if cuts:
                yield token, cuts


def _parts(page: Page, token: Token, cuts: list[float]) -> list[Box]:
    """The word's box as shown, cut along the direction in which it reads."""
    x0, y0, x1, y1 = page.words[token.word].box
    shares = [0.0, *((cut - token.x0) / (token.x1 - token.x0) for cut in cuts), 1.0]
    boxes = []
    for start, end in pairwise(shares):
        if page.turn in (90, 180):
            start, end = 1 - end, 1 - start
        if page.turn % 180:
            boxes.append(Box(x0, y0 + start * (y1 - y0), x1, y0 + end * (y1 - y0)))
        else:
            boxes.append(Box(x0 + start * (x1 - x0), y0, x0 + end * (x1 - x0), y1))
    return boxes
