"""One function for each kind of rule."""

import re
from collections.abc import Iterator

from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import (
    AgreementRule,
    BaseRule,
    DateDistanceRule,
    DocumentRule,
    PatternRule,
    RangeRule,
    Rule,
    VersionRule,
)
from reviews.pipeline.evidence import Stance
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.implied_rules import NamedFigure
from reviews.pipeline.parsing.declarations import declared
from reviews.pipeline.validation import tenure
from reviews.pipeline.validation.agreement import check_agreement, days_apart, version_parts
from reviews.pipeline.validation.case import Case, Stated
from reviews.pipeline.validation.outcome import (
    CERTAIN,
    COUNTED,
    IN_DOUBT,
    NOT_FOUND,
    Lack,
    Outcome,
    broken,
)
from reviews.pipeline.validation.wording import listed, sentence, shown


def apply_rule(rule: Rule, case: Case) -> Iterator[Outcome]:
    """Yields nothing only where an agreement that is not required has nothing to compare."""
    match rule:
        case RangeRule():
            yield _range(rule, case)
        case PatternRule():
            yield _pattern(rule, case)
        case VersionRule():
            yield _version(rule, case)
        case DateDistanceRule():
            yield _date_distance(rule, case)
        case DocumentRule():
            yield _document(rule, case)
        case AgreementRule():
            yield from filter(None, _agreement(rule, case))


def not_stated(field: FieldSpec, status: Status, wanted: str = "it should be stated") -> Outcome:
    return Outcome(status, f"No {field.title} was found; {wanted}.", NOT_FOUND, lacks=Lack.WORDS)


def _verdict(rule: BaseRule, stated: list[Stated], wrong: list[Stated], message: str) -> Outcome:
    """A doubtful value breaks no rule for certain."""
    if not wrong:
        return Outcome(Status.PASS, message, stated[0].confidence, [stated[0].citation])
    sure = [s for s in wrong if not s.doubt]
    status, confidence = (
        (broken(rule), sure[0].confidence) if sure else (Status.NEEDS_REVIEW, IN_DOUBT)
    )
    return Outcome(status, message, confidence, [s.citation for s in wrong])


def _range(rule: RangeRule, case: Case) -> Outcome:
    field = case.checklist.field(rule.field)
    stated = [s for s in case.stated(rule.field) if not isinstance(s.value.value, str)]
    limits = _limits(rule, field)
    if not stated:
        return _declaration(rule, case, field) or not_stated(
            field, broken(rule), f"{limits} is required" if limits else "it should be stated"
        )
    wrong = [s for s in stated if not _inside(rule, float(s.value.value))]
    subject = f"The {field.title} is {(wrong or stated)[0].shown(field)}"
    if isinstance(rule, NamedFigure) and (wrong or not limits):
        names = f"names {limits}" if limits else "names a limit"
        message = (
            f"{subject}; the requirement {names} and has no rule, so a person must compare them."
        )
        return Outcome(
            Status.NEEDS_REVIEW, message, IN_DOUBT, [s.citation for s in wrong or stated]
        )
    unsettled = [s for s in stated if not _bound_settles(rule, field, s)]
    if unsettled and all(s in unsettled for s in wrong):
        message = (
            f"The {field.title} is given only as {unsettled[0].shown(field)}; {limits} is required."
        )
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [s.citation for s in unsettled])
    ending = (
        f"; {limits} is required." if wrong else f", and {limits} is required." if limits else "."
    )
    return _verdict(rule, stated, wrong, subject + ending)


def _inside(rule: RangeRule, value: float) -> bool:
    return (rule.minimum is None or value >= rule.minimum) and (
        rule.maximum is None or value <= rule.maximum
    )


def _ceiling(rule: RangeRule, field: FieldSpec) -> float | None:
    return None if field.type is FieldType.PERCENTAGE and rule.maximum == 100 else rule.maximum


def _bound_settles(rule: RangeRule, field: FieldSpec, stated: Stated) -> bool:
    """Whether every figure that 'at least 5%' allows falls on the same side of the rule."""
    value, ceiling = float(stated.value.value), _ceiling(rule, field)
    if stated.vouched or not stated.value.bound:
        return True
    if stated.value.bound == "at least":
        return _inside(rule, value) if ceiling is None else value > ceiling
    return _inside(rule, value) if not rule.minimum else value < rule.minimum


def _limits(rule: RangeRule, field: FieldSpec) -> str:
    floor, ceiling = rule.minimum, _ceiling(rule, field)
    if floor is not None and ceiling is not None:
        low, high = shown(field, floor), shown(field, ceiling)
        return low if floor == ceiling else f"between {low} and {high}"
    if floor is not None:
        return f"at least {shown(field, floor)}"
    return "" if rule.maximum is None else f"at most {shown(field, rule.maximum)}"


