"""Mapping and extraction by Claude, with the local engine as a second opinion."""

from collections.abc import Sequence

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.kinds import DocumentKind
from documents.reading.model import Reading
from reviews.pipeline import extraction
from reviews.pipeline.engines.base import (
    Engine,
    ExtractionResult,
    Mapping,
    MappingResult,
    Memo,
    Source,
)
from reviews.pipeline.engines.claude import parts, prompts
from reviews.pipeline.engines.claude.answers import Answers, Asker
from reviews.pipeline.engines.claude.ledger import Ledger
from reviews.pipeline.engines.claude.options import ClaudeOptions
from reviews.pipeline.engines.claude.prompts import Task
from reviews.pipeline.engines.claude.proposals import Proposals
from reviews.pipeline.engines.claude.replies import Answer, Relevance, plain

CHECKS_VERSION = 1  # Raise it when the same reply could give other evidence.
SCORES = {Relevance.PRIMARY: 0.9, Relevance.SUPPLEMENTARY: 0.6, Relevance.NONE: 0.0}
DISPUTED_SCORE = 0.3  # Below any document that Claude chose.


class ClaudeEngine:
    name = "claude"

    def __init__(
        self, *, options: ClaudeOptions, memo: Memo, ledger: Ledger, local: Engine
    ) -> None:
        self._model = options.model
        self._memo = memo
        self._asker = Asker(options, memo, ledger)
        self._local = local

    @property
    def version(self) -> str:
        return f"{self._model}/{prompts.PROMPT_VERSION}.{CHECKS_VERSION}/{self._local.version}"

    def map(self, source: Source, checklist: ChecklistSpec) -> MappingResult:
        if _not_for_claude(source):
            return self._local.map(source, checklist)
        answers, notes = self._ask(Task.MAP, source, checklist, checklist.requirements)
        second = self._local.map(source, checklist)
        theirs = {mapping.requirement_id: mapping for mapping in second.mappings}
        mappings = []
        for asked, given in answers.given.items():
            if asked in answers.unchecked:
                continue
            best = max(given, key=lambda answer: SCORES[answer.relevance])
            if best.relevance is not Relevance.NONE:
                mappings.append(_mapping(best, source.reading))
            elif asked in theirs:
                # One dismissal is not enough to call evidence missing: extraction looks again.
                reason = f"Claude saw no bearing, but the local engine did. {theirs[asked].reason}"
                disputed = {"score": DISPUTED_SCORE, "reason": reason}
                mappings.append(theirs[asked].model_copy(update=disputed))
        return MappingResult(
            mappings=mappings, unchecked=answers.unchecked, notes=[*notes, *second.notes]
        )

    def extract(
        self, source: Source, checklist: ChecklistSpec, mappings: Sequence[Mapping]
    ) -> ExtractionResult:
        if _not_for_claude(source):
            return self._local.extract(source, checklist, mappings)
        mapped = {mapping.requirement_id for mapping in mappings}
        requirements = [each for each in checklist.requirements if each.requirement_id in mapped]
        answers, notes = self._ask(Task.EXTRACT, source, checklist, requirements)
        # A requirement that lacks an answer for any part gets no evidence, from either engine.
        checked = mapped - answers.unchecked.keys()
        second = self._second_opinion(
            source, checklist, [each for each in mappings if each.requirement_id in checked]
        )
        proposals = Proposals(source, checklist)
        for requirement in requirements:
            if requirement.requirement_id in checked:
                for answer in answers.given[requirement.requirement_id]:
                    proposals.weigh(requirement, answer)
                proposals.dissent(requirement, second.evidence)
        evidence = extraction.check_print(source, checklist, proposals.evidence, self._memo)
        return ExtractionResult(
            evidence=[*evidence, *second.evidence],
            unchecked=second.unchecked | answers.unchecked,
            notes=[*notes, *second.notes],
            rejected=proposals.rejected,
        )

    def _ask(
        self,
        task: Task,
        source: Source,
        checklist: ChecklistSpec,
        requirements: Sequence[RequirementSpec],
    ) -> tuple[Answers, list[str]]:
        pieces = parts.split(source)
        questions = [prompts.question(task, each, checklist) for each in requirements]
        answers = self._asker.ask(task, pieces, questions)
        return answers, [note for piece in pieces for note in piece.notes]

    def _second_opinion(
        self, source: Source, checklist: ChecklistSpec, mappings: Sequence[Mapping]
    ) -> ExtractionResult:
        """The local engine looks where it would itself, or where a reviewer told it to."""
        if not mappings:
            return ExtractionResult()
        own = {each.requirement_id: each for each in self._local.map(source, checklist).mappings}
        places = [
            mapping if mapping.by_reviewer else own[mapping.requirement_id]
            for mapping in mappings
            if mapping.by_reviewer or mapping.requirement_id in own
        ]
        return self._local.extract(source, checklist, places)


def _not_for_claude(source: Source) -> bool:
    """A boundary is measured, not read, and a finished review is never evidence."""
    return source.reading.boundary is not None or source.kind is DocumentKind.FINISHED_REVIEW


def _mapping(answer: Answer, reading: Reading) -> Mapping:
    pages = [reading.pages[n - 1] for n in answer.pages if 1 <= n <= len(reading.pages)]
    sections = [block.section for page in pages for block in page.blocks]
    return Mapping(
        requirement_id=answer.requirement_id,
        score=SCORES[answer.relevance],
        reason=plain(answer.explanation),
        sections=[section for section in dict.fromkeys(sections) if section is not None],
    )
