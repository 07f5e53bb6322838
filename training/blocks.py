"""Reads the example files. Each block is one requirement or field, with lines about one project."""

import dataclasses
import re
import zlib
from collections import defaultdict
from pathlib import Path

EXAMPLES = Path(__file__).with_name("examples")
HELD_OUT_SUBJECTS = 14  # One subject in this many is never trained on.
IN_ORDER = "hi"  # These writers' blocks.
_LINE = re.compile(r"([A-Z]\d?):\s*(.*)|([-+~?=!][\d*]?|0) (.*)")


@dataclasses.dataclass(eq=False)
class Block:
    file: str
    subject: str
    language: str  # Of the lines.
    entries: dict[str, list[str]] = dataclasses.field(default_factory=lambda: defaultdict(list))

    def one(self, key: str) -> str:
        return next(iter(self.entries.get(key, [])), "")

    def lines(self, *keys: str) -> list[str]:
        return [line for key in keys for line in self.entries.get(key, [])]

    @property
    def field(self) -> tuple[str, str, str]:
        """Of a block of values: the field's name, type and description."""
        name, kind, description = (part.strip() for part in f"{self.one('F')}||".split("|")[:3])
        return name.replace("_", " "), kind, description

    @property
    def in_order(self) -> bool:
        """It was written as one section, from an opening sentence to a closing one."""
        return self.file[0] in IN_ORDER

    @property
    def held_out(self) -> bool:
        is_drawn = zlib.crc32(self.subject.encode()) % HELD_OUT_SUBJECTS == 0
        return is_drawn and not self.file.startswith("plain")


def read_blocks(folder: str) -> list[Block]:
    blocks: list[Block] = []
    for path in sorted((EXAMPLES / folder).glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("# "):
                subject, *_, language = (part.strip() for part in line[2:].split("|"))
                blocks.append(Block(path.stem, subject, language))
            elif match := _LINE.fullmatch(line):
                blocks[-1].entries[match[1] or match[3]].append(match[2] or match[4] or "")
    return blocks
