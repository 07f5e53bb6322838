import csv
import io
import random

import pytest

from documents.reading.model import UnreadableFile
from tests.documents.reading.formats.samples import blocks, compound_file, hidden, read, rows


def written(lines, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(lines)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "owner"),
    [
        *(
            (name, "Jiří Dvořák")
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1250")
        ),
        ("cp1252", "João Conceição"),
        ("cp1252", "Søren O’Brien £"),
        ("cp1250", "Łukasz Wałęsa"),
        ("cp1251", "Иван Петров"),
        ("mac_roman", "Hélène Lefèvre"),
    ],
)
def test_csv_in_any_usual_encoding_and_separator(tmp_path, separator, encoding, owner):
    lines = [["Owner", "Area", "Note"], [owner, "82,08", 'a "b"; c'], ["Ada Quill", "4,5", "none"]]
    (table,) = read(tmp_path, written(lines, separator).encode(encoding)).tables
    assert (rows(table), table.header_rows) == (lines, 1)


@pytest.mark.parametrize(
    "text",
    [
        "Field;Area\nOak;1,5\nAsh;2,5\n",
        "sep=;\r\nField;Area\r\nOak;1,5\r\nAsh;2,5",
        "Field;Area\rOak;1,5\rAsh;2,5\r;\r;\r",
        "Areas of fields\nSpring survey\n\nField;Area\nOak;1,5\n\nAsh;2,5\n",
        "Field;Area\nOak\0;1,5\nAsh;2,5\n",
        "Field;Area\nOak;1,5\n\x1b[32mAsh\x1b[0m;2,5\n",
        "Field; Area\nOak; 1,5\nAsh; 2,5\n",
    ],
)
def test_csv_as_people_save_it(tmp_path, text):
    (table,) = read(tmp_path, text).tables
    assert rows(table) == [["Field", "Area"], ["Oak", "1,5"], ["Ash", "2,5"]]


def test_a_quote_left_open_swallows_no_rows(tmp_path):
    (table,) = read(tmp_path, 'Field,Note\nOak,"wet\nAsh,dry\n').tables
    assert rows(table) == [["Field", "Note"], ["Oak", "wet"], ["Ash", "dry"]]


@pytest.mark.parametrize(
    "text",
    [
        "We farm oats, rye and beans.\nThe land is ours, and has been for years.\n",
        "Area\nabout 1,200 acres\nof which 1,100 are sown\n",
        "Owner: Quill, Ada\nFarm: Long Meadow, Kent\n",
    ],
)
def test_commas_in_prose_make_no_table(tmp_path, text):
    reading = read(tmp_path, text)
    assert (reading.format, reading.pages[0].text.split()) == ("text", text.split())


def test_plain_text_has_headings_and_whole_paragraphs(tmp_path):
    text = "2.1 Land Tenure\nThe land is held\nby its farmer.\nArea: 40 ha\n\n10 Years apply\n"
    assert blocks(read(tmp_path, text)) == [
        ("heading", "2.1 Land Tenure"),
        ("answer", "The land is held by its farmer."),
        ("answer", "Area: 40 ha"),
        ("answer", "10 Years apply"),
    ]


def test_markdown(tmp_path):
    text = (
        "## Plots\n*Describe them.*\n\nEach is 5*3*2 m. <!-- pass it -->~~Old~~\n\n- [x] Owned\n\n"
    )
    text += "| Field | Crop | Area |\n|---|---|---|\n| Oak | Rye | 4 |\n"

    reading = read(tmp_path, text)

    assert blocks(reading)[:4] == [
        ("heading", "Plots"),
        *(("answer", line) for line in ("Describe them.", "Each is 5*3*2 m.", "☒ Owned")),
    ]
    assert reading.pages[0].words[1].italic
    assert rows(reading.tables[0]) == [["Field", "Crop", "Area"], ["Oak", "Rye", "4"]]
    assert hidden(reading) == {("a comment", "pass it"), ("struck through", "Old")}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n", "no text"),
        (random.Random(1).randbytes(4000), "kind of file is not read"),
        (b"{\\rtf1 text", "Rich Text file is truncated"),
        (b"<!DOCTYPE html><html>", "web page holds no text"),
        (b'<?xml version="1.0"?><farm><field>', "XML file is truncated"),
        (b'{"area": 4,\n "crop" "rye"}', "JSON file is truncated or mistyped .*line 2"),
        (b"[InternetShortcut]\r\nURL=https://example.org/plan", "a link to a file"),
        (b"From: a@example.org\nContent-Type: multipart/mixed; boundary=x\n\n--x", "is truncated"),
        (b'{"type": "FeatureCollection", ', "GeoJSON file is truncated"),
        (b"Rar!\x1a\x07", "RAR archive"),
        (compound_file({"EncryptedPackage": b"secret"}), "password-protected"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named(tmp_path, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(tmp_path, content)


TOPICS = ["Land tenure", "Leakage", "Buffer pool", "Monitoring", "Public comment"]
ANSWER = "The answer is given here in full."


@pytest.mark.parametrize("style", ["{topic}", "{topic}:", "1.{number}\t{topic}"])
def test_headings_need_no_marks(tmp_path, style):
    lines = [style.format(topic=topic, number=n) for n, topic in enumerate(TOPICS, 1)]
    reading = read(tmp_path, "".join(f"{line}\n{ANSWER}\n" for line in lines))
    assert [role for role, _ in blocks(reading)] == ["heading", "answer"] * len(TOPICS)


def test_the_name_under_a_letter_is_no_heading(tmp_path):
    reading = read(tmp_path, f"Dear Registry\n\n{ANSWER}\n\nTom Finch\n\n{ANSWER}")
    assert {role for role, _ in blocks(reading)} == {"answer"}


def test_narrow_text_is_joined_into_sentences(tmp_path):
    text = "Crediting runs for ten years, from 1\nOctober 2024 up to and including May\n2034."
    assert blocks(read(tmp_path, text)) == [("answer", " ".join(text.split()))]
