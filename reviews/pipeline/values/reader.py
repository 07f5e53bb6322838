"""One document, read once for all the fields that are asked of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from checklists.spec.checklist import ReviewKind
from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind, Kind
from reviews.pipeline.models.interfaces import AnswerQuestion
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.choosing import choose
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.quantities import (
    conventions_of,
    find_mentions,
    in_field_unit,
    may_be_a_count,
)
from reviews.pipeline.values.shortlist import WORDED, Effort
from reviews.pipeline.values.statements import Statement

# These thresholds were set on development cases.
CLEAR_LEAD = 1.5  # A different figure whose weight is this far behind the best is no rival,
ALWAYS_A_RIVAL = 5.0  # unless it weighs this much,
SURE, SURE_RIVAL = 0.97, 3.0  # or the judge is this sure and it weighs this much.
STANDS_OUT = 3.5  # Among a long document's many figures, a lighter one is for a person to confirm.
OUTWEIGHS_A_DOUBT = 0.0
IN_FULL, IN_A_LONG_ONE, IN_PASSING = Effort(8, 0.22), Effort(8, 0.3), Effort(3, 0.48)
PAGES_FOR_CONVENTIONS = 200
# These bear on a few requirements each. Any other kind may answer them all.
SUPPLEMENTARY = frozenset(DocumentKind) - {DocumentKind.PROJECT_PLAN, DocumentKind.OTHER}

# A pack's way of reading a field. None leaves it to `FieldReader.generic`.
Hook = Callable[[FieldSpec, "FieldReader"], list[Statement] | None]


def is_supplementary(kind: Kind, review_kind: ReviewKind) -> bool:
    """What the plan is to a registration, the monitoring report is to an issuance."""
    if review_kind is ReviewKind.ISSUANCE:
        return kind != DocumentKind.MONITORING_REPORT
    return kind in SUPPLEMENTARY


def _doubted(candidates: Sequence[Statement]) -> list[Statement]:
    """The judge hesitates over words that are very close to the field, so a person confirms."""
    return [_in_doubt(each) for each in candidates if each.weight >= OUTWEIGHS_A_DOUBT][:1]


def _in_doubt(statement: Statement) -> Statement:
    doubt = statement.mention.doubt or "it may not be the project's own"
    return replace(statement, mention=replace(statement.mention, doubt=doubt))


def _is_always_a_rival(statement: Statement) -> bool:
    """A second figure often stands in passing, far from the field's own section."""
    return statement.weight >= (SURE_RIVAL if statement.chance >= SURE else ALWAYS_A_RIVAL)


class FieldReader:
    def __init__(
        self,
        search: Search,
        kind: Kind,
        hooks: Sequence[Hook] = (),
        review_kind: ReviewKind = ReviewKind.REGISTRATION,
    ) -> None:
        self.search, self.kind, self._hooks = search, kind, hooks
        self.is_supplementary = is_supplementary(kind, review_kind)
        self.reading, self.passages = search.reading, search.passages
        self._candidates: dict[tuple[str, str], list[Statement]] = {}

    @cached_property
    def conventions(self) -> Conventions:
        """Headers and covers are no evidence, but they do show how the author writes a date."""
        pages = self.reading.pages[:PAGES_FOR_CONVENTIONS]
        text = "\n".join(page.text[:20_000] for page in pages)
        return conventions_of(text, self.search.language)

    def statements(self, field: FieldSpec, requirement: str = "") -> list[Statement]:
        """What the document gives for the field, best first."""
        if self.reading.boundary:
            return self._measured(field, self.reading.boundary.area_hectares)
        for hook in self._hooks:
            if (found := hook(field, self)) is not None:
                return found
        return self.generic(field, requirement)

    def generic(self, field: FieldSpec, requirement: str = "") -> list[Statement]:
        candidates = self.candidates(field, requirement)
        accepted = [s for s in candidates if s.is_accepted] or _doubted(candidates)
        accepted = [s for s in accepted if not s.mention.bare] or accepted * may_be_a_count(field)
        if not accepted:
            return []
        # Land can have several owners, where any other field has one value.
        least = accepted[0].weight - CLEAR_LEAD * (2 if field.type is FieldType.NAME else 1)
        likely = {s.mention.value for s in accepted if s.weight >= least or _is_always_a_rival(s)}
        found = [s for s in accepted if s.mention.value in likely]
        among_many = self.search.is_long and not self.is_supplementary and field.type not in WORDED
        return list(map(_in_doubt, found)) if among_many and found[0].weight < STANDS_OUT else found

    def candidates(self, field: FieldSpec, requirement: str = "") -> list[Statement]:
        """Also those that are too unlikely to be taken for the value."""
        is_shared = field.role is not FieldRole.NONE  # A role says what a field is.
        key = field.model_dump_json(), "" if is_shared else requirement
        if key not in self._candidates:
            about_holding = field.role in (FieldRole.LAND_HOLDER, FieldRole.TENURE)
            is_its_paper = about_holding and self.kind is DocumentKind.LAND_TITLE
            effort = IN_A_LONG_ONE if self.search.is_long else IN_FULL
            effort = IN_PASSING if self.is_supplementary and not is_its_paper else effort
            self._candidates[key] = choose(field, key[1], self.search, self.conventions, effort)
        return self._candidates[key]

    def chance_that(self, statement: str, passages: Sequence[Passage]) -> float:
        sentences = tuple(passage.labelled_text for passage in passages)
        question = AnswerQuestion(passages[0].heading, sentences, "", (statement,))
        return self.search.models.judge.judge(question).statements[0].shown

    def _measured(self, field: FieldSpec, hectares: float) -> list[Statement]:
        """A boundary's page states the area that was measured when it was read."""
        page = self.reading.pages[0]
        if field.role is not FieldRole.LAND_AREA or not hectares or not page.words:
            return []
        whole = Passage.of(page, range(len(page.words)))
        for passage in (*self.passages, whole):
            for mention in find_mentions(field, passage.text, self.conventions):
                area = Mention(mention.start, mention.end, round(in_field_unit(field, hectares), 2))
                return [Statement(passage, area)]
        return []
