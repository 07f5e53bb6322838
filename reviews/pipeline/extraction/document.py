"""One document, read once for all the fields that are asked of it."""

import threading
from dataclasses import replace

from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind
from documents.reading.model import Role
from reviews.pipeline.engines.base import Source
from reviews.pipeline.extraction import crediting, owners, registers
from reviews.pipeline.extraction.figures import find_figures
from reviews.pipeline.extraction.passages import Passage, passages_of
from reviews.pipeline.extraction.phrases import find_phrases
from reviews.pipeline.extraction.statements import Statement, Tie
from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.project_ids import find_project_ids
from reviews.pipeline.parsing.quantities import conventions_of, find_mentions, in_field_unit

_ABOUT_THE_PROJECT = (
    DocumentKind.PROJECT_PLAN,
    DocumentKind.BASELINE_REPORT,
    DocumentKind.MONITORING_REPORT,
)
_recent = threading.local()


class Document:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.passages = passages_of(source.reading)
        # Headers and cover pages are no evidence, but they do show how the author writes a date.
        self.conventions = conventions_of("\n".join(page.text for page in source.reading.pages))
        self._statements: dict[str, list[Statement]] = {}

    @classmethod
    def of(cls, source: Source) -> "Document":
        """An engine asks of one source requirement by requirement, so the last one is kept."""
        last: Document | None = getattr(_recent, "document", None)
        if last is None or last.source is not source:
            last = _recent.document = cls(source)
        return last

    def statements(self, field: FieldSpec) -> list[Statement]:
        """What the document gives for the field, best first."""
        key = field.model_dump_json()
        if key not in self._statements:
            self._statements[key] = self._find(field)
        return self._statements[key]

    def _find(self, field: FieldSpec) -> list[Statement]:
        kind, reading = self.source.kind, self.source.reading
        if kind is DocumentKind.FINISHED_REVIEW:
            return []
        if reading.boundary:
            return self._measured(field, reading.boundary.area_hectares)
        in_title = kind is DocumentKind.LAND_TITLE
        if field.name == "owner_name":
            if in_title:
                return registers.find_title_owners(reading, self.passages)
            found = owners.find_owners(self.passages)
            # Any manual says who owns something. Only an ownership section is about this land.
            return [
                s
                for s in found
                if kind in _ABOUT_THE_PROJECT or s.primary or s.passage.role is Role.TABLE_ROW
            ]
        if field.name == "tenure_type":
            return owners.find_tenure(self.passages, in_title=in_title)
        if field.name == "project_id":
            return self._project_ids()
        if field.type in (FieldType.NAME, FieldType.TEXT):
            return find_phrases(field, self.passages)
        if in_title and field.type is FieldType.AREA and registers.is_register(reading):
            return []  # The areas in a register are those of old conveyances and parts sold off.
        found = find_figures(field, self.passages, self.conventions, kind)
        if field.name == "crediting_start_date":
            found = crediting.first_days(found, self.statements, self.conventions)
        return [replace(statement, primary=False) for statement in found] if in_title else found

    def _measured(self, field: FieldSpec, hectares: float) -> list[Statement]:
        """A boundary's page states the area that was measured when it was read."""
        page = self.source.reading.pages[0]
        if field.name != "area_hectares" or not hectares or not page.words:
            return []
        whole = Passage.of(page, range(len(page.words)))
        for passage in (*self.passages, whole):
            for mention in find_mentions(field, passage.text, self.conventions):
                area = Mention(mention.start, mention.end, round(in_field_unit(field, hectares), 2))
                return [Statement(passage, area, Tie.LABEL)]
        return []

    def _project_ids(self) -> list[Statement]:
        return [
            Statement(passage, mention, Tie.LABEL)
            for passage in self.passages
            for mention in find_project_ids(passage.text, unlabelled=passage.page == 1)
        ]
