"""Plain cases that any weights must get right. They skip where the models do not load.

How well the models read is measured on held-out submissions: see docs/figures.md.
"""

import json
import re

import pytest

from checklists.spec.fields import FieldSpec
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.models.embedder import SentenceEmbedder
from reviews.pipeline.models.hub import EMBEDDING_MODEL, ENTAILMENT_MODEL
from reviews.pipeline.models.loading import load_models
from tests.installations import Installation
from tests.reviews.pipeline.drafting import (
    TENURE,
    checklist_of,
    document,
    finding_for,
    held_by,
    survey_of,
    values_in,
)

CONSULTATION = checklist_of(
    type="document_presence",
    category="Stakeholder consultation",
    requirement_text="Local stakeholders were consulted.",
)


@pytest.fixture(scope="module")
def models():
    loaded = load_models()
    return pytest.skip(" ".join(loaded.notes)) if loaded.failed else loaded


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The crediting period of the project is 12 years.", [12]),
        ("El período de acreditación del proyecto es de doce años.", [12]),
        ("The farmer has kept sheep for 12 years.", []),
    ],
)
def test_a_value_is_chosen_by_meaning(models, text, expected):
    assert values_in(document(text, models=models), "crediting_period_years") == expected


def test_an_admins_field_is_read_in_another_language_and_unit(models):
    field = FieldSpec(name="fence_height", type="number", unit="metres")
    plan = document("La altura de la cerca es de 120 cm.", models=models)
    assert values_in(plan, field) == [1.2]


@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        ("We consulted the neighbours and the parish council at a meeting on 3 May 2021.", True),
        ("No local stakeholders were consulted.", False),
        ("Local stakeholders will be consulted next year.", False),
        ("The farm sells eggs and honey from a small shop.", False),
    ],
)
def test_an_answer_is_told_from_an_admission_a_promise_and_other_talk(models, answer, passes):
    plan = document(f"# Stakeholder consultation\n{answer}", models=models)
    assert (finding_for(CONSULTATION, plan).status == "pass") is passes


@pytest.mark.parametrize(
    "request_",
    [
        "Indique qué vecinos fueron consultados y en qué fechas.",
        "Précisez comment les riverains ont été consultés.",
        "Popište, jak byli místní obyvatelé osloveni a konzultováni.",
    ],
)
def test_a_forms_request_in_another_language_is_no_answer(models, request_):
    plan = document(f"# Stakeholder consultation\n{request_}", models=models)
    assert finding_for(CONSULTATION, plan).status != "pass"


@pytest.mark.parametrize(
    ("answer", "is_placeholder"),
    [
        *((each, True) for each in ("To be completed.", "TBD", "[Insert text here]")),
        *((each, False) for each in ("Not applicable.", "Confirmado.", "Completed in 2023.")),
    ],
)
def test_a_placeholder_is_told_from_a_short_answer(models, answer, is_placeholder):
    plan = document(f"# Stakeholder consultation\n{answer}", models=models)
    finding = finding_for(CONSULTATION, plan)
    assert ("only a placeholder" in finding.message) is is_placeholder
    assert finding.status == "fail" or not is_placeholder


@pytest.mark.parametrize(("proprietor", "passes"), [("THOMAS FINCH", True), ("EVE MOSS", False)])
def test_a_title_must_name_the_owner_and_not_the_agent(models, proprietor, passes):
    text = (
        "Project plan\n# Contacts\nLand agent | Eve Moss\n"
        "# Ownership\nThe land is owned by Tom Finch."
    )
    finding = finding_for(TENURE, document(text, models=models), held_by(proprietor))
    assert (finding.status == "pass") is passes


def test_a_deed_of_another_country_is_recognised_and_gives_its_holder(models):
    text = "Escritura de propiedad\nPropietario: Luis Gil Ortega\nFinca número 4412"
    deed = document(text, DocumentKind.LAND_TITLE, models=models)
    assert survey_of(deed).kind is DocumentKind.LAND_TITLE
    assert values_in(deed, "owner_name") == ["Luis Gil Ortega"]


def test_the_sentence_that_answers_comes_before_one_that_only_sounds_like_the_question(models):
    sentences = ["It is stated in the annex.", "Cores are taken each spring."]
    assert models.relevance(sentences, ["How often it is measured is stated."]).argmax() == 1


def test_a_texts_vector_is_the_same_in_any_batch(models):
    texts = [f"The fence is {number} metres long." for number in ("two", "six", "ten")]
    together = SentenceEmbedder(EMBEDDING_MODEL).embed([*texts, "Oats.", texts[0]])
    alone = [models.vectors([text])[0] for text in (*texts, "Oats.", texts[0])]
    assert (together == alone).all()


def test_the_models_are_known_by_their_hashes(models):
    hashed = "[0-9a-f]{12}"
    used = rf"{EMBEDDING_MODEL}@{hashed}\+{hashed} and {ENTAILMENT_MODEL}@{hashed}\+{hashed}"
    assert re.fullmatch(rf"The local models were {used}\.", *models.run_notes)


@pytest.mark.processes
def test_a_second_review_of_a_folder_ends_cleanly_and_records_the_model(models, tmp_path):
    """All its results are stored, so it is done while a model is still warming up."""
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "plan.md").write_text("# Project plan\n\nThe farm grows oats.\n")
    with Installation(tmp_path, ASSAY_ENTAILMENT_MODEL="") as assay:
        for name in ("first.json", "second.json"):
            assay.run("review", "in", "--json", name, code=0)
            notes = json.loads((tmp_path / name).read_text())["notes"]
            assert f"The local models were {models.name.partition(' and ')[0]}." in notes
