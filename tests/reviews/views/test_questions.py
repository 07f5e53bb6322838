"""Searching by meaning."""

import html
import re

import pytest
from django.urls import reverse

from reviews.models import MemoEntry
from reviews.pipeline.models.loading import EMBEDDING_MODEL, load_models
from reviews.pipeline.text import questions
from reviews.services import files, passage_search
from tests import factories as make

PORTUGUESE = """# Plano do projeto

## Solo

As amostras são colhidas todos os anos em quarenta pontos fixos.

## Imóvel

A fazenda pertence a Joana Exemplo, que é a sua única proprietária.

## Vizinhos

Fizemos uma reunião com seis famílias no salão da aldeia.
""".encode()


def best(review, question, **options):
    ranking = passage_search.rank_passages(review, question, **options)
    return [passage.entry.text for passage in ranking.best]


def test_a_question_finds_its_answer_in_another_language(reviewer, settings):
    if not load_models(EMBEDDING_MODEL, "").can_translate:
        pytest.skip("the model cannot be downloaded here")
    review = make.reviewed(reviewer, files={"plano.md": PORTUGUESE})
    assert best(review, "Who owns the land?") == []
    settings.ASSAY_EMBEDDING_MODEL = EMBEDDING_MODEL
    assert "pertence a Joana" in best(review, "Who owns the land?")[0]
    assert "amostras" in best(review, "À quelle fréquence le sol est-il échantillonné ?")[0]


def test_a_result_opens_its_page_with_its_words_selected(browsing, reviewer):
    review = make.reviewed(reviewer, files={"plan.md": make.plan(), "bad.pdf": b"%PDF-1.4 cut"})
    address = reverse("reviews:related_passages", args=[review.pk])
    found = browsing.get(address, {"q": "Were the <b>neighbours</b> consulted?\x00"}).text
    assert "not searched in full: bad.pdf" in found and "<b>" not in found
    link = html.unescape(re.search(r'<button hx-get="(.*?)"', found)[1])
    view = browsing.get(f"{link},99999").context["view"]
    assert view.page.quote(view.selected).startswith("All six neighbours were consulted")


def test_indexing_goes_on_from_where_it_stopped_and_is_done_once(reviewer, monkeypatch):
    monkeypatch.setattr(passage_search, "_ENTRIES_A_SLICE", 3)
    copies = {"plan.md": make.plan(), "copy.md": make.plan() + b"\nA copy.", "t.md": make.title()}
    review, kept = make.reviewed(reviewer, files=copies), MemoEntry.objects.count()
    searched = []
    while not (ranking := passage_search.rank_passages(review, "soil", seconds=0)).is_complete:
        searched.append(len(ranking.passages))
    assert len(searched) > 3 and searched == sorted(set(searched))
    assert MemoEntry.objects.count() > kept

    monkeypatch.delattr(questions, "vectors_of")
    assert len(best(review, "soil")) == 1 and best(review, "proprietor")
    files.set_aside(file=review.files.get(name="t.md"), actor=reviewer, reason="Not ours.")
    assert best(review, "proprietor") == best(review, " ") == []
