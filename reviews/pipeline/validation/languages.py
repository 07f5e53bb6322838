"""What is written in a language that Assay does not support neither passes nor fails."""

from collections.abc import Sequence

from reviews.pipeline.findings import FileFacts, Status, SubmissionCheck
from reviews.pipeline.text.language import is_supported, language_name
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import CERTAIN, IN_DOUBT, Outcome
from reviews.pipeline.validation.wording import listed


def with_languages(outcomes: list[Outcome], case: Case) -> list[Outcome]:
    foreign = _foreign(list(case.files.values()))
    standing, doubted = [], []
    for outcome in outcomes:
        cited = {citation.document for citation in outcome.citations}
        behind = [file for file in foreign if outcome.lacks or file.document in cited]
        if behind and outcome.confidence < CERTAIN and outcome.status is not Status.NOT_CHECKED:
            message = f"{_named(behind)}, so a person must read it."
            doubted.append(Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, outcome.citations))
        else:
            standing.append(outcome)
    return doubted + standing


def check_languages(files: Sequence[FileFacts]) -> list[SubmissionCheck]:
    if not (foreign := _foreign(files)):
        return []
    return [SubmissionCheck(name="language", status=Status.WARNING, message=f"{_named(foreign)}.")]


def _foreign(files: Sequence[FileFacts]) -> list[FileFacts]:
    return [f for f in files if not (is_supported(f.survey.language) or f.survey.read_by_model)]


def _named(files: Sequence[FileFacts]) -> str:
    each = (f"{file.name} is in {language_name(file.survey.language)}" for file in files)
    return f"{listed(each)}, which Assay does not support"
