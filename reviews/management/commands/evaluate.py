import json
import logging
import sys
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from documents.reading.isolation import usable_cores
from reviews.errors import ReviewError
from reviews.management.terminal import WRONG_CALL, TerminalCommand, check_writable
from reviews.models import Decision, Project, Review, Run
from reviews.permissions import COMMAND_LINE
from reviews.pipeline.engines.registry import LOCAL, engine_names
from reviews.runner import inline_runner
from reviews.selectors import agreement
from reviews.selectors.agreement import Agreement, ComparedRow
from reviews.selectors.engines import dollars, engine_use, model_offer, model_refusal
from reviews.services import engines, runs

COLUMNS = ("Rows", "Agreed", "False pass", "False fail", "To a person", "Not checked")


class Command(TerminalCommand):
    help = "Replay sealed reviews through an engine, and compare it with people's decisions."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--engine", choices=engine_names(), default=LOCAL, help="default: local"
        )
        parser.add_argument("--latest", type=int, metavar="N", help="only the N latest reviews")
        parser.add_argument("--json", type=Path, metavar="FILE", help="write the results here")
        parser.add_argument("--yes", action="store_true", help="accept the cost without asking")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["verbosity"] < 2:
            logging.getLogger("reviews").setLevel(logging.WARNING)
        engine = options["engine"]
        if options["json"]:
            check_writable(options["json"])
        reviews = self._chosen(engine, options["latest"])
        if engine != LOCAL:
            self._confirm_cost(reviews, engine, accepted=options["yes"])
        rows: list[ComparedRow] = []
        stopped = ""
        for number, review in enumerate(reviews, 1):
            self.say(f"Replaying {number} of {len(reviews)}: {review}")
            if stopped := self._replay(review, engine, rows):
                break
        self._summarise(rows)
        if options["json"]:
            text = json.dumps(_results(engine, rows), ensure_ascii=False, indent=2)
            options["json"].write_text(text + "\n", encoding="utf-8")
        if stopped:
            raise CommandError(f"The evaluation is incomplete. {stopped}")

    def _chosen(self, engine: str, latest: int | None) -> list[Review]:
        if latest is not None and latest < 1:
            raise CommandError("--latest must be 1 or more.", returncode=WRONG_CALL)
        try:
            engines.choose_engine(Project(), engine)
        except ReviewError as error:
            raise CommandError(str(error), returncode=WRONG_CALL) from error
        sealed = list(agreement.sealed_reviews()[:latest])
        allowed = [r for r in sealed if engine == LOCAL or not model_refusal(r.project, engine)]
        if left_out := len(sealed) - len(allowed):
            self.say(f"{left_out} local-only review(s) are left out.")
        if not allowed:
            raise CommandError("There is no sealed review to replay.", returncode=WRONG_CALL)
        return allowed

    def _confirm_cost(self, reviews: list[Review], engine: str, *, accepted: bool) -> None:
        offers = [o for r in reviews if (o := model_offer(r, engine, afresh=True))]
        costs = [offer.estimate.cost for offer in offers]
        cost = None if None in costs else sum(filter(None, costs), Decimal(0))
        self.say(
            f"The documents of {len(offers)} review(s) go to {offers[0].model} at "
            f"{offers[0].host}. Estimate: {sum(offer.estimate.calls for offer in offers)} calls, "
            f"cost {dollars(cost)}; answers that are already stored cost nothing. "
            f"Each review stops at {dollars(offers[0].cap)}."
        )
        if accepted or cost == 0:
            return
        if not sys.stdin.isatty() or input("Go on? [y/N] ").strip().lower() not in ("y", "yes"):
            raise CommandError("Nothing was sent. To go on, add --yes.", returncode=WRONG_CALL)

    def _replay(self, review: Review, engine: str, rows: list[ComparedRow]) -> str:
        """Adds to `rows`, and returns why the run stopped, if it did."""
        try:
            run = runs.start_replay(review=review, engine=engine, actor=COMMAND_LINE)
        except ReviewError as error:
            self.say(f"It is left out. {error}")
            return ""
        this_run = Run.objects.filter(pk=run.pk)
        try:
            with self.showing_progress(this_run):
                inline_runner.work_off(this_run, threads=usable_cores() + 1)
            run.refresh_from_db()
            rows += agreement.compared_rows(run)
            if engine != LOCAL:
                self.say(engine_use(run).summary)
            return run.error
        finally:
            runs.discard_replay(run)

    def _summarise(self, rows: list[ComparedRow]) -> None:
        width = max(map(len, ["Requirement", *(row.requirement_id for row in rows)]))

        def line(name: str, cells: Any) -> None:
            figures = (f"{cell:>{len(title)}}" for cell, title in zip(cells, COLUMNS, strict=True))
            self.say("  ".join([f"{name:<{width}}", *figures]))

        last = ""
        for (checklist, code), own in agreement.by_requirement(rows).items():
            if checklist != last:
                self.say("")
                self.say(last := checklist)
                line("Requirement", COLUMNS)
            line(code, agreement.tally(own).values())
        self.say("")
        line("All", agreement.tally(rows).values())
        false_passes = [row for row in rows if row.agreement is Agreement.FALSE_PASS]
        refused = sum(row.decision != Decision.Outcome.APPROVED for row in rows)
        self.say("")
        self.say(f"False passes: {len(false_passes)} of the {refused} row(s) not approved.")
        for row in false_passes:
            self.say(f"{row.review}, {row.requirement_id}")
            self.say(f"  Engine: {row.message}")
            self.say(f"  Reviewer: {row.comment}")


def _results(engine: str, rows: list[ComparedRow]) -> dict[str, object]:
    return {
        "engine": engine,
        "total": agreement.tally(rows),
        "requirements": [
            {"checklist": checklist, "requirement_id": code, **agreement.tally(own)}
            for (checklist, code), own in agreement.by_requirement(rows).items()
        ],
        "false_passes": [asdict(row) for row in rows if row.agreement is Agreement.FALSE_PASS],
    }
