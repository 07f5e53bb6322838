"""Maps one document to a checklist, and extracts its evidence."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from checklists.spec.checklist import ChecklistSpec, ValidationType
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import DocumentRule
from documents.reading.isolation import usable_cores
from reviews.pipeline import extraction
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.citations import cite
from reviews.pipeline.engines.base import ExtractionResult, Mapping, MappingResult, Memo, Source
from reviews.pipeline.engines.local.answers import (
    admitted,
    loose_hits,
    right_places,
    verdicts,
    without_its_value,
)
from reviews.pipeline.engines.local.meaning import Meaning, Models, load_models
from reviews.pipeline.engines.local.query import Query, query_for
from reviews.pipeline.engines.local.search import Search
from reviews.pipeline.engines.local.verdict import DOUBTFUL, LIKELY, WEAK, Verdict
from reviews.pipeline.evidence import Evidence, EvidenceStatus, Stance

VERSION = 2
EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"

MOST_THREADS = 4
NAMED_BY_RULE = 0.6  # The score of a document that gives a value, or that a rule asks for.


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

    def warm_up(self, checklist: ChecklistSpec) -> None:
        """Load the models and embed the checklist, which need not wait for a document."""
        if embedder := self._models.embedder:
            for requirement in checklist.requirements:
                query = query_for(requirement, checklist)
                for text in (*query.headings, *query.wanted):
                    embedder.embed(text)

    def closeness(self, texts: Sequence[str], queries: Sequence[str]) -> Sequence[float]:
        """For each text, how close in meaning it is to the nearest query."""
        if not (embedder := self._models.embedder):
            return [0] * len(texts)
        return [max(float(embedder.embed(t) @ embedder.embed(q)) for q in queries) for t in texts]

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
        asked = [queries[mapping.requirement_id] for mapping in mappings]
        # The models let go of the interpreter, so requirements are judged side by side.
        with ThreadPoolExecutor(min(usable_cores(), MOST_THREADS)) as pool:
            judged = pool.map(partial(verdicts, source, search), asked, mappings)
            stated = [
                extraction.extract_values(source, checklist, query.requirement, self._memo)
                for query in asked
            ]
            for query, values, found in zip(asked, stated, judged, strict=True):
                evidence += values
                for verdict in (*found, *without_its_value(source, search, query, values)):
                    evidence += _evidence(source, query, verdict)
        if source.kind is DocumentKind.OTHER:
            chosen = {mapping.requirement_id for mapping in mappings if mapping.by_reviewer}
            evidence = [e if e.requirement_id in chosen else _unvouched(e) for e in evidence]
        return ExtractionResult(evidence=evidence, notes=self._models.notes)

    def _prepare(self, source: Source, checklist: ChecklistSpec) -> tuple[Search, dict[str, Query]]:
        queries = {r.requirement_id: query_for(r, checklist) for r in checklist.requirements}
        meaning = Meaning(self._models, self._memo)
        return Search(source.reading, meaning, list(queries.values())), queries


def _map(source: Source, checklist: ChecklistSpec, search: Search, query: Query) -> Mapping | None:
    requirement = query.requirement
    places = right_places(source, search, query)
    hits = [] if places else loose_hits(source, search, query)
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
    elif any(admitted(source, search, query, [])):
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


def _evidence(source: Source, query: Query, verdict: Verdict) -> Iterator[Evidence]:
    requirement = query.requirement
    settles = verdict.stance in (Stance.SUPPORTS, Stance.CONTRADICTS)
    citations = [cite(source, *span) for span in verdict.spans]
    # OCR can lose a "not", so an adverse answer on a scan is for a person to confirm.
    misreadable = verdict.stance is Stance.CONTRADICTS and any(cited.ocr for cited in citations)
    for citation in citations:
        record = evidence_for(
            requirement,
            status=EvidenceStatus.FOUND if settles else EvidenceStatus.PARTIAL,
            confidence=min(verdict.confidence, LIKELY) if misreadable else verdict.confidence,
            method=LocalEngine.name,
            citation=citation,
            stance=verdict.stance,
            reason=verdict.reason,
            primary=verdict.primary,
        )
        if requirement.validation_type is ValidationType.MANUAL and verdict.primary:
            suggestion = _suggestion(verdict, " ".join(cited.quote for cited in citations))
            record = record.model_copy(update={"suggested_answer": suggestion})
        yield record


def _unvouched(record: Evidence) -> Evidence:
    """A document of no known kind may be a rulebook, or about another project altogether."""
    if record.stance is not Stance.SUPPORTS:
        return record
    return record.model_copy(update={"confidence": min(record.confidence, WEAK)})


def _suggestion(verdict: Verdict, quote: str) -> str:
    if verdict.stance is Stance.SUPPORTS and verdict.confidence > LIKELY:
        return f"It seems to be met: the document says “{quote}”"
    if verdict.stance is Stance.CONTRADICTS:
        return f"It seems not to be met: the document says “{quote}”"
    return verdict.reason if verdict.stance is Stance.UNANSWERED else f"The document says “{quote}”"
