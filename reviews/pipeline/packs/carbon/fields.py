"""What a carbon project's figures imply of one another."""

from dataclasses import replace

from checklists.spec.fields import FieldRole, FieldSpec
from reviews.pipeline.packs.carbon.buffer_contribution import contribution
from reviews.pipeline.packs.carbon.holders import holders
from reviews.pipeline.packs.carbon.presets import preset
from reviews.pipeline.packs.carbon.project_ids import find_project_ids
from reviews.pipeline.values.dates import find_dates
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement

SURE = 0.6
_BEGINS_WITH_THE_PROJECT = "The crediting period begins on the project start date."
_ROSE = "Yields or production increased."


def read(field: FieldSpec, reader: FieldReader) -> list[Statement] | None:
    match field.role:
        case FieldRole.LAND_HOLDER:
            return holders(field, reader)
        case FieldRole.BUFFER_SHARE:
            return contribution(field, reader)
        case FieldRole.CREDITING_START:
            return _first_day_of_crediting(field, reader)
        case FieldRole.YIELD_FALL:
            return [_as_a_fall(each, reader) for each in reader.generic(field)]
        case FieldRole.PROJECT_ID:
            return [
                Statement(passage, mention)
                for passage in reader.passages
                for mention in find_project_ids(passage.text, unlabelled=passage.page == 1)
            ] or None
    return None


def _first_day_of_crediting(field: FieldSpec, reader: FieldReader) -> list[Statement]:
    """As the period's dates give it, as it is stated, or as the project's own start."""
    lengths = reader.generic(preset(FieldRole.CREDITING_LENGTH))
    for length in lengths:
        for day in find_dates(length.passage.text, reader.conventions):
            if length.mention.first_day and day.start == length.mention.start:
                return [replace(length, mention=day)]
    if stated := reader.generic(field):
        return stated
    if any(reader.chance_that(_BEGINS_WITH_THE_PROJECT, [s.passage]) >= SURE for s in lengths[:2]):
        return reader.generic(preset(FieldRole.PROJECT_START))[:1]
    return []


def _as_a_fall(statement: Statement, reader: FieldReader) -> Statement:
    """A change of -14% is a fall of 14%, and a rise is no fall."""
    change = float(statement.mention.value)
    has_plus = statement.passage.text[: statement.mention.start].endswith("+")
    if change > 0 and (has_plus or reader.chance_that(_ROSE, [statement.passage]) >= SURE):
        doubt = "" if has_plus else "it may be a rise, and no fall"
        mention = replace(statement.mention, value=-change if has_plus else change, doubt=doubt)
        return replace(statement, mention=mention)
    return replace(statement, mention=replace(statement.mention, value=abs(change)))
