"""Brings a text to the nearest of its field's possible answers."""

import re
from dataclasses import replace

from checklists.languages import any_of, fold
from checklists.spec.fields import FieldSpec
from reviews.pipeline.models.loading import Models
from reviews.pipeline.values.mentions import Mention

NEAR_AN_OPTION = 0.65


def options_of(field: FieldSpec) -> dict[str, list[str]]:
    """Each answer, with the words that mean it: "leased: tenancy, rented"."""
    listed = ([words.strip() for words in re.split(r"[:,]", line)] for line in field.options)
    return {words[0]: list(filter(None, words)) for words in listed if words[0]}


def options_named(field: FieldSpec, text: str) -> list[Mention]:
    """Those whose own words stand in the text, in order."""
    found = [
        Mention(*match.span(), option)
        for option, words in options_of(field).items()
        if (match := re.search(rf"\b{any_of(words)}\b", fold(text)))
    ]
    return sorted(found, key=lambda mention: mention.start)


def as_option(field: FieldSpec, mention: Mention, models: Models) -> Mention | None:
    """None where the words are near no option."""
    words, options = str(mention.value), options_of(field)
    if not options:
        return mention
    if named := options_named(field, words):
        return replace(mention, value=named[0].value)
    closeness = {name: models.closeness([words], each)[0] for name, each in options.items()}
    nearest = max(closeness, key=closeness.__getitem__)
    return replace(mention, value=nearest) if closeness[nearest] >= NEAR_AN_OPTION else None
