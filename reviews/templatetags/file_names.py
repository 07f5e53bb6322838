"""Long file names, shortened in the middle: those of one project begin alike, and end apart."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from django import template
from django.utils.html import format_html

from reviews.models import SubmittedFile

register = template.Library()

_KEPT_ENDING = 16  # A suffix, and a year or a title number before it.
_LONGEST_OPTION = 46  # What the viewer's list shows on a small laptop.


@register.filter
def cut_in_the_middle(file: SubmittedFile) -> str:
    """The stylesheet shortens the first part to fit."""
    name = PurePosixPath(file.name).name
    start, end = name[:-_KEPT_ENDING], name[-_KEPT_ENDING:]
    return format_html('<span class="cut-name"><span>{}</span><span>{}</span></span>', start, end)


@register.filter
def with_brief_names(files: Sequence[SubmittedFile]) -> list[tuple[SubmittedFile, str]]:
    """For options, which no stylesheet can shorten. Names that would read alike stay whole."""
    labels = [_brief(file.name) for file in files]
    counts = Counter(labels)
    return [
        (file, label if counts[label] == 1 else file.name)
        for file, label in zip(files, labels, strict=True)
    ]


def _brief(path: str) -> str:
    if len(path) <= _LONGEST_OPTION:
        return path
    name, start = PurePosixPath(path).name, _LONGEST_OPTION // 3
    if len(name) <= _LONGEST_OPTION:
        return name
    return f"{name[:start]}…{name[start + 1 - _LONGEST_OPTION :]}"
