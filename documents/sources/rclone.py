"""Any remote that rclone is set up for, such as SharePoint or Google Drive."""

import json
import subprocess
from pathlib import Path

from documents.sources.base import Entry, Source, SourceError

_OPTIONS = [
    *("--ask-password=false", "--log-level=ERROR"),
    *("--retries=1", "--low-level-retries=3", "--contimeout=15s", "--timeout=60s"),
]
_LIST_SECONDS = 300
_COPY_SECONDS = 3600  # The largest file that is allowed, at little over 1 Mbit/s.


class RcloneRemote(Source):
    def __init__(self, name: str, location: str) -> None:
        super().__init__(name)
        self._top = location if location.endswith((":", "/")) else f"{location}/"

    def _list(self, folder: str, *, deep: bool) -> list[Entry]:
        command = ["lsjson", "--no-mimetype", f"--recursive={deep}", "--", self._top + folder]
        failure = f"{self.name} cannot be read just now. `assay doctor` tells an operator why."
        return [
            Entry(each["Path"], each["IsDir"], each["Size"], each["ModTime"])
            for each in json.loads(self._run(command, _LIST_SECONDS, failure))
        ]

    def copy(self, path: str, target: Path) -> None:
        """rclone checks the size, and the hash where the remote has one."""
        failure = f"Its transfer from {self.name} broke off."
        self._run(["copyto", "--", self._top + path, str(target)], _COPY_SECONDS, failure)
        if not target.is_file():
            raise SourceError(f"It is no longer a file in {self.name}.")

    def _run(self, command: list[str], seconds: int, failure: str) -> str:
        try:
            ended = subprocess.run(
                ["rclone", *_OPTIONS, *command],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=seconds,
            )
        except FileNotFoundError as error:
            raise SourceError(f"{self.name} needs rclone, which is not installed.") from error
        except subprocess.TimeoutExpired:
            raise SourceError(failure, f"rclone took over {seconds} seconds.") from None
        if ended.returncode:
            last_line = ended.stderr.strip().rpartition("\n")[2]
            # A location may spell out a password.
            raise SourceError(failure, last_line.replace(self._top.rstrip("/"), f"{self.name}:"))
        return ended.stdout
