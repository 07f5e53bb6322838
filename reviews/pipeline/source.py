"""What every phase is given: one document, and a place to keep costly results."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from checklists.spec.kinds import Kind
from documents.reading.model import Reading


@dataclass(frozen=True)
class Source:
    document: str  # The file's SHA-256.
    kind: Kind
    reading: Reading
    path: Path  # The file itself, for page images and the pixel check.


class Memo(Protocol):
    """Keeps costly results, such as model replies, by a key made of their inputs."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, value: bytes) -> None: ...
