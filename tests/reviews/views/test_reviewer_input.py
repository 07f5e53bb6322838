"""What a reviewer says of a file, a quote or a value counts, and lasts."""

import pytest
from django.urls import reverse

from reviews.models import Finding
from reviews.runner import inline_runner
from reviews.services import files
from tests import factories as make
from tests.reviews.services.test_rows import stale, valued
from tests.reviews.views.test_workspace import act

BUFFER, MONITORING, TENURE, _ = make.CHECKLIST["requirements"]


def finding(review, code):
    return review.rows.get(code=code).finding


def map_file(client, review, code, name, *, mapped):
    address = reverse("reviews:set_mapping", args=[review.pk, review.files.get(name=name).pk])
    client.post(address, {"code": code, "mapped": mapped})
    inline_runner.work_off()


def select(client, review, code, phrase, stance="supports", name="plan.md"):
    file = review.files.get(name=name)
    words, wanted = [word.text for word in file.reading.content().pages[0].words], phrase.split()
    start = next(at for at in range(len(words)) if words[at : at + len(wanted)] == wanted)
    offsets = ",".join(map(str, range(start, start + len(wanted))))
    chosen = {"file": file.pk, "page": 1, "words": offsets, "stance": stance}
    return act(client, review, "add_evidence", code, **chosen)


def move_to(client, review, **checklist):
    address = reverse("reviews:move_to_version", args=[review.pk])
    client.post(address, {"version": make.version(**checklist).pk})
    inline_runner.work_off()


def needing(reviewer, kind):
    """A review whose one row passes by holding a file of this kind."""
    row = MONITORING | {"rules": [{"kind": "document", "any_of": [kind]}]}
    sent = {"plan.md": make.plan(), "extra.md": b"Parcels of Invented Meadow"}
    review = make.opened(reviewer, files=sent, checklist=make.version(requirements=[row]))
    files.set_kind(file=review.files.get(name="extra.md"), actor=reviewer, kind=kind)
    make.run(review)
    assert finding(review, "MONITORING").status == "pass"
    return review


@pytest.mark.parametrize("kind", ["map", "boundary", "records", "land_title"])
def test_a_row_does_not_pass_on_a_file_that_was_taken_off_it(browsing, reviewer, kind):
    review = needing(reviewer, kind)
    map_file(browsing, review, "MONITORING", "extra.md", mapped=False)
    found = finding(review, "MONITORING")
    assert found.status == "fail"
    assert "Not counted, on a reviewer's word: extra.md." in found.message
    assert select(browsing, review, "MONITORING", "Parcels of", name="extra.md").status_code == 422
    map_file(browsing, review, "MONITORING", "extra.md", mapped=True)
    assert finding(review, "MONITORING").status == "pass"


def test_a_title_that_was_taken_off_is_not_called_unreadable(browsing, reviewer):
    other = make.title("Other Person").replace(b"XX100200", b"XX300400")
    sent = {"plan.md": make.plan(), "title.md": make.title(), "other.md": other}
    review = make.reviewed(reviewer, files=sent)
    map_file(browsing, review, "TENURE", "other.md", mapped=False)
    assert finding(review, "TENURE").status == "pass"
    assert "XX300400" not in finding(review, "TENURE").message


def test_an_accepted_quote_stops_counting_when_its_file_is_taken_off(browsing, reviewer):
    review = make.reviewed(reviewer)
    act(
        browsing,
        review,
        "judge_evidence",
        "BUFFER",
        valued(review, "BUFFER").pk,
        verdict="accepted",
    )
    map_file(browsing, review, "BUFFER", "plan.md", mapped=False)
    assert finding(review, "BUFFER").status != "pass"


def test_the_quote_that_stands_for_a_file_can_be_rejected(browsing, reviewer):
    review = needing(reviewer, "map")

    def judge(verdict):
        grounds = browsing.get(review.get_absolute_url(), {"row": "MONITORING"}).context["grounds"]
        assert all(passage.evidence for passage in grounds.passages)
        [passage] = (each for each in grounds.passages if each.place.file.name == "extra.md")
        act(browsing, review, "judge_evidence", "MONITORING", passage.evidence.pk, verdict=verdict)
        make.run(review)
        return finding(review, "MONITORING").status

    assert [judge("rejected"), judge("")] == ["fail", "pass"]


@pytest.mark.parametrize("typed", ["15%", ""])
def test_a_correction_lasts_until_it_is_undone(browsing, reviewer, typed):
    review = make.reviewed(reviewer)
    words = valued(review, "BUFFER")

    def on_passage(name, **data):
        piece = finding(review, "BUFFER").evidence.filter(fingerprint=words.fingerprint).first()
        return act(browsing, review, name, "BUFFER", piece.pk, **data)

    def values():
        cited = finding(review, "BUFFER").record.values.get("buffer_pool_percentage", [])
        return {each.value.value for each in cited}

    corrected = {15} if typed else set()
    panes = on_passage("correct_value", field="buffer_pool_percentage", index=0, text=typed)
    assert "Undo correction" in panes.text
    for verdicts in ([""], ["accepted"], ["rejected", ""]):
        for verdict in verdicts:
            on_passage("judge_evidence", verdict=verdict)
        assert values() == corrected, verdicts
    for phrase in (words.record.citation.quote, "put 20% of every issuance into the buffer"):
        assert select(browsing, review, "BUFFER", phrase).status_code == 200
        assert values() == corrected, phrase
    on_passage("judge_evidence", verdict="")  # Removes the selection, and not the correction.
    make.run(review)
    assert values() == corrected
    on_passage("undo_corrections")
    assert (values(), finding(review, "BUFFER").status) == ({20}, "pass")


def test_a_contradiction_is_called_one_and_its_words_are_the_reason(browsing, review):
    panes = select(browsing, review, "MONITORING", "at forty fixed points,", "contradicts").text
    found = finding(review, "MONITORING")
    assert found.status == "fail"
    assert "contradict the requirement: “at forty fixed points,”" in found.message
    assert "Added as a contradiction of MONITORING" in panes
    assert "selected these words" not in panes
    assert review.marks.get().summary.startswith("Added as a contradiction")


@pytest.mark.parametrize(
    ("change", "goes_stale"), [({"unit": "m"}, True), ({"labels": ["Depth", "Deep"]}, False)]
)
def test_a_decision_goes_stale_when_its_field_means_something_else(
    browsing, reviewer, change, goes_stale
):
    depth = {"name": "depth", "type": "number", "unit": "cm", "labels": ["Depth"]}
    rule = {"kind": "range", "field": "depth", "minimum": 30}
    rows = [BUFFER | {"fields": ["depth"], "rules": [rule]}]
    checklist = make.version(requirements=rows, field_definitions=[depth])
    review = make.reviewed(reviewer, files={"note.md": b"Depth: 40"}, checklist=checklist)
    make.decide(review, reviewer, "BUFFER")
    move_to(browsing, review, requirements=rows, field_definitions=[depth | change])
    assert review.rows.get().requirement.version != checklist
    assert bool(stale(review)) == goes_stale


def test_a_decision_stored_by_an_earlier_release_stands_on_the_same_evidence(review, reviewer):
    make.decide(review, reviewer, "BUFFER")
    Finding.objects.update(digest="made another way")
    make.run(review)
    assert not stale(review)
