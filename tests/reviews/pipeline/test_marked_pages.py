"""What struck text and a later hand's notes do to a review."""

from documents.reading.model import STRUCK, Annotation, AnnotationKind, HiddenText
from reviews.pipeline.engines.local.answers import Note
from reviews.pipeline.engines.local.records import records_of
from reviews.pipeline.evidence import Stance
from reviews.pipeline.findings import Status
from reviews.pipeline.models.loading import load_models
from reviews.pipeline.text.search import Search
from reviews.pipeline.validation import check_submission
from tests.reviews.pipeline.drafting import checklist_of, document, facts_of


def test_struck_text_and_notes_are_reported_with_their_pages():
    plan = document("One.\n---\nTwo.")
    first, second = plan.reading.pages
    first.hidden.append(HiddenText("Withdrawn.", STRUCK))
    second.annotations.append(Annotation(AnnotationKind.STAMP, "VOID"))
    (found,) = [each for each in check_submission([facts_of(plan)]) if each.name == "hidden_text"]
    assert found.status is Status.WARNING
    assert "struck through on page 1" in found.message
    assert "stamps were added to page 2" in found.message
    assert "cannot see" not in found.message


def test_an_answer_that_a_note_touches_no_longer_settles_anything():
    plan = document("The tenant agrees.\nThe owner agrees.")
    plan.reading.pages[0].annotations.append(Annotation(AnnotationKind.NOTE, "Not now", [1]))
    passages = Search.of(plan.reading, load_models("", "")).passages
    notes = [Note(passage, Stance.SUPPORTS, 0.9, "It says so.") for passage in passages]
    (requirement,) = checklist_of(type="document_presence").requirements
    assert [(each.stance, each.reason) for each in records_of(plan, requirement, notes)] == [
        (Stance.UNCLEAR, "A note on it says “Not now”."),
        (Stance.SUPPORTS, "It says so."),
    ]
