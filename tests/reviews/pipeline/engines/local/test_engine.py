"""From the judge's verdicts on each part to a finding."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from checklists.spec.criteria import Criteria, common_criteria
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.engines.base import Mapping
from reviews.pipeline.engines.local import LocalEngine
from tests.reviews.pipeline.drafting import (
    DAMAGED,
    Engine,
    Memo,
    checklist_of,
    document,
    finding_for,
)
from tests.reviews.pipeline.scripted import ONLY_SHARED_WORDS
from tests.stand_in import ABSENT, SHOWN

PARTS = ["The water sources are listed.", "The water is metered."]
HEADING = "# Water management\n? Describe the water management.\n"
LISTED, METERED = "The water source is a borehole.", "Its water has a meter."
SOUND = f"{LISTED} {METERED}"


def water(type="document_presence", **criteria):
    return checklist_of(
        type=type,
        requirement_text="Describe the water management.",
        criteria={"parts": PARTS, "topics": ["Water management"], **criteria},
    )


def plan(text, kind=DocumentKind.PROJECT_PLAN, **more):
    script = {
        "shows": {"listed": "borehole", "metered": "a meter", "permit": "without leave"},
        "contradicts": {"metered": "is broken"},
        "puts_off": {"metered": "next year"},
    }
    return document(text, kind, **script | more)


def verdicts(finding):
    return [part.verdict for part in finding.parts]


@pytest.mark.parametrize(
    ("answer", "status", "expected"),
    [
        (SOUND, "pass", ["shown", "shown"]),
        (LISTED, "needs_review", ["shown", "absent"]),
        (METERED, "needs_review", ["absent", "shown"]),
        ("Water is precious.", "needs_review", ["absent", "absent"]),
        (f"{LISTED} We will measure it next year.", "needs_review", ["shown", "put_off"]),
        (f"{SOUND} The dial is broken.", "fail", ["shown", "contradicted"]),
    ],
)
def test_a_row_passes_only_when_every_part_is_shown(answer, status, expected):
    finding = finding_for(water(), plan(HEADING + answer))
    assert (finding.status, verdicts(finding)) == (status, expected)


def test_the_finding_names_the_part_that_is_lacking():
    message = finding_for(water(), plan(HEADING + LISTED)).message
    assert [part in message for part in PARTS] == [False, True]


def test_each_part_is_quoted_by_its_own_sentence_and_the_instruction_never():
    finding = finding_for(water(), plan(f"{HEADING}It rained. {SOUND}"))
    assert [part.citations[0].quote for part in finding.parts] == [LISTED, METERED]
    assert {cited.quote for cited in finding.citations} == {LISTED, METERED}


def test_the_parts_can_stand_in_different_sections():
    finding = finding_for(water(), plan(f"{HEADING}{LISTED}\n---\n# Water meters\n{METERED}"))
    assert (finding.status, [part.citations[0].page for part in finding.parts]) == ("pass", [1, 2])
    assert ["page 1" in finding.message, "page 2" in finding.message] == [True, True]


def test_a_placeholder_beside_an_answer_sends_it_to_a_person():
    source = plan(f"{HEADING}{SOUND}\nInsert text.", embedder=ONLY_SHARED_WORDS)
    finding = finding_for(water(), source)
    assert (finding.status, finding.citations[0].quote) == ("needs_review", "Insert text.")


@pytest.mark.parametrize(
    "admission", ["The water meter is broken.", "Water is taken without leave or permit."]
)
def test_an_admission_in_another_section_keeps_a_sound_answer_from_passing(admission):
    checklist = water(defeats=["Water is taken with no permit."])
    finding = finding_for(
        checklist, plan(f"# Water management in brief\n{admission}\n{HEADING}{SOUND}")
    )
    assert (finding.status, finding.citations[0].quote) == ("needs_review", admission)


@pytest.mark.parametrize(
    ("answer", "status"),
    [("No water is used, as the dial is broken.", "pass"), (LISTED, "needs_review")],
)
def test_a_statement_that_meets_the_requirement_makes_its_parts_needless(answer, status):
    source = plan(HEADING + answer, shows={"listed": "borehole", "needed": "No water"})
    assert finding_for(water(meets=["No water is needed."]), source).status == status


def with_judge(source, change):
    """The scripted judge, with its judgements altered."""
    judge = source.models.judge.judge
    source.models.judge.judge = lambda question: change(question, judge(question))
    return source


def test_one_sentence_that_puts_a_part_off_spoils_an_answer_that_shows_them_all():
    def all_shown(question, judgement):
        return judgement._replace(statements=[SHOWN] * len(question.statements))

    promise = "We will measure it next year."
    finding = finding_for(water(), with_judge(plan(f"{HEADING}{SOUND} {promise}"), all_shown))
    assert (finding.status, finding.citations[0].quote) == ("needs_review", promise)


def test_a_sentence_that_is_overlooked_in_a_long_window_is_read_by_itself():
    def only_alone(question, judgement):
        absent = [ABSENT] * len(question.statements)
        return judgement if len(question.sentences) == 1 else judgement._replace(statements=absent)

    answer = "The water sources are listed: a borehole. The water is metered by a meter."
    aside = " It rained on nearly every day of that long and dreary spring." * 5
    finding = finding_for(water(), with_judge(plan(HEADING + answer + aside), only_alone))
    assert (finding.status, verdicts(finding)) == ("pass", ["shown", "shown"])


def test_a_part_that_is_overlooked_among_others_is_asked_by_itself():
    def only_the_first(question, judgement):
        first, *others = judgement.statements
        return judgement._replace(statements=[first, *[ABSENT] * len(others)])

    finding = finding_for(water(), with_judge(plan(HEADING + SOUND), only_the_first))
    assert (finding.status, verdicts(finding)) == ("pass", ["shown", "shown"])


def test_a_defeat_that_no_sentence_admits_by_itself_does_not_count():
    def suspicious(question, judgement):
        is_vague = not question.topic and len(question.sentences) > 1
        return judgement._replace(statements=[SHOWN]) if is_vague else judgement

    checklist = water(defeats=["The water source has no permit."])
    assert finding_for(checklist, with_judge(plan(HEADING + SOUND), suspicious)).status == "pass"


def test_text_elsewhere_does_not_rescue_the_empty_section():
    empty = plan(f"# Summary\nThe farm is small.\n{HEADING}# Monitoring\nCores are taken.")
    report = plan(HEADING + SOUND, DocumentKind.MONITORING_REPORT)
    finding = finding_for(water(), report, empty)
    assert finding.status == "fail"
    assert "“Water management” is empty" in finding.message


def test_text_elsewhere_does_not_make_up_for_a_bare_no_under_the_heading():
    finding = finding_for(water(), plan(f"# Water in brief\n{SOUND}\n{HEADING}Not applicable."))
    assert (finding.status, finding.citations[0].quote) == ("needs_review", "Not applicable.")


@pytest.mark.parametrize(
    ("answer", "status"), [("None.", "pass"), ("Not applicable.", "needs_review")]
)
def test_where_none_is_a_full_answer_not_applicable_is_not(answer, status):
    assert finding_for(water(negative_is_complete=True), plan(HEADING + answer)).status == status


def test_a_bare_no_under_another_heading_answers_nothing():
    source = plan(f"# Water rights\nNone.\n{HEADING}It rained.")
    assert finding_for(water(negative_is_complete=True), source).status == "needs_review"


def test_words_in_a_picture_show_nothing():
    assert finding_for(water(), plan(f"{HEADING}@ {SOUND}")).status == "needs_review"


@pytest.mark.parametrize(
    ("criteria", "status"),
    [
        ({"alerts": ["bore"]}, "needs_review"),
        ({"alerts": ["leak"]}, "pass"),
        ({"mentions": ["licence"]}, "needs_review"),
        ({"mentions": ["licence", "meter"]}, "pass"),
    ],
)
def test_an_admins_words_can_only_raise_a_doubt(criteria, status):
    assert (
        finding_for(water(**criteria), plan(f"{HEADING}{SOUND} It has no leak.")).status == status
    )


@pytest.mark.parametrize(("is_complete", "status"), [(True, "pass"), (False, "needs_review")])
def test_a_bare_no_is_an_answer_where_the_checklist_says_so(is_complete, status):
    checklist = water(negative_is_complete=is_complete)
    assert finding_for(checklist, plan(f"{HEADING}None.")).status == status


def test_a_manual_requirement_gets_a_question_and_a_suggestion():
    finding = finding_for(water("manual", question="Is it enough?"), plan(HEADING + SOUND))
    assert finding.status == "needs_review"
    assert "Is it enough? Suggested answer: It seems to be met" in finding.message


@pytest.mark.parametrize(
    ("kind", "status"),
    [(DocumentKind.FINISHED_REVIEW, "fail"), (DocumentKind.OTHER, "needs_review")],
)
def test_beside_a_plan_a_finished_review_or_a_strange_document_passes_nothing(kind, status):
    silent = plan("# Machinery\nTwo tractors are kept.", embedder=ONLY_SHARED_WORDS)
    assert finding_for(water(), silent, plan(HEADING + SOUND, kind)).status == status


def test_a_row_fails_as_missing_only_where_nothing_is_near_its_subject():
    near, far = (
        finding_for(water(), plan(text, embedder=ONLY_SHARED_WORDS))
        for text in ("# Land\nThe water is cold.", "# Machinery\nTwo tractors are kept.")
    )
    assert (near.status, near.citations[0].quote) == ("needs_review", "The water is cold.")
    assert (far.status, far.citations) == ("fail", [])


@pytest.mark.parametrize("checklist", [water(), checklist_of(fields=["crediting_period_years"])])
@pytest.mark.parametrize(
    ("more_files", "status"), [([], "needs_review"), ([DAMAGED], "not_checked")]
)
def test_nothing_fails_as_missing_when_no_main_document_was_read(checklist, more_files, status):
    records = plan("Top field | Oats", DocumentKind.RECORDS)
    assert finding_for(checklist, records, more_files=more_files).status == status


def test_a_document_that_a_reviewer_maps_is_read_however_far_off_it_seems():
    text = "# Annex\nIt comes from a borehole, through a meter."
    records = plan(text, DocumentKind.RECORDS, embedder=ONLY_SHARED_WORDS)
    engine = Engine(records.models)
    chosen = Mapping(requirement_id="R1", score=1, reason="", by_reviewer=True)

    assert engine.map(records, water()).mappings == []
    [found] = engine.extract(records, water(), [chosen]).evidence
    assert (found.stance, found.parts) == ("supports", PARTS)


def test_a_document_is_judged_once_for_both_phases(monkeypatch):
    source, memo = plan(HEADING + SOUND), Memo()
    mappings = Engine(source.models, memo).map(source, water()).mappings
    monkeypatch.setattr(source.models.judge, "judge", pytest.fail)
    assert Engine(source.models, memo).extract(source, water(), mappings).evidence


def test_threads_that_share_an_engine_get_each_documents_own_result():
    sources = [plan("# Preface\nHello.\n" * count + HEADING + SOUND) for count in range(6)]
    engine = Engine(sources[0].models)
    with ThreadPoolExecutor(3) as threads:
        results = threads.map(lambda source: engine.map(source, water()), sources)
    assert [result.mappings[0].sections[0] for result in results] == list(range(6))


def test_models_that_do_not_load_are_named_and_no_answer_passes_or_fails(tmp_path):
    engine = LocalEngine(Memo(), str(tmp_path), str(tmp_path))
    source = plan(HEADING + SOUND, models=engine.models)

    ranked, judged = engine.map(source, water()).notes

    assert "by their words alone" in ranked
    assert "go to a person" in judged
    assert str(tmp_path) in judged
    assert finding_for(water(), source).status == "needs_review"


def test_common_criteria_follow_the_subject_that_is_named_first():
    assert common_criteria("", "Public comment on the stakeholder consultation").topics[0] == (
        "Public comment"
    )
    assert common_criteria("Water", "The farm keeps a water plan.") == Criteria()
