"""Files for a browser or a program to save. None is ever served as something to run."""

from pathlib import PurePosixPath
from typing import IO

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from django.utils.cache import patch_cache_control

from documents.models import Document
from reviews.models import SubmittedFile


def attachment(content: IO[bytes], name: str) -> FileResponse:
    response = FileResponse(
        content, as_attachment=True, filename=name, content_type="application/octet-stream"
    )
    response["Content-Security-Policy"] = "sandbox; default-src 'none'"
    patch_cache_control(response, private=True)
    return response


def original(file: SubmittedFile) -> FileResponse:
    return stored(file.document, file.name)


def stored(document: Document | None, name: str) -> FileResponse:
    if document is None or not default_storage.exists(document.storage_name):
        raise Http404
    return attachment(default_storage.open(document.storage_name), PurePosixPath(name).name)
