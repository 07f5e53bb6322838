"""Claims across the registry, and the map."""

import json

import pytest
import shapely
from django.core.exceptions import ValidationError
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.map_tiles import origin_of, validate_tile_address
from accounts.models import TeamSettings
from audit.models import AuditEvent
from documents.reading.reader import read_file
from reviews.models import Claim, Clash, UncomparedReview
from reviews.runner import sweeper
from reviews.selectors.claims import ids_of_outlines_reaching, size_class
from reviews.selectors.clashes import clashes_of
from reviews.services import cases, decisions
from tests import factories as make
from tests import farms

LAND = "Another review in the registry also claims some of this land. A manager can say which."


@pytest.fixture
def project(version):
    def reviewed(reviewer, name, number, shift=0.0, title=None):
        files = {
            "boundary.geojson": farms.boundary(number, shift),
            "title.md": farms.title("Edwin Ashgrove", title or number),
        }
        return make.reviewed(reviewer, files=files, checklist=version, name=name)

    return reviewed


def said(review):
    return [str(clash) for clash in clashes_of(review)]


def drawn(page):
    return json.loads(page.text.split('type="application/json">')[1].split("</script>")[0])


def test_only_who_may_see_the_other_review_learns_of_it(client, reviewer, manager, project):
    ours = project(reviewer, "North", 1)
    neighbour = project(reviewer, "Neighbour", 11)
    theirs = project(make.user("colleague"), "Secret Holding", 2, shift=0.25)
    assert (said(ours), said(theirs), said(neighbour)) == ([LAND], [LAND], [])
    confirmed = decisions.confirm_clean_passes(review=ours, actor=reviewer)
    assert "BOUNDARY" not in [decision.code for decision in confirmed]
    make.run(ours)

    client.force_login(reviewer)
    address = reverse("reviews:map", args=[ours.pk])
    page = client.get(address)
    assert "Ask colleague or a manager" in page.text
    assert list(drawn(page)["shapes"]) == ["layer-0"]
    for path in ("map/", "?row=", "?row=BOUNDARY", "trail/", "report.json", "report.md"):
        shown = client.get(ours.get_absolute_url() + path).getvalue().decode()
        assert not any(secret in shown for secret in ("Secret", str(theirs.pk), "7.61")), path

    client.force_login(manager)
    page = client.get(address)
    assert "Secret Holding</a> also claims 7.61 hectares" in page.text
    shapes = {key: shapely.geometry.shape(each) for key, each in drawn(page)["shapes"].items()}
    assert shapes["overlap-0"].area == pytest.approx(shapes["layer-0"].area / 4, rel=0.01)


def test_a_title_is_found_again_in_any_batch_or_none(reviewer, run_farms, project):
    _, farm = run_farms(farms.Farm(1))
    project(reviewer, "Elsewhere", 50, title=1)
    assert said(farm) == [
        "Another review in the registry also claims title XX100001. A manager can say which."
    ]


def test_a_project_that_is_reviewed_again_is_no_rival_to_itself(reviewer, project, version):
    first = project(reviewer, "North", 1)
    again = cases.open_review(actor=reviewer, project=first.project, version=version)
    make.add(again, {"boundary.geojson": farms.boundary(1)})
    make.run(again)
    assert again.claims.exists() and said(first) == said(again) == []


def test_reviews_from_before_an_upgrade_are_compared_by_the_sweeper(reviewer, project):
    earlier = [project(reviewer, "North", 1), project(reviewer, "East", 2, shift=0.25)]
    Clash.objects.all().delete(), Claim.objects.all().delete()
    UncomparedReview.objects.bulk_create(UncomparedReview(review=each) for each in earlier)
    sweeper.sweep()
    assert [said(each) for each in earlier] == [[LAND], [LAND]]
    assert not UncomparedReview.objects.exists()


def test_the_index_finds_just_the_outlines_that_reach_a_box(reviewer, project):
    claim = project(reviewer, "North", 1).claims.get(kind=Claim.Kind.LAND)
    sides = st.floats(-4, 1.5).map(lambda power: 10**power)
    boxes = st.tuples(st.floats(-1, 1), st.floats(-1, 1), sides, sides).map(
        lambda box: (box[0] - box[2] / 2, box[1] - box[3] / 2, box[0] + box[2], box[1] + box[3])
    )

    @settings(max_examples=60)
    @given(boxes, boxes)
    def check(stored, asked):
        corners = dict(zip(("west", "south", "east", "north"), stored, strict=True))
        Claim.objects.filter(pk=claim.pk).update(size_class=size_class(stored), **corners)
        common = shapely.box(*stored).intersection(shapely.box(*asked))
        if common.is_empty or common.area:
            assert ids_of_outlines_reaching(asked) == ([claim.pk] if common.area else [])

    check()


def test_the_kml_holds_the_same_land(client, reviewer, version, tmp_path):
    ring, hole = (
        shapely.box(*box) for box in ((1, 50, 1.01, 50.01), (1.002, 50.002, 1.004, 50.004))
    )
    files = {"<a> & b.geojson": shapely.to_geojson(ring.difference(hole)).encode()}
    review = make.reviewed(reviewer, files=files, checklist=version)
    client.force_login(reviewer)
    saved = tmp_path / "saved.kml"
    saved.write_bytes(client.get(reverse("reviews:boundary_kml", args=[review.pk])).getvalue())
    stored = review.files.get().reading.content().boundary
    assert read_file(saved).boundary.area_hectares == pytest.approx(stored.area_hectares)
    assert "&lt;a&gt; &amp; b.geojson" in saved.read_text()


def test_only_the_map_may_ask_only_the_tile_server(client, admin, project):
    review = project(admin, "North", 1)
    client.force_login(admin)
    address = reverse("reviews:map", args=[review.pk])
    assert "http" not in client.get(address)["Content-Security-Policy"]

    tiles = "https://{s}.tiles.example.org:8443/{z}/{x}/{y}.png?key=1"
    client.post(reverse("admin:team_settings"), {"map_tiles": tiles})
    assert TeamSettings.current().map_tiles == tiles
    assert "map tiles" in AuditEvent.objects.filter(chain="site").last().summary
    assert "https://*.tiles.example.org:8443" in client.get(address)["Content-Security-Policy"]
    assert "http" not in client.get(review.get_absolute_url())["Content-Security-Policy"]


@pytest.mark.parametrize(
    "address",
    [
        "tiles.example.org/{z}/{x}/{y}.png",
        "https://tiles.example.org/",
        "https://tiles.example.org; script-src */{z}/{x}/{y}",
        "https://tiles.example.org/{z}/{x}/{y}.png?key={key}",
    ],
)
def test_a_bad_tile_address_is_refused(address):
    with pytest.raises(ValidationError):
        validate_tile_address(address)
    assert ";" not in origin_of(address)
