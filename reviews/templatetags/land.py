from django import template

from reviews.models import Review
from reviews.selectors.clashes import standing_clashes
from reviews.selectors.maps import boundary_files

register = template.Library()


@register.filter
def has_land(review: Review) -> bool:
    """Whether its map would have anything to show."""
    return boundary_files(review).exists() or standing_clashes().filter(review=review).exists()
