"""Whether a value in a sentence belongs to a field, or to something that stands near it."""

import re

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.extraction.passages import CELL_BREAK, Passage
from reviews.pipeline.extraction.vocabulary import Term, Vocabulary
from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.numbers import NUMBER
from reviews.pipeline.parsing.patterns import any_case, word_set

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
    "chosen selected applied used adopted proposed here average years year first both exactly"
)
STRANGERS_IN_A_LINK = 2  # Other words allowed there: "for this *reforestation* project is".
LONGEST_LINK = 14  # Words, names included.
_BREAKS = re.compile(
    r";|\b(?:while|when|whereas|but|includ\w+|exclud\w+|contain\w*|of which)\b", re.I
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# "During the crediting period, ..." says when, and is not the subject of what follows.
_ADVERBIAL = re.compile(
    r"\b(?:during|throughout|over|within|in|inside|outside|across|around|near|after|before|since|"
    r"until|to|from|(?:end|%|part|portion|rest|half|most|years?|months?|days) of) "
    r"(?:the |this |its |each )?(?:\w+ )?$",
    re.IGNORECASE,
)
_ALL_THE_LAND = any_case(r"(?:^|\| )(?:(?:the|total|number|of|land|area|hectares|acres) )+$")
_SIZE = any_case(
    r"\b(?:areas?|size|extent|extension|surface|land|hectares|boundary|correspond\w*|measur\w+|"
    r"occup\w+|spread\w*|across|encompass\w*|comprise\w*|consist\w*|actual|\w+ly|\w+ed(?= is))\b"
)
_OF_SOMETHING = any_case(
    r"(?<!size)(?<!area)(?<!extent)(?<!surface)(?<!total)(?<!extension) of (?:the |this )?$"
)
_APPOSITION = re.compile(r"\s*(?:of|[(,:|])?\s*(?:about|approximately|from)?\s*", re.IGNORECASE)
# Each of these three is what can stand between a value and a label that follows it.
_ATTRIBUTIVE = (
    r"[\s)]*(?:(?:long|fixed|renewable|initial|total|project|annual|risk|non-permanence|yield) )"
    r"{0,2}"
)
_NAMED_AFTERWARDS = (
    r"[\s,]*(?:(?:which |this |and )?(?:is|was|as|marks|being)(?: taken as)? |\()(?:the )?"
)
_GOES_TO = r"[^,;|%]{0,90}?\b(?:to|into|in|as|for|towards?) (?:[\w-]+ ){0,4}"
_LABEL_AFTER = {
    FieldType.PERCENTAGE: any_case(f"{_NAMED_AFTERWARDS}|{_GOES_TO}"),
    FieldType.AREA: any_case(
        rf"{_NAMED_AFTERWARDS}|[\s)]*(?:\([^()]*\) |of (?:\w+ ){{1,3}})?"
        r"(?:(?:are|is|will be|have been|forms?|makes? up|constitutes?) |\()(?:the )?"
    ),
    FieldType.VERSION: any_case(r" of (?:the |this )?(?:[\w&-]+ ){0,12}"),
}
_AND = any_case(r" ?(?:and|&|/) ?(?:the )?")
_ITS_OWN_VALUE = re.compile(r"\s*(?:\([^()]*\))?[:|]|\s*\d")

# By type: what stands before a value that measures something else, and what stands after one.
_OTHER_BEFORE = {
    FieldType.YEARS: any_case(
        r"\b(?:every|each|within|past|previous|preceding|rolling|another|after|extended by|plus|"
        r"(?:in|during) (?:the|its) (?:first|last)|(?:further|additional|second|subsequent)|"
        r"renew(?:ed|able|al)\b(?! credit)[^.;]{0,50}\b(?:for|to|of)(?: a| an)?)\s*$|"
        r"\brenew(?:ed|able|als?)\b(?! credit)[^.;]{0,50}\b(?:total\w*|max\w*\.?|up to)"
        r"(?: \w+){0,2}[\s:]*$|\d ?[x×] ?\d+(?: years)? ?= ?$|"
        r"(?<!crediting )\b(?:periods|intervals|phases|cycles) of $|\bend of (?:\w+ ){1,5}\($|\+ ?$"
    ),
    FieldType.DATE: any_case(
        r"\b(?:(?:end(?:s|ed|ing)?|expir\w+|ceas\w+|finish\w*)(?: date)?(?: on| in| is)?|"
        r"years to|until|till|through|before|prior to|after|by)[\s:|]*$|"
        r"\d,? ?(?:to|[-–—]+)\s*$|[-/. ]\d\d(?:\d\d)? \| $|"
        r"\bend of (?:\w+ ){1,5}\(?$|\b(?:ends|expires|ceases) \w+ years\b[^,;]*$"
    ),
    FieldType.PERCENTAGE: any_case(r"\bof which\b[^.;]*\b(?:releas|return)[^.;]*$"),
    FieldType.AREA: any_case(
        r"\b(?:per|each|every|excluding|averag\w+(?: \w+){0,2}|"
        r"(?:ha|hectares|acres) (?:out )?of (?:an?|the))\s*$"
    ),
}
_OTHER_AFTER = {
    FieldType.YEARS: any_case(
        r"\s*(?:\w+ly )?(?:after|before|prior|preceding|following|ago|later|earlier|old|of age|"
        r"intervals?|cycles?|renewals?|extensions?)\b"
    ),
    FieldType.PERCENTAGE: any_case(
        r"\s*(?:owned|(?:is|are|will be) (?:released|returned)|of (?:the |this |that )?(?:\w+ )?"
        r"(?:buffer|pool|area|land|fields|farm|arable|pasture|holding)|"
        r"(?:of \w+ \w+ )?as (?:\w+ ){1,2}(?:fee|commission))\b"
    ),
    FieldType.AREA: any_case(
        r"\s*(?:(?:per|each|a year|of (?:the )?(?:project zone|leakage|reference))\b|/)"
    ),
}
_BEGINS_LATE = any_case(
    r"\bnot\b[^.;]*\buntil $|\b(?:moved|postponed|changed|delayed)\b.*(?:to|until) $"
)
_ONCE_CREDITING_ENDS = any_case(
    r"\s*(?:after|following|beyond) (?:[\w-]+ ){0,6}(?:credit|issuance|vintage)"
)
_FURTHER = any_case(r"(?:\b(?:further|additional|another|subsequent|plus) |\+ ?)$")
_ADDS_A_PERIOD = any_case(r"renew|exten[ds]|permanence|follow")
_A_PART = any_case(r"\b(?:first|last|initial|final|remaining|next) $")
_TIMES = any_case(r"\d ?[x×*] ?$")
MOST_PERIODS = 3  # In "7 x 3 years", the smaller figure counts the periods.
_IN_ALL = any_case(r" (?:in all|in total|altogether|overall)\b")
_SAYS_VERSION = any_case(r"\b(?:version|revision|release|edition|draft|ver|rev|v)\b")
_FIGURE = any_case(NUMBER)
_OF_A_PERIOD = any_case(
    r"\b(?:periods?|term|duration|length|project|runs?|lasts?|chose\w*|agreed|offer\w*|sought|"
    r"carbon|practices|obligation|bound|will|shall|sign\w*|commit\w*|permanence|eligible|"
    r"requir\w+|we|our)\b"
)
_ON_TOPIC = {
    "crediting_period_years": _OF_A_PERIOD,
    "permanence_period_years": _OF_A_PERIOD,
    "buffer_pool_percentage": any_case(
        r"\b(?:credits?|V[CE][UR]s|units|removals|reductions|pools?|share|rate|rating|risk|score|"
        r"vintages?|reversals?|project|agreed|offer\w*|requir\w+|we|our)\b"
    ),
    "crediting_start_date": any_case(r"\b(?:from|start\w*|beg[iau]n\w*|commenc\w+|opens?|first)\b"),
}
LOOK_BACK = 90  # Characters before a value that can change what it measures.


def measures_something_else(field: FieldSpec, passage: Passage, mention: Mention) -> bool:
    """As in 'every five years', 'until 31 May 2030' and '50% of the pool'."""
    before, after = passage.text[: mention.start][-LOOK_BACK:], passage.text[mention.end :]
    if field.type is FieldType.VERSION:  # Or else it is the number of a section.
        row_label = passage.text.partition(CELL_BREAK)[0] if passage.is_form_row else ""
        above = passage.label_above(mention.start), passage.column_heading(mention.start)
        return not _SAYS_VERSION.search(" ".join([*before.split()[-3:], row_label, *above]))
    if field.name == "permanence_period_years" and (
        _ONCE_CREDITING_ENDS.match(after) or _FURTHER.search(before)
    ):
        return False  # To come after crediting is what permanence does.
    if field.type is FieldType.YEARS and _IN_ALL.match(after):
        return _ADDS_A_PERIOD.search(before) is not None and re.search(r"year", before) is not None
    if field.type is FieldType.YEARS and (
        (_A_PART.search(before) and after.startswith(" of "))
        or (_TIMES.search(before) and float(mention.value or 0) <= MOST_PERIODS)
    ):
        return True
    if field.type is FieldType.DATE and _BEGINS_LATE.search(before):
        return False
    preceding, following = _OTHER_BEFORE.get(field.type), _OTHER_AFTER.get(field.type)
    return bool((preceding and preceding.search(before)) or (following and following.match(after)))


def labelled(
    field: FieldSpec, words: Vocabulary, passage: Passage, mention: Mention
) -> bool | None:
    """True if the field's label governs the value, False if a rival's does, None if neither."""
    text = passage.text
    terms = words.terms(text)
    if (
        field.type is FieldType.VERSION
        and _SAYS_VERSION.search(passage.column_heading(mention.start))
        and is_label(words, text.partition(CELL_BREAK)[0])
    ):
        return True  # In a list of documents, a row's first cell says what kind each is.
    preceding = next((term for term in reversed(terms) if term.end <= mention.start), None)
    following = next((term for term in terms if term.start >= mention.end), None)
    # In a run of "label: value label: value", the next label belongs to the next value.
    if following and _ITS_OWN_VALUE.match(text, following.end):
        following = None
    gap = text[mention.end : following.start] if following else ""
    if following and re.fullmatch(_ATTRIBUTIVE, gap, re.IGNORECASE):
        return following.own
    reaches = _LABEL_AFTER.get(field.type) or any_case(_NAMED_AFTERWARDS)
    if following and field.type is FieldType.VERSION and re.fullmatch(r" of (?:the )?", gap):
        return following.own
    if preceding and _is_own(preceding, terms, text) and _links(field, text, preceding, mention):
        return True
    if following and following.own and reaches.fullmatch(gap):
        return True
    if preceding and not preceding.own and _same_clause(text[preceding.end : mention.start]):
        return False
    return True if is_label(words, passage.label_above(mention.start)) else None


def is_an_aside(field: FieldSpec, words: Vocabulary, passage: Passage, mention: Mention) -> bool:
    """Whether a sentence in the field's own section has a subject of its own, and no other tie."""
    on_topic = _ON_TOPIC.get(field.name)
    if not on_topic or (mention.computed and field.type is not FieldType.DATE):
        return False
    text = passage.text
    if field.type is FieldType.DATE:
        text = text[: mention.start]
    if on_topic.search(text) or words.verbs.search(text) or words.names(text):
        return False
    return _strangers(_FIGURE.split(text)[0].lower()) > 1


def may_be_a_part(words: Vocabulary, passage: Passage, mention: Mention) -> bool:
    """Whether a sentence names the area only to tell what lies in it, or what befell it."""
    text = passage.text
    if re.search(r"\byear", passage.column_heading(0), re.IGNORECASE):
        return True  # What is lost, or planted, year by year.
    label = next((t for t in reversed(words.terms(text)) if t.end <= mention.start), None)
    if not label or not label.own:
        return False
    gap = _ASIDE.sub(" ", text[label.end : mention.start])
    if _OF_SOMETHING.search(text, 0, label.start) and not _APPOSITION.fullmatch(gap):
        return True
    holds = re.search(r"\bha(?:s|d|ve)(?: \w+)? $", gap) and text.startswith(" of ", mention.end)
    if holds or re.search(r"\bwould\b|\bby $", gap):
        return True
    return not re.search(r"\b(?:at|as|to) $", gap) and _strangers(_SIZE.sub("", gap)) > 0


def is_label(words: Vocabulary, text: str) -> bool:
    """Whether the text is the field's label and little else, as a column heading is."""
    terms = words.terms(text)
    if not terms or not all(term.own for term in terms):
        return False
    rest = _ASIDE.sub("", text[: terms[0].start] + " " + text[terms[-1].end :])
    return not re.search(r"\d{2}|\||[a-z]\.$", rest) and _strangers(rest.lower()) <= 1


def _is_own(term: Term, terms: list[Term], text: str) -> bool:
    """Two labels joined by "and" share their value."""
    return term.own or any(
        other.own and _AND.fullmatch(text, other.end, term.start) for other in terms
    )


def _links(field: FieldSpec, text: str, label: Term, mention: Mention) -> bool:
    gap = _ASIDE.sub(" ", text[label.end : mention.start])
    gap = re.sub(r"^, [^,]+,(?= (?:is|has|covers|comprises|totals)\b)", "", gap)
    if adverbial := _ADVERBIAL.search(text[: label.start]):
        announces = re.search(r"(?:[:|]|\bis)\s*$", gap)
        if field.type is FieldType.AREA:  # "Ponds in the project area: 12 ha" is of the ponds.
            if not (announces and _ALL_THE_LAND.search(text, 0, adverbial.start())):
                return gap.strip() == "of"
        elif not announces:
            return _APPOSITION.fullmatch(gap) is not None
    if _BREAKS.search(gap) or len(gap.split()) > LONGEST_LINK or gap.count("|") > 2:
        return False
    if gap.rstrip().endswith(",") and _strangers(gap):  # The label's clause has ended.
        return False
    if gap.strip("), ") == "and":  # The next item of a list.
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
