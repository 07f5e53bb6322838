"""How often findings at each level of confidence are right.

    python -m benchmarks.calibration CORPUS [CASE ...]

CORPUS holds `cases/` (answer keys), `documents/` and `checklists/`. Keys that were used in
development leave few errors to count, so each case is also reviewed with its documents
damaged in ways that do not change the right answer. Exits 1 if findings at some level are right
less often than that level claims.
"""

import argparse
import hashlib
import json
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

import checklists
from checklists.files import read_checklist_file
from checklists.spec.checklist import ChecklistSpec, ValidationType
from documents.reading.layout import lay_out
from documents.reading.model import Reading, Word
from documents.reading.reader import read_file
from reviews.pipeline.assemble import assemble
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.local import LocalEngine
from reviews.pipeline.findings import FileFacts, Finding, Status
from reviews.pipeline.survey import survey
from reviews.pipeline.validation import validate

LEVELS = {"high": 0.9, "medium": 0.7, "low": 0.0}  # The least confidence of each.
MISSPELT = 0.1  # The share of words that a poor scan gets wrong.
FEWEST_FINDINGS = 20  # A level with fewer is shown, and not judged.
BUNDLED = Path(checklists.__file__).parent / "bundled"

Damage = Callable[[Word, random.Random], Word]


def unstyled(word: Word, _: random.Random) -> Word:
    return word._replace(bold=False, italic=False, color=0)


def misspelt(word: Word, chance: random.Random) -> Word:
    if not word.text.isalpha() or len(word.text) < 4 or chance.random() > MISSPELT:
        return word
    at = chance.randrange(1, len(word.text))
    text = word.text[:at] + chance.choice("cenr") + word.text[at + 1 :]
    return word._replace(text=text, ocr=True)


CONDITIONS: dict[str, Damage | None] = {
    "as sent": None,
    "no bold, italic or colour": unstyled,
    "a tenth of words misspelt": misspelt,
}


class KeptInMemory(dict[str, bytes]):
    def put(self, key: str, value: bytes) -> None:
        self[key] = value


@cache
def read(path: Path) -> Reading:
    return read_file(path)


def damaged(reading: Reading, damage: Damage | None) -> Reading:
    if damage is None or reading.format != "pdf":
        return reading
    chance = random.Random(1)
    pages = [
        replace(page, words=[damage(word, chance) for word in page.words], blocks=[])
        for page in reading.pages
    ]
    copy = replace(reading, pages=pages, sections=[])
    lay_out(copy)
    return copy


def review(
    paths: list[Path], checklist: ChecklistSpec, engine: LocalEngine, damage: Damage | None
) -> Iterator[Finding]:
    files, evidence = [], []
    for path in paths:
        document = hashlib.sha256(path.read_bytes()).hexdigest()
        reading = damaged(read(path), damage)
        found = survey(document, reading, checklist.document_kinds, checklist.packs)
        files.append(FileFacts(document=document, name=path.name, kind=found.kind, survey=found))
        source = Source(document, found.kind, reading, path)
        mappings = engine.map(source, checklist).mappings
        evidence += engine.extract(source, checklist, mappings).evidence
    for requirement in checklist.requirements:
        if requirement.validation_type is not ValidationType.MANUAL:
            own = [each for each in evidence if each.requirement_id == requirement.requirement_id]
            best_first = assemble(requirement, own, files, checklist)
            yield validate(requirement, checklist, best_first, files)


def is_right(finding: Finding, key: dict[str, Any]) -> bool | None:
    """A sound row is right only if it passes. None where there is nothing to judge."""
    if finding.status is Status.NOT_CHECKED:
        return None
    if key.get("sound"):
        return finding.status is Status.PASS
    return finding.status in key["accept"] if "accept" in key else None


def judge(corpus: Path, cases: list[Path]) -> Iterator[tuple[str, Finding, bool]]:
    engine = LocalEngine(KeptInMemory())
    for path in cases:
        case = json.loads(path.read_text(encoding="utf-8"))
        named = case["checklist"]
        checklist = read_checklist_file(
            corpus / named if named.endswith(".json") else BUNDLED / f"{named}.json"
        )
        paths = [corpus / "documents" / name for name in case["files"].values()]
        for condition, damage in CONDITIONS.items():
            for finding in review(paths, checklist, engine, damage):
                right = is_right(finding, case["rows"].get(finding.requirement_id, {}))
                if right is not None:
                    yield condition, finding, right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("cases", type=Path, nargs="*", help="case files; all of them by default")
    options = parser.parse_args()
    cases = options.cases or sorted((options.corpus / "cases").rglob("*.json"))

    results: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for condition, finding, right in judge(options.corpus, cases):
        level = next(name for name, least in LEVELS.items() if finding.confidence >= least)
        rows = [condition, "all", *(["passes alone"] if finding.status is Status.PASS else [])]
        for row in rows:
            results[row, level].append(right)
    if not results:
        parser.error(f"{options.corpus} holds no case with an answer key")

    print(
        f"{'right / findings':28}",
        *(f"{f'{name} ({least}+)':>16}" for name, least in LEVELS.items()),
    )
    for row in [*CONDITIONS, "all", "passes alone"]:
        counts = (f"{sum(results[row, name])}/{len(results[row, name])}" for name in LEVELS)
        print(f"{row:28}", *(f"{count:>16}" for count in counts))
    shares = {
        name: mean(results["all", name])
        for name in LEVELS
        if len(results["all", name]) >= FEWEST_FINDINGS
    }
    return int(any(share < LEVELS[name] for name, share in shares.items()))


if __name__ == "__main__":
    sys.exit(main())
