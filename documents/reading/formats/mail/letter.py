"""The page of an email, in whichever format it was saved."""

from collections.abc import Iterable, Mapping

from documents.reading.formats.flow import Paragraph, Part, typeset
from documents.reading.formats.pictures import PictureReader
from documents.reading.formats.runs import Run
from documents.reading.formats.source import Source
from documents.reading.model import Reading


def reading_of(
    source: Source, headers: Mapping[str, object], body: Iterable[Part], pictures: PictureReader
) -> Reading:
    lines = [Paragraph([Run(f"{name}: {value}")]) for name, value in headers.items() if value]
    reading = typeset(source.format.value, [*lines, *body])
    pictures.report(reading)
    return reading
