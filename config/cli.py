"""The `assay` command: Django's, with a database that makes itself ready."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from config.tuning import starting_up
from documents.reading import printed
from documents.reading.isolation import readers

INTERRUPTED = 130  # The exit status that a shell gives for Ctrl-C.
# These store nothing, or look after the database themselves.
NEEDS_NO_DATABASE = {
    *("help", "version", "check", "read", "doctor", "mcp"),
    *("migrate", "makemigrations", "showmigrations", "sqlmigrate", "collectstatic"),
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    arguments = sys.argv[1:] or ["help"]
    try:
        with starting_up():
            if arguments[0] == "review":
                readers.warm_up(printed.load_libraries)
            django.setup()
        if arguments[0] not in NEEDS_NO_DATABASE and not {"-h", "--help"} & set(arguments):
            from config.database import make_ready  # It needs the apps to be loaded.

            make_ready()
    except ImproperlyConfigured as error:
        _give_up(str(error))
    except OperationalError as error:
        _give_up(f"The database cannot be opened: {error}")
    try:
        execute_from_command_line(["assay", *arguments])
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None


def _give_up(message: str) -> None:
    print(f"assay: {message}", file=sys.stderr)
    raise SystemExit(2)
