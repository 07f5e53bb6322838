"""Mapping and extraction by a language model, with the local engine as a second opinion."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.kinds import DocumentKind
from documents.reading.model import Reading
from reviews.pipeline import extraction
from reviews.pipeline.calculations.measuring import needs_measurements
from reviews.pipeline.engines.base import (
    ComparisonResult,
    Description,
    Engine,
    EngineStopped,
    ExtractionResult,
    Mapping,
    MappingResult,
    Memo,
    Source,
)
from reviews.pipeline.engines.llm import excerpts, prompts, quotes
from reviews.pipeline.engines.llm.answers import Answers, Asker
from reviews.pipeline.engines.llm.budget import Budget
from reviews.pipeline.engines.llm.calls import Caller
from reviews.pipeline.engines.llm.comparison import Comparer, to_compare
from reviews.pipeline.engines.llm.ledger import Ledger
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.llm.prompts import Task
from reviews.pipeline.engines.llm.proposals import Proposals
from reviews.pipeline.engines.llm.replies import Answer, ProposedDescription, Relevance, plain
from reviews.pipeline.evidence import Evidence, Stance, Value
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.second_opinion import as_context, is_sure_contradiction, sure_values
from reviews.pipeline.text.kinds import RULEBOOK, kind_descriptions
from reviews.pipeline.text.search import MOST_ROWS

CHECKS_VERSION = 4  # Raise it when the same reply could give other evidence.
SCORES = {Relevance.PRIMARY: 0.9, Relevance.SUPPLEMENTARY: 0.6, Relevance.NONE: 0.0}
DISPUTED_SCORE = 0.3  # Below any document that the model chose.
LIKELIEST = 3  # Passages of the local engine's that a person is shown, where the model found none.


class ModelEngine:
    def __init__(self, *, options: ModelOptions, memo: Memo, ledger: Ledger, local: Engine) -> None:
        self.name = options.provider.name
        self._options = options
        self._memo = memo
        self._asker = Asker(options, memo, ledger)
        self._comparer = Comparer(options, memo, Caller(options, ledger))
        self._local = local

    @property
    def version(self) -> str:
        options = self._options
        model = f"{options.model}/{options.context}/{options.sees_images}"
        return f"{model}/{prompts.PROMPT_VERSION}.{CHECKS_VERSION}/{self._local.version}"

    def map(self, source: Source, checklist: ChecklistSpec) -> MappingResult:
        if _not_for_a_model(source):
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
                reason = "The model saw no bearing, but the local engine did."
                disputed = {"score": DISPUTED_SCORE, "reason": f"{reason} {theirs[asked].reason}"}
                mappings.append(theirs[asked].model_copy(update=disputed))
        return MappingResult(
            mappings=mappings,
            description=_description(answers.document, source.reading, checklist),
            unchecked=answers.unchecked,
            notes=[*notes, *second.notes],
        )

    def extract(
        self, source: Source, checklist: ChecklistSpec, mappings: Sequence[Mapping]
    ) -> ExtractionResult:
        if _not_for_a_model(source):
            return self._local.extract(source, checklist, mappings)
        mapped = {mapping.requirement_id for mapping in mappings}
        requirements = [each for each in checklist.requirements if each.requirement_id in mapped]
        answers, notes = self._ask(Task.EXTRACT, source, checklist, requirements)
        # A requirement that lacks an answer for any excerpt gets no evidence, from either engine.
        checked = mapped - answers.unchecked.keys()
        second = self._second_opinion(
            source, checklist, [each for each in mappings if each.requirement_id in checked]
        )
        proposals = Proposals(source, checklist, self.name, second.evidence)
        for requirement in requirements:
            if requirement.requirement_id in checked:
                for answer in answers.given[requirement.requirement_id]:
                    proposals.weigh(requirement, answer)
        evidence = extraction.check_print(source, checklist, proposals.evidence, self._memo)
        return ExtractionResult(
            evidence=[*evidence, *_worth_keeping(second.evidence, evidence)],
            unchecked=second.unchecked | answers.unchecked,
            notes=[*notes, *second.notes],
            rejected=proposals.rejected,
        )

    def compare(
        self,
        checklist: ChecklistSpec,
        evidence: dict[str, list[Evidence]],
        files: Sequence[FileFacts],
    ) -> ComparisonResult:
        """Looks for conflicts in each requirement's evidence, which goes by its id."""
        try:
            return self._comparer.compare(checklist, evidence, files)
        except EngineStopped as stop:
            unchecked = {code: str(stop) for code, found in evidence.items() if to_compare(found)}
            return ComparisonResult(unchecked=unchecked, stopped=str(stop))

    def _ask(
        self,
        task: Task,
        source: Source,
        checklist: ChecklistSpec,
        requirements: Sequence[RequirementSpec],
    ) -> tuple[Answers, list[str]]:
        tokens = Budget(self._options.context).excerpt_tokens
        rows = MOST_ROWS if needs_measurements(checklist) else 0
        pieces = excerpts.split(source, tokens, images=self._options.sees_images, most_rows=rows)
        questions = [prompts.question(task, each, checklist) for each in requirements]
        answers = self._asker.ask(task, pieces, questions, prompts.background(task, checklist))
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


def _not_for_a_model(source: Source) -> bool:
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


def _description(
    proposed: ProposedDescription | None, reading: Reading, checklist: ChecklistSpec
) -> Description | None:
    """A kind counts only with words that show it, and may not take a document out of the review."""
    if proposed is None:
        return None
    kind, language = "", proposed.language.strip().lower()
    known = kind_descriptions(checklist.document_kinds).keys() - {DocumentKind.FINISHED_REVIEW}
    if proposed.kind in known and 1 <= proposed.page <= len(reading.pages):
        with suppress(quotes.Rejected):
            quotes.locate(reading.pages[proposed.page - 1], proposed.quote, heading_will_do=True)
            kind = proposed.kind
    language = language if re.fullmatch("[a-z]{2}", language) else ""
    return Description(kind=kind, is_rulebook=kind == RULEBOOK, language=language)


def _worth_keeping(second: Sequence[Evidence], leading: Sequence[Evidence]) -> Iterator[Evidence]:
    """What can overrule the model, and where to look if the model found nothing."""
    quoted = {
        found.requirement_id
        for found in leading
        if found.citation and found.stance is not Stance.CONTEXT
    }
    suggested: list[str] = []
    for found in second:
        code = found.requirement_id
        if is_sure_contradiction(found):
            yield found.model_copy(update={"primary": False})
        elif values := sure_values(found):
            if not all(_was_given(code, value, leading) for value in values):
                yield as_context(found).model_copy(update={"values": values})
        elif code not in quoted and found.primary and suggested.count(code) < LIKELIEST:
            suggested.append(code)
            yield as_context(found).model_copy(update={"reason": "It is on the subject."})


def _was_given(code: str, value: Value, evidence: Sequence[Evidence]) -> bool:
    return any(
        (found.requirement_id, other.field, other.value) == (code, value.field, value.value)
        for found in evidence
        for other in found.values
    )
