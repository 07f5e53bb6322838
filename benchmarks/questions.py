"""How often the search box shows a passage of the section that answers a question.

    python -m benchmarks.questions CORPUS [GROUP ...]

The questions are the English texts of each case's requirements, and the right sections are those
of its answer key. Ranking by words alone, as without the model, is shown beside it.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import checklists
from checklists.files import read_checklist_file
from documents.reading.reader import read_file
from reviews.pipeline.models.loading import EMBEDDING_MODEL, Models, load_models
from reviews.pipeline.text import questions

BUNDLED = Path(checklists.__file__).parent / "bundled"
FIRST = 3


def letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text.casefold())


def outcomes(corpus: Path, path: Path, ways: dict[str, Models]) -> Iterator[tuple[str, bool]]:
    case = json.loads(path.read_text())
    name = case["checklist"]
    file = corpus / name if name.endswith(".json") else BUNDLED / f"{name}.json"
    texts = {
        each.requirement_id: each.requirement_text
        for each in read_checklist_file(file).requirements
    }
    readings = [read_file(corpus / "documents" / each) for each in case["files"].values()]
    entries = [entry for reading in readings for entry in questions.entries_of(reading)]
    for way, models in ways.items():
        vectors = questions.vectors_of(entries, models)
        for code, row in case["rows"].items():
            if right := {letters(section) for section in row.get("sections", [])}:
                shown = questions.ranked(texts[code], entries, vectors, models)[:FIRST]
                headings = filter(None, (letters(entries[each].heading) for each in shown))
                yield way, any(a.endswith(b) or b.endswith(a) for a in headings for b in right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("groups", nargs="*", default=["english", "own-checklists", "languages"])
    given = parser.parse_args()
    ways = {"meaning": load_models(EMBEDDING_MODEL, ""), "words": load_models("", "")}
    for group in given.groups:
        cases = sorted((given.corpus / "cases" / group).glob("*.json"))
        counts = Counter(each for path in cases for each in outcomes(given.corpus, path, ways))
        for way in ways:
            found, missed = counts[way, True], counts[way, False]
            print(f"{group}, by {way}: {found} of {found + missed} in the first {FIRST}")


if __name__ == "__main__":
    main()
