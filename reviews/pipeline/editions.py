"""Finds evidence again in a new edition of its document."""

from collections.abc import Iterator, Sequence

from documents.reading.model import Page
from reviews.pipeline.engines.base import Source
from reviews.pipeline.evidence import Citation, Evidence
from reviews.pipeline.text import citations


def in_new_edition(evidence: Sequence[Evidence], old: Source, new: Source) -> list[Evidence]:
    """Evidence on one run of words, cited in `new`. Empty unless they say the same there."""
    cited = evidence[0].citation
    found = cited and _same_words(cited, old, new)
    if not cited or not found:
        return []
    offsets = dict(zip(cited.words, found.words, strict=True))
    moved = []
    for each in evidence:
        values = [
            value.model_copy(update={"words": [offsets[w] for w in value.words if w in offsets]})
            for value in each.values
        ]
        moved.append(each.model_copy(update={"citation": found, "values": values}))
    return moved


def _same_words(cited: Citation, old: Source, new: Source) -> Citation | None:
    """In the same section and the same sentences, so that no "not" has been put before them."""
    old_page = next((page for page in old.reading.pages if page.number == cited.page), None)
    if old_page is None or max(cited.words) >= len(old_page.words):  # It was read anew since.
        return None
    setting = (cited.quote, cited.section, cited.headers, _sentences(old_page, cited.words))
    for page in new.reading.pages:
        for words in _places(page, old_page, cited.words):
            found = citations.cite(new, page.number, words)
            if (found.quote, found.section, found.headers, _sentences(page, words)) == setting:
                return found
    return None


def _places(page: Page, old_page: Page, words: Sequence[int]) -> Iterator[list[int]]:
    for shift in range(-min(words), len(page.words) - max(words)):
        if all(page.words[word + shift].text == old_page.words[word].text for word in words):
            yield [word + shift for word in words]


def _sentences(page: Page, words: Sequence[int]) -> list[str]:
    chosen = set(words)
    return [
        page.quote(sentence)
        for block in page.blocks
        for sentence in citations.sentences(page, block)
        if not chosen.isdisjoint(sentence)
    ]
