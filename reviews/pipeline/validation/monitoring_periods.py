"""Whether the period that is claimed has been reported, and follows the one before."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from checklists.spec.fields import FieldRole
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import PeriodRule
from reviews.pipeline.calculations.periods import REPORTS, has_periods, unreported_periods
from reviews.pipeline.calculations.records import ApprovedPeriod
from reviews.pipeline.findings import FileFacts, Status, SubmissionCheck
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import COUNTED, IN_DOUBT, Lack, Outcome, broken
from reviews.pipeline.validation.wording import listed, shown


def check_period(rule: PeriodRule, case: Case) -> Iterator[Outcome]:
    if not case.has_periods:
        message = "Periods are told apart only in an issuance, and this checklist is not for one."
        yield Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT)
        return
    reports = [f for f in case.of_kind(DocumentKind.MONITORING_REPORT) if f.periods_back == 0]
    if not reports:
        message = "No file was recognised as the monitoring report of the period that is claimed."
        yield Outcome(broken(rule), message, COUNTED, lacks=Lack.FILE)
        return
    cited = [opening] if (opening := reports[0].survey.opening) else []
    problems = list(unreported_periods(case.all_files, case.approved))
    for message in problems:
        yield Outcome(broken(rule), message, COUNTED, cited)
    if not problems:
        yield _by_dates(rule, case) or _by_years(reports[0], case)


def _by_dates(rule: PeriodRule, case: Case) -> Outcome | None:
    roles = {field.role: field for field in case.fields}
    start, end = roles.get(FieldRole.PERIOD_START), roles.get(FieldRole.PERIOD_END)
    if not start or not end or not (starts := case.stated(start.name)):
        return None
    first, cited = date.fromisoformat(str(starts[0].value.value)), [starts[0].citation]
    begins = f"The period starts on {starts[0].shown(start)}"
    if (ends := case.stated(end.name)) and str(ends[0].value.value) < first.isoformat():
        message = f"{begins}, which is after its end, {ends[0].shown(end)}."
        return Outcome(broken(rule), message, COUNTED, [*cited, ends[0].citation])
    earlier = case.stated(end.name, 1)
    last = case.approved_value(end, 1) or (earlier[0].value.value if earlier else None)
    if last is None:
        return None
    days = (first - date.fromisoformat(str(last))).days - 1
    both = f"{begins}, and the one before ended on {shown(end, last)}"
    if not days:
        return Outcome(Status.PASS, f"{both}.", COUNTED, cited)
    span = f"{abs(days)} day{'s' if abs(days) > 1 else ''}"
    cited += [each.citation for each in earlier[:1]]
    if days > 0:
        return Outcome(Status.WARNING, f"{both}, which leaves a gap of {span}.", COUNTED, cited)
    return Outcome(broken(rule), f"{both}, so they overlap by {span}.", COUNTED, cited)


def _by_years(report: FileFacts, case: Case) -> Outcome:
    period = report.period
    assert period  # It is of this one.
    cited = [opening] if (opening := report.survey.opening) else []
    before = case.approved or next((f.period for f in case.all_files if f.periods_back == 1), None)
    said = f"The period claimed is {period.label}"
    if not before or not before.year or not period.year:
        return Outcome(Status.PASS, f"{report.name} reports on {period.label}.", COUNTED)
    if period.year - before.year > 1:
        message = f"{said}, and the one before is {before.label}, which leaves a gap."
        return Outcome(Status.WARNING, message, COUNTED, cited)
    # Two periods can end in one year. Only their dates can show that they do not overlap.
    same_year = period.year == before.year and period.label == before.label
    if case.approved and (same_year or period.year < before.year):
        message = f"{said}, and {before.label} has been approved already, so they overlap."
        return Outcome(Status.WARNING, message, COUNTED, cited)
    return Outcome(Status.PASS, f"{said}, which follows {before.label}.", COUNTED)


def check_periods(files: Sequence[FileFacts], approved: ApprovedPeriod | None) -> SubmissionCheck:
    """For the submission as a whole: how its files were sorted into periods."""
    problems = list(unreported_periods(files, approved))
    if untold := [file.name for file in files if has_periods(file) and not file.period]:
        problems.append(f"The period of {listed(untold)} could not be told.")
    by_period: dict[tuple[int, str], list[FileFacts]] = defaultdict(list)
    for file in files:
        if file.period:
            by_period[file.period.back, file.period.label].append(file)
    sorted_as = "; ".join(
        f"{label}{'' if back else ', which is claimed'}: {len(held)} file{'s' * (len(held) > 1)}"
        for (back, label), held in sorted(by_period.items())
    )
    reports = [file for file in files if file.kind in REPORTS and file.period]
    return SubmissionCheck(
        name="periods",
        status=Status.WARNING if problems else Status.PASS,
        message=" ".join([*problems, f"By period, the files are of {sorted_as or 'none'}."]),
        citations=[report.survey.opening for report in reports if report.survey.opening],
    )
