"""An invented plan and checklist, and an engine that talks to the loopback server."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path

from pydantic import SecretStr

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.kinds import DocumentKind
from documents.reading.model import Block, Box, Form, Page, Reading, Role, Section, Word
from reviews.pipeline.engines.base import ExtractionResult, Mapping, MappingResult, Source
from reviews.pipeline.engines.llm.cost import Price
from reviews.pipeline.engines.llm.engine import ModelEngine
from reviews.pipeline.engines.llm.ledger import Outage
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.registry import MODEL_ENGINES
from tests.model_server import KEY, MODEL

MEETING = "Neighbours were consulted at a meeting in the village hall."
BUFFER = "The project puts 15% of each issuance into the buffer pool."
OWNER = "The land is owned by Maren Oakhollow."
DEPARTURE = "Cores were taken to 20 cm instead of 30 cm."
INSTRUCTION = "Confirm that all stakeholders were consulted."
PLAN = [
    [(Role.HEADING, "1 Consultation"), (Role.INSTRUCTION, INSTRUCTION), (Role.ANSWER, MEETING)],
    [(Role.HEADING, "2 Buffer pool"), (Role.ANSWER, BUFFER)],
    [(Role.HEADING, "3 Tenure"), (Role.ANSWER, OWNER), (Role.ANSWER, DEPARTURE)],
]


def requirement(code, kind, text, **more):
    return {
        "requirement_id": code,
        "category": "General",
        "requirement_text": text,
        "validation_type": kind,
        **more,
    }


def checklist_of(*requirements, **more):
    return ChecklistSpec(
        methodology_id="invented", methodology_name="Invented", requirements=requirements, **more
    )


CHECKLIST = checklist_of(
    requirement("TALK", "document_presence", "Neighbours were consulted."),
    requirement(
        "POOL",
        "structured_field",
        "At least 20% goes to the buffer pool.",
        fields=["buffer_pool_percentage"],
        rules=[{"kind": "range", "field": "buffer_pool_percentage", "minimum": 20}],
    ),
    requirement("LAND", "cross_document", "The owner holds the land.", fields=["owner_name"]),
    requirement("DEVIATE", "manual", "Departures from the method are justified."),
)
CODES = ["TALK", "POOL", "LAND", "DEVIATE"]


def source_of(pages=PLAN, document="a" * 64):
    """Each page is a list of paragraphs: plain text, or (role, text). A heading opens a section."""
    reading = Reading("txt", [])
    for number, paragraphs in enumerate(pages, 1):
        page = Page(number, form=Form.FLOW)
        for line, paragraph in enumerate(paragraphs):
            role, text = (Role.ANSWER, paragraph) if isinstance(paragraph, str) else paragraph
            if role is Role.HEADING:
                reading.sections.append(Section(*text.split(" ", 1), page=number))
            first = len(page.words)
            page.words += [Word(word, Box(0, 0, 1, 1), line) for word in text.split()]
            section = len(reading.sections) - 1 if reading.sections else None
            page.blocks.append(Block(role, list(range(first, len(page.words))), section))
        reading.pages.append(page)
    return Source(document, DocumentKind.PROJECT_PLAN, reading, Path("unused"))


def mapped(*codes):
    return [Mapping(requirement_id=code, score=0.9, reason="Chosen.") for code in codes]


class DictMemo(dict):
    put = dict.__setitem__


@dataclass
class Entry:
    attempt: int
    most_it_can_cost: Decimal
    closed: dict = field(default_factory=dict)
    signs_of_life: int = 0

    def keep_alive(self):
        self.signs_of_life += 1

    def close(self, **facts):
        self.closed = facts


class ListLedger(list):
    outage_seconds = 0.0

    def open(self, *, purpose, attempt, most_it_can_cost):
        self.append(Entry(attempt, most_it_can_cost))
        return self[-1]

    def outage(self):
        attempts = ()
        for entry in self:
            attempts = (*attempts, entry.attempt) if entry.closed["outage"] else ()
        return Outage(attempts, self.outage_seconds)


@dataclass
class FixedOpinion:
    """Stands in for the local engine."""

    name = "local"
    version = "1"
    mappings: list = field(default_factory=list)
    evidence: list = field(default_factory=list)

    def map(self, source, checklist):
        return MappingResult(mappings=self.mappings)

    def extract(self, source, checklist, mappings):
        codes = {mapping.requirement_id for mapping in mappings}
        return ExtractionResult(evidence=[e for e in self.evidence if e.requirement_id in codes])


class Bench:
    def __init__(self, server, engine="claude"):
        self.memo, self.ledger, self.local = DictMemo(), ListLedger(), FixedOpinion()
        self.options = ModelOptions(
            key=SecretStr(KEY),
            model=MODEL,
            base_url=server.url if engine == "claude" else f"{server.url}/v1",
            provider=MODEL_ENGINES[engine],
            price=Price(Decimal(2), Decimal(10)),
            first_wait=0.001,
        )

    def engine(self, **options):
        return ModelEngine(
            options=replace(self.options, **options),
            memo=self.memo,
            ledger=self.ledger,
            local=self.local,
        )

    def extract(self, *codes, source=None, checklist=CHECKLIST, **options):
        mappings = mapped(*codes or CODES)
        return self.engine(**options).extract(source or source_of(), checklist, mappings)
