"""Whether a value in a sentence belongs to a field, or to something that stands near it."""

import re

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.vocabulary import Vocabulary
from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.patterns import word_set

# Words that can stand between a label and its value and change nothing.
_LINKS = word_set(
    "a an the this that its our of for on at in to from by as is are was were be been being will "
    "shall would has have had which it project projects s activity total totals totalling "
    "totaling overall about around approximately approx roughly some only just nearly almost over "
    "under up least most more less than no not minimum maximum set fixed stated estimated "
    "calculated measured assessed expected determined equal equals amounts amount comes lasts "
    "last runs run spans span covers cover covering comprises comprising consists encompasses "
    "extends starts start starting started begins begin beginning began commences commencing "
    "commenced date period length duration value version v number between and now therefore "
    "chosen selected applied used adopted proposed here average years year first"
)
STRANGERS_IN_A_LINK = 2  # Other words allowed there: "for this *reforestation* project is".
LONGEST_LINK = 14  # Words, names included.
_BREAKS = re.compile(r";|\b(?:while|whereas|but|includ\w+|exclud\w+|contain\w*|of which)\b", re.I)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# "During the crediting period, ..." says when, and is not the subject of what follows.
_ADVERBIAL = re.compile(
    r"\b(?:during|throughout|over|within|in|inside|outside|across|around|near|after|before|since|"
    r"until|to|from|(?:end|%|part|portion|rest|half|most) of) (?:the |this |its |each )?(?:\w+ )?$",
    re.IGNORECASE,
)
_APPOSITION = re.compile(r"\s*(?:of|[(,:|])?\s*(?:about|approximately|from)?\s*", re.IGNORECASE)
_ATTRIBUTIVE = (
    r"[\s)]*(?:(?:long|fixed|renewable|initial|total|project|annual|risk|yield|VCS|AFOLU) ){0,2}"
)
_NAMED_AFTERWARDS = (
    r"[\s,(]*(?:which |this |and )?(?:is|was|as|marks|being|\()(?: taken as)? ?(?:the )?"
)
_GOES_TO = r"(?:[^,;|%\d]|\d(?!\d*\s?%)){0,90}?\b(?:to|into|in|as|for|towards?) (?:[\w-]+ ){0,4}"
_LABEL_AFTER = {
    FieldType.PERCENTAGE: re.compile(
        f"{_ATTRIBUTIVE}|{_NAMED_AFTERWARDS}|{_GOES_TO}", re.IGNORECASE
    ),
    FieldType.DATE: re.compile(_NAMED_AFTERWARDS, re.IGNORECASE),
    FieldType.VERSION: re.compile(r" of (?:the |this )?(?:[\w&-]+ ){0,12}", re.IGNORECASE),
}
_LABEL_AFTER_ANY = re.compile(f"{_ATTRIBUTIVE}|{_NAMED_AFTERWARDS}", re.IGNORECASE)

# By type: what stands before, or after, a value that measures something else.
_NOT_AFTER = {
    FieldType.YEARS: r"every|each|within|past|previous|preceding|rolling|another|renew\w* (?:\w+ )?for(?: a| an)?(?: further| additional)?|"
    r"(?:in|for|during) (?:the|its) (?:first|last)|after|extended by",
    FieldType.DATE: r"(?:end(?:s|ed|ing)?|expir\w+|ceas\w+|finish\w*)(?: date)?(?: on| in| is)?|until|"
    r"till|through|before|prior to|after|by|\d ?(?:to|[-–—]+)",
    FieldType.AREA: r"per|each|every",
}
_NOT_BEFORE = {
    FieldType.YEARS: r"(?:\w+ly )?(?:after|before|prior|preceding|following|ago|later|earlier|old|"
    r"of age|intervals?|cycles?|renewals?|extensions?)\b",
    FieldType.PERCENTAGE: r"(?:owned|of (?:the |this |that )?(?:\w+ )?(?:buffer|pool|area|land|fields|farm)\b)",
    FieldType.AREA: r"(?:per|each|a year|/)",
}
_ONCE_CREDITING_ENDS = re.compile(r"\s*(?:after|following|beyond) (?:\w+ ){0,4}credit", re.I)


