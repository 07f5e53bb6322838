"""Reviewers at work, each in a review of their own, as their browsers would ask."""

import html
import random
import re
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import httpx2

from benchmarks.speed.bench import Bench, Result, wait_for_runs
from tests.installations import PASSWORD, Person

PAUSE_SECONDS = (2, 8)  # Between two clicks of someone who reads what they have opened.
_IDLE_CLICKS = 120
_ADD_USERS = """
for number in range({count}):
    User.objects.create_user(f"reviewer{{number}}", password="{password}", role="reviewer")
"""


class Reviewer:
    def __init__(self, url: str, number: int, files: dict[str, bytes]) -> None:
        self.clicks: list[float] = []
        self.images: list[float] = []
        self.errors = 0
        self._chance = random.Random(number)
        self._person = Person(url, f"reviewer{number}")
        self._review = self._person.open_review(files)
        self._person.start_run(self._review)
        self._cached: set[str] = set()

    def open_workspace(self) -> None:
        self._workspace = self._viewer = self._person.http.get(f"{self._review}/").text
        self._person.http.headers["HX-Request"] = "true"
        self._person.http.follow_redirects = True

    def work(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        time.sleep(self._chance.uniform(0, PAUSE_SECONDS[1]))
        while time.monotonic() < end:
            self.click()
            time.sleep(self._chance.uniform(*PAUSE_SECONDS))

    def hurry(self, clicks: int) -> None:
        for _ in range(clicks):
            self.click()

    def click(self) -> None:
        [action] = self._chance.choices([self._open_row, self._turn_page, self._decide], [2, 1, 1])
        started = time.monotonic()
        try:
            shown = action().raise_for_status().text
            self.clicks.append(time.monotonic() - started)
            self._workspace = shown if 'id="decision"' in shown else self._workspace
            self._viewer = shown if 'id="viewer-page"' in shown else self._viewer
            self._load_images(shown)
        except httpx2.HTTPError:
            self.errors += 1

    def _load_images(self, shown: str) -> None:
        for image in set(re.findall(r'<image href="([^"]+)"', shown)) - self._cached:
            answer = self._person.http.get(image).raise_for_status()
            self.images.append(answer.elapsed.total_seconds())
            self._cached.add(image)

    def _open_row(self) -> httpx2.Response:
        return self._follow(r'hx-get="([^"]+\?row=[^"&]+)"', self._workspace)

    def _turn_page(self) -> httpx2.Response:
        return self._follow(r'hx-get="([^"]+/view/\?file=[^"]+page=\d+[^"]*)"', self._viewer)

    def _decide(self) -> httpx2.Response:
        address = re.search(r'hx-post="([^"]+/decide/)"', self._workspace)
        revision = re.search(r'name="revision" value="(\d+)"', self._workspace)
        if not (address and revision):
            raise RuntimeError("The workspace offers no decision.")
        return self._person.post(address[1], revision=revision[1], outcome="approved", comment="Ok")

    def _follow(self, links: str, shown: str) -> httpx2.Response:
        return self._person.http.get(html.unescape(self._chance.choice(re.findall(links, shown))))


def busy_workspace(bench: Bench) -> Iterator[Result]:
    count, files = bench.sizes.reviewers, bench.submission()
    with bench.server() as (site, _):
        site.run("shell", "-c", _ADD_USERS.format(count=count + 1, password=PASSWORD))
        alone, *team = [Reviewer(site.url, number, files) for number in range(count + 1)]
        wait_for_runs(site)
        for reviewer in (alone, *team):
            reviewer.open_workspace()
        alone.hurry(_IDLE_CLICKS // 2)  # Half before and half after, as a machine's speed drifts.
        with ThreadPoolExecutor(count) as browsers:
            list(browsers.map(lambda reviewer: reviewer.work(bench.sizes.busy_seconds), team))
        alone.hurry(_IDLE_CLICKS // 2)

    clicks = [seconds for reviewer in team for seconds in reviewer.clicks]
    images = [seconds for reviewer in team for seconds in reviewer.images]
    idle, busy = statistics.median(alone.clicks), _slowest_of_95_percent(clicks)
    details = f"{busy * 1000:.0f} ms over {len(clicks)} clicks, against {idle * 1000:.0f} ms."
    if images and alone.images:
        details += (
            f" Page images, which load after the click: {_slowest_of_95_percent(images) * 1000:.0f}"
            f" ms against {statistics.median(alone.images) * 1000:.0f} ms."
        )
    yield Result(f"{count} reviewers, 95th percentile / idle median", busy / idle, 3, details)
    errors = sum(reviewer.errors for reviewer in (alone, *team))
    yield Result(f"{count} reviewers, errors", errors, 0, "")


def _slowest_of_95_percent(seconds: list[float]) -> float:
    return sorted(seconds)[int(len(seconds) * 0.95)]
