"""Reads the whole plans among the examples. docs/training.md has their format."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from reviews.pipeline.text.language import language_of

PLANS = Path(__file__).with_name("examples") / "plans"
INSTRUCTIONS = PLANS.with_name("instructions")
HELD_OUT_PLANS = 14  # One plan in this many is never trained on.
MEETS = "m"  # In place of a part's letter: a statement that meets the whole requirement.
_LABELS = re.compile(r"\s*\{([^{}:]*)(?::\s*([^{}]*))?\}\s*$")
_LABEL = re.compile(r"(\d+)([a-dm]?)([-+~?])")
MARKED_VALUE = re.compile(r"\[\[([^\[\]]*)@([^\[\]?]*)(\??)\]\]")


class Field(NamedTuple):
    name: str
    kind: str
    description: str


@dataclass(eq=False)
class Requirement:
    topic: str
    text: str  # With each part in brackets, where the parts are its own words.
    parts: dict[str, str] = field(default_factory=dict)  # By letter.
    meets: str = ""
    defeats: list[str] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)


@dataclass(eq=False)
class Line:
    """A sentence or a table's row. It does nothing for a part that it has no mark for."""

    marked_text: str
    marks: dict[tuple[Requirement, str], str]  # By requirement and letter: one of + - ~ ?
    defeat: str  # The general statement that an admission amounts to.

    @property
    def text(self) -> str:
        return MARKED_VALUE.sub(r"\1", self.marked_text)


@dataclass(eq=False)
class Section:
    heading: str
    # For each place in it, the line as first written and its replacements. None is no line.
    places: list[list[Line | None]] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        return [line for place in self.places for line in place if line]


@dataclass(eq=False)
class Plan:
    name: str
    requirements: list[Requirement]
    sections: list[Section]

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.name.encode()) % HELD_OUT_PLANS == 0

    @cached_property
    def language(self) -> str:
        return language_of(" ".join(line.text for each in self.sections for line in each.lines))


def read_plans() -> list[Plan]:
    return [plan for folder in sorted(PLANS.iterdir()) for plan in read_folder(folder)]


def read_folder(folder: Path) -> Iterator[Plan]:
    requirements = _requirements(folder / "checklist.txt")
    for path in sorted(folder.glob("*.txt")):
        if path.name != "checklist.txt":
            name = f"{folder.name}/{path.stem}"
            yield Plan(name, [*requirements.values()], _sections(path, requirements))


@cache
def instructions_in(language: str) -> list[str]:
    """What forms ask of their authors, and authors leave in place."""
    path = INSTRUCTIONS / f"{language}.txt"
    return list(_lines_of(path)) if path.exists() else []


def _lines_of(path: Path) -> Iterator[str]:
    return filter(None, map(str.strip, path.read_text(encoding="utf-8").splitlines()))


def _requirements(path: Path) -> dict[str, Requirement]:
    found: dict[str, Requirement] = {}
    for line in _lines_of(path):
        key, _, rest = line.partition(" ")
        if re.fullmatch(r"Q\d+", key):
            topic, _, text = rest.partition(" | ")
            requirement = found[key[1:]] = Requirement(topic, text)
        elif key in ("a", "b", "c", "d"):
            requirement.parts[key] = rest
        elif key == MEETS:
            requirement.meets = rest
        elif key == "x":
            requirement.defeats.append(rest)
        elif key == "field":
            requirement.fields.append(Field(*map(str.strip, f"{rest}|".split("|")[:3])))
        else:
            raise ValueError(f"{path}: this line is not understood: {line}")
    return found


def _sections(path: Path, requirements: dict[str, Requirement]) -> list[Section]:
    sections = [Section("")]
    for text in _lines_of(path):
        key, _, rest = text.partition(" ")
        places = sections[-1].places
        try:
            if key == "#":
                sections.append(Section(rest))
            elif key == "OR":
                places[-1].append(_line(rest, requirements))
            elif key == "ALSO":
                places.append([None, _line(rest, requirements)])
            else:
                places.append([_line(text, requirements)])
        except (LookupError, ValueError) as error:
            raise ValueError(f"{path}: {error}: {text}") from error
    return [section for section in sections if section.places]


def _line(text: str, requirements: dict[str, Requirement]) -> Line:
    marks, labels = {}, _LABELS.search(text)
    for label in labels[1].split() if labels else ():
        if not (match := _LABEL.fullmatch(label)):
            raise ValueError(f"{label} is no label")
        requirement = requirements[match[1]]
        letters = {*requirement.parts, *[MEETS] * bool(requirement.meets)} | {""}
        if match[2] not in letters or (not match[2] and match[3] == "+"):
            raise ValueError(f"{label} names no part")
        marks[requirement, match[2]] = match[3]
    if labels and any(map(_LABEL.fullmatch, (labels[2] or "").split())):
        raise ValueError("a label stands after the colon")
    line = Line(_LABELS.sub("", text), marks, (labels and labels[2]) or "")
    fields = {each.name for requirement in requirements.values() for each in requirement.fields}
    if unknown := {value[2] for value in MARKED_VALUE.finditer(text)} - fields:
        raise ValueError(f"the checklist has no field {unknown}")
    if re.search(r"[{}]|\[\[", line.text):
        raise ValueError("a label or a value is not closed, or is out of place")
    return line
