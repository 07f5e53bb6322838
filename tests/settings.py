"""The product's settings in a scratch home. Set DATABASE_URL to test on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["ASSAY_HOME"] = tempfile.mkdtemp(prefix="assay-test-")
atexit.register(shutil.rmtree, os.environ["ASSAY_HOME"], ignore_errors=True)
_OFFICE_PREFIXES = ("ASSAY_SSO", "ASSAY_SOURCES", "ASSAY_WEBHOOK", "ASSAY_TOKEN")
_OFFICE = [name for name in os.environ if name.startswith(_OFFICE_PREFIXES)]
for _name in (*_OFFICE, "ANTHROPIC_API_KEY", "ASSAY_OPENAI_MODEL", "ASSAY_S3_BUCKET", "ASSAY_URL"):
    os.environ.pop(_name, None)
os.environ["ANTHROPIC_BASE_URL"] = "http://127.0.0.1:0"  # No test can reach the real API.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in the main thread.

from config.settings import *  # noqa: E402, F403
from config.settings import ASSAY_HOME, DATABASES  # noqa: E402

_database = DATABASES["default"]
_database["CONN_MAX_AGE"] = 0
# A file, not memory, so that threads share it as they do in use.
_database["TEST"] = {
    "NAME": str(ASSAY_HOME / "test.sqlite3")
    if "sqlite" in _database["ENGINE"]
    else f"test_assay_{os.getpid()}"
}

CELERY_BROKER_URL = "memory://"
CELERY_BROKER_TRANSPORT_OPTIONS = {}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Otherwise every test client indexes all static files.
ASSAY_EMBEDDING_MODEL = ASSAY_ENTAILMENT_MODEL = ""  # Quick, and needs no network.
