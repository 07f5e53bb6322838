import json
from dataclasses import asdict
from pathlib import Path

import typst

from reviews.reports.content import Report
from reviews.reports.layout import layout_of

_TEMPLATE = Path(__file__).with_name("report.typ")


def render(report: Report) -> bytes:
    layout = json.dumps(asdict(layout_of(report)))
    return typst.compile(_TEMPLATE, sys_inputs={"layout": layout})