def measures_something_else(field: FieldSpec, passage: Passage, mention: Mention) -> bool:
    """As in 'every five years', 'until 31 May 2030' and '50% of the pool'."""
    before, after = passage.text[: mention.start], passage.text[mention.end :]
    if field.name == "permanence_period_years" and _ONCE_CREDITING_ENDS.match(after):
        return False
    if field.type is FieldType.VERSION:
        near = before[-25:] + " " + passage.label_above(mention.start)
        return not re.search(
            r"\b(?:version|revision|ver|rev|v)\b|\bv ?$", near.rstrip(), re.IGNORECASE
        )
    if field.type is FieldType.DATE and re.search(r"\bend of (?:\w+ ){1,5}\(?$", before):
        return True
    preceding, following = _NOT_AFTER.get(field.type), _NOT_BEFORE.get(field.type)
    return bool(
        (
            preceding
            and re.search(rf"(?:\b|(?=\d))(?:{preceding})[\s:|]*$", before[-60:], re.IGNORECASE)
        )
        or (following and re.match(rf"\s*(?:{following})", after, re.IGNORECASE))
    )


def labelled(
    field: FieldSpec, words: Vocabulary, passage: Passage, mention: Mention
) -> bool | None:
    """True if the field's label governs the value, False if a rival's does, None if neither."""
    text = passage.text
    terms = words.terms(text)
    following = next((term for term in terms if term[0] >= mention.end), None)
    preceding = next((term for term in reversed(terms) if term[1] <= mention.start), None)
    if following and re.fullmatch(_ATTRIBUTIVE, text[mention.end : following[0]], re.IGNORECASE):
        # In a run of "label value label value", the next label belongs to the next value.
        if not re.match(r"\s*(?:\([^()]*\))?[:|]|\s*\d", text[following[1] :]):
            return following[2]
    if preceding and preceding[2] and _links(field, text, preceding, mention):
        return True
    pattern = _LABEL_AFTER.get(field.type, _LABEL_AFTER_ANY)
    if following and following[2] and pattern.fullmatch(text, mention.end, following[0]):
        if text[mention.end : following[0]].strip():
            return True
    if preceding and not preceding[2] and _same_clause(text[preceding[1] : mention.start]):
        return False
    return True if is_label(words, passage.label_above(mention.start)) else None


def is_label(words: Vocabulary, text: str) -> bool:
    """Whether the text is the field's label and little else, as a column heading is."""
    terms = words.terms(text)
    if not terms or not all(own for _, _, own in terms):
        return False
    rest = _ASIDE.sub("", text[: terms[0][0]] + " " + text[terms[-1][1] :])
    return not re.search(r"\d{2}|[a-z]\.$", rest) and _strangers(rest.lower()) <= 1


def _links(field: FieldSpec, text: str, label: tuple[int, int, bool], mention: Mention) -> bool:
    gap = _ASIDE.sub(" ", text[label[1] : mention.start])
    if _ADVERBIAL.search(text[: label[0]]) and not re.search(r"[:|]\s*$|\bis\s*$", gap):
        return (field.type is not FieldType.AREA and _APPOSITION.fullmatch(gap) is not None) or (
            field.type is FieldType.AREA and gap.strip() == "of"
        )  # fmt: skip
    if _BREAKS.search(gap) or len(gap.split()) > LONGEST_LINK or gap.count("|") > 2:
        return False
    last = re.search(r"([^\W\d]+)\s*$", gap)
    if last and last[1].lower() not in _LINKS:
        return False
    return _strangers(gap) <= STRANGERS_IN_A_LINK


def _strangers(text: str) -> int:
    """How many words say something of their own. Names, being capitalised, do not."""
    return sum(word.islower() and word not in _LINKS for word in re.findall(r"[^\W\d]+", text))


def _same_clause(gap: str) -> bool:
    return (
        not re.search(r"[;,] (?!\d)|\b(?:but|while|whereas)\b", gap)
        and len(gap.split()) <= LONGEST_LINK
    )
