"""Fills a registry's Word template, in Jinja's sandbox, in a child with limits of time and memory.

The child imports this module, so it must not import Django.
"""

from typing import Any

from documents.reading import limits
from documents.reading.isolation import Pool, ReaderStopped
from documents.reading.model import UnreadableFile

SECONDS = 60  # A report of 200 requirements takes a few.
_children = Pool(1, memory_bytes=1024 * limits.MB)

TextBlock = str | list[list[str]]  # A paragraph, or a table as rows of cells.


class TemplateFault(Exception):
    """Its message tells an admin what is wrong with the file."""


def fill(template: bytes, fields: dict[str, Any]) -> bytes:
    return _in_child("fill", template, fields)


def text_of(filled: bytes) -> list[TextBlock]:
    return _in_child("read", filled)


def names_used(template: bytes) -> set[str]:
    """The placeholders that it asks for, apart from those of the items of a list."""
    return _in_child("names", template)


def _in_child(*arguments: Any) -> Any:
    try:
        return _children.run(_do_job, *arguments, seconds=SECONDS)
    except ReaderStopped as error:
        message = "Filling it takes too much time or memory. Look for a loop that is too long."
        raise TemplateFault(message) from error
    except UnreadableFile as error:
        raise TemplateFault(str(error)) from error


def _do_job(*arguments: Any) -> Any:
    from reviews.reports import template_child  # Slow to load, and only the child needs it.

    return template_child.run(*arguments)
