"""Which words the notes, carets and stamps of a printed page touch."""

import re

from documents.reading.model import Annotation, AnnotationKind, Block, Box, Form, Page, Role

_FIGURE = re.compile(r"\d+(?:[.,/-]\d+)*%?")


def place_annotations(page: Page) -> None:
    """A stamp touches what it lies on. A note's icon only stands near its subject, so it touches
    the paragraphs beside it, and any figure of the page that it quotes.
    """
    if page.form is not Form.PRINT or not page.annotations:
        return
    boxes = [page.upright(word.box) for word in page.words]
    for annotation in page.annotations:
        if annotation.box is None:
            continue
        box = page.upright(annotation.box)
        if annotation.kind is AnnotationKind.STAMP:
            touched = {number for number, other in enumerate(boxes) if _overlap(box, other)}
        else:
            touched = _beside(box, list(page.blocks), boxes) | _quoted(annotation, page)
        annotation.words = sorted(touched)


def _beside(box: Box, blocks: list[Block], boxes: list[Box]) -> set[int]:
    away = [min(_distance(box, boxes[word]) for word in block.words) for block in blocks]
    # A text box is itself a paragraph of the page, and concerns the nearest other one.
    others = [
        distance
        for distance, block in zip(away, blocks, strict=True)
        if not all(_overlap(box, boxes[word]) for word in block.words)
    ]
    reach = min(others, default=0.0)
    near = {number for number, distance in enumerate(away) if distance <= reach}
    near |= {number + 1 for number in near if blocks[number].role is Role.HEADING}
    return {word for number in near if number < len(blocks) for word in blocks[number].words}


def _quoted(annotation: Annotation, page: Page) -> set[int]:
    figures = set(_FIGURE.findall(annotation.text))
    return {
        number
        for number, word in enumerate(page.words)
        if not figures.isdisjoint(_FIGURE.findall(word.text))
    }


def _distance(one: Box, other: Box) -> float:
    """Up or down the page. A note in the margin is as near to its line as one upon it."""
    return max(0.0, one.y0 - other.y1, other.y0 - one.y1)


def _overlap(one: Box, other: Box) -> bool:
    return not _distance(one, other) and one.x0 < other.x1 and other.x0 < one.x1
