"""One requirement's files and evidence, as its reviewers' marks and mappings leave them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.kinds import DocumentKind, Kind
from checklists.spec.rules import DocumentRule
from reviews.models import EvidenceMark
from reviews.models.findings import Verdict
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.evidence import Citation, Evidence, EvidenceStatus, Stance
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.implied_rules import rules_of
from reviews.selectors.run_results import Harvest

# The method of words that a finding quotes from a file's survey, and that no engine proposed.
SURVEY = "survey"


@dataclass(frozen=True)
class MarkedEvidence:
    files: list[FileFacts]
    counted: list[Evidence]
    rejected: list[Evidence]
    verdicts: dict[str, str]  # By fingerprint.
    left_out: list[str]  # The names of the files that do not count for this requirement.


def apply_marks(
    requirement: RequirementSpec,
    checklist: ChecklistSpec,
    harvest: Harvest,
    marks: Sequence[EvidenceMark],
    unmapped: Collection[str],
) -> MarkedEvidence:
    """`unmapped` holds the documents that a reviewer took off the requirement."""
    usable = {file.document for file in harvest.files if not file.failure} - {*unmapped}
    marked = [
        (mark.verdict, record)
        for mark in marks
        for record in mark.records
        if record.citation and record.citation.document in usable
    ]
    verdicts = {record.fingerprint: verdict for verdict, record in marked}
    accepted = [record for verdict, record in marked if verdict == Verdict.ACCEPTED]
    rejected = [record for verdict, record in marked if verdict == Verdict.REJECTED]
    found = harvest.evidence[requirement.requirement_id]
    standing = [record for record in found if record.fingerprint not in verdicts]

    asked = kinds_asked_for(requirement, checklist)
    excluded = {*unmapped} | {
        file.document for file in harvest.files if _rejected_whole(file, rejected, asked)
    }
    return MarkedEvidence(
        files=[
            _without_quotes(file, rejected, every=file.document in excluded)
            for file in harvest.files
            # The plan's dates are what other files are measured against, whatever it answers.
            if file.document not in excluded
            or (file.kind is DocumentKind.PROJECT_PLAN and file.kind not in asked)
        ],
        counted=[
            _without_struck_values(record, marks)
            for record in accepted + standing
            if not (record.citation and record.citation.document in excluded)
        ],
        rejected=rejected,
        verdicts=verdicts,
        left_out=[file.name for file in harvest.files if file.document in excluded],
    )


def kinds_asked_for(requirement: RequirementSpec, checklist: ChecklistSpec) -> set[Kind]:
    """A file of such a kind counts for the requirement by being there."""
    rules = rules_of(requirement, checklist)
    return {kind for rule in rules if isinstance(rule, DocumentRule) for kind in rule.any_of}


def survey_evidence(
    requirement: RequirementSpec, citations: Sequence[Citation], evidence: Sequence[Evidence]
) -> list[Evidence]:
    """A record for each of a finding's quotes that has none, so that any quote can be marked."""
    records = [
        evidence_for(
            requirement,
            status=EvidenceStatus.FOUND,
            confidence=1,
            method=SURVEY,
            stance=Stance.CONTEXT,
            citation=citation,
        )
        for citation in citations
    ]
    known = {record.fingerprint for record in evidence}
    return [record for record in records if record.fingerprint not in known]


def _rejected_whole(file: FileFacts, rejected: Sequence[Evidence], asked: Collection[Kind]) -> bool:
    """Whether the rejected words were quoted to stand for the file."""
    return any(
        _same_words(file.survey.opening, record.citation)
        and (record.method == SURVEY or file.kind in asked)
        for record in rejected
    )


def _without_quotes(file: FileFacts, rejected: Sequence[Evidence], *, every: bool) -> FileFacts:
    def stands(citation: Citation) -> bool:
        return not every and not any(_same_words(citation, each.citation) for each in rejected)

    claims, lease = file.survey.claims, file.survey.lease_end
    kept = {
        "claims": [claim for claim in claims if stands(claim.citation)],
        "lease_end": lease if lease and stands(lease.citation) else None,
    }
    # A table is quoted by its headings, and rejecting those takes it out of the sums.
    tables = [table for table in file.measurements.tables if stands(table.heading)]
    measurements = file.measurements.model_copy(update={"tables": tables})
    survey = file.survey.model_copy(update=kept)
    return file.model_copy(update={"survey": survey, "measurements": measurements})


def _without_struck_values(record: Evidence, marks: Sequence[EvidenceMark]) -> Evidence:
    """A misreading that was corrected does not come back in another quote of the same words."""
    struck = {
        (field, value)
        for mark in marks
        if mark.struck_values and overlap(mark.records[0].citation, record.citation)
        for field, value in mark.struck_values
    }
    values = [v for v in record.values if v.corrected or (v.field, v.value) not in struck]
    return record.model_copy(update={"values": values})


def _same_words(one: Citation | None, other: Citation | None) -> bool:
    if not one or not other:
        return False
    return (one.document, one.page, one.quote) == (other.document, other.page, other.quote)


def overlap(one: Citation | None, other: Citation | None) -> bool:
    if not one or not other or (one.document, one.page) != (other.document, other.page):
        return False
    return not set(one.words).isdisjoint(other.words)
