"""Which of two files is the later edition, told from their covers."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checklists.spec.kinds import DocumentKind
from documents.reading.formats import markdown
from documents.reading.layout import lay_out
from reviews.pipeline.current_edition import Received, editions_in
from reviews.pipeline.differences import changes_between
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.survey import survey
from tests import factories as make

BODY = make.plan().decode().partition("\n")[2]
NOW = datetime(2026, 1, 1, tzinfo=UTC)


def history(*rows, header="Revision | Date | Change"):
    return "\n".join([f"| {header} |", "|---|---|---|", *(f"| {row} | Edited |" for row in rows)])


def received(name, cover, kind=DocumentKind.PROJECT_PLAN, round=1, body=BODY):
    reading = markdown.read(f"# Project Plan\n\n{cover}\n\n{body}")
    lay_out(reading)
    facts = FileFacts(document=name, name=name, kind=kind, survey=survey(name, reading))
    return Received(facts, round, NOW)


def used(*files):
    return [[each.name for each in found.members if each.used] for found in editions_in(files)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Version: 1.9", "Version: 1.10 (final)"),
        ("Versión 2", "Versión 3"),
        ("Verze dokumentu: 1", "Verze dokumentu: 2"),
        ("Document version no. 1", "Document version no. 2"),
        ("Plan v1", "Plan v1.1"),
        ("Rev A", "Rev B"),
        ("Version 4\n\nDate: 28/03/2025", "Version 4\n\nDate: 13/04/2025"),
        ("Last updated 9 May 2024", "Last updated 2 June 2024"),
        ("December 2024", "3 January 2025"),
        ("Soil Methodology version 2\n\nVersion 1", "Soil Methodology version 1\n\nVersion 2"),
        (history("1 | 3 May 2024"), history("2 | 3 May 2024", "1 | 3 May 2024")),
    ],
)
def test_the_later_edition_is_told_from_its_cover(old, new):
    assert used(received("new", new), received("old", old)) == [["new"]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Version 1\n\n9 June 2025", "Version 2\n\n9 May 2025"),
        ("Date: 03/04/2025", "Date: 04/03/2025"),
        ("Methodology version 1.1", "Methodology version 1.2"),
        ("Project start date: 1 May 2022", "Project start date: 1 May 2023"),
        ("We first sampled on 3 May 2024.", "We first sampled on 3 May 2025."),
        ("Version 2", ""),
        tuple(history(f"Soil | {n}", header="Standard | Version | Note") for n in (1, 2)),
    ],
)
def test_other_figures_and_signs_that_disagree_settle_nothing(one, other):
    assert used(received("one", one), received("other", other)) == [["one", "other"]]


def test_an_earlier_version_that_was_sent_later_is_a_question():
    files = received("one", "Version 2"), received("other", "Version 1", round=2)
    assert used(*files) == [["one", "other"]]


def test_other_documents_are_no_editions():
    def report(name, cover):
        return received(name, cover, DocumentKind.MONITORING_REPORT)

    assert used(report("old", "2023\n\nVersion 1"), report("new", "2023\n\nVersion 2")) == [["new"]]
    assert not used(report("one", "2023\n\nVersion 1"), report("next", "2024\n\nVersion 2"))
    assert not used(report("one", "9 May 2025"), report("next", "9 June 2025"))
    assert not used(
        received("plan", "Version 1"), received("note", "Version 2", body="An addendum.")
    )
    assert not used(*(received(f"{n}", f"Version {n}\n\nProject ID: C06-{n}00") for n in (1, 2)))


PARAGRAPHS = st.lists(
    st.lists(st.sampled_from("abcd"), min_size=1, max_size=4).map(" ".join), max_size=3
)


@settings(max_examples=60)
@given(old=PARAGRAPHS, new=PARAGRAPHS)
def test_the_marked_words_give_back_both_editions(old, new):
    changes = changes_between(*(markdown.read("\n\n".join(each)) for each in (old, new)))
    pieces = [piece for change in changes for piece in change.pieces]
    for paragraphs, other in ((old, "added"), (new, "removed")):
        shown = " ".join(text.strip() for kind, text in pieces if kind != other).replace("\n", " ")
        assert shown == " ".join(paragraphs) if changes else " ".join(old) == " ".join(new)
