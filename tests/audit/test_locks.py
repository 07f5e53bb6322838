"""Every admin's change ends on the site's one chain. Two at once must queue, not deadlock."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from accounts.services import invitations, team
from audit.models import AuditEvent
from checklists.models import hold_draft
from checklists.services import editing, versions
from tests import factories as make

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no row locks"),
]


def someone_waits():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()


@contextmanager
def overtaken():
    """A transaction. It yields a way to begin another change, which then waits on this one."""
    begun = []

    def elsewhere(change, arguments):
        try:
            change(**arguments)
        finally:
            connection.close()

    def begin(change, **arguments):
        begun.append(pool.submit(elsewhere, change, arguments))
        while not (someone_waits() or begun[0].done()):
            time.sleep(0.01)

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        yield begin
    begun[0].result()


@pytest.fixture
def draft(admin):
    return versions.copy_to_draft(version=make.version(), actor=admin)


def test_changing_a_user_while_another_admin_acts(admin, reviewer):
    reviewer.first_name = "Rita"
    other = make.user("other", "admin")
    with overtaken() as begin:
        invitations.invite(email="new@example.org", role="reviewer", actor=other)
        begin(team.update_user, user=reviewer, actor=admin)
    assert AuditEvent.objects.last().action == "user.changed"


def test_publishing_a_draft_while_it_is_copied(admin, draft):
    with overtaken() as begin:
        versions.copy_to_draft(version=draft, actor=admin)
        begin(versions.publish, draft=draft, actor=admin)
    assert AuditEvent.objects.last().action == "checklist.published"


def test_discarding_a_draft_while_it_is_edited(admin, draft):
    row = draft.requirements.last()
    with overtaken() as begin:
        hold_draft(draft.pk)
        begin(versions.discard_draft, draft=draft, actor=admin)
        editing.move_requirement(requirement=row, place=1, actor=admin)
    assert AuditEvent.objects.last().action == "checklist.discarded"
