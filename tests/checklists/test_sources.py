import json

import pytest

from checklists.models import ChecklistVersion
from checklists.selectors import current_version, default_version
from checklists.services import (
    ChecklistError,
    install_bundled,
    resolve_checklist,
    sources,
    versions,
)
from tests.factories import CHECKLIST

pytestmark = pytest.mark.django_db


@pytest.fixture
def write(tmp_path):
    def write_file(name="small.json", **changes):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(CHECKLIST | changes))
        return path

    return write_file


def resolve(name_or_path):
    return resolve_checklist(name_or_path=name_or_path, actor=None)


def test_the_bundled_checklist_is_installed_once_and_is_the_default():
    version = resolve(None)
    assert resolve("soil-carbon-v1.2.2") == version == default_version()
    assert (version.requirements.count(), version.checklist.versions.count()) == (23, 1)


def test_the_same_file_given_twice_reuses_its_version(write):
    assert resolve(write()) == resolve(write("renamed.json")) == resolve("small")


def test_a_file_with_the_bundled_id_neither_changes_it_nor_becomes_the_default(write):
    path = write(methodology_id="soil-carbon-v1.2.2")
    from_file = resolve(path)
    assert resolve(path) == from_file != default_version()
    assert resolve("soil-carbon-v1.2.2") == default_version()
    assert (from_file.requirements.count(), default_version().requirements.count()) == (4, 23)


def test_an_edited_file_does_not_change_what_its_id_means(write):
    first = resolve(write())
    assert resolve(write(version="2")).label == "2"
    assert resolve("small") == first


def test_a_faulty_file_stores_nothing(write):
    install_bundled()
    before = ChecklistVersion.objects.count()
    with pytest.raises(ChecklistError, match=r"small\.json: Requirement 5 \(BUFFER\)"):
        resolve(write(requirements=CHECKLIST["requirements"] * 2))
    assert ChecklistVersion.objects.count() == before


@pytest.mark.parametrize(
    ("name", "cause"),
    [("nope", "Published: soil"), ("nope.csv", "cannot be opened"), ("n" * 300, "neither")],
)
def test_an_unknown_checklist_is_refused(name, cause):
    with pytest.raises(ChecklistError, match=cause):
        resolve(name)


def test_a_new_release_publishes_its_checklist_unless_the_team_has_its_own(
    write, monkeypatch, admin
):
    monkeypatch.setattr(sources, "BUNDLED", write("bundled/small.json").parent)
    install_bundled()
    write("bundled/small.json", version="2")
    install_bundled()
    assert (default_version().label, default_version().number) == ("2", 2)

    own = versions.copy_to_draft(version=default_version(), actor=admin)
    own.requirements.last().delete()
    versions.publish(draft=own, actor=admin)
    write("bundled/small.json", version="3")
    install_bundled()
    install_bundled()
    assert current_version("small") == own
    assert ChecklistVersion.objects.get(status="draft").label == "3"
