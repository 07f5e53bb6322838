"""Which monitoring period a value or an answer belongs to."""

import re
from collections.abc import Sequence

from checklists.spec.kinds import DocumentKind
from reviews.pipeline.calculations.periods import REPORTS, clues_of
from reviews.pipeline.evidence import Citation, Evidence, Stance, Value
from reviews.pipeline.findings import FileFacts

_YEAR_ALONE = re.compile(r"(?<![\w/.,-])(?:19|20)\d\d(?![\w/-]|[.,]\d)")


def periods_back(
    value: Value, citation: Citation, file: FileFacts, files: Sequence[FileFacts]
) -> int | None:
    """As its file's, unless it stands in a table's row or column for another year."""
    period, spans = file.period, clues_of(file).year_spans
    if period is None or period.year is None:
        return file.periods_back
    words = set(value.words or citation.words)
    years = {s.year for s in spans if s.page == citation.page and not words.isdisjoint(s.words)}
    reported = {each.period.year: each.period.back for each in files if each.period}
    if not years and not isinstance(value.value, str):
        # A sentence that names an earlier period's year, and no other, looks back at it.
        named = {int(year) for year in _YEAR_ALONE.findall(citation.quote)}
        is_earlier = len(named) == 1 and named <= reported.keys() and max(named) < period.year
        years = named if is_earlier else years
    if len(years) != 1 or period.year in years:
        return period.back
    [year] = years
    if year in reported:
        return reported[year]
    # The report of that year was not sent, so the table's own rows count the periods.
    if year > period.year or year > min(filter(None, reported)):
        return None
    between = {span.year for span in spans if year <= span.year < period.year}
    return period.back + len(between | {y for y in reported if y and y < period.year})


def for_this_period(evidence: Sequence[Evidence], files: Sequence[FileFacts]) -> list[Evidence]:
    """This period's report leads. The plan and earlier periods answer nothing for it."""
    by_document = {file.document: file for file in files}

    def file_of(record: Evidence) -> FileFacts | None:
        return by_document.get(record.citation.document) if record.citation else None

    def in_report(record: Evidence) -> bool:
        file = file_of(record)
        return file is not None and file.kind in REPORTS and file.periods_back == 0

    report_answers = any(record.primary and in_report(record) for record in evidence)

    def placed(record: Evidence) -> Evidence:
        file = file_of(record)
        if file is None or record.accepted or in_report(record):
            return record
        if file.period and file.period.back:
            reason = f"It is of an earlier period: {file.period.label}."
        elif file.kind == DocumentKind.PROJECT_PLAN:
            reason = "The plan says what was intended, and not what was done in this period."
        else:
            return record.model_copy(update={"primary": record.primary and not report_answers})
        return record.model_copy(
            update={"stance": Stance.CONTEXT, "primary": False, "reason": reason}
        )

    return [placed(record) for record in sorted(evidence, key=lambda record: not in_report(record))]
