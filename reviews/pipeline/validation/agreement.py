"""Whether the values given for one field agree, within a document and across documents."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

from checklists.languages import fold
from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import AgreementRule
from reviews.pipeline.findings import Status
from reviews.pipeline.packs.carbon.project_ids import ProjectId
from reviews.pipeline.validation import names
from reviews.pipeline.validation.boundaries import measured_together
from reviews.pipeline.validation.case import Case, Stated
from reviews.pipeline.validation.copies import independent
from reviews.pipeline.validation.names import Likeness
from reviews.pipeline.validation.outcome import COUNTED, IN_DOUBT, Lack, Outcome, broken
from reviews.pipeline.validation.wording import listed

ROUNDING = 0.005  # 588.9 and 589 are one figure.
SAME_OUTLINE = 0.0005  # What a change of format or projection does to an area.
# A farm has a boundary file, or a lease, for each of its parcels.
_PARCELS = (DocumentKind.BOUNDARY, DocumentKind.LAND_TITLE)
_BREAK = re.compile(r"(?<=\d)(?![.,]\d{3}\b) ?[^\w\s] ?(?=\d)")  # Not that of thousands.


def same_value(field: FieldSpec, one: float | str, other: float | str) -> bool:
    if not isinstance(one, str) and not isinstance(other, str):
        return math.isclose(one, other, rel_tol=ROUNDING)
    first, second = str(one), str(other)
    if field.type is FieldType.NAME:
        return (
            first.casefold() == second.casefold() or names.compare(first, second) is Likeness.SAME
        )
    if field.type is FieldType.VERSION:
        return version_parts(first) == version_parts(second)
    if field.role is FieldRole.PROJECT_ID:
        return not ProjectId.of(first).conflicts_with(ProjectId.of(second))
    if _letters(first) != _letters(second):
        return False
    fewer, more = sorted((_breaks(first), _breaks(second)), key=len)
    # A code is often written without its marks, but 1.5 kW is not 15 kW.
    return fewer <= more if field.type is FieldType.IDENTIFIER else fewer == more


def _letters(text: str) -> str:
    return re.sub(r"\W", "", fold(text.casefold()))


def _breaks(text: str) -> set[int]:
    """Where marks part its digits: parcel 12/34 is not parcel 123/4."""
    return {len(_letters(text[: mark.start()])) for mark in _BREAK.finditer(text)}


def version_parts(version: str) -> list[int]:
    parts = [int(part) for part in re.findall(r"\d+", version)]
    while parts and not parts[-1]:
        parts.pop()
    return parts


def days_apart(one: Stated, other: Stated) -> int:
    first, second = (date.fromisoformat(str(stated.value.value)) for stated in (one, other))
    return abs((first - second).days)


def check_agreement(rule: AgreementRule, case: Case, *, loosely: bool = False) -> Outcome | None:
    """`loosely` takes a bound or a range that holds every exact figure for no second value."""
    field = case.checklist.field(rule.field)
    stated = _comparable(field, case.stated(rule.field))
    if loosely and (exact := [s for s in stated if s.is_exact]):
        stated = [s for s in stated if s.is_exact or not all(_overlap(s, e) for e in exact)]
    if not stated:
        return None
    best = stated[0]
    differing = [other for other in stated if not _agrees(rule, field, other, stated)]
    apart = [other for other in differing if not _within_tolerance(rule, field, best, other)]
    if apart:
        return _disagreement(rule, field, stated, apart)
    # One author has no reason to give two figures, though two surveys of a field will differ.
    slips = [s for s in differing if s.file is best.file and field.type is not FieldType.AREA]
    if slips:
        both = _with_places(field, [best, *slips])
        message = f"The {field.title} is given as {both}; one value is wanted."
        return Outcome(
            Status.WARNING, message, best.confidence, [s.citation for s in [best, *slips]]
        )
    sources = independent(other.file for other in stated)
    cited = [other.citation for other in stated]
    reserved = [s for s in stated[1:] if s.value.reservation and not s.vouched]
    firm = independent(s.file for s in stated if s not in reserved)
    if rule.required and len(sources) > len(firm) == 1:
        message = (
            f"The {field.title} is given as {best.shown(field)} ({best.place}), and again in "
            f"{reserved[-1].place}, but there {reserved[-1].value.reservation}."
        )
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)
    if len(sources) > 1:
        shown = _with_places(field, [best, *differing]) if differing else best.shown(field)
        where = (
            f" within {_tolerance(rule, field) or 'its tolerance'}"
            if differing
            else f" in {len(sources)} documents"
        )
        return Outcome(
            Status.PASS, f"The {field.title} agrees{where}: {shown}.", best.confidence, cited
        )
    if rule.required:
        given = (
            listed(other.shown(field) for other in stated)
            if field.type is FieldType.NAME
            else best.shown(field)
        )
        message = (
            f"The {field.title} is given as {given} ({best.place}), but nothing corroborates it; "
            "a second, independent document is wanted."
        )
        return Outcome(
            Status.WARNING, message, min(best.confidence, COUNTED), cited, lacks=Lack.FILE
        )
    return None


def _comparable(field: FieldSpec, stated: list[Stated]) -> list[Stated]:
    if field.type is not FieldType.AREA:
        return stated
    if not all(s.file.shared for s in stated):
        stated = [s for s in stated if not s.file.shared]  # A shared plan gives all farms' total.
    parcels = ([s for s in stated if s.file.kind is kind] for kind in _PARCELS)
    measured = [measured_together(of_kind) or _together(of_kind) for of_kind in parcels if of_kind]
    # Two areas in one sentence are of two things, such as gross and net. One of them must agree.
    wholes = (s for s in stated if s.file.kind not in _PARCELS)
    by_sentence = [list(group) for _, group in groupby(wholes, key=lambda s: s.citation)]
    if not measured:
        return [areas[0] for areas in by_sentence]
    size = float(measured[0].value.value)
    nearest = [min(areas, key=lambda s: abs(float(s.value.value) - size)) for areas in by_sentence]
    return nearest + measured


def _together(stated: Sequence[Stated]) -> Stated:
    """The sum of the files' areas. The same outline in two formats is one parcel."""
    parcels: list[Stated] = []
    for parcel in stated:
        if not any(
            parcel.file is other.file
            or math.isclose(
                float(parcel.value.value), float(other.value.value), rel_tol=SAME_OUTLINE
            )
            for other in parcels
        ):
            parcels.append(parcel)
    first = parcels[0]
    if len(parcels) == 1:
        return first
    total = first.value.model_copy(update={"value": sum(float(s.value.value) for s in parcels)})
    name = f"{listed(s.file.name for s in parcels)} together"
    return replace(first, value=total, file=first.file.model_copy(update={"name": name}))


