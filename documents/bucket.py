"""The file store in an S3 bucket. It needs the `s3` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from documents.reading.limits import MB
from documents.storage import PROBE_FILE, reach

_CLIENT = Config(
    connect_timeout=5,
    retries={"total_max_attempts": 3, "mode": "standard"},
    # Many stores other than Amazon's refuse the newer checksums. Each name is a hash anyway.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_IN_MEMORY_BYTES = 8 * MB  # A larger download goes to a temporary file.


class BucketStorage(S3Storage):
    """Fails with `OSError`, as a disk does, so that callers need not know which they have."""

    def __init__(self, **options: Any) -> None:
        super().__init__(client_config=_CLIENT, max_memory_size=_IN_MEMORY_BYTES, **options)

    def exists(self, name: str) -> bool:
        with _failing_as_a_disk():
            try:
                return super().exists(name)
            except ClientError as error:
                if _status(error) != HTTPStatus.FORBIDDEN:
                    raise
        # To a key that may not list the bucket, S3 says this of any file that is absent.
        if name != PROBE_FILE:
            reach(self)  # Raises if the key is refused altogether.
        return False

    def delete(self, name: str) -> None:
        with _failing_as_a_disk():
            super().delete(name)

    def _open(self, name: str, mode: str = "rb") -> Any:
        with _failing_as_a_disk():
            return super()._open(name, mode).open()  # The second call downloads it.

    def _save(self, name: str, content: Any) -> str:
        with _failing_as_a_disk():
            return super()._save(name, content)


def _status(error: ClientError) -> int:
    return error.response["ResponseMetadata"]["HTTPStatusCode"]


@contextmanager
def _failing_as_a_disk() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code")
        raise OSError(f"the S3 store refused ({_status(error)}): {code}") from error
    except (BotoCoreError, Boto3Error) as error:
        raise OSError(f"the S3 store cannot be used ({type(error).__name__})") from error
