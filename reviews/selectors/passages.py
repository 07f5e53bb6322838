"""What stands behind a finding: its passages and values, document by document."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from checklists.spec.fields import FieldSpec
from reviews.models import Evidence, EvidenceMark, Review, Row, SubmittedFile
from reviews.models.findings import Verdict
from reviews.pipeline.evidence import Citation, ManualEvidence, Value
from reviews.pipeline.findings import Status, SubmissionCheck
from reviews.selectors.clashes import checks_with_clashes
from reviews.selectors.files import files_of


@dataclass(frozen=True)
class Place:
    """A citation, with the file in which to show it."""

    citation: Citation
    file: SubmittedFile

    @property
    def key(self) -> str:
        cited = self.citation
        return hashlib.sha256(
            repr((cited.document, cited.page, cited.quote, cited.words)).encode()
        ).hexdigest()[:16]


@dataclass(frozen=True)
class HeldValue:
    """A value, and where it stands in its evidence, so that it can be corrected."""

    value: Value
    field: FieldSpec
    evidence: Evidence
    index: int


@dataclass
class Passage:
    """Cited words. Several pieces of evidence can rest on the same ones; the first speaks."""

    place: Place
    counts: bool  # The finding cites it, or a reviewer has marked it.
    evidence: Evidence | None = None
    mark: EvidenceMark | None = None
    values: list[HeldValue] = field(default_factory=list)


@dataclass(frozen=True)
class DocumentValues:
    file: SubmittedFile
    cells: list[list[tuple[Value, FieldSpec, Place]]]  # One cell for each field.
    only_of_its_kind: bool = False  # Its kind then names it better than a long file name does.


@dataclass(frozen=True)
class Grounds:
    passages: list[Passage]  # Document by document, each where its best passage ranks.
    other_passages: list[Passage]
    fields: list[FieldSpec]
    value_fields: list[FieldSpec]  # The columns of `values`.
    values: list[DocumentValues]
    question: ManualEvidence | None
    places: list[Place]  # Every one that can be opened, the best first.

    @property
    def quotable(self) -> list[Passage]:
        """The passages on which a verdict on a part can rest."""
        return [
            each
            for each in (*self.passages, *self.other_passages)
            if each.evidence and each.evidence.verdict != Verdict.REJECTED
        ]

    @property
    def has_values_to_compare(self) -> bool:
        return sum(len(cell) for document in self.values for cell in document.cells) > 1


class Places:
    """Finds the file of a citation. Of two names for one document, it takes one in use."""

    def __init__(self, review: Review) -> None:
        files = files_of(review).exclude(reading=None)
        ranked = sorted(files, key=lambda file: not (file.set_aside or file.replaced_in_id))
        self._files = {file.document_id: file for file in ranked}

    def of(self, citations: Iterable[Citation | None]) -> list[Place]:
        return [
            Place(citation, self._files[citation.document])
            for citation in citations
            if citation and citation.document in self._files
        ]


def grounds_of(review: Review, row: Row) -> Grounds:
    places, finding = Places(review), row.finding.record
    known = row.requirement.version.known_fields()
    evidence = list(row.finding.evidence.all())
    passages = _passages(places, finding.citations, evidence, known)
    marks = {mark.fingerprint: mark for mark in review.marks.filter(code=row.code)}
    for passage in passages:
        passage.mark = marks.get(passage.evidence.fingerprint) if passage.evidence else None
    value_fields = [known[name] for name, cited in finding.values.items() if cited]
    values = _values_by_document(places, row, value_fields)
    manual = (each.record for each in evidence if isinstance(each.record, ManualEvidence))
    return Grounds(
        passages=_by_document(each for each in passages if each.counts),
        other_passages=_by_document(each for each in passages if not each.counts),
        fields=[known[name] for name in row.requirement.fields],
        value_fields=value_fields,
        values=values,
        question=next((each for each in manual if each.question), None),
        places=[
            *(passage.place for passage in passages),
            *(place for each in values for cell in each.cells for *_, place in cell),
            *places.of(citation for part in finding.parts for citation in part.citations),
        ],
    )


def checks_of(review: Review) -> list[tuple[SubmissionCheck, list[Place]]]:
    places = Places(review)
    checks = sorted(checks_with_clashes(review), key=lambda check: check.status == Status.PASS)
    return [(check, places.of(check.citations)) for check in checks]


def flagged_checks(review: Review) -> list[SubmissionCheck]:
    return [check for check in checks_with_clashes(review) if check.status != Status.PASS]


def _passages(
    places: Places, cited: list[Citation], evidence: list[Evidence], known: dict[str, FieldSpec]
) -> list[Passage]:
    def words(place: Place) -> tuple[str, int, str]:
        return place.citation.document, place.citation.page, place.citation.quote

    passages = {words(place): Passage(place, counts=True) for place in places.of(cited)}
    for each in evidence:
        for place in places.of([each.record.citation]):
            passage = passages.setdefault(words(place), Passage(place, bool(each.verdict)))
            passage.evidence = passage.evidence or each
            shown = [held.value for held in passage.values]
            passage.values += [
                HeldValue(value, known[value.field], each, index)
                for index, value in enumerate(each.record.values)
                if value not in shown
            ]
    return list(passages.values())


def _by_document(passages: Iterable[Passage]) -> list[Passage]:
    groups = defaultdict(list)
    for passage in passages:
        groups[passage.place.file].append(passage)
    return [passage for group in groups.values() for passage in group]


def _values_by_document(places: Places, row: Row, fields: list[FieldSpec]) -> list[DocumentValues]:
    documents: dict[SubmittedFile, DocumentValues] = {}
    for column, spec in enumerate(fields):
        for cited in row.finding.record.values[spec.name]:
            for place in places.of([cited.citation]):
                blank = DocumentValues(place.file, [[] for _ in fields])
                cell = documents.setdefault(place.file, blank).cells[column]
                if all(value.value != cited.value.value for value, *_ in cell):
                    cell.append((cited.value, spec, place))
    kinds = Counter(file.kind for file in documents)
    return [
        replace(each, only_of_its_kind=kinds[each.file.kind] == 1) for each in documents.values()
    ]
