"""What a decision rests on, and whether a later finding still says the same."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.kinds import DocumentKind
from reviews.models import Finding
from reviews.pipeline import findings
from reviews.pipeline.implied_rules import fields_of, rules_of


def digest_of(
    finding: findings.Finding, checklist: ChecklistSpec, files: Sequence[findings.FileFacts]
) -> str:
    """Leaves out files and pages: a new edition with the same words changes no evidence.

    A map or a boundary is judged by eye, so there the file itself counts.
    """
    drawn = {f.document for f in files if f.kind in (DocumentKind.MAP, DocumentKind.BOUNDARY)}
    drawings = sorted(drawn & {citation.document for citation in finding.citations})
    quotes = sorted({citation.quote for citation in finding.citations})
    values = {
        name: sorted({str(each.value.value) for each in cited})
        for name, cited in finding.values.items()
    }
    [requirement] = (
        each for each in checklist.requirements if each.requirement_id == finding.requirement_id
    )
    asked = [
        requirement.model_dump(mode="json", exclude={"fields_inferred"}),
        field_meanings(requirement, checklist),
        [rule.model_dump(mode="json") for rule in rules_of(requirement, checklist)],
    ]
    content = [asked, finding.status, quotes, values, drawings]
    # A table's figures are not quoted, so what they come to stands for them.
    content += sorted(
        repr((each.formula, each.stated, each.result, [(f.row, f.problem) for f in each.faults]))
        for each in finding.calculations
    )
    content += [
        [part.text, part.verdict]
        for part in finding.parts
        if part.by_reviewer and part.verdict is not findings.PartVerdict.SHOWN
    ]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def field_meanings(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[dict[str, Any]]:
    """A field's type and unit give its limits their meaning. Its labels only help to find it."""
    fields = fields_of(requirement, checklist)
    return [field.model_dump(mode="json", exclude={"labels"}) for field in fields]


def says_the_same(old: Finding, new: Finding) -> bool:
    """Stored digests that differ are made afresh, as an earlier release made them another way."""
    return old.digest == new.digest or _present_digest(old) == _present_digest(new)


def _present_digest(finding: Finding) -> str:
    return digest_of(finding.record, finding.run.checklist, finding.run.files)
