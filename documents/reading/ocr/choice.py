"""Which engine reads: Tesseract where it is installed, otherwise RapidOCR."""

import functools
import os

from documents.reading.model import UnreadableFile
from documents.reading.ocr.engine import Engine
from documents.reading.ocr.rapid import Rapid
from documents.reading.ocr.tesseract import Tesseract, installed_languages


@functools.cache
def engine_named(name: str) -> Engine:
    if name == "auto":  # Callers that know no settings still get the operator's choice.
        name = os.environ.get("ASSAY_OCR_ENGINE") or name
    if name not in ("auto", "tesseract", "rapidocr"):
        raise UnreadableFile(f"There is no OCR engine called {name!r}.")
    if name != "rapidocr" and (languages := installed_languages()):
        return Tesseract(languages)
    if name == "tesseract":
        raise UnreadableFile("Tesseract was asked for, but it or its language data is missing.")
    return Rapid()


def proofreader_for(engine: Engine) -> Engine | None:
    """RapidOCR is the slower, and the better at single words."""
    return engine_named("rapidocr") if isinstance(engine, Tesseract) else None
