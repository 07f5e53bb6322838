import pytest
from django.db import IntegrityError, transaction

from audit import trail, triggers
from audit.models import AuditEvent


@pytest.fixture
def events(transactional_db, reviewer):
    return [
        trail.record(
            chain="a", actor=actor, action="tested", summary="Žluťoučký", after={"n": 1e22}
        )
        for actor in (reviewer, None, "The proponent")
    ]


def test_an_untouched_chain_verifies(events):
    assert [event.actor_name for event in events] == ["reviewer", "Assay", "The proponent"]
    assert AuditEvent.objects.last().after == {"n": 1e22}
    assert trail.head_of("a") == events[-1].hash
    assert list(trail.faults()) == []


@pytest.mark.parametrize(
    "change", [lambda rows: rows.update(summary="x"), lambda rows: rows.delete()]
)
def test_the_database_refuses_changes(events, change):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        change(AuditEvent.objects.all())


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda rows: rows.filter(number=2).update(summary="x"), "event 2 was changed"),
        (lambda rows: rows.filter(number=1).update(actor=None), "event 1 was changed"),
        (lambda rows: rows.filter(number=2).delete(), "event 2 is missing"),
        (lambda rows: rows.filter(number=3).delete(), "its last 1 event(s) are missing"),
    ],
)
def test_a_change_behind_the_triggers_is_detected(events, change, fault):
    triggers.remove()
    change(AuditEvent.objects.all())
    assert list(trail.faults()) == [f"Audit chain a: {fault}."]
