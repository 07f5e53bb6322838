import io

import docx
import pytest

from checklists.errors import ChecklistError
from checklists.files import read_checklist


def word_file(*tables):
    document = docx.Document()
    for rows in tables:
        document.add_paragraph("Part of the form")
        table = document.add_table(len(rows), max(map(len, rows)))
        for cells, texts in zip(table.rows, rows, strict=True):
            if len(texts) == 1:
                cells.cells[0].merge(cells.cells[-1])
            for cell, text in zip(cells.cells, texts, strict=False):
                cell.text = text
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def test_a_registrys_form_is_read_without_its_columns_for_the_reviewer():
    content = word_file(
        [["Project name", "To be filled in"], ["Reviewer", "To be filled in"]],
        [
            ["Woodland checks"],
            ["Category", "Requirement", "Accepted evidence", "Approved"],
            ["Fencing", "Deer are kept out.\nSource: Code, 4.1", "A photograph", "Yes"],
            ["", "Gates are shut.", "", "No"],
        ],
        [["Ref", "Requirements"], ["Planting"], ["P1", "Trees are native."]],
    )

    read = read_checklist(content, file_name="Woodland form.docx").requirements

    assert [(r.requirement_id, r.category, r.requirement_text, r.source) for r in read] == [
        ("REQ-001", "Fencing", "Deer are kept out.", "Code, 4.1"),
        ("REQ-002", "Fencing", "Gates are shut.", ""),
        ("P1", "Planting", "Trees are native.", ""),
    ]
    assert read[0].accepted_evidence == "A photograph"


def test_a_word_file_without_such_a_table_is_refused_as_that():
    with pytest.raises(ChecklistError, match="no table with a column headed “Requirement”"):
        read_checklist(word_file([["Name", "Role"], ["Ann", "Chair"]]), file_name="minutes.docx")
