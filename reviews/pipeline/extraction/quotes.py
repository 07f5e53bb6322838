"""The values in words that a model, or a reviewer, has pointed at."""

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.engines.base import Source
from reviews.pipeline.evidence import Citation, Value
from reviews.pipeline.extraction import owners
from reviews.pipeline.extraction.document import Document
from reviews.pipeline.extraction.figures import figures_in
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.phrases import find_phrases, phrases_at
from reviews.pipeline.extraction.statements import Statement, Tie
from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.parties import parties_at
from reviews.pipeline.parsing.project_ids import find_project_ids
from reviews.pipeline.parsing.titles import title_number


def read_values(source: Source, field: FieldSpec, citation: Citation) -> list[Value]:
    """Every value of the field's type that lies in the quote, the likeliest first."""
    document, cited = Document.of(source), set(citation.words)
    page = source.reading.pages[citation.page - 1]
    # The passages around the quote know its labels: a column's unit, a register's parts.
    around = [p for p in document.passages if p.page == page.number and cited & set(p.words)]
    statements = [
        *document.statements(field),
        *(
            s
            for passage in [*around, Passage.of(page, citation.words)]
            for s in _any_in(field, passage, document)
        ),
    ]
    values: dict[float | str, Value] = {}
    for statement in statements:
        inside = statement.passage.page == page.number and cited.issuperset(_telling(statement))
        if inside and not statement.mention.refusal:
            value = statement.as_value(field)
            if field.name == "owner_name" and not value.title:
                value = value.model_copy(update={"title": title_number(page.text)})
            values.setdefault(value.value, value)
    return list(values.values())


def _telling(statement: Statement) -> list[int]:
    """A quote may stop short of a unit, but it must hold every digit."""
    passage = statement.passage
    with_digits = [
        word
        for index in range(statement.mention.start, statement.mention.end)
        if passage.text[index].isdigit()
        for word in passage.words_in(index, index + 1)
    ]
    return with_digits or statement.words


def _any_in(field: FieldSpec, passage: Passage, document: Document) -> list[Statement]:
    if field.name == "tenure_type":
        mentions = owners.tenures_in(passage.text)
    elif field.type is FieldType.NAME:
        mentions = owners.holders_in(passage) + _every_name(passage)
    elif field.type is FieldType.TEXT:
        mentions = [statement.mention for statement in find_phrases(field, [passage])]
        mentions += phrases_at(field, passage.text, 0)
    elif field.name == "project_id":
        mentions = find_project_ids(passage.text)
    else:
        return figures_in(field, passage, document.conventions)
    return [Statement(passage, mention, Tie.HINT) for mention in mentions]


def _every_name(passage: Passage) -> list[Mention]:
    names: list[Mention] = []
    for start in passage.starts:
        if not names or start >= names[-1].end:
            names += parties_at(passage.text, start)
    return names
