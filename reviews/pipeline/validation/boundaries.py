"""The area of a submission's boundary files: their union, and layers that a person must choose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checklists.spec.fields import FieldType
from reviews.pipeline import land
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.validation.case import Case, Stated
from reviews.pipeline.validation.outcome import IN_DOUBT, Outcome
from reviews.pipeline.validation.wording import listed


def measured_together(stated: Sequence[Stated]) -> Stated | None:
    """Land that is in several files counts once. None unless each file has its outline."""
    parcels = list({s.file.document: s for s in reversed(stated)}.values())[::-1]
    outlines = [s.file.boundary for s in parcels if s.file.boundary]
    if len(outlines) < len(parcels):
        return None
    first = parcels[0]
    total = sum(float(s.value.value) for s in parcels) * land.share_counted_once(outlines)
    doubts = [s.value.doubt or _open_layers(s.file) for s in parcels if not s.vouched]
    doubt = next(filter(None, doubts), "")
    value = first.value.model_copy(update={"value": round(total, 4), "doubt": doubt})
    name = f"{listed(s.file.name for s in parcels)} together" if parcels[1:] else first.file.name
    return replace(first, value=value, file=first.file.model_copy(update={"name": name}))


def check_layers(case: Case) -> Iterator[Outcome]:
    """A layer's name may say that it is left out. Only a person can tell what it means."""
    for field in (field for field in case.fields if field.type is FieldType.AREA):
        for stated in case.stated(field.name):
            if not stated.vouched and (layers := _open_layers(stated.file)):
                message = f"{layers}; choose those that count on its page, under Files."
                yield Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [stated.citation])


def _open_layers(file: FileFacts) -> str:
    if not (file.boundary and file.boundary.awaits_choice):
        return ""
    return f"{file.name} has layers that cover different land ({file.boundary.layers_in_words})"
