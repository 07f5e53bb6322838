"""Decodes text that does not say how it is encoded: CSV files, and the names in old zips."""

import codecs
import contextlib
import re
from collections.abc import Sequence

import charset_normalizer

WINDOWS_AND_MAC = ("cp1252", "cp1250", "cp1251", "mac_roman", "cp850", "cp1254", "iso8859_2")
DOS = ("cp850", "cp852", "cp866", "cp1252")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# Statistical detectors misjudge a table with three accents in it. Read with the right code
# page, its accented letters all belong to one language.
_ALPHABETS = (
    *("àâæçéèêëîïôœùûü", "äöüßé", "áéíñóúü", "áàâãçéêíóôõúü", "àèéìòù", "åæøé", "åäöé"),
    *("áčďéěíňóřšťúůýž", "áäčďéíľňóôšťúýž", "ąćęłńóśźż", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    *("çğıöşüi̇", "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґ"),
)
_SIGNS = frozenset("\xa0£€°±²³µ×§©®™ºª¿¡«»‘’“”„–—…•·‰½¼№")
_MISPLACED = re.compile(
    r"[a-zA-Z][\u0400-\u04ff]|[\u0400-\u04ff][a-zA-Z]"  # Two scripts in one word.
    r"|[a-z][À-ÖØ-ÞŠŽŒ]|[а-я][А-Я]"  # A capital inside a word.
    r"|(?<=[^\W\d])[£€°±²³µ×§©®™¿¡«»‘“”„…•·‰½¼](?=[^\W\d])"  # A sign inside a word.
    r"|(?<!\w)[²³¼½](?=[^\W\d])"  # Or at its start.
    r"|[\xc0-\u024f]{3}|(?<!\w)[\u0400-\u04ff]\d"
)
_SAMPLE_BYTES = 200_000
_MOSTLY_ODD = 0.3  # Of the characters beyond ASCII. Then it is in some other script.


def decode(raw: bytes, code_pages: Sequence[str] = WINDOWS_AND_MAC) -> str:
    """`code_pages` are tried if it is not Unicode. Where several fit, the first is taken."""
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return raw.decode(encoding, "replace")
    head = raw[:_SAMPLE_BYTES]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 8:
        return raw.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    with contextlib.suppress(UnicodeDecodeError):
        return raw.decode()
    as_utf8 = raw.decode(errors="replace")
    if len(re.findall(r"[^\x00-\x7f\ufffd]", as_utf8)) > 2 * as_utf8.count("\ufffd"):
        return as_utf8  # With a stray byte, or cut inside its last character.
    return raw.decode(_code_page(raw, code_pages), "replace")


def _code_page(raw: bytes, code_pages: Sequence[str]) -> str:
    sample = b"\n".join(line for line in raw.splitlines() if not line.isascii())[:_SAMPLE_BYTES]
    oddness = {page: _oddness(sample.decode(page, "replace")) for page in code_pages}
    best = min(oddness, key=oddness.__getitem__)
    if oddness[best] > max(2, _MOSTLY_ODD * sum(byte > 0x7F for byte in sample)):
        guess = charset_normalizer.from_bytes(sample).best()
        if guess and not guess.encoding.startswith("utf"):
            return guess.encoding
    return best


def _oddness(text: str) -> int:
    letters = [letter.lower() for letter in text if not letter.isascii() and letter not in _SIGNS]
    foreign = min(sum(letter not in alphabet for letter in letters) for alphabet in _ALPHABETS)
    return foreign + len(_MISPLACED.findall(text))
