"""A requirement as a short list of things that must be shown."""

import re

from checklists.languages import fold, languages, words_of
from checklists.spec.checklist import RequirementSpec, ValidationType

MOST_SUGGESTED = 4
SHORTEST_OPENING = 4  # Words. In "Terms and conditions are given", the "and" divides nothing.
# Its conjunctions are other words elsewhere, such as "a", so a text must show its language.
_TELLING_LISTS = (
    *("common_words", "modals", "negations", "conjunctions", "one", "date_fillers"),
    *("at_least", "at_most", "more_than", "less_than", "until"),
)


def parts_of(requirement: RequirementSpec) -> list[str]:
    """The parts that the admin gave, or else those suggested. Values are left to the rules."""
    if requirement.criteria.parts:
        return requirement.criteria.parts
    if requirement.validation_type is not ValidationType.DOCUMENT_PRESENCE:
        return []
    return suggested_parts(requirement.requirement_text)


def suggested_parts(text: str) -> list[str]:
    """The text, cut before each further thing that it asks for. Joined, they are the text."""
    text = " ".join(text.split())
    conjunction = words_of(language_of_requirement(text), "conjunctions")
    joints = list(re.finditer(rf"(?<=[.;?]) (?=\w)|(?<=,) | (?={conjunction} )", fold(text)))
    cuts = [0]
    for joint in joints:
        before, after = text[: joint.start()], fold(text[joint.end() :])
        in_brackets = before.count("(") > before.count(")")
        ends_a_list = re.match(rf"(?:[^.;]* )?{conjunction} ", after)
        is_abbreviation = before.endswith(".") and not text[joint.end()].isupper()
        if in_brackets or is_abbreviation or before.count(" ") + 1 < SHORTEST_OPENING:
            continue
        if ends_a_list or not before.endswith(","):
            cuts.append(joint.end())
    cuts = cuts[:MOST_SUGGESTED]
    return [text[a:b].strip() for a, b in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def language_of_requirement(text: str) -> str:
    """A sentence is too short for a detector, and the checklist format needs no model."""
    accented = {letter for letter in text.lower() if letter.isalpha() and not letter.isascii()}
    words = " ".join(["", *re.findall(r"\w+", text.lower()), ""])

    def signs(code: str) -> tuple[int, bool]:
        language = languages()[code]
        own = {word for key in _TELLING_LISTS for word in getattr(language, key)}
        found = sum(f" {each} " in words for each in own)
        return found + len(accented & set(language.model_dump_json())), code == "en"

    return max(languages(), key=signs)
