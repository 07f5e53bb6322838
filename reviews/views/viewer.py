"""The page viewer, search, and the bytes of pages and files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from checklists.spec.kinds import DocumentKind
from documents.models import Page as StoredPage
from documents.reading.model import Box, Form, Page, UnreadableFile
from documents.reading.reader import render_page
from documents.services import local_path
from reviews import downloads
from reviews.errors import Invalid
from reviews.forms.viewer import ViewForm
from reviews.models import Review, SubmittedFile
from reviews.selectors import search as searching
from reviews.selectors.files import files_in_use
from reviews.selectors.passages import Place, Places, checks_of, grounds_of
from reviews.selectors.rows import rows_of
from reviews.views import layouts
from reviews.views.frame import file_or_404, is_partial, render_review, review_or_404, valid_data

IMAGE_WIDTH = 1600  # Sharp at twice the width of the viewer on a small laptop.
IMAGE_SECONDS = 8 * 60 * 60  # A page never changes, so a browser keeps it for the working day.


@dataclass(frozen=True)
class View:
    """One page of one file, laid out."""

    file: SubmittedFile
    files: list[SubmittedFile]  # Those that the viewer can turn to.
    page: Page
    labels: list[tuple[int, str]]  # Every page's number, and a sheet's name.
    layout: layouts.Layout
    key: str = ""  # Of the citation that it shows.
    selected: Sequence[int] = ()  # Words that are offered as evidence when it opens.

    @property
    def previous(self) -> int | None:
        return self.page.number - 1 or None

    @property
    def next(self) -> int | None:
        return self.page.number + 1 if self.page.number < len(self.labels) else None


@require_safe
@vary_on_headers("HX-Request")
def page(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    try:
        asked = valid_data(ViewForm(request.GET))
    except Invalid as error:
        raise Http404 from error
    file = file_or_404(review, asked["file"])
    shown = _page_of(file, asked["page"] or 1)
    selected = [offset for offset in asked["words"] if 0 <= offset < len(shown.words)]
    words = selected or searching.words_matching(shown, asked["q"])
    boxes = layouts.line_boxes(shown, words)
    layout = _layout(file, shown, words, boxes, as_text=asked["text"], part=asked["part"])
    return _respond(request, review, replace(_view(review, file, shown, layout), selected=selected))


@require_safe
@vary_on_headers("HX-Request")
def citation(
    request: HttpRequest, review_id: UUID, key: str, row_id: UUID | None = None
) -> HttpResponse:
    """Words that a row cites or, with no row, that an issue or a check cites."""
    review = review_or_404(request, review_id)
    if row_id:
        row = get_object_or_404(rows_of(review), pk=row_id)
        calculated = (c for each in row.finding.record.calculations for c in each.citations)
        places = grounds_of(review, row).places + Places(review).of(calculated)
    else:
        places = [place for _, cited in checks_of(review) for place in cited]
        places += Places(review).of(quote for each in review.issues.all() for quote in each.quotes)
    place = next((place for place in places if place.key == key), None)
    if place is None:
        raise Http404
    return _respond(request, review, _view_of(review, place))


@require_safe
def search(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review, query = review_or_404(request, review_id), request.GET.get("q", "").strip()
    hits = searching.search(review, query)
    context = {"review": review, "query": query, "hits": hits, "limit": searching.MAX_HITS}
    return render(request, "reviews/viewer/hits.html", context)


@require_safe
def page_image(request: HttpRequest, review_id: UUID, file_id: UUID, number: int) -> HttpResponse:
    file = file_or_404(review_or_404(request, review_id), file_id)
    printed = StoredPage.objects.filter(reading=file.reading_id, number=number, form=Form.PRINT)
    if file.document is None or not printed.exists():
        raise Http404
    try:
        image = render_page(local_path(file.document), number, width=IMAGE_WIDTH)
    except (UnreadableFile, FileNotFoundError) as error:
        raise Http404 from error
    response = HttpResponse(image, content_type="image/jpeg")
    patch_cache_control(response, private=True, max_age=IMAGE_SECONDS)
    return response


@require_safe
def download(request: HttpRequest, review_id: UUID, file_id: UUID) -> FileResponse:
    return downloads.original(file_or_404(review_or_404(request, review_id), file_id))


def first_view(review: Review, places: Sequence[Place]) -> View | None:
    """The best citation or, where there is none, the first page of the plan."""
    if places:
        return _view_of(review, places[0])
    files = files_in_use(review).exclude(reading=None)
    file = min(files, key=lambda file: file.kind is not DocumentKind.PROJECT_PLAN, default=None)
    if file is None:
        return None
    shown = _page_of(file, 1)
    return _view(review, file, shown, _layout(file, shown, [], []))


def _view_of(review: Review, place: Place) -> View:
    cited = place.citation
    shown = _page_of(place.file, cited.page)
    layout = _layout(place.file, shown, cited.words, cited.boxes)
    return _view(review, place.file, shown, layout, place.key)


def _view(
    review: Review, file: SubmittedFile, shown: Page, layout: layouts.Layout, key: str = ""
) -> View:
    files = list(files_in_use(review).exclude(reading=None))
    labels = StoredPage.objects.filter(reading=file.reading_id).values_list("number", "label")
    return View(file, files if file in files else [file, *files], shown, list(labels), layout, key)


def _page_of(file: SubmittedFile, number: int) -> Page:
    return get_object_or_404(StoredPage, reading=file.reading_id, number=number).content()


def _layout(
    file: SubmittedFile,
    shown: Page,
    words: list[int],
    boxes: list[Box],
    *,
    as_text: bool = False,
    part: str | None = None,
) -> layouts.Layout:
    if shown.form is Form.PRINT and not as_text:
        return layouts.as_print(shown, boxes)
    if shown.form is Form.SHEET:
        return layouts.as_sheet(shown, set(words), part)
    assert file.reading  # It has a page.
    return layouts.as_flow(shown, file.reading.content(with_pages=False), set(words), part)


def _respond(request: HttpRequest, review: Review, view: View) -> HttpResponse:
    if is_partial(request):
        return render(request, "reviews/viewer/page.html", {"review": review, "view": view})
    return render_review(request, review, "document", view=view)
