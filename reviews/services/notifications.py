"""Tells people of assignments, replies and due dates. The sweeper sends the e-mails."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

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
    unsent = Notification.objects.filter(
        mailed=False, created_at__gt=timezone.now() - MAIL_TRIED_FOR
    )
    for notification in unsent.select_related("user", "review")[:_MAILS_A_SWEEP]:
        this = Notification.objects.filter(pk=notification.pk)
        user = notification.user
        if this.filter(mailed=False).update(mailed=True) and user.email and user.is_active:
            link = settings.ASSAY_URL + notification.review.get_absolute_url()
            try:
                _send(user.email, notification.text, f"{notification.text}\n\n{link}\n")
            except (SMTPRecipientsRefused, ValueError) as error:
                logger.warning("The address of %s was refused: %s", user.username, error)
            except OSError as error:
                logger.warning("An e-mail could not be sent: %s", error)
                this.update(mailed=False)
                return  # The server is down for the others too.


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
