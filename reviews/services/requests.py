"""Requests put issues to the proponent, whose link shows one request, expires, and can end."""

import hashlib
import secrets
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import IO
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.models import InformationRequest, Issue, IssueMessage, ReplyFile, RequestItem, Review
from reviews.models.requests import DEFAULT_DAYS
from reviews.selectors.issues import unresolved_issues
from reviews.selectors.questions import question_on
from reviews.selectors.rows import failing_rows
from reviews.services import intake, issues, reply_files, runs
from reviews.services.announcements import announce
from reviews.services.changes import audit, changing, enter_state, holding, typed
from reviews.services.notifications import has_mail_server, mail, notify
from reviews.workflow import MOVES, State
from webhooks.models import Event

MAX_DAYS = 180


@dataclass(frozen=True)
class Link:
    """Only its hash is stored, so this is the one time that it can be shown."""

    request: InformationRequest
    token: str
    url: str
    mailed: bool


def draft_questions(review: Review) -> dict[str, str]:
    """A question to edit for each failing row, by its code."""
    return {row.code: question_on(row) for row in failing_rows(review)}


def send_request(
    *,
    review: Review,
    actor: User,
    questions: Mapping[str, str],
    recipient: str = "",
    message: str = "",
    days: int = DEFAULT_DAYS,
    issue_ids: Collection[UUID] = (),
    kinds: Mapping[str, str] | None = None,
) -> Link:
    """Puts the issues named to the proponent, with a new one for each of `questions`.

    Those go by requirement code, as do their `kinds`, and are clarifications by default.
    With no recipient nothing is mailed, and the reviewer passes the link on.
    """
    token, recipient = secrets.token_urlsafe(32), typed(recipient)
    with changing(review, actor, permissions.DECIDE):
        if review.state == State.WAITING:
            raise Conflict("A request is open already. Revoke it to send another.")
        if review.state != State.IN_REVIEW:
            raise Conflict("A request needs findings. Run the review first.")
        _check_days(days)
        _check_recipient(recipient)
        asked = {*_named(review, issue_ids), *_raised(review, actor, questions, kinds or {})}
        if not asked:
            raise Invalid("Choose at least one issue, or a requirement and write its question.")
        request = InformationRequest.objects.create(
            review=review,
            by=actor,
            recipient=recipient,
            message=typed(message),
            token_hash=_hash(token),
            days=days,
            expires_at=timezone.now() + timedelta(days=days),
        )
        items = _add_items(request, sorted(asked, key=lambda issue: issue.number))
        put = {item.issue.label: item.question for item in items}
        after = {"to": recipient, "message": request.message, "questions": put}
        audit(review, actor, "request.sent", f"Asked about {', '.join(put)}", after=after)
        enter_state(review, MOVES["ask"], actor)
    return _deliver(request, token)


def renew_link(*, request: InformationRequest, actor: User, days: int | None = None) -> Link:
    """For a link that has expired or gone astray. The old one stops working.

    It never shortens the deadline. By default an open link keeps its own, and an expired one
    gets as many days as it had at first.
    """
    token = secrets.token_urlsafe(32)
    with changing(request.review, actor, permissions.DECIDE):
        reply_files.require_unanswered(request)
        if days is None and not request.is_open:
            days = request.days
        if days is not None:
            _check_days(days)
            request.expires_at = max(request.expires_at, timezone.now() + timedelta(days=days))
        request.token_hash = _hash(token)
        request.save(update_fields=["token_hash", "expires_at"])
        after = {"expires": request.expires_at}
        audit(request.review, actor, "request.renewed", "Made a new link", after=after)
    return _deliver(request, token)


def revoke_request(*, request: InformationRequest, actor: User) -> None:
    """Its issues are open again. Files that the proponent had not sent never take effect."""
    with changing(request.review, actor, permissions.DECIDE):
        reply_files.require_unanswered(request)
        request.status = InformationRequest.Status.REVOKED
        request.save(update_fields=["status"])
        for issue in request.review.issues.filter(state=Issue.State.ASKED):
            issues.set_state(issue, Issue.State.OPEN)
        audit(request.review, actor, "request.revoked", "Revoked the request and its link")
        enter_state(request.review, MOVES["hear"], actor)


def request_for(token: str) -> InformationRequest | None:
    """Whatever its status: see `is_open` before showing anything of it."""
    return InformationRequest.objects.filter(token_hash=_hash(token)).first()


def add_reply_file(
    *, request: InformationRequest, name: str, content: IO[bytes]
) -> list[intake.Arrival]:
    """It takes effect when the answer is sent."""
    return reply_files.add_file(request=request, name=name, content=content)


