"""The language that a text is written in."""

import re
import threading
from functools import cache
from typing import Any

from babel import Locale, UnknownLocaleError

from checklists.languages import languages

FEWEST_WORDS = 12  # Below this, and in lists of names and figures, the detector only guesses.
SAMPLED_WORDS = 1500
# One of our languages is taken unless another is this much likelier, in nats a word. Galician
# and Portuguese, or English full of Latin names, lie closer than that.
FOREIGN_MARGIN = 0.6
_PROSE = re.compile(r"(?:\b[^\W\d_A-Z]+\b[,;]? +){3,}")
_loading = threading.Lock()  # Documents arrive together, and each would load its own detector.


def language_of(text: str) -> str:
    """An ISO 639 code, or "" where there is too little prose to tell."""
    words = " ".join(_PROSE.findall(text)).split()
    if len(words) < FEWEST_WORDS:
        return ""
    sample = words[:: -(-len(words) // SAMPLED_WORDS)]
    with _loading:
        detector = _detector()
    ranked = dict(detector.rank(" ".join(sample)))
    best, ours = max(ranked, key=ranked.__getitem__), max(languages(), key=ranked.__getitem__)
    return best if ranked[best] - ranked[ours] > FOREIGN_MARGIN * len(sample) else ours


def is_supported(code: str) -> bool:
    return not code or code in languages()


def language_name(code: str) -> str:
    try:
        return Locale.parse(code).english_name or code
    except (UnknownLocaleError, ValueError):
        return code


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
