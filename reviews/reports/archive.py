"""One zip with the reports, the originals and the trail, and a list of their hashes."""

import hashlib
import json
import re
import tempfile
import zipfile
from collections.abc import Mapping
from typing import IO

from audit.models import AuditEvent
from documents.models import Document
from documents.services import local_path
from reviews.models import Review
from reviews.snapshot import Snapshot


def pack(review: Review, snapshot: Snapshot, reports: Mapping[str, bytes]) -> IO[bytes]:
    written = {**reports, "audit-trail.json": _trail(review)}
    if snapshot.approval:
        written["sealed-snapshot.json"] = review.approvals.latest().snapshot.encode()
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in written.items()}
    packed = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in written.items():
            archive.writestr(name, content)
        for file in (file for file in snapshot.files if file.sha256):
            name = _portable(f"originals/round-{file.round}/{file.name}")
            if name.casefold() in map(str.casefold, hashes):
                name = _portable(f"originals/round-{file.round}/{file.sha256[:12]}/{file.name}")
            if name not in hashes:
                archive.write(local_path(Document(sha256=file.sha256)), name)
                hashes[name] = file.sha256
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


def _portable(name: str) -> str:
    return re.sub(r'[<>:"|?*]', "_", name)  # Windows allows none of these.
