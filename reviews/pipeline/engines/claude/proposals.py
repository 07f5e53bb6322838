"""Turns the model's answer into evidence, keeping only what the page bears out."""

from typing import Any

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ValidationType
from documents.reading.model import Method
from reviews.pipeline import citations
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.claude import quotes, values
from reviews.pipeline.engines.claude.quotes import Rejected
from reviews.pipeline.engines.claude.replies import Answer, ProposedQuote, Relevance, plain
from reviews.pipeline.evidence import EVIDENCE, Citation, Evidence, EvidenceStatus, Stance, Value

METHOD = "claude"
# A model's own figure for its confidence means little, so confidence follows the quote's rank.
FIRST_CONFIDENCE = 0.9
LATER_CONFIDENCE = 0.8
SUPPLEMENTARY_CONFIDENCE = 0.7
DOUBTFUL_CONFIDENCE = 0.5
ADVERSE = frozenset({Stance.CONTRADICTS, Stance.UNANSWERED, Stance.UNCLEAR})


class Proposals:
    """What the model proposed about one document, sorted into evidence and rejections."""

    def __init__(self, source: Source, checklist: ChecklistSpec) -> None:
        self._source = source
        self._checklist = checklist
        self.evidence: list[Evidence] = []
        self.rejected: list[str] = []

    def weigh(self, requirement: RequirementSpec, answer: Answer) -> None:
        for rank, quote in enumerate(answer.quotes):
            try:
                citation = self._cite(quote)
            except Rejected as fault:
                self._reject(requirement, f"A quote given for page {quote.page} {fault}.")
                if quote.stance in ADVERSE:
                    # Dropping it in silence could let the other quotes pass the requirement.
                    reason = (
                        f"Claude raised a doubt about page {quote.page}, but its quote {fault}."
                    )
                    self._add(requirement, answer, **_in_doubt(reason))
            else:
                self._accept(requirement, answer, quote, citation, first=rank == 0)

    def _cite(self, quote: ProposedQuote) -> Citation:
        pages = self._source.reading.pages
        if not 1 <= quote.page <= len(pages):
            raise Rejected("names a page that the document does not have")
        page = pages[quote.page - 1]
        if page.method is Method.FAILED:
            raise Rejected("is from a page that could not be read")
        words = quotes.locate(page, quote.text, heading_will_do=quote.stance is Stance.UNANSWERED)
        return citations.cite(self._source, page.number, quotes.whole_sentences(page, words))

    def _accept(
        self,
        requirement: RequirementSpec,
        answer: Answer,
        quote: ProposedQuote,
        citation: Citation,
        *,
        first: bool,
    ) -> None:
        confirmed, unconfirmed = self._values(requirement, quote, citation)
        confidence = FIRST_CONFIDENCE if first else LATER_CONFIDENCE
        primary = answer.relevance is Relevance.PRIMARY
        whole = quote.complete or quote.stance is not Stance.SUPPORTS
        facts = {
            "status": EvidenceStatus.FOUND if whole else EvidenceStatus.PARTIAL,
            "confidence": confidence if primary else SUPPLEMENTARY_CONFIDENCE,
            "stance": quote.stance,
            "reason": plain(quote.explanation),
            "primary": primary and quote.stance is not Stance.CONTEXT,
        }
        if unconfirmed and quote.stance is not Stance.CONTRADICTS:
            facts |= _in_doubt(f"Claude gave a {unconfirmed[0]} that these words do not bear out.")
        self._add(requirement, answer, citation=citation, values=confirmed, **facts)

    def _values(
        self, requirement: RequirementSpec, quote: ProposedQuote, citation: Citation
    ) -> tuple[list[Value], list[str]]:
        """The values that the quote bears out, and the titles of the fields that it does not."""
        confirmed, unconfirmed = [], []
        for proposed in quote.values:
            if proposed.field not in requirement.fields:
                self._reject(requirement, "A value was given for a field that was not asked for.")
                continue
            field = self._checklist.field(proposed.field)
            try:
                confirmed.append(values.confirm(self._source, field, citation, proposed.value))
            except Rejected as fault:
                self._reject(requirement, f"The {field.title} given for page {quote.page} {fault}.")
                unconfirmed.append(field.title)
        return confirmed, unconfirmed

    def _add(self, requirement: RequirementSpec, answer: Answer, **facts: Any) -> None:
        if requirement.validation_type is ValidationType.MANUAL:
            facts["question"] = requirement.criteria.question or plain(answer.question)
            facts["suggested_answer"] = plain(answer.suggested_answer)
        identity = {
            "type": requirement.validation_type.value,
            "requirement_id": requirement.requirement_id,
            "method": METHOD,
        }
        self.evidence.append(EVIDENCE.validate_python(identity | facts))

    def _reject(self, requirement: RequirementSpec, why: str) -> None:
        # The words themselves are left out: they may be invented, and this is shown to people.
        self.rejected.append(f"{requirement.requirement_id}: {why}")


def _in_doubt(reason: str) -> dict[str, Any]:
    return {
        "status": EvidenceStatus.PARTIAL,
        "confidence": DOUBTFUL_CONFIDENCE,
        "stance": Stance.UNCLEAR,
        "reason": reason,
        "primary": True,
    }
