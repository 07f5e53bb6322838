"""`assay serve` from its first start to its end, and its move to PostgreSQL."""

import signal

import pytest

from tests.installations import has_ended, new_database, postgresql_server, until
from tests.processes.sites import Site

pytestmark = pytest.mark.processes


def test_a_killed_server_leaves_no_process_and_its_next_start_ends_the_work(tmp_path):
    with Site(tmp_path) as site:
        server = site.serve("--no-sample")
        site.settle()
        assert "already serving" in site.run("serve", "--port=0", code=1)
        with site.fault("hold-map"):
            review = site.review()
            site.held()
            family = site.family()
            server.kill()
            until(lambda: all(map(has_ended, family)))

        site.variables["ASSAY_LEASE_SECONDS"] = "3600"  # No phase may wait for one to lapse.
        server = site.serve("--no-sample")
        site.admin.http.base_url = site.url
        assert site.outcome(review) == site.undisturbed
        assert site.query("SELECT max(attempts - interruptions) FROM reviews_step") == [(1,)]
        assert "Sign in as" not in server.log.read_text()

        family = site.family()
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
        until(lambda: all(map(has_ended, family)))
        assert len(family) > 2 and server.log.read_text().endswith("Stopped.\n")


def test_a_backup_taken_in_mid_run_on_sqlite_carries_on_under_postgresql(tmp_path):
    backup = tmp_path / "backup.zip"
    with (
        new_database(postgresql_server()) as database,
        Site(tmp_path / "old") as old,
        Site(tmp_path / "new", DATABASE_URL=database) as new,
    ):
        old.serve("--no-sample")
        old.settle()
        with old.fault("hold-validate"):  # A writer is in the middle of its transaction.
            review = old.review()
            old.held()
            old.run("backup", backup)

        new.run("restore", backup)
        new.serve("--no-sample")
        new.admin = old.admin
        new.admin.http.base_url = new.url
        assert new.admin.http.get(f"{review}/files/").status_code == 200  # Still signed in.
        assert new.outcome(review) == old.undisturbed
        assert new.outcome(new.review()) == old.undisturbed
        assert "All is as it was written" in new.run("verify")
