"""Finds the reviews, anywhere in the registry, that claim the same land or the same title.

As each review's run ends, its claims are noted and compared with those already there.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

import shapely
from django.db import connection
from django.db.models import Q, QuerySet

from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import DocumentRule
from documents.models import Reading
from reviews.models import Claim, Clash, Finding, Review, Run, Step, UncomparedReview
from reviews.pipeline import land
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.implied_rules import rules_of
from reviews.selectors.claims import ids_of_outlines_reaching, size_class
from reviews.services.changes import audit, holding
from reviews.services.notifications import notify

logger = logging.getLogger(__name__)

_ADVISORY_LOCK = 0x434C41494D  # Any number that no other program on the server uses.
_CAUGHT_UP_A_SWEEP = 50


@dataclass(frozen=True)
class _Match:
    ours: Claim
    theirs: Claim
    what: str


def compare_claims(run: Run, findings: Sequence[Finding]) -> None:
    """The caller holds the review."""
    review = run.review
    if review.scope == Review.Scope.META or review.project.is_sample:
        return
    own = [file for file in run.files if not (file.shared or file.failure)]
    titles, outlines = list(_titles(run, own, findings)), list(_outlines(run, own, findings))
    replace_claims(review, titles, outlines)


def replace_claims(review: Review, titles: list[Claim], outlines: list[Claim]) -> None:
    if not (titles or outlines or review.claims.exists()):
        return
    _wait_for_turn()
    review.claims.all().delete()
    Claim.objects.bulk_create([*titles, *outlines])
    others = Claim.objects.exclude(review=review)
    matches = [*_same_titles(titles, others), *_overlaps(outlines, others)]
    _record(review, [each for each in matches if not _is_same_land(review, each.theirs.review)])


def catch_up() -> None:
    for waiting in UncomparedReview.objects.select_related("review")[:_CAUGHT_UP_A_SWEEP]:
        review = waiting.review
        try:
            with holding(review):
                if waiting.delete()[0] and (run := review.current_run):
                    compare_claims(run, [row.finding for row in review.rows.all()])
        except Exception:  # One review must not hold up the rest. Its next run compares it.
            logger.exception("The claims of review %s could not be compared", review.pk)
            UncomparedReview.objects.filter(review=review).delete()


def _wait_for_turn() -> None:
    """One review at a time, or two that end together would each miss the other."""
    if connection.vendor == "postgresql":  # SQLite has one writer anyway.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_LOCK])


def _is_same_land(review: Review, other: Review) -> bool:
    """A project, or one of its farms, that is reviewed again is no rival to itself."""
    if review.project_id != other.project_id:
        return False
    two_farms = review.farm and other.farm and review.farm != other.farm
    return not (two_farms or _share_a_batch(review, other))


def _share_a_batch(review: Review, other: Review) -> bool:
    return review.batch_id is not None and review.batch_id == other.batch_id


def _titles(run: Run, files: list[FileFacts], findings: Sequence[Finding]) -> Iterator[Claim]:
    for file in files:
        # A title's plan is a map, and bears its number. A lease may bear none.
        unnumbered = [""] if file.kind is DocumentKind.LAND_TITLE else []
        for number in file.survey.title_numbers or unnumbered:
            yield Claim(
                review=run.review,
                kind=Claim.Kind.TITLE,
                document_id=file.document,
                codes=_resting_on(run, findings, DocumentKind.LAND_TITLE, file.document),
                title_number=number,
            )


def _outlines(run: Run, files: list[FileFacts], findings: Sequence[Finding]) -> Iterator[Claim]:
    documents = [file.document for file in files if file.kind is DocumentKind.BOUNDARY]
    read = run.steps.filter(
        phase=Step.Phase.READ, status=Step.Status.DONE, file__document__in=documents
    )
    ids = [result["reading"] for result in read.values_list("result", flat=True) if result]
    for reading in Reading.objects.filter(pk__in=ids).order_by("document"):
        boundary = reading.content(with_pages=False).boundary
        if boundary and not (outline := land.outline_of(boundary)).is_empty:
            yield Claim(
                review=run.review,
                kind=Claim.Kind.LAND,
                document_id=reading.document_id,
                codes=_resting_on(run, findings, DocumentKind.BOUNDARY, reading.document_id),
                outline=outline.wkb,
                size_class=size_class(outline.bounds),
                **dict(zip(("west", "south", "east", "north"), outline.bounds, strict=True)),
            )


def _resting_on(
    run: Run, findings: Sequence[Finding], kind: DocumentKind, document: str
) -> list[str]:
    """The requirements that ask for this kind of document; if none does, those that cite it."""
    asking = [
        requirement.requirement_id
        for requirement in run.checklist.requirements
        if any(
            isinstance(rule, DocumentRule) and kind in rule.any_of
            for rule in rules_of(requirement, run.checklist)
        )
    ]
    return asking or [
        finding.code
        for finding in findings
        if any(citation.document == document for citation in finding.record.citations)
    ]


def _same_titles(ours: list[Claim], others: QuerySet[Claim]) -> Iterator[_Match]:
    by_number = {claim.title_number: claim for claim in ours if claim.title_number}
    by_document = {claim.document_id: claim for claim in ours}
    same = Q(title_number__in=by_number) | Q(document__in=by_document)
    for theirs in _by_review(others.filter(same, kind=Claim.Kind.TITLE)):
        numbered = {each.title_number: each for each in theirs if each.title_number in by_number}
        if numbers := sorted(numbered):
            what = f"title{'s' if len(numbers) > 1 else ''} {', '.join(numbers)}"
            yield _Match(by_number[numbers[0]], numbered[numbers[0]], what)
        else:
            what = "its land by the very same title document"
            yield _Match(by_document[theirs[0].document_id], theirs[0], what)


def _overlaps(ours: list[Claim], others: QuerySet[Claim]) -> Iterator[_Match]:
    if not ours:
        return
    near = {pk for shape in _shapes(ours) for pk in ids_of_outlines_reaching(shape.bounds)}
    for theirs in _by_review(others.filter(pk__in=near)):
        if hectares := _in_common(ours, theirs):
            yield _Match(
                max(ours, key=lambda claim: _in_common([claim], theirs)),
                max(theirs, key=lambda claim: _in_common([claim], ours)),
                f"{hectares:,.{2 if hectares >= 0.01 else 4}f} hectares of this land",
            )


def _in_common(ours: list[Claim], theirs: list[Claim]) -> float:
    return land.hectares_in_common(_shapes(ours), _shapes(theirs))


def _shapes(claims: list[Claim]) -> list[shapely.Geometry]:
    return [shapely.from_wkb(bytes(claim.outline)) for claim in claims]


def _by_review(claims: QuerySet[Claim]) -> Collection[list[Claim]]:
    grouped: dict[UUID, list[Claim]] = defaultdict(list)
    for claim in claims.select_related("review__project").order_by("pk"):
        grouped[claim.review_id].append(claim)
    return grouped.values()


def _record(review: Review, matches: list[_Match]) -> None:
    """A clash that was known keeps its date, so that decisions made in sight of it stand."""
    before = [str(clash) for clash in review.clashes.select_related("other__project")]
    standing = []
    for match in matches:
        for claim, rival in ((match.ours, match.theirs), (match.theirs, match.ours)):
            clash, is_new = Clash.objects.update_or_create(
                review=claim.review,
                other=rival.review,
                kind=claim.kind,
                defaults={
                    "what": match.what,
                    "document_id": claim.document_id,
                    "codes": claim.codes,
                    "same_batch": _share_a_batch(review, match.theirs.review),
                },
            )
            standing.append(clash.pk)
            if is_new and claim is match.theirs and claim.review.decisions.exists():
                notify([claim.review.reviewer], claim.review, f"{claim.review}: {clash}")
    Clash.objects.filter(Q(review=review) | Q(other=review)).exclude(pk__in=standing).delete()
    after = [str(clash) for clash in review.clashes.select_related("other__project")]
    if after != before:
        summary = " ".join(after) or "No other review claims this land or title any longer"
        audit(review, None, "clashes.changed", summary, before=before, after=after)
