import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from audit.models import AuditEvent
from checklists.errors import ChecklistError
from checklists.models import Checklist, ChecklistVersion
from checklists.selectors import current_version, default_version
from checklists.services import versions
from checklists.spec.parts import RULE_KINDS, digest
from tests import factories

REQUIREMENT = {"code": "NEW", "text": "Is it so?", "validation_type": "manual", "scope": "meta"}


@pytest.fixture
def published(db):
    return factories.version()


@pytest.fixture
def draft(published, admin):
    return versions.copy_to_draft(version=published, actor=admin)


def publish(visit, draft):
    seen = visit("checklist_differences", draft).context["digest"]
    answer = visit("publish_checklist", draft, data={"digest": seen})
    draft.refresh_from_db()
    return answer


def as_posted(form):
    values = {field.name: field.value() for field in form}
    return {name: value for name, value in values.items() if value not in (None, False)}


def test_publishing_freezes_a_draft_under_its_publishers_name(visit, draft, admin):
    publish(visit, draft)
    assert (draft.status, draft.number, draft.published_by) == ("published", 2, admin)
    assert current_version("small") == draft
    event = AuditEvent.objects.last()
    assert (event.action, event.actor) == ("checklist.published", admin)
    assert event.after["digest"] == digest(draft.spec())


def test_the_second_of_two_admins_on_one_row_is_told_and_keeps_their_text(visit, draft):
    row = draft.requirements.get(code="MONITORING")

    def save(page, **changes):
        sent = as_posted(page.context["form"]) | {"state": page.context["state"]} | changes
        return visit("edit_requirement", row, data=sent)

    opened = visit("edit_requirement", row)
    assert f'value="{opened.context["state"]}"' in opened.text
    save(opened, text="The first wording.")
    mistaken = save(opened, text="The second wording.", code="")
    told = save(mistaken, code="MONITORING")
    assert "Someone else changed this" in told.text
    assert draft.requirements.get(pk=row.pk).text == "The first wording."
    save(told)
    assert draft.requirements.get(pk=row.pk).text == "The second wording."


def test_no_page_changes_a_published_version(visit, published):
    before = published.spec()
    requirement = published.requirements.first()
    rule = requirement.rules.get()
    limits = {"field": "buffer_pool_percentage", "minimum": 1, "severity": "fail"}
    for name, args, data in [
        ("checklist_details", [published], {"name": "Other", "label": "2"}),
        ("discard_checklist", [published], {}),
        ("publish_checklist", [published], {}),
        ("add_field", [published], {"name": "depth", "type": "number"}),
        ("add_requirement", [published], REQUIREMENT),
        ("edit_requirement", [requirement], REQUIREMENT),
        ("move_requirement", [requirement], {"place": 3}),
        ("confirm_fields", [requirement], {}),
        ("delete_requirement", [requirement], {}),
        ("add_rule", [requirement, "range"], limits),
        ("edit_rule", [rule], limits),
        ("delete_rule", [rule], {}),
    ]:
        assert "Only a draft can change" in visit(name, *args, data=data).text, name
    assert ChecklistVersion.objects.get(pk=published.pk).spec() == before
    assert AuditEvent.objects.count() == 1


def test_a_row_loaded_before_publication_cannot_be_saved_after_it(draft, admin):
    requirement = draft.requirements.select_related("version").first()
    versions.publish(draft=ChecklistVersion.objects.get(pk=draft.pk), actor=admin)
    for write in (requirement.save, requirement.delete, draft.save):
        with pytest.raises(ChecklistError):
            write()


def test_a_draft_that_changed_since_it_was_compared_is_not_published(visit, draft):
    seen = visit("checklist_differences", draft).context["digest"]
    visit("add_requirement", draft, data=REQUIREMENT)
    assert "has changed since" in visit("publish_checklist", draft, data={"digest": seen}).text
    assert current_version("small") != draft


def test_saving_forms_untouched_changes_nothing(visit, admin):
    visit("checklists_checklistversion_changelist")
    draft = versions.copy_to_draft(version=default_version(), actor=admin)
    for requirement in draft.requirements.all()[:4]:
        parts = [("edit_requirement", requirement)]
        for name, part in parts + [("edit_rule", rule) for rule in requirement.rules.all()]:
            answer = visit(name, part, data=as_posted(visit(name, part).context["form"]))
            assert answer.redirect_chain
    assert digest(draft.spec()) == default_version().digest


