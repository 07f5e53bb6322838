"""The files that a proponent gathers for an answer. They take effect only when it is sent."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import IO

from django.db.models import QuerySet

from reviews.errors import Conflict, Invalid
from reviews.models import InformationRequest, ReplyFile, Review, SubmittedFile
from reviews.services import intake
from reviews.services.changes import audit, holding
from reviews.services.intake import Arrival, Result


def replaceable_files(review: Review) -> QuerySet[SubmittedFile]:
    """What the proponent is shown as sent before. A farm cannot replace its shared plan's."""
    return review.files.filter(replaced_in=None, set_aside="")


def unsent_files(request: InformationRequest) -> QuerySet[ReplyFile]:
    return request.files.filter(submitted=None).select_related("document", "replaces", "issue")


def add_file(*, request: InformationRequest, name: str, content: IO[bytes]) -> list[Arrival]:
    require_open(request)
    stored = intake.store_upload(name, content, in_folder="/" in name.strip("/"))
    with holding(request.review):
        require_open(request)
        present = list(replaceable_files(request.review))
        return [_add(request, each, present) for each in stored]


def remove_file(*, request: InformationRequest, file_id: str) -> None:
    with holding(request.review):
        require_open(request)
        for file in unsent_files(request):
            if str(file.pk) == file_id:
                file.delete()
                summary = f"Removed {file} from the answer, before sending it"
                audit(request.review, request.proponent, "request.file_removed", summary)


def describe_files(
    *, request: InformationRequest, replaces: Mapping[str, str], issues: Mapping[str, str]
) -> None:
    """By a file's id: the id of the file that it replaces, and of the issue that it answers.

    An empty id means none. A file that is not named keeps what it has.
    """
    with holding(request.review):
        require_open(request)
        earlier = {str(each.pk): each for each in replaceable_files(request.review)}
        asked = {str(item.issue_id): item.issue for item in request.items.select_related("issue")}
        for file in unsent_files(request):
            key = str(file.pk)
            if replaces.get(key) and replaces[key] not in earlier:
                raise Conflict(f"The file that {file} was to replace has changed. Choose again.")
            if key in replaces:
                file.replaces = earlier.get(replaces[key])
            if key in issues:
                file.issue = asked.get(issues[key])
            file.save(update_fields=["replaces", "issue"])


def submit_files(request: InformationRequest) -> list[ReplyFile]:
    """Makes them part of the review, which the caller holds."""
    files = list(unsent_files(request))
    replaced = [file.replaces for file in files if file.replaces]
    if twice := next((each for each in replaced if replaced.count(each) > 1), None):
        raise Invalid(f"Two of your files replace {twice}. Remove one, or choose again.")
    # Replacements go first, since they may free the name that an extra file bears.
    files.sort(key=lambda file: file.replaces is None)
    stored = [
        intake.Stored(_name_of(file), file.document, replaces=_name_replaced(file))
        for file in files
    ]
    arrivals = intake.register(request.review, request.proponent, stored) if files else []
    for file, arrival in zip(files, arrivals, strict=True):
        file.submitted, file.name = arrival.file, arrival.name
        if arrival.result is not Result.REPLACED:
            file.replaces = None
        file.save(update_fields=["submitted", "name", "replaces"])
    return files


def require_unanswered(request: InformationRequest) -> None:
    request.refresh_from_db(fields=["status", "expires_at"])
    if request.status != InformationRequest.Status.SENT:
        raise Conflict(f"This request has been {request.status}.")


def require_open(request: InformationRequest) -> None:
    require_unanswered(request)
    if not request.is_open:
        raise Conflict("This link has expired. Ask the registry for a new one.")


def _add(request: InformationRequest, new: intake.Stored, present: list[SubmittedFile]) -> Arrival:
    name, document = new.name, new.document
    if document is None:
        result = Result.REFUSED if new.refusal else Result.IGNORED
        return Arrival(name, result, new.refusal or intake.CLUTTER)
    if not document.size:
        return Arrival(name, Result.REFUSED, f"{intake.EMPTY} Choose it again once it is saved.")
    waiting, earlier = unsent_files(request).filter(name=name).first(), _namesake(name, present)
    if waiting and waiting.document_id == document.pk:
        return Arrival(name, Result.UNCHANGED, "You have added this file already.")
    if earlier and earlier.document_id == document.pk:
        stays = " The other file of this name is still in your answer." if waiting else ""
        return Arrival(name, Result.UNCHANGED, f"The registry has this very file already.{stays}")
    if waiting:
        earlier, issue = waiting.replaces, waiting.issue
        waiting.delete()
    else:
        items = list(request.items.all())
        issue = items[0].issue if len(items) == 1 else None
    request.files.create(name=name, document=document, replaces=earlier, issue=issue)
    summary = f"Added {name} to the answer, which is not sent yet"
    after = {"name": name, "sha256": document.pk}
    audit(request.review, request.proponent, "request.file_added", summary, after=after)
    message = "It takes the place of the one that you added before." if waiting else ""
    return Arrival(name, Result.ADDED, message)


def _namesake(name: str, present: list[SubmittedFile]) -> SubmittedFile | None:
    """A browser names a lone file without its folder, and it must still find its old edition."""
    exact = [each for each in present if each.name == name]
    found = exact or [each for each in present if each.name.endswith(f"/{name}")]
    return found[0] if len(found) == 1 else None


def _name_of(file: ReplyFile) -> str:
    """A lone file goes into the folder of the one that it replaces."""
    if file.replaces is None:
        return file.name
    old = file.replaces.name
    if old.endswith(f"/{file.name}"):
        return old
    return file.name if "/" in file.name else str(PurePosixPath(old).parent / file.name)


def _name_replaced(file: ReplyFile) -> str:
    return file.replaces.name if file.replaces else ""
