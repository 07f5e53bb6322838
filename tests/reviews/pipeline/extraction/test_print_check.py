"""The check of a text layer's values against the print."""

from dataclasses import replace

import pytest
from reportlab.pdfgen.canvas import Canvas

from documents.reading import pixels
from documents.reading.model import Box, Form, UnreadableFile
from documents.reading.reader import read_file
from tests.reviews.pipeline.drafting import Memo, checklist_of, document, evidence_in, finding_for

BUFFER = checklist_of({"kind": "range", "field": "buffer_pool_percentage", "minimum": 20})


@pytest.fixture
def printing(monkeypatch):
    """Makes the page of a plan show other words than its text layer has. Counts the OCR runs."""
    runs = []

    def plan(text, shown, confidence=0.95, again=None):
        source = document(text, form=Form.PRINT)
        words = {word.box: word.text for word in source.reading.pages[0].words}

        def read_print(path, places):
            runs.append(places)
            if shown is None:
                raise UnreadableFile("The page cannot be drawn.")
            return [pixels.Printed(shown.get(words[b], words[b]), confidence) for _, b in places]

        def read_print_again(path, places):
            seen = shown if again is None else again
            phrases = (
                [w for b, w in words.items() if Box.around([b, box]) == box] for _, box in places
            )
            return [pixels.Printed(" ".join(seen.get(w, w) for w in p), 0.9) for p in phrases]

        monkeypatch.setattr(pixels, "read_print", read_print)
        monkeypatch.setattr(pixels, "read_print_again", read_print_again)
        return source

    plan.runs = runs
    return plan


def test_the_print_wins_and_the_finding_says_so(printing):
    finding = finding_for(BUFFER, printing("The buffer is [[20%]] of credits.", {"20%": "15%"}))
    assert finding.status == "fail"
    assert "prints “15%” where the file's text layer has “20%”" in finding.message
    cited = finding.citations[0]
    assert (cited.quote, cited.ocr) == ("The buffer is 15% of credits.", True)


@pytest.mark.parametrize(
    ("field", "text", "shown", "expected"),
    [
        (
            "crediting_period_years",
            "Crediting period: [[15/01/2022 to 14/01/2032]]",
            {"14/01/2032": "14/01/2029"},
            7,
        ),
        ("crediting_period_years", "The crediting period is [[ten years]].", {"ten": "six"}, 6),
        ("owner_name", "The land is owned by [[Ada Finch]]", {"Finch": "Marsh"}, "Ada Marsh"),
    ],
)
def test_any_type_of_value_is_checked(printing, field, text, shown, expected):
    (found,) = evidence_in(printing(text, shown), checklist_of(fields=[field]))
    assert found.values[0].value == expected


@pytest.mark.parametrize(
    ("seen", "confidence"), [("2O%", 0.95), ("20", 0.95), ("28%", 0.3), ("", 0.95)]
)
def test_a_slip_of_the_ocr_changes_nothing(printing, seen, confidence):
    finding = finding_for(BUFFER, printing("The buffer is [[20%]]", {"20%": seen}, confidence))
    assert (finding.status, "print" in finding.message) == ("pass", False)


@pytest.mark.parametrize(("seen", "confidence"), [("TBC", 0.95), ("15%", 0.7)])
def test_print_that_is_no_value_or_is_unsure_goes_to_a_person(printing, seen, confidence):
    finding = finding_for(BUFFER, printing("The buffer is [[20%]]", {"20%": seen}, confidence))
    assert finding.status == "needs_review"
    assert f"seems to print “{seen}”" in finding.message


@pytest.mark.parametrize(("again", "status"), [({}, "pass"), ({"20%": "21%"}, "needs_review")])
def test_one_reading_alone_never_overrules_the_text_layer(printing, again, status):
    finding = finding_for(BUFFER, printing("The buffer is [[20%]]", {"20%": "29%"}, again=again))
    assert (finding.status, finding.citations[0].quote) == (status, "The buffer is 20%")


def test_the_mark_of_a_footnote_is_no_part_of_a_value(printing):
    plan = printing("The crediting period is [[30 years4]]", {"years4": "years*"})
    (found,) = evidence_in(plan, checklist_of(fields=["crediting_period_years"]))
    assert (found.values[0].value, found.values[0].doubt) == (30, "")


def test_a_check_that_could_not_run_is_reported(printing):
    assert (
        "not checked against the print"
        in finding_for(BUFFER, printing("The buffer is [[20%]]", None)).message
    )


def test_a_documents_print_is_read_in_one_run_and_only_once(printing):
    source, memo = (
        printing("The buffer is [[20%]]. The crediting period is [[10 years]].", {}),
        Memo(),
    )
    checklist = checklist_of(fields=["buffer_pool_percentage", "crediting_period_years"])
    assert evidence_in(source, checklist, memo) == evidence_in(source, checklist, memo)
    assert len(printing.runs) == 1


def test_real_pixels_overrule_a_text_layer(tmp_path):
    path = tmp_path / "plan"
    canvas = Canvas(str(path))
    canvas.drawString(72, 700, "The project will contribute 15% of its credits to the buffer pool.")
    canvas.save()
    reading = read_file(path)
    (page,) = reading.pages
    words = [word._replace(text=word.text.replace("15", "20")) for word in page.words]
    reading = replace(reading, pages=[replace(page, words=words)])
    plan = replace(document("[[20%]]"), reading=reading, path=path)
    (found,) = evidence_in(plan, BUFFER)
    assert (found.values[0].value, found.citation.ocr) == (15, True)
