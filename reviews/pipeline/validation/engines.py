"""Where two engines read the same documents and disagree, a person decides."""

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.findings import Status
from reviews.pipeline.validation.agreement import same_value
from reviews.pipeline.validation.case import Case, Stated
from reviews.pipeline.validation.checks import check_words
from reviews.pipeline.validation.outcome import IN_DOUBT, Lack, Outcome, worst_first

LOCAL, CLAUDE = "local", "claude"


def disagreement(case: Case) -> Outcome | None:
    """On a deciding value, or on a pass. A reviewer's word has already settled either."""
    methods = {found.method for found in case.evidence if found.citation}
    if not methods >= {LOCAL, CLAUDE} or any(found.vouched for found in case.evidence):
        return None
    local, claude = case.only(LOCAL), case.only(CLAUDE)
    on_values = (_on_value(field, local, claude) for field in case.fields)
    return next(filter(None, on_values), None) or _on_pass(local, claude)


def _on_value(field: FieldSpec, local: Case, claude: Case) -> Outcome | None:
    if field.type is FieldType.TEXT:
        return None  # Two readers put the same fact in different words.
    theirs = _by_document(claude.stated(field.name))
    for document, ours in _by_document(local.stated(field.name)).items():
        pairs = [(one, other) for one in ours for other in theirs.get(document, [])]
        if pairs and not any(same_value(field, a.value.value, b.value.value) for a, b in pairs):
            one, other = pairs[0]
            message = (
                f"The {field.title} was read as {one.shown(field)} by the local engine "
                f"({one.place}) and as {other.shown(field)} by Claude ({other.place}); a person "
                "must say which is right."
            )
            return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [one.citation, other.citation])
    return None


def _by_document(stated: list[Stated]) -> dict[str, list[Stated]]:
    grouped: dict[str, list[Stated]] = {}
    for each in stated:
        grouped.setdefault(each.citation.document, []).append(each)
    return grouped


def _on_pass(local: Case, claude: Case) -> Outcome | None:
    one, other = _opinion(local), _opinion(claude)
    if not one or not other or (one.status is Status.PASS) == (other.status is Status.PASS):
        return None
    message = f"The two engines disagree. Local engine: {one.message} Claude: {other.message}"
    cited = [citation for outcome in worst_first([one, other]) for citation in outcome.citations]
    return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)


def _opinion(view: Case) -> Outcome | None:
    """An engine has no opinion on what it did not find."""
    outcomes = worst_first(
        o for o in check_words(view) if o.citations and o.lacks is not Lack.WORDS
    )
    return outcomes[0] if outcomes else None
