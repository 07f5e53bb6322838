import errno
import io
import json
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.mfa.utils import decrypt
from django.contrib.admin.models import ADDITION, LogEntry
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, connections, transaction

from accounts.models import User
from accounts.tokens import create_token, user_for_token
from audit import trail
from audit.models import AuditEvent
from config import database
from config.backups import layout, saving
from documents.models import Document
from documents.services import local_path
from reviews.models import MemoEntry, Review
from reviews.services.exports import export_report
from tests import factories as make
from tests.installations import Installation, new_database, postgresql_server

pytestmark = pytest.mark.django_db(transaction=True)
# Invented reviews, backed up by each release. Add one when a release is made, and change none.
RELEASED = sorted(Path(__file__).with_name("released_backups").glob("*.zip"))


def assay(*arguments):
    call_command(*arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def everything():
    return {
        label: list(model._base_manager.order_by("pk").values())
        for label, model in layout.tables().items()
    }


def rewritten(backup, change):
    """A copy in which `change` gives each entry's new bytes, or None to leave it out."""
    copy = backup.with_name("changed.zip")
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return copy


def in_entries(prefix, change):
    return lambda name, content: change(content) if name.startswith(prefix) else content


def in_manifest(**changes):
    return in_entries("manifest", lambda content: json.dumps(json.loads(content) | changes))


@pytest.fixture
def move_house(settings, tmp_path):
    """Leaves an installation that is migrated and empty, with a key of its own."""

    def move(name="new"):
        call_command("flush", interactive=False)
        settings.MEDIA_ROOT = tmp_path / name
        settings.ASSAY_KEY_FILE = tmp_path / f"{name}-key"
        settings.SECRET_KEY = name
        settings.ASSAY_KEY_FILE.write_text(name)

    move("old")
    return move


@pytest.fixture
def backup(move_house, tmp_path):
    reviewer, approver = make.user("zoë"), make.user("ann", "approver")
    review = make.approved(reviewer, approver, name="Łąka “one”\u2028two")
    TOTP.activate(approver, generate_totp_secret())
    LogEntry.objects.log_actions(approver.pk, [review], ADDITION)
    MemoEntry.objects.create(key="bytes", value=bytes(range(256)))
    return tmp_path / "backup.zip"


def test_every_row_file_and_key_comes_back(backup, move_house, settings):
    _, token = create_token(user=User.objects.get(username="ann"), name="A script")
    before, verified = everything(), assay("verify")
    assert "2 files" in assay("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    move_house()
    assay("restore", backup)
    assert everything() == before
    assert assay("verify") == verified
    assert settings.ASSAY_KEY_FILE.read_text() == "old"
    assert user_for_token(token).username == "ann"

    trail.record(actor=None, action="later", summary="The numbering carries on")
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        AuditEvent.objects.update(summary="")


@pytest.mark.processes
def test_the_other_kind_of_database_holds_the_same_rows(backup, tmp_path):
    def rows(path):
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name.startswith("tables/")]
            lines = {name: map(json.loads, archive.read(name).splitlines()) for name in names}
        return {
            name: sorted(json.dumps(row, sort_keys=True) for row in lines[name]) for name in names
        }

    assay("backup", backup)
    with new_database(postgresql_server()) as url:
        other = Installation(tmp_path, DATABASE_URL=url if connection.vendor == "sqlite" else "")
        other.run("restore", backup)
        assert other.run("verify") == assay("verify")
        other.run("backup", tmp_path / "again.zip")
    assert rows(tmp_path / "again.zip") == rows(backup)


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.stem)
def test_the_backup_of_every_release_restores_through_migrations(released, move_house):
    move_house()
    assay("restore", released)

    manifest = json.loads(zipfile.ZipFile(released).read(layout.MANIFEST))
    now = everything()
    assert all(len(now[label]) >= table["rows"] for label, table in manifest["tables"].items())
    assay("migrate", "--check")
    assay("verify")
    ann = User.objects.get(username="ann")
    sealed = Review.objects.get(approvals__isnull=False)
    report = json.load(export_report(review=sealed, actor=ann, format="json").content)
    assert json.dumps(sealed.project.name) in json.dumps(report)
    assert make.run(Review.objects.get(current_run=None)).status == "done"
    assert "INVENTED" not in str(now["mfa.authenticator"])
    assert ann.authenticator_set.get(type="recovery_codes").wrap().validate_code("48873091")
    assert decrypt(ann.authenticator_set.get(type="totp").data["secret"]) == "INVENTED" * 4
    trail.record(actor=None, action="later", summary="The numbering carries on")
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        AuditEvent.objects.update(summary="")


