import json
import logging
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from checklists.errors import ChecklistError
from checklists.services import resolve_checklist
from documents.reading.archives import is_clutter
from documents.reading.isolation import usable_cores
from reviews.errors import ReviewError
from reviews.management.terminal import WRONG_CALL, TerminalCommand, check_writable
from reviews.models import Project, Run
from reviews.permissions import COMMAND_LINE
from reviews.pipeline.engines.registry import LOCAL, engine_names
from reviews.pipeline.findings import Status
from reviews.reports.editions import Edition
from reviews.results import Json, results_of
from reviews.runner import inline_runner
from reviews.selectors.engines import engine_use, model_offer
from reviews.services import cases, engines, files, intake, runs
from reviews.services.exports import REPORT_FORMATS, export_report


class Command(TerminalCommand):
    help = "Review files, folders or zips against a checklist, and keep the review for the browser."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument(
            "--checklist", metavar="ID|FILE", help="a stored checklist, or a JSON, CSV or xlsx file"
        )
        parser.add_argument(
            "--engine",
            choices=engine_names(),
            default="",
            help="default: a language model if one is set up, otherwise local",
        )
        parser.add_argument("--json", type=Path, metavar="FILE", help="write the findings here")
        parser.add_argument(
            "--report",
            type=Path,
            metavar="FILE",
            help=f"write the short report here; the suffix is one of {', '.join(REPORT_FORMATS)}",
        )
        parser.add_argument("--name", default="", help="the project's name; default: the plan's")
        parser.add_argument(
            "--local-only", action="store_true", help="never send it to an outside model"
        )
        parser.add_argument("--ocr-every-page", action="store_true", help="trust no text layer")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["verbosity"] < 2:
            logging.getLogger("reviews").setLevel(logging.WARNING)
        _check_paths(options["paths"], options["json"])
        if report := options.get("report"):
            _check_report(report, options["json"])
        try:
            run = self._start(options)
        except (ChecklistError, ReviewError) as error:
            raise CommandError(str(error), returncode=WRONG_CALL) from error
        engines.warm_up(run.checklist)
        with self.showing_progress(this_run := Run.objects.filter(pk=run.pk)):
            inline_runner.work_off(this_run, threads=usable_cores() + 1)

        run.refresh_from_db()
        results = results_of(run)
        if options["json"]:
            text = json.dumps(results, ensure_ascii=False, indent=2)
            options["json"].write_text(text + "\n", encoding="utf-8")
        self._summarise(run, results)
        if report:
            _write_report(run, report)
        unchecked = sum(row["status"] == Status.NOT_CHECKED for row in results["requirements"])
        if unchecked or run.error:
            raise CommandError(f"{unchecked} requirement(s) could not be checked. {run.error}")

    def _start(self, options: dict[str, Any]) -> Run:
        project = Project(name=options["name"], local_only=options["local_only"])
        engine = engines.choose_engine(project, options["engine"])
        version = resolve_checklist(name_or_path=options["checklist"], actor=None)
        for requirement in version.requirements.filter(fields_inferred=True):
            fields = ", ".join(requirement.fields) or "none"
            self.say(f"Note: the fields of {requirement.code} were inferred: {fields}.")
        review = cases.open_review(actor=COMMAND_LINE, project=project, version=version)
        for path in options["paths"]:
            intake.add_path(review=review, actor=COMMAND_LINE, path=path)
        if options["ocr_every_page"]:
            for file in review.files.all():
                files.read_by_ocr(file=file, actor=COMMAND_LINE, every_page=True)
        if offer := model_offer(review, engine):
            self.say(offer.summary)
        return runs.start_run(review=review, actor=COMMAND_LINE, engine=engine, in_process=True)

    def _summarise(self, run: Run, results: Json) -> None:
        for document in results["documents"]:
            read = f"{document['kind'].replace('_', ' ')}, {document['pages']} page(s)"
            self.say(f"{document['file']}: {document['error'] or read}")
        self.say("")
        for row in [*results["requirements"], *results["submission_checks"]]:
            name = row.get("requirement_id") or row["name"]
            self.say(f"{row['status']:<12} {name}  {row['message']}")
            for cited in row["citations"][:1]:
                section = f", {cited['section']}" if cited["section"] else ""
                self.say(f"{'':<12} {cited['file']}, page {cited['page']}{section}")
        self.say("")
        for note in results["notes"]:
            self.say(f"Note: {note}")
        if run.engine != LOCAL:
            self.say(engine_use(run).summary)
        counts = Counter(row["status"] for row in results["requirements"])
        tally = ", ".join(f"{counts[each]} {each}" for each in Status if counts[each])
        self.say(f"{tally}; {run.engine} engine.")
        self.say(f"To decide on it, open “{run.review}” under `assay serve`.")


def _check_paths(paths: list[Path], output: Path | None) -> None:
    for path in paths:
        if not path.exists():
            raise CommandError(f"{path} does not exist.", returncode=WRONG_CALL)
        if path.is_dir() and all(is_clutter(name) for name, _ in intake.files_under(path)):
            raise CommandError(f"{path} holds no files.", returncode=WRONG_CALL)
    if output is not None:
        check_writable(output)


def _check_report(report: Path, findings: Path | None) -> None:
    if _format_of(report) not in REPORT_FORMATS:
        suffixes = ", ".join(f".{each}" for each in REPORT_FORMATS)
        raise CommandError(f"{report} must end in one of {suffixes}.", returncode=WRONG_CALL)
    if findings and findings.resolve() == report.resolve():
        raise CommandError("--json and --report name the same file.", returncode=WRONG_CALL)
    check_writable(report)


def _format_of(report: Path) -> str:
    return report.suffix.removeprefix(".").lower()


def _write_report(run: Run, path: Path) -> None:
    try:
        export = export_report(
            review=run.review, actor=COMMAND_LINE, format=_format_of(path), edition=Edition.SHORT
        )
        path.write_bytes(export.content.read())
    except (ReviewError, OSError) as error:
        raise CommandError(f"{path} was not written. {error} {run.error}".strip()) from error
