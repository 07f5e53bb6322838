"""The fields that a register or a transfer gives by its layout, with no need of the judge."""

from dataclasses import replace

from checklists.spec.fields import FieldRole, FieldSpec
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.packs.land_registry_uk import registers
from reviews.pipeline.values.options import options_named
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement


def read(field: FieldSpec, reader: FieldReader) -> list[Statement] | None:
    if reader.kind is not DocumentKind.LAND_TITLE:
        return None
    is_register = registers.is_register(reader.reading)
    if field.role is FieldRole.LAND_HOLDER:
        found = registers.find_title_owners(reader.reading)
        numbers = registers.numbers_by_page(reader.reading)
        if not (found or is_register) and len(set(numbers.values())) == 1:
            return None  # It is in no layout of ours, and holds one title at most.
        owners = found if found or is_register else reader.generic(field)
        return [replace(owner, title=numbers[owner.passage.page]) for owner in owners]
    if not is_register:
        return None
    if field.role is FieldRole.TENURE:
        # A register goes on to list leases that others hold of the land.
        named = ((p, options_named(field, p.text)) for p in reader.passages)
        return [Statement(passage, found[0]) for passage, found in named if found][:1]
    # The areas and dates in a register are those of old conveyances, and of parts sold off.
    return None if field.role is FieldRole.NONE else []
