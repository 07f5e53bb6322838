"""Checks an engine's words against the ink, and reads again what it missed or doubted.

Page layout skips lone figures in cells and labels on maps. Cut out alone, they are read well.
"""

import numpy as np

from documents.reading.ocr.engine import LEGIBLE, SURE, Area, Engine, Found, mean_confidence
from documents.reading.ocr.marks import LETTER_PIXELS, Run, around, letters_among, runs_of, within
from documents.reading.ocr.snippets import cut, cut_run, read_snippets

SURE_OF_FIGURES = 0.93  # No dictionary corrects a figure, so it is doubted sooner than a word.
MAX_SNIPPETS = 400  # Of each kind, on one page.
NOISE = 0.3  # With less confidence, a word of a letter or two is a speck or part of a drawing.


def second_look(
    words: list[Found], image: np.ndarray, marks: np.ndarray, walls: np.ndarray, engine: Engine
) -> list[Found]:
    words = [_as_bullet(word, image) for word in words if not _crosses(word.area, walls)]
    words = [word for word in words if not _is_noise(word)]
    words = _without_doubles(words)
    # A letter left over beside a word means that the word was not read whole.
    strays = letters_among(marks[_unread(words, marks)], 2 * LETTER_PIXELS, LETTER_PIXELS / 2)
    guesses = [
        word
        for word in words
        if word.confidence < LEGIBLE or within(strays, word.area.grown(LETTER_PIXELS, 0)).any()
    ]
    words = [word for word in words if word not in guesses]

    unread, rest = _unread(words, marks), image.copy()
    for word in words:
        rest[word.area.grown(1, 1).slices] = 255
    letters = letters_among(marks[unread], 4 * LETTER_PIXELS, lowest=0.35 * LETTER_PIXELS)
    missed = [run for run in runs_of(letters, walls) if _may_be_writing(run)]
    missed = sorted(missed, key=lambda run: -run.letters)[:MAX_SNIPPETS]
    figures = [word for word in words if _is_doubted_figure(word)][:MAX_SNIPPETS]
    snippets = [cut(image, word.area.grown(3, 3), 0.85 * word.area.height) for word in figures]
    lines = read_snippets(engine, snippets + [cut_run(rest, run) for run in missed])

    for figure, line in zip(figures, lines, strict=False):
        if len(line) == 1 and line[0].confidence > (
            SURE if _is_lone(figure) else figure.confidence
        ):
            words[words.index(figure)] = line[0]._replace(area=figure.area)
    for line in lines[len(figures) :]:
        if mean_confidence(line) >= LEGIBLE and any(_letters(word) for word in line):
            words += [word for word in fitted(line, marks[unread]) if not _is_noise(word)]
    taken = np.array([word.area for word in words]).reshape(-1, 4)
    return words + [
        guess
        for guess in guesses
        if _letters(guess)
        and guess.area.height < 2.5 * LETTER_PIXELS
        and not (_shared(taken, guess.area) > 0.3).any()
    ]


def fitted(words: list[Found], marks: np.ndarray) -> list[Found]:
    """Engines give loose boxes. Each is drawn tight around its own marks, or dropped if empty."""
    widths, heights = marks[:, 2] - marks[:, 0], marks[:, 3] - marks[:, 1]
    tight = []
    for word in words:
        area = word.area
        own = within(marks, area.grown(1, 1)) & (heights < 1.5 * area.height + 4)
        own &= (widths < area.width + area.height) & (widths * heights > 6)
        tall = own & (heights > 0.4 * heights[own].max(initial=0))
        if tall.any():
            # Dots and tails from the lines above and below are no part of it.
            body = around(marks[tall])
            if body.height > 2 * max(heights[tall].max(), LETTER_PIXELS):
                continue  # Cells of a column, taken for one word.
            own &= within(marks, body.grown(area.width, 0.35 * body.height))
            tight.append(word._replace(area=around(marks[own])))
        elif word.confidence >= SURE and (_shared(marks, area) > 0.3).any():
            tight.append(word)  # It touches a larger mark, such as a signature.
    return tight


def _unread(words: list[Found], marks: np.ndarray) -> np.ndarray:
    unread = np.ones(len(marks), bool)
    for word in words:
        unread &= ~within(marks, word.area.grown(2, 2))
    return unread


def _shared(areas: np.ndarray, area: Area) -> np.ndarray:
    """For each of the areas, how much of the smaller of the two lies in the other."""
    sides = np.minimum(areas[:, 2:], area[2:]) - np.maximum(areas[:, :2], area[:2])
    smaller = np.minimum((areas[:, 2:] - areas[:, :2]).prod(axis=1), area.width * area.height)
    return np.maximum(sides, 0).prod(axis=1) / np.maximum(smaller, 1)


def _without_doubles(words: list[Found]) -> list[Found]:
    """Where two blocks of a page overlap, the engine reads the same ink twice."""
    surest = {word.area: word for word in sorted(words, key=lambda word: word.confidence)}
    areas = np.array(list(surest)).reshape(-1, 4)
    # The dot of an i may also be read as a word of its own.
    return [
        word
        for word in surest.values()
        if _letters(word) or (_shared(areas, word.area) == 1).sum() < 2
    ]


def _crosses(area: Area, walls: np.ndarray) -> bool:
    """Such a word spans two cells. It is dropped, and each side is read again by itself."""
    middle = min((area.y0 + area.y1) // 2, len(walls) - 1)
    return bool(walls[middle, area.x0 + 4 : max(0, area.x1 - 4)].any())


def _as_bullet(word: Found, image: np.ndarray) -> Found:
    """A solid dot is read as e, o or ®."""
    area = word.area
    round_ = abs(area.width - area.height) <= 2 and 0.3 < area.height / LETTER_PIXELS < 0.9
    if len(word.text) <= 2 and round_ and (image[area.slices] < 128).mean() > 0.68:
        return Found("•", area, max(word.confidence, SURE))
    return word


def _letters(word: Found) -> int:
    return sum(map(str.isalnum, word.text))


def _is_noise(word: Found) -> bool:
    speck = max(word.area.height, word.area.width) < LETTER_PIXELS / 4
    return speck or (word.confidence < NOISE and _letters(word) < 3) or not word.text.strip("|_")


def _may_be_writing(run: Run) -> bool:
    if run.letters >= 3:
        return run.is_even
    return 0.7 * LETTER_PIXELS < run.letter_height < 2.5 * LETTER_PIXELS


def _is_doubted_figure(word: Found) -> bool:
    return (word.confidence < SURE_OF_FIGURES or _is_lone(word)) and any(
        map(str.isdigit, word.text)
    )


def _is_lone(word: Found) -> bool:
    return word.area.width < 0.8 * word.area.height
