import logging
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from checklists.errors import ChecklistError
from checklists.services import resolve_checklist
from documents.reading.isolation import usable_cores
from reviews.errors import Invalid, ReviewError
from reviews.management.terminal import WRONG_CALL, TerminalCommand
from reviews.models import Batch, Review, Run
from reviews.permissions import COMMAND_LINE
from reviews.pipeline.engines.registry import engine_names
from reviews.pipeline.findings import Status
from reviews.runner import inline_runner
from reviews.selectors.folders import layout_of
from reviews.selectors.grid import Line, Standing, grid_of
from reviews.services import batches
from reviews.workflow import State

_NAMED_FILES = 3


class Command(TerminalCommand):
    help = "Review a folder of folders, or a zip of one: each folder is a farm or a project."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        folders = parser.add_mutually_exclusive_group()
        folders.add_argument(
            "--shared-plan",
            action="store_true",
            help="the folders are farms of one project, and the files beside them are its plan",
        )
        folders.add_argument(
            "--separate",
            action="store_true",
            help="the folders are separate projects; leave out any files beside them",
        )
        parser.add_argument("--name", default="", help="the batch's name; default: the folder's")
        parser.add_argument(
            "--checklist", metavar="ID|FILE", help="a stored checklist, or a JSON, CSV or xlsx file"
        )
        parser.add_argument(
            "--engine",
            choices=engine_names(),
            default="",
            help="default: a language model if one is set up, otherwise local",
        )
        parser.add_argument(
            "--local-only", action="store_true", help="never send it to an outside model"
        )
        parser.add_argument(
            "--queue", action="store_true", help="leave the runs to the server's workers"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["verbosity"] < 2:
            logging.getLogger("reviews").setLevel(logging.WARNING)
        if not options["path"].exists():
            raise CommandError(f"{options['path']} does not exist.", returncode=WRONG_CALL)
        try:
            batch = self._start(options)
        except (ChecklistError, ReviewError) as error:
            raise CommandError(str(error), returncode=WRONG_CALL) from error
        self.say(f"Opened {batch.reviews.count()} review(s).")
        for file in batch.files.all():
            self.say(f"Left out, as it is in no folder: {file}")
        unchecked = 0 if options["queue"] else self._run(batch)
        self.say(f"For the grid, open “{batch}” under Batches in `assay serve`.")
        if unchecked:
            raise CommandError(f"{unchecked} review(s) could not be checked in full.")

    def _start(self, options: dict[str, Any]) -> Batch:
        choices = batches.Choices(
            version=resolve_checklist(name_or_path=options["checklist"], actor=None),
            shared_plan=options["shared_plan"],
            local_only=options["local_only"],
            engine=options["engine"],
            in_process=not options["queue"],
        )
        path = options["path"].resolve()
        name = options["name"] or (path.name if path.is_dir() else path.stem)
        batch = batches.open_batch(actor=COMMAND_LINE, name=name)
        try:
            batches.add_path(batch=batch, actor=COMMAND_LINE, path=path)
            _check_layout(batch, told=options["shared_plan"] or options["separate"])
            batches.start(batch=batch, actor=COMMAND_LINE, choices=choices)
        finally:
            if not batch.reviews.exists():
                batches.discard(batch=batch, actor=COMMAND_LINE)
        return batch

    def _run(self, batch: Batch) -> int:
        """Gives the number of reviews with something left unchecked."""
        with self.showing_progress(runs := Run.objects.filter(review__batch=batch)):
            inline_runner.work_off(runs, threads=usable_cores() + 1)
        grid = grid_of(batch, Review.objects.all())
        lines = [grid.plan, *grid.lines] if grid.plan else grid.lines
        for line in lines:
            self._describe(line, "Shared plan" if line is grid.plan else line.name)
        totals = grid.totals
        self.say(
            f"{len(grid.lines)} folder(s): {totals[Standing.CLEAN]} clean cell(s), "
            f"{totals[Standing.FLAGGED]} flagged; {len(grid.clashing)} with a clash."
        )
        return sum(
            not line.settled or any(c.status == Status.NOT_CHECKED for c in line.cells.values())
            for line in lines
        )

    def _describe(self, line: Line, name: str) -> None:
        flagged = [cell for cell in line.cells.values() if cell.standing is Standing.FLAGGED]
        said = ", ".join(f"{cell.code} {cell.label.lower()}" for cell in flagged)
        unsettled = "its folder is empty" if line.review.state == State.INTAKE else "its run failed"
        self.say(f"{name}: {said or ('clean' if line.settled else unsettled)}")
        for clash in line.clashes:
            self.say(f"    {clash}")


def _check_layout(batch: Batch, *, told: bool) -> None:
    """Reviews cannot be deleted, so the command does not guess what loose files are."""
    layout = layout_of(batch)
    if not layout.folders and layout.refused:
        raise Invalid(f"{layout.refused[0]}: {layout.refused[0].refusal}")
    if layout.folders and layout.loose and not told:
        names = ", ".join(entry.name for entry in layout.loose[:_NAMED_FILES])
        raise Invalid(
            f"{len(layout.loose)} file(s) lie beside the folders, such as {names}. "
            "Add --shared-plan if they are the farms' plan, or --separate to leave them out."
        )
