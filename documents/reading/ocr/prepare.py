"""Measures a scan, and makes it upright, level, evenly lit and the size that OCR reads best."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from documents.reading.model import Box
from documents.reading.ocr.cleaning import (
    as_positive,
    despeckle,
    invert_dark_panels,
    is_speckled,
    whiten,
)
from documents.reading.ocr.engine import Engine, mean_confidence
from documents.reading.ocr.marks import (
    LETTER_PIXELS,
    Run,
    around,
    ink_of,
    letters_among,
    marks_of,
    runs_of,
)
from documents.reading.ocr.snippets import cut_run

MAX_PIXELS = 40_000_000  # Of the prepared image; an A1 sheet at 220 dpi.
MEASURED_SIDE = 2400  # Pixels on the longer side of the copy that is measured.
MAX_SKEW, MIN_SKEW = 15.0, 0.1  # Degrees.
SKEW_POINTS = 20_000  # Enough to find the angle to a twentieth of a degree.
WORD_LETTERS = 4  # Shorter runs arise by chance, also down a column of lines.
SAMPLE_LINES, SAMPLE_LETTERS = 5, 25  # Read both ways up when shapes don't tell which is right.


@dataclass(frozen=True, slots=True)
class Sheet:
    image: np.ndarray
    turn: int
    skew: float
    scale: float
    source_size: tuple[int, int]
    faint: bool
    speckled: bool

    def box(self, area: tuple[float, float, float, float]) -> Box:
        """Where an area lies on the page as shown. `Page.upright` undoes this."""
        x0, y0, x1, y1 = area
        width, height = self.source_size
        angle = -math.radians(self.turn + self.skew)
        dx = (x0 + x1 - self.image.shape[1]) / 2 / self.scale
        dy = (y0 + y1 - self.image.shape[0]) / 2 / self.scale
        x = dx * math.cos(angle) - dy * math.sin(angle) + width / 2
        y = dx * math.sin(angle) + dy * math.cos(angle) + height / 2
        across, down = (x1 - x0) / 2 / self.scale, (y1 - y0) / 2 / self.scale
        if self.turn % 180:
            across, down = down, across
        edges = (x - across) / width, (y - down) / height, (x + across) / width, (y + down) / height
        return Box(*(round(min(1.0, max(0.0, edge)), 5) for edge in edges))

    @property
    def steps(self) -> list[str]:
        """What was done to the page, in words for a reviewer."""
        done = {
            f"turned {self.turn}°": self.turn,
            f"straightened by {abs(self.skew):.1f}°": self.skew,
            f"enlarged {self.scale:.1f} times": self.scale >= 1.25,
            "given more contrast": self.faint,
            "cleaned of specks": self.speckled,
        }
        return [step for step, was_done in done.items() if was_done]


def prepare(image: np.ndarray, engine: Engine) -> Sheet:
    image = as_positive(image)
    shrink = min(1.0, MEASURED_SIDE / max(image.shape))
    small, faint = whiten(_resized(image, shrink), max(image.shape) * shrink / 60)
    if speckled := is_speckled(small):
        image, small = despeckle(image), despeckle(small)
    turn, runs = _direction(small)
    skew, letter_height = 0.0, LETTER_PIXELS * shrink
    if runs:
        letters = np.vstack([run.marks for run in runs])
        skew = _skew(np.rot90(ink_of(small), -turn // 90)[around(letters).slices])
        letter_height = float(np.median(letters[:, 3] - letters[:, 1]))
        if not _stands_on_baseline(runs) and _reads_better_inverted(
            _transformed(small, turn, skew, 1.0), engine
        ):
            turn += 180
    scale = min(LETTER_PIXELS * shrink / letter_height, 4.0, math.sqrt(MAX_PIXELS / image.size))
    levelled = invert_dark_panels(_transformed(image, turn, skew, scale))
    clean, _ = whiten(levelled, 2.5 * LETTER_PIXELS)
    return Sheet(clean, turn, skew, scale, (image.shape[1], image.shape[0]), faint, speckled)


def writing_in(image: np.ndarray) -> list[Run]:
    """The runs of a whitened image that are long and even enough to be words."""
    return _writing(marks_of(ink_of(image)), max(image.shape))


def _writing(marks: np.ndarray, longer_side: int) -> list[Run]:
    runs = runs_of(letters_among(marks, tallest=longer_side / 12), least=WORD_LETTERS)
    return [run for run in runs if _is_a_line(run)]


def _is_a_line(run: Run) -> bool:
    """On a crooked page letters step up or down, but each by little."""
    middles = (run.marks[:, 1] + run.marks[:, 3]) / 2
    return bool(np.median(np.abs(np.diff(middles))) < 0.35 * run.letter_height)


def _direction(image: np.ndarray) -> tuple[int, list[Run]]:
    """Whether lines run across (0) or down (90), and their runs once turned."""
    marks, height = marks_of(ink_of(image)), image.shape[0]
    x0, y0, x1, y1 = marks.T
    turned = np.column_stack([height - y1, x0, height - y0, x1])
    across, down = _writing(marks, max(image.shape)), _writing(turned, max(image.shape))
    # Turned on their side, close lines of text also form runs, but their marks lie far apart.
    return (90, down) if _close_pairs(down) > 1.5 * _close_pairs(across) + 5 else (0, across)


def _close_pairs(runs: list[Run]) -> int:
    return sum(
        int((np.abs(run.marks[1:, 0] - run.marks[:-1, 2]) < 0.35 * run.letter_height).sum())
        for run in runs
    )


def _skew(ink: np.ndarray) -> float:
    """The angle at which the lower edges of letters and rules fall on the fewest lines."""
    y, x = np.nonzero(ink[:-1, ::2] > ink[1:, ::2])
    if not len(x):
        return 0.0
    step = 1 + len(x) // SKEW_POINTS
    x, y = 2 * x[::step], y[::step]

    def sharpness(degrees: float) -> float:
        feet = x * math.sin(math.radians(degrees)) + y * math.cos(math.radians(degrees))
        counts = np.convolve(np.bincount(((feet - feet.min()) * 4).astype(int)), np.hanning(17))
        return float(counts @ counts)

    rough = max(np.arange(-MAX_SKEW, MAX_SKEW + 0.1, 0.25), key=sharpness)
    best = float(max(rough + np.arange(-0.24, 0.25, 0.03), key=sharpness))
    gains = sharpness(best) > 1.02 * sharpness(0)
    return round(best, 2) if gains and abs(best) >= MIN_SKEW else 0.0


def _stands_on_baseline(runs: list[Run]) -> bool:
    """More letters rise above their neighbours than hang below them, in Latin script."""
    rises = hangs = 0
    for run in runs:
        tops, feet = (np.abs(np.diff(run.marks[:, edge])) / run.letter_height for edge in (1, 3))
        rises += int(((tops > 0.2) & (feet < 0.1)).sum())
        hangs += int(((feet > 0.2) & (tops < 0.1)).sum())
    return rises > 2 * hangs + 20


def _reads_better_inverted(image: np.ndarray, engine: Engine) -> bool:
    longest = sorted(writing_in(image), key=lambda run: -len(run.marks))[:SAMPLE_LINES]
    starts = [run.marks[:SAMPLE_LETTERS] for run in longest]
    samples = [cut_run(image, Run(around(marks), marks)).image for marks in starts]
    lines = engine.read_lines(samples + [cv2.rotate(line, cv2.ROTATE_180) for line in samples])
    confidences = [mean_confidence(line) for line in lines]
    return sum(confidences[len(samples) :]) > sum(confidences[: len(samples)]) + 0.1 * len(samples)


def _resized(image: np.ndarray, scale: float) -> np.ndarray:
    size = [max(1, round(side * scale)) for side in image.shape[::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def _transformed(image: np.ndarray, turn: int, skew: float, scale: float) -> np.ndarray:
    if scale < 0.7:  # Sampling alone would drop thin strokes.
        image, scale = _resized(image, scale), 1.0
    height, width = image.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), -turn - skew, scale)
    size = np.maximum(1, np.abs(matrix[:, :2]) @ (width, height)).round().astype(int)
    matrix[:, 2] += (size - (width, height)) / 2
    paper = int(np.percentile(image[::8, ::8], 75))
    return cv2.warpAffine(image, matrix, size.tolist(), flags=cv2.INTER_CUBIC, borderValue=paper)
