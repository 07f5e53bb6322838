"""Who holds the land: the parties to a lease, and a declared owner who may no longer hold it."""

from dataclasses import replace

from checklists.spec.fields import FieldRole, FieldSpec
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.packs.carbon.presets import preset
from reviews.pipeline.values.options import options_of
from reviews.pipeline.values.parties import is_a_company
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement

LIKELIER_THAN_NOT = 0.5  # Enough, since it only sends the row to a person.
HOLDERS_ASKED_ABOUT = 2
SENTENCES_AFTER = 3
_TO_A_LEASE = {
    "tenant": "The person or company that rents the land",
    "landlord": "The person or company that lets the land",
}


def holders(field: FieldSpec, reader: FieldReader) -> list[Statement]:
    found = reader.generic(field)
    if reader.kind is DocumentKind.LAND_TITLE:
        for name, description in _TO_A_LEASE.items() if is_leased(reader) else ():
            party = field.model_copy(update={"labels": [name], "description": description})
            found = found + reader.generic(party)
        return found
    for holder in () if reader.is_supplementary else found[:HOLDERS_ASKED_ABOUT]:
        if doubt := _doubt(holder, reader):
            doubted = replace(holder, mention=replace(holder.mention, doubt=doubt))
            return [doubted, *(other for other in found if other is not holder)]
    return found


def is_leased(reader: FieldReader) -> bool:
    tenure = preset(FieldRole.TENURE)
    _, leased, *_ = options_of(tenure)
    return any(held.mention.value == leased for held in reader.statements(tenure)[:1])


def _doubt(holder: Statement, reader: FieldReader) -> str:
    name, at = str(holder.mention.value), reader.passages.index(holder.passage)
    following = reader.passages[at : at + 1 + SENTENCES_AFTER]
    passages = [each for each in following if each.section == holder.passage.section]
    admissions = {"The farm is for sale.": "the land seems to be changing hands"}
    if not is_a_company(name):
        admissions[f"{name} is dead."] = "they seem to have died"
    if not is_leased(reader):
        admissions[f"{name} does not own the land."] = "they seem not to own the land"
    admitted = (
        doubt
        for statement, doubt in admissions.items()
        if reader.chance_that(statement, passages) >= LIKELIER_THAN_NOT
    )
    return next(admitted, "")
