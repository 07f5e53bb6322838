"""Decides where a document answers a requirement, and gathers the verdicts on what it says."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from checklists.spec.checklist import ValidationType
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.engines.base import Mapping, Source
from reviews.pipeline.engines.local.judge import judge, shows_it_is_met
from reviews.pipeline.engines.local.objections import admissions, objections
from reviews.pipeline.engines.local.passages import Part, Passage
from reviews.pipeline.engines.local.query import Query
from reviews.pipeline.engines.local.search import Hit, Place, Search
from reviews.pipeline.engines.local.verdict import CERTAIN, DOUBTFUL, LIKELY, SURE, WEAK, Verdict
from reviews.pipeline.engines.local.words import shares
from reviews.pipeline.evidence import Evidence, Stance

RIGHT_PLACE = 0.53  # The score at which a plan's section is the one meant to answer.
SURE_PLACE = 0.62  # Below this, it may be a section on a neighbouring subject.
PLAIN_PLACE = 0.8  # From this on, its heading all but names the requirement.
RIGHT_PLACE_FOR_VALUE = 0.68  # A value is found wherever it stands, so a guess is not needed.
# Other documents follow no template of the registry's, so their headings must leave no doubt.
RIGHT_PLACE_ELSEWHERE = 0.72
SECOND_PLACE = 0.85  # A section with this share of the best score is supplementary.
TIE = 0.02  # Sections that score this nearly alike are both meant to answer.
BEARS_ON = 0.55  # Closeness at which a passage alone maps its document.
SOME_WORDS = 0.3  # It comes that close only with this share of the words that are looked for.
MAY_ANSWER = 0.42  # Closeness at which a passage of the plan is worth weighing.
WORTH_SHOWING = 0.33  # And at which a person should see it before the plan is called silent.
NEIGHBOURS = 3  # Passages on each side of it that could take back what it says.
LOOSE_PASSAGES = 3  # How many such passages are weighed.
# In these the proponent speaks of the project, so what they admit anywhere counts.
OWN_ACCOUNTS = (
    DocumentKind.PROJECT_PLAN,
    DocumentKind.BASELINE_REPORT,
    DocumentKind.MONITORING_REPORT,
)


def right_places(source: Source, search: Search, query: Query) -> list[Place]:
    """The part that is meant to answer, and at most one more beside it."""
    floor = RIGHT_PLACE_FOR_VALUE if query.requirement.fields else RIGHT_PLACE
    if source.kind is not DocumentKind.PROJECT_PLAN:
        floor = RIGHT_PLACE_ELSEWHERE
    places = [place for place in search.places(query) if place.score >= floor]
    others = [
        other
        for other in places[1:]
        if other.score >= SECOND_PLACE * places[0].score
        and other.part not in places[0].part.lineage()
        and places[0].part not in other.part.lineage()
    ]
    return places[:1] + others[:1]


def loose_hits(source: Source, search: Search, query: Query) -> list[Hit]:
    """Passages that bear on the requirement, in whatever section they stand."""
    passages = search.document.passages
    if source.kind is DocumentKind.PROJECT_PLAN:
        shortlist = search.shortlist([*query.wanted, *query.criteria.mentions], passages)
        floor = WORTH_SHOWING
    else:
        shortlist = [
            passage
            for passage in search.shortlist(query.wanted, passages, LOOSE_PASSAGES)
            if any(shares(passage.text, text)[0] >= SOME_WORDS for text in query.wanted)
        ]
        floor = BEARS_ON
    hits = search.hits(query.wanted, [passage for passage in shortlist if passage.stands_alone])
    return [hit for hit in hits if hit.score >= floor][:LOOSE_PASSAGES]


def admitted(
    source: Source, search: Search, query: Query, judged: Sequence[Passage]
) -> Iterator[Verdict]:
    if source.kind in OWN_ACCOUNTS and query.criteria.defeats:
        seen = set(judged)
        yield from admissions(search, query, [p for p in search.document.passages if p not in seen])


def verdicts(source: Source, search: Search, query: Query, mapping: Mapping) -> list[Verdict]:
    chosen = [Place(CERTAIN, part) for part in _chosen_parts(search, mapping)]
    places = chosen or right_places(source, search, query)
    if places:
        found = [_tempered(verdict, places[0]) for verdict in judge(search, query, places[0].part)]
        for place in places[1:]:
            beside = _tempered(judge(search, query, place.part)[0], place)
            if beside.stance in (Stance.SUPPORTS, Stance.CONTRADICTS):
                found.append(replace(beside, primary=places[0].score - place.score < TIE))
    else:
        found = _without_a_section(source, search, query, mapping)
    judged = [passage for place in places for passage in place.part.passages]
    return [*found, *admitted(source, search, query, judged)]


def without_its_value(
    source: Source, search: Search, query: Query, values: Sequence[Evidence]
) -> list[Verdict]:
    """A figure mentioned elsewhere does not fill the section that is there to give it."""
    places = right_places(source, search, query)
    is_value = query.requirement.validation_type is ValidationType.STRUCTURED_FIELD
    if not (is_value and values and places and places[0].score >= PLAIN_PLACE):
        return []
    part = places[0].part
    passages = part.passages
    if part.parent and not part.name[0].isdigit():
        passages = part.parent.passages
    cited = {(found.citation.page, found.citation.words[0]) for found in values if found.citation}
    words = {(span.page, word) for p in passages for span in p.spans for word in span.words}
    if not passages or cited & words or any(re.search(r"\d", p.text) for p in passages):
        return []
    reason = f"Section “{part.name}” does not give the value that it is there for."
    return [Verdict(Stance.UNANSWERED, LIKELY, reason, passages[0].spans)]


def _tempered(verdict: Verdict, place: Place) -> Verdict:
    """A section that may not be the right one cannot fail a requirement, nor pass it lightly."""
    if place.score >= SURE_PLACE:
        return verdict
    if verdict.stance is Stance.SUPPORTS and verdict.confidence < SURE:
        return replace(verdict, confidence=WEAK)
    stance = Stance.UNCLEAR if verdict.stance is Stance.UNANSWERED else verdict.stance
    return replace(verdict, stance=stance, confidence=min(verdict.confidence, LIKELY))


def _chosen_parts(search: Search, mapping: Mapping) -> list[Part]:
    sections = {part.section: part for part in search.document.parts if part.is_section}
    return [sections[at] for at in mapping.sections if mapping.by_reviewer and at in sections]


def _without_a_section(
    source: Source, search: Search, query: Query, mapping: Mapping
) -> list[Verdict]:
    """With no section meant for it, a passage counts only if it says what is wanted outright."""
    hits = loose_hits(source, search, query)
    if mapping.by_reviewer:
        hits = search.hits(query.wanted, search.document.passages)[:LOOSE_PASSAGES]
    if mapping.by_reviewer or source.kind is DocumentKind.PROJECT_PLAN:
        for score, passage in hits if not query.requirement.fields else ():
            if score >= MAY_ANSWER and shows_it_is_met(search, query, passage):
                reason = "No section is meant for this requirement, but this passage answers it."
                support = Verdict(Stance.SUPPORTS, LIKELY, reason, passage.spans, primary=False)
                return objections(search, query, _around(search, passage)) or [support]
    reason = "No section is meant for this requirement; this is the nearest passage."
    return [Verdict(Stance.CONTEXT, DOUBTFUL, reason, hit.passage.spans, False) for hit in hits[:1]]


def _around(search: Search, passage: Passage) -> list[Passage]:
    passages = search.document.passages
    at = passages.index(passage)
    near = passages[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]
    return [other for other in near if other.section == passage.section]
