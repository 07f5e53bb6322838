"""Measures each speed target as a ratio within one run, and exits 1 if any is missed.

Run it on an idle machine, with the dev extra installed. It takes about half an hour.
"""

import argparse
import signal
import tempfile
from pathlib import Path

import platformdirs

from benchmarks.speed import reviews, workers, workspace
from benchmarks.speed.bench import SMALL, Bench, Sizes, invented_plan

MEASUREMENTS = {
    "peer": reviews.against_peer,
    "round": reviews.new_round,
    "scale": reviews.ten_times,
    "workers": workers.two_workers,
    "workspace": workspace.busy_workspace,
}
INVENTED_PAGES = 95


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASUREMENTS, default=list(MEASUREMENTS))
    parser.add_argument(
        "--documents",
        type=Path,
        metavar="FOLDER",
        help=f"a real submission of PDFs; default: an invented plan of {INVENTED_PAGES} pages",
    )
    parser.add_argument(
        "--issuance", type=Path, metavar="FOLDER", help="a real issuance, to time that as well"
    )
    parser.add_argument(
        "--peer",
        type=Path,
        metavar="FOLDER",
        default=platformdirs.user_cache_path("assay-benchmarks") / "peer",
        help="the environment that pymupdf4llm is installed in, if it is not there yet",
    )
    parser.add_argument(
        "--postgresql",
        metavar="URL",
        help="a server on which the two workers get a scratch database; default: SQLite",
    )
    parser.add_argument("--repeats", type=int, default=5, help="turns against pymupdf4llm")
    parser.add_argument("--small", action="store_true", help="only check that it all runs")
    chosen = parser.parse_args()
    if chosen.documents and not any(chosen.documents.rglob("*.pdf")):
        parser.error(f"{chosen.documents} is not a folder with PDFs in it")
    return chosen


def main() -> int:
    chosen, missed = options(), False
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its servers end with it.
    with tempfile.TemporaryDirectory(prefix="assay-speed-") as name:
        scratch, sizes = Path(name), SMALL if chosen.small else Sizes(repeats=chosen.repeats)
        documents = chosen.documents or scratch / "documents"
        if not chosen.documents:
            documents.mkdir()
            invented_plan(documents / "plan.pdf", sizes.pages if chosen.small else INVENTED_PAGES)
        issuance = chosen.issuance and chosen.issuance.resolve()
        bench = Bench(scratch, documents.resolve(), sizes, chosen.peer, chosen.postgresql, issuance)
        for measurement in chosen.only:
            for result in MEASUREMENTS[measurement](bench):
                print(result, flush=True)
                missed |= not result.met
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
