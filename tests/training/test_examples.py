"""The judge's examples are well formed, and none is taken from what it is measured on."""

import json
import re

import pytest

from checklists.languages import languages
from checklists.spec.fields import FieldType
from tests.corpus import corpus_file
from training.blocks import EXAMPLES, read_blocks
from training.plans import read_plans

RUN_OF_WORDS = 8


@pytest.mark.parametrize("folder", ["answers", "values"])
def test_every_line_is_read_and_every_block_is_in_a_supported_language(folder):
    written = [
        line
        for path in (EXAMPLES / folder).glob("*.txt")
        for line in path.read_text(encoding="utf-8").splitlines()
        if line.strip()
    ]
    blocks = read_blocks(folder)
    assert sum(1 + len(block.lines(*block.entries)) for block in blocks) == len(written) > 0
    assert {block.language for block in blocks} == set(languages())


def test_every_answer_is_about_a_part_of_its_requirement():
    for block in read_blocks("answers"):
        parts = {key[1] for key in block.entries if key.startswith("P")}
        spoken_of = {key[1] for key in block.entries if key[1:].isdigit()}
        assert block.one("R"), block
        assert spoken_of == parts != set(), block


def test_every_field_has_a_type_and_its_values_are_marked():
    for block in read_blocks("values"):
        assert block.field[1] in list(FieldType), block
        assert all(re.search(r"\[\[.+\]\]", line) for line in block.lines("=")), block


def test_every_plan_has_sound_and_defective_lines_and_some_are_held_out():
    plans = read_plans()
    for plan in plans:
        lines = [line for section in plan.sections for line in section.lines]
        assert {"+", "-"} <= {mark for line in lines for mark in line.marks.values()}, plan.name
        kinds = {field.kind for each in plan.requirements for field in each.fields}
        assert kinds <= set(FieldType), plan.name
    assert {plan.held_out for plan in plans} == {True, False}


def runs_in(text):
    words = re.findall(r"\w+", text.casefold())
    return set(zip(*(words[shift:] for shift in range(RUN_OF_WORDS)), strict=False))


def test_no_example_shares_a_run_of_words_with_the_corpus():
    corpus = corpus_file("")
    ours = set().union(*(runs_in(p.read_text(encoding="utf-8")) for p in EXAMPLES.rglob("*.txt")))
    shared = set()
    for path in (path for kind in ("md", "txt", "json") for path in corpus.rglob(f"*.{kind}")):
        text = path.read_text(encoding="utf-8", errors="replace")
        if path.suffix == ".json":
            text = json.dumps(json.loads(text), ensure_ascii=False).replace("\\n", " ")
        shared |= ours & runs_in(text)
    assert sorted(map(" ".join, shared)) == []
