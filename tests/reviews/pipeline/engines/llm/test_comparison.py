"""The last call, where a requirement's passages are too many for one request."""

from itertools import combinations

from reviews.pipeline.evidence import PresenceEvidence
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.text.citations import cite
from tests.reviews.pipeline.engines.llm.bench import CHECKLIST, source_of


def test_in_a_small_context_window_every_two_passages_still_meet(server, bench):
    server.context = 4096
    texts = [f"Meeting {number} was held. {'It was long. ' * 60}".strip() for number in range(8)]
    source = source_of([[text] for text in texts])
    evidence = [
        PresenceEvidence(
            requirement_id="TALK",
            status="found",
            confidence=0.9,
            method="claude",
            citation=cite(source, page.number, range(len(page.words))),
        )
        for page in source.reading.pages
    ]
    files = [FileFacts(document=source.document, name="plan", kind=source.kind)]

    for _ in range(2):
        result = bench.engine(context=4096).compare(CHECKLIST, {"TALK": evidence}, files)

    asked = [request.instructions for request in server.requests]
    assert result.unchecked == {} and len(asked) == len(set(asked)) > 1
    assert all(any(a in each and b in each for each in asked) for a, b in combinations(texts, 2))
