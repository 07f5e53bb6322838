"""Turns the model's answer into evidence, keeping only what the page bears out."""

from collections.abc import Sequence
from typing import Any

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from documents.reading.model import Method
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.claude import quotes, values
from reviews.pipeline.engines.claude.quotes import Rejected
from reviews.pipeline.engines.claude.replies import Answer, ProposedQuote, Relevance, plain
from reviews.pipeline.evidence import (
    Citation,
    Evidence,
    EvidenceStatus,
    ManualEvidence,
    Stance,
    Value,
)
from reviews.pipeline.implied_rules import fields_of
from reviews.pipeline.text import citations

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

    def dissent(self, requirement: RequirementSpec, second_opinion: Sequence[Evidence]) -> None:
        """Where only the local engine sees an answer, the reviewer is told that Claude did not."""
        code = requirement.requirement_id
        if any(
            each.requirement_id == code and each.citation and each.stance is not Stance.CONTEXT
            for each in self.evidence
        ):
            return
        for each in second_opinion:
            if each.requirement_id == code and each.primary and each.stance is Stance.SUPPORTS:
                doubt = _in_doubt("Claude did not find the requirement answered by these words.")
                self.evidence.append(
                    evidence_for(requirement, method=METHOD, citation=each.citation, **doubt)
                )
                return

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
        fields = {field.name: field for field in fields_of(requirement, self._checklist)}
        for proposed in quote.values:
            if not (field := fields.get(proposed.field)):
                self._reject(requirement, "A value was given for a field that was not asked for.")
                continue
            try:
                confirmed.append(values.confirm(self._source, field, citation, proposed.value))
            except Rejected as fault:
                self._reject(requirement, f"The {field.title} given for page {quote.page} {fault}.")
                unconfirmed.append(field.title)
        return confirmed, unconfirmed

    def _add(self, requirement: RequirementSpec, answer: Answer, **facts: Any) -> None:
        evidence = evidence_for(requirement, method=METHOD, **facts)
        if isinstance(evidence, ManualEvidence):
            asked = requirement.criteria.question or plain(answer.question) or evidence.question
            evidence = evidence.model_copy(
                update={"question": asked, "suggested_answer": plain(answer.suggested_answer)}
            )
        if evidence not in self.evidence:  # Two quotes can widen to one sentence.
            self.evidence.append(evidence)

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
