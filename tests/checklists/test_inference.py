import json

import pytest

from checklists.files import read_checklist, read_checklist_file
from reviews.pipeline.implied_rules import implied_by_words
from tests.corpus import corpus_file


def imported(text, category="", type="structured_field", definitions=(), **more):
    requirement = {"requirement_id": "A", "requirement_text": text, "category": category}
    content = {
        "field_definitions": definitions,
        "requirements": [requirement | {"validation_type": type} | more],
    }
    return read_checklist(json.dumps(content).encode(), file_name="a.json")


def inferred(*args, **more):
    return imported(*args, **more).requirements[0]


@pytest.mark.parametrize(
    ("category", "text", "fields"),
    [
        ("Risk", "Set credits aside in the buffer", ["buffer_pool_percentage"]),
        ("Risk", "Keep a buffer over the permanence period", ["buffer_pool_percentage"]),
        ("Risk", "Give the non-permanence risk rating", ["buffer_pool_percentage"]),
        ("Crediting period", "Say how long it is", ["crediting_period_years"]),
        ("Project area", "Say when the project started", ["project_start_date"]),
        ("Water", "Give the width of each buffer strip", []),
    ],
)
def test_fields_are_inferred_from_category_and_text(category, text, fields):
    requirement = inferred(text, category)
    assert (requirement.fields, requirement.fields_inferred) == (fields, True)


def test_a_checklists_own_field_comes_before_a_built_in_one():
    own = [{"name": "planted_area", "type": "area"}]
    assert inferred("State the planted area", definitions=own).fields == ["planted_area"]


def test_nothing_is_inferred_where_fields_are_given_or_not_needed():
    assert inferred("Leakage", fields=["project_id"]).fields == ["project_id"]
    assert not inferred("Discuss leakage", type="document_presence").fields_inferred


def test_the_fields_that_rules_check_need_not_be_listed():
    rule = {"kind": "range", "field": "area_hectares", "minimum": 5}
    assert inferred("It is large enough", rules=[rule]).fields == ["area_hectares"]


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("The buffer is at least 15 per cent", (15, None)),
        ("The buffer is more than 15%", (15, None)),
        ("The crediting period may not exceed 30 years", (None, 30)),
        ("The crediting period is not more than 30 years", (None, 30)),
        ("A 25-year permanence period applies", (25, 25)),
        ("The buffer must not fall below 15%", (15, None)),
        ("The crediting period is under 30 years", (None, 30)),
        ("The buffer is between 10 and 20%", (10, 20)),
        ("The buffer is at least 12,5%", (12.5, None)),
        ("The area is at most 1,500 ha", (None, 1500)),
        ("Show whether leakage is >5%", (None, 5)),
    ],
)
def test_a_limit_in_the_text_is_not_stored_and_only_warns(text, limits):
    checklist = imported(text)
    [requirement] = checklist.requirements
    assert requirement.rules == []
    [rule] = implied_by_words(requirement, checklist)
    assert (rule.minimum, rule.maximum, rule.severity) == (*limits, "warning")


@pytest.mark.parametrize("rules", [[], [{"kind": "document", "any_of": ["map"]}]])
@pytest.mark.parametrize(
    ("text", "tolerances"),
    [
        ("The price is the same in each", (0.5, 0)),
        ("The price agrees within 2%", (2, 0)),
        ("The start date is the same in each", (5, 120)),
    ],
)
def test_an_inferred_field_gets_the_agreement_that_its_words_imply(text, tolerances, rules):
    own = [{"name": "price", "type": "number", "unit": "EUR"}]
    checklist = imported(text, type="cross_document", definitions=own, rules=rules)
    [rule] = implied_by_words(checklist.requirements[0], checklist)
    assert (rule.tolerance_percent, rule.tolerance_days) == tolerances


@pytest.mark.corpus
def test_the_published_checklists_import_unchanged():
    published = read_checklist_file(corpus_file("checklists/soil-carbon-v1.2.2.as-published.json"))
    assert len(published.requirements) == 23
    assert [each.fields for each in published.requirements if each.fields_inferred] == [
        ["owner_name", "area_hectares", "tenure_type"],
        ["project_start_date"],
        ["crediting_period_years"],
        ["leakage_percentage"],
        ["permanence_period_years"],
        ["buffer_pool_percentage"],
    ]
    general = read_checklist_file(corpus_file("checklists/project-description.json"))
    assert len(general.requirements) == 11
    assert not any(each.fields_inferred for each in general.requirements)
