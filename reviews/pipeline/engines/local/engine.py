"""Maps one document to a checklist, and extracts its evidence."""

import hashlib
from collections.abc import Sequence

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ReviewKind
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import DocumentRule, RangeRule, Rule
from reviews.pipeline.engines.base import ExtractionResult, Mapping, MappingResult, Memo, Source
from reviews.pipeline.engines.local.answers import Answer
from reviews.pipeline.engines.local.questions import questions_for
from reviews.pipeline.engines.local.records import records_of
from reviews.pipeline.engines.local.windows import Depth
from reviews.pipeline.evidence import Evidence, Record, Stance
from reviews.pipeline.extraction import values
from reviews.pipeline.implied_rules import rules_of
from reviews.pipeline.models.loading import (
    EMBEDDING_MODEL,
    ENTAILMENT_MODEL,
    Models,
    load_models,
)
from reviews.pipeline.models.threads import side_by_side
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.issuance_fields import is_workbook
from reviews.pipeline.values.reader import is_supplementary

VERSION = 7
NAMED_BY_RULE = 0.6  # The score of a document that gives a value, or that a rule asks for.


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
            self.models.vectors([*map(str.lower, query.headings), *query.texts])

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
        evidence += self._read(source, checklist, forced, Depth.FORCED).evidence if forced else []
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
        depth = self._depth(source, checklist.review_kind)
        found = self._read(source, checklist, checklist.requirements, depth)
        self._memo.put(key, found.model_dump_json().encode())
        return found

    def _depth(self, source: Source, review_kind: ReviewKind) -> Depth:
        if review_kind is ReviewKind.ISSUANCE and _gives_only_figures(source):
            return Depth.NOT_AT_ALL
        if is_supplementary(source.kind, review_kind):
            return Depth.IN_PASSING
        # By spelling alone, nothing can be said to be far from the subject.
        return Depth.IN_FULL if self.models.can_translate else Depth.FORCED

    def _read(
        self,
        source: Source,
        checklist: ChecklistSpec,
        requirements: Sequence[RequirementSpec],
        depth: Depth,
    ) -> _Found:
        search = Search.of(source.reading, self.models)
        answers = [Answer(search, questions_for(r, checklist), depth) for r in requirements]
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
            evidence = [*stated, *records_of(source, requirement, notes)]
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
