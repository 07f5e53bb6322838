"""Finds a template's instructions, by their wording first: a scan keeps no italics.

Style alone never decides, since people also type their answers in the instruction's style.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from documents.reading.layout.lines import BULLET, PLAIN, Line, Style, continues
from documents.reading.model import Role

_OPENING = (
    r"(?:(?:if|where|when|for|in|as|based on|at the end|using|to)\b[^.]{3,220}?,\s+)?"
    r"(?:(?:please|also|briefly|clearly|then|additionally|finally),?\s+)*"
)
_OBJECT = (
    r"(?:the|a|an|any|all|each|every|whether|if|how|why|what|which|who|when|where|that|this|"
    r"these|your|and|or|below|here|in detail|one|details?|evidence)\b"
)
# Verbs that ask an author to write. An answer has hardly any use for them.
ASKS = re.compile(
    _OPENING + r"(?:describe|indicate|explain|justify|demonstrate|specify|summari[sz]e|discuss|"
    r"insert|elaborate|disclose|(?:provide|give|include) (?:an? |the |any )?(?:\w+ ){0,2}"
    r"(?:description|summary|evidence|details|justification|explanation|overview|information)|"
    r"(?:state|detail|outline|confirm) (?:whether|if|how|why|any))\b",
    re.I,
)
# Verbs that also open the steps of a procedure, or are nouns as well.
ORDERS = re.compile(
    _OPENING + r"(?:(?:provide|identify|include|define|attach|enter|delete|submit|tell us)\b|"
    r"(?:state|detail|outline|list|name|report|present|show|give|add|address|complete|confirm|"
    r"copy|document|note|select|tick|check|choose|estimate|quantify|assess|set out|use|fill in|"
    rf"upload|record|declare|see) {_OBJECT})",
    re.I,
)
USUAL_VERBS = (
    "Describe",
    "Indicate",
    "Explain",
    "Demonstrate",
    "Specify",
    "Provide",
    "Detail",
    "Identify",
    "Define",
)
ABOUT_THE_FORM = re.compile(
    r"(?:guidance|instructions?|hint)(?: notes?)?\s*:|"
    r"\W*(?:in )?this (?:\w+ ){0,3}(?:section|template|box)\b"
    r".{0,60}\b(?:should|must|will provide)\b|this (?:could|should|must|may) include\b|"
    r"the (?:applicant|(?:project )?(?:proponent|developer)s?) (?:should|must|shall) "
    r"(?:describe|provide|explain|indicate|state|list)\b|.*\bdelete this (?:text|section|box)\b",
    re.I,
)
GUIDANCE_HEADING = re.compile(r"(?:instructions|guidance|how to) (?:\w+ )?(?:complet|fill)", re.I)
TO_THE_AUTHOR = re.compile(r"\b(?:you|your|please|should)\b|^(?:add|list|state|name)\b", re.I)
QUESTION = re.compile(
    r"(?:is|are|was|were|has|have|do|does|did|will|can|if|what|which|who|how|why|when|where)\b"
    r"[^.?]*\?",
    re.I,
)
INTRODUCES_LIST = re.compile(r"(?:includ\w+|following(?: \w+){0,3}|such as):$", re.I)
STATES_SOMETHING = re.compile(r"\b(?:is|are|was|were|has|have|will)\b|\d|: \S", re.I)
ANSWERED = re.compile(r"[☐☒☑]|[?:]\s*(?:yes|no|none|n/a)\b", re.I)
# A style is the template's once this many requests are printed in it.
FEWEST_REQUESTS = 2


def is_request(text: str) -> bool:
    """Whether words, wherever they stand, ask the author for something."""
    text = _with_verb_mended(text.lstrip("[<( "))
    opens_sentence = text[:1].isupper()
    return opens_sentence and bool(ASKS.match(text) or ABOUT_THE_FORM.match(text))


def _with_verb_mended(text: str) -> str:
    """One letter that OCR misread must not turn an instruction into an answer."""
    first, space, rest = text.partition(" ")
    if not first.endswith(("s", "d")):  # "Details" and "Provided" are words in their own right.
        for verb in USUAL_VERBS:
            if Levenshtein.distance(first, verb, score_cutoff=1) == 1:
                return verb + space + rest
    return text


def mark_instructions(lines: Sequence[Line], body: Style) -> None:
    runs = list(_runs(lines))
    requests = Counter(run[0].style for run in runs if not run[0].role and is_request(_text(run)))
    printed = Counter(run[0].style for run in runs if not run[0].role)
    template_styles = {
        style
        for style, count in requests.items()
        if count >= FEWEST_REQUESTS
        and style._replace(size=0, bold=False) != PLAIN
        # In a form that is still mostly blank, the template's style is also the commonest.
        and (style.italic or style.color != body.color or count * 2 > printed[style])
    }
    before: list[Line] = []
    in_list = in_guidance = False
    for run in runs:
        if run[0].role is Role.HEADING:
            in_guidance = bool(GUIDANCE_HEADING.match(run[0].text))
        elif run[0].role is None:
            styled = run[0].style in template_styles
            # With no style to go by, an item of the request's list is one that states nothing.
            asks = styled if template_styles else not STATES_SOMETHING.search(_text(run))
            asks = (asks and run[0].is_bullet) or any(map(ORDERS.match, _text(run).split(". ")[1:]))
            listed = (in_list and asks) or in_guidance
            if listed or _is_instruction(run, before, styled=styled):
                for line in run:
                    line.role = Role.INSTRUCTION
        in_list = run[0].role is Role.INSTRUCTION and (
            in_list or bool(INTRODUCES_LIST.search(run[-1].text))
        )
        before = run


def _is_instruction(run: list[Line], before: list[Line], *, styled: bool) -> bool:
    text = _text(run)
    if ANSWERED.search(text):
        return False
    if is_request(text) or (QUESTION.match(text) and _only_asks(text)):
        return True
    if styled and TO_THE_AUTHOR.search(text):
        return True
    after = before[-1].role if before else None
    if ORDERS.match(_with_verb_mended(text)) and text[:1].isupper():
        opens_section = after in (Role.HEADING, Role.INSTRUCTION) and not run[0].is_bullet
        return styled or opens_section
    if after is not Role.INSTRUCTION:
        return False
    # A sentence that happens to start a line, or a page, is still part of the same request.
    last = before[-1]
    broken_by_page = last.page is not run[0].page and not last.ends_sentence and last.is_full
    return broken_by_page or (
        styled and continues(last, run[0]) and last.box.x1 > last.margin - 0.05
    )


def _only_asks(text: str) -> bool:
    after = text.partition("?")[2].strip()
    return not after or bool(QUESTION.match(after) or ORDERS.match(after) or ASKS.match(after))


def _runs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Lines up to a change of style or a sentence that ends a line: an answer starts at either."""
    run: list[Line] = []
    for line in lines:
        if run:
            last = run[-1]
            restyled = (last.style.italic, last.style.color) != (
                line.style.italic,
                line.style.color,
            )
            ended = last.ends_sentence and not line.text[0].islower()
            if (
                last.role
                or line.role
                or ended
                or (restyled and not line.ocr)
                or not continues(last, line)
            ):
                yield run
                run = []
        run.append(line)
    if run:
        yield run


def _text(run: Sequence[Line]) -> str:
    text = " ".join(line.text for line in run)
    bullet = BULLET.match(text)
    return text[bullet.end() :] if bullet else text
