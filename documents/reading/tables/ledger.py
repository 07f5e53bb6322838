"""The account that each stage gives of its words: in = out + set aside."""

from collections.abc import Iterable
from dataclasses import dataclass, field


class LedgerError(Exception):
    """A stage lost, doubled or invented a word. This is a fault in the code, not in the file."""


@dataclass(slots=True)
class Ledger:
    """One stage's account of one page. Words are named by their index in `Page.words`."""

    stage: str
    page: int
    taken: list[int]
    passed: list[int] = field(default_factory=list)
    aside: dict[str, list[int]] = field(default_factory=dict)

    def set_aside(self, words: Iterable[int], reason: str) -> None:
        if listed := list(words):
            self.aside.setdefault(reason, []).extend(listed)

    def close(self, passed: Iterable[int]) -> None:
        """Record what goes on to the next stage, and raise unless each word is there once."""
        self.passed = list(passed)
        aside = [word for words in self.aside.values() for word in words]
        if sorted(self.passed + aside) != sorted(self.taken):
            raise LedgerError(
                f"The {self.stage} stage does not account for each word of page {self.page} once: "
                f"{len(self.taken)} in, {len(self.passed)} out, {len(aside)} set aside."
            )
