"""Brings a text to the nearest of its field's possible answers."""

import re
from dataclasses import replace

from checklists.languages import any_of, fold, words_of
from checklists.spec.fields import FieldSpec
from reviews.pipeline.models.loading import Models
from reviews.pipeline.values.mentions import Mention

NEAR_AN_OPTION = 0.65


def options_of(field: FieldSpec) -> dict[str, list[str]]:
    """Each answer, with the words that mean it: "leased: tenancy, rented"."""
    listed = ([words.strip() for words in re.split(r"[:,]", line)] for line in field.options)
    return {words[0]: list(filter(None, words)) for words in listed if words[0]}


def options_named(field: FieldSpec, text: str) -> list[Mention]:
    """Those whose own words stand in the text and are not denied, in order."""
    found: dict[float | str, Mention] = {}
    for mention in _printed(field, text):
        if not _is_denied(fold(text[: mention.start])):
            found.setdefault(mention.value, mention)
    return list(found.values())


def _printed(field: FieldSpec, text: str) -> list[Mention]:
    """The longest words count: "partly owned" does not also say "owned"."""
    options = options_of(field).items()
    meaning = {fold(word): option for option, words in reversed(options) for word in words}
    matches = re.finditer(rf"\b{any_of(meaning)}\b", fold(text))
    return [Mention(*match.span(), meaning[match[0]]) for match in matches]


def _is_denied(before: str) -> bool:
    """A word may stand between, unless the negation is a common word of some language."""
    negation, common = words_of("", "negations"), words_of("", "common_words")
    conjunction = words_of("", "conjunctions")
    between = rf"(?!{common} ){negation} (?!{conjunction} )\w+"
    return bool(re.search(rf"(?:\b(?:{negation}|{between})|n't)[ -]$", before))


def as_option(field: FieldSpec, mention: Mention, models: Models) -> Mention | None:
    """None where the words are near no option."""
    words, options = str(mention.value), options_of(field)
    if not options:
        return mention
    if named := options_named(field, words):
        return replace(mention, value=named[0].value)
    if _printed(field, words):
        return None  # "Not organic" is very near "organic".
    closeness = {name: models.closeness([words], each)[0] for name, each in options.items()}
    nearest = max(closeness, key=closeness.__getitem__)
    return replace(mention, value=nearest) if closeness[nearest] >= NEAR_AN_OPTION else None
