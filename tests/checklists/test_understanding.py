"""A draft shows how Assay understands it: its parts, its units and the limits in its words."""

import pytest

from checklists.services import versions
from checklists.spec.checklist import ChecklistSpec
from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec
from reviews.templatetags.drafts import unit_understood

HEIGHT = {"name": "fence_height", "type": "number", "unit": "m"}


@pytest.fixture
def drafted(admin):
    def requirement(text, type="structured_field", **more):
        row = {"requirement_id": "A", "requirement_text": text, "validation_type": type}
        content = {"field_definitions": [HEIGHT], "requirements": [row | more]}
        spec = ChecklistSpec(methodology_id="a", methodology_name="A", **content)
        return versions.create_draft(spec=spec, actor=admin).requirements.get()

    return requirement


def test_a_limit_in_the_words_is_shown_and_can_be_adopted_once(visit, drafted):
    row = drafted("The fence is under 180 cm.", fields=["fence_height"])
    page = visit("checklists_checklistversion_change", row.version).text
    assert "The fence height must be less than 1.8 m, or there is a warning." in page
    assert "Taken from its words" not in visit("adopt_rules", row, data={}).text
    assert "imply no further rule" in visit("adopt_rules", row, data={}).text
    [rule] = row.spec().rules
    assert (rule.maximum, rule.strict, rule.severity) == (1.8, True, "fail")


def test_a_figure_that_points_neither_way_is_left_to_a_person(visit, drafted):
    row = drafted("A 2 m fence is put up.", fields=["fence_height"])
    page = visit("edit_requirement", row).text
    assert "names 2 m without saying whether more or less would do" in page
    assert "Adopt" not in page
    assert "which way a figure points" in visit("adopt_rules", row, data={}).text
    assert not row.rules.exists()


def test_confirming_inferred_fields_does_not_drop_the_limit(visit, drafted):
    agree = [{"kind": "agreement", "field": "area_hectares"}]
    inferred = {"fields": ["area_hectares"], "fields_inferred": True, "rules": agree}
    row = drafted("The area is at least 10 ha.", "cross_document", **inferred)
    assert "must be at least 10 ha" in visit("confirm_fields", row, data={}).text


def test_suggested_parts_are_confirmed_and_then_edited(visit, drafted):
    row = drafted("The plan lists the harms. It says how each is mitigated.", "document_presence")
    assert "<li>It says how each is mitigated.</li>" in visit("edit_requirement", row).text
    page = visit("confirm_parts", row, data={})
    assert page.context["form"]["parts"].value() == (
        "The plan lists the harms.\nIt says how each is mitigated."
    )
    sent = {"code": "A", "text": row.text, "validation_type": row.validation_type, "scope": "meta"}
    visit(
        "edit_requirement", row, data=sent | {"parts": "Harms are listed.\r\n\r\nNone is ignored."}
    )
    assert row.version.spec().requirements[0].criteria.parts == [
        "Harms are listed.",
        "None is ignored.",
    ]


def test_a_preset_is_made_of_what_any_admin_can_set(visit, drafted, client):
    draft = drafted("Any words.", "manual").version
    address = visit("add_field", draft).request["PATH_INFO"] + "?preset=tenure_type"
    assert address in visit("checklists_checklistversion_change", draft).text
    sent = {field.name: field.value() or "" for field in client.get(address).context["form"]}
    client.post(address, sent | {"name": "Holding"})
    renamed = BUILT_IN_FIELDS["tenure_type"].model_copy(update={"name": "holding"})
    assert draft.spec().field("holding") == renamed


@pytest.mark.parametrize(
    ("type", "unit", "words"),
    [
        ("number", "stems/ha", "a count per hectare."),
        ("number", "metros", "meter."),
        ("number", "m³ per day", "cubic meter per day."),
        ("number", "tCO2e/ha/yr", "of CO2 per hectare per year."),
        ("number", "nest boxes", "Nothing is converted."),
        ("area", "morgen", "Not a unit that Assay knows, so values are read in hectare."),
        ("date", "days", "it is ignored"),
    ],
)
def test_a_unit_is_said_as_it_was_understood(type, unit, words):
    assert words in unit_understood(FieldSpec(name="a", type=type, unit=unit))


def test_a_deadline_in_the_words_is_shown_and_can_be_adopted_and_edited(visit, drafted):
    row = drafted("It must start before 30 June 2025.", fields=["project_start_date"])
    page = visit("edit_requirement", row).text
    assert "start date must be on or before 29 June 2025, or there is a warning." in page
    visit("adopt_rules", row, data={})
    [rule] = row.spec().rules
    assert (str(rule.latest), rule.severity) == ("2025-06-29", "fail")
    sent = {"field": rule.field, "latest": "2025-06-29", "severity": "fail"}
    for refused in ("2026-01-01", "01/02/2020"):
        page = visit("edit_rule", row.rules.get(), data=sent | {"earliest": refused})
        assert "earliest" in page.context["form"].errors
    visit("edit_rule", row.rules.get(), data=sent | {"earliest": "2020-02-01"})
    assert str(row.spec().rules[0].earliest) == "2020-02-01"


def test_a_date_that_points_neither_way_offers_a_rule_for_dates(visit, drafted):
    row = drafted("It has run since 2015.", fields=["project_start_date"])
    address = visit("add_rule", row, "date_range").request["PATH_INFO"]
    assert f'{address}">Set the limit' in visit("edit_requirement", row).text
