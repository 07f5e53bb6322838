"""The steps of one file: what each is given, what it does, and which comes next.

Nothing here holds a lock or ends a step; `steps` does that.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.kinds import kind_named
from documents import services as documents
from documents.models import Document
from documents.reading.limits import MB
from documents.reading.model import UnreadableFile
from reviews.models import MappingOverride, Run, Step, SubmittedFile
from reviews.pipeline import survey
from reviews.pipeline.calculations.measuring import MEASURING_VERSION, measure, needs_measurements
from reviews.pipeline.engines.base import Mapping, MappingResult
from reviews.pipeline.engines.registry import LOCAL
from reviews.pipeline.findings import Survey
from reviews.runner.delivery import LONG, SHORT, one_lease_on
from reviews.selectors.files import source_of
from reviews.selectors.run_results import harvest_of
from reviews.services import engines

# Above these a step can take minutes, so it goes where it holds up no short work.
_LONG_READ_BYTES = 1 * MB
_LONG_DOCUMENT_PAGES = 150


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any] | None = None
    reusable: bool = False
    error: str = ""
    stops_run: bool = False


def first_step(run: Run, file: SubmittedFile, companions: dict[str, str]) -> Step:
    step = Step(run=run, phase=Step.Phase.READ, file=file, due_at=one_lease_on())
    step.given = {
        "document": file.document_id,
        "companions": companions,
        "ocr_every_page": file.ocr_every_page,
        "chosen_kind": file.chosen_kind,
        "layers": file.chosen_layers,
        "chosen_as_current": file.chosen_as_current and file.chosen_as_current.isoformat(),
    }
    if file.document is None:
        step.status, step.error = Step.Status.FAILED, file.failure
        return step
    reading = documents.reading_key(
        file.document.pk, companions, ocr_every_page=file.ocr_every_page, layers=file.chosen_layers
    )
    sorting = run.checklist.model_dump(mode="json", include={"document_kinds", "packs"})
    models = settings.ASSAY_EMBEDDING_MODEL, settings.ASSAY_ENTAILMENT_MODEL
    step.key = _key(step.phase, reading, survey.SURVEY_VERSION, sorting, models)
    step.queue = LONG if file.ocr_every_page or file.document.size > _LONG_READ_BYTES else SHORT
    return step


def last_step(run: Run) -> Step:
    key = _key(Step.Phase.VALIDATE, str(run.pk))
    queue = SHORT if run.engine == LOCAL else LONG
    return Step(run=run, phase=Step.Phase.VALIDATE, key=key, queue=queue, due_at=one_lease_on())


def compare_documents(run: Run) -> Outcome:
    """A language model's last call. It comes before validation, which holds the review."""
    if run.engine == LOCAL:
        return Outcome()
    harvest = harvest_of(run)
    result = engines.model_engine_for(run).compare(run.checklist, harvest.evidence, harvest.files)
    return Outcome(result.model_dump(mode="json"))


def perform(step: Step) -> Outcome:
    if step.phase == Step.Phase.READ:
        return _read(step.given, step.run.checklist)
    if step.phase == Step.Phase.MAP and step.given.get("is_rulebook"):
        return Outcome(MappingResult().model_dump(mode="json"), reusable=True)
    engine, checklist = engines.engine_for(step.run), step.run.checklist
    source = source_of(step.given["reading"], kind_named(step.given["kind"]))
    result = (
        engine.map(source, checklist)
        if step.phase == Step.Phase.MAP
        else engine.extract(source, checklist, mappings_given(step))
    )
    stored = result.model_dump(mode="json")
    if step.phase == Step.Phase.MAP and needs_measurements(checklist):
        measured = measure(source.document, source.reading, checklist, engines.closeness)
        stored["measurements"] = measured.model_dump(mode="json")
    return Outcome(stored, reusable=not result.unchecked)


def next_step(step: Step, outcome: Outcome) -> Step | None:
    if outcome.result is None or step.phase == Step.Phase.EXTRACT:
        return None
    if step.phase == Step.Phase.READ:
        found = Survey.model_validate(outcome.result["survey"])
        phase = Step.Phase.MAP
        given = {
            "document": step.given["document"],
            "reading": outcome.result["reading"],
            "kind": step.given["chosen_kind"] or found.kind.value,
            "pages": found.pages,
            "is_rulebook": found.is_rulebook and not step.given["chosen_kind"],
        }
    else:
        mappings = _with_overrides(step, MappingResult.model_validate(outcome.result).mappings)
        if not mappings:
            return None
        phase = Step.Phase.EXTRACT
        given = {**step.given, "mappings": [each.model_dump(mode="json") for each in mappings]}
    run = step.run
    engine = engines.engine_for(run)
    versions = engine.name, engine.version, MEASURING_VERSION
    slow = run.engine != LOCAL or given["pages"] > _LONG_DOCUMENT_PAGES
    return Step(
        run=run,
        phase=phase,
        file_id=step.file_id,
        given=given,
        key=_key(phase, given, *versions, run.checklist.model_dump_json()),
        queue=LONG if slow else SHORT,
        due_at=one_lease_on(),
    )


def mappings_given(step: Step) -> list[Mapping]:
    return [Mapping.model_validate(each) for each in step.given["mappings"]]


def _read(given: dict[str, Any], checklist: ChecklistSpec) -> Outcome:
    document = Document.objects.get(pk=given["document"])
    try:
        reading = documents.read(
            document,
            given["companions"],
            ocr_every_page=given["ocr_every_page"],
            layers=given.get("layers"),
        )
    except UnreadableFile as error:
        return Outcome(error=str(error))
    models = engines.local_models()
    found = survey.survey(
        document.pk, reading.content(), checklist.document_kinds, checklist.packs, models
    )
    result = {"reading": str(reading.pk), "survey": found.model_dump(mode="json")}
    result["attachments"] = reading.parts.get("attachments", [])
    return Outcome(result, reusable=reading.complete and not models.failed)


def _with_overrides(step: Step, proposed: list[Mapping]) -> list[Mapping]:
    mappings = {mapping.requirement_id: mapping for mapping in proposed}
    overrides = MappingOverride.objects.filter(
        review=step.run.review_id, document=step.given["document"]
    )
    for override in () if step.run.blind else overrides:
        machine = mappings.pop(override.code, None)
        if override.mapped:
            mappings[override.code] = Mapping(
                requirement_id=override.code,
                score=1.0,
                reason="A reviewer mapped this document.",
                sections=machine.sections if machine else [],
                by_reviewer=True,
            )
    codes = (requirement.requirement_id for requirement in step.run.checklist.requirements)
    return [mappings[code] for code in codes if code in mappings]


def _key(*inputs: Any) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