def _agrees(
    rule: AgreementRule, field: FieldSpec, stated: Stated, everything: Sequence[Stated]
) -> bool:
    best = everything[0]
    one, other = best.value.value, stated.value.value
    if not isinstance(one, str) and not isinstance(other, str):
        is_strict = rule.tolerance_percent < 100 * ROUNDING
        return all(
            a == b or (_rounded_alike(a, b) if is_strict else same_value(field, a, b))
            for a, b in _ends(best, stated)
        )
    if field.type is not FieldType.NAME:
        return same_value(field, one, other)
    # A document can name several parties. Another agrees with it if they have one in common.
    ours = [s.value.value for s in everything if s.file is best.file]
    theirs = [s.value.value for s in everything if s.file is stated.file]
    return any(same_value(field, name, another) for name in ours for another in theirs)


def _ends(one: Stated, other: Stated) -> list[tuple[float, float]]:
    """The pairs of figures that must agree. "Up to 20" and "0-20" both allow a plain 20."""

    def is_range(stated: Stated) -> bool:
        return not stated.is_exact and bool(stated.value.other_end)

    opposed = {one.value.bound, other.value.bound} >= {"at least", "at most"}
    if is_range(one) or is_range(other) or opposed:
        return list(zip(one.span, other.span, strict=True))
    return [(float(one.value.value), float(other.value.value))]


def _overlap(one: Stated, other: Stated, tolerance_percent: float = 0) -> bool:
    """Whether a bound or a range leaves room for both to be true."""
    if one.is_exact and other.is_exact:
        return False
    gap = max(one.span[0], other.span[0]) - min(one.span[1], other.span[1])
    return gap <= abs(float(one.value.value)) * tolerance_percent / 100


def _rounded_alike(one: float, other: float) -> bool:
    """Whether rounding, up or down, explains the difference. A sum can lose its last decimal."""
    decimals = min(len(f"{each:f}".rstrip("0").partition(".")[2]) for each in (one, other))
    apart = round(abs(one - other), 6)
    return apart < 1 and apart <= 10**-decimals and math.isclose(one, other, rel_tol=ROUNDING)


def _within_tolerance(rule: AgreementRule, field: FieldSpec, best: Stated, other: Stated) -> bool:
    if field.type is FieldType.DATE:
        return days_apart(best, other) <= rule.tolerance_days
    if isinstance(best.value.value, str) or isinstance(other.value.value, str):
        return False
    share = rule.tolerance_percent / 100
    return all(
        a == b or (math.isfinite(a) and round(abs(a - b), 6) <= round(abs(a) * share, 6))
        for a, b in _ends(best, other)
    )


def _disagreement(
    rule: AgreementRule, field: FieldSpec, stated: list[Stated], apart: list[Stated]
) -> Outcome:
    best = stated[0]
    both = [best, *apart]
    wanted = (
        f"they should agree within {_tolerance(rule, field)}"
        if _tolerance(rule, field)
        else "they should agree"
    )
    message = f"The {field.title} is given as {_with_places(field, both)}; {wanted}."
    near = field.type is FieldType.NAME and any(
        names.compare(str(ours.value.value), str(other.value.value))
        for ours in stated
        if ours.file is best.file
        for other in apart
    )
    # Other words, or another language, can say the same.
    is_free_text = field.type is FieldType.TEXT and not field.options
    may_agree = (other.doubt or _overlap(best, other, rule.tolerance_percent) for other in apart)
    if near or is_free_text or all(may_agree) or best.doubt:
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [s.citation for s in both])
    confidence = min(best.confidence, max(other.confidence for other in apart))
    return Outcome(broken(rule), message, confidence, [s.citation for s in both])


def _tolerance(rule: AgreementRule, field: FieldSpec) -> str:
    if field.type is FieldType.DATE:
        return f"{rule.tolerance_days} days" if rule.tolerance_days else ""
    measured = field.type in (FieldType.AREA, FieldType.NUMBER)
    return f"{rule.tolerance_percent:g}%" if measured and rule.tolerance_percent else ""


def _with_places(field: FieldSpec, stated: Sequence[Stated]) -> str:
    first_of_each = {s.shown(field): s for s in reversed(stated)}
    in_order = dict.fromkeys(s.shown(field) for s in stated)
    return listed(f"{shown} ({first_of_each[shown].place})" for shown in in_order)
