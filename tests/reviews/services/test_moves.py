import contextlib
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.models import TeamSettings
from audit import trail, triggers
from audit.models import AuditEvent, Chain
from documents.services import local_path
from reviews import permissions
from reviews.errors import Conflict, Invalid, Refused
from reviews.models import Approval, Project, Review
from reviews.runner import sweeper
from reviews.selectors.snapshots import snapshot_of
from reviews.services import cases, evidence, moves, notifications
from reviews.workflow import MOVES, State
from tests import factories as make

APPROVERS = {"approver", "admin"}
MOVERS = {
    "submit": {"reviewer", "admin"},
    **dict.fromkeys(["approve", "condition", "reject", "hold", "resume", "send_back"], APPROVERS),
    "reopen": {"approver", "manager", "admin"},
}


def move(review, actor, name, note="Because."):
    moves.make_move(review=review, actor=actor, name=name, note=note)
    return review.state


def test_each_role_is_refused_each_move_that_is_not_theirs(reviewer, approver, manager, admin):
    people = [reviewer, approver, manager, admin, make.user("r2"), make.user("a2", "approver")]
    review = make.approved(reviewer, approver)
    for state in State:
        Review.objects.update(state=state)
        for name, each in MOVES.items():
            allowed = set()
            for person in people:
                with transaction.atomic(), contextlib.suppress(Refused, Conflict):
                    move(review, person, name)
                    allowed.add(person.username)
                    transaction.set_rollback(True)
            assert allowed == (MOVERS.get(name, set()) if state in each.sources else set())


def test_people_see_only_their_own_reviews(reviewer, approver, manager):
    theirs, unclaimed = make.opened(reviewer, approver), make.submitted(make.user("r2"))
    other = make.opened()
    assert set(permissions.visible_reviews(reviewer)) == {theirs}
    assert set(permissions.visible_reviews(approver)) == {theirs, unclaimed}
    assert set(permissions.visible_reviews(manager)) == {theirs, unclaimed, other}


def test_submitting_needs_every_mandatory_row_decided_and_fresh(reviewer):
    review = make.reviewed(reviewer)
    with pytest.raises(Conflict, match="Not decided yet: BUFFER, MONITORING"):
        move(review, reviewer, "submit")
    for code in make.statuses(review):
        make.decide(review, reviewer, code)
    make.add(review, {"plan.md": make.plan("15%")})
    with pytest.raises(Conflict, match="Run the review again"):
        move(review, reviewer, "submit")
    make.run(review)
    with pytest.raises(Conflict, match="has since changed: BUFFER"):
        move(review, reviewer, "submit")


def test_a_refused_mandatory_row_rules_out_a_plain_approval(reviewer, approver):
    review = make.submitted(reviewer, approver)
    move(review, approver, "send_back")
    make.decide(review, reviewer, "BUFFER", "not_approved")
    move(review, reviewer, "submit")
    with pytest.raises(Conflict, match="Mandatory, and not approved: BUFFER"):
        move(review, approver, "approve")
    with pytest.raises(Invalid, match="give the conditions"):
        move(review, approver, "condition", note="")
    assert move(review, approver, "condition") == "approved_with_conditions"


def test_nobody_approves_their_own_work_unless_the_team_allows_it(admin):
    review = make.submitted(admin)
    with pytest.raises(Refused, match="a different person"):
        move(review, admin, "approve")
    TeamSettings.objects.create(allow_solo_approval=True)
    move(review, admin, "approve")
    assert snapshot_of(review).approval.alone


def test_an_approver_who_decided_a_row_is_not_a_second_person(reviewer, approver):
    review = make.submitted(approver)
    Review.objects.update(reviewer=reviewer, submitted_by=reviewer, approver=approver)
    with pytest.raises(Refused, match="a different person"):
        move(review, approver, "approve")


