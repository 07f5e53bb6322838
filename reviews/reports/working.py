"""An issuance's claim, and the working of each calculation, as lines and tables."""

from reviews.reports.blocks import Cell, Line, Section, Style, Table, lines
from reviews.reports.records import Report, Working
from reviews.waterfall import Bar, waterfall_of

_CHART_LETTERS = 48
_VERDICTS = {True: "Holds:", False: "Does not hold:", None: "Not worked out:"}


def claim_section(report: Report) -> Section:
    """The chart is drawn in letters, so that it is the same in every format."""
    rows = [
        [[Line(bar.label[:1].upper() + bar.label[1:])], [Line(bar.shown)], [_drawn(bar)]]
        for bar in waterfall_of(report.claim)
    ]
    unit = report.claim.gain.unit if report.claim and report.claim.gain else ""
    return Section(
        "The claim", table=Table([26, 14, 60], ["Step", unit or "Amount", "Chart"], rows)
    )


def _drawn(bar: Bar) -> Line:
    start, end = (round(at * _CHART_LETTERS / 100) for at in (bar.start, bar.start + bar.width))
    filled = ("█" if bar.amount > 0 else "▒") * max(end - start, bar.amount != 0)
    return Line(("·" * start + filled).ljust(_CHART_LETTERS, "·"), Style.BAR)


def working_lines(working: Working) -> Cell:
    subject = f" ({working.subject})" if working.subject else ""
    found = [Line(working.formula + subject, Style.MACHINE, _VERDICTS[working.holds])]
    found += [Line(each, Style.BULLET) for each in (*working.inputs, *working.rows)]
    outcome = working.result and (
        f"Result {working.result}; stated {working.stated}; difference {working.difference}."
    )
    return found + lines(Line(outcome, Style.MACHINE), Line(working.note, Style.NOTE))
