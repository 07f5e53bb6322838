import pytest
import shapely

from documents.reading.model import Boundary
from reviews.errors import Conflict, Invalid
from reviews.models import Decision, Review
from reviews.pipeline import land
from reviews.selectors.clashes import clashes_of
from reviews.selectors.grid import Standing, grid_of
from reviews.selectors.rows import obstacles_to_submitting
from reviews.selectors.snapshots import snapshot_of
from reviews.services import bulk, decisions, files
from tests import factories as make
from tests import farms
from tests.farms import Defect, Farm

METRE = 1 / 111_200  # In degrees, at the equator.


def square(west, south=0, side=100):
    return shapely.box(*(metres * METRE for metres in (west, south, west + side, south + side)))


@pytest.mark.parametrize(
    ("theirs", "hectares"),
    [
        ([square(100)], 0),  # A shared edge.
        ([square(100, 100)], 0),  # A shared corner.
        ([square(98)], 0),  # A hedge that each traced for themselves.
        ([square(500)], 0),
        ([square(95)], 0.05),
        ([square(0)], 1),
        ([square(40, 40, 20)], 0.04),  # One inside the other.
        ([square(50), square(50)], 0.5),  # The same land in two files.
    ],
)
def test_land_in_common_leaves_out_edges_and_slivers(theirs, hectares):
    assert land.hectares_in_common([square(0)], theirs) == pytest.approx(hectares)


def test_a_farm_inside_a_hole_of_another_shares_no_land():
    inner = square(40, 40, 20)
    rings = [list(shape.exterior.coords) for shape in (square(0), inner)]
    assert land.hectares_in_common([land.outline_of(Boundary(0.96, "", [rings]))], [inner]) == 0


def said(review):
    return [str(clash) for clash in clashes_of(review)]


def test_both_farms_are_warned_on_their_pages_and_in_their_reports(client, reviewer, run_farms):
    _, first, second, third = run_farms(Farm(1), Farm(2, Defect.OVERLAP), Farm(3))
    warning = "Farm 2 also claims 7.61 hectares of this land."
    assert [said(each) for each in (first, second, third)] == [
        [warning],
        ["Farm 1 also claims 7.61 hectares of this land."],
        [],
    ]
    client.force_login(reviewer)
    for row in ("", "?row=", "?row=BOUNDARY"):
        assert warning in client.get(first.get_absolute_url() + row).text
    check = snapshot_of(first).checks[0]
    assert (check.status, check.message) == ("warning", warning)
    assert "hectares" in check.citations[0].quote


def test_one_title_document_with_no_number_is_a_clash(run_farms):
    deed = farms.title("Edwin Ashgrove", 0).replace(b"Title number XX100000", b"")
    changes = {"Farm 1/title.md": deed, "Farm 2/title.md": deed}
    _, first, _ = run_farms(Farm(1), Farm(2), changes=changes)
    assert said(first) == ["Farm 2 also claims its land by the very same title document."]


def test_what_the_shared_plan_holds_is_no_farm_s_claim(run_farms):
    changes = {"all.geojson": farms.boundary(1), "title.md": farms.title("Edwin Ashgrove", 1)}
    _, first, second = run_farms(Farm(1), Farm(2), changes=changes)
    assert said(first) == said(second) == []


def test_a_clash_ends_for_both_when_one_mends_its_file_or_is_rejected(reviewer, run_farms):
    _, first, second = run_farms(Farm(1), Farm(2, Defect.SAME_TITLE))
    Review.objects.filter(pk=second.pk).update(state="rejected")
    assert said(first) == []
    Review.objects.filter(pk=second.pk).update(state="in_review")
    assert said(first) == ["Farm 2 also claims title XX100001."]

    files.set_aside(file=second.files.get(name="title.md"), actor=reviewer, reason="Not theirs.")
    make.run(second)
    assert said(first) == said(second) == []


def test_a_disputed_pass_is_approved_only_by_hand_and_with_a_reason(reviewer, run_farms):
    batch, first, _ = run_farms(Farm(1), Farm(2, Defect.SAME_TITLE))
    assert make.statuses(first) == {"TENURE": "pass", "BOUNDARY": "pass"}
    every_row = batch.reviews.filter(scope="farm").values_list("rows", flat=True)
    assert bulk.confirm_clean_cells(batch=batch, actor=reviewer, rows=list(every_row)).done == 2
    assert set(Decision.objects.values_list("code", flat=True)) == {"BOUNDARY"}
    assert decisions.confirm_clean_passes(review=first, actor=reviewer) == []
    with pytest.raises(Invalid, match="Another farm"):
        make.decide(first, reviewer, "TENURE", comment="")

    make.decide(first, reviewer, "TENURE", comment="One title covers both farms.")
    make.run(first)
    assert obstacles_to_submitting(first) == []


def test_a_decision_made_before_a_clash_must_be_made_again(reviewer, run_farms):
    batch, first, second = run_farms(Farm(1), Farm(2))
    decisions.confirm_clean_passes(review=first, actor=reviewer)
    make.add(second, {"boundary.geojson": farms.boundary(2, shift=0.25)})
    make.run(second)

    assert obstacles_to_submitting(first) == [
        "Decided before another farm's claim was known: BOUNDARY."
    ]
    assert "Farm 2 also claims" in reviewer.notifications.get().text
    cells = grid_of(batch, Review.objects.all()).lines[0].cells
    assert [cell.standing for cell in cells.values()] == [Standing.DECIDED, Standing.FLAGGED]


def test_the_grid_confirms_nothing_while_a_run_may_yet_find_a_clash(reviewer, run_farms):
    batch, *_ = run_farms(Farm(1), work=False)
    with pytest.raises(Conflict, match="under way"):
        bulk.confirm_clean_cells(batch=batch, actor=reviewer, rows=[])


def test_the_grid_confirms_only_what_was_shown_and_may_be_decided(reviewer, manager, run_farms):
    batch, first, second = run_farms(Farm(1), Farm(2))
    shown = [first.rows.first().pk, second.rows.first().pk]
    assert bulk.confirm_clean_cells(batch=batch, actor=manager, rows=shown).done == 0

    make.add(second, {"late.md": b"A late note."})
    outcome = bulk.confirm_clean_cells(batch=batch, actor=reviewer, rows=shown)
    assert Decision.objects.get().review == first
    assert list(outcome.refused.values()) == [[second]]
