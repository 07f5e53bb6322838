"""From the words that the judge marks to a field's values."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.declarations import declared
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement
from tests import stand_in
from tests.reviews.pipeline.drafting import (
    checklist_of,
    document,
    evidence_in,
    finding_for,
    values_in,
)
from tests.reviews.pipeline.scripted import ScriptedJudge

PIECES = (
    "project start date crediting period buffer pool leakage yields fell area owner is by to of "
    "and the not 10 20% 1,5 1.234,5 31/02/2021 01/01/2022 2031 ten years ha ( ) | : . , - ☐ ☒ "
    "Ada Finch Ltd & Mr version v1.2 from de minimis PROPRIETOR: İ ſ ２０ ٣ \n \n#"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The rules ask for 20 years. The crediting period is [[ten years]].", [10]),
        ("The crediting period is [[84 months]].", [7]),
        ("The crediting period is [[29 years and 6 months]].", [29.5]),
        ("Crediting period: [[ten years]], [[01/01/2022 to 31/12/2027]]", [10, 6]),
        ("# Crediting period\nStart | [[1 March 2021]]\nEnd | [[28 February 2029]]", [8]),
        ("Crediting period (years) | [[25]]", [25]),
        ("The rules ask for a crediting period of 20 years.", []),
        ("The scheme goes on for ((ten years)).", []),
    ],
)
def test_only_what_is_marked_as_the_projects_own_is_a_value(text, expected):
    assert sorted(values_in(text, "crediting_period_years")) == sorted(expected)


@pytest.mark.parametrize(
    "text",
    [
        "? State the crediting period, such as [[10 years]].",
        "~ Crediting period: [[10 years]]",
        "Crediting period: ☐ [[10 years]] ☒ Other",
    ],
)
def test_an_instruction_a_header_or_an_unticked_option_gives_no_value(text):
    assert values_in(text, "crediting_period_years") == []


def test_a_bound_never_hides_the_figure_that_was_measured():
    text = "# Leakage\nLeakage of over [[10%]] is watched for. The leakage in yield was [[18%]]."
    assert values_in(text, "leakage_percentage")[0] == 18


def test_a_figure_in_a_rows_label_counts_where_its_cell_lacks_the_unit():
    assert values_in("Buffer pool (10%) | [[100]]", "buffer_pool_percentage") == [10]


def found_among(monkeypatch, *chances_and_closeness, sections=1):
    """Each candidate is another figure: 10, 11 and so on."""
    source = document("\n".join(f"# Part {at}\nSome words." for at in range(sections)))
    search = Search(source.reading, source.models)
    candidates = [
        Statement(search.passages[0], Mention(0, 4, 10 + at), chance, closeness=closeness)
        for at, (chance, closeness) in enumerate(chances_and_closeness)
    ]
    monkeypatch.setattr(FieldReader, "candidates", lambda *_: candidates)
    return FieldReader(search, source.kind).statements(BUILT_IN_FIELDS["crediting_period_years"])


@pytest.mark.parametrize(
    ("second", "expected"), [((0.98, 0.45), [10, 11]), ((0.9, 0.65), [10]), ((0.98, 0.2), [10])]
)
def test_a_figure_that_the_judge_is_sure_of_is_a_rival_from_afar(monkeypatch, second, expected):
    found = found_among(monkeypatch, (0.99, 0.9), second)
    assert [each.mention.value for each in found] == expected


@pytest.mark.parametrize(
    ("sections", "closeness", "is_doubted"), [(1, 0.5, False), (50, 0.5, True), (50, 0.8, False)]
)
def test_in_a_long_document_a_figure_must_stand_out(monkeypatch, sections, closeness, is_doubted):
    [found] = found_among(monkeypatch, (0.9, closeness), sections=sections)
    assert bool(found.mention.doubt) is is_doubted


def test_words_that_echo_the_requirement_are_read_again_without_it(monkeypatch):
    tag = ScriptedJudge.tag

    def misled(judge, question):
        return tag(ScriptedJudge("") if question.requirement else judge, question)

    monkeypatch.setattr(ScriptedJudge, "tag", misled)
    assert values_in("The permanence period is [[ten years]].", "permanence_period_years") == [10]


def test_a_finished_review_gives_no_values():
    review = document("Crediting period: [[10 years]]", DocumentKind.FINISHED_REVIEW)
    assert values_in(review, "crediting_period_years") == []


def test_an_unlikely_candidate_in_the_fields_own_words_is_a_value_for_a_person_to_confirm():
    plan = document("The crediting period is ((ten years)).")
    rule = {"kind": "range", "field": "crediting_period_years", "minimum": 10}
    finding = finding_for(checklist_of(rule), plan)
    assert [each.value.value for each in finding.values[rule["field"]]] == [10]
    assert finding.status == "needs_review"
    assert "may not be the project's own" in finding.message


def test_an_unlikely_candidate_is_shown_to_a_person_and_is_no_value():
    plan = document("The scheme goes on for ((ten years)).")
    (found,) = evidence_in(plan, checklist_of(fields=["crediting_period_years"]))
    assert (found.stance, found.values, "ten years" in found.citation.quote) == (
        "context",
        [],
        True,
    )


@pytest.mark.parametrize(
    ("definition", "text", "expected"),
    [
        ({"type": "number"}, "The holding has [[25]] sheds.", 25),
        ({"type": "date"}, "The holding opened on [[3 May 2021]].", "2021-05-03"),
        ({"type": "version"}, "The holding uses [[v1.3]] of the form.", "1.3"),
        ({"type": "identifier"}, "Holding number: [[29/123/0045]]", "29/123/0045"),
        ({"type": "name"}, "The holding is run by [[Acme Labs Ltd]].", "Acme Labs Ltd"),
        ({"type": "text"}, "Holding | [[Clay loam]]", "Clay loam"),
        ({"type": "text", "options": ["wet: bog", "dry"]}, "The holding is a [[bog]].", "wet"),
    ],
)
def test_a_field_of_any_type_needs_no_labels(definition, text, expected):
    assert values_in(text, FieldSpec(name="holding", **definition)) == [expected]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Ada and Tom Finch", ["Ada Finch", "Tom Finch"]),
        ("Ada Finch, Tom Reed and Eve Moss", ["Ada Finch", "Tom Reed", "Eve Moss"]),
        ("J. R. Finch & Sons Ltd", ["J. R. Finch & Sons Ltd"]),
        ("Mr and Mrs Finch", ["Mr and Mrs Finch"]),
        ("Hill Farms (Kent) Ltd", ["Hill Farms (Kent) Ltd"]),
        ("Dr. Zoë van der Berg", ["Dr. Zoë van der Berg"]),
        ("Ana Ruiz y Luis Gil", ["Ana Ruiz", "Luis Gil"]),
        ("Statek Lipová, s.r.o.", ["Statek Lipová, s.r.o."]),
    ],
)
def test_marked_words_are_parted_into_names(marked, expected):
    assert values_in(f"The owner of it is [[{marked}]] today.", "owner_name") == expected


@pytest.mark.parametrize(
    "text",
    [
        "[[Who]] is the owner of Mill Farm?",
        "[[Neither]] is the owner of Mill Farm.",
        "The owner is the [[Landowner]].",
        "The owner confirms that [[I]] farm it.",
        "The owner is the [[Farm Manager]], since each farm has a manager.",
    ],
)
def test_a_common_word_with_a_capital_is_no_name_even_if_it_is_marked(text):
    assert values_in(text, "owner_name") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Leakage is de minimis.", True),
        ("Yields have not changed, so leakage is De-Minimis.", True),
        ("Leakage is not de minimis.", False),
        ("Leakage can no longer be considered de minimis.", False),
        ("Leakage is above de minimis.", False),
    ],
)
def test_a_declaration_must_not_be_denied(text, expected):
    assert bool(declared(text, ["de minimis"])) is expected


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=30).map(" ".join))
def test_any_jumble_of_words_gives_only_values_of_the_right_type(text):
    source = document(f"Owner, project area, crediting period: {text}", models=stand_in.MODELS)
    for field in BUILT_IN_FIELDS.values():
        numeric = field.type in ("percentage", "years", "area")
        assert all(isinstance(v, float if numeric else str) for v in values_in(source, field))
