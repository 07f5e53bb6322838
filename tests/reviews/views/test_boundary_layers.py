"""The area of several boundary files, and of one whose layers differ."""

import pytest
from django.urls import reverse
from shapely.affinity import translate

from reviews.runner import inline_runner
from tests import factories as make
from tests.documents.reading.formats.samples import SQUARE, kml, layered_kml

AREA = {
    "requirement_id": "AREA",
    "category": "Project area",
    "requirement_text": "The project area in the plan agrees with the boundary.",
    "validation_type": "cross_document",
    "fields": ["area_hectares"],
    "rules": [{"kind": "agreement", "field": "area_hectares", "tolerance_percent": 1}],
}


def reviewed(reviewer, hectares, **boundaries):
    plan = make.plan() + f"\n## 5 Project area\n\nProject area: {hectares} hectares\n".encode()
    files = {"plan.md": plan} | {f"{name}.kml": xml.encode() for name, xml in boundaries.items()}
    return make.reviewed(reviewer, files=files, checklist=make.version(requirements=[AREA]))


@pytest.mark.parametrize(
    ("metres_apart", "claimed", "status"),
    [(500, 200, "fail"), (500, 150, "pass"), (2000, 200, "pass")],
)
def test_land_in_two_files_counts_once(reviewer, metres_apart, claimed, status):
    review = reviewed(reviewer, claimed, a=kml(SQUARE), b=kml(translate(SQUARE, metres_apart)))
    assert make.statuses(review) == {"AREA": status}


def test_a_person_chooses_among_layers_that_differ(browsing, reviewer):
    review = reviewed(reviewer, 100, farm=layered_kml(Farm=SQUARE, Wood=SQUARE.buffer(-250)))
    file = review.files.get(name="farm.kml")
    finding = review.rows.get().finding
    assert finding.status == "needs_review"
    assert "“Wood”: 25.00 ha" in finding.message
    assert "Use of Wood" in browsing.get(reverse("reviews:file", args=[review.pk, file.pk])).text

    def choose(*uses):
        address = reverse("reviews:choose_layers", args=[review.pk, file.pk])
        page = browsing.post(address, {"use": uses}, follow=True).text
        inline_runner.work_off()
        return page, review.rows.get().finding

    assert "At least one layer must count" in choose("ignore", "ignore")[0]
    assert "for each layer" in choose("count")[0]
    _, finding = choose("count", "subtract")
    assert (finding.status, "75 ha" in finding.message) == ("fail", True)
    assert choose("count", "ignore")[1].status == "pass"
