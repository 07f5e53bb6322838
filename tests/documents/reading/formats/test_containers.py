"""Files that hold files: emails, Office files with objects, 7z and tar archives."""

import email.policy
import io
import struct
import tarfile

import py7zr
import pytest

from documents.reading import limits, repacking
from documents.reading.model import UnreadableFile
from documents.reading.reader import read_file
from documents.reading.sources import files_in
from tests.documents.reading.formats import office_samples
from tests.documents.reading.formats.office_samples import outlook_message
from tests.documents.reading.formats.samples import (
    compound_file,
    paragraph,
    read,
    word_file,
    word_parts,
    zipped,
)

FILES = {
    "Farm/Plán.txt": b"The plan",
    "Farm/Empty.txt": b"",
    "In.zip": zipped({"Deed.txt": "A deed"}),
}


def found_in(folder, content):
    (folder / "Sent").write_bytes(content)
    return {
        file.name.removeprefix("Sent/"): file.path.read_bytes() if file.path else file.refusal
        for file in files_in([folder / "Sent"], folder / "scratch")
        if file.name != "Sent" or file.refusal
    }


def tar(files, mode="w:gz"):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.type = (0, tarfile.SYMTYPE) if data is None else (len(data), b"0")
            archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def seven_zip(files, **options):
    content = io.BytesIO()
    with py7zr.SevenZipFile(content, "w", **options) as archive:
        for name, data in files.items():
            archive.writestr(data, name)
    return content.getvalue()


@pytest.mark.parametrize("pack", [tar, lambda files: tar(files, "w"), seven_zip])
def test_other_archives_unpack_as_zips_do(tmp_path, pack):
    assert found_in(tmp_path, pack(FILES)) == {
        "Farm/Plán.txt": b"The plan",
        "Farm/Empty.txt": b"",
        "In.zip/Deed.txt": b"A deed",
    }


def test_a_tar_gives_no_link_and_no_name_outside_its_folder(tmp_path):
    found = found_in(tmp_path, tar({"../Plan.txt": b"The plan", "Link": None}))
    assert found == {
        "Plan.txt": b"The plan",
        "Link": "This is a link to a file, not the file itself.",
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (seven_zip(FILES, password="secret"), "password-protected"),
        (seven_zip(FILES)[:-30], "truncated or damaged"),
        (tar({"Plan.txt": b"The plan"}, "w")[:515], "truncated or damaged"),
    ],
    ids=range(3),
)
def test_an_archive_that_cannot_be_unpacked_names_the_cause(tmp_path, content, cause):
    assert cause in found_in(tmp_path, content)["Sent"]


@pytest.mark.parametrize("pack", [tar, seven_zip])
def test_an_archive_is_held_to_the_limit_of_a_zip(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_UNZIPPED_BYTES", 10)
    (tmp_path / "sent").write_bytes(pack(FILES))
    with pytest.raises(UnreadableFile, match="the limit"):
        repacking.as_zip(tmp_path / "sent", tmp_path / "zip")


@pytest.mark.parametrize("make", [office_samples.email, outlook_message])
def test_an_email_is_a_page_and_its_attachments_are_files(tmp_path, make):
    assert found_in(tmp_path, make(("Plán.txt", b"The plan"))) == {"Plán.txt": b"The plan"}
    reading = read_file(tmp_path / "Sent")
    assert reading.pages[0].text == "Subject: Our plan\nSeñor, it is attached."
    assert reading.attachments == ["Plán.txt"]


def test_a_forwarded_email_gives_up_its_attachments_too(tmp_path):
    inner = office_samples.email(("Plan.txt", b"The plan"))
    forwarded = email.message_from_bytes(inner, policy=email.policy.default)
    found = found_in(tmp_path, office_samples.email(("First.eml", forwarded)))
    assert found["First.eml/Plan.txt"] == b"The plan"


def test_an_attachment_that_outlook_does_not_hold_is_named(tmp_path):
    assert "Ask for it as a file" in found_in(tmp_path, outlook_message(("Plan", None)))["Plan"]


def test_objects_in_a_word_file_are_files_but_for_charts_and_equations(tmp_path):
    icon = bytes(6) + b"Deed.txt\0C:\\Deed.txt\0" + bytes(8) + b"C:\\Temp\0" + struct.pack("<I", 6)
    objects = {
        "Yields.xlsx": b"A workbook",
        "oleObject1.bin": compound_file({"\x01Ole10Native": icon + b"A deed and more"}),
        "oleObject2.bin": compound_file({"CONTENTS": b"A lease"}),
        "oleObject3.bin": compound_file({"Equation Native": b"x"}),
        "Chart.xlsx": b"Its figures",
    }
    parts = {f"word/embeddings/{name}": content for name, content in objects.items()}
    parts["word/charts/_rels/chart1.xml.rels"] = office_samples.links(
        {"a": "../embeddings/Chart.xlsx"}
    )
    assert found_in(tmp_path, zipped(word_parts(paragraph("See below.")) | parts)) == {
        "Yields.xlsx": b"A workbook",
        "Deed.txt": b"A deed",
        "oleObject2.pdf": b"A lease",
    }


@pytest.mark.parametrize(
    "chunk",
    [word_file(paragraph("Inside")), b"Inside", office_samples.email(html="Inside")],
    ids=["docx", "text", "mht"],
)
def test_an_inserted_document_is_read_in_its_place(tmp_path, chunk):
    body = paragraph("Before") + '<altChunk id="image"/>' + paragraph("After")
    assert read(tmp_path, word_file(body, picture=chunk)).pages[0].text == "Before\nInside\nAfter"


def test_an_inserted_document_that_is_missing_is_not_passed_over(tmp_path):
    with pytest.raises(UnreadableFile, match="inserted in its text"):
        read(tmp_path, word_file(paragraph("Before") + '<altChunk id="image"/>'))
