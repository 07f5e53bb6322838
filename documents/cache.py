"""Copies, on this machine, of the files in a remote store. Any of them may be deleted."""

import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage

KEPT_SECONDS = 24 * 3600  # Since its last use. No step runs this long.
_TRIM_EVERY_SECONDS = 3600


def copy_of(storage_name: str) -> Path:
    folder = settings.ASSAY_HOME / "cache"
    path = folder / Path(storage_name).name
    try:
        os.utime(path)
    except FileNotFoundError:
        folder.mkdir(exist_ok=True)
        _trim(folder)
        _fetch(storage_name, path)
    return path


def _fetch(storage_name: str, path: Path) -> None:
    handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
    try:
        with os.fdopen(handle, "wb") as copy, default_storage.open(storage_name) as stored:
            shutil.copyfileobj(stored, copy)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _trim(folder: Path) -> None:
    """Here and not in the sweeper, since every machine has a cache of its own."""
    now, stamp = time.time(), folder / "trimmed"
    with suppress(FileNotFoundError):
        if now - stamp.stat().st_mtime < _TRIM_EVERY_SECONDS:
            return
    stamp.touch()
    for path in folder.iterdir():
        with suppress(FileNotFoundError):  # Another process is trimming too.
            if now - path.stat().st_mtime > KEPT_SECONDS:
                path.unlink()
