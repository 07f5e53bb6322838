"""Pages of each form, search, and downloads."""

import re
from io import BytesIO

import pytest
from django.urls import reverse
from PIL import Image
from reportlab.pdfbase.pdfdoc import PDFString

from documents.reading.model import Boundary, Box, Page, Word
from reviews import sample
from reviews.selectors.search import search, words_matching
from reviews.views import layouts
from tests import factories
from tests.documents.reading.printed.samples import pdf, prose
from tests.documents.reading.printed.test_markup import STRIKES, note


def view(client, review, name, **query):
    file = review.files.get(name=name)
    return client.get(reverse("reviews:view", args=[review.pk]), {"file": file.pk, **query})


def test_a_printed_page_has_an_image_and_its_text(browsing, reviewer):
    review = factories.reviewed(reviewer, files={"a.pdf": sample.files()["Titles/XX900101.pdf"]})
    address = re.search('<image href="(.*?)"', view(browsing, review, "a.pdf").text)[1]
    image = browsing.get(address)
    assert Image.open(BytesIO(image.content)).width == 1600
    assert "private" in image["Cache-Control"]
    assert browsing.get(address.replace("/1.jpg", "/9.jpg")).status_code == 404
    assert ">PROPRIETOR: </span>" in view(browsing, review, "a.pdf", text=1).text


def test_notes_and_struck_text_are_shown_above_their_page(browsing, reviewer):
    remark = note("Text", (5, 5, 21, 21), "<b>Too high</b>", T=PDFString("A. Finch"))
    marked = pdf(lambda canvas: (prose(canvas), STRIKES["line"](canvas), remark(canvas)))
    shown = view(browsing, factories.reviewed(reviewer, files={"a.pdf": marked}), "a.pdf").text
    assert '“35%” <span class="muted">struck through' in shown
    assert '“&lt;b&gt;Too high&lt;/b&gt;” <span class="muted">note by A. Finch' in shown


def test_a_long_sheet_opens_at_the_cell(browsing, reviewer, monkeypatch):
    monkeypatch.setattr(layouts, "CELLS_IN_A_PART", 20)
    rows = "".join(f"Plot {number},Winter wheat {number}\n" for number in range(2, 40))
    review = factories.reviewed(reviewer, files={"crops.csv": f"Plot,Crop\n{rows}".encode()})
    answer = view(browsing, review, "crops.csv", q="wheat 33")
    sheet = answer.context["view"].layout
    marked = [(n, cell.text) for n, cells in sheet.rows for cell in cells if cell.marked]
    assert (sheet.columns, marked) == (["A", "B"], [(33, "Winter wheat 33")])
    assert "Part 4 of 4" in answer.text


def test_flowing_text_shows_every_word_once_and_tables_as_tables(browsing, reviewer):
    text = b"# Fields\n\nTwo are sown.\n\n| Field | Area |\n|---|---|\n| Top | 4 ha |\n"
    review = factories.reviewed(reviewer, files={"notes.md": text})
    answer = view(browsing, review, "notes.md")
    shown = [int(offset) for offset in re.findall(r'data-words="(\d+)"', answer.text)]
    assert shown == list(range(len(answer.context["view"].page.words)))
    assert answer.text.count("<td>") == 4


def test_a_boundary_is_drawn_true_to_its_shape(browsing, reviewer):
    square = sample.files()["Land/Boundary.geojson"]
    review = factories.reviewed(reviewer, files={"land.geojson": square})
    answer = view(browsing, review, "land.geojson")
    frame = answer.context["view"].layout.outline.frame
    assert frame.width == pytest.approx(frame.height, rel=0.01)
    assert '<path d="M' in answer.text


def test_an_outline_across_the_date_line_is_one_piece_with_north_up():
    ring = [(179.5, 0.0), (-179.5, 0.0), (179.5, 1.0)]
    outline = layouts.as_outline(Boundary(1, "WGS 84", [[ring]]))
    assert outline.paths == ["M0,1000 1000,1000 0,0Z"]


@pytest.mark.parametrize("query", ["ŽLUTÝ kůň", "owner's  land", "(a+b)", "žlutý ku\u030aň"])
def test_search_ignores_case_spacing_and_the_shape_of_quotes(reviewer, query):
    text = "The žlutý\n\nkůň grazes the owner’s land (a+b).".encode()
    review = factories.reviewed(reviewer, files={"notes.txt": text})
    assert [hit.file.name for hit in search(review, query)] == ["notes.txt"]


@pytest.mark.parametrize("query", ["", "\x00", ".*", "[", "\\"])
def test_a_query_is_never_a_pattern(review, query):
    assert search(review, query) == []


def test_a_match_marks_the_words_that_it_touches():
    texts = ["the", "buffer", "pool,", "and", "buffer", "pools"]
    page = Page(1, [Word(text, Box(0, 0, 1, 1), line=at // 2) for at, text in enumerate(texts)])
    words = words_matching(page, "Buffer pool")
    assert words == [1, 2, 4, 5]
    assert len(layouts.line_boxes(page, words)) == 3


def test_a_download_is_never_active_content(browsing, reviewer):
    content = b"<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>"
    review = factories.opened(reviewer, files={'Maps/a"č.svg': content})
    answer = browsing.get(reverse("reviews:download", args=[review.pk, review.files.get().pk]))
    assert answer.getvalue() == content
    assert answer["Content-Type"] == "application/octet-stream"
    assert answer["Content-Disposition"] == "attachment; filename*=utf-8''a%22%C4%8D.svg"
    assert answer["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in answer["Content-Security-Policy"]


@pytest.mark.parametrize("typed", ["cote d'or", "CÔTE D’OR", "lodz", "cafe noir"])
def test_a_search_finds_words_whatever_their_accents(browsing, reviewer, typed):
    text = "La Côte d’Or, Łódź et le cafe\u0301 noir."
    review = factories.reviewed(reviewer, files={"note.md": text.encode()})
    assert (
        len(browsing.get(f"{review.get_absolute_url()}search/", {"q": typed}).context["hits"]) == 1
    )
