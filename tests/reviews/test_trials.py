import pytest
from django.contrib import admin as django_admin
from django.urls import reverse

from checklists.services import editing, versions
from reviews.models import ReportTemplate, Run
from reviews.runner import inline_runner
from reviews.services.trials import outcomes, try_draft
from tests import factories


@pytest.fixture
def review(reviewer, approver):
    return factories.approved(reviewer, approver)


@pytest.fixture
def draft(review, admin):
    stricter = versions.copy_to_draft(version=review.version, actor=admin)
    rule = stricter.requirements.get(code="BUFFER").rules.get()
    rule.definition["minimum"] = 25
    editing.save_part(part=rule, actor=admin)
    editing.delete_part(part=stricter.requirements.get(code="NEIGHBOURS"), actor=admin)
    return stricter


def test_a_trial_shows_what_would_change_and_leaves_a_sealed_review_alone(review, draft, admin):
    def standing():
        review.refresh_from_db()
        return review.state, review.version, review.current_run, list(review.rows.values())

    before = standing()
    trial = try_draft(draft=draft, review=review, actor=admin)
    inline_runner.work_off()

    found = {outcome.code: outcome for outcome in outcomes(trial)}
    assert {code: outcome.change for code, outcome in found.items()} == {
        "BUFFER": "changed",
        "MONITORING": "",
        "TENURE": "",
        "NEIGHBOURS": "removed",
    }
    assert (found["BUFFER"].before.status, found["BUFFER"].after.status) == ("pass", "fail")
    assert standing() == before


def test_a_draft_can_change_or_go_while_its_trial_runs(client, review, draft, admin):
    client.force_login(admin)
    page = client.post(reverse("admin:try_checklist", args=[draft.pk]), {"review": review.pk}).url
    assert "Running the draft" in client.get(page).text
    editing.delete_part(part=draft.requirements.get(code="BUFFER"), actor=admin)
    inline_runner.work_off()
    assert "The draft has changed since" in client.get(page).text
    versions.discard_draft(draft=draft, actor=admin)
    assert "2 findings would change" in client.get(page).text


def test_the_admin_has_no_page_for_the_records_of_a_review():
    registered = [
        model for model in django_admin.site._registry if model._meta.app_label == "reviews"
    ]
    assert set(registered) == {Run, ReportTemplate}
    routes = django_admin.site.get_model_admin(Run).get_urls()
    assert [route.name for route in routes] == ["try_checklist", "adopt_rules", "trial"]
