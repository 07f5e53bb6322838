"""Against a receiver on loopback, which checks signatures with the Standard Webhooks library."""

import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_network

import pytest
import standardwebhooks
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from config import office_checks
from config.secret_key import rekey
from reviews.runner import sweeper
from reviews.services import requests
from tests import factories as make
from tests.installations import free_port
from webhooks import outbox
from webhooks.models import Delivery, Event, Webhook


class Receiver:
    def __init__(self):
        self.port, self.status, self.secret, self.received = free_port(), 204, "", []
        self.url = f"http://localhost:{self.port}/hook"

    @contextmanager
    def up(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                message = standardwebhooks.Webhook(receiver.secret).verify(body, dict(self.headers))
                assert self.headers["Host"] == f"localhost:{receiver.port}"
                receiver.received.append(message | {"id": self.headers["webhook-id"]})
                self.send_response(receiver.status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()

            def log_message(self, *line):
                pass

        with HTTPServer(("127.0.0.1", self.port), Handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            try:
                yield
            finally:
                server.shutdown()


def add(client, url, events=Event.values):
    form = {"name": "Registry", "url": url, "events": events, "is_active": "on"}
    return client.post(reverse("admin:add_webhook"), form).text


@pytest.fixture
def receiver(client, admin, settings):
    settings.ASSAY_WEBHOOK_NETWORKS = [ip_network("127.0.0.1"), ip_network("::1")]
    client.force_login(admin)
    receiver = Receiver()
    receiver.secret = re.search('whsec_[^"]+', add(client, receiver.url))[0]
    return receiver


@pytest.fixture
def delivery(receiver):
    outbox.store(list(Webhook.objects.all()), Event.RUN_ENDED, {"name": "Ferme d’Été"})
    return Delivery.objects.all()


def sweep_when_due():
    Delivery.objects.update(due_at=timezone.now())
    sweeper.sweep()


def test_a_receiver_that_was_down_gets_every_event_once(client, receiver, reviewer, approver):
    asked = make.reviewed(reviewer)
    requests.send_request(review=asked, actor=reviewer, questions={"BUFFER": "Why?"})
    requests.answer_request(request=asked.requests.get(), answers={"BUFFER": "Because."})
    sealed = make.approved(reviewer, approver, checklist=asked.version, files={"a.md": make.plan()})
    sweeper.sweep()
    page = reverse("admin:webhook", args=[Webhook.objects.get().pk])
    assert "cannot be reached" in client.get(page).text

    with receiver.up():
        sweep_when_due()
        sweep_when_due()
    assert [each["data"].get("move", each["type"]) for each in receiver.received] == [
        *("begin", "run.ended", "ask", "request.answered", "hear"),
        *("begin", "run.ended", "submit", "approve", "review.sealed"),
    ]
    assert sum(receiver.received[1]["data"]["findings"].values()) == 4
    last = receiver.received[-1]["data"]
    assert (last["review"]["id"], last["review"]["state"]) == (str(sealed.pk), "approved")
    assert last["seal"] == sealed.approvals.get().snapshot_hash
    assert client.get(page).text.count("The receiver answered 204.") == 10


def test_only_kept_changes_and_chosen_events_are_stored(receiver, reviewer):
    Webhook.objects.update(events=[Event.REVIEW_MOVED])
    review = make.opened(reviewer)
    with suppress(ZeroDivisionError), transaction.atomic():
        make.run(review)
        assert [each.event for each in Delivery.objects.all()] == ["review.moved"]
        raise ZeroDivisionError
    assert not Delivery.objects.exists()


def test_waits_grow_until_it_is_given_up_and_an_admin_resends(client, receiver, delivery):
    receiver.status, waits = 503, []
    with receiver.up():
        for _ in outbox.WAITS:
            sweep_when_due()
            waits.append(delivery.get().due_at - timezone.now())
        sweeper.sweep()
        assert waits == sorted(waits) and len(receiver.received) == len(waits)
        sweep_when_due()
        assert delivery.get().status == "failed"

        receiver.status = 200
        client.post(reverse("admin:resend_to_webhook", args=[Webhook.objects.get().pk]))
        sweeper.sweep()
    assert delivery.get().status == "delivered"
    assert len({each["id"] for each in receiver.received}) == 1


def test_a_redirect_is_not_followed_and_gone_switches_it_off(receiver, delivery):
    with receiver.up():
        receiver.status = 307
        sweeper.sweep()
        assert len(receiver.received) == 1 and "not followed" in delivery.get().result
        receiver.status = 410
        sweep_when_due()
        sweep_when_due()
    assert len(receiver.received) == 2 and not Webhook.objects.get().is_active


def test_loopback_is_refused_unless_the_operator_allows_it(client, receiver, delivery, settings):
    settings.ASSAY_WEBHOOK_NETWORKS = []
    for host in ("127.0.0.1", "localhost", "[::1]", "[::ffff:127.0.0.1]"):
        assert "private address" in add(client, f"https://{host}:{receiver.port}/")
    for url in ("localhost/hook", "ftp://localhost/", "https://", "http://localhost:99999/"):
        assert "Give an address such as" in add(client, url)
    assert "password out" in add(client, f"http://ann:secret@localhost:{receiver.port}/")
    with receiver.up():
        sweeper.sweep()
    assert receiver.received == [] and "ASSAY_WEBHOOK_NETWORKS" in delivery.get().result


def test_the_secret_is_encrypted_and_the_doctor_tries_it(client, receiver, settings):
    def doctor():
        return [(check.name, check.health) for check in office_checks.examine()]

    webhook = Webhook.objects.get()
    assert receiver.secret[6:] not in str(list(Webhook.objects.values()))
    assert doctor() == [("webhook", "failed")]
    shown = client.post(reverse("admin:replace_webhook_secret", args=[webhook.pk])).text
    receiver.secret = re.search('whsec_[^"]+', shown)[0]
    old_key, settings.SECRET_KEY = settings.SECRET_KEY, "new"
    with receiver.up():
        assert doctor() == [("secrets", "failed"), ("webhook", "failed")]
        rekey(old_key)
        assert doctor() == [("webhook", "ok")]
    assert [each["type"] for each in receiver.received] == ["webhook.test"]
