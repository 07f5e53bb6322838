"""All that validation knows of one requirement: its evidence, its values and the files."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ReviewKind
from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind, Kind, OwnKind
from checklists.spec.rules import AgreementRule
from reviews.pipeline.calculations.period_values import periods_back
from reviews.pipeline.calculations.periods import REPORTS
from reviews.pipeline.calculations.records import ApprovedPeriod
from reviews.pipeline.evidence import Citation, Evidence, Value
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.implied_rules import fields_of, rules_of
from reviews.pipeline.validation import wording
from reviews.pipeline.validation.outcome import CERTAIN


@dataclass(frozen=True, slots=True)
class Stated:
    """A value, with the words and the file that it comes from."""

    value: Value
    citation: Citation
    file: FileFacts
    evidence: Evidence
    stray: bool = False  # See `Case.is_stray`.

    @property
    def vouched(self) -> bool:
        return self.value.corrected or self.evidence.accepted

    @property
    def doubt(self) -> str:
        if self.vouched:
            return ""
        if self.stray:
            return f"{self.file.name} was not recognised as one of the project's own documents"
        return self.value.doubt

    @property
    def confidence(self) -> float:
        return CERTAIN if self.vouched else self.evidence.confidence

    @property
    def span(self) -> tuple[float, float]:
        """The least and the most that the words of a figure allow."""
        value, figure = self.value, float(self.value.value)
        if value.corrected:
            return figure, figure
        low = figure if value.other_end is None else value.other_end
        bound = "" if self.vouched else value.bound
        return -math.inf if bound == "at most" else low, math.inf if bound == "at least" else figure

    @property
    def is_exact(self) -> bool:
        return isinstance(self.value.value, str) or self.span[0] == self.span[1]

    @property
    def place(self) -> str:
        if self.file.kind is DocumentKind.BOUNDARY:
            return self.file.name
        page = (
            f"sheet {self.citation.sheet}" if self.citation.sheet else f"page {self.citation.page}"
        )
        return f"{self.file.name}, {page}"

    def shown(self, field: FieldSpec) -> str:
        if field.type is FieldType.DATE and self.value.doubt and not self.value.corrected:
            return self.value.raw  # "May 2020" is not the first of May.
        if self.value.other_end is not None and not self.value.corrected:
            ends = (wording.shown(field, end) for end in (self.value.other_end, self.value.value))
            return f"{self.value.bound} {' to '.join(ends)}".strip()
        if self.value.doubt and self.value.raw.replace(",", "").replace(".", "").isdigit():
            return self.value.raw  # It may not be in the field's unit.
        return f"{self.value.bound} {wording.shown(field, self.value.value)}".strip()


class Case:
    def __init__(
        self,
        requirement: RequirementSpec,
        checklist: ChecklistSpec,
        evidence: Sequence[Evidence],
        files: Sequence[FileFacts],
        approved: ApprovedPeriod | None = None,
    ) -> None:
        self.approved, self.has_periods = approved, checklist.review_kind is ReviewKind.ISSUANCE
        self.requirement, self.checklist = requirement, checklist
        self.rules, self.fields = (
            rules_of(requirement, checklist),
            fields_of(requirement, checklist),
        )
        self.all_files = files
        reviews = {file.document for file in files if file.kind is DocumentKind.FINISHED_REVIEW}
        # A file sent twice is one file, and another reviewer's conclusions are no evidence.
        self.files = {
            file.document: file
            for file in reversed(files)
            if not file.failure and file.document not in reviews
        }
        self.evidence = [
            found
            for found in evidence
            if found.citation is None or found.citation.document not in reviews or found.accepted
        ]

    def only(self, method: str) -> "Case":
        """The same case, as one engine alone saw it."""
        return self.with_evidence([found for found in self.evidence if found.method == method])

    def with_evidence(self, evidence: Sequence[Evidence]) -> "Case":
        return Case(self.requirement, self.checklist, evidence, self.all_files, self.approved)

    def of_kind(self, *kinds: Kind) -> list[FileFacts]:
        return [file for file in reversed(self.files.values()) if file.kind in kinds]

    @property
    def plans(self) -> list[FileFacts]:
        """Where none was recognised, the documents of no known kind stand in."""
        unknown = [file for file in self.of_kind(DocumentKind.OTHER) if not file.survey.is_rulebook]
        return self.of_kind(DocumentKind.PROJECT_PLAN) or unknown

    @property
    def has_main_document(self) -> bool:
        """One that is searched in full. Any other is read only where it is on the subject."""
        if self.has_periods:
            return bool(self.of_kind(DocumentKind.MONITORING_REPORT))
        return bool(self.plans) or any(isinstance(f.kind, OwnKind) for f in self.files.values())

    @property
    def crediting_end(self) -> date | None:
        return next(filter(None, (plan.survey.crediting_end for plan in self.plans)), None)

    def is_stray(self, file: FileFacts) -> bool:
        """Beside a plan, a document of no known kind may be about another project altogether."""
        is_vetted = file.survey.read_by_model and not file.survey.is_rulebook
        return file.kind is DocumentKind.OTHER and file not in self.plans and not is_vetted

    def in_role(self, role: FieldRole) -> list[Stated]:
        return [s for field in self.fields if field.role is role for s in self.stated(field.name)]

    def file_of(self, citation: Citation) -> FileFacts:
        unlisted = FileFacts(document=citation.document, name="a file", kind=DocumentKind.OTHER)
        return next((f for f in self.all_files if f.document == citation.document), unlisted)

    def approved_value(self, field: FieldSpec, back: int = 0) -> float | str | None:
        """What the project's last approved issuance says, if that is the period meant."""
        if not self.approved or back + bool(field.previous_of) != 1:
            return None
        return self.approved.values.get(field.previous_of or field.name)

    def stated(self, field: str, back: int = 0) -> list[Stated]:
        """The field's values, best first. In an issuance, those of so many periods back."""
        if not self.has_periods:
            return [] if back else self._stated_anywhere(field)
        spec = self.checklist.field(field)
        if spec.same_in_every_period:
            anywhere = self._stated_anywhere(field)
            return sorted(anywhere, key=lambda s: (not s.vouched, *_by_period(s.file)))
        if not spec.previous_of:
            return self._of_period(field, back)
        found = self._of_period(spec.previous_of, back + 1)
        # Words that give this period's value do not also give the one before.
        taken = [*found, *self._of_period(spec.previous_of, back)]
        named = [*self._of_period(field, back + 1), *self._of_period(field, back)]
        found += [s for s in named if s.vouched or not any(_same_figure(s, t) for t in taken)]
        return sorted(found, key=lambda s: not s.vouched)

    def _of_period(self, field: str, back: int) -> list[Stated]:
        def is_of_it(s: Stated) -> bool:
            found = periods_back(s.value, s.citation, s.file, self.all_files)
            return back == (0 if found is None and s.vouched else found)

        found = list(filter(is_of_it, self._stated_anywhere(field)))
        # Other papers use the report's terms in senses of their own, unless a rule says otherwise.
        if not any(isinstance(rule, AgreementRule) and rule.field == field for rule in self.rules):
            found = [s for s in found if s.vouched or s.file.kind in REPORTS] or found
        # A period's own report comes before a later one that repeats its figure.
        return sorted(
            found,
            key=lambda s: (not s.vouched, s.file.kind not in REPORTS, s.file.periods_back != back),
        )

    def _stated_anywhere(self, field: str) -> list[Stated]:
        """The field's values, best first: a reviewer's, then the plan's own section."""
        found = [
            Stated(value, evidence.citation, file, evidence, self.is_stray(file))
            for evidence in self.evidence
            for value in evidence.values
            if evidence.citation and value.field == field
            if (file := self.file_of(evidence.citation))
        ]
        vouched = [stated for stated in found if stated.vouched]
        # A reviewer has read these words, so an engine's other reading of them is settled.
        kept = [
            s for s in found if s.vouched or not any(_same_words(s, other) for other in vouched)
        ]
        return sorted(
            kept,
            key=lambda s: (
                not s.vouched,
                s.file.kind is not DocumentKind.PROJECT_PLAN,
                s.file.kind is DocumentKind.OTHER,
            ),
        )


def _by_period(file: FileFacts) -> tuple[bool, bool, int]:
    return file.period is None, file.kind not in REPORTS, file.periods_back or 0


def _same_figure(one: Stated, other: Stated) -> bool:
    return one.file is other.file and one.value.value == other.value.value


def _same_words(one: Stated, other: Stated) -> bool:
    first, second = one.citation, other.citation
    return (
        one.evidence is not other.evidence
        and (first.document, first.page) == (second.document, second.page)
        and not set(first.words).isdisjoint(second.words)
    )
