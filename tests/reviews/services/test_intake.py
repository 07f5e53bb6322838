import errno
import io
import os
import zipfile

import pytest
from django.core.files.storage import default_storage

from documents.models import Document, Reading
from documents.reading import limits
from reviews.errors import Conflict, Invalid, Refused
from reviews.permissions import COMMAND_LINE
from reviews.services import files, intake
from tests import factories as make
from tests.documents.reading.formats import office_samples

pytestmark = pytest.mark.django_db


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def results(arrivals):
    return {arrival.name: arrival.result for arrival in arrivals}


def test_a_file_is_stored_unchanged_and_read_once_whatever_its_name():
    first = make.reviewed(files={"a.md": make.plan()})
    second = make.reviewed(files={"Folder/b.bin": make.plan(), "c.md": make.plan()})
    with default_storage.open(Document.objects.get().storage_name) as stored:
        assert stored.read() == make.plan()
    assert Reading.objects.count() == 1
    assert make.statuses(first) == make.statuses(second)


def test_each_file_of_a_zip_has_its_own_result(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2000)
    review = make.opened(files={})
    archive = zipped({"../x/plan.md": make.plan(), "x/.DS_Store": b"0", "x/big": os.urandom(3000)})
    assert results(make.add(review, {"all.zip": archive})) == {
        "x/plan.md": "added",
        "x/.DS_Store": "ignored",
        "x/big": "refused",
    }
    assert "limit" in review.files.get(name="x/big").failure


def test_a_folder_names_its_files_by_their_path_and_overlooks_no_broken_link(tmp_path):
    (tmp_path / "Plans").mkdir()
    (tmp_path / "Plans" / "plan.md").write_bytes(make.plan())
    (tmp_path / "more.zip").write_bytes(zipped({"title.md": make.title()}))
    (tmp_path / "gone.pdf").symlink_to(tmp_path / "nowhere")
    (tmp_path / "Plans" / "loop").symlink_to(tmp_path)
    arrivals = intake.add_path(review=make.opened(files={}), actor=COMMAND_LINE, path=tmp_path)
    assert results(arrivals) == {
        "Plans/plan.md": "added",
        "more.zip/title.md": "added",
        "gone.pdf": "refused",
    }


def test_two_files_of_one_name_are_both_kept_within_a_round():
    review = make.opened(files={"title.md": make.title()})
    assert results(make.add(review, {"title.md": make.title()})) == {"title.md": "unchanged"}
    assert results(make.add(review, {"title.md": make.title("Ivo Other")})) == {
        "title (2).md": "added"
    }
    assert results(make.add(review, {"title.md": make.title("Ivo Other")})) == {
        "title (2).md": "unchanged"
    }


def test_a_new_edition_opens_a_round_and_replaces_the_old_one():
    review = make.reviewed(files={"plan.md": make.plan("15%")})
    assert results(make.add(review, {"plan.md": make.plan()})) == {"plan.md": "replaced"}
    assert review.outdated
    assert [(file.round.number, file.status) for file in review.files.all()] == [
        (1, "replaced"),
        (2, "waiting"),
    ]
    make.run(review)
    assert make.statuses(review)["BUFFER"] == "pass"


def test_a_full_disk_refuses_the_file_and_leaves_no_part_of_it(monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    review = make.opened(files={"plan.md": make.plan()})

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        arrivals = make.add(review, {"plan.md": make.plan("25%"), "title.md": make.title()})
    assert all("disk is full" in arrival.message for arrival in arrivals)
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) == 1
    assert review.files.get(name="plan.md").status == "waiting"

    make.add(review, {"title.md": make.title()})
    make.run(review)
    assert make.statuses(review)["TENURE"] == "pass"


def test_the_parts_of_a_shapefile_are_one_file_in_any_order():
    review = make.opened(files={"g/Farm.DBF": b"1", "g/Farm.shp": b"2", "g/Farm.prj": b"3"})
    main = review.files.get(name="g/Farm.shp")
    assert [part.name for part in main.parts.all()] == ["g/Farm.DBF", "g/Farm.prj"]
    assert [facts.name for facts in make.run(review).files] == ["g/Farm.shp"]


def test_an_unreadable_file_fails_alone_until_it_is_set_aside(reviewer):
    review = make.reviewed(reviewer, files={"plan.md": make.plan(), "deed.pdf": b"%PDF-1.7\n1 0 o"})
    broken = review.files.get(name="deed.pdf")
    assert broken.status == "failed"
    assert make.statuses(review)["BUFFER"] == "pass"
    assert make.statuses(review)["TENURE"] == "not_checked"

    with pytest.raises(Invalid, match="Say why"):
        files.set_aside(file=broken, actor=reviewer, reason=" ")
    files.set_aside(file=broken, actor=reviewer, reason="Sent by mistake")
    make.run(review)
    assert make.statuses(review)["TENURE"] in ("fail", "warning")


def test_a_reviewers_kind_stands_over_the_machines(reviewer):
    review = make.reviewed(reviewer)
    files.set_kind(file=review.files.get(name="title.md"), actor=reviewer, kind="finished_review")
    make.run(review)
    assert review.files.get(name="title.md").kind == "finished_review"
    assert make.statuses(review)["TENURE"] != "pass"


def test_files_are_refused_from_strangers_and_once_submitted(reviewer, approver):
    review = make.submitted(reviewer, approver)
    with pytest.raises(Refused):
        make.add(review, {"x.md": b"x"}, actor=make.user("stranger"))
    with pytest.raises(Conflict, match="awaiting approval"):
        make.add(review, {"x.md": b"x"}, actor=reviewer)


def test_a_new_edition_of_a_distrusted_file_is_also_read_by_ocr():
    review = make.reviewed(files={"plan.md": make.plan()})
    files.read_by_ocr(file=review.files.get(), actor=COMMAND_LINE, every_page=True)
    [arrival] = make.add(review, {"plan.md": make.plan("25%")})
    assert arrival.file.ocr_every_page


def test_a_file_inside_a_file_is_read_or_else_named_as_not_read():
    letter = rb"{\rtf1 The lease is below.{\object{\*\objdata 0105}}\par}"
    files = {"Sent.eml": office_samples.email(("Plan.md", make.plan())), "Letter.rtf": letter}
    review = make.reviewed(files=files)
    [unread] = (check for check in review.current_run.checks if check.name == "unread_pages")
    assert unread.status == "not_checked"
    assert review.files.get(name="Sent.eml/Plan.md").status == "read"
    assert "Letter.rtf/Object 1" in unread.message and "Plan.md" not in unread.message
