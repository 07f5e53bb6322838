"""A farm answers only part of the checklist. The review of its shared plan answers the rest."""

import pytest
from django.urls import reverse

from checklists.services.versions import retire
from reviews.errors import Conflict, Invalid
from reviews.models import Project, Review
from reviews.runner import inline_runner
from reviews.services import cases, moves
from reviews.services.exports import export_report
from tests import factories as make


def submit(review):
    for code in make.statuses(review):
        make.decide(review, review.reviewer, code)
    moves.make_move(review=review, actor=review.reviewer, name="submit")


def close(review, admin, name="approve"):
    submit(review)
    moves.make_move(review=review, actor=admin, name=name, note="As discussed.")


def run_with(files, **details):
    review = cases.open_review(**details)
    make.add(review, files)
    make.run(review)
    return review


@pytest.fixture
def plan(reviewer):
    details = {"project": Project(name="Invented Vale"), "version": make.version()}
    return run_with({"plan.md": make.plan()}, actor=reviewer, scope=Review.Scope.META, **details)


@pytest.fixture
def farm(plan):
    details = {"project": plan.project, "version": plan.version, "parent": plan, "farm": "Meadow"}
    farmhand = make.user("second")
    return run_with({"title.md": make.title()}, actor=farmhand, scope=Review.Scope.FARM, **details)


def test_a_farm_is_not_approved_before_its_plan_or_on_a_rejected_one(plan, farm, admin):
    with pytest.raises(Conflict, match="shared plan is in review"):
        close(farm, admin)
    close(plan, admin, "reject")
    with pytest.raises(Conflict, match="shared plan is rejected"):
        moves.make_move(review=farm, actor=admin, name="condition", note="Mend the plan.")


def test_a_farms_report_says_how_its_plan_fared(plan, farm, admin):
    close(plan, admin, "condition")
    close(farm, admin)
    report = export_report(review=farm, actor=admin, format="md").content.read().decode()
    assert "Reviewed separately: approved with conditions" in report


def test_an_approved_farm_is_flagged_while_its_plan_is_no_longer_approved(
    plan, farm, admin, client
):
    def warnings():
        pages = (
            farm.get_absolute_url(),
            f"{farm.get_absolute_url()}report.md",
            "/?flag=unfounded",
            "/portfolio/",
        )
        words = (
            "plan that is now",
            "has since been reopened",
            "Plan no longer approved",
            "1 approved farm",
        )
        shown = (client.get(page).getvalue().decode() for page in pages)
        return [said in page for said, page in zip(words, shown, strict=True)]

    client.force_login(admin)
    close(plan, admin)
    close(farm, admin)
    assert not any(warnings())
    assert "1 farm was approved" in client.get(f"{plan.get_absolute_url()}moves/reopen/").text
    moves.make_move(review=plan, actor=admin, name="reopen", note="A complaint.")
    assert all(warnings())
    told = farm.reviewer.notifications.first()
    assert "1 of its farms had been approved" in told.text and told.review == farm
    close(plan, admin)
    assert not any(warnings())


def test_a_sealed_farm_says_that_its_plan_has_changed_since(plan, farm, admin, client):
    close(plan, admin)
    close(farm, admin)
    moves.make_move(review=plan, actor=admin, name="reopen", note="A new edition.")
    make.add(plan, {"plan.md": make.plan("25%")})
    make.run(plan)
    close(plan, admin)
    client.force_login(admin)
    assert "rests on the earlier plan" in client.get(farm.get_absolute_url()).text


def test_a_reopened_farm_must_be_run_on_a_plan_that_changed_meanwhile(plan, farm, admin):
    close(farm, admin, "reject")
    make.add(plan, {"plan.md": make.plan().replace(b"Marta Example", b"Ivo Stranger")})
    make.run(plan)
    moves.make_move(review=farm, actor=admin, name="reopen", note="An appeal.")
    with pytest.raises(Conflict, match="Run the review again"):
        moves.make_move(review=farm, actor=farm.reviewer, name="submit")


def test_farms_follow_their_plan_to_a_newer_checklist_and_never_lead(plan, farm, admin):
    newer = make.version(version="2")
    with pytest.raises(Invalid, match="shared plan"):
        cases.move_to_version(review=farm, actor=admin, version=newer)
    cases.move_to_version(review=plan, actor=plan.reviewer, version=newer)
    inline_runner.work_off()
    farm.refresh_from_db()
    assert farm.current_run.version == newer


def test_a_farm_that_was_left_on_an_older_checklist_is_not_approved(plan, farm, admin):
    submit(farm)
    cases.move_to_version(review=plan, actor=plan.reviewer, version=make.version(version="2"))
    inline_runner.work_off()
    close(plan, admin)
    with pytest.raises(Conflict, match="newer checklist"):
        moves.make_move(review=farm, actor=admin, name="approve")


def test_a_farms_reviewer_can_keep_the_project_local_but_change_nothing_else_of_it(farm):
    cases.edit_project(review=farm, actor=farm.reviewer, local_only=True)
    for change in ({"local_only": False}, {"name": "Another"}):
        with pytest.raises(Invalid, match="shared plan"):
            cases.edit_project(review=farm, actor=farm.reviewer, **change)
    assert Project.objects.filter(name="Invented Vale", local_only=True).exists()


def test_a_farm_catches_up_with_its_plan_on_a_retired_version(plan, farm, admin, client):
    submit(farm)
    newer = make.version(version="2")
    cases.move_to_version(review=plan, actor=admin, version=newer)
    retire(version=newer, actor=admin)
    moves.make_move(review=farm, actor=admin, name="send_back", note="Follow the plan.")
    client.force_login(farm.reviewer)
    assert f'value="{newer.pk}"' in client.get(f"{farm.get_absolute_url()}details/").text
    client.post(reverse("reviews:move_to_version", args=[farm.pk]), {"version": newer.pk})
    farm.refresh_from_db()
    assert farm.version == newer
