"""One zip with the reports, the originals and the trail, and a list of their hashes."""

import hashlib
import json
import re
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import IO

from audit.models import AuditEvent
from documents.models import Document
from documents.services import local_path
from reviews.models import Approval, Review
from reviews.snapshot import Snapshot

_STEM_BYTES, _SUFFIX_BYTES = 200, 20  # File systems take 255 for one name.
_PATH_BYTES = 700  # macOS takes 1,024 for a path, and the archive is unpacked into some folder.
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.IGNORECASE
)


def pack(
    review: Review,
    snapshot: Snapshot,
    reports: Mapping[str, bytes],
    approval: Approval | None = None,
) -> IO[bytes]:
    """`approval` is the one that sealed the snapshot. By default that is the latest."""
    written = {**reports, "audit-trail.json": _trail(review)}
    if snapshot.approval:
        written["sealed-snapshot.json"] = (approval or review.approvals.latest()).snapshot.encode()
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in written.items()}
    packed = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in written.items():
            archive.writestr(name, content)
        for name, sha256 in _portable_paths(snapshot).items():
            archive.write(local_path(Document(sha256=sha256)), name)
            hashes[name] = sha256
        archive.writestr("SHA256SUMS", "".join(f"{hashes[name]}  {name}\n" for name in hashes))
    packed.seek(0)
    return packed


def _trail(review: Review) -> bytes:
    """With all that each hash covers, in its order, so that the chain can be checked elsewhere."""
    events = [
        {**event.hashed_content(), "hash": event.hash}
        for event in AuditEvent.objects.filter(chain=review.chain)
    ]
    return json.dumps(events, ensure_ascii=False, indent=1).encode()


def _originals(snapshot: Snapshot) -> Iterator[tuple[str, str, str]]:
    """The folder in the archive, name and hash of each."""
    for file in snapshot.files:
        if file.sha256:
            yield f"originals/round-{file.round}", file.name, file.sha256
    for issue in snapshot.issues:
        for message in issue.messages:
            yield from ((f"issues/{issue.label}", each.name, each.sha256) for each in message.files)


def _portable_paths(snapshot: Snapshot) -> dict[str, str]:
    """Hashes by path. A path that another file or folder has taken goes under the file's hash."""
    paths: dict[str, str] = {}
    files: set[str] = set()
    folders: set[str] = set()
    for folder, name, sha256 in dict.fromkeys(_originals(snapshot)):
        parts = [_portable(part) for part in name.split("/")]
        path = "/".join([folder, *parts])
        above = {_folded(str(each)) for each in PurePosixPath(path).parents}
        taken = _folded(path) in files or _folded(path) in folders or above & files
        if taken or len(path.encode()) > _PATH_BYTES:
            path = f"{folder}/{sha256[:12]}/{parts[-1]}"
        if _folded(path) not in files:
            paths[path] = sha256
            files.add(_folded(path))
            folders.update(_folded(str(each)) for each in PurePosixPath(path).parents)
    return paths


def _portable(name: str) -> str:
    """A long one keeps its suffix. The parts of a shapefile still share their stem."""
    name = _NOT_ON_WINDOWS.sub("_", name)
    suffix = PurePosixPath(name).suffix
    if len(suffix.encode()) > _SUFFIX_BYTES:
        suffix = ""
    stem = name.removesuffix(suffix).encode()
    if len(stem) <= _STEM_BYTES:
        return name
    start = stem[:_STEM_BYTES].decode(errors="ignore")
    return f"{start}~{hashlib.sha256(stem).hexdigest()[:8]}{suffix}"


def _folded(path: str) -> str:
    """As Windows and macOS compare names."""
    return unicodedata.normalize("NFC", path).casefold()
