"""A review's land as a map shows it: its boundaries, and what other reviews claim of it."""

from dataclasses import dataclass

import shapely
from django.db.models import QuerySet
from shapely.geometry.base import BaseGeometry

from accounts.models import User
from documents.reading.model import Form
from reviews.models import Claim, Clash, Review, SubmittedFile
from reviews.permissions import visible_reviews
from reviews.selectors.clashes import clashes_of
from reviews.selectors.files import files_in_use


@dataclass(frozen=True)
class MapLayer:
    name: str
    hectares: float
    shape: BaseGeometry


@dataclass(frozen=True)
class Rival:
    """A clash as one person may know it. Without the right to see the other review: whom to ask."""

    kind: str
    ask: User | None
    clash: Clash | None = None
    theirs: BaseGeometry | None = None
    overlap: BaseGeometry | None = None


def boundary_files(review: Review) -> QuerySet[SubmittedFile]:
    return files_in_use(review).filter(reading__pages__number=1, reading__pages__form=Form.OUTLINE)


def layers_of(review: Review) -> list[MapLayer]:
    layers = []
    for file in boundary_files(review).select_related("reading"):
        assert file.reading  # It has a boundary.
        if boundary := file.reading.content(with_pages=False).boundary:
            shape = shapely.MultiPolygon([(outer, holes) for outer, *holes in boundary.polygons])
            layers.append(MapLayer(file.name, boundary.area_hectares, shape))
    return layers


def rivals_of(review: Review, user: User) -> list[Rival]:
    clashes = clashes_of(review)
    others = visible_reviews(user).filter(pk__in=[clash.other_id for clash in clashes])
    visible = set(others.values_list("pk", flat=True))
    rivals = []
    for clash in clashes:
        kind, reviewer = clash.get_kind_display(), clash.other.reviewer
        if clash.other_id not in visible:
            rivals.append(Rival(kind, ask=reviewer if reviewer and reviewer.is_active else None))
        elif clash.kind == Claim.Kind.LAND:
            theirs = _claimed_land(clash.other)
            common = shapely.get_parts(_claimed_land(review).intersection(theirs))
            overlap = shapely.MultiPolygon([part for part in common if part.area])
            rivals.append(Rival(kind, None, clash, theirs, overlap))
        else:
            rivals.append(Rival(kind, None, clash))
    return rivals


def _claimed_land(review: Review) -> BaseGeometry:
    outlines = review.claims.filter(kind=Claim.Kind.LAND).values_list("outline", flat=True)
    return shapely.union_all([shapely.from_wkb(bytes(outline)) for outline in outlines])
