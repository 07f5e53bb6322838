"""Each role is refused each page, action and object that is not theirs."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from audit.models import AuditEvent
from reviews import urls
from reviews.models import IssueFile
from reviews.selectors.passages import grounds_of
from reviews.services import issues, requests
from reviews.workflow import MOVES
from tests import factories


def routes(patterns=urls.urlpatterns, keys=()):
    for route in patterns:
        found = (*keys, *route.pattern.converters)
        if hasattr(route, "url_patterns"):
            yield from routes(route.url_patterns, found)
        elif "review_id" in found:
            yield route.name, found


def objects_of(review):
    row = review.rows.get(code="BUFFER")
    asked = review.requests.first()
    attachment = IssueFile.objects.filter(message__issue__review=review).first()
    return {
        "issue_id": attachment and attachment.message.issue_id,
        "attachment_id": attachment and attachment.pk,
        "review_id": review.pk,
        "row_id": row.pk,
        "evidence_id": row.finding.evidence.first().pk,
        "file_id": review.files.get(name="plan.md").pk,
        "request_id": asked and asked.pk,
        "key": grounds_of(review, row).places[0].key,
        "number": 1,
        "name": "submit",
        "format": "json",
    }


def address(name, keys, objects):
    return reverse(f"reviews:{name}", kwargs={key: objects[key] for key in keys})


def everything(review):
    """A body that is valid for any action, so that only permission can refuse it."""
    row = review.rows.get(code="BUFFER")
    return {
        "revision": row.revision,
        "rows": row.pk,
        "outcome": "approved",
        "comment": "Seen.",
        "note": "Seen.",
        "verdict": "rejected",
        "field": "buffer_pool_percentage",
        "text": "25%",
        "file": review.files.get(name="plan.md").pk,
        "page": 1,
        "words": "1,2",
        "stance": "supports",
        "code": "BUFFER",
        "kind": "map",
        "name": "Renamed",
        "version": review.version_id,
    }


def waiting(reviewer, approver=None):
    review = factories.reviewed(reviewer, approver)
    requests.send_request(review=review, actor=reviewer, questions={"BUFFER": "Why?"})
    files = [("form.txt", SimpleUploadedFile("form.txt", b"A form."))]
    issues.write_on_issue(issue=review.issues.get(), actor=reviewer, text="", files=files)
    return review


@pytest.mark.parametrize("role", ["reviewer", "approver"])
def test_someone_elses_review_does_not_exist(client, reviewer, role):
    review = waiting(reviewer)
    client.force_login(factories.user("stranger", role))
    objects, events = objects_of(review), AuditEvent.objects.count()
    for name, keys in routes():
        url = address(name, keys, objects)
        answers = {client.get(url).status_code, client.post(url, everything(review)).status_code}
        assert answers - {405} == {404}, name
    assert AuditEvent.objects.count() == events
    assert str(review) not in client.get("/?show=all").text


@pytest.mark.parametrize(
    "key", ["row_id", "evidence_id", "file_id", "request_id", "issue_id", "attachment_id"]
)
def test_an_object_of_another_review_is_not_found_through_ones_own(client, reviewer, key):
    own, other = waiting(reviewer), waiting(factories.user("colleague"))
    objects = objects_of(own) | {key: objects_of(other)[key]}
    client.force_login(reviewer)
    tried = [address(name, keys, objects) for name, keys in routes() if key in keys]
    assert tried
    for url in tried:
        answers = {client.get(url).status_code, client.post(url, everything(own)).status_code}
        assert answers - {405} == {404}, url


def test_a_file_of_another_review_is_neither_shown_nor_cited(client, reviewer):
    own, other = factories.reviewed(reviewer), factories.reviewed(factories.user("colleague"))
    foreign = {"file": other.files.first().pk}
    client.force_login(reviewer)
    cite = address("add_evidence", ["review_id", "row_id"], objects_of(own))
    assert client.get(reverse("reviews:view", args=[own.pk]), foreign).status_code == 404
    assert client.post(cite, everything(own) | foreign).status_code == 404


DECIDING = {
    *("decide", "confirm_passes", "add_evidence", "judge_evidence", "correct_value"),
    *("set_mapping", "new_request", "renew_link", "revoke_request", "move"),
    *("new_issue", "amend_issue", "issue", "report_page"),
}
INTAKE = {"upload", "change_file", "run", "edit_project", "move_to_version"}


@pytest.mark.parametrize(
    ("role", "refused"),
    [
        ("reviewer", {"assign"}),
        ("approver", DECIDING | INTAKE | {"assign"}),
        ("manager", DECIDING),
    ],
)
def test_a_role_is_refused_what_is_not_its_part(client, reviewer, approver, manager, role, refused):
    review = waiting(reviewer, approver)
    client.force_login({"reviewer": reviewer, "approver": approver, "manager": manager}[role])
    objects, events = objects_of(review), AuditEvent.objects.count()
    for name, keys in routes():
        if name in refused:
            upload = {"file": SimpleUploadedFile("a.txt", b"Text.")} if name == "upload" else {}
            answer = client.post(address(name, keys, objects), everything(review) | upload)
            assert answer.status_code == 403, name
            assert "Only " in answer.text
    assert AuditEvent.objects.count() == events


def test_a_reviewer_cannot_make_the_approvers_moves(client, reviewer, approver):
    review = factories.submitted(reviewer, approver)
    client.force_login(reviewer)
    for name in MOVES.keys() - {"submit"}:
        answer = client.post(reverse("reviews:move", args=[review.pk, name]), {"note": "Fine."})
        assert answer.status_code == 403, name
    review.refresh_from_db()
    assert review.state == "submitted"


def test_a_sealed_review_takes_no_change_from_any_page(client, reviewer, approver, admin):
    review = factories.approved(reviewer, approver)
    client.force_login(admin)
    objects, events = objects_of(review), AuditEvent.objects.count()
    for name, keys in routes():
        if all(objects[key] for key in keys):
            answer = client.post(address(name, keys, objects), everything(review), follow=True)
            assert answer.status_code < 500, name
    following = review.project.reviews.exclude(pk=review.pk).get()  # The project's page opens it.
    assert AuditEvent.objects.exclude(chain=following.chain).count() == events
