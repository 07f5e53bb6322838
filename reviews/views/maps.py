"""A review's land on a map, and as KML."""

from io import BytesIO
from typing import Any
from uuid import UUID

from csp.decorators import csp_update
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.utils.text import slugify
from django.views.decorators.http import require_safe
from shapely.geometry import mapping

from accounts.map_tiles import origin_of
from accounts.models import TeamSettings
from accounts.views import signed_in
from reviews import downloads
from reviews.kml import kml_of
from reviews.selectors.maps import layers_of, rivals_of
from reviews.views.frame import render_review, review_or_404


@require_safe
def map_page(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review, team = review_or_404(request, review_id), TeamSettings.current()
    layers, rivals = layers_of(review), rivals_of(review, signed_in(request))
    shapes = {f"layer-{number}": layer.shape for number, layer in enumerate(layers)}
    for number, rival in enumerate(rivals):
        if rival.theirs and rival.overlap:
            shapes |= {f"theirs-{number}": rival.theirs, f"overlap-{number}": rival.overlap}
    drawing: dict[str, Any] = {
        "shapes": {key: mapping(shape) for key, shape in shapes.items()},
        "tiles": team.map_tiles,
        "credit": team.map_credit,
    }

    def page(request: HttpRequest) -> HttpResponse:
        return render_review(request, review, "map", layers=layers, rivals=rivals, drawing=drawing)

    origin = origin_of(team.map_tiles)
    return csp_update({"img-src": [origin] if origin else []})(page)(request)  # type: ignore


@require_safe
def boundary_kml(request: HttpRequest, review_id: UUID) -> FileResponse:
    review = review_or_404(request, review_id)
    if not (layers := layers_of(review)):
        raise Http404
    name = f"{slugify(str(review))[:80] or 'review'}-boundary.kml"
    return downloads.attachment(BytesIO(kml_of(str(review), layers)), name)
