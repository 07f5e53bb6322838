"""Gathers what the steps of a run produced, file by file, into what validation needs."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from unicodedata import normalize

from checklists.spec.checklist import ReviewKind
from checklists.spec.kinds import DocumentKind, kind_named
from documents.models import Reading
from documents.reading.names import is_clutter
from reviews.models import Run, Step
from reviews.pipeline.calculations.periods import with_periods
from reviews.pipeline.calculations.records import ApprovedPeriod, Measurements
from reviews.pipeline.current_edition import Received, editions_in
from reviews.pipeline.engines.base import (
    ComparisonResult,
    Description,
    ExtractionResult,
    MappingResult,
)
from reviews.pipeline.evidence import Evidence
from reviews.pipeline.findings import FileFacts, Survey
from reviews.selectors.files import files_of
from reviews.selectors.issuances import approved_before


@dataclass
class Harvest:
    files: list[FileFacts] = field(default_factory=list)
    # These two go by requirement code. `unchecked` holds the causes, as sentences.
    evidence: dict[str, list[Evidence]] = field(default_factory=lambda: defaultdict(list))
    unchecked: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    approved: ApprovedPeriod | None = None  # For an issuance: the project's last one.

    def add_description(self, document: str, description: Description | None) -> None:
        self.files = [
            description.applied_to(file) if description and file.document == document else file
            for file in self.files
        ]

    def add_comparison(self, comparison: ComparisonResult) -> None:
        for code, evidence in self.evidence.items():
            self.evidence[code] = comparison.applied_to(evidence)
        for code, cause in comparison.unchecked.items():
            self.unchecked[code].append(cause)


def harvest_of(run: Run) -> Harvest:
    harvest, seen = Harvest(), set()
    steps = run.steps.exclude(file=None).select_related("file__round").defer("file__survey_data")
    # Sorted here and not by the database, whose collation would make the order differ.
    in_order = sorted(steps, key=lambda step: (str(step.file), step.phase))
    harvest.files = _files(run, [step for step in in_order if step.phase == Step.Phase.READ])
    used = {(file.document, file.name) for file in harvest.files}
    for step in in_order:
        is_used = (step.given["document"], str(step.file)) in used
        # Copies of one file give their evidence once.
        if step.phase != Step.Phase.READ and is_used and step.key not in seen:
            seen.add(step.key)
            _add_engine_step(harvest, run, step)
    harvest.notes = list(dict.fromkeys(harvest.notes))
    harvest.files = _with_measurements(harvest.files, in_order)
    if run.checklist.review_kind is ReviewKind.ISSUANCE:
        harvest.files = with_periods(harvest.files)
        harvest.approved = approved_before(run.review)
    harvest.add_comparison(comparison_of(run))
    return harvest


def comparison_of(run: Run) -> ComparisonResult:
    last = run.steps.filter(phase=Step.Phase.VALIDATE).values_list("result", flat=True).first()
    return ComparisonResult.model_validate(last or {})


def _with_measurements(files: list[FileFacts], steps: list[Step]) -> list[FileFacts]:
    stored = {
        step.given["document"]: step.result["measurements"]
        for step in steps
        if step.result and "measurements" in step.result
    }
    return [
        file.model_copy(update={"measurements": Measurements(**stored[file.document])})
        if file.document in stored
        else file
        for file in files
    ]


def _files(run: Run, steps: list[Step]) -> list[FileFacts]:
    """Each with its boundary and its other editions. Editions that are not current are left out."""
    received = [_received(run, step) for step in steps]
    editions = {
        (member.document, member.name): (found, member.used)
        for found in editions_in(received)
        for member in found.members
    }
    drawn = {
        step.result["reading"]
        for each, step in zip(received, steps, strict=True)
        if step.result and each.file.kind is DocumentKind.BOUNDARY
    }
    readings = {str(each.pk): each for each in Reading.objects.filter(pk__in=drawn)}
    files = []
    for each, step in zip(received, steps, strict=True):
        found, used = editions.get((each.file.document, each.file.name), (None, True))
        reading = readings.get(step.result["reading"]) if step.result else None
        boundary = reading.content(with_pages=False).boundary if reading else None
        if used:
            files.append(each.file.model_copy(update={"editions": found, "boundary": boundary}))
            files += _left_inside(run, step)
    return files


def _left_inside(run: Run, step: Step) -> list[FileFacts]:
    """The files inside a file that intake could not take out. They count as not read."""
    if not (inside := (step.result or {}).get("attachments")):
        return []
    # By the start of its own name, since intake numbers namesakes and unpacks archives.
    taken = "\n".join(files_of(run.review).values_list("name", flat=True))
    return [
        FileFacts(
            document="",
            name=f"{step.file}/{name}",
            kind=DocumentKind.OTHER,
            failure="It lies inside another file, and could not be taken out.",
        )
        for name in inside
        if f"/{PurePosixPath(normalize('NFC', name)).stem}" not in taken and not is_clutter(name)
    ]


def _received(run: Run, step: Step) -> Received:
    assert step.file  # Only the step that validates has none.
    chosen = step.given.get("chosen_as_current")
    chosen_at = datetime.fromisoformat(chosen) if chosen else None
    return Received(_facts(run, step), step.file.round.number, step.file.created_at, chosen_at)


def _facts(run: Run, step: Step) -> FileFacts:
    survey = Survey.model_validate(step.result["survey"]) if step.result else Survey()
    return FileFacts(
        document=step.given["document"] or "",
        name=str(step.file),
        kind=kind_named(step.given["chosen_kind"] or survey.kind),
        kind_is_chosen=bool(step.given["chosen_kind"]),
        failure=step.error,
        survey=survey,
        shared=step.file is not None and step.file.review_id != run.review_id,
    )


def _add_engine_step(harvest: Harvest, run: Run, step: Step) -> None:
    if step.phase == Step.Phase.MAP:
        asked = [requirement.requirement_id for requirement in run.checklist.requirements]
        mapped = MappingResult.model_validate(step.result or {})
        harvest.add_description(step.given["document"], mapped.description)
        result: MappingResult | ExtractionResult = mapped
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
