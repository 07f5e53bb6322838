"""Names files briefly in the body of a report. The annex gives their whole paths."""

from collections import Counter, defaultdict
from pathlib import PurePosixPath

from reviews.reports.records import Report

_MOST_NAMED = 3  # More files of one kind are counted instead.


class FileNames:
    def __init__(self, report: Report) -> None:
        self._kinds = {each.name: each.kind for each in report.documents}
        uses = Counter(PurePosixPath(path).name for path in self._kinds)
        self._short = {
            path: name
            for path in sorted(self._kinds, key=len, reverse=True)
            if uses[name := PurePosixPath(path).name] == 1
        }

    def short(self, path: str) -> str:
        """Without its folders, unless another file has the same name."""
        return self._short.get(path, path)

    def within(self, text: str) -> str:
        for path, name in self._short.items():
            text = text.replace(path, name)
        return text

    def together(self, paths: list[str]) -> str:
        by_kind = defaultdict(list)
        for path in paths:
            by_kind[self._kinds.get(path, "")].append(self.short(path))
        return "; ".join(
            f"{kind} ({len(names)} files)" if len(names) > _MOST_NAMED else "; ".join(names)
            for kind, names in by_kind.items()
        )
