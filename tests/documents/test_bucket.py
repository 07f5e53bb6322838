"""The S3 store, against rclone's S3 server on loopback."""

import os
import shutil
import subprocess
import time

import pytest
from django.core.files.storage import default_storage

from config import doctor
from documents import cache, services
from documents.models import Document
from tests import factories as make
from tests.installations import NO_MODELS, Installation, free_port, listens, until

pytest.importorskip("storages")
pytestmark = pytest.mark.processes

KEYS = {
    "AWS_ACCESS_KEY_ID": "assay",
    "AWS_SECRET_ACCESS_KEY": "only for tests",
    "AWS_EC2_METADATA_DISABLED": "true",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its address, and the folder in which each folder is a bucket."""
    rclone = shutil.which("rclone")
    if (
        not rclone
        or b"--auth-key"
        not in subprocess.run([rclone, "serve", "s3", "--help"], capture_output=True).stdout
    ):
        pytest.skip("rclone 1.65 or newer is not installed")
    folder, port = tmp_path_factory.mktemp("s3"), free_port()
    for bucket in ("assay", "first", "second", "unlisted"):
        (folder / bucket).mkdir()
    options = [f"--addr=127.0.0.1:{port}", "--auth-key=assay,only for tests", "--config="]
    with subprocess.Popen([rclone, "serve", "s3", *options, folder]) as process:
        try:
            until(lambda: listens(port))
            yield f"http://127.0.0.1:{port}", folder
        finally:
            process.kill()


@pytest.fixture
def use_bucket(server, settings, monkeypatch, tmp_path):
    for name, value in KEYS.items():
        monkeypatch.setenv(name, value)
    settings.ASSAY_HOME = tmp_path

    def use(**changes):
        options = {"bucket_name": "assay", "endpoint_url": server[0]} | changes
        store = {"BACKEND": "documents.bucket.BucketStorage", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": store}

    use()
    return use


def test_a_review_and_its_backup_go_through_buckets(server, tmp_path):
    address, buckets = server
    variables = {"ASSAY_S3_ENDPOINT": address, **KEYS, **NO_MODELS}
    first = Installation(tmp_path / "first", ASSAY_S3_BUCKET="first", **variables)
    second = Installation(tmp_path / "second", ASSAY_S3_BUCKET="second", **variables)
    (tmp_path / "plan.md").write_bytes(make.plan("15%"))

    assert "15%" in first.run("review", tmp_path / "plan.md")
    first.run("backup", tmp_path / "backup.zip")
    second.run("restore", tmp_path / "backup.zip")

    for bucket in ("first", "second"):
        assert [path.read_bytes() for path in buckets.glob(f"{bucket}/*/*")] == [make.plan("15%")]
    assert not list(tmp_path.glob("*/home/files"))


def test_a_large_file_is_stored_downloaded_and_verified(use_bucket, client, reviewer):
    content = os.urandom(9_000_000)  # Sent in several parts.
    review = make.opened(reviewer, files={"photo.jpg": content})
    client.force_login(reviewer)
    file = review.files.get()
    answer = client.get(f"/reviews/{review.pk}/files/{file.pk}/download/")
    assert b"".join(answer.streaming_content) == content
    assert list(services.faults()) == []

    default_storage.delete(file.document.storage_name)
    assert list(services.faults()) == [f"File {file.document_id} is missing."]


@pytest.mark.parametrize("cause", ["refused (403)", "cannot be used"])
def test_a_store_that_fails_refuses_the_upload_with_the_cause(db, use_bucket, client, cause):
    review = make.opened(files={})
    if "403" in cause:
        use_bucket(secret_key="wrong")
    else:
        use_bucket(endpoint_url=f"http://127.0.0.1:{free_port()}")
    [arrival] = make.add(review, {"plan.md": make.plan()})
    assert arrival.result == "refused" and cause in arrival.message
    assert client.get("/ready").json()["files"] is False

    use_bucket()
    assert make.add(review, {"plan.md": make.plan()})[0].result == "replaced"


def test_a_mistyped_bucket_is_not_called_sound(db, use_bucket, client):
    assert client.get("/ready").json()["files"] is True
    use_bucket(bucket_name="asssay")
    assert client.get("/ready").json()["files"] is False
    check = doctor._files()
    assert check.health == "failed" and "NoSuchBucket" in check.message


def test_a_key_that_may_not_list_the_bucket_is_enough(db, use_bucket, client):
    def as_amazon_answers_such_a_key(http_response, parsed, **event):
        if http_response.status_code == 404:
            http_response.status_code = parsed["ResponseMetadata"]["HTTPStatusCode"] = 403

    use_bucket(bucket_name="unlisted")
    events = default_storage.connection.meta.client.meta.events
    events.register("after-call.s3.HeadObject", as_amazon_answers_such_a_key)
    [arrival] = make.add(make.opened(files={}), {"plan.md": make.plan()})
    assert arrival.result == "added" and client.get("/ready").json()["files"]
    default_storage.delete(arrival.file.document.storage_name)
    assert "is missing" in next(services.faults())


def test_the_cache_drops_only_what_has_lain_unused(db, use_bucket, tmp_path):
    make.opened(files={f"{n}.txt": b"x" * n for n in (1, 2, 3)})
    unused, used, new = Document.objects.all()
    paths = [services.local_path(document) for document in (unused, used)]
    long_ago = time.time() - cache.KEPT_SECONDS - 1
    for path in (tmp_path / "cache").iterdir():
        os.utime(path, (long_ago, long_ago))

    services.local_path(used)
    services.local_path(new)
    assert [path.exists() for path in paths] == [False, True]
    assert services.local_path(unused).read_bytes() == b"x" * unused.size
