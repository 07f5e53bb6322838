"""Which passages the judge is given for a field."""

from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec
from reviews.pipeline.text.search import Query, Search
from reviews.pipeline.values.mentions import Conventions
from reviews.pipeline.values.shortlist import READ_WITHOUT_UNIT, Effort, shortlist
from tests.reviews.pipeline.drafting import document

AREA = BUILT_IN_FIELDS["area_hectares"]
TABLES = [f"The project area is in table {number}." for number in range(1, 7)]


def listed(field, lines, effort):
    source = document("\n".join(lines))
    query, search = Query([field.title], [field.title]), Search(source.reading, source.models)
    return [each.passage.text for each in shortlist(field, query, search, Conventions(), effort)]


def test_numbers_without_the_unit_do_not_crowd_out_one_that_has_it():
    found = listed(AREA, [*TABLES, "# Farm", "We graze 40 ha."], Effort(4, 0))
    assert sorted(found) == [*TABLES[:READ_WITHOUT_UNIT], "We graze 40 ha."]


def test_any_number_may_be_a_count():
    tables = FieldSpec(name="tables", type="number", unit="tables/room")
    assert len(listed(tables, TABLES, Effort(4, 0))) == 4


def test_a_passage_that_is_far_from_the_field_is_left_out_and_a_repeated_one_listed_once():
    stated = ["# Size", "The project area is 40 ha."]
    lines = [*stated, *stated, "# Birds", "Lapwings nest on 3 ha."]
    assert listed(AREA, lines, Effort(8, 0.6)) == ["The project area is 40 ha."]
