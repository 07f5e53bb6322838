"""A value that a passage gives for a field, and how likely it is to be the project's own."""

from dataclasses import dataclass

from checklists.spec.fields import FieldSpec
from documents.reading.model import Page
from reviews.pipeline.evidence import Value
from reviews.pipeline.models.interfaces import log_odds
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.values.mentions import Mention

# OCR that is less sure than this of a word is as likely to be wrong as right about its digits.
LEGIBLE = 0.5
# These were set on development cases. A weight is in log odds.
CLOSENESS_WEIGHT, USUAL_CLOSENESS = 8.0, 0.5
SECTION_WEIGHT = 1.0
BOUND_WEIGHT = -2.0  # "Over 10%" is more often a rule than a measurement.
LEAST_WEIGHT = -0.5
LEAST_CHANCE = 0.3  # A rule's limit can be as close to a field as its value is.


@dataclass(frozen=True, slots=True)
class Statement:
    passage: Passage
    mention: Mention
    chance: float = 1.0
    reserved: bool = False  # It is given as provisional, conditional or set aside.
    primary: bool = False  # In a section whose heading is on the field's subject.
    closeness: float = 1.0  # Of its passage to the field.
    title: str = ""  # These three are for an owner: see `Value`.
    company_number: str = ""
    address: str = ""

    @property
    def weight(self) -> float:
        """The judge and the embedder err in different ways, so a candidate is weighed by both."""
        nearness = CLOSENESS_WEIGHT * (self.closeness - USUAL_CLOSENESS)
        signs = SECTION_WEIGHT * self.primary + BOUND_WEIGHT * bool(self.mention.bound)
        return log_odds(self.chance) + nearness + signs

    @property
    def is_accepted(self) -> bool:
        return self.chance >= LEAST_CHANCE and self.weight >= LEAST_WEIGHT

    @property
    def words(self) -> list[int]:
        return self.passage.words_in(self.mention.start, self.mention.end)

    def as_value(self, field: FieldSpec, page: Page | None = None) -> Value:
        """Only with its page can a value tell of poor print, or of a note on it."""
        mention, words = self.mention, self.words
        raw = self.passage.text[mention.start : mention.end]
        doubt, note = mention.doubt, ""
        if page:
            if any(page.words[word].stored for word in words):
                note = f"The cell shows {page.quote(words)} and holds {raw}, which was used."
            if min((page.words[word].confidence for word in words), default=1) < LEGIBLE:
                doubt = doubt or f"“{raw}” is hard to read on the page"
            for annotation in page.annotations_on(words):
                doubt = f"a {annotation.kind.value} on it says “{annotation.text}”"
        return Value(
            field=field.name,
            value=mention.value,
            raw=raw,
            doubt=doubt,
            note=note,
            words=words,
            bound=mention.bound,
            other_end=mention.other_end,
            first_day=mention.first_day,
            reservation="the document gives it with a reservation" if self.reserved else "",
            title=self.title,
            company_number=self.company_number,
            address=self.address,
        )
