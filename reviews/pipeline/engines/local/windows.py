"""Which windows of a document the judge reads for a requirement. See docs/answers.md."""

from collections.abc import Sequence
from enum import Enum, auto

from reviews.pipeline.models.interfaces import chance_of, log_odds
from reviews.pipeline.text.search import Hit, Query, Search, Window

NEAR = 0.18  # Below this score, a window is not even near the subject.
ON_THE_SUBJECT = 0.5  # What a supplementary document must reach.
READ_WITHIN = 0.15  # Of the best window's score.
ANSWERS_WITHIN = 0.12  # A window further off can count against a requirement, but not for it.
SECTIONS_READ, WINDOWS_OF_ONE_SECTION = 4, 4
NAMES_THE_SUBJECT, SECTIONS_NAMED = 0.75, 2  # A heading this close is always followed.
WINDOWS_FOR_A_PART = 3
CLOSE_TO_A_PART = 0.45
LONG_WINDOW = 60  # Words.
SENTENCES_FOR_A_PART = 2
CLOSE_TO_A_DEFEAT = 0.55
LAG_WEIGHT, MOST_FOR_LAG = 10, 2.0  # In log odds.


class Depth(Enum):
    """How much of a document is read for answers."""

    FORCED = auto()  # In full, however far from the subject it seems.
    IN_FULL = auto()
    IN_PASSING = auto()  # Only its best window, and only if that is plainly on the subject.
    NOT_AT_ALL = auto()


class Windows:
    def __init__(self, search: Search, query: Query, depth: Depth) -> None:
        self._search, self._query = search, query
        self._all = [] if depth is Depth.NOT_AT_ALL else search.hits(query)
        self.in_full = depth in (Depth.FORCED, Depth.IN_FULL)
        self.named = self._named() if self.in_full and self._all else []
        least_scores = {Depth.IN_FULL: NEAR, Depth.IN_PASSING: ON_THE_SUBJECT}
        self.hits = self._worth_reading(least_scores.get(depth, 0))

    def answers(self, hit: Hit) -> bool:
        """Whether it is where the document answers the requirement."""
        if not self.hits:
            return False
        is_close = hit.score >= self.hits[0].score - ANSWERS_WITHIN
        return is_close or hit in self.named or self._shares_a_section(hit)

    def lag(self, hit: Hit) -> float:
        """How far behind the best window it is, where it stands in another section."""
        is_own = not self.hits or self._shares_a_section(hit)
        return 0 if is_own else max(self.hits[0].score - hit.score, 0)

    def weighed(self, chance: float, hit: Hit) -> float:
        """A neighbouring section's words mostly answer its own question."""
        return chance_of(log_odds(chance) - min(LAG_WEIGHT * self.lag(hit), MOST_FOR_LAG))

    def is_best_named(self, hit: Hit) -> bool:
        """Whether no section's heading names the subject better than this window's."""
        closeness, section = self._search.heading_closeness(self._query), hit.window.section
        return section is not None and bool(closeness[section] == closeness.max())

    @property
    def likeliest(self) -> list[Hit]:
        return [hit for hit in self.hits[:2] if self.answers(hit)]

    def more_for(self, part: str, read: Sequence[Hit]) -> list[Hit]:
        """A long answer has subsections, and one part can have a section of its own."""
        if not self.in_full or not self.hits:
            return []
        unread = {hit.window: hit for hit in self._all if hit not in read}
        close = self._search.hits(Query([part, *self._query.headings], [part]))
        return [
            unread[each.window]
            for each in close
            if each.window in unread
            and (each.score >= CLOSE_TO_A_PART or self._shares_a_section(each))
        ][:WINDOWS_FOR_A_PART]

    def sentences_for(self, part: str) -> list[Hit]:
        """Those of the answer's long windows that are closest to the part, each by itself."""
        if not self.in_full:
            return []
        closeness = self._search.relevance([part])
        sentences = [
            Hit(Window([passage], at), hit.score)
            for hit in filter(self.answers, self.hits)
            if len(passages := hit.window.passages) > 1
            and sum(len(each.words) for each in passages) > LONG_WINDOW
            for at, passage in enumerate(passages, hit.window.first)
            if closeness[at] >= CLOSE_TO_A_PART
        ]
        return sorted(sentences, key=lambda hit: -closeness[hit.window.first])[
            :SENTENCES_FOR_A_PART
        ]

    def near(self, statements: Sequence[str]) -> list[Hit]:
        """Wherever in the document a sentence is close to one of these."""
        if not self.in_full or not self._all:
            return []
        closeness = self._search.relevance(statements)
        close = [at for at in closeness.argsort()[::-1][:2] if closeness[at] >= CLOSE_TO_A_DEFEAT]
        return [hit for hit in self._all if any(hit.window.holds(at) for at in close)]

    def _named(self) -> list[Hit]:
        """The best window of each section whose heading names the subject, whatever it says."""
        closeness = self._search.heading_closeness(self._query)
        best = {hit.window.section: hit for hit in reversed(self._all)}
        sections = (at for at in closeness.argsort()[::-1] if closeness[at] >= NAMES_THE_SUBJECT)
        return [best[at] for at in sections if at in best][:SECTIONS_NAMED]

    def _worth_reading(self, least_score: float) -> list[Hit]:
        if not self._all or self._all[0].score < least_score:
            return []
        best = self._all[0]
        if not self.in_full:
            return [best]
        least = max(least_score, best.score - READ_WITHIN)
        section = best.window.section
        same = [h for h in self._all if section is not None and h.window.section == section]
        others = [hit for hit in self._all if hit.score >= least and hit not in same]
        chosen = [*same[:WINDOWS_OF_ONE_SECTION], *others[: SECTIONS_READ - bool(same)]]
        return sorted(dict.fromkeys([*chosen, *self.named]), key=lambda hit: -hit.score)

    def _shares_a_section(self, hit: Hit) -> bool:
        """The best window's own, or one of its subsections."""
        wanted, section = self._all[0].window.section, hit.window.section
        while section is not None and section != wanted:
            section = self._search.reading.sections[section].parent
        return section is not None
