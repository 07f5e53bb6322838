"""Whether the submission holds a required kind of document, or only says that it does."""

from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import DocumentRule
from reviews.pipeline.evidence import Citation
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import COUNTED, IN_DOUBT, NOT_FOUND, Lack, Outcome, broken
from reviews.pipeline.validation.wording import listed

# A shared plan's map shows every farm. Its titles, outlines and records may be of other farms.
_OF_ONE_FARM = (DocumentKind.LAND_TITLE, DocumentKind.BOUNDARY, DocumentKind.RECORDS)
# Records count back from the baseline survey or from the last harvest, and not from the start.
YEARS_OF_SLACK = 2


def check_document(rule: DocumentRule, case: Case) -> Outcome:
    kinds = listed((kind.label for kind in rule.any_of), "or")
    wanted = rule.description or f"a document of the kind {kinds}"
    held = [file for file in case.of_kind(*rule.any_of) if not _is_title_plan(file)]
    if held:
        names, cited = listed(file.name for file in held), _openings(held, case)
        if all(file.shared and file.kind in _OF_ONE_FARM for file in held):
            message = f"Only the shared plan holds {wanted} ({names}); does it cover this farm?"
            return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited, Lack.ANSWER)
        years = {year for file in held for year in file.survey.years}
        if not years and (rule.dated or rule.years_covered or rule.years_before_start):
            message = f"No year with entries was found in {names}; the checklist asks for {wanted}."
            return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited, Lack.ANSWER)
        if shortfall := _shortfall(rule, years, case):
            message = f"The years in {names} are {listed(map(str, sorted(years)))}; {shortfall}."
            return Outcome(Status.WARNING, message, NOT_FOUND, cited, Lack.FILE)
        return Outcome(Status.PASS, f"The submission holds {wanted}: {names}.", COUNTED, cited)
    for file in case.of_kind(*DocumentKind):
        for claim in file.survey.claims:
            if claim.kind in rule.any_of:
                message = (
                    f"The checklist asks for {wanted}; {file.name} (page {claim.citation.page}) "
                    "refers to such an attachment, but it is not among the files."
                )
                return Outcome(Status.WARNING, message, COUNTED, [claim.citation], Lack.FILE)
    unknown = [file for file in case.of_kind(DocumentKind.OTHER) if not file.survey.is_rulebook]
    if unknown and broken(rule) is Status.FAIL:
        names = listed((file.name for file in unknown), "or")
        message = (
            f"The checklist asks for {wanted}, and no file was recognised as one; is it {names}?"
        )
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, _openings(unknown, case), Lack.FILE)
    message = f"The checklist asks for {wanted}, and the submission holds none."
    return Outcome(broken(rule), message, COUNTED, lacks=Lack.FILE)


def _shortfall(rule: DocumentRule, years: set[int], case: Case) -> str:
    if len(years) < rule.years_covered:
        return f"{rule.years_covered} years are wanted"
    start = next((plan.survey.start_year for plan in case.plans if plan.survey.start_year), None)
    if start:
        near = range(start - rule.years_covered - YEARS_OF_SLACK, start + YEARS_OF_SLACK)
        if len(years.intersection(near)) < rule.years_covered:
            return f"the {rule.years_covered} years up to the start in {start} are wanted"
    if start and rule.years_before_start and min(years) > start - rule.years_before_start:
        earliest = start - rule.years_before_start
        return f"the project starts in {start}, so {earliest} or earlier is wanted"
    return ""


def _openings(files: list[FileFacts], case: Case) -> list[Citation]:
    """A file that gave a value is cited by that value, and not by its covering note."""
    quoted = {found.citation.document for found in case.evidence if found.citation and found.values}
    return [f.survey.opening for f in files if f.survey.opening and f.document not in quoted]


def _is_title_plan(file: FileFacts) -> bool:
    """It shows where a title's land lies, and nothing of how the land was used."""
    return file.kind is DocumentKind.MAP and bool(file.survey.title_numbers)
