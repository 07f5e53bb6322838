"""The workspace's panes and actions."""

import pytest
from django.urls import reverse

from checklists.spec.fields import BUILT_IN_FIELDS
from reviews.pipeline.evidence import Value
from reviews.templatetags.reviewing import in_unit
from tests import factories

HTMX = {"HX-Request": "true"}


def act(client, review, name, code, *keys, **data):
    row = review.rows.get(code=code)
    address = reverse(f"reviews:{name}", args=[review.pk, row.pk, *keys])
    return client.post(address, {"revision": row.revision, **data}, headers=HTMX)


def test_it_opens_at_the_first_row_that_needs_thought(browsing, reviewer):
    review = factories.reviewed(reviewer)
    assert browsing.get(review.get_absolute_url()).context["row"].code == "NEIGHBOURS"


def test_a_decision_leads_to_the_next_undecided_row_of_the_filter(browsing, review):
    answer = act(browsing, review, "decide", "BUFFER", outcome="not_approved", show="flagged")
    assert answer["HX-Replace-Url"].endswith("?row=NEIGHBOURS&show=flagged")
    shown = answer.context["worklist"].shown
    assert [row.code for row in shown] == ["BUFFER", "NEIGHBOURS"]


def test_only_the_passes_that_were_shown_are_confirmed(browsing, review):
    seen = review.rows.filter(code__in=["BUFFER", "TENURE"]).values_list("pk", flat=True)
    address = reverse("reviews:confirm_passes", args=[review.pk])
    browsing.post(address, {"rows": ""})
    assert not review.decisions.exists()
    browsing.post(address, {"rows": ",".join(map(str, seen))})
    assert [decision.code for decision in review.decisions.all()] == ["TENURE"]


def test_rejected_evidence_stays_in_sight_and_can_be_taken_back(browsing, review):
    def judge(verdict):
        piece = review.rows.get(code="BUFFER").finding.evidence.exclude(document=None).last()
        answer = act(browsing, review, "judge_evidence", "BUFFER", piece.pk, verdict=verdict)
        return answer.text

    panes = judge("rejected")
    assert "passage rejected" in panes
    assert 'id="viewer"' not in panes, "the page stays where the reviewer left it"
    assert "passage rejected" not in judge("")


def test_values_stand_side_by_side_by_document(browsing, review):
    grounds = browsing.get(review.get_absolute_url(), {"row": "TENURE"}).context["grounds"]
    owners = {each.file.name: each.cells[0][0][0].value.lower() for each in grounds.values}
    assert owners == {"plan.md": "marta example", "title.md": "marta example"}


@pytest.mark.parametrize(
    "sent", [{"words": "1,x"}, {"words": ""}, {"words": "99999"}, {"page": 7}, {"revision": "new"}]
)
def test_a_bad_selection_is_refused_with_a_reason(browsing, review, sent):
    file = review.files.get(name="plan.md")
    sound = {"file": file.pk, "page": 1, "words": "1,2", "stance": "supports"}
    answer = act(browsing, review, "add_evidence", "BUFFER", **sound | sent)
    assert answer.status_code == 422
    assert answer.context["error"]
    assert not review.marks.exists()


def test_peoples_and_documents_text_stays_text(browsing, reviewer):
    markup = "<img src=x>"
    files = {f"{markup}.md": factories.plan(buffer=f"20% {markup}")}
    review = factories.reviewed(reviewer, files=files, name=markup)
    factories.decide(review, reviewer, "BUFFER", comment=markup)
    here = review.get_absolute_url()
    for page in ("?row=BUFFER", "files/", "mapping/", "trail/", "rounds/", f"search/?q={markup}"):
        text = browsing.get(here + page).text
        assert markup not in text
        assert "&lt;img src=x&gt;" in text


def test_a_code_of_any_spelling_opens_its_row(browsing, reviewer):
    code = "4.2/a & b #1"
    rows = [
        factories.CHECKLIST["requirements"][3] | {"requirement_id": each} for each in ("A", code)
    ]
    review = factories.reviewed(reviewer, checklist=factories.version(requirements=rows))
    answer = act(browsing, review, "decide", "A", outcome="approved")
    assert browsing.get(answer["HX-Replace-Url"]).context["row"].code == code


@pytest.mark.parametrize(
    ("field", "value", "shown"),
    [
        ("buffer_pool_percentage", 20.0, "20%"),
        ("area_hectares", 1200.5, "1,200.5 ha"),
        ("project_start_date", "2022-03-04", "4 Mar 2022"),
        ("leakage_percentage", 0.0, "0%"),
        ("owner_name", "2022-03-04", "2022-03-04"),
    ],
)
def test_a_value_is_shown_in_its_unit(field, value, shown):
    assert in_unit(Value(field=field, value=value, raw=""), BUILT_IN_FIELDS[field]) == shown
