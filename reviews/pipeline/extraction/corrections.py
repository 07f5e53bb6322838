"""A figure that its own sentence, or a later one, takes back."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.statements import Statement
from reviews.pipeline.parsing.mentions import Conventions
from reviews.pipeline.parsing.numbers import find_numbers
from reviews.pipeline.parsing.patterns import any_case

_FIGURE = r"(?:figure|number|value|date|period|term|rate|percentage|share|area)"
_CHANGED = r"(?:corrected|revised|amended|changed|reduced|lowered|shortened|cut|raised|moved)"
_SINCE = r"(?:later|since|then|now|subsequently)"
# These can stand anywhere after the figure in its section.
_CORRECTS = any_case(
    r"^\W*(?:correction|erratum|corrigendum)\b[^.:]{0,30}:|\bshould (?:read|have read)\b|"
    rf"\b(?:correct|true) {_FIGURE} is\b|"
    rf"\b(?:this|that|above) {_FIGURE}(?: above)? (?:is|was) (?:wrong|incorrect|out of date)"
)
# These are about the figure only if they come straight after it.
_GOES_BACK = any_case(
    rf"\b(?:this|that|it|which)(?: {_FIGURE})?(?: was| has| been| {_SINCE})+ {_CHANGED}"
    r"(?: \w+wards| down| up)? to\b|"
    rf"[,;(] ?(?:but |and )?{_SINCE} {_CHANGED} to\b|\bor rather\b|"
    r"\b(?:this|that) (?:is|was) (?:wrong|incorrect|an? (?:error|mistake|typo))\b|"
    r"\b(?:in fact|in reality|on recalculation),? it\b(?=.*\d)|\bupdate\b[^.:]{0,30}: now\b"
)


def with_corrections(
    statement: Statement, passages: Sequence[Passage], conventions: Conventions
) -> Statement:
    """In doubt, if the document goes on to correct it to something else."""
    passage, mention = statement.passage, statement.mention
    later = [passage.text[mention.end :], passage.sequel]
    found = [_GOES_BACK.search(text) or _CORRECTS.search(text) for text in later]
    if statement.primary and passage in passages:
        rest = passages[passages.index(passage) + 1 :]
        section = takewhile(lambda each: each.section == passage.section, rest)
        found += [_CORRECTS.search(each.text) for each in section]
    for match in filter(None, found):
        words = match.string[match.start() :].strip(" ,;(.")
        if all(number.value != mention.value for number in find_numbers(words, conventions)):
            doubt = f"the document goes on to say “{words}”"
            return replace(statement, mention=replace(mention, doubt=doubt))
    return statement
