"""Decides where a document answers a requirement, and gathers the verdicts on what it says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checklists.spec.kinds import DocumentKind
from reviews.pipeline.engines.base import Mapping, Source
from reviews.pipeline.engines.local.judge import judge, shows_it_is_met
from reviews.pipeline.engines.local.objections import admissions, objections
from reviews.pipeline.engines.local.passages import Part, Passage
from reviews.pipeline.engines.local.query import Query
from reviews.pipeline.engines.local.search import Hit, Place, Search
from reviews.pipeline.engines.local.verdict import CERTAIN, DOUBTFUL, LIKELY, Verdict
from reviews.pipeline.evidence import Stance

RIGHT_PLACE = 0.53  # The score at which a plan's section is the one meant to answer.
SURE_PLACE = 0.62
RIGHT_PLACE_FOR_VALUE = 0.68  # A value is found wherever it stands, so a guess is not needed.
# Other documents follow no template of the registry's, so their headings must leave no doubt.
RIGHT_PLACE_ELSEWHERE = 0.72
SECOND_PLACE = 0.85  # A section with this share of the best score is supplementary.
BEARS_ON = 0.5  # Closeness at which a passage alone maps its document.
MAY_ANSWER = 0.42  # Closeness at which a passage of the plan is worth weighing.
NEIGHBOURS = 3  # Passages on each side of it that could take back what it says.
LOOSE_PASSAGES = 3  # How many of them are compared, and quoted.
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


def loose_hits(search: Search, query: Query) -> list[Hit]:
    hits = search.hits(query.wanted, search.document.passages, LOOSE_PASSAGES)
    return [hit for hit in hits if hit.score >= BEARS_ON]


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
                found.append(replace(beside, primary=False))
    else:
        found = list(_without_a_section(source, search, query, mapping))
    judged = [passage for place in places for passage in place.part.passages]
    return [*found, *admitted(source, search, query, judged)]


def _tempered(verdict: Verdict, place: Place) -> Verdict:
    """A section that may not be the right one cannot fail a requirement outright."""
    if place.score >= SURE_PLACE:
        return verdict
    stance = Stance.UNCLEAR if verdict.stance is Stance.UNANSWERED else verdict.stance
    return replace(verdict, stance=stance, confidence=min(verdict.confidence, LIKELY))


def _chosen_parts(search: Search, mapping: Mapping) -> list[Part]:
    sections = {part.section: part for part in search.document.parts if part.is_section}
    return [sections[at] for at in mapping.sections if mapping.by_reviewer and at in sections]


def _without_a_section(
    source: Source, search: Search, query: Query, mapping: Mapping
) -> Iterator[Verdict]:
    """With no section meant for it, a passage counts only if it says what is wanted outright."""
    trusted = mapping.by_reviewer or source.kind is DocumentKind.PROJECT_PLAN
    if trusted:
        hits = search.hits(query.wanted, search.document.passages)[:LOOSE_PASSAGES]
    else:
        hits = loose_hits(search, query)[:1]
    for score, passage in hits:
        if trusted and score >= MAY_ANSWER and shows_it_is_met(search, query, passage):
            yield from objections(search, query, _around(search, passage)) or [
                Verdict(Stance.SUPPORTS, LIKELY, "This passage answers it.", passage.spans, False)
            ]
        elif score >= BEARS_ON or passage is hits[0].passage:
            reason = "No section is meant for this requirement; this is the nearest passage."
            yield Verdict(Stance.CONTEXT, DOUBTFUL, reason, passage.spans, False)


def _around(search: Search, passage: Passage) -> list[Passage]:
    passages = search.document.passages
    at = passages.index(passage)
    near = passages[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]
    return [other for other in near if other.section == passage.section]