def answer_request(
    *,
    request: InformationRequest,
    answers: Mapping[str, str],
    reply: str = "",
    files_seen: Collection[str] | None = None,
) -> None:
    """`answers` go by an issue's id, or else by requirement code. New files are reviewed at once.

    `files_seen` are the ids of the files that the proponent was shown as part of this answer.
    """
    review, proponent = request.review, request.proponent
    with holding(review):
        reply_files.require_open(request)
        unsent = {str(file.pk) for file in reply_files.unsent_files(request)}
        if files_seen is not None and set(files_seen) != unsent:
            raise Conflict("Your files have changed since this page was shown. Check, then send.")
        items = list(request.items.select_related("issue"))
        for item in items:
            item.answer = typed(answers.get(str(item.issue_id), answers.get(item.code, "")))
        request.reply = typed(reply)
        if not (request.reply or any(item.answer for item in items) or request.files.exists()):
            raise Invalid("Write an answer or add a file first.")
        RequestItem.objects.bulk_update(items, ["answer"])
        request.status, request.answered_at = InformationRequest.Status.ANSWERED, timezone.now()
        request.save(update_fields=["status", "answered_at", "reply"])
        files = reply_files.submit_files(request)
        for item in items:
            _enter_answer(item, proponent, files)
        after = {
            "reply": request.reply,
            "answers": {item.issue.label: item.answer for item in items},
            "files": [file.name for file in files],
        }
        audit(review, proponent, "request.answered", "Answered the request", after=after)
        announce(Event.REQUEST_ANSWERED, review, request_id=request.pk, files=len(files))
        enter_state(review, MOVES["hear"], None)
        notify([review.reviewer, request.by], review, f"The proponent of {review} has replied.")
        if review.outdated:
            runs.start_run(review=review, actor=proponent)


def _named(review: Review, issue_ids: Collection[UUID]) -> list[Issue]:
    found = list(review.issues.filter(pk__in=issue_ids))
    if len(found) < len(set(issue_ids)):
        raise Invalid("One of those issues is not this review's.")
    if ended := next((issue for issue in found if not issue.is_unresolved), None):
        raise Conflict(f"{ended} is {ended.state}. Reopen it, or leave it out.")
    return found


def _raised(
    review: Review, actor: User, questions: Mapping[str, str], kinds: Mapping[str, str]
) -> Iterator[Issue]:
    """A question that was asked before, and is not resolved, stays the same issue."""
    asked = {code: typed(text) for code, text in questions.items() if typed(text)}
    rows = {row.code: row for row in review.rows.select_related("finding")}
    if unknown := asked.keys() - rows.keys():
        raise Invalid(f"This review has no requirement {', '.join(sorted(unknown))}.")
    standing = {(each.kind, each.text, *each.codes): each for each in unresolved_issues(review)}
    for code in (code for code in rows if code in asked):
        kind = kinds.get(code) or Issue.Kind.CLARIFICATION
        yield standing.get((kind, asked[code], code)) or issues.raise_issue(
            review=review,
            actor=actor,
            kind=kind,
            text=asked[code],
            codes=[code],
            quotes=rows[code].finding.record.citations[:1],
        )


def _add_items(request: InformationRequest, asked: list[Issue]) -> list[RequestItem]:
    texts = dict(request.review.rows.values_list("code", "requirement__text"))
    for issue in asked:
        issues.set_state(issue, Issue.State.ASKED)
    return RequestItem.objects.bulk_create(
        RequestItem(
            request=request,
            issue=issue,
            code=next(iter(issue.codes), ""),
            requirement_text="\n".join(texts[code] for code in issue.codes if code in texts),
            question=issue.text,
        )
        for issue in asked
    )


def _enter_answer(item: RequestItem, proponent: str, files: list[ReplyFile]) -> None:
    """An issue that was closed meanwhile stays closed, and still keeps what was said."""
    issue = item.issue
    attached = [(file.name, file.document) for file in files if file.issue_id == issue.pk]
    if item.answer or attached:
        state = Issue.State.ANSWERED if issue.is_unresolved else issue.state
        issues.add_message(
            issue, proponent, IssueMessage.Action.ANSWERED, item.answer, state, attached
        )
    elif issue.is_unresolved:
        # Only a person can say whether the general reply or the other files answer it.
        issues.set_state(issue, Issue.State.OPEN)


def _check_days(days: int) -> None:
    if not 1 <= days <= MAX_DAYS:
        raise Invalid(f"A link lasts from 1 to {MAX_DAYS} days.")


def _check_recipient(recipient: str) -> None:
    try:
        if recipient:
            validate_email(recipient)
    except ValidationError as error:
        raise Invalid(f"{recipient} is not an e-mail address.") from error


def _deliver(request: InformationRequest, token: str) -> Link:
    url = settings.ASSAY_URL + reverse("reviews:respond", args=[token])
    deadline = timezone.localtime(request.expires_at)
    body = (
        f"The review of {request.review} needs more from you.\n\n{request.message}\n\n"
        f"Answer and send files here, by {deadline:%d %B %Y, %H:%M} ({deadline.tzinfo}):\n{url}\n"
    )
    subject = f"Questions about {request.review}"
    can_mail = bool(request.recipient) and has_mail_server()
    request.mailed = mailed = can_mail and mail(request.recipient, subject, body)
    request.save(update_fields=["mailed"])
    return Link(request, token, url, mailed)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
