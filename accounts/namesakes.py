"""Which users share a name, and so are shown with their username too."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any


def namesakes_among(people: Iterable[tuple[Any, str, str, str]]) -> set[Any]:
    """From each user's key, first name, last name and username, the keys of the namesakes."""
    names = {
        key: unicodedata.normalize("NFKC", " ".join(f"{first} {last}".split()) or username).lower()
        for key, first, last, username in people
    }
    counts = Counter(names.values())
    return {key for key, name in names.items() if counts[name] > 1}
