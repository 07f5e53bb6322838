"""Turns the model's answer into evidence, keeping only what the page bears out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.formulas import terms_of
from checklists.spec.requirement_parts import parts_of
from checklists.spec.rules import ColumnRule, FormulaRule, RangeRule
from documents.reading.model import Method
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.llm import quotes, values
from reviews.pipeline.engines.llm.quotes import Rejected
from reviews.pipeline.engines.llm.replies import (
    Answer,
    ProposedQuote,
    ProposedValue,
    Relevance,
    plain,
)
from reviews.pipeline.engines.registry import PROVIDERS
from reviews.pipeline.evidence import (
    Citation,
    Evidence,
    EvidenceStatus,
    ManualEvidence,
    Stance,
    Value,
)
from reviews.pipeline.findings import PartVerdict
from reviews.pipeline.implied_rules import fields_of, rules_of
from reviews.pipeline.text import citations

# A model's own figure for its confidence means little, so confidence follows the quote's rank.
FIRST_CONFIDENCE = 0.9
LATER_CONFIDENCE = 0.8
SUPPLEMENTARY_CONFIDENCE = 0.7
DOUBTFUL_CONFIDENCE = 0.5
ADVERSE = frozenset({Stance.CONTRADICTS, Stance.UNANSWERED, Stance.UNCLEAR})
BACKED_BY = {
    PartVerdict.CONTRADICTED: frozenset({Stance.CONTRADICTS}),
    PartVerdict.PUT_OFF: ADVERSE,
}


@dataclass
class _Values:
    """What one quote states."""

    confirmed: list[Value] = field(default_factory=list)
    declared: dict[str, str] = field(default_factory=dict)
    unconfirmed: list[str] = field(default_factory=list)  # The titles of their fields.


class Proposals:
    """What the model proposed about one document, sorted into evidence and rejections."""

    def __init__(
        self,
        source: Source,
        checklist: ChecklistSpec,
        method: str = PROVIDERS[0].name,
        second_opinion: Sequence[Evidence] = (),
    ) -> None:
        self._source, self._checklist = source, checklist
        self._method, self._second_opinion = method, second_opinion
        self.evidence: list[Evidence] = []
        self.rejected: list[str] = []

    def weigh(self, requirement: RequirementSpec, answer: Answer) -> None:
        misquoted: list[ProposedQuote] = []
        earlier = len(self.evidence)
        for rank, quote in enumerate(answer.quotes):
            try:
                citation = self._cite(quote)
            except Rejected as fault:
                self._reject(requirement, f"A quote given for page {quote.page} {fault}.")
                if quote.stance in ADVERSE or quote.values:
                    # Dropping it in silence could let the other quotes pass the requirement.
                    raised = (
                        "raised a doubt about" if quote.stance in ADVERSE else "read a value on"
                    )
                    reason = f"The model {raised} page {quote.page}, but its quote {fault}."
                    self._add(requirement, answer, **_in_doubt(reason))
                if quote.stance is not Stance.CONTEXT:
                    misquoted.append(quote)
            else:
                self._accept(requirement, answer, quote, citation, first=rank == 0)
        if not any(found.citation for found in self.evidence[earlier:]):
            for quote in misquoted:
                self._show_nearest(requirement, answer, quote)
        stances = {quote.stance for quote in answer.quotes}
        if any(
            each.verdict in BACKED_BY and stances.isdisjoint(BACKED_BY[each.verdict])
            for each in answer.verdicts
        ):
            reason = "The model objected to a part, and quoted nothing against it."
            self._add(requirement, answer, **_in_doubt(reason))

    def _cite(self, quote: ProposedQuote) -> Citation:
        pages = self._source.reading.pages
        if not 1 <= quote.page <= len(pages):
            raise Rejected("names a page that the document does not have")
        page = pages[quote.page - 1]
        if page.method is Method.FAILED:
            raise Rejected("is from a page that could not be read")
        heading_will_do = quote.stance is Stance.UNANSWERED
        words = quotes.find(pages, page, quote.text, heading_will_do=heading_will_do)
        return citations.cite(self._source, page.number, quotes.whole_sentences(page, words))

    def _show_nearest(
        self, requirement: RequirementSpec, answer: Answer, quote: ProposedQuote
    ) -> None:
        """It shows nothing, but a row goes to a person rather than be called missing."""
        if near := quotes.nearest(self._source.reading.pages, quote.page, quote.text):
            facts = _in_doubt("The model may have meant these words, but did not quote them so.")
            facts |= {"stance": Stance.CONTEXT, "primary": False}
            self._add(requirement, answer, citation=citations.cite(self._source, *near), **facts)

    def _accept(
        self,
        requirement: RequirementSpec,
        answer: Answer,
        quote: ProposedQuote,
        citation: Citation,
        *,
        first: bool,
    ) -> None:
        stated = self._values(requirement, quote, citation)
        stance, parts = _stance_and_parts(requirement, answer, quote)
        confidence = FIRST_CONFIDENCE if first else LATER_CONFIDENCE
        primary = answer.relevance is Relevance.PRIMARY
        whole = quote.complete or stance is not Stance.SUPPORTS
        facts = {
            "status": EvidenceStatus.FOUND if whole else EvidenceStatus.PARTIAL,
            "confidence": confidence if primary else SUPPLEMENTARY_CONFIDENCE,
            "stance": stance,
            "reason": plain(quote.explanation),
            "primary": primary and stance is not Stance.CONTEXT,
            "parts": parts,
            "values": stated.confirmed,
            "declares": stated.declared,
        }
        notes = self._source.reading.pages[citation.page - 1].annotations_on(citation.words)
        if stated.unconfirmed:
            title = stated.unconfirmed[0]
            facts |= _in_doubt(f"The model gave a {title} that these words do not bear out.")
        elif stance is Stance.CONTRADICTS and self._are_summed(requirement, stated.confirmed):
            # Only our own sum fails a figure, and the model's objection may be a sum of its own.
            facts |= _in_doubt(f"The model objected to these figures: {plain(quote.explanation)}")
        elif quote.stance is Stance.SUPPORTS and answer.relevance is Relevance.NONE:
            facts |= _in_doubt("The model quoted these words, yet saw no bearing in the document.")
        elif stance is Stance.SUPPORTS and (note := next(iter(notes), None)):
            facts |= _in_doubt(f"A {note.kind.value} on these words says “{plain(note.text)}”.")
        self._add(requirement, answer, citation=citation, **facts)

    def _are_summed(self, requirement: RequirementSpec, stated: Sequence[Value]) -> bool:
        summed = {
            term.field
            for rule in requirement.rules
            if isinstance(rule, FormulaRule | ColumnRule)
            for term in terms_of(rule.formula)
        }
        return any(value.field in summed for value in stated)

    def _values(
        self, requirement: RequirementSpec, quote: ProposedQuote, citation: Citation
    ) -> _Values:
        stated = _Values()
        fields = {each.name: each for each in fields_of(requirement, self._checklist)}
        spelt = {quotes.spelling(name): each for name, each in fields.items()}
        for proposed in quote.values:
            if not (proposed.printed or proposed.value):
                continue  # Some models list every field, stated or not.
            if not (
                spec := fields.get(proposed.field) or spelt.get(quotes.spelling(proposed.field))
            ):
                self._reject(requirement, "A value was given for a field that was not asked for.")
            elif phrase := self._declaration(requirement, proposed, citation):
                stated.declared[spec.name] = phrase
            else:
                local = self._read_locally(spec.name, citation)
                try:
                    stated.confirmed.append(
                        values.confirm(
                            self._source, spec, citation, proposed.value, proposed.printed, local
                        )
                    )
                except Rejected as fault:
                    why = f"The {spec.title} given for page {quote.page} {fault}."
                    self._reject(requirement, why)
                    stated.unconfirmed.append(spec.title)
        return stated

    def _declaration(
        self, requirement: RequirementSpec, proposed: ProposedValue, citation: Citation
    ) -> str:
        """The rule's phrase for words that stand in for a figure, in whatever language."""
        page = self._source.reading.pages[citation.page - 1]
        has_digits = any(letter.isdigit() for letter in proposed.printed)
        if has_digits or not any(quotes.matches(page, citation.words, proposed.printed)):
            return ""
        phrases = (
            phrase
            for rule in rules_of(requirement, self._checklist)
            if isinstance(rule, RangeRule) and rule.field == proposed.field
            for phrase in rule.unless_declared
        )
        return next(
            (p for p in phrases if quotes.spelling(p) == quotes.spelling(proposed.value)), ""
        )

    def _read_locally(self, name: str, citation: Citation) -> list[Value]:
        return [
            value
            for found in self._second_opinion
            if found.citation and found.citation.page == citation.page
            for value in found.values
            if value.field == name and value.words and set(value.words) <= set(citation.words)
        ]

    def _add(self, requirement: RequirementSpec, answer: Answer, **facts: Any) -> None:
        evidence = evidence_for(requirement, method=self._method, **facts)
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


def _stance_and_parts(
    requirement: RequirementSpec, answer: Answer, quote: ProposedQuote
) -> tuple[Stance, list[str]]:
    """A part is shown only if its verdict says so and a quote is given for it."""
    parts = dict(enumerate(parts_of(requirement), 1))
    named = [number for number in parts if number in quote.parts]
    if quote.stance is not Stance.SUPPORTS or not parts:
        return quote.stance, [parts[number] for number in named]
    if len(parts) == 1 and not quote.parts:
        named = [1]
    shown = [
        parts[number]
        for number in named
        if {each.verdict for each in answer.verdicts if each.part == number} == {PartVerdict.SHOWN}
    ]
    return Stance.SUPPORTS if shown else Stance.CONTEXT, shown


def _in_doubt(reason: str) -> dict[str, Any]:
    return {
        "status": EvidenceStatus.PARTIAL,
        "confidence": DOUBTFUL_CONFIDENCE,
        "stance": Stance.UNCLEAR,
        "reason": reason,
        "primary": True,
    }
