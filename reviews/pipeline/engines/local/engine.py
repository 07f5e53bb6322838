"""Maps one document to a checklist, and extracts its evidence."""

import hashlib
import math
from collections.abc import Iterator, Sequence

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ReviewKind, ValidationType
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import DocumentRule, RangeRule, Rule
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.engines.base import ExtractionResult, Mapping, MappingResult, Memo, Source
from reviews.pipeline.engines.local.answers import Answer
from reviews.pipeline.engines.local.notes import Note
from reviews.pipeline.engines.local.questions import questions_for
from reviews.pipeline.engines.local.windows import NEAR, ON_THE_SUBJECT
from reviews.pipeline.evidence import Evidence, EvidenceStatus, Record, Stance
from reviews.pipeline.extraction import values
from reviews.pipeline.implied_rules import rules_of
from reviews.pipeline.models.loading import (
    EMBEDDING_MODEL,
    ENTAILMENT_MODEL,
    Models,
    load_models,
)
from reviews.pipeline.models.threads import side_by_side
from reviews.pipeline.text.citations import cite
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.issuance_fields import is_workbook
from reviews.pipeline.values.reader import is_supplementary

VERSION = 6
NAMED_BY_RULE = 0.6  # The score of a document that gives a value, or that a rule asks for.
MOST_CONFIDENT = 0.95
_WORST_FIRST = (
    Stance.CONTRADICTS,
    Stance.UNANSWERED,
    Stance.UNCLEAR,
    Stance.SUPPORTS,
    Stance.CONTEXT,
)


class _Found(Record):
    mappings: list[Mapping] = []
    evidence: list[Evidence] = []


class LocalEngine:
    """Safe to share between threads. A model is a name on the hub, a folder, or "" for none."""

    name = "local"

    def __init__(
        self, memo: Memo, model: str = EMBEDDING_MODEL, entailment_model: str = ENTAILMENT_MODEL
    ) -> None:
        self._memo = memo
        self._names = model, entailment_model

    @property
    def models(self) -> Models:
        return load_models(*self._names)

    @property
    def version(self) -> str:
        return f"{VERSION}:{self.models.name}"

    def warm_up(self, checklist: ChecklistSpec) -> None:
        """Load the models and embed the checklist, which need not wait for a document."""
        for requirement in checklist.requirements:
            query = questions_for(requirement, checklist).query
            self.models.vectors([*query.headings, *query.texts])

    def closeness(self, texts: Sequence[str], queries: Sequence[str]) -> Sequence[float]:
        """For each text, how close in meaning it is to the nearest query."""
        return (
            self.models.closeness(texts, queries).tolist()
            if self.models.can_translate
            else [0] * len(texts)
        )

    def map(self, source: Source, checklist: ChecklistSpec) -> MappingResult:
        return MappingResult(
            mappings=self._found(source, checklist).mappings, notes=self.models.run_notes
        )

    def extract(
        self, source: Source, checklist: ChecklistSpec, mappings: Sequence[Mapping]
    ) -> ExtractionResult:
        wanted = {mapping.requirement_id for mapping in mappings}
        chosen = {mapping.requirement_id for mapping in mappings if mapping.by_reviewer}
        found = self._found(source, checklist).evidence
        evidence = [each for each in found if each.requirement_id in wanted - chosen]
        # A document that a reviewer mapped is read in full, however far off it seems.
        forced = [each for each in checklist.requirements if each.requirement_id in chosen]
        evidence += self._read(source, checklist, forced, 0).evidence if forced else []
        return ExtractionResult(evidence=evidence, notes=self.models.run_notes)

    def _found(self, source: Source, checklist: ChecklistSpec) -> _Found:
        """Whether a document bears on a requirement shows only in reading it, so both phases
        are done at once, and kept."""
        if source.kind is DocumentKind.FINISHED_REVIEW:
            return _Found()
        passages = Search.of(source.reading, self.models).passages
        inputs = self.version, source.document, source.kind.value, checklist.model_dump_json()
        content = [(passage.page, passage.words[0], passage.text) for passage in passages]
        key = hashlib.sha256(repr((inputs, content)).encode()).hexdigest()
        if kept := self._memo.get(key):
            return _Found.model_validate_json(kept)
        # By spelling alone, nothing can be said to be far from the subject.
        near = NEAR if self.models.can_translate else 0
        least_score = (
            ON_THE_SUBJECT if is_supplementary(source.kind, checklist.review_kind) else near
        )
        if checklist.review_kind is ReviewKind.ISSUANCE and _gives_only_figures(source):
            least_score = math.inf
        found = self._read(source, checklist, checklist.requirements, least_score)
        self._memo.put(key, found.model_dump_json().encode())
        return found

    def _read(
        self,
        source: Source,
        checklist: ChecklistSpec,
        requirements: Sequence[RequirementSpec],
        least_score: float,
    ) -> _Found:
        search = Search.of(source.reading, self.models)
        answers = [Answer(search, questions_for(r, checklist), least_score) for r in requirements]
        judged = side_by_side(Answer.notes, answers)
        values.read_all_print(source, checklist, self._memo, self.models)
        found = _Found()
        for requirement, answer, notes in zip(requirements, answers, judged, strict=True):
            stated = values.extract_values(source, checklist, requirement, self._memo, self.models)
            if any(note.declares for note in notes):
                stated = _without_quoted_limits(stated, rules_of(requirement, checklist))
            taken = [each.citation.words for each in stated if each.citation]
            notes = [
                n for n in notes if n.stance is not Stance.CONTEXT or n.passage.words not in taken
            ]
            evidence = [*stated, *_evidence(source, requirement, notes)]
            if mapping := _mapping(source, checklist, requirement, answer, evidence):
                found.mappings.append(mapping)
                found.evidence.extend(evidence)
        return found


