"""The file store on a local or shared volume."""

import os
import tempfile
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, Storage

PROBE_FILE = "ready"


def try_out(store: Storage) -> None:
    """Writes a small file and reads it back, or raises `OSError`."""
    store.save(PROBE_FILE, ContentFile(b"Assay writes this file to try its store.\n"))
    with store.open(PROBE_FILE) as file:
        file.read()


def reach(store: Storage) -> None:
    """As `try_out`, but writes only once. To find no file proves nothing: there may be no store."""
    if not store.exists(PROBE_FILE):
        try_out(store)


class WholeFileStorage(FileSystemStorage):
    """A file appears whole or not at all, also when the disk fills or the writer is killed.

    Names are hashes of the content, so writing to a name that is taken changes nothing.
    """

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: Any) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(file.fileno())
            Path(draft).chmod(0o644)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        return name
