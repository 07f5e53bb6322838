"""These are called by the paths, and with the arguments, that the first release had."""

import pytest
from reviews.pipeline.extraction.figures import find_figures
from reviews.pipeline.extraction.owners import find_tenure
from reviews.pipeline.extraction.passages import passages_of
from reviews.pipeline.parsing.mentions import Conventions

from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.kinds import DocumentKind
from documents.reading.reader import read_file

PLAN = """# Project start date

The project started on 03/04/2022.

# Land tenure

The farm holds the land on a lease from the parish.
"""
TITLE = "Title absolute. Freehold.\n\nThe barn is subject to a lease.\n"


@pytest.fixture
def passages(real_models, tmp_path):
    def of(text):
        (tmp_path / "paper.md").write_text(text)
        return passages_of(read_file(tmp_path / "paper.md"))

    return of


@pytest.mark.parametrize(("day_first", "day"), [(True, "2022-04-03"), (False, "2022-03-04")])
def test_figures_are_read_by_the_conventions_given(passages, day_first, day):
    field, conventions = BUILT_IN_FIELDS["project_start_date"], Conventions(day_first=day_first)
    [found] = find_figures(field, passages(PLAN), conventions, DocumentKind.PROJECT_PLAN)
    assert (found.as_value(field).value, found.as_value(field).raw) == (day, "03/04/2022")
    assert find_figures(field, [], conventions, DocumentKind.PROJECT_PLAN) == []


@pytest.mark.parametrize(
    ("text", "in_title", "tenure"), [(PLAN, False, "leased"), (TITLE, True, "owned")]
)
def test_tenure_is_read(passages, text, in_title, tenure):
    assert [s.mention.value for s in find_tenure(passages(text), in_title=in_title)] == [tenure]
