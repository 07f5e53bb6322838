"""Turns words that a person chose on a page into a citation."""

from collections.abc import Sequence

from reviews.errors import Invalid
from reviews.models import SubmittedFile
from reviews.pipeline.evidence import Citation
from reviews.pipeline.text import citations
from reviews.selectors.files import source_of


def quotation(file: SubmittedFile, page: int, words: Sequence[int]) -> Citation:
    """`words` are offsets in the page's words."""
    if file.reading_id is None:
        raise Invalid(f"{file} has not been read, so it cannot be cited.")
    source, words = source_of(str(file.reading_id), file.kind), sorted(set(words))
    pages = source.reading.pages
    if not 1 <= page <= len(pages):
        raise Invalid(f"{file} has no page {page}.")
    if not words or words[0] < 0 or words[-1] >= len(pages[page - 1].words):
        raise Invalid("Select some words on the page first.")
    return citations.cite(source, page, words)
