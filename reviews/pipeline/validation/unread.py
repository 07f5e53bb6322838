"""What could not be read is never called missing, and spoils nothing that did not depend on it."""

from collections.abc import Sequence
from dataclasses import replace

from checklists.spec.fields import FieldRole
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import AgreementRule
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.text.patterns import any_case
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import IN_DOUBT, Lack, Outcome
from reviews.pipeline.validation.wording import listed, pages, sentence

# Of a file that will not open, the name is all that there is to go by.
_NAMED_AS_BOUNDARY = any_case(r"\.(?:geojson|km[lz]|gpkg|shp)$|(?:boundar|shapefile)[^/]*$")
_NAMED_AS_TITLE = any_case(
    r"(?<![a-z])(?:titles?|deeds?|lease|tenancy|register|official.copy|land.registry)"
    r"(?![a-z])[^/]*$"
)


def with_gaps(outcomes: list[Outcome], case: Case, unchecked: Sequence[str]) -> list[Outcome]:
    """The outcomes that stand, and "not checked" for the rest. A broken rule stays broken."""
    if unchecked:
        cause = Outcome(Status.NOT_CHECKED, " ".join(map(sentence, dict.fromkeys(unchecked))), 0)
        return [cause, *(outcome for outcome in outcomes if not outcome.lacks)]
    standing, gaps = [], []
    for outcome in outcomes:
        holding = [file for file in case.all_files if _may_hold(file, outcome)]
        gaps += holding
        standing += [] if holding else [_if_searched(outcome, case)]
    if any(field.role is FieldRole.LAND_HOLDER for field in case.fields):
        gaps += [file for file in case.all_files if file.failure and _may_be_a_title(file)]
    if _compares_areas(case):
        gaps += [f for f in case.all_files if f.failure and _NAMED_AS_BOUNDARY.search(f.name)]
    if all(outcome.status is Status.PASS for outcome in outcomes):
        gaps += _unread_plan(case)
    if not gaps:
        return standing
    message = f"This could not be checked, as {listed(map(_gap, gaps))} could not be read."
    return [Outcome(Status.NOT_CHECKED, message, 0), *standing]


def _if_searched(outcome: Outcome, case: Case) -> Outcome:
    """A main document that was taken for another kind was not searched in full."""
    if outcome.status is not Status.FAIL or outcome.lacks is not Lack.WORDS:
        return outcome
    if case.has_main_document:
        return outcome
    message = f"{outcome.message} No main document was recognised; send it, or correct a kind."
    return replace(outcome, status=Status.NEEDS_REVIEW, message=message, confidence=IN_DOUBT)


def _may_be_a_title(file: FileFacts) -> bool:
    return file.kind is DocumentKind.LAND_TITLE or _NAMED_AS_TITLE.search(file.name) is not None


def _compares_areas(case: Case) -> bool:
    stated = {each.value.field for each in case.in_role(FieldRole.LAND_AREA)}
    return any(isinstance(rule, AgreementRule) and rule.field in stated for rule in case.rules)


def _unread_plan(case: Case) -> list[FileFacts]:
    """Where the project's own answer may be, when a pass rests on passing mentions alone."""
    plans = case.of_kind(DocumentKind.PROJECT_PLAN)
    for found in case.evidence:
        in_plan = found.citation and case.file_of(found.citation) in plans
        if found.vouched or (in_plan and (found.primary or found.values)):
            return []
    if plans:
        return [plan for plan in plans if plan.survey.unread_pages]
    return [file for file in case.all_files if file.failure]


def _may_hold(file: FileFacts, outcome: Outcome) -> bool:
    unread = file.survey.unread_pages
    if outcome.lacks is None or file.kind is DocumentKind.FINISHED_REVIEW:
        return False
    if outcome.lacks is Lack.ANSWER:
        # An answer can begin on the page after its heading.
        near = {
            c.page + step
            for c in outcome.citations
            if c.document == file.document
            for step in (0, 1)
        }
        return bool(near.intersection(unread)) if outcome.citations else bool(unread)
    if outcome.lacks is Lack.FILE:
        return bool(file.failure or (unread and file.kind is DocumentKind.OTHER))
    return bool(file.failure or unread)


def _gap(file: FileFacts) -> str:
    return file.name if file.failure else f"{pages(file.survey.unread_pages)} of {file.name}"