@pytest.mark.parametrize("kind", RULE_KINDS)
def test_every_kind_of_rule_has_a_form_with_all_its_settings(visit, draft, kind):
    form = visit("add_rule", draft.requirements.first(), kind).context["form"]
    assert set(form.fields) == set(RULE_KINDS[kind].model_fields) - {"kind"}


@pytest.mark.parametrize(
    ("code", "kind", "settings", "faulty"),
    [
        ("BUFFER", "range", {"minimum": 30, "maximum": 20}, "minimum"),
        ("BUFFER", "range", {"field": "owner_name", "minimum": 1}, "field"),
        ("TENURE", "range", {"minimum": 1}, "field"),
        ("TENURE", "pattern", {"pattern": "[A-"}, "pattern"),
        ("TENURE", "pattern", {"pattern": r"\d+", "example": "x"}, "example"),
        ("TENURE", "agreement", {"tolerance_days": -1}, "tolerance_days"),
        ("TENURE", "document", {}, "any_of"),
    ],
)
def test_a_rule_is_checked_as_it_is_saved(visit, draft, published, code, kind, settings, faulty):
    requirement = draft.requirements.get(code=code)
    data = {"field": requirement.fields[0], "severity": "fail"} | settings
    assert list(visit("add_rule", requirement, kind, data=data).context["form"].errors) == [faulty]
    assert digest(draft.spec()) == published.digest


def test_an_edit_that_would_break_another_part_is_undone(visit, draft):
    visit("add_field", draft, data={"name": "Soil depth", "type": "number", "unit": "cm"})
    field = draft.field_definitions.get()
    visit("add_requirement", draft, data=REQUIREMENT | {"values": ["soil_depth"]})
    requirement = draft.requirements.get(code="NEW")
    rule = {"field": "soil_depth", "minimum": 30, "severity": "fail"}
    visit("add_rule", requirement, "range", data=rule)
    before = draft.spec()

    retyped = {"name": "soil_depth", "type": "date"}
    assert "NEW: A range needs a number" in visit("edit_field", field, data=retyped).text
    assert "defined twice" in visit("add_field", draft, data=retyped).text
    assert "NEW still uses this field" in visit("delete_field", field, data={}).text
    assert "must be one of" in visit("edit_requirement", requirement, data=REQUIREMENT).text
    assert "has the id" in visit("add_requirement", draft, data=REQUIREMENT).text
    assert draft.spec() == before


def test_differences_show_what_was_added_removed_changed_and_moved(visit, draft):
    rows = {each.code: each for each in draft.requirements.all()}
    limits = {"field": "buffer_pool_percentage", "minimum": 25, "severity": "fail"}
    visit("edit_rule", rows["BUFFER"].rules.get(), data=limits)
    visit("delete_requirement", rows["MONITORING"], data={})
    visit("move_requirement", rows["NEIGHBOURS"], data={"place": 1})
    visit("add_requirement", draft, data=REQUIREMENT)

    found = {
        each.subject: each for each in visit("checklist_differences", draft).context["differences"]
    }
    assert {subject: each.kind for subject, each in found.items()} == {
        "Checklist": "changed",
        "BUFFER": "changed",
        "NEW": "added",
        "MONITORING": "removed",
    }
    assert found["Checklist"].changes[0].after == "NEIGHBOURS, BUFFER, TENURE"
    [change] = found["BUFFER"].changes
    assert "minimum: 20" in change.before and "minimum: 25" in change.after


def test_an_import_is_previewed_and_its_inferred_fields_need_confirming(visit):
    sheet = b"Id;Text;Type\nA;The buffer is at least 15%;Structured field\n"
    preview = visit("import_checklist", data={"file": SimpleUploadedFile("peat.csv", sheet)})
    assert "Inferred from its wording" in preview.text
    assert "The buffer pool contribution must be at least 15%" in preview.text
    assert not ChecklistVersion.objects.exists()

    for _click in range(2):
        visit("confirm_import", data={"ticket": preview.context["ticket"]})
    draft = ChecklistVersion.objects.get(checklist__key="peat")
    assert "A: Confirm the fields" in publish(visit, draft).text
    visit("confirm_fields", draft.requirements.get(), data={})
    assert "must be at least 15%, or there is a warning" in publish(visit, draft).text
    assert current_version("peat").spec().requirements[0].rules == []