def _declaration(rule: RangeRule, case: Case, field: FieldSpec) -> Outcome | None:
    for found in sorted(case.evidence, key=lambda found: (not found.accepted, not found.primary)):
        cited = found.citation if found.stance is Stance.SUPPORTS else None
        if cited and (phrase := declared(cited.quote, rule.unless_declared)):
            message = (
                f"The {field.title} is declared as “{phrase}”, which is accepted in place of a "
                f"figure of {_limits(rule, field) or 'any size'}."
            )
            confidence = CERTAIN if found.accepted else found.confidence
            return Outcome(Status.PASS, message, confidence, [cited])
    return None


def _pattern(rule: PatternRule, case: Case) -> Outcome:
    field, stated = case.checklist.field(rule.field), case.stated(rule.field)
    form = f"the form of {rule.example}" if rule.example else f"the form {rule.pattern}"
    if not stated:
        return not_stated(field, broken(rule), f"one in {form} is wanted")
    wrong = [s for s in stated if not re.fullmatch(rule.pattern, _plain(s.value.value))]
    has = "does not have" if wrong else "has"
    message = f"The {field.title}, {(wrong or stated)[0].shown(field)}, {has} {form}."
    return _verdict(rule, stated, wrong, message)


def _plain(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def _version(rule: VersionRule, case: Case) -> Outcome:
    field, stated = case.checklist.field(rule.field), case.stated(rule.field)
    if not stated:
        return not_stated(field, broken(rule), f"the current one, {rule.current}, is wanted")
    wrong = [
        s for s in stated if version_parts(_plain(s.value.value)) != version_parts(rule.current)
    ]
    ending = f"; the current one is {rule.current}" if wrong else ", which is the current one"
    return _verdict(
        rule, stated, wrong, f"The {field.title} is {(wrong or stated)[0].shown(field)}{ending}."
    )


def _date_distance(rule: DateDistanceRule, case: Case) -> Outcome:
    field, other_field = case.checklist.field(rule.field), case.checklist.field(rule.other_field)
    stated, others = case.stated(rule.field), case.stated(rule.other_field)
    wanted = f"within {rule.maximum_days} days of the {other_field.title}"
    if not stated:
        return not_stated(field, broken(rule), f"one {wanted} is wanted")
    best = stated[0]
    subject = f"The {field.title} is {best.shown(field)}"
    if not others:
        message = f"{subject}; it should be {wanted}, which was not found."
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [best.citation], lacks=Lack.WORDS)
    days, other = days_apart(best, others[0]), others[0]
    cited, confidence = [best.citation, other.citation], min(best.confidence, other.confidence)
    gap = f"{days} day{'s' if days > 1 else ''} from" if days else "the same as"
    message = (
        f"{subject}, {gap} the {other_field.title} ({other.shown(other_field)}); "
        f"at most {rule.maximum_days} days between them are allowed."
    )
    if days <= rule.maximum_days:
        return Outcome(Status.PASS, message, confidence, cited)
    if best.doubt or other.doubt:
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)
    return Outcome(broken(rule), message, confidence, cited)


def _document(rule: DocumentRule, case: Case) -> Outcome:
    wanted = (
        rule.description or f"a document of the kind {listed((k.label for k in rule.any_of), 'or')}"
    )
    held = [file for file in case.of_kind(*rule.any_of) if not _is_title_plan(file)]
    fitting = [file for file in held if file.survey.dated or not rule.dated]
    if held:
        # A file that gave a value is cited by that value, and not by its covering note.
        quoted = {
            found.citation.document for found in case.evidence if found.citation and found.values
        }
        openings = [f.survey.opening for f in fitting or held if f.document not in quoted]
        cited = list(filter(None, openings))
        files = listed(file.name for file in fitting or held)
        if fitting:
            return Outcome(Status.PASS, f"The submission holds {wanted}: {files}.", COUNTED, cited)
        message = f"No year was found in {files}; the checklist asks for {wanted}."
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited, Lack.ANSWER)
    claims = [
        (file, claim.citation)
        for file in reversed(case.files.values())
        for claim in file.survey.claims
        if claim.kind in rule.any_of
    ]
    if claims:
        file, citation = claims[0]
        message = (
            f"The checklist asks for {wanted}; {file.name} (page {citation.page}) refers to such "
            "an attachment, but it is not among the files."
        )
        return Outcome(Status.WARNING, message, COUNTED, [citation], lacks=Lack.FILE)
    message = sentence(f"the checklist asks for {wanted}, and the submission holds none")
    return Outcome(broken(rule), message, COUNTED, lacks=Lack.FILE)


def _is_title_plan(file: FileFacts) -> bool:
    """It shows where a title's land lies, and nothing of how the land was used."""
    return file.kind is DocumentKind.MAP and bool(file.survey.title_numbers)


def _agreement(rule: AgreementRule, case: Case) -> Iterator[Outcome | None]:
    if rule.field == "owner_name" and case.of_kind(DocumentKind.LAND_TITLE):
        yield tenure.check_titles(rule, case)
        yield tenure.check_terms(case)
    elif rule.required and not case.stated(rule.field):
        yield not_stated(
            case.checklist.field(rule.field), broken(rule), "two documents should give it"
        )
    else:
        yield check_agreement(rule, case)
