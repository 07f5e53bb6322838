"""A reviewer's work on the issue log. Requests put its issues to the proponent."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from django.db.models import Max

from accounts.models import User
from audit import trail
from documents.models import Document
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.models import InformationRequest, Issue, IssueMessage, Review
from reviews.pipeline.evidence import Citation
from reviews.selectors.files import files_of
from reviews.services import intake
from reviews.services.changes import audit, changing, typed

Action = IssueMessage.Action


def raise_issue(
    *,
    review: Review,
    actor: User,
    kind: str,
    text: str,
    codes: Sequence[str] = (),
    quotes: Sequence[Citation] = (),
) -> Issue:
    """`codes` name the requirements that it is about, which may be none."""
    with changing(review, actor, permissions.DECIDE):
        content = _checked(review, kind, text, codes, quotes)
        issue = review.issues.create(number=next_number(review), by=actor, **content)
        audit(review, actor, "issue.raised", f"Raised {issue}", after=_described(issue))
    return issue


def amend_issue(
    *,
    issue: Issue,
    actor: User,
    kind: str,
    text: str,
    codes: Sequence[str],
    quotes: Sequence[Citation],
    revision: int | None = None,
) -> None:
    """Its words stay once they were put to the proponent, or sealed in an earlier review."""
    with _changing_issue(issue, actor, revision):
        _require_unresolved(issue)
        content = _checked(issue.review, kind, text, codes, quotes, also=issue)
        if content["text"] != issue.text and has_fixed_wording(issue):
            raise Conflict(f"{issue} has been sent, so its words stay. Write in its thread.")
        before = _described(issue)
        for name, value in content.items():
            setattr(issue, name, value)
        if (after := _described(issue)) == before:
            return
        issue.revision += 1
        issue.save(update_fields=[*content, "revision"])
        if after["kind"] != before["kind"]:  # It decides what blocks approval, so all must see it.
            change = f"{Issue.Kind(before['kind']).label} to {issue.get_kind_display().lower()}."
            issue.messages.create(action=Action.AMENDED, text=change, by=actor)
        audit(issue.review, actor, "issue.amended", f"Amended {issue}", before=before, after=after)


def write_on_issue(
    *, issue: Issue, actor: User, text: str, files: Iterable[tuple[str, IO[bytes]]] = ()
) -> None:
    """A follow-up makes an answered issue open again, to go out with the next request."""
    permissions.require(actor, permissions.DECIDE, issue.review)
    attached, text = _stored(files), typed(text)
    if not (text or attached):
        raise Invalid("Write something, or choose a file.")
    with _changing_issue(issue, actor, None):
        _require_unresolved(issue)
        state = Issue.State.OPEN if issue.state == Issue.State.ANSWERED else issue.state
        add_message(issue, actor, Action.WROTE, text, state, attached)


def close_issue(
    *, issue: Issue, actor: User, note: str, withdraw: bool = False, revision: int | None = None
) -> None:
    """It is closed when it has been met, and withdrawn when it should not have been raised."""
    with _changing_issue(issue, actor, revision):
        _require_unresolved(issue)
        if not (note := typed(note)):
            raise Invalid("Say why it is withdrawn." if withdraw else "Say how it was resolved.")
        if withdraw:
            add_message(issue, actor, Action.WITHDRAWN, note, Issue.State.WITHDRAWN)
        else:
            add_message(issue, actor, Action.CLOSED, note, Issue.State.CLOSED)


def reopen_issue(*, issue: Issue, actor: User, note: str, revision: int | None = None) -> None:
    with _changing_issue(issue, actor, revision):
        if issue.is_unresolved:
            raise Conflict(f"{issue} is open already.")
        if not (note := typed(note)):
            raise Invalid("Say why it is reopened.")
        out = issue.request_items.filter(request__status=InformationRequest.Status.SENT).exists()
        state = Issue.State.ASKED if out else Issue.State.OPEN
        add_message(issue, actor, Action.REOPENED, note, state)


def has_fixed_wording(issue: Issue) -> bool:
    return issue.carried_from_id is not None or issue.request_items.exists()


def next_number(review: Review) -> int:
    """The caller holds the review."""
    return (review.issues.aggregate(last=Max("number"))["last"] or 0) + 1


def add_message(
    issue: Issue,
    actor: trail.Actor,
    action: IssueMessage.Action,
    text: str,
    state: str,
    files: Sequence[tuple[str, Document]] = (),
) -> None:
    """The caller holds the review. `actor` is a user, or the proponent's name."""
    who = {"by": actor} if isinstance(actor, User) else {"proponent": actor}
    message = issue.messages.create(action=action, text=text, **who)
    for name, document in files:
        message.files.create(name=name, document=document)
    before = {"state": issue.state}
    set_state(issue, state)
    after = {"state": state, "text": text, "files": {name: file.pk for name, file in files}}
    summary = f"Wrote on {issue}" if action == Action.WROTE else f"{action.label} {issue}"
    audit(issue.review, actor, f"issue.{action}", summary, before=before, after=after)


def set_state(issue: Issue, state: str) -> None:
    """The caller holds the review, and notes the cause on its trail."""
    issue.state, issue.revision = state, issue.revision + 1
    issue.save(update_fields=["state", "revision"])


@contextmanager
def _changing_issue(issue: Issue, actor: User, revision: int | None) -> Iterator[None]:
    review = issue.review
    with changing(review, actor, permissions.DECIDE):
        issue.refresh_from_db()
        issue.review = review
        if revision not in (None, issue.revision):
            raise Conflict(
                f"{issue} changed while you were working on it, so nothing was saved. "
                "Read it again, then repeat what you did."
            )
        yield


def _checked(
    review: Review,
    kind: str,
    text: str,
    codes: Sequence[str],
    quotes: Sequence[Citation],
    also: Issue | None = None,
) -> dict[str, Any]:
    """What `also` has already is allowed, though it may come from an earlier review."""
    if kind not in Issue.Kind.values:
        raise Invalid(f"The kind must be one of {', '.join(Issue.Kind.values)}.")
    if not (text := typed(text)):
        raise Invalid("Say what the issue is.")
    known = [*review.rows.values_list("code", flat=True), *(also.codes if also else [])]
    if unknown := set(codes) - set(known):
        raise Invalid(f"This review has no requirement {typed(', '.join(sorted(unknown)))}.")
    documents = set(files_of(review).values_list("document", flat=True))
    documents |= {quote.document for quote in also.quotes} if also else set()
    if any(quote.document not in documents for quote in quotes):
        raise Invalid("A quote must come from one of this review's files.")
    distinct = {(each.document, each.page, each.quote): each for each in quotes}
    return {
        "kind": kind,
        "text": text,
        "codes": [code for code in dict.fromkeys(known) if code in codes],
        "quotes_data": [each.model_dump(mode="json") for each in distinct.values()],
    }


def _stored(files: Iterable[tuple[str, IO[bytes]]]) -> list[tuple[str, Document]]:
    stored = [each for file in files for each in intake.store_upload(*file, in_folder=True)]
    for each in stored:
        if each.refusal or (each.document and not each.document.size):
            raise Invalid(f"{each.name} was not attached. {each.refusal or intake.EMPTY}")
    return [(each.name, each.document) for each in stored if each.document]


def _require_unresolved(issue: Issue) -> None:
    if not issue.is_unresolved:
        raise Conflict(f"{issue} is {issue.state}. Reopen it first.")


def _described(issue: Issue) -> dict[str, Any]:
    quotes = [each.quote for each in issue.quotes]
    return {"kind": issue.kind, "text": issue.text, "requirements": issue.codes, "quotes": quotes}
