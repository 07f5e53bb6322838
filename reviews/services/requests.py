"""Requests for information. The proponent's link shows one request, expires, and can be revoked."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import IO

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.models import InformationRequest, RequestItem, Review
from reviews.selectors.rows import failing_rows
from reviews.services import intake, runs
from reviews.services.changes import audit, changing, enter_state, holding, typed
from reviews.services.notifications import mail, notify
from reviews.workflow import MOVES, State

DEFAULT_DAYS = 21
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
    questions = {}
    for row in failing_rows(review):
        said = row.decision.comment if row.decision and not row.stale else ""
        fault, accepted = said or row.finding.message, row.requirement.accepted_evidence
        wanted = "" if accepted in fault else f"\nWhat we can accept: {accepted}"
        questions[row.code] = fault + wanted
    return questions


def send_request(
    *,
    review: Review,
    actor: User,
    questions: Mapping[str, str],
    recipient: str = "",
    message: str = "",
    days: int = DEFAULT_DAYS,
) -> Link:
    """With no recipient nothing is mailed, and the reviewer passes the link on."""
    token, recipient = secrets.token_urlsafe(32), typed(recipient)
    with changing(review, actor, permissions.DECIDE):
        if review.state == State.WAITING:
            raise Conflict("A request is open already. Revoke it to send another.")
        if review.state != State.IN_REVIEW:
            raise Conflict("A request needs findings. Run the review first.")
        asked = {code: typed(text) for code, text in questions.items() if typed(text)}
        texts = dict(review.rows.values_list("code", "requirement__text"))
        _check(asked, texts, recipient, days)
        request = InformationRequest.objects.create(
            review=review,
            by=actor,
            recipient=recipient,
            message=typed(message),
            token_hash=_hash(token),
            expires_at=timezone.now() + timedelta(days=days),
        )
        RequestItem.objects.bulk_create(
            RequestItem(request=request, code=code, requirement_text=text, question=asked[code])
            for code, text in texts.items()
            if code in asked
        )
        after = {"to": recipient, "message": request.message, "questions": asked}
        audit(review, actor, "request.sent", f"Asked about {', '.join(asked)}", after=after)
        enter_state(review, MOVES["ask"], actor)
    return _deliver(request, token)


def renew_link(*, request: InformationRequest, actor: User) -> Link:
    """For a link that has expired or gone astray. The old one stops working."""
    token = secrets.token_urlsafe(32)
    with changing(request.review, actor, permissions.DECIDE):
        _require_unanswered(request)
        request.token_hash = _hash(token)
        request.expires_at = timezone.now() + timedelta(days=DEFAULT_DAYS)
        request.save(update_fields=["token_hash", "expires_at"])
        after = {"expires": request.expires_at}
        audit(request.review, actor, "request.renewed", "Made a new link", after=after)
    return _deliver(request, token)


def revoke_request(*, request: InformationRequest, actor: User) -> None:
    with changing(request.review, actor, permissions.DECIDE):
        _require_unanswered(request)
        request.status = InformationRequest.Status.REVOKED
        request.save(update_fields=["status"])
        audit(request.review, actor, "request.revoked", "Revoked the request and its link")
        enter_state(request.review, MOVES["hear"], actor)


def request_for(token: str) -> InformationRequest | None:
    """Whatever its status: see `is_open` before showing anything of it."""
    return InformationRequest.objects.filter(token_hash=_hash(token)).first()


def add_reply_file(
    *, request: InformationRequest, name: str, content: IO[bytes]
) -> list[intake.Arrival]:
    _require_open(request)
    name = _in_its_folder(request, name)
    return intake.add_upload(
        review=request.review, actor=request.proponent, name=name, content=content
    )


def answer_request(
    *, request: InformationRequest, answers: Mapping[str, str], reply: str = ""
) -> None:
    """`answers` go by requirement code. New files are reviewed at once."""
    review, proponent = request.review, request.proponent
    with holding(review):
        _require_open(request)
        items = list(request.items.all())
        for item in items:
            item.answer = typed(answers.get(item.code, ""))
        request.reply = typed(reply)
        if not (request.reply or any(item.answer for item in items) or request.files_sent()):
            raise Invalid("Write an answer or add a file first.")
        RequestItem.objects.bulk_update(items, ["answer"])
        request.status, request.answered_at = InformationRequest.Status.ANSWERED, timezone.now()
        request.save(update_fields=["status", "answered_at", "reply"])
        after = {"reply": request.reply, "answers": {item.code: item.answer for item in items}}
        audit(review, proponent, "request.answered", "Answered the request", after=after)
        enter_state(review, MOVES["hear"], None)
        notify([review.reviewer, request.by], review, f"The proponent of {review} has replied.")
        if review.outdated:
            runs.start_run(review=review, actor=proponent)


def _in_its_folder(request: InformationRequest, name: str) -> str:
    """A browser names a lone file without its folder, and it must still replace its old edition."""
    present = request.review.files.filter(replaced_in=None).values_list("name", flat=True)
    namesakes = [each for each in present if each.rpartition("/")[2] == name]
    return namesakes[0] if len(namesakes) == 1 else name


def _check(asked: Mapping[str, str], codes: Mapping[str, str], recipient: str, days: int) -> None:
    if not asked:
        raise Invalid("Choose at least one requirement, and write its question.")
    if unknown := asked.keys() - codes.keys():
        raise Invalid(f"This review has no requirement {', '.join(sorted(unknown))}.")
    if not 1 <= days <= MAX_DAYS:
        raise Invalid(f"A link lasts from 1 to {MAX_DAYS} days.")
    try:
        if recipient:
            validate_email(recipient)
    except ValidationError as error:
        raise Invalid(f"{recipient} is not an e-mail address.") from error


def _require_unanswered(request: InformationRequest) -> None:
    request.refresh_from_db(fields=["status", "expires_at"])
    if request.status != InformationRequest.Status.SENT:
        raise Conflict(f"This request has been {request.status}.")


def _require_open(request: InformationRequest) -> None:
    _require_unanswered(request)
    if not request.is_open:
        raise Conflict("This link has expired. Ask the registry for a new one.")


def _deliver(request: InformationRequest, token: str) -> Link:
    url = settings.ASSAY_URL + reverse("reviews:respond", args=[token])
    body = (
        f"The review of {request.review} needs more from you.\n\n{request.message}\n\n"
        f"Answer and send files here, by {request.expires_at:%d %B %Y}:\n{url}\n"
    )
    subject = f"Questions about {request.review}"
    mailed = bool(request.recipient) and mail(request.recipient, subject, body)
    return Link(request, token, url, mailed)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
