"""What commands share that print the words of documents."""

import re

from django.core.management.base import BaseCommand

WRONG_CALL = 2
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # A document's words must not steer the terminal.


class TerminalCommand(BaseCommand):
    def say(self, line: str) -> None:
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        self.stdout.write(_CONTROL.sub(" ", line).encode(encoding, "replace").decode(encoding))
