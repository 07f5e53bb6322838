"""Findings from invented sheets and typed values, with no engine in between."""

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.kinds import DocumentKind
from checklists.spec.problems import checklist_problems
from documents.reading.detect import Format
from documents.reading.formats.sheets.grid import Sheet, SheetCell, reading_of
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.calculations.measuring import measure
from reviews.pipeline.calculations.periods import with_periods
from reviews.pipeline.evidence import Citation, Value
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.validation import validate

FIELDS = [
    *({"name": name, "type": "number"} for name in ("total", "gain", "loss", "trees")),
    {"name": "earlier_total", "type": "number", "previous_of": "total"},
    {"name": "height", "type": "number", "unit": "m"},
    {"name": "planted", "type": "date"},
    {"name": "surveyed", "type": "date"},
]


def no_meaning(texts, queries):
    return [0] * len(texts)


def checklist(*rules, fields=(), kind="registration"):
    requirement = {
        "requirement_id": "SUM",
        "requirement_text": "It adds up.",
        "validation_type": "cross_document",
        "fields": list(fields),
        "rules": list(rules),
    }
    spec = ChecklistSpec(
        methodology_id="sums",
        methodology_name="Sums",
        review_kind=kind,
        field_definitions=FIELDS,
        requirements=[requirement],
    )
    assert list(checklist_problems(spec)) == []
    return spec


def workbook(*sheets):
    """Each sheet is rows on lines of their own, with bars between the cells."""
    return reading_of(
        Format.XLSX,
        [
            Sheet(
                f"Sheet{number}",
                [
                    SheetCell(row, column, text.strip(), bold=row == 1)
                    for row, line in enumerate(sheet.strip("\n").splitlines(), 1)
                    for column, text in enumerate(line.split("|"), 1)
                ],
            )
            for number, sheet in enumerate(sheets, 1)
        ],
    )


def files_of(spec, readings, closeness=no_meaning):
    """A file is a report where its name says so."""
    files = [
        FileFacts(
            document=name.rpartition("/")[2],
            name=name,
            kind=DocumentKind.MONITORING_REPORT if "report" in name else DocumentKind.RECORDS,
            measurements=measure(name.rpartition("/")[2], reading, spec, closeness),
        )
        for name, reading in readings.items()
    ]
    return with_periods(files) if spec.review_kind == "issuance" else files


def stated(spec, field, value, document="report", words=(0,), **more):
    return evidence_for(
        spec.requirements[0],
        status="found",
        confidence=0.9,
        method="local",
        citation=Citation(
            document=document, page=1, words=words, boxes=[], quote=f"{field} {value}"
        ),
        values=[Value(field=field, value=value, raw=str(value), **more)],
    )


def judged(rule, readings=(), closeness=no_meaning, **values):
    spec = checklist(rule, fields=values)
    evidence = [stated(spec, name, value) for name, value in values.items() if value is not None]
    files = files_of(spec, {"report": workbook("Report"), **dict(readings)}, closeness)
    return validate(spec.requirements[0], spec, evidence, files)
