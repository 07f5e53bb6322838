"""What `assay doctor` says of one part."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"  # Assay works, with a limit that is worth knowing.
    FAILED = "failed"


@dataclass(frozen=True)
class Check:
    name: str
    health: Health
    message: str
