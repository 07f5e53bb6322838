"""The files that a proponent sends, and what they replace."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from reviews.runner import inline_runner
from reviews.services import requests
from tests import factories as make


class Proponent:
    def __init__(self, review):
        self.link = requests.send_request(
            review=review, actor=review.reviewer, questions={"BUFFER": "Why 15%?"}
        )

    def post(self, route, body):
        return Client().post(reverse(f"reviews:{route}", args=[self.link.token]), body)

    def upload(self, name, content):
        body = {"file": SimpleUploadedFile("upload", content), "path": name}
        return [each.result for each in self.post("respond_with_file", body).context["arrivals"]]

    def file(self, name):
        return self.link.request.files.get(name=name).pk

    def send(self, **body):
        listed = " ".join(str(file.pk) for file in self.link.request.files.all())
        return self.post("respond", {"files": listed, **body})


@pytest.fixture
def proponent(review):
    return Proponent(review)


def in_use(review):
    return sorted(review.files.filter(replaced_in=None).values_list("name", flat=True))


def test_nothing_takes_effect_before_send_or_after_a_revocation(proponent, review, reviewer):
    assert proponent.upload("plan.md", make.plan()) == ["added"]
    requests.revoke_request(request=proponent.link.request, actor=reviewer)
    review.refresh_from_db()
    assert (review.files.count(), review.rounds.count(), review.outdated) == (2, 1, False)


def test_the_last_upload_of_a_name_is_the_one_in_use(proponent, review, browsing):
    assert proponent.upload("plan.md", make.plan("12%")) == ["added"]
    assert proponent.upload("plan.md", make.plan()) == ["added"]
    assert proponent.upload("plan.md", make.plan()) == ["unchanged"]
    assert proponent.upload("title.md", make.title()) == ["unchanged"]
    assert proponent.send().status_code == 302
    inline_runner.work_off()
    assert in_use(review) == ["plan.md", "title.md"]
    assert make.statuses(review)["BUFFER"] == "pass"
    listed = browsing.get(reverse("reviews:requests", args=[review.pk])).text
    assert ">plan.md</a>" in listed and "replaced its earlier edition" in listed
    assert [file.name for file in review.issues.get().messages.get().files.all()] == ["plan.md"]


def test_an_empty_file_replaces_nothing(proponent, review):
    assert proponent.upload("plan.md", b"") == ["refused"]
    proponent.send(reply="Here it is.")
    assert review.files.count() == 2


def test_the_proponent_says_what_a_file_replaces_and_removes_a_mistake(reviewer):
    files = {"Plans/plan.md": make.plan("15%"), "title.md": make.title()}
    review = make.reviewed(reviewer, files=files)
    proponent, old = Proponent(review), review.files.get(name="Plans/plan.md").pk
    with ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr("plan v2.md", make.plan())
        archive.writestr("holiday.txt", "Wish you were here.")
        archive.writestr("title.md", make.title("Ivo Example"))
    assert proponent.upload("all.zip", packed.getvalue()) == ["added"] * 3

    listed = proponent.post("change_reply_files", {"remove": proponent.file("holiday.txt")}).text
    assert "holiday" not in listed and "plan v2.md" in listed
    new, title = (f"replaces-{proponent.file(name)}" for name in ("plan v2.md", "title.md"))
    assert "Two of your files replace" in proponent.send(**{new: old, title: old}).text
    assert review.files.count() == 2

    proponent.send(**{new: old, title: ""})
    assert in_use(review) == ["Plans/plan v2.md", "title (2).md", "title.md"]


def test_a_reload_after_an_error_does_not_send_blank_answers(proponent, review):
    for blank in ({"reply": ""}, {"reply": "", "files": ""}):
        proponent.link.request.files.all().delete()
        assert "Write an answer or add a file" in proponent.post("respond", blank).text
        proponent.upload("plan.md", make.plan())
        assert "Your files have changed" in proponent.post("respond", blank).text
    assert review.requests.get().is_open


def test_a_reviewers_own_upload_follows_the_same_rules(browsing, review):
    def upload(content):
        body = {"file": SimpleUploadedFile("plan.md", content)}
        answer = browsing.post(reverse("reviews:upload", args=[review.pk]), body)
        return answer.context["arrivals"][0].result

    sent = [b"", make.plan("12%"), make.plan(), make.plan()]
    assert [upload(each) for each in sent] == ["refused", "replaced", "replaced", "unchanged"]
    assert in_use(review) == ["plan.md", "title.md"]
