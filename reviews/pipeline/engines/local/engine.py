"""Maps one document to a checklist, and extracts its evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checklists.spec.checklist import ChecklistSpec, ValidationType
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import DocumentRule
from reviews.pipeline import extraction
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.citations import cite
from reviews.pipeline.engines.base import ExtractionResult, Mapping, MappingResult, Memo, Source
from reviews.pipeline.engines.local.judge import judge, shows_it_is_met
from reviews.pipeline.engines.local.meaning import Meaning, Models, load_models
from reviews.pipeline.engines.local.objections import admissions, objections
from reviews.pipeline.engines.local.passages import Part, Passage
from reviews.pipeline.engines.local.query import Query, query_for
from reviews.pipeline.engines.local.search import Hit, Place, Search
from reviews.pipeline.engines.local.verdict import DOUBTFUL, LIKELY, Verdict
from reviews.pipeline.evidence import Evidence, EvidenceStatus, Stance

VERSION = 1
EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"

RIGHT_PLACE = 0.53  # The score at which a plan's section is the one meant to answer.
RIGHT_PLACE_FOR_VALUE = 0.68  # A value is found wherever it stands, so a guess is not needed.
# Other documents follow no template of the registry's, so their headings must leave no doubt.
RIGHT_PLACE_ELSEWHERE = 0.72
SECOND_PLACE = 0.85  # A section with this share of the best score is supplementary.
BEARS_ON = 0.5  # Closeness at which a passage alone maps its document.
LOOSE_PASSAGES = 3  # How many of them are compared, and quoted.
NAMED_BY_RULE = 0.6  # The score of a document that gives a value, or that a rule asks for.
# In these the proponent speaks of the project, so what they admit anywhere counts.
OWN_ACCOUNTS = (
    DocumentKind.PROJECT_PLAN,
    DocumentKind.BASELINE_REPORT,
    DocumentKind.MONITORING_REPORT,
)


class LocalEngine:
    """Safe to share between threads. A model is a name on the hub, a folder, or "" for none."""

    name = "local"

    def __init__(
        self, memo: Memo, model: str = EMBEDDING_MODEL, entailment_model: str = ENTAILMENT_MODEL
    ) -> None:
        self._memo = memo
        self._names = model, entailment_model

    @property
    def _models(self) -> Models:
        return load_models(*self._names)

    @property
    def version(self) -> str:
        return f"{VERSION}:{self._models.name}"

    def map(self, source: Source, checklist: ChecklistSpec) -> MappingResult:
        if source.kind is DocumentKind.FINISHED_REVIEW:
            return MappingResult()
        search, queries = self._prepare(source, checklist)
        mappings = [_map(source, checklist, search, query) for query in queries.values()]
        return MappingResult(mappings=list(filter(None, mappings)), notes=self._models.notes)

    def extract(
        self, source: Source, checklist: ChecklistSpec, mappings: Sequence[Mapping]
    ) -> ExtractionResult:
        search, queries = self._prepare(source, checklist)
        evidence: list[Evidence] = []
        for mapping in mappings:
            query = queries[mapping.requirement_id]
            evidence += extraction.extract_values(
                source, checklist, query.requirement, mapping, self._memo
            )
            for verdict in _verdicts(source, search, query, mapping):
                evidence += _evidence(source, query, verdict)
        return ExtractionResult(evidence=evidence, notes=self._models.notes)

    def _prepare(self, source: Source, checklist: ChecklistSpec) -> tuple[Search, dict[str, Query]]:
        queries = {r.requirement_id: query_for(r, checklist) for r in checklist.requirements}
        meaning = Meaning(self._models, self._memo)
        return Search(source.reading, meaning, list(queries.values())), queries


def _map(source: Source, checklist: ChecklistSpec, search: Search, query: Query) -> Mapping | None:
    requirement = query.requirement
    places = _right_places(source, search, query)
    hits = _loose_hits(search, query)
    fields = extraction.stated_fields(source, checklist, requirement)
    rules = [rule for rule in requirement.rules if isinstance(rule, DocumentRule)]
    if places:
        score, reason = places[0].score, f"Section “{places[0].part.name}” is on this subject."
    elif any(source.kind in rule.any_of for rule in rules):
        score, reason = NAMED_BY_RULE, f"The requirement asks for this kind: {source.kind.label}."
    elif fields:
        score, reason = NAMED_BY_RULE, f"It gives the {fields[0][0].title}."
    elif hits:
        page = hits[0].passage.spans[0].page
        score, reason = hits[0].score * LIKELY, f"A passage on page {page} is close in meaning."
    elif any(_admissions(source, search, query, [])):
        score, reason = DOUBTFUL, "A passage may count against the requirement."
    else:
        return None
    sections = [place.part.section for place in places] or [hit.passage.section for hit in hits]
    sections += [section for _, section in fields]
    return Mapping(
        requirement_id=requirement.requirement_id,
        score=round(min(score, 1.0), 3),
        reason=reason,
        sections=[section for section in dict.fromkeys(sections) if section is not None],
    )


def _right_places(source: Source, search: Search, query: Query) -> list[Place]:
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


def _loose_hits(search: Search, query: Query) -> list[Hit]:
    hits = search.hits(query.wanted, search.document.passages, LOOSE_PASSAGES)
    return [hit for hit in hits if hit.score >= BEARS_ON]


def _admissions(
    source: Source, search: Search, query: Query, judged: Sequence[Passage]
) -> Iterator[Verdict]:
    if source.kind in OWN_ACCOUNTS and query.criteria.defeats:
        seen = set(judged)
        yield from admissions(search, query, [p for p in search.document.passages if p not in seen])


def _verdicts(source: Source, search: Search, query: Query, mapping: Mapping) -> list[Verdict]:
    parts = _chosen_parts(search, mapping) or [
        place.part for place in _right_places(source, search, query)
    ]
    if parts:
        verdicts = judge(search, query, parts[0])
        for part in parts[1:]:
            beside = judge(search, query, part)[0]
            if beside.stance in (Stance.SUPPORTS, Stance.CONTRADICTS):
                verdicts.append(replace(beside, primary=False))
    else:
        verdicts = list(_without_a_section(source, search, query, mapping))
    judged = [passage for part in parts for passage in part.passages]
    return [*verdicts, *_admissions(source, search, query, judged)]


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
        hits = _loose_hits(search, query)[:1]
    for score, passage in hits:
        if trusted and score >= BEARS_ON and shows_it_is_met(search, query, passage):
            yield from objections(search, query, [passage]) or [
                Verdict(Stance.SUPPORTS, LIKELY, "This passage answers it.", passage.spans, False)
            ]
        elif score >= BEARS_ON or passage is hits[0].passage:
            reason = "No section is meant for this requirement; this is the nearest passage."
            yield Verdict(Stance.CONTEXT, DOUBTFUL, reason, passage.spans, False)


def _evidence(source: Source, query: Query, verdict: Verdict) -> Iterator[Evidence]:
    requirement = query.requirement
    settles = verdict.stance in (Stance.SUPPORTS, Stance.CONTRADICTS)
    citations = [cite(source, *span) for span in verdict.spans]
    for citation in citations:
        record = evidence_for(
            requirement,
            status=EvidenceStatus.FOUND if settles else EvidenceStatus.PARTIAL,
            confidence=verdict.confidence,
            method=LocalEngine.name,
            citation=citation,
            stance=verdict.stance,
            reason=verdict.reason,
            primary=verdict.primary,
        )
        if requirement.validation_type is ValidationType.MANUAL and verdict.primary:
            quote = " ".join(cited.quote for cited in citations)
            said = f"The document says: “{quote}”" if settles else verdict.reason
            record = record.model_copy(update={"suggested_answer": said})
        yield record
