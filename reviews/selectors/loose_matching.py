"""Matches typed words whatever their case and accents, alike on SQLite and PostgreSQL."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any

from django.db.models import F, Lookup
from django.db.models.lookups import IRegex

# Keyboards type the first of each; documents print any.
_LIKE_SIGNS = ("'‘’", '"“”', "-‐‑–—")
_END_OF_ALPHABETS = 0x2000  # Latin, Greek and Cyrillic letters with marks all come before it.
_MARKS = "[\u0300-\u036f]*"  # An accent may also be stored as a character of its own.


def loose_pattern(text: str) -> str:
    """A regular expression for the words of the text, with any space between them."""
    return r"\s+".join(
        "".join(
            f"[{forms}]{_MARKS}" if (forms := _forms().get(char)) else re.escape(char)
            for char in word
        )
        for word in unicodedata.normalize("NFC", text).replace("\x00", "").split()
    )


class HoldsLoosely(Lookup):
    """A condition: the column holds the word."""

    prepare_rhs = False

    def __init__(self, column: str, word: str) -> None:
        super().__init__(F(column), word)

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return compiler.compile(IRegex(self.lhs, loose_pattern(self.rhs)))

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        """SQLite calls back into Python for a regular expression, which is too slow for a list."""
        column, parameters = self.process_lhs(compiler, connection)
        letters = (
            f"[{forms}]" if (forms := _forms().get(char)) else re.sub(r"[*?\[]", r"[\g<0>]", char)
            for char in unicodedata.normalize("NFC", self.rhs)
        )
        return f"{column} GLOB %s", [*parameters, f"*{''.join(letters)}*"]


@cache
def _forms() -> dict[str, str]:
    """For each letter or sign, all that count as the same: "ô" gives "OoÒÓÔ…"."""
    families: dict[str, str] = defaultdict(str)
    for char in filter(str.isalpha, map(chr, range(_END_OF_ALPHABETS))):
        # By name and not by decomposition, which leaves out "ø", "ł" and "đ".
        name = unicodedata.name(char, char).partition(" WITH ")[0]
        families[re.sub("CAPITAL |SMALL |FINAL |DOTLESS ", "", name)] += char
    alike = (*families.values(), *_LIKE_SIGNS)
    return {char: forms for forms in alike if len(forms) > 1 for char in forms}
