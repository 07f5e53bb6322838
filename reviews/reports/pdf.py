import json
from dataclasses import asdict
from pathlib import Path

import typst

from reviews.reports.layout import layout_of
from reviews.reports.records import Report

_TEMPLATE = Path(__file__).with_name("report.typ")


def render(report: Report, logo: bytes = b"") -> bytes:
    """`logo` is a PNG. Typst takes only text as input, so it goes as a list of numbers."""
    inputs = {"layout": json.dumps(asdict(layout_of(report))), "logo": json.dumps(list(logo))}
    return typst.compile(_TEMPLATE, sys_inputs=inputs)
