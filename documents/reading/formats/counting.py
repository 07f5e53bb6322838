"""Counts a file's words before it is parsed, so that refusing a long one costs little."""

import re
from collections.abc import Iterable, Iterator

from documents.reading import limits

_BREAK = re.compile(rb"</(?:\w+:)?(?:p|h\d?|t[dh]|li|div)>|<(?:\w+:)?(?:br|tab|s)\b[^<>]*>")
_TAG = re.compile(rb"<[^<>]*>")


def refuse_long_text(text: str) -> None:
    if len(text) > 2 * limits.MAX_WORDS:
        starts = range(0, len(text), limits.MB)
        _refuse_long(text[start : start + limits.MB].encode(errors="replace") for start in starts)


def refuse_long_markup(chunks: Iterable[bytes]) -> None:
    """For XML or HTML, in which an editor may split a word over several elements."""
    _refuse_long(_without_tags(chunks))


def _refuse_long(chunks: Iterable[bytes]) -> None:
    count, inside_word = 0, False
    for chunk in filter(None, chunks):
        count += len(chunk.split()) - (inside_word and not chunk[:1].isspace())
        inside_word = not chunk[-1:].isspace()
        limits.refuse_above(limits.MAX_WORDS, count, "words")


def _without_tags(chunks: Iterable[bytes]) -> Iterator[bytes]:
    open_tag = b""
    for chunk in chunks:
        text, start, rest = _TAG.sub(b"", _BREAK.sub(b" ", open_tag + chunk)).partition(b"<")
        open_tag = start + rest[-limits.MB :]
        yield text
