"""The database, the file store and e-mail."""

from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import ASSAY_HOME, env


def _database() -> dict[str, Any]:
    url = env.str("DATABASE_URL", "")
    if url.startswith(("postgres://", "postgresql://")):
        database = env.db_url_config(url)
        database["OPTIONS"] = {"connect_timeout": 10, **database.get("OPTIONS", {})}
        return {**database, "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
    if url:
        raise ImproperlyConfigured("DATABASE_URL must begin with postgresql://, or be unset.")
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": ASSAY_HOME / "assay.sqlite3",
        "CONN_MAX_AGE": 60,
        "OPTIONS": {
            # SQLite has no row locks: a writer takes the whole file at once, and readers go on.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        },
    }


def _file_store() -> dict[str, Any]:
    if bucket := env.str("ASSAY_S3_BUCKET", ""):
        if not find_spec("storages"):
            raise ImproperlyConfigured('ASSAY_S3_BUCKET needs the s3 extra: pip install ".[s3]"')
        endpoint = env.str("ASSAY_S3_ENDPOINT", "") or None
        return {
            "BACKEND": "documents.bucket.BucketStorage",
            "OPTIONS": {"bucket_name": bucket, "endpoint_url": endpoint},
        }
    return {"BACKEND": "documents.storage.WholeFileStorage"}


def _mail_server() -> dict[str, Any]:
    try:
        return env.email_url_config(env.str("EMAIL_URL", "") or "consolemail://")
    except (ImproperlyConfigured, ValueError) as error:
        example = "smtp+tls://user:password@mail.example.org:587"
        raise ImproperlyConfigured(f"EMAIL_URL must be an address such as {example}.") from error


DATABASES = {"default": _database()}

MEDIA_ROOT = env.str("ASSAY_FILES", "") or ASSAY_HOME / "files"
STORAGES = {
    "default": _file_store(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

vars().update(_mail_server())
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("ASSAY_FROM_EMAIL", "") or "assay@localhost"
