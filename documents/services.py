"""Stores files unchanged by their hash, and reads each one once."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction

from documents import cache
from documents.models import Document, Page, Reading
from documents.reading import codec, reader
from documents.reading.model import Method, ReadOptions

_PAGES_A_WRITE = 100


def store(path: Path) -> Document:
    with path.open("rb") as file:
        document = Document(
            sha256=hashlib.file_digest(file, "sha256").hexdigest(), size=path.stat().st_size
        )
        # The file goes first, so that no row ever names a file that is not there.
        if not default_storage.exists(document.storage_name):
            file.seek(0)
            default_storage.save(document.storage_name, File(file))
    Document.objects.bulk_create([document], ignore_conflicts=True)
    return document


def local_path(document: Document) -> Path:
    """The file on this machine. From a remote store it is fetched once, into the cache."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(document.storage_name))
    return cache.copy_of(document.storage_name)


def reading_key(
    sha256: str,
    companions: Mapping[str, str],
    *,
    ocr_every_page: bool,
    layers: Mapping[str, str] | None = None,
) -> str:
    """`companions` gives the hashes of a shapefile's other parts, by suffix.

    `layers` gives the use that a person chose for each layer of a boundary.
    """
    inputs = (sha256, sorted(companions.items()), ocr_every_page, reader.READER_VERSION)
    return hashlib.sha256(repr(inputs + tuple(sorted((layers or {}).items()))).encode()).hexdigest()


def read(
    document: Document,
    companions: Mapping[str, str],
    *,
    ocr_every_page: bool,
    layers: Mapping[str, str] | None = None,
) -> Reading:
    """Raises `UnreadableFile`. A reading with failed pages is kept, and tried again next time."""
    key = reading_key(document.sha256, companions, ocr_every_page=ocr_every_page, layers=layers)
    if earlier := Reading.objects.filter(key=key, complete=True).first():
        return earlier
    content = reader.read_file(
        local_path(document),
        options=ReadOptions(
            ocr_every_page=ocr_every_page,
            ocr_engine=settings.ASSAY_OCR_ENGINE,
            layers=tuple((layers or {}).items()),
        ),
        companions={suffix: local_path(Document(sha256=sha)) for suffix, sha in companions.items()},
    )
    reading = Reading(
        document=document,
        key=key,
        reader_version=reader.READER_VERSION,
        format=content.format,
        page_count=len(content.pages),
        complete=all(page.method is not Method.FAILED for page in content.pages),
        parts=codec.dump_parts(content),
    )
    with transaction.atomic():
        reading.save(force_insert=True)
        for start in range(0, len(content.pages), _PAGES_A_WRITE):
            pages = content.pages[start : start + _PAGES_A_WRITE]
            Page.objects.bulk_create([Page.of(reading, page) for page in pages])
    return reading


def faults() -> Iterator[str]:
    """A sentence for each stored file that is missing, or no longer matches its hash."""
    for document in Document.objects.iterator():
        if not default_storage.exists(document.storage_name):
            yield f"File {document.sha256} is missing."
            continue
        digest = hashlib.sha256()
        with default_storage.open(document.storage_name) as file:
            for chunk in file.chunks():
                digest.update(chunk)
        if digest.hexdigest() != document.sha256:
            yield f"File {document.sha256} was changed."
