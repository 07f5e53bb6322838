"""Draws examples of answers from whole plans, with the windows and questions of a review."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from checklists.spec.requirement_parts import suggested_parts
from reviews.pipeline.engines.local.answers import DEFEATS_AT_ONCE
from reviews.pipeline.models.judge_format import heading_words
from reviews.pipeline.models.loading import Models
from reviews.pipeline.text.search import WINDOW_WORDS
from training.drawing import Drawing
from training.example import ABSENT, CONTRADICTED, PUT_OFF, SHOWN, UNLABELLED, Example, asking
from training.plans import MEETS, Line, Plan, Requirement, Section, instructions_in

OWN_SECTION, SPOILT = 0.72, 0.48  # Of the windows, and of those from the requirement's own section.
VARIED = 0.25  # How often a line gives way to one of its replacements.
ONE_SENTENCE, ONE_PART, SHUFFLED = 0.08, 0.18, 0.3
DEFEATS = 0.22
INSTRUCTED, UNANSWERED = 0.1, 0.5  # Of the windows, and of those with an instruction.
Asked = tuple[str, int]  # A statement, and its verdict.


class PlanAnswers(Drawing):
    def __init__(self, plans: Sequence[Plan], models: Models, seed: int) -> None:
        super().__init__(models, seed)
        self._defeats: dict[Requirement, list[str]] = defaultdict(list)
        for line in (line for plan in plans for s in plan.sections for line in s.lines):
            for (requirement, _), mark in line.marks.items():
                self._defeats[requirement] += [line.defeat] * bool(line.defeat and mark == "-")

    def answer(self, plan: Plan, requirement: Requirement) -> Example:
        own = [s for s in plan.sections if any(_marks(line, requirement) for line in s.lines)]
        others = [section for section in plan.sections if section not in own]
        if own and (self._chance(OWN_SECTION) or not others):
            weights = [sum(bool(_marks(line, requirement)) for line in s.lines) for s in own]
            [section] = self._random.choices(own, weights)
        else:
            opening = [(s, line.text) for s in others for line in s.lines[:4] if s.heading]
            opening = opening or [(s, s.lines[0].text) for s in others]
            section, _ = opening[self._near([text for _, text in opening], requirement.text)]
        lines = self._window(self._version(section, requirement), requirement)
        if self._chance(INSTRUCTED):
            lines = self._with_instruction(lines, plan, requirement)
        if self._chance(DEFEATS) or not (requirement.parts or requirement.meets):
            question, verdicts = self._ask_defeats(plan, requirement, lines)
        else:
            question, verdicts = self._ask_parts(requirement, lines)
        question.passage = heading_words(section.heading) if self._chance(0.92) else []
        question.passage_verdicts = [UNLABELLED] * len(question.passage)
        for line, verdict in zip(lines, verdicts, strict=True):
            question.passage += line.text.split()
            question.passage_verdicts += [verdict] * len(line.text.split())
        return question

    def _version(self, section: Section, requirement: Requirement) -> list[Line]:
        """The section as sound for the requirement, or with one line that spoils it."""
        drawn, faults = [], []
        for at, (first, *others) in enumerate(section.places):
            sound = [line for line in others if _is_as_good(line, first, requirement)]
            faults += [(at, line) for line in others if line not in sound]
            faults += [(at, None)] * (
                len(others) > 0 and "+" in _marks(first, requirement).values()
            )
            is_varied = sound and self._chance(VARIED * (1 + len(sound) / 2))
            drawn.append(self._random.choice(sound) if is_varied else first)
        if faults and self._chance(SPOILT):
            [(at, line)] = self._random.choices(faults, [1 if line else 0.4 for _, line in faults])
            drawn[at] = line
        return [line for line in drawn if line] or section.lines[:1]

    def _window(self, lines: list[Line], requirement: Requirement) -> list[Line]:
        bearing = [at for at, line in enumerate(lines) if _marks(line, requirement)]
        start = self._random.choice(bearing or range(len(lines)))
        end, most = start + 1, 0 if self._chance(ONE_SENTENCE) else WINDOW_WORDS
        while end - start < len(lines):
            is_back = end == len(lines) or (start > 0 and self._chance(0.5))
            wider = start - is_back, end + (not is_back)
            if sum(len(line.text.split()) for line in lines[slice(*wider)]) > most:
                break
            start, end = wider
        return lines[start:end]

    def _with_instruction(
        self, lines: list[Line], plan: Plan, requirement: Requirement
    ) -> list[Line]:
        """A form's request, in the plan's language, shows nothing however close its words are."""
        requests = instructions_in(plan.language)
        if not requests:
            return lines
        request = Line(requests[self._near(requests, requirement.text)], {}, "")
        return [request] if self._chance(UNANSWERED) else [request, *lines]

    def _ask_parts(self, requirement: Requirement, lines: list[Line]) -> tuple[Example, list[int]]:
        """By the requirement's own words, by its parts, by one of them, or by what meets it."""
        letters = list(requirement.parts)
        if requirement.meets and (not letters or self._chance(0.3)):
            letters = [MEETS]
        elif len(letters) > 1 and self._chance(ONE_PART):
            letters = [self._random.choice(letters)]
        verdicts = {letter: _verdict(lines, requirement, [letter]) for letter in letters}
        statements = requirement.parts | {MEETS: requirement.meets}
        asked = [(statements[letter], verdict) for letter, verdict in verdicts.items()]
        is_whole = letters == [*requirement.parts] and len(letters) == requirement.text.count("[")
        if is_whole and self._chance(0.7):
            asked = list(_as_suggested(requirement.text, [*verdicts.values()]))
        # The first part is the one most often shown, and its place must not say so.
        if self._chance(SHUFFLED):
            self._random.shuffle(asked)
        example = asking(requirement.topic if self._chance(0.85) else "", asked)
        example.verdict = _worst([verdict for _, verdict in asked])
        return example, [_verdict([line], requirement, letters) for line in lines]

    def _ask_defeats(
        self, plan: Plan, requirement: Requirement, lines: list[Line]
    ) -> tuple[Example, list[int]]:
        doubted = {each for line in lines for (each, _), mark in line.marks.items() if mark != "+"}
        admitted = [line.defeat for line in lines if line.defeat]
        clear = [each for each in plan.requirements if each not in doubted]
        clear = [requirement] if requirement in clear else clear
        unadmitted = sorted(
            {d for r in clear for d in (*r.defeats, *self._defeats[r])} - {*admitted}
        )
        count = min(self._random.randint(not admitted, DEFEATS_AT_ONCE - 1), len(unadmitted))
        # As in a review, those are asked that the window's words come closest to.
        near = self._models.closeness(unadmitted, [line.text for line in lines])
        nearest = [unadmitted[at] for at in np.argsort(-near)[: 2 * DEFEATS_AT_ONCE]]
        asked = [(text, ABSENT) for text in self._random.sample(nearest, count)]
        asked += [(text, SHOWN) for text in admitted]
        self._random.shuffle(asked)
        return asking("", asked), [SHOWN if line.defeat else ABSENT for line in lines]


