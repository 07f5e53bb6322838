import shutil
from contextlib import closing

import cv2
import numpy as np
import psutil
import pytest

from documents.reading.model import UnreadableFile
from documents.reading.ocr.tesseract import ONE_LINE, Tesseract
from documents.reading.ocr.tesseract_process import BATCH, TesseractProcess

pytestmark = pytest.mark.skipif(not shutil.which("tesseract"), reason="no Tesseract here")


def line(text):
    image = np.full((60, 220), 255, np.uint8)
    return cv2.putText(image, text, (10, 42), cv2.FONT_HERSHEY_DUPLEX, 1.1, 0, 2, cv2.LINE_AA)


def texts(engine, wanted):
    lines = engine.read_lines([line(text) for text in wanted])
    return [" ".join(word.text for word in words) for words in lines]


def test_each_image_gets_its_own_words_across_batches():
    wanted = ["north", "south", "hedge", "field", "ditch"] * (BATCH // 2)
    assert texts(Tesseract(["eng"]), wanted) == wanted


def test_one_program_serves_every_call_and_another_takes_over_when_it_dies():
    before = set(psutil.Process().children())
    engine = Tesseract(["eng"])
    assert texts(engine, ["north"]) + texts(engine, ["south"]) == ["north", "south"]
    [program] = set(psutil.Process().children()) - before
    program.kill()
    program.wait()
    assert texts(engine, ["hedge"]) == ["hedge"]


def test_a_program_that_fails_says_why():
    process = TesseractProcess("absent", ONE_LINE)
    with closing(process), pytest.raises(UnreadableFile, match="Could not initialize"):
        process.read([line("north")])
