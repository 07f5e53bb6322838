"""Values from passages alone, for programs that hold no reading of their document."""

from collections.abc import Sequence

from checklists.spec.checklist import Pack
from checklists.spec.fields import FieldRole, FieldSpec
from checklists.spec.kinds import DocumentKind
from documents.reading.model import Reading, Section
from reviews.pipeline.models.loading import load_models
from reviews.pipeline.packs.carbon.presets import preset
from reviews.pipeline.packs.registry import hooks_of
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.mentions import Conventions
from reviews.pipeline.values.options import options_named
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement


def find_figures(
    field: FieldSpec, passages: Sequence[Passage], conventions: Conventions, kind: DocumentKind
) -> list[Statement]:
    """Every value that the passages give as the project's own, best first."""
    reader = _reader(passages, kind)
    reader.conventions = conventions
    return reader.statements(field)


def find_tenure(passages: Sequence[Passage], *, in_title: bool) -> list[Statement]:
    """Whether the land is owned or leased. Each answer once."""
    field = preset(FieldRole.TENURE)
    if in_title:  # A register goes on to list leases that others hold of the land.
        return [Statement(p, named) for p in passages for named in options_named(field, p.text)][:1]
    found: dict[float | str, Statement] = {}
    for statement in _reader(passages, DocumentKind.PROJECT_PLAN).statements(field):
        found.setdefault(statement.mention.value, statement)
    return list(found.values())


def _reader(passages: Sequence[Passage], kind: DocumentKind) -> FieldReader:
    """Over a document of which nothing is known but the passages and their headings."""
    headings = {each.section: each.heading for each in passages if each.section is not None}
    sections = [Section("", headings.get(at, ""), 1) for at in range(max(headings, default=-1) + 1)]
    search = Search(Reading("", [], sections=sections), load_models(), passages)
    return FieldReader(search, kind, hooks_of([Pack.CARBON]))
