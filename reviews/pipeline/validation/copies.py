"""Copies of one document, which do not corroborate each other."""

from collections.abc import Iterable

from checklists.spec.kinds import DocumentKind
from reviews.pipeline.findings import FileFacts

# A public version of a plan, or a scan of it, keeps more of its phrases than this.
SHARED_PHRASES = 0.75
# Files of these kinds are mostly the same form, whatever land they are of.
FORMS = (DocumentKind.LAND_TITLE, DocumentKind.BOUNDARY, DocumentKind.MAP, DocumentKind.RECORDS)


def nearly_same(one: FileFacts, other: FileFacts) -> bool:
    if one.kind != other.kind or one.survey.title_numbers != other.survey.title_numbers:
        return False
    if one.survey.title_numbers or one.kind in FORMS:
        return bool(one.survey.title_numbers)
    return shared_phrases(one, other) >= SHARED_PHRASES


def shared_phrases(one: FileFacts, other: FileFacts) -> float:
    """Of all the phrases in either, the share that is in both."""
    first, second = set(one.survey.sketch), set(other.survey.sketch)
    sample = sorted(first | second)[: max(len(first), len(second))]
    shared = sum(phrase in first and phrase in second for phrase in sample)
    return shared / len(sample) if sample else 0


def independent(files: Iterable[FileFacts]) -> list[FileFacts]:
    """One file for each source. A project has one plan, however much two versions of it differ."""
    sources: list[FileFacts] = []
    for file in files:
        if not any(
            file.document == source.document
            or file.kind is source.kind is DocumentKind.PROJECT_PLAN
            or nearly_same(file, source)
            for source in sources
        ):
            sources.append(file)
    return sources
