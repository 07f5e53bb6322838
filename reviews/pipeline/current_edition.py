"""Finds the editions of one document among a submission's files, and chooses the current one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from checklists.spec.kinds import DocumentKind
from reviews.pipeline.edition_labels import version_order
from reviews.pipeline.findings import Edition, Editions, EditionsBasis, FileFacts
from reviews.pipeline.validation.copies import FORMS, shared_phrases

# A plan that was rewritten keeps more than this. Two that only share a subject keep next to none.
PLANS_SHARE = 0.2
OTHERS_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Received:
    """A file, and what the review knows of it besides its content."""

    file: FileFacts
    round: int
    added_at: datetime
    chosen_at: datetime | None = None  # When a reviewer last made it current.


def editions_in(files: Sequence[Received]) -> Iterator[Editions]:
    """One for each document that was sent in several editions."""
    groups: list[list[Received]] = []
    for new in (each for each in files if not each.file.failure and each.file.kind not in FORMS):
        joined = [group for group in groups if any(_one_document(new, e) for e in group)]
        groups = [group for group in groups if not any(group is each for each in joined)]
        groups.append([*(each for group in joined for each in group), new])
    for group in groups:
        if len({each.file.document for each in group}) > 1:
            yield _choose(group)


def _one_document(new: Received, old: Received) -> bool:
    one, other = new.file, old.file
    if (one.kind, one.shared) != (other.kind, other.shared):
        return False
    if one.document == other.document:
        return True
    ours, theirs = (
        {str(found.value.value) for found in f.survey.project_ids} for f in (one, other)
    )
    if ours and theirs and ours.isdisjoint(theirs) and new.round == old.round:
        return False  # Of two projects. In a later round, it is a slip that was corrected.
    if one.kind is DocumentKind.PROJECT_PLAN:
        return shared_phrases(one, other) >= PLANS_SHARE
    # The reports of two periods are much alike too, and neither replaces the other.
    first, second = one.survey.edition, other.survey.edition
    years = set(one.survey.years) ^ set(other.survey.years)
    return (
        first.title == second.title
        and bool(_compare_versions(first.number, second.number))
        and {str(year) for year in years} <= {first.day[:4], second.day[:4]}
        and shared_phrases(one, other) >= OTHERS_SHARE
    )


def _choose(group: list[Received]) -> Editions:
    # A reviewer's choice lapses when another edition arrives.
    last_event = max(max(each.added_at, each.chosen_at or each.added_at) for each in group)
    if current := [each for each in group if each.chosen_at == last_event]:
        basis = EditionsBasis.REVIEWER
    else:
        # A file that was sent twice is as old as its first copy.
        first = {each.file.document: each for each in sorted(group, key=lambda e: -e.round)}
        distinct = list(first.values())
        current = [old for old in distinct if not any(_is_later(new, old) for new in distinct)]
        if len(current) != 1:
            current, basis = current or group, EditionsBasis.UNCLEAR
        elif all(any(_by_content(current[0], e)) for e in distinct if e is not current[0]):
            basis = EditionsBasis.CONTENT
        else:
            basis = EditionsBasis.ROUND
    used = {each.file.document for each in current}
    return Editions(
        basis=basis,
        members=[
            Edition(
                document=each.file.document,
                name=each.file.name,
                pages=each.file.survey.pages,
                label=each.file.survey.edition,
                used=each.file.document in used,
            )
            for each in group
        ],
    )


def _is_later(one: Received, other: Received) -> bool:
    """Something says so, and nothing says otherwise."""
    signs = [*_by_content(one, other), _compare(one.round, other.round)]
    return max(signs) > 0 and min(signs) >= 0


def _by_content(one: Received, other: Received) -> list[int]:
    first, second = one.file.survey.edition, other.file.survey.edition
    known = min(len(first.day), len(second.day))
    return [
        _compare_versions(first.number, second.number),
        _compare_versions(first.last_in_history, second.last_in_history),
        _compare(first.day[:known], second.day[:known]),
    ]


def _compare_versions(one: str, other: str) -> int:
    return _compare(version_order(one), version_order(other)) if one and other else 0


def _compare(one: Any, other: Any) -> int:
    return (one > other) - (one < other)
