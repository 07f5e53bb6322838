"""Tells people of assignments, replies and due dates. The sweeper sends the e-mails."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPServerDisconnected

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from reviews.models import Notification, Review
from reviews.workflow import CLOSED, WITH_APPROVER

logger = logging.getLogger(__name__)

DUE_SOON = timedelta(days=2)
MAIL_TRIED_FOR = timedelta(days=1)  # After that it is old news, and the app still shows it.
_MAILS_A_SWEEP = 100
_SHORTEST_PAUSE, _LONGEST_PAUSE = timedelta(minutes=1), timedelta(hours=1)  # Between tries.
_TEMPORARY_CODES = range(400, 500)


def notify(users: Iterable[User | None], review: Review, text: str, *, but: object = None) -> None:
    """`but` is whoever caused it, and knows already."""
    Notification.objects.bulk_create(
        Notification(user=user, review=review, text=text)
        for user in set(users)
        if user and user != but
    )


def mark_read(*, user: User) -> None:
    user.notifications.filter(read_at=None).update(read_at=timezone.now())


def remind_of_due_dates() -> None:
    """Once shortly before the date, and once when it has passed."""
    today = timezone.localdate()
    soon = Q(reminded_on=None, due_date__lte=today + DUE_SOON)
    passed = Q(reminded_on__lte=F("due_date"), due_date__lt=today)
    unreminded = Review.objects.exclude(state__in=CLOSED).filter(soon | passed)
    for review in unreminded.select_related("project", "reviewer", "approver"):
        with transaction.atomic():
            if unreminded.filter(pk=review.pk).update(reminded_on=today):
                when = "is overdue: it was due" if review.is_overdue else "is due"
                user = review.approver if review.state in WITH_APPROVER else review.reviewer
                text = f"{review} {when} on {review.due_date:%d %B %Y}."
                notify([user or review.created_by], review, text)


def mail_unsent() -> None:
    """The oldest first. One that the server puts off is tried again, and holds up no other."""
    now = timezone.now()
    unsent = Notification.objects.filter(mailed=False, created_at__gt=now - MAIL_TRIED_FOR)
    due = unsent.exclude(mail_after__gt=now).order_by("created_at")
    for notification in due.select_related("user", "review")[:_MAILS_A_SWEEP]:
        this = Notification.objects.filter(pk=notification.pk)
        # Set first, so that no other sweeper sends it too, and it is not lost if this one dies.
        pause = min(max(now - notification.created_at, _SHORTEST_PAUSE), _LONGEST_PAUSE)
        if not due.filter(pk=notification.pk).update(mail_after=timezone.now() + pause):
            continue
        try:
            this.update(mailed=_is_dealt_with(notification))
        except OSError as error:
            logger.warning("An e-mail could not be sent: %s", error)
            if not isinstance(error, SMTPServerDisconnected):  # Which this message may have caused.
                this.update(mail_after=None)
            return  # The server is down for the others too.


def _is_dealt_with(notification: Notification) -> bool:
    """Sends it. False if the server asks for another try; a refusal for good is only logged."""
    user, text = notification.user, notification.text
    if not (user.email and user.is_active):
        return True
    link = settings.ASSAY_URL + notification.review.get_absolute_url()
    try:
        _send(user.email, text, f"{text}\n\n{link}\n")
    except (SMTPRecipientsRefused, SMTPDataError, ValueError) as error:
        logger.warning("An e-mail to %s was refused: %s", user.username, error)
        return not _is_temporary(error)
    return True


def _is_temporary(refusal: Exception) -> bool:
    if isinstance(refusal, SMTPRecipientsRefused):
        return any(code in _TEMPORARY_CODES for code, _ in refusal.recipients.values())
    return isinstance(refusal, SMTPDataError) and refusal.smtp_code in _TEMPORARY_CODES


def has_mail_server() -> bool:
    """The other backends print a message, file it or drop it, and report that it was sent."""
    return settings.EMAIL_BACKEND.split(".")[-2] not in ("console", "filebased", "dummy")


def mail(address: str, subject: str, body: str) -> bool:
    try:
        _send(address, subject, body)
    except (OSError, ValueError) as error:
        logger.warning("An e-mail could not be sent: %s", error)
        return False
    return True


def _send(address: str, subject: str, body: str) -> None:
    send_mail(f"[Assay] {' '.join(subject.split())[:150]}", body, None, [address])
