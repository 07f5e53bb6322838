"""Several editions of one document: which is used, a reviewer's choice, and their comparison."""

import pytest
from django.urls import reverse

from reviews.results import results_of
from reviews.runner import inline_runner
from tests import factories as make


def plan(buffer, cover=""):
    return f"""# Project Plan

{cover}

Project name: Invented Meadow

## 1 Land tenure

The land is owned by Marta Example, who holds the freehold.

## 2 Buffer pool

Buffer pool contribution: {buffer}

## 3 Monitoring plan

Soil carbon is sampled every year at forty fixed points, and monitored by an accredited laboratory.
""".encode()


def editions_check(review):
    review.refresh_from_db()
    return next(check for check in review.current_run.checks if check.name == "editions")


def cited(review):
    findings = results_of(review.current_run)["requirements"]
    return {citation["file"] for finding in findings for citation in finding["citations"]}


def choose(client, review, name, **sent):
    file = review.files.get(name=name)
    client.post(reverse("reviews:choose_edition", args=[review.pk, file.pk]), sent)
    inline_runner.work_off()
    review.refresh_from_db()


def test_the_current_edition_is_used_alone_until_a_reviewer_chooses_another(browsing, reviewer):
    files = {
        "a final.md": plan("20%", "Version 1.9"),
        "b draft.md": plan("15%", "Version 1.10"),
        "c.md": plan("25%", "Version 1.0"),
    }
    review = make.reviewed(reviewer, files=files)

    check = editions_check(review)
    assert (make.statuses(review)["BUFFER"], cited(review)) == ("fail", {"b draft.md"})
    assert check.message.startswith("b draft.md (version 1.10) is the current edition")
    assert (check.status, [each.quote for each in check.citations]) == ("warning", ["Version 1.10"])
    documents = results_of(review.current_run)["documents"]
    assert [each["status"] for each in documents] == ["read", "superseded", "superseded"]
    assert (
        "Not the current edition" in browsing.get(reverse("reviews:files", args=[review.pk])).text
    )

    choose(browsing, review, "a final.md")
    assert (make.statuses(review)["BUFFER"], cited(review)) == ("pass", {"a final.md"})
    assert editions_check(review).status == "pass"

    make.add(review, {"d.md": plan("10%", "Version 2")})
    make.run(review)
    assert cited(review) == {"d.md"}


def test_a_corrected_plan_under_a_new_name_takes_over(reviewer):
    review = make.reviewed(reviewer, files={"plan.md": plan("15%")})
    make.add(review, {"corrected.md": plan("20%")})
    make.run(review)
    assert (make.statuses(review)["BUFFER"], cited(review)) == ("pass", {"corrected.md"})
    assert "because it was sent last" in editions_check(review).message


def test_where_it_is_unclear_a_person_is_asked_about_what_differs(browsing, reviewer):
    review = make.reviewed(reviewer, files={"a.md": plan("20%"), "b.md": plan("25%")})
    messages = dict(review.rows.values_list("code", "finding__message"))
    assert editions_check(review).status == "needs_review"
    assert [code for code, said in messages.items() if "differ on this" in said] == ["BUFFER"]

    choose(browsing, review, "a.md", all="")
    assert (editions_check(review).status, cited(review)) == ("pass", {"a.md", "b.md"})


@pytest.mark.parametrize("name", ["plan.md", "corrected.md"])
def test_two_editions_are_compared_word_by_word(browsing, reviewer, name):
    review = make.reviewed(reviewer, files={"plan.md": plan("15%"), "title.md": make.title()})
    [arrival] = make.add(review, {name: plan("20% <now>")})
    address = reverse("reviews:compare", args=[review.pk, arrival.file.pk])
    assert "has not been read" in browsing.get(address).text
    make.run(review)

    page = browsing.get(address)

    [change] = page.context["changes"]
    assert change.section == "2 Buffer pool"
    assert [p for p in change.pieces if p.kind != "same"] == [
        ("removed", "15%\n"),
        ("added", "20% <now>\n"),
    ]
    assert "20% &lt;now&gt;\n</ins>" in page.text
