"""Where this installation keeps its state, and how people reach it."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path
from zoneinfo import ZoneInfo

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()


def _home() -> Path:
    home = Path(env.str("ASSAY_HOME", "") or platformdirs.user_data_dir("assay", appauthor=False))
    home = home.expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"ASSAY_HOME ({home}) cannot be made: {error}") from error
    return home


def _own_secret(path: Path) -> str:
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        # A link appears whole or not at all, so processes that start together agree on one key.
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, path)
        Path(draft.name).unlink()
    return path.read_text().strip()


def _time_zone() -> str:
    name = env.str("ASSAY_TIME_ZONE", "")
    try:
        return ZoneInfo(name).key if name else "UTC"
    except (KeyError, ValueError, OSError) as error:
        message = f"ASSAY_TIME_ZONE must be a name such as Europe/London; it is {name!r}."
        raise ImproperlyConfigured(message) from error


ASSAY_HOME = _home()
ASSAY_URL = (env.str("ASSAY_URL", "") or "http://127.0.0.1:8000").rstrip("/")
# Not through `env`, which takes a value that begins with $ for the name of another variable.
_given_key = os.environ.get("ASSAY_SECRET_KEY", "")
ASSAY_KEY_FILE = None if _given_key else ASSAY_HOME / "secret-key"
SECRET_KEY = _own_secret(ASSAY_KEY_FILE) if ASSAY_KEY_FILE else _given_key
DEBUG = env.bool("ASSAY_DEBUG", False)
TIME_ZONE = _time_zone()
