"""The Report page: what is sealed is what people did, and it can always be had again."""

import json
import zipfile
from datetime import UTC, date, datetime
from io import BytesIO
from itertools import count
from types import SimpleNamespace

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.tokens import create_token
from reviews.reports.content import report_of
from reviews.selectors.snapshots import snapshot_of
from reviews.services import cases, moves
from reviews.snapshot import Snapshot
from tests import factories as make
from tests.reports import found_in


def download(client, review, format="json", **choices):
    content = client.get(reverse("reviews:report", args=[review.pk, format]), choices).getvalue()
    return json.loads(content) if format == "json" else content


def edit(client, review, **changes):
    """Loads the page, and gives a function that saves it with these changes."""
    page = reverse("reviews:report_page", args=[review.pk])
    shown = {name: value or "" for name, value in client.get(page).context["form"].initial.items()}
    sent = shown | {f"initial-{name}": value for name, value in shown.items()} | changes
    return lambda: client.post(page, sent, follow=True)


def seal(review, name="approve", note=""):
    for row in review.rows.filter(decision=None):
        make.decide(review, review.reviewer, row.code)
    moves.make_move(review=review, actor=review.reviewer, name="submit")
    moves.make_move(review=review, actor=review.approver, name=name, note=note)


def test_the_summary_is_assays_draft_until_a_reviewer_writes_one(browsing, review, reviewer):
    edit(browsing, review, crediting_period="2022 to 2031", submitted_on="2024-08-16")()
    make.decide(review, reviewer, "BUFFER", "not_approved")
    report = download(browsing, review)
    assert "1 is not approved: BUFFER Buffer pool." in report["summary"]
    assert report["summary_by"] == ""
    assert report["details"]["Date of submission"] == "16 August 2024"

    edit(browsing, review, summary="All is <b>well</b>.")()
    submit = reverse("reviews:move", args=[review.pk, "submit"])
    assert "have changed since this summary" not in browsing.get(submit).text
    make.decide(review, reviewer, "BUFFER")
    page = browsing.get(submit).text
    assert "have changed since this summary" in page and "All is &lt;b&gt;well" in page

    late = edit(browsing, review, summary="Too late.")
    seal(review)
    assert "Too late." in late().text
    report = download(browsing, review)
    assert (report["summary"], report["summary_by"]) == ("All is <b>well</b>.", "reviewer")
    assert report["details"]["Crediting period"] == "2022 to 2031"


def test_two_edits_of_the_summary_lose_neither(browsing, review):
    first, second = (edit(browsing, review, summary=text) for text in ("First.", "Second."))
    first()
    refused = second()
    assert all(each in refused.text for each in ("while you were editing", "First.", "Second."))
    browsing.post(refused.request["PATH_INFO"], refused.context["form"].data)
    assert snapshot_of(review).summary == "Second."
    assert "between 1990 and today" in edit(browsing, review, submitted_on="0027-01-15")().text
    edit(browsing, review, summary="")()
    assert snapshot_of(review).summary.startswith("The submission of 2 files")


def test_the_report_names_who_decided_and_dates_it_as_the_screen_does(
    client, reviewer, approver, manager, settings, monkeypatch
):
    settings.TIME_ZONE = "Pacific/Auckland"
    moments = (datetime(2020, 3, 10, 20, microsecond=tick, tzinfo=UTC) for tick in count())
    monkeypatch.setattr(timezone, "datetime", SimpleNamespace(now=lambda tz: next(moments)))
    review, latecomer = make.submitted(reviewer, approver), make.user("latecomer")
    cases.assign(review=review, actor=manager, reviewer=latecomer, approver=approver, due_date=None)
    moves.make_move(review=review, actor=approver, name="approve")
    settings.TIME_ZONE = "UTC"
    client.force_login(manager)
    report = download(client, review)
    assert report["details"]["Reviewer"] == "reviewer"
    assert {entry["decided_by"] for entry in report["requirements"]} == {"reviewer"}
    said = ["on 11 March 2020", "reviewer 11 March 2020", "09:00 (Pacific/Auckland)"]
    unsaid = ["10 March", "latecomer"]
    assert found_in(download(client, review, "md"), "md", said + unsaid) == said


def test_an_earlier_sealed_report_can_be_had_after_reopening(browsing, review, reviewer, manager):
    seal(review, "condition", "Raise the buffer.")
    first, sealed = review.approvals.get(), download(browsing, review)
    moves.make_move(review=review, actor=manager, name="reopen", note="A slip.")
    make.decide(review, reviewer, "BUFFER", "not_approved")
    assert str(first.pk) in browsing.get(reverse("reviews:report_page", args=[review.pk])).text
    seal(review, "reject", "Too little.")

    earlier = download(browsing, review, seal=first.pk)
    assert earlier["title"] == f"Superseded: {sealed['title']}"
    assert earlier["outcome"].startswith(f"{sealed['outcome']} The review was reopened on")
    assert {key for key in sealed if sealed[key] != earlier[key]} == {
        "title",
        "superseded",
        "outcome",
    }
    archive = zipfile.ZipFile(BytesIO(download(browsing, review, "zip", seal=first.pk)))
    assert archive.read("sealed-snapshot.json").decode() == first.snapshot
    foreign = {"seal": first.pk}
    another = reverse("reviews:report", args=[make.reviewed(reviewer).pk, "json"])
    assert browsing.get(another, foreign).status_code == 404

    api = Client(headers={"Authorization": f"Bearer {create_token(user=reviewer, name='t')[1]}"})
    base = f"/api/v1/reviews/{review.pk}"
    seals = api.get(f"{base}/seals").json()["items"]
    assert [each["outcome"] for each in seals] == ["rejected", "approved_with_conditions"]
    assert json.loads(api.get(f"{base}/reports/json?seal={seals[1]['id']}").getvalue()) == earlier


def test_the_summary_through_the_api(review, reviewer):
    api = Client(headers={"Authorization": f"Bearer {create_token(user=reviewer, name='t')[1]}"})
    address = f"/api/v1/reviews/{review.pk}/summary"

    def put(**body):
        return api.put(address, body, content_type="application/json")

    saved = put(summary="Sound.", submitted_on="2024-08-16").json()
    assert saved == api.get(address).json()
    assert snapshot_of(review).submitted_on == date(2024, 8, 16)
    assert put(summary="Unseen.").status_code == 409
    assert put(summary="Seen.", edit_id=saved["edit_id"]).json()["summary"] == "Seen."


def test_a_report_of_the_first_format_gains_nothing_that_was_not_sealed(review, settings):
    seal(review)
    names = list(Snapshot.model_fields)
    sealed = json.loads(review.approvals.get().snapshot)
    first = {name: sealed[name] for name in names[: names.index("time_zone")]} | {"format": 1}
    first["approval"]["at"] = "2020-03-10T20:00:00Z"
    settings.TIME_ZONE = "Pacific/Auckland"
    report = report_of(Snapshot.model_validate(first))
    assert report.outcome == "Approved by approver on 10 March 2020."
    assert (report.summary, report.details.get("Date of submission")) == ("", None)
