"""What the reader of a format is given."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from documents.reading.detect import Format
from documents.reading.model import ReadOptions, UnreadableFile


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    format: Format
    options: ReadOptions = field(default_factory=ReadOptions)
    companions: Mapping[str, Path] = field(default_factory=dict)  # A shapefile's other parts.


@contextlib.contextmanager
def damage_refused(kind: str) -> Iterator[None]:
    """Around a call to another party's parser, which may raise anything at a damaged file."""
    try:
        yield
    except (UnreadableFile, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise UnreadableFile(f"The {kind} is truncated or damaged ({cause}).") from error
