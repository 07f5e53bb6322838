"""The words by which documents speak of each field."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec

_CREDITING = (
    r"crediting (?:term period|periods?|terms?|duration|years)|"
    r"(?:credit|issuance|GHG accounting) period|^crediting(?= ?[|:])|(?<=years )of crediting"
)
_PERMANENCE = (
    r"permanence (?:periods?|obligation|commitment|term|duration|requirement)|"
    r"(?:period |(?<=years ))of permanence|^permanence(?= ?[|:])"
)
_BEGINS = r"(?:start(?:s|ed)?|beg[ia]ns?|begun|commence[sd]?|launched|initiated)"
_OTHER_EVENTS = (
    r"sampl\w+|monitoring|reporting|verification|validation|lease|tenancy|contract|agreement|"
    r"construction|permanence|signed|submitted|issued?|registered|instances?|baseline|licen[cs]e|"
    r"written|published"
)
_OTHER_PERIODS = (
    r"(?:monitoring|reporting|verification|baseline|reference|historical|rotation|notice) "
    r"(?:period|round|interval)s?|life(?:time| ?span)?|operate|longevity|lease|tenancy|"
    r"contract|rotation|average|records|history|(?:harvest|thin)\w* at|"
    r"(?:total|combined|overall) (?:commitment|obligation|term)"
)
FALL = (
    r"(?:f[ae]ll(?:s|en)?|drop(?:s|ped)?|declined?|decreased?|reduc(?:ed|tions?)|down|lower|"
    r"loss(?:es)?|lost|shortfall|below|less|shr[au]nk|slump(?:ed)?|dip(?:ped)?|cut|"
    r"halved)"
)
HARVEST = r"(?:yields?|production|output|harvests?|tonnage)"
_TENDS_LAND = (
    r"(?:(?:re|af)forest(?:s|ed|ing|ation of)?|(?:restor|conserv)(?:es?|ed|ing|ation of)|"
    r"protect(?:s|ing|ion of)?|plant(?:ed|ing)|(?:to|will) (?:plant|establish))"
)
_COVERS = r"(?:covers?|comprises?|encompass(?:es)?|spans?|extends?)"
_LAND_COVER = r"(?:forest|wood|crop|grass|pasture|range|farm|plantation|mangrove|peat|wetl|conserv)"


@dataclass(frozen=True, slots=True)
class _Words:
    labels: str  # Name the field, wherever they stand.
    stand_ins: str = ""  # Name something that is the field, if the document never names that.
    headings: str = ""  # Further titles of the section that is meant to state it.
    rivals: str = ""  # Name something else that takes the same type of value.
    hints: str = ""  # Make a value in their sentence worth a look, if nothing better is found.
    verbs: str = ""  # In the field's own section, they tie a value in their sentence to it.


_BUILT_IN = {
    "project_start_date": _Words(
        labels=r"project(?:['’]s)?(?: activity)? "
        r"(?:start(?:ing)?|commencement|initiation)(?: date)?|"
        r"(?:start(?:ing)?|commencement) date(?: (?:of|for) (?:the |this )?project(?: activity)?)?|"
        r"date of commencement|start of the project|"
        rf"project(?: activit(?:y|ies))?(?: \w+ly| was| will| has)? {_BEGINS}",
        rivals=rf"crediting(?: period| term)?(?: start(?:ing)?(?: date)?)?|"
        rf"(?:{_OTHER_EVENTS})(?: period)?(?: start(?:ing)?(?: date)?| commencement date)?|"
        rf"start(?:ing)? date (?:of|as per|under) (?:the )?(?:\w+ )?"
        rf"(?:crediting|CDM|{_OTHER_EVENTS})",
        hints=rf"\b(?:activities|planting|implementation|operations?) (?:\w+ly )?{_BEGINS}\b",
        verbs=r"(?:project|it|work)\b[^,.;]{0,40}\b(?:under ?way|beg[iau]n|start\w*|commenc\w+)|"
        rf"delayed|postponed|revised|actual\w*|in fact|(?:and|but) {_BEGINS}",
    ),
    "crediting_start_date": _Words(
        labels=rf"(?:{_CREDITING})(?: start(?:ing)?(?: date)?)?|"
        rf"crediting (?:{_BEGINS}|runs|opens)(?: date)?|"
        r"(?:first day|start(?: date)?|beginning) of crediting(?! (?:period|term))",
        rivals=rf"project start(?:ing)?(?: date)?|{_OTHER_EVENTS}",
    ),
    "crediting_period_years": _Words(
        labels=rf"{_CREDITING}|credited (?:for|over)|"
        r"(?:credits|certificates|VCUs) (?:will be|are) (?:issued|claimed|generated) (?:for|over)",
        rivals=rf"{_PERMANENCE}|{_OTHER_PERIODS}|agreement|baseline|"
        r"verified|CDM(?: \w+){0,2} crediting period",
        stand_ins=r"project (?:term|duration|length|period)|duration of the project|"
        r"quantification period",
        verbs=r"credit\w*",
    ),
    "permanence_period_years": _Words(
        labels=_PERMANENCE,
        headings=r"^permanence$",
        rivals=rf"{_CREDITING}|{_OTHER_PERIODS}",
        hints=r"permanence|(?:carbon|stocks?) will be (?:kept|maintained|stored|retained)",
        verbs=r"commit\w*|maintain\w*|kept|keep|retain\w*|undert\w+|guarantee\w*",
    ),
    "leakage_percentage": _Words(
        labels=rf"leakage(?: (?:rate|factor|deduction|discount|percentage|emissions))?|"
        rf"{HARVEST}(?: [a-z]+){{0,5}}? {FALL}|{FALL} (?:in|of)(?: [a-z]+){{0,3}}? {HARVEST}|"
        rf"(?:lower|less|smaller|lighter|poorer) {HARVEST}",
        rivals=r"buffer|uncertainty|confidence|r[io]sen?|increased?|higher|improved|grew|moisture|"
        r"(?:fertili[sz]er|nitrogen|diesel|fuel|pesticide) (?:use|rates?|inputs?|applications?)",
        verbs=rf"{HARVEST}|displac\w+|{FALL}",
    ),
    "buffer_pool_percentage": _Words(
        labels=r"buffer(?: (?:pool|account|reserve))?s?(?: (?:contribution|allocation|deduction|"
        r"percentage|rate|share|withholding|credits)s?)?|(?:non-?\s?permanence|overall) risk"
        r"(?: (?:rating|score|deduction))?|risk (?:rating|score|reserve)|reversal (?:pool|reserve)|"
        r"non-?permanence (?:discount|deduction)|risk of non-?permanence",
        stand_ins=r"risk (?:factor|discount|deduction)",
        rivals=r"leakage|uncertainty|confidence|releas\w+|returned|fees?|commission|slopes?|"
        r"buffer (?:strip|zone|area)s?|(?:riparian|field) buffers?|"
        r"(?:internal|external|natural) risks?",
        hints=r"\b(?:aside|withh[eo]ld|h[eo]lds? back)\b.*\b(?:credits|issuance|reversal|risk)|"
        r"\b(?:credits|VCUs)\b.*\b(?:aside|withheld)\b|\brisk\b.*\boverall (?:rating|score)",
        verbs=r"contribut\w+|aside|withh[eo]ld\w*|h[eo]lds? back|retain\w*|deduct\w*|deposit\w*|"
        r"allocat\w+|reserv\w+|issuance",
    ),
    "area_hectares": _Words(
        labels=r"(?<!eligible )(?:(?:total|gross) )?project(?:['’]s)? (?:total |accounting )?"
        r"(?:area|acreage|size|site|extent)|"
        r"(?:area|size|extent) of (?:land in )?(?:the |this )?project(?: area)?|"
        rf"project(?: \w+ly| will)? {_COVERS}|(?<=project activity )covers(?: a total area)?|"
        r"(?:entered|enrolled|included) in(?:to)? (?:the|this) project|(?:gross|enrolled) area",
        stand_ins=r"(?<!non-)(?:total|eligible|net|planting|planted|farm|holding)"
        r"(?: land| planting)? (?:area|size)|"
        rf"(?:project|activity)(?: [a-z]+){{0,2}} {_TENDS_LAND}|"
        r"project(?: activit\w+)?(?: will| is| are| be| being)* (?:takes? place|implemented|"
        r"located|developed|carried out) (?:on|across|over|in(?= \d| an area))(?: an area)?|"
        rf"(?:instances?|PAIs?)(?: \w+ly| will)? (?:{_COVERS}|includes?)(?: .{{1,40}} total of)?|"
        r"area (?:of|under) (?:the |this )?(?:\w+ ){0,3}instances?|"
        r"boundary (?:encloses|covers)|^(?:hectares|acres) enrolled|"
        r"^area(?=\s*[:|(\[])|(?:area|size|extent) of (?:the |this )?(?:farm|holding|property)|"
        r"(?:farm|holding|land) (?:covers|comprises|extends|extending)",
        headings=r"project size",
        rivals=r"sampled|reference (?:area|region)|leakage|project zone|buffer|excluded|woodland|"
        r"habitat|plots?|strat(?:um|a)|per|annual\w*|reservoir|catchment|flooded|submerge\w*|"
        r"(?:district|province|state|county|country|park|basin)(?: has| covers| spans|,? with)"
        r"(?: an?)?(?: total area)?|grouped project area|total area (?:owned|managed)",
        hints=r"\bproject\b.{0,60}\b(?:cover|compris|encompass|span|enrol|area of|total of)|"
        rf"\b(?:{_TENDS_LAND}|comprises|enrolled)\b|^total\b|"
        rf"\b(?:project|instance)\b.{{0,90}}\b(?:ha|hectares?|acres?)\b.{{0,30}}{_LAND_COVER}",
    ),
    "methodology_version": _Words(
        labels=r"methodology",
        rivals=r"credit class|standard|program(?:me)?|guide|template|document|tools?|module|"
        r"calculator|software|definitions|methodology requirements",
    ),
}
_UNIT_IN_NAME = re.compile(r" (?:years|percentage|percent|pct|hectares|ha|cm|mm|kg|tonnes)$")
WORDS_BEFORE_SUBJECT = 6  # As in "Duration of the project activity and crediting period".
_SAYS_WHEN = re.compile(r"\b(?:prior to|before|after|since|during|over|at) (?:the )?$", re.I)
_NOTHING = r"(?!)"


class Term(NamedTuple):
    start: int
    end: int
    own: bool  # The field's label, and not a rival's.


@dataclass(frozen=True, slots=True)
class Vocabulary:
    labels: re.Pattern[str]
    headings: re.Pattern[str]
    rivals: re.Pattern[str]
    hints: re.Pattern[str]
    verbs: re.Pattern[str]

    def terms(self, text: str) -> list[Term]:
        """The labels and rivals in the text, in order. Of two that overlap, the longer."""
        found = [Term(*match.span(), own=True) for match in self.labels.finditer(text)]
        found += [Term(*match.span(), own=False) for match in self.rivals.finditer(text)]
        kept: list[Term] = []
        for term in sorted(found, key=lambda term: term.start - term.end):
            if not any(term.start < other.end and other.start < term.end for other in kept):
                kept.append(term)
        return sorted(kept)

    def names(self, text: str) -> bool:
        return any(term.own for term in self.terms(text))

    def heads(self, heading: str) -> bool:
        """Whether a section with this title is meant to state the field."""
        if self.headings.search(heading):
            return True
        # A title that mentions the field late, or only to say when, is about something else.
        openings = [heading[: term.start] for term in self.terms(heading) if term.own]
        return any(
            len(opening.split()) <= WORDS_BEFORE_SUBJECT and not _SAYS_WHEN.search(opening)
            for opening in openings
        )


def has_stand_ins(field: FieldSpec) -> bool:
    return field.name in _BUILT_IN and bool(_BUILT_IN[field.name].stand_ins)


def vocabulary_of(field: FieldSpec, *, stand_ins: bool = False) -> Vocabulary:
    return _vocabulary(field.name, tuple(field.labels), stand_ins)


@lru_cache(maxsize=256)
def _vocabulary(name: str, labels: tuple[str, ...], stand_ins: bool) -> Vocabulary:
    words = _BUILT_IN.get(name, _Words(labels=""))
    if words.labels:
        own = set(labels) - set(BUILT_IN_FIELDS[name].labels)  # Its pattern covers those.
    else:
        own = {*labels, _UNIT_IN_NAME.sub("", name.replace("_", " "))}
    longest_first = sorted(filter(str.strip, own), key=len, reverse=True)
    spelt = [r"[\s-]+".join(map(re.escape, label.split())) + "s?" for label in longest_first]
    return Vocabulary(
        labels=_whole_words(
            "|".join(filter(None, [words.labels, *spelt, words.stand_ins * stand_ins]))
        ),
        headings=_whole_words(words.headings),
        rivals=_whole_words(words.rivals),
        hints=re.compile(words.hints or _NOTHING, re.IGNORECASE),
        verbs=_whole_words(words.verbs),
    )


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern or _NOTHING})(?![^\W\d])", re.IGNORECASE)
