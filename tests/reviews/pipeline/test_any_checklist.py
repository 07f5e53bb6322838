"""The checklist is the program: no field's name, kind of document or trade is built in."""

import re
from dataclasses import replace
from pathlib import Path

import checklists
from checklists.files import read_checklist_file
from checklists.spec.checklist import ChecklistSpec
from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.validation import check_submission
from tests.reviews.pipeline.drafting import (
    boundary,
    checklist_of,
    document,
    facts_of,
    finding_for,
    findings_for,
    held_by,
    survey_of,
)
from tests.reviews.pipeline.scripted import ONLY_SHARED_WORDS

BUNDLED = Path(checklists.__file__).parent / "bundled" / "soil-carbon-v1.2.2.json"
PLAN = """Project plan
Project ID: C06-001
Methodology version: [[1.1@version]]
# Ownership
The land is [[leased@tenure]] to [[Tom Finch@owner]].
The project area is [[100 ha@area]].
# Project start date
The project started on [[1 March 2022@start]].
# Crediting period
It runs from [[1 January 2022 to 31 December 2031@crediting period]].
# Permanence period
It runs from [[1 May 2025 to 30 April 2035@permanence]].
# Leakage
Yields changed by [[-14%@leakage]].
# Buffer pool
The term pool takes [[9%@buffer]] and the risk pool [[11%@buffer]].
"""


def test_renaming_every_built_in_field_changes_no_finding():
    bundled = read_checklist_file(BUNDLED)
    asked = [requirement for requirement in bundled.requirements if requirement.fields]
    asked += checklist_of(fields=["project_id"]).requirements
    original = bundled.model_copy(
        update={"requirements": asked, "field_definitions": list(BUILT_IN_FIELDS.values())}
    )
    names = {name: f"field_{number}" for number, name in enumerate(BUILT_IN_FIELDS)}

    def renamed(record):
        return re.sub(
            rf'(?<!"role":")(?<=")({"|".join(names)})(?=")',
            lambda m: names[m[0]],
            record.model_dump_json(),
        )

    sources = document(PLAN, shows={"two separate": "pool"}), held_by("TOM FINCH"), boundary(102)
    before = findings_for(original, *sources)
    after = findings_for(ChecklistSpec.model_validate_json(renamed(original)), *sources)

    assert [finding.model_dump_json() for finding in after] == list(map(renamed, before))
    assert {name for finding in after for name in finding.values} == set(names.values())
    assert {finding.status for finding in after} >= {"pass", "warning", "fail"}


def test_a_checklist_for_contracts_sorts_files_into_its_own_kinds_and_passes_a_row():
    contracts = checklist_of(
        {"kind": "document", "any_of": ["insurance_certificate"]},
        {"kind": "range", "field": "notice_period", "minimum": 30},
        type="document_presence",
        requirement_text="Either party can give notice of termination.",
        own_fields=[{"name": "notice_period", "type": "number", "unit": "days"}],
        own_kinds=[
            {"name": "supply_contract", "description": "The terms on which goods are supplied"},
            {"name": "insurance_certificate", "description": "An insurer's proof of cover"},
        ],
    ).model_copy(update={"packs": []})
    texts = (
        "Supply contract\n# Termination\nWe can end it by a notice period of [[six weeks]].",
        "Insurance certificate\nThe insurer gives cover for public liability.",
    )
    script = {"embedder": ONLY_SHARED_WORDS, "shows": {"termination": "can end it"}}
    unsorted = [document(text, DocumentKind.OTHER, **script) for text in texts]
    files = [
        replace(each, kind=survey_of(each, contracts.document_kinds).kind) for each in unsorted
    ]

    assert [each.kind for each in files] == ["supply_contract", "insurance_certificate"]
    assert finding_for(contracts, *files).status == "pass"
    assert finding_for(contracts, files[0]).status == "fail"
    assert "project_plan" not in [check.name for check in check_submission([*map(facts_of, files)])]