def test_a_migration_that_fails_leaves_an_empty_installation(move_house, monkeypatch, settings):
    def fail():
        raise IntegrityError("no room")

    move_house()
    monkeypatch.setattr(database, "migrate", fail)
    with pytest.raises(CommandError, match="no room"):
        assay("restore", RELEASED[0])
    assert {label for label, rows in everything().items() if rows} == {
        "auth.permission",
        "contenttypes.contenttype",
    }
    assay("migrate", "--check")
    assert not list(settings.MEDIA_ROOT.glob("*/*"))
    assert settings.ASSAY_KEY_FILE.read_text() == settings.SECRET_KEY == "new"


def test_work_done_during_a_backup_is_wholly_left_out(backup, move_house, monkeypatch):
    before, write_table = everything(), saving._table

    def with_work_meanwhile(archive, label, model):
        if model is Review:
            with ThreadPoolExecutor(1) as other:
                other.submit(make.opened, files={"late.txt": b"Sent late."}).result()
                other.submit(connections.close_all)
        return write_table(archive, label, model)

    monkeypatch.setattr(saving, "_table", with_work_meanwhile)
    assay("backup", backup)
    assert Review.objects.count() == 2
    move_house()
    assay("restore", backup)
    assert everything() == before


def test_a_bad_backup_says_why_and_restores_nothing(backup, move_house, settings):
    last_file = f"files/{Document.objects.values_list('pk', flat=True)[1]}"
    assay("backup", backup)
    move_house()
    empty = everything()
    for change, cause in [
        (in_entries(last_file, lambda content: content + b"!"), "does not match its hash"),
        (in_entries(last_file, lambda content: None), "is damaged"),
        (in_entries("tables/reviews.row.", lambda content: b""), "reviews.row has 0 rows of 4"),
        (in_entries("tables/audit.auditevent", lambda content: content[:-9]), "is damaged"),
        (in_entries("manifest", lambda content: None), "is no backup of Assay"),
        (in_entries("manifest", lambda content: "[]"), "is no backup of Assay"),
        (in_manifest(format=layout.FORMAT + 1), "Restore it with the release that made it"),
        (in_manifest(migrations=[], release="0.0.1"), "of release 0.0.1"),
        (in_manifest(migrations=["reviews.9999_later"], release="9.0"), "of release 9.0"),
    ]:
        with pytest.raises(CommandError, match=cause):
            assay("restore", rewritten(backup, change))
        assert everything() == empty
        assert not list(settings.MEDIA_ROOT.glob("*/*"))
        assert settings.ASSAY_KEY_FILE.read_text() == "new"

    backup.write_bytes(backup.read_bytes()[:-100])
    with pytest.raises(CommandError, match="is damaged"):
        assay("restore", backup)
    with pytest.raises(CommandError, match="No such file"):
        assay("restore", backup.with_name("absent.zip"))


def test_neither_data_nor_an_earlier_backup_is_replaced(backup):
    assay("backup", backup)
    before = everything(), backup.read_bytes()
    with pytest.raises(CommandError, match="holds data"):
        assay("restore", backup)
    with pytest.raises(CommandError, match="exists already"):
        assay("backup", backup)
    assert (everything(), backup.read_bytes()) == before


def test_a_backup_that_fills_the_disk_leaves_no_file(backup, monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(saving.os, "fsync", full)
    with pytest.raises(CommandError, match="was not written: No space left"):
        assay("backup", backup)
    assert not list(backup.parent.glob("backup*"))


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_text("Rotten")])
def test_a_lost_file_is_named_and_the_rest_is_kept(backup, move_house, harm):
    lost, kept = Document.objects.all()
    harm(local_path(lost))
    with pytest.raises(CommandError, match=lost.sha256):
        assay("backup", backup)
    move_house()
    with pytest.raises(CommandError, match=lost.sha256):
        assay("restore", backup)
    assert Review.objects.exists() and local_path(kept).exists()


def test_a_key_from_the_environment_stays_out_of_the_backup(backup, move_house, settings):
    settings.ASSAY_KEY_FILE = None
    assay("backup", backup)
    assert json.loads(zipfile.ZipFile(backup).read(layout.MANIFEST))["secret_key"] == ""
    move_house()
    said = assay("restore", backup)
    assert "must sign in again" in said and "assay rekey" in said
    assert settings.ASSAY_KEY_FILE.read_text() == "new"


def test_secrets_move_to_the_key_that_the_environment_gives(backup, move_house, settings):
    secret = decrypt(Authenticator.objects.get().data["secret"])
    assay("backup", backup)
    move_house()
    settings.ASSAY_KEY_FILE = None
    assay("restore", backup)
    assert settings.SECRET_KEY == "new"
    assert decrypt(Authenticator.objects.get().data["secret"]) == secret