def test_a_faulty_import_lists_every_problem_as_text_and_stores_nothing(visit):
    sheet = b"Id,Text,Type\nA,Fine,manual\nB,,manual\nC,Odd,<b>robot</b>\n"
    page = visit("import_checklist", data={"file": SimpleUploadedFile("peat.csv", sheet)}).text
    assert "Row 3, column B (Text)" in page and "Row 4, column C (Type)" in page
    assert not Checklist.objects.exists()


def test_an_export_is_a_download(visit, published):
    answer = visit("export_checklist", published, "json")
    assert answer["Content-Disposition"] == 'attachment; filename="small.json"'
    assert len(json.loads(answer.content)["requirements"]) == 4
    assert visit("export_checklist", published, "exe").status_code == 404


def test_the_default_cannot_be_retired_until_another_takes_its_place(visit, published):
    visit("checklists_checklistversion_changelist")
    bundled = default_version()
    assert "Choose another default" in visit("retire_checklist", bundled, data={}).text
    visit("make_default_checklist", published, data={})
    visit("retire_checklist", bundled, data={})
    assert default_version() == published
    assert current_version(bundled.checklist.key) is None


def test_a_discarded_checklist_frees_its_id_and_an_empty_one_is_not_published(visit, published):
    new = {"name": "Peat", "key": "peat"}
    draft = visit("checklists_checklistversion_add", data=new).context["version"]
    assert "at least one requirement" in publish(visit, draft).text
    assert "has this id" in visit("checklists_checklistversion_add", data=new).text
    visit("discard_checklist", draft, data={})
    answer = visit("checklists_checklistversion_add", data=new | {"start_from": published.pk})
    assert answer.context["version"].requirements.count() == 4


def test_two_admins_who_edit_a_drafts_details_keep_each_others_changes(visit, draft):
    seen = visit("checklist_details", draft).context["form"]["seen"].value()
    opened = json.loads(seen) | {"seen": seen}
    visit("checklist_details", draft, data=opened | {"name": "Hedgerows"})
    visit("checklist_details", draft, data=opened | {"label": "7"})
    draft.refresh_from_db()
    assert (draft.name, draft.label) == ("Hedgerows", "7")


def imported(visit, rows):
    sheet = io.StringIO()
    csv.writer(sheet).writerows(rows)
    file = SimpleUploadedFile("edited.csv", sheet.getvalue().encode())
    return visit("import_checklist", data={"file": file})


def test_an_export_without_its_first_requirement_is_the_same_checklist(visit):
    depth = {"name": "depth", "type": "number"}
    version = factories.version(version="3", protocol="Invented", field_definitions=[depth])
    exported = visit("export_checklist", version, "csv").content.decode("utf-8-sig")
    header, _, *rest = csv.reader(io.StringIO(exported))
    [difference] = imported(visit, [header, *rest]).context["differences"]
    assert (difference.subject, difference.kind) == ("BUFFER", "removed")
    assert imported(visit, [header, *rest[:-1]]).context["earlier"] == version


def test_a_sheet_that_lost_its_id_is_said_to_become_another_checklist(visit, published):
    rows = [[each.code, each.text, "manual"] for each in published.requirements.all()[1:]]
    page = imported(visit, [["Id", "Text", "Type"], *rows]).text
    assert f"3 of its requirements are those of {published}" in page


def test_an_import_takes_the_screens_wording(visit):
    header = ["Id", "Requirement", "Type", "Scope", "Mandatory", "Fields", "Rules"]
    row = ["A", "Little leaks.", "A value is stated", "For each farm", "Optional", "Leakage"]
    rows = [[*header, "“None” is a full answer"], [*row, "Range: field=Leakage; maximum=5", "Yes"]]
    [read] = imported(visit, rows).context["spec"].requirements
    assert (read.validation_type, read.scope, read.mandatory) == ("structured_field", "farm", False)
    assert read.fields == [read.rules[0].field] == ["leakage_percentage"]
    assert read.criteria.negative_is_complete


def test_a_field_in_use_is_renamed_wherever_it_is_used(visit, draft):
    visit("add_field", draft, data={"name": "dpeth", "type": "number"})
    visit("add_requirement", draft, data=REQUIREMENT | {"values": ["dpeth"]})
    rule = {"field": "dpeth", "minimum": 30, "severity": "fail"}
    visit("add_rule", draft.requirements.get(code="NEW"), "range", data=rule)
    visit("edit_field", draft.field_definitions.get(), data={"name": "depth", "type": "number"})
    renamed = draft.spec().requirements[-1]
    assert renamed.fields == [renamed.rules[0].field] == ["depth"]
