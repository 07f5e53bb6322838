"""How the time to compare one review's claims changes from 1,000 to 10,000 stored boundaries.

    python -m benchmarks.land

It works in a scratch database, on PostgreSQL if DATABASE_URL is set. All the invented farms lie in
one square of two degrees. It exits 1 if a check takes more than twice as long.
"""

import logging
import os
import random
import statistics
import time

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

import shapely  # noqa: E402
from django.db import connection, transaction  # noqa: E402

from reviews.models import Claim, Project, Review  # noqa: E402
from reviews.selectors.claims import size_class  # noqa: E402
from reviews.services.clashes import replace_claims  # noqa: E402
from tests import factories  # noqa: E402

SIZES = (1_000, 10_000)
PLOTS_A_SIDE, PLOT_DEGREES = 100, 0.02
REPEATS = 100
ALLOWED_RATIO = 2


def claims_of(review: Review, document: str, plot: int, shift: float = 0) -> tuple[Claim, Claim]:
    row, column = divmod(plot, PLOTS_A_SIDE)
    centre = shapely.Point((column + shift) * PLOT_DEGREES, 50 + row * PLOT_DEGREES)
    outline = centre.buffer(PLOT_DEGREES / 4)
    corners = dict(zip(("west", "south", "east", "north"), outline.bounds, strict=True))
    shared = {"review": review, "document_id": document, "codes": []}
    title = Claim(kind=Claim.Kind.TITLE, title_number=f"XX{plot}-{shift}", **shared)
    land = Claim(
        kind=Claim.Kind.LAND,
        outline=outline.wkb,
        size_class=size_class(outline.bounds),
        **corners,
        **shared,
    )
    return title, land


def milliseconds(review: Review, document: str, plots: list[int]) -> float:
    """Each check finds one overlap, and records it."""
    times = []
    for plot in plots[:REPEATS]:
        title, land = claims_of(review, document, plot, shift=0.1)
        started = time.perf_counter()
        with transaction.atomic():
            replace_claims(review, [title], [land])
        times.append(time.perf_counter() - started)
        assert review.clashes.count() == 1
    return statistics.median(times) * 1000


def measure() -> list[float]:
    review = factories.opened()
    ours, theirs = review.files.values_list("document", flat=True)
    plots = random.Random(0).sample(range(PLOTS_A_SIDE**2), SIZES[-1])
    results = []
    for start, end in zip((0, *SIZES), SIZES, strict=False):
        projects = Project.objects.bulk_create(Project() for _ in range(start, end))
        others = Review.objects.bulk_create(
            Review(project=project, version=review.version) for project in projects
        )
        Claim.objects.bulk_create(
            claim
            for other, plot in zip(others, plots[start:end], strict=True)
            for claim in claims_of(other, theirs, plot)
        )
        if connection.vendor == "postgresql":
            connection.cursor().execute("ANALYZE")  # As the server soon does by itself.
        results.append(milliseconds(review, ours, plots))
    return results


def main() -> int:
    logging.disable(logging.WARNING)
    name = connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        small, large = measure()
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)
    print(f"{connection.display_name}: {small:.1f} ms, then {large:.1f} ms: {large / small:.2f}")
    return large / small > ALLOWED_RATIO


if __name__ == "__main__":
    raise SystemExit(main())
