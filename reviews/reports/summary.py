"""The summary that Assay drafts, which stands until a reviewer writes their own."""

from collections import Counter

from reviews.models import Decision, Issue
from reviews.pipeline.findings import Status
from reviews.reports.wording import counted, listed
from reviews.snapshot import RowDetails, Snapshot

_NAMED_ROWS = 6
_FINDINGS = {
    Status.PASS: "passed {}",
    Status.WARNING: "warned of {}",
    Status.FAIL: "failed {}",
    Status.NEEDS_REVIEW: "left {} to a person",
    Status.NOT_CHECKED: "could not check {}",
}


def drafted_summary(snapshot: Snapshot) -> str:
    sentences = [_scope(snapshot), *_decisions(snapshot.rows), _issues(snapshot)]
    return " ".join(sentence for sentence in sentences if sentence)


def _scope(snapshot: Snapshot) -> str:
    files = sum(file.in_use for file in snapshot.files)
    rounds = f", over {snapshot.round} rounds" if snapshot.round > 1 else ""
    return (
        f"The submission of {counted(files, 'file')} was checked against "
        f"{counted(len(snapshot.rows), 'requirement')} of {snapshot.checklist.name}, "
        f"version {snapshot.checklist.label}{rounds}."
    )


def _decisions(rows: list[RowDetails]) -> list[str]:
    def having(outcome: str | None) -> list[RowDetails]:
        return [row for row in rows if _outcome(row) == outcome]

    sentences = []
    if approved := len(having(Decision.Outcome.APPROVED)):
        all_of_several = approved == len(rows) > 1
        sentences.append(f"{'All' if all_of_several else approved} {_are(approved)} approved.")
    for outcome in (Decision.Outcome.NOT_APPROVED, Decision.Outcome.NOT_APPLICABLE):
        if some := having(outcome):
            sentences.append(
                f"{len(some)} {_are(len(some))} {outcome.label.lower()}{_named(some)}."
            )
    if undecided := having(None):
        counts = Counter(row.finding.status for row in undecided)
        found = [words.format(counts[each]) for each, words in _FINDINGS.items() if counts[each]]
        sentences.append(f"Of the {len(undecided)} not yet decided, Assay {listed(found)}.")
    return sentences


def _issues(snapshot: Snapshot) -> str:
    issues = [each for each in snapshot.issues if each.state != Issue.State.WITHDRAWN]
    if not issues:
        return ""
    kinds = Counter(Issue.Kind(issue.kind).label.lower() for issue in issues)
    held = listed(counted(count, kind) for kind, count in kinds.items())
    unresolved = [issue.label for issue in issues if issue.state in Issue.UNRESOLVED]
    left = f"{listed(unresolved)} {_are(len(unresolved))}" if unresolved else "None is"
    return f"The issue log holds {held}. {left} still open."


def _outcome(row: RowDetails) -> str | None:
    return row.decision.outcome if row.decision and not row.decision.stale else None


def _named(rows: list[RowDetails]) -> str:
    if len(rows) > _NAMED_ROWS:
        return ""
    specs = (row.requirement for row in rows)
    return ": " + listed(f"{each.requirement_id} {each.category}".strip() for each in specs)


def _are(count: int) -> str:
    return "is" if count == 1 else "are"
