"""Shuffles a block's lines into labelled passages, which differ in one fact and not in length."""

import random
import re
from collections.abc import Mapping, Sequence

from reviews.pipeline.models.judge_format import heading_words, value_question
from training.blocks import Block
from training.example import (
    ABSENT,
    CONTRADICTED,
    OTHER,
    PUT_OFF,
    SHOWN,
    UNLABELLED,
    Example,
    asking,
    tagged,
)
from training.plain_lines import plain_answer, plain_blank, plain_rule, plain_value

# How often each kind of passage is made.
KINDS = {"sound": 34, "admission": 20, "promise": 5, "missing": 19, "foreign": 22}
FAULTS = {"admission": ("-", CONTRADICTED), "promise": ("~", PUT_OFF), "missing": ("?", ABSENT)}
PLAIN_SHARE = 0.45  # Of lines that are in the question's own words.
_OF_ANY_FIELD = {"proj", "numb", "date", "that", "whic"}

Line = tuple[str, int]


class Composer:
    def __init__(self, neighbours: Mapping[Block, Sequence[Block]], seed: int) -> None:
        self._random, self._neighbours = random.Random(seed), neighbours
        self._figures = [
            (block.one("H"), sentence)
            for block in neighbours
            for sentence in re.split(r"(?<=[.;]) (?=[A-Z])", " ".join(block.lines("+*", "0")))
            if re.search(r"\d", sentence)
        ]

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _some(self, lines: Sequence[str], most: int, least: int = 0) -> list[str]:
        return self._random.sample(lines, min(len(lines), self._random.randint(least, most)))

    def answer(self, block: Block) -> Example:
        kind, stranger = self._kind(), self._stranger(block)
        heading = block.one("T" if self._chance(0.3) else "H")
        if kind == "foreign" and stranger:
            # It is made as any answer is, or its length would give it away.
            theirs, _ = self._lines(stranger, self._kind(), None)
            figures = [self._random.choice(self._figures)[1]] if self._chance(0.2) else []
            lines = [(text, ABSENT) for text in (*(text for text, _ in theirs), *figures)]
            verdicts = [ABSENT] * _count_parts(block)
            heading = stranger.one("H") if self._chance(0.85) else heading
        else:
            lines, verdicts = self._lines(block, kind, stranger)
        if stranger and self._chance(0.2):  # A real section has much that is beside the point.
            for text in self._some([*stranger.lines("0", "+1", "+2"), *block.lines("0")], 3, 2):
                if (text, ABSENT) not in lines:
                    lines.insert(self._random.randint(0, len(lines)), (text, ABSENT))
        example = self._ask(block, verdicts, {text for text, _ in lines}, stranger)
        example.passage = heading_words(heading) if self._chance(0.9) else []
        example.passage_verdicts = [UNLABELLED] * len(example.passage)
        for text, verdict in lines:
            example.passage += text.split()
            known = verdict
            if example.verdict == UNLABELLED:  # An admission shows what would defeat it.
                known = SHOWN if verdict == CONTRADICTED else ABSENT
            example.passage_verdicts += [known] * len(text.split())
        return example

    def _kind(self) -> str:
        return self._random.choices(list(KINDS), list(KINDS.values()))[0]

    def _lines(
        self, block: Block, kind: str, stranger: Block | None
    ) -> tuple[list[Line], list[int]]:
        """The lines of a passage, and the verdict on each part."""
        if block.in_order:
            return self._section(block, kind, _count_parts(block))
        lines, verdicts = self._own_lines(block, kind, _count_parts(block))
        aside = self._some(block.lines("0"), 2, 0 if lines else 1)
        if stranger and self._chance(0.25):
            aside += self._some(stranger.lines("0", "+1", "+*", "~1", "-1"), 2, 1)
        lines += [(text, ABSENT) for text in aside]
        self._random.shuffle(lines)
        return lines, verdicts

    def _section(self, block: Block, kind: str, count: int) -> tuple[list[Line], list[int]]:
        """Of a block that was written in reading order: the section, with one sentence changed."""
        lines: list[Line] = [(block.one(f"+{n}"), SHOWN) for n in range(1, count + 1)]
        verdicts, at = [SHOWN] * count, self._random.randrange(count)
        if kind == "admission" and block.one("!") and self._chance(0.45):
            lines.append((block.one("!"), CONTRADICTED))
            verdicts[0] = CONTRADICTED
        elif kind in FAULTS:
            mark, verdicts[at] = FAULTS[kind]
            lines[at] = block.one(f"{mark}{at + 1}"), verdicts[at]
        if self._chance(0.25):
            self._random.shuffle(lines)
        around = [
            (text, ABSENT) if self._chance(0.7) else ("", ABSENT) for text in block.lines("0")
        ]
        return [*around[:1], *lines, *around[1:]], verdicts

    def _own_lines(self, block: Block, kind: str, count: int) -> tuple[list[Line], list[int]]:
        pick, parts = self._random.choice, range(1, count + 1)
        mark = {"admission": "-", "promise": "~"}.get(kind)
        choices = [n for n in parts if block.lines(f"{mark}{n}")] if mark else list(parts)
        faulty = {pick(choices)} if choices and kind in FAULTS else set()
        buried = kind == "admission" and self._chance(0.55)
        if kind == "missing" and self._chance(0.25):
            faulty = set(parts)
        verdicts, lines = [SHOWN] * count, []
        sound = [n for n in parts if buried or n not in faulty]
        if len(sound) == count and block.lines("+*") and self._chance(0.5):
            lines.append((pick(block.lines("+*")), SHOWN))
        else:
            for n in sound:
                plain = list(plain_answer(block, n)) if self._chance(PLAIN_SHARE) else []
                written = self._some(block.lines(f"+{n}"), 1, not plain)
                lines += [(text, SHOWN) for text in (*plain, *written)]
                verdicts[n - 1] = SHOWN if block.lines(f"+{n}") else ABSENT
        for n in faulty:
            verdicts[n - 1] = {"-": CONTRADICTED, "~": PUT_OFF}.get(mark or "", ABSENT)
            texts = block.lines(f"{mark or '?'}{n}")
            if mark == "-" and block.lines(f"D{n}") and self._chance(PLAIN_SHARE / 2):
                texts = block.lines(f"D{n}")
            if mark or (texts and self._chance(0.75)):
                lines.append((pick(texts), verdicts[n - 1]))
        near = {*block.lines(*(f"?{n}" for n in parts))} - {text for text, _ in lines}
        if near and self._chance(0.3):
            lines.append((pick(sorted(near)), ABSENT))
        return lines, verdicts

    def _ask(
        self, block: Block, verdicts: list[int], texts: set[str], stranger: Block | None
    ) -> Example:
        """By the requirement's own words, by its parts, or by what would defeat it."""
        fragments = _fragments(block)
        asked = [(block.one(f"P{n}"), verdict) for n, verdict in enumerate(verdicts, 1)]
        overall = min((verdict for verdict in verdicts if verdict != SHOWN), default=SHOWN)
        defeats = [n for n in range(1, len(verdicts) + 1) if block.one(f"D{n}")]
        other = self._stranger(block)
        other = None if other is stranger else other  # The stranger's lines may be in the passage.
        # An exception goes against its part, and yet it may not be the defeat that was written.
        has_exception = bool(texts & {*block.lines("!")})
        if defeats and not has_exception and self._chance(0.35):
            admitted = [n for n in defeats if texts & {*block.lines(f"-{n}", f"D{n}")}]
            asked = [(block.one(f"D{n}"), SHOWN if n in admitted else ABSENT) for n in defeats]
            foreign = self._some(other.lines("D1", "D2", "D3"), 2) if other else []
            asked += [(text, ABSENT) for text in foreign]
            self._random.shuffle(asked)
            overall = UNLABELLED
        elif len(fragments) == len(verdicts) and self._chance(0.55):
            asked = list(zip(fragments, verdicts, strict=True))
            more = _fragments(other)[1:] if other and other.subject == block.subject else []
            if more and self._chance(0.3):  # The requirement asks for one thing more.
                asked[-1] = asked[-1][0].rstrip("."), asked[-1][1]
                asked.append((more[-1], ABSENT))
                overall = ABSENT if overall == SHOWN else overall
        elif other and self._chance(0.6):
            asked.insert(self._random.randint(0, len(asked)), (other.one("P1"), ABSENT))
            overall = ABSENT if overall == SHOWN else overall
        topic = block.one("T") if self._chance(0.6) and overall != UNLABELLED else ""
        return asking(topic, asked, overall)

    def _stranger(self, block: Block) -> Block | None:
        """Mostly another section of the same plan, whose subject and voice are no clue."""
        neighbours = self._neighbours[block]
        same_plan = [each for each in neighbours if each.subject == block.subject]
        is_same = same_plan and not block.file.startswith("plain") and self._chance(0.7)
        return next(iter(self._some(same_plan if is_same else neighbours, 1, 1)), None)

    def _prose_with_figures(self, block: Block) -> tuple[str, str] | None:
        """A heading and a sentence from an answer, which has none of the field's words."""
        heading, sentence = self._random.choice(self._figures)
        own = {word[:4] for word in re.findall(r"\w{4,}", block.one("F").replace("_", " ").lower())}
        is_apart = not any(word in f"{heading} {sentence}".lower() for word in own - _OF_ANY_FIELD)
        return (heading, sentence) if is_apart and block.field[1] != "name" else None

    def value(self, block: Block) -> Example:
        name, _, description = block.field
        example = Example(
            value_question(
                name,
                description if self._chance(0.7) else "",
                block.one("R") if self._chance(0.65) else "",
            )
        )
        heading, lines = self._value_lines(block)
        example.passage = heading_words(heading) if self._chance(0.85) else []
        example.tags = [OTHER] * len(example.passage)
        for word, tag in tagged(" ".join(lines)):
            example.passage.append(word)
            example.tags.append(tag)
        return example

    def _value_lines(self, block: Block) -> tuple[str, list[str]]:
        heading, lines = block.one("H"), self._some(block.lines("-"), 1)
        is_plain = self._chance(PLAIN_SHARE)
        if self._chance(0.12):  # All that it states is of another field.
            heading, theirs = self._with_other_values(block, heading, [], is_plain=is_plain)
            return heading, theirs or block.lines("-")[:1]
        is_stated = self._chance(0.7)
        if is_plain and self._chance(0.25):
            lines = list(plain_rule(block, self._random))
        if is_stated and is_plain:
            own_heading, line = plain_value(block, self._random)
            heading, lines = own_heading or heading, [] if line.startswith("[[") else lines
            lines.append(line)
        elif is_stated:
            lines += self._some(block.lines("="), 1, 1)
        elif self._chance(0.25):
            lines += block.lines("?")[:1]
        if self._chance(0.3):
            its_heading, blank = plain_blank(block, self._random)
            if not is_stated:
                heading, lines = its_heading, [blank]
            elif not blank[0].isdigit():
                lines.append(blank)
        if self._chance(0.25) and (prose := self._prose_with_figures(block)):
            heading, lines = heading if lines else prose[0], [*lines, prose[1]]
        heading, lines = self._with_other_values(block, heading, lines, is_plain=is_plain)
        lines = lines or block.lines("-")[:1]
        self._random.shuffle(lines)
        return heading, lines

    def _with_other_values(
        self, block: Block, heading: str, lines: list[str], *, is_plain: bool
    ) -> tuple[str, list[str]]:
        """Adds, unmarked, what is stated for other fields."""
        siblings = [each for each in self._neighbours[block] if each.subject == block.subject]
        for _ in range(self._random.randint(not lines, 1)):
            own = self._some(siblings, 1, 1) if self._chance(0.55) else []
            for other in own or self._some(self._neighbours[block], 1, 1):
                their_heading, theirs = other.one("H"), self._some(other.lines("="), 1, 1)
                if is_plain:
                    named, line = plain_value(other, self._random)
                    their_heading = named or their_heading
                    theirs = [] if lines and line.startswith("[[") else [line]
                if not lines or (not is_plain and self._chance(0.3)):
                    heading = their_heading
                lines += [re.sub(r"\[\[|\]\]", "", line) for line in theirs]
        return heading, lines


def _fragments(block: Block) -> list[str]:
    """The requirement, cut after each of its parts."""
    pieces = re.split(r"(?<=\])(\S*)", block.one("R"))
    fragments = [a + b for a, b in zip(pieces[::2], pieces[1::2], strict=False)]
    fragments[-1:] = [fragment + pieces[-1] for fragment in fragments[-1:]]
    return [re.sub(r"[\[\]]", "", fragment) for fragment in fragments]


def _count_parts(block: Block) -> int:
    return sum(bool(block.one(f"P{n}")) for n in range(1, 5))
