"""One running Tesseract, which is handed image after image.

Starting the program costs as much as reading twenty lines, so it is kept between calls.
"""

import contextlib
import os
import pty
import subprocess
import tempfile
import tty
from collections.abc import Iterator, Sequence
from typing import IO

import cv2
import numpy as np

from documents.reading.model import UnreadableFile

Row = list[str]  # Of a word: left, top, width, height, confidence and text.
BATCH = 24  # Images handed over at once.
_SETTINGS = (
    "stream_filelist=1",  # Names of images come on standard input.
    "tessedit_create_tsv=1",
    "tessedit_do_invert=0",
    "tessedit_enable_doc_dict=0",  # What one image says must not colour the next.
)
_PAGE_LEVEL, _WORD_LEVEL = "1", "5"
_UNCOMPRESSED = (cv2.IMWRITE_TIFF_COMPRESSION, 1)
_BLANK = np.full((8, 8), 255, np.uint8)


class TesseractProcess:
    """For one thread. It ends with this process, if it is not closed before."""

    def __init__(self, language: str, mode: str) -> None:
        self._resources = resources = contextlib.ExitStack()
        # These have no names, so a reader that is killed leaves no page behind on the disk.
        self._log, *self._slots = (
            resources.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            for _ in range(BATCH + 2)
        )
        # Version 4 holds its output back, unless that goes to a terminal.
        ours, theirs = pty.openpty()
        tty.setraw(theirs)
        self._output = resources.enter_context(os.fdopen(ours, encoding="utf-8", errors="replace"))
        command = ["tesseract", "stdin", "stdout", "-l", language, "--psm", mode, "--dpi", "300"]
        try:
            self._process = subprocess.Popen(
                [*command, *(word for setting in _SETTINGS for word in ("-c", setting))],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=theirs,
                stderr=self._log,
                pass_fds=[slot.fileno() for slot in self._slots],
                env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            )
        finally:
            os.close(theirs)
        resources.enter_context(self._process)
        resources.callback(self._process.kill)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def read(self, images: Sequence[np.ndarray]) -> list[list[Row]]:
        """The words of each image."""
        batches = (images[at : at + BATCH] for at in range(0, len(images), BATCH))
        return [words for batch in batches for words in self._read_batch(batch)]

    def close(self) -> None:
        self._resources.close()

    def _read_batch(self, images: Sequence[np.ndarray]) -> list[list[Row]]:
        _overwrite(self._log, b"")
        pages: list[list[Row]] = []
        # Nothing marks the end of an image's rows, so a blank image follows the last.
        for row in self._rows_for([*images, _BLANK]):
            if row[0] == _WORD_LEVEL and pages:  # Else it was imagined in the last blank.
                pages[-1].append(row[6:])
            elif row[0] == _PAGE_LEVEL:
                if len(pages) == len(images):
                    return pages
                pages.append([])
        status = self._process.wait()
        self._log.seek(0)
        said = self._log.read().decode(errors="replace").strip().splitlines()
        cause = said[-1] if said and status > 0 else f"exit status {status}"
        raise UnreadableFile(f"Tesseract failed ({cause}).")

    def _rows_for(self, images: Sequence[np.ndarray]) -> Iterator[Row]:
        assert self._process.stdin
        names = ""
        for file, image in zip(self._slots, images, strict=False):
            _overwrite(file, cv2.imencode(".tiff", image, _UNCOMPRESSED)[1].tobytes())
            names += f"/dev/fd/{file.fileno()}\n"
        with contextlib.suppress(OSError):  # It has ended.
            self._process.stdin.write(names.encode())
            for line in iter(self._output.readline, ""):
                yield line.rstrip("\n").split("\t")


def _overwrite(file: IO[bytes], content: bytes) -> None:
    file.seek(0)
    file.write(content)
    file.truncate()
    file.seek(0)