def _gives_only_figures(source: Source) -> bool:
    """In an issuance, what came before the period answers nothing, and rules read the tables."""
    if source.kind in (DocumentKind.PROJECT_PLAN, DocumentKind.BASELINE_REPORT):
        return True
    return is_workbook(source.reading) and source.kind != DocumentKind.MONITORING_REPORT


def _without_quoted_limits(stated: Sequence[Evidence], rules: Sequence[Rule]) -> list[Evidence]:
    """Beside a declaration, "over 10%" with a limit of 10% is the rule, and no measurement."""
    limits = {
        (rule.field, limit)
        for rule in rules
        if isinstance(rule, RangeRule) and rule.unless_declared
        for limit in (rule.minimum, rule.maximum)
    }
    return [
        found
        for found in stated
        if not any(value.bound and (value.field, value.value) in limits for value in found.values)
    ]


def _mapping(
    source: Source,
    checklist: ChecklistSpec,
    requirement: RequirementSpec,
    answer: Answer,
    evidence: Sequence[Evidence],
) -> Mapping | None:
    rules = [rule for rule in rules_of(requirement, checklist) if isinstance(rule, DocumentRule)]
    sections = [hit.window.section for hit in answer.hits if hit.window.section is not None]
    if any(source.kind in rule.any_of for rule in rules):
        score, reason = NAMED_BY_RULE, f"The requirement asks for this kind: {source.kind.label}."
    elif answer.hits:
        best = answer.hits[0]
        score, reason = (
            best.score,
            f"A passage on page {best.window.passages[0].page} is close in meaning.",
        )
        if best.window.section is not None:
            reason = (
                f"Section “{source.reading.sections[best.window.section].name}” is on this subject."
            )
    elif evidence:
        score, reason = NAMED_BY_RULE, evidence[0].reason
    else:
        return None
    return Mapping(
        requirement_id=requirement.requirement_id,
        score=round(min(max(score, 0), 1), 3),
        reason=reason,
        sections=list(dict.fromkeys(sections)),
    )


def _evidence(
    source: Source, requirement: RequirementSpec, notes: Sequence[Note]
) -> Iterator[Evidence]:
    """One record for each passage, so that a reviewer accepts or rejects its words once."""
    for passage in dict.fromkeys(note.passage for note in notes):
        own = [note for note in notes if note.passage is passage]
        stance = min((note.stance for note in own), key=_WORST_FIRST.index)
        alike = [note for note in own if note.stance is stance]
        citation = cite(source, passage.page, passage.words)
        confidence = (min if stance is Stance.SUPPORTS else max)(note.confidence for note in alike)
        # OCR can lose a "not", so an adverse answer on a scan is for a person to confirm.
        misreadable = stance is Stance.CONTRADICTS and citation.ocr
        added = source.reading.pages[passage.page - 1].annotations_on(passage.words)
        # A later hand may have withdrawn the answer, and only a person can tell.
        remark = added[0] if added and stance is Stance.SUPPORTS else None
        stance = Stance.UNCLEAR if remark else stance
        settles = stance in (Stance.SUPPORTS, Stance.CONTRADICTS)
        parts = [part for note in alike for part in note.parts]
        is_whole = not all(note.parts for note in alike)
        extra = {}
        if requirement.validation_type is ValidationType.MANUAL and alike[0].primary:
            extra["suggested_answer"] = _suggestion(alike[0], citation.quote)
        yield evidence_for(
            requirement,
            status=EvidenceStatus.FOUND if settles else EvidenceStatus.PARTIAL,
            confidence=round(min(confidence, 0.7 if misreadable else MOST_CONFIDENT), 2),
            method=LocalEngine.name,
            citation=citation,
            stance=stance,
            reason=f"A {remark.kind.value} on it says “{remark.text}”."
            if remark
            else f"It shows: {' '.join(parts)}"
            if len(alike) > 1 and stance is Stance.SUPPORTS and not is_whole
            else alike[0].reason,
            primary=any(note.primary for note in alike),
            parts=[] if is_whole else list(dict.fromkeys(parts)),
            declares={name: words for note in alike for name, words in note.declares.items()},
            **extra,
        )


def _suggestion(note: Note, quote: str) -> str:
    if note.stance is Stance.SUPPORTS:
        return f"It seems to be met: the document says “{quote}”"
    if note.stance is Stance.CONTRADICTS:
        return f"It seems not to be met: the document says “{quote}”"
    return note.reason if note.stance is Stance.UNANSWERED else f"The document says “{quote}”"
