import pytest

from reviews.pipeline.text.language import language_of
from reviews.pipeline.validation import check_submission
from tests.reviews.pipeline.drafting import checklist_of, document, facts_of, finding_for
from tests.reviews.pipeline.scripted import ONLY_SHARED_WORDS

PROSE = {
    "en": "The farm lies in a wide valley and we have grown wheat and beans there for many years.",
    "es": "La finca está en un valle ancho y allí cultivamos trigo y habas desde hace muchos años.",
    "pt": "A fazenda fica num vale largo e nós cultivamos lá trigo e feijão há muitos anos.",
    "fr": "La ferme se trouve dans une large vallée et nous y cultivons du blé depuis des années.",
    "cs": "Statek leží v širokém údolí a už mnoho let tam pěstujeme pšenici, ječmen a také řepku.",
    "sk": "Statok leží v širokom údolí a už veľa rokov tam pestujeme pšenicu, jačmeň a tiež repku.",
    "de": "Der Hof liegt ganz oben in einem weiten und sehr schönen Tal, und wir haben dort schon "
    "seit vielen Jahren nicht mehr gepflügt, weil wir ihn schonen und besser machen wollen.",
}
BUFFER = checklist_of({"kind": "range", "field": "buffer_pool_percentage", "minimum": 20})


@pytest.mark.parametrize("code", PROSE)
def test_a_documents_language_is_told_and_only_an_unsupported_one_is_reported(code):
    facts = facts_of(document(PROSE[code]))
    reported = [check.message for check in check_submission([facts]) if check.name == "language"]
    assert facts.survey.language == code
    assert ["is in German" in message for message in reported] == [True] * (code == "de")


def test_names_and_figures_show_no_language():
    assert language_of("Mill Farm | 12 ha | Tom Finch | Quercus robur | 2021") == ""


@pytest.mark.parametrize(
    ("checklist", "answer", "in_english"),
    [
        (checklist_of(type="document_presence"), "", "fail"),
        (BUFFER, "", "fail"),
        (BUFFER, "Buffer pool: [[15%]]", "fail"),
        (BUFFER, "Buffer pool: [[20%]]", "pass"),
    ],
)
def test_rows_in_an_unsupported_language_neither_fail_nor_pass(checklist, answer, in_english):
    english, german = (
        finding_for(checklist, document(f"{PROSE[code]}\n{answer}", embedder=ONLY_SHARED_WORDS))
        for code in ("en", "de")
    )
    assert (english.status, german.status) == (in_english, "needs_review")
    assert "is in German, which Assay does not support" in german.message
