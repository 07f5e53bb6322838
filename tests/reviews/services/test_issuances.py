import pytest

from reviews.errors import Conflict, Invalid
from reviews.models import Review
from reviews.results import results_of
from reviews.selectors.issuances import credits_approved, present_claim
from reviews.selectors.snapshots import snapshot_of
from reviews.services import evidence, moves
from reviews.services.issuances import open_next_review
from reviews.waterfall import waterfall_of
from tests import factories, issuances
from tests.issuances import FIRST, report


@pytest.fixture
def first(reviewer):
    return factories.reviewed(reviewer, files=FIRST, checklist=issuances.version())


def finding(review, code):
    return review.rows.get(code=code).finding.record


def correct(review, actor, code, field, text):
    row = review.rows.get(code=code)
    held, index = next(
        (each, index)
        for each in row.finding.evidence.all()
        for index, value in enumerate(each.record.values)
        if value.field == field
    )
    evidence.correct_value(
        row=row,
        actor=actor,
        revision=row.revision,
        evidence=held,
        field=field,
        text=text,
        index=index,
    )


def test_a_correction_reaches_every_sum_that_uses_the_figure_and_the_latest_stands(first, reviewer):
    assert factories.statuses(first) == {"GAIN": "pass", "CREDITS": "pass"}
    assert [each["period"] for each in results_of(first.current_run)["documents"]] == [
        "2022",
        "2023",
    ]
    factories.decide(first, reviewer, "CREDITS")

    correct(first, reviewer, "GAIN", "gain", "150 t")

    assert factories.statuses(first) == {"GAIN": "fail", "CREDITS": "fail"}
    assert first.rows.get(code="CREDITS").stale
    assert "floor(150 − 20) = 130" in finding(first, "CREDITS").message
    assert [(bar.tone, bar.amount) for bar in waterfall_of(present_claim(first))] == [
        ("gain", 150),
        ("deduction", -20),
        ("unexplained", -30),
        ("buffer", -25),
        ("credits", 75),
    ]

    correct(first, reviewer, "CREDITS", "gain", "120 t")
    factories.run(first)

    assert factories.statuses(first) == {"GAIN": "pass", "CREDITS": "pass"}


def test_credits_are_stated_sealed_and_counted_while_the_approval_stands(first, reviewer, approver):
    def approve(**stated):
        moves.make_move(review=first, actor=approver, name="approve", **stated)

    issuances.submit(first, reviewer)
    with pytest.raises(Invalid, match="State the credits"):
        approve()
    with pytest.raises(Invalid, match="100 credits were claimed"):
        approve(credits=90)
    with pytest.raises(Conflict, match="still open"):
        open_next_review(after=first, actor=reviewer, version=first.version)
    approve(credits=90, note="One field is not eligible.")

    sealed = snapshot_of(first).claim
    assert (sealed.period, sealed.stock.value, sealed.credits_approved) == ("2023", 1120, 90)
    assert credits_approved(Review.objects.all()) == 90

    moves.make_move(review=first, actor=approver, name="reopen", note="The field is eligible.")
    assert credits_approved(Review.objects.all()) == 0
    moves.make_move(review=first, actor=reviewer, name="submit")
    approve(credits=100)
    assert credits_approved(Review.objects.all()) == 100


@pytest.mark.parametrize(
    ("sent", "status", "words"),
    [
        (report(2024, 1200, gain=80), "pass", "1,200 − 1,120 = 80"),
        (report(2024, 1200, gain=100, baseline=1100), "warning", "1,120 t was approved for 2023"),
        (report(2026, 1200, gain=80), "warning", "leaves a gap"),
        (report(2023, 1200, gain=80), "warning", "overlap"),
        (FIRST["monitoring.md"], "fail", "this period has not been reported"),
    ],
    ids=["sound", "another baseline", "gap", "overlap", "copy"],
)
def test_the_next_period_starts_from_what_was_approved(
    first, reviewer, approver, sent, status, words
):
    issuances.approve(first, reviewer, approver, 100)

    second = issuances.following(first, reviewer, {"report.md": sent}, first.version)

    found = finding(second, "GAIN")
    assert found.status == status
    assert words in found.message
