"""A checklist's own kinds of document and its packs: stored, edited, exported and used."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from checklists.files import read_checklist, write_checklist
from checklists.models import ChecklistVersion
from checklists.services import versions
from checklists.spec.checklist import ChecklistSpec, Pack
from checklists.spec.differences import differences
from checklists.spec.parts import digest
from reviews.results import results_of
from reviews.services.exports import export_report
from tests import factories as make
from tests.checklists.test_files import HEADER, as_csv, problems, read
from tests.reviews.api.test_api import Program

PERMIT = {
    "name": "felling_permit",
    "description": 'An authority\'s leave to fell trees; it names "compartments"',
    "titles": ["Felling licence", "Permit | consent"],
}
ASKS_FOR_IT = {
    "requirement_id": "PERMIT",
    "requirement_text": "Felling is permitted.",
    "validation_type": "document_presence",
    "rules": [{"kind": "document", "any_of": ["felling_permit"]}],
}
OWN = {"document_kinds": [PERMIT], "requirements": [ASKS_FOR_IT]}


@pytest.fixture
def draft(admin):
    return versions.copy_to_draft(version=make.version(**OWN, packs=["carbon"]), actor=admin)


@pytest.mark.parametrize("format", ["json", "csv", "xlsx"])
@pytest.mark.parametrize("packs", [[], ["land_registry_uk"], list(Pack)])
def test_they_survive_an_export(format, packs):
    spec = ChecklistSpec.model_validate(make.CHECKLIST | OWN | {"packs": packs})
    assert read_checklist(write_checklist(spec, format=format), file_name=f"a.{format}") == spec


def sheet(any_of="Land title", kinds="", packs=""):
    row = ["W-1", "", "It is allowed", "", "Manual", f"document: any of={any_of}", kinds, packs]
    return as_csv([[*HEADER, "Rules", "Document kinds", "Packs"], row])


def test_a_sheet_names_them_as_people_write():
    spec = read(sheet("Felling Permit", "Felling permit: description=Leave to fell", " Carbon, "))
    assert (spec.requirements[0].rules[0].any_of, spec.packs) == (["felling_permit"], ["carbon"])
    assert read(sheet()).packs == list(Pack)
    assert read(sheet(packs="None")).packs == []


@pytest.mark.parametrize(
    ("cells", "column", "cause"),
    [
        ({"any_of": "permit"}, "F", "No kind of document is named “permit”"),
        ({"kinds": "permit: titles=Permit"}, "G", "A value is needed"),
        ({"kinds": "a: description=One\na: description=Two"}, "G", "defined twice"),
        ({"kinds": "rulebook: description=Our rules"}, "G", "another name"),
        ({"packs": "forestry"}, "H", "“forestry” is not one of"),
    ],
)
def test_a_fault_is_named_with_its_cell(cells, column, cause):
    [problem] = problems(sheet(**cells))
    assert problem.startswith(f"Row 2, column {column}")
    assert cause in problem


def test_a_version_stored_before_packs_has_them_all_and_keeps_its_digest(transactional_db):
    published = make.version()
    latest = MigrationExecutor(connection).loader.graph.leaf_nodes()
    MigrationExecutor(connection).migrate([("checklists", "0002_review_kind")])
    MigrationExecutor(connection).migrate(latest)
    spec = ChecklistVersion.objects.get(pk=published.pk).spec()
    assert (spec.packs, digest(spec)) == (list(Pack), published.digest)
    assert not {"packs", "document_kinds"} & spec.model_dump().keys()


def test_they_are_copied_edited_and_compared(visit, draft):
    new = {"name": "Other", "key": "other", "start_from": draft.based_on.pk}
    copy = visit("checklists_checklistversion_add", data=new).context["version"].spec()
    assert (copy.packs, copy.document_kinds) == (["carbon"], draft.spec().document_kinds)

    visit("choose_packs", draft, data={"packs": ["land_registry_uk"]})
    assert "no pack named" in visit("choose_packs", draft, data={"packs": ["x"]}).text
    visit("add_kind", draft, data={"name": "Soil survey", "description": "Maps the soils"})
    rule = draft.requirements.get().rules.get()
    assert 'value="soil_survey"' in visit("edit_rule", rule).text
    draft.refresh_from_db()
    packs, kind = differences(draft.based_on.spec(), draft.spec())
    assert [(c.before, c.after) for c in packs.changes] == [("Carbon projects", "HM Land Registry")]
    assert (kind.subject, kind.kind) == ("Kind of document soil_survey", "added")


def test_a_kind_in_use_can_be_renamed_but_not_removed(visit, draft):
    kind = draft.document_kinds.get()
    assert "PERMIT still asks for this kind" in visit("delete_kind", kind, data={}).text
    visit("edit_kind", kind, data={"name": "Licence", "description": "Leave to fell"})
    assert draft.spec().requirements[0].rules[0].any_of == ["licence"]


def test_a_published_version_keeps_them(visit, draft):
    published = draft.based_on
    assert "Only a draft" in visit("choose_packs", published, data={}).text
    assert "Only a draft" in visit("add_kind", published, data=PERMIT | {"name": "b"}).text
    published.refresh_from_db()
    assert digest(published.spec()) == published.digest


def test_a_file_of_an_own_kind_shows_everywhere_and_outlasts_the_kind(client, reviewer):
    files = {"note.md": b"Compartments four and five may be cut before spring."}
    review = make.opened(reviewer, files=files, checklist=make.version(**OWN))
    file, program = review.files.get(), Program(reviewer)
    address = f"/reviews/{review.pk}/files/{file.pk}"
    assert "felling_permit" in program("patch", address, 422, kind="licence")["error"]["message"]
    assert program("patch", address, kind="felling_permit")["kind"] == "felling_permit"
    run = make.run(review)
    assert results_of(run)["documents"][0]["kind"] == "felling_permit"
    assert review.current_run.mappings.get().code == "PERMIT"
    report = export_report(review=review, actor=reviewer, format="md")
    assert b"Felling permit" in report.content.read()

    client.force_login(reviewer)
    for version in (review.version, make.version()):
        type(review).objects.filter(pk=review.pk).update(version=version)
        for page in ("files", "mapping"):
            assert "Felling permit" in client.get(reverse(f"reviews:{page}", args=[review.pk])).text
