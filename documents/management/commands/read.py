"""`assay read`: what the reader makes of some files, as JSON. Nothing is stored."""

import json
import os
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from documents.reading.export import as_json
from documents.reading.model import Method, Reading, ReadOptions, UnreadableFile
from documents.reading.reader import read_file
from documents.reading.sources import NamedFile, files_in


class Command(BaseCommand):
    help = "Read documents and write each one's pages and tables to DIR/<file name>.json."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="files or zips")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")
        parser.add_argument(
            "--ocr-every-page", action="store_true", help="use OCR even where the text is sound"
        )
        parser.add_argument(
            "--ocr-engine", choices=["auto", "tesseract", "rapidocr"], default="auto"
        )

    def handle(self, *args: Any, files: list[Path], out: Path, **given: Any) -> None:
        options = ReadOptions(given["ocr_every_page"], given["ocr_engine"])
        unread = 0
        try:
            out.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix="assay-") as scratch:
                for file, target in _with_targets(files_in(files, Path(scratch)), out):
                    unread += not self._read(file, target, options)
        except OSError as error:
            raise CommandError(f"Cannot write to {out}: {error.strerror}.", returncode=2) from error
        if unread:
            raise CommandError(f"Files not read in full: {unread}.", returncode=1)

    def _read(self, file: NamedFile, target: Path, options: ReadOptions) -> bool:
        try:
            if file.path is None:
                raise UnreadableFile(file.refusal)
            reading = read_file(file.path, options=options, companions=file.companions)
        except UnreadableFile as error:
            self.stderr.write(f"{file.name}: {error}")
            _write(target, {"pages": [], "tables": [], "error": str(error)})
            return False
        _write(target, as_json(reading))
        self.stdout.write(f"{file.name}: {_summary(reading)} -> {target}")
        failed = [page for page in reading.pages if page.method is Method.FAILED]
        for page in failed:
            self.stderr.write(f"{file.name}, page {page.number}: {' '.join(page.reasons)}")
        return not failed


def _with_targets(files: Iterator[NamedFile], out: Path) -> Iterator[tuple[NamedFile, Path]]:
    """Files of one name from different folders are numbered, so that none overwrites another."""
    seen: Counter[str] = Counter()
    for file in files:
        name = _shortened(Path(file.name).name)
        seen[name.casefold()] += 1
        copy = seen[name.casefold()]
        yield file, out / (f"{name}.json" if copy == 1 else f"{name} ({copy}).json")


def _shortened(name: str) -> str:
    """File systems allow 255 bytes, and the name is about to grow."""
    raw = name.encode(errors="surrogateescape")
    return os.fsdecode(raw) if len(raw) <= 240 else raw[-240:].decode(errors="ignore")


def _summary(reading: Reading) -> str:
    by_ocr = sum(page.method is Method.OCR for page in reading.pages)
    return f"pages {len(reading.pages)}, by OCR {by_ocr}, tables {len(reading.tables)}"


def _write(target: Path, content: dict[str, Any]) -> None:
    with target.open("w", encoding="utf-8") as file:
        json.dump(content, file, ensure_ascii=False, indent=1)
