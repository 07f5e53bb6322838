"""The values in words that a language model, or a reviewer, has pointed at. It needs no model."""

from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from reviews.pipeline.evidence import Citation, Value
from reviews.pipeline.models.loading import load_models
from reviews.pipeline.packs.carbon.project_ids import find_project_ids
from reviews.pipeline.packs.land_registry_uk.registers import find_title_owners, numbers_by_page
from reviews.pipeline.source import Source
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.candidates import candidates_in
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.options import options_named
from reviews.pipeline.values.parties import company_number, parties_at
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement


def read_values(source: Source, field: FieldSpec, citation: Citation) -> list[Value]:
    """Every value of the field's type that lies in the quote, the likeliest first."""
    reader = FieldReader(Search.of(source.reading, load_models("", "")), source.kind)
    page, cited = source.reading.pages[citation.page - 1], set(citation.words)
    is_holder = field.role is FieldRole.LAND_HOLDER
    statements = find_title_owners(source.reading) if is_holder else []
    statements += reader.statements(field) if source.reading.boundary else []
    # The passages around the quote know its labels, such as a column's unit.
    for index, passage in enumerate(reader.passages):
        if passage.page == page.number and not cited.isdisjoint(passage.words):
            statements += _any_in(field, passage, reader, reader.passages[:index])
    statements += _any_in(field, Passage.of(page, citation.words), reader, [])
    values: dict[float | str, Value] = {}
    read: set[int] = set()
    for statement in sorted(statements, key=lambda each: each.mention.bare):
        inside = statement.passage.page == page.number and cited.issuperset(_telling(statement))
        has_no_unit_after_all = statement.mention.bare and read.intersection(statement.words)
        if inside and not statement.mention.refusal and not has_no_unit_after_all:
            value = statement.as_value(field, page)
            if is_holder:
                title = numbers_by_page(source.reading)[page.number]
                value = value.model_copy(update={"title": title})
            values.setdefault(value.value, value)
            read.update(statement.words)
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


def _any_in(
    field: FieldSpec, passage: Passage, reader: FieldReader, above: list[Passage]
) -> list[Statement]:
    text, language = passage.text, reader.search.language
    if field.type is FieldType.NAME:
        return [
            Statement(passage, name, company_number=company_number(text[name.end :], language))
            for name in _every_name(passage)
        ]
    if field.type is FieldType.TEXT:
        mentions = options_named(field, text) if field.options else _entry(text)
    else:
        mentions = find_project_ids(text) if field.role is FieldRole.PROJECT_ID else []
        mentions += candidates_in(field, passage, reader.conventions, above)
    return [Statement(passage, mention) for mention in mentions]


def _entry(text: str) -> list[Mention]:
    """What follows a label, and the whole."""
    starts = dict.fromkeys([max(text.find(mark), -2) + 2 for mark in (": ", "| ") if mark in text])
    words = {start: text[start:].rstrip(" .") for start in (*starts, 0)}
    return [Mention(start, start + len(each), each) for start, each in words.items() if each]


def _every_name(passage: Passage) -> list[Mention]:
    """Those of several words first: one capitalised word may only open a sentence."""
    names: list[Mention] = []
    for start in passage.starts:
        if not names or start >= names[-1].end:
            names += parties_at(passage.text, start)
    return [name for name in names if " " in str(name.value)] or names
