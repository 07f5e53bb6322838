"""Gathers what the steps of a run produced, file by file, into what validation needs."""

from collections import defaultdict
from dataclasses import dataclass, field

from checklists.spec.kinds import DocumentKind
from reviews.models import Run, Step
from reviews.pipeline.engines.base import ExtractionResult, MappingResult
from reviews.pipeline.evidence import Evidence
from reviews.pipeline.findings import FileFacts, Survey


@dataclass
class Harvest:
    files: list[FileFacts] = field(default_factory=list)
    # These two go by requirement code. `unchecked` holds the causes, as sentences.
    evidence: dict[str, list[Evidence]] = field(default_factory=lambda: defaultdict(list))
    unchecked: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)


def harvest_of(run: Run) -> Harvest:
    harvest, seen = Harvest(), set()
    steps = run.steps.exclude(file=None).select_related("file").defer("file__survey_data")
    # Sorted here and not by the database, whose collation would make the order differ.
    for step in sorted(steps, key=lambda step: (str(step.file), step.phase)):
        if step.phase == Step.Phase.READ:
            harvest.files.append(_facts(run, step))
        elif step.key not in seen:  # Copies of one file give their evidence once.
            seen.add(step.key)
            _add_engine_step(harvest, run, step)
    harvest.notes = list(dict.fromkeys(harvest.notes))
    return harvest


def _facts(run: Run, step: Step) -> FileFacts:
    survey = Survey.model_validate(step.result["survey"]) if step.result else Survey()
    return FileFacts(
        document=step.given["document"] or "",
        name=str(step.file),
        kind=DocumentKind(step.given["chosen_kind"] or survey.kind),
        failure=step.error,
        survey=survey,
        shared=step.file is not None and step.file.review_id != run.review_id,
    )


def _add_engine_step(harvest: Harvest, run: Run, step: Step) -> None:
    if step.phase == Step.Phase.MAP:
        asked = [requirement.requirement_id for requirement in run.checklist.requirements]
        result: MappingResult | ExtractionResult = MappingResult.model_validate(step.result or {})
    else:
        asked = [mapping["requirement_id"] for mapping in step.given["mappings"]]
        result = ExtractionResult.model_validate(step.result or {})
        harvest.rejected += result.rejected
        for evidence in result.evidence:
            harvest.evidence[evidence.requirement_id].append(evidence)
    harvest.notes += result.notes
    unchecked = dict.fromkeys(asked, step.error) if step.error else result.unchecked
    for code, cause in unchecked.items():
        if cause not in harvest.unchecked[code]:
            harvest.unchecked[code].append(cause)