def _marks(line: Line | None, requirement: Requirement) -> dict[str, str]:
    marks = line.marks if line else {}
    return {letter: mark for (of, letter), mark in marks.items() if of is requirement}


def _is_as_good(line: Line | None, first: Line | None, requirement: Requirement) -> bool:
    own = _marks(line, requirement)
    return not {"-", "~"} & {*own.values()} and _marks(first, requirement).items() <= own.items()


def _verdict(lines: Sequence[Line], requirement: Requirement, letters: Sequence[str]) -> int:
    found = [each for line in lines for each in _marks(line, requirement).items()]
    marks = {mark for letter, mark in found if letter in letters}
    if "-" in marks:
        return CONTRADICTED
    if marks >= {"+", "~"} or any(not letter for letter, _ in found):
        return UNLABELLED
    if "+" in marks or "~" in marks:
        return SHOWN if "+" in marks else PUT_OFF
    # The reason why a part does not apply reads as if it went against it, and the other way about.
    is_moot = (MEETS, "+") in found or (MEETS in letters and any(m == "-" for _, m in found))
    return UNLABELLED if marks or is_moot else ABSENT


def _worst(verdicts: Sequence[int]) -> int:
    faults = [verdict for verdict in verdicts if verdict not in (SHOWN, UNLABELLED)]
    return min(faults, default=min(verdicts, default=UNLABELLED))


def _as_suggested(text: str, verdicts: Sequence[int]) -> Iterator[Asked]:
    """The parts that a review would suggest, each with the verdict of the brackets in it."""
    of_words, at, is_inside = [], -1, False
    for word in text.split():
        at, is_inside = at + ("[" in word), is_inside or "[" in word
        of_words.append([verdicts[at]] * is_inside)
        is_inside &= "]" not in word
    for part in suggested_parts(re.sub(r"[\[\]]", "", text)):
        own, of_words = of_words[: len(part.split())], of_words[len(part.split()) :]
        yield part, _worst([verdict for each in own for verdict in each])