def test_approval_seals_the_review_until_it_is_reopened_with_a_reason(reviewer, approver):
    review = make.approved(reviewer, approver)
    Project.objects.update(name="Renamed")
    assert snapshot_of(review).project.name == "Invented Meadow"
    with pytest.raises(Conflict):
        make.decide(review, reviewer, "BUFFER")
    with pytest.raises(IntegrityError), transaction.atomic():
        Approval.objects.update(note="Edited")
    with pytest.raises(Invalid, match="give a reason"):
        move(review, approver, "reopen", note="")
    move(review, approver, "reopen")
    assert (snapshot_of(review).approval, review.approvals.count()) == (None, 1)


def test_verify_names_a_changed_snapshot_and_a_changed_file(
    transactional_db, reviewer, approver, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    review = make.approved(reviewer, approver)
    call_command("verify")
    triggers.remove()
    Approval.objects.update(snapshot="{}")
    local_path(review.files.first().document).write_text("Changed")
    with pytest.raises(CommandError, match=r"(?s)2 fault.*sealed snapshot.*File \w+ was changed"):
        call_command("verify")


def test_verify_names_a_review_whose_whole_trail_is_gone_and_a_trail_without_its_review(
    transactional_db,
):
    review = make.opened()
    triggers.remove()
    AuditEvent.objects.filter(chain=review.chain).delete()
    Chain.objects.filter(name=review.chain).delete()
    trail.record(chain="gone", actor=None, action="review.opened", summary="Opened")
    with pytest.raises(CommandError, match=f"(?s)Review gone is missing.*review {review.pk} is"):
        call_command("verify")


def test_an_approver_must_be_fit_and_a_second_person(reviewer, approver, manager):
    assignment = {"review": make.opened(), "actor": manager, "due_date": None}
    with pytest.raises(Invalid, match="neither an approver nor an admin"):
        cases.assign(**assignment, reviewer=approver, approver=reviewer)
    with pytest.raises(Invalid, match="different people"):
        cases.assign(**assignment, reviewer=approver, approver=approver)
    with pytest.raises(Refused):
        cases.assign(**assignment | {"actor": reviewer}, reviewer=reviewer, approver=None)


def test_people_hear_once_of_an_assignment_and_of_each_due_date(reviewer, manager, mailoutbox):
    review, today = make.opened(name="Two\nlines"), timezone.localdate()
    cases.assign(review=review, actor=manager, reviewer=reviewer, approver=None, due_date=today)
    sweeper.sweep(), sweeper.sweep()
    Review.objects.update(due_date=today - timedelta(1), reminded_on=today - timedelta(2))
    sweeper.sweep(), sweeper.sweep()
    told = sorted(mail.subject for mail in mailoutbox)
    assert len(told) == reviewer.notifications.count() == 3
    for subject, words in zip(told, ["is due", "is overdue", "now the reviewer"], strict=True):
        assert words in subject
    assert review.get_absolute_url() in mailoutbox[0].body


def test_a_refused_address_holds_up_nobody_elses_mail(reviewer, approver, monkeypatch):
    review, delivered = make.opened(), []

    def send_mail(subject, body, sender, recipients):
        if recipients == [approver.email]:
            raise SMTPRecipientsRefused({approver.email: (550, b"No such user")})
        delivered.extend(recipients)

    monkeypatch.setattr(notifications, "send_mail", send_mail)
    notifications.notify([reviewer], review, "The earlier news.")
    notifications.notify([approver], review, "The later news.")
    notifications.mail_unsent()
    assert delivered == [reviewer.email]


def test_whoever_took_a_document_off_a_requirement_cannot_approve(reviewer, admin):
    review = make.reviewed(reviewer)
    title = review.files.get(name="title.md")
    evidence.set_mapping(review=review, actor=admin, code="TENURE", file=title, mapped=False)
    assert permissions.had_a_hand_in(admin, review)


def test_verify_finds_a_review_that_is_approved_without_a_seal(reviewer, approver):
    review = make.submitted(reviewer, approver)
    moves.make_move(review=review, actor=approver, name="reject", note="No.")
    call_command("verify")
    Review.objects.update(state=State.APPROVED)
    with pytest.raises(CommandError, match="is approved, but was not sealed as such"):
        call_command("verify")
