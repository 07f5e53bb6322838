"""A batch can be put right before it starts."""

from itertools import count

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviews.selectors.folders import layout_of
from reviews.services import batches
from tests.reviews.portfolio.test_batches import zipped

VALE = {"Vale/plan.md": b"p", "Vale/A/title.md": b"a", "Vale/B/maps/map.md": b"b"}
SORTED = {"": ["plan.md"], "A": ["title.md"], "B": ["maps/map.md"]}


class Importer:
    def __init__(self, client, batch):
        self.client, self.batch, self.selections = client, batch, count()

    def post(self, route, **sent):
        return self.client.post(reverse(f"reviews:{route}", args=[self.batch.pk]), sent)

    def choose(self, files):
        selection = next(self.selections)
        for path, content in files.items():
            file = SimpleUploadedFile("file", content)
            self.post("upload_to_batch", path=path, file=file, selection=selection)
        return self.shown()

    def correct(self, **sent):
        self.post("correct_batch", **sent)
        return self.shown()

    def shown(self):
        return names_in(self.client.get(self.batch.get_absolute_url()).context["layout"])


def names_in(layout):
    places = {"": layout.loose} | layout.folders
    return {folder: [entry.name for entry in entries] for folder, entries in places.items()}


@pytest.fixture
def importer(client, reviewer, gather):
    client.force_login(reviewer)
    return Importer(client, gather({}))


@pytest.mark.parametrize("first", [VALE, {"all.zip": zipped(VALE)}], ids=["folder", "zip"])
def test_a_forgotten_farm_follows_and_a_second_choice_doubles_nothing(importer, first):
    assert importer.choose(first) == importer.choose(first) == SORTED
    whole = SORTED | {"C": ["title.md", "maps/map.md"]}
    assert importer.choose({"C/title.md": b"c", "C/maps/map.md": b"m"}) == whole
    assert importer.choose({"A/title.md": b"mended", "B/maps/map.md": b""}) == whole
    folders = layout_of(importer.batch).folders
    assert [folders[name][0].file.document.size for name in "AB"] == [len(b"mended"), len(b"b")]


def test_files_and_folders_are_removed_or_moved_up_and_the_rest_stay_put(importer):
    importer.choose(VALE)
    importer.choose(VALE)
    importer.correct(remove_file=layout_of(importer.batch).loose[0].file.pk)
    assert importer.correct(remove_folder="A") == {"": [], "B": ["maps/map.md"]}
    importer.choose({"More/plan.md": b"p", "More/A/title.md": b"a"})
    assert importer.correct(unwrap_folder="More") == SORTED


@pytest.mark.parametrize("folders", ["shared", "separate"])
def test_an_empty_farm_gets_a_review(importer, version, folders):
    importer.choose({"all.zip": zipped(VALE | {"Vale/C/": b"", "Vale/D/.DS_Store": b"x"})})
    importer.choose({"E/": b""})
    assert importer.correct(empty_folder="F") == SORTED | {name: [] for name in "CDEF"}
    importer.post("start_batch", folders=folders, version=version.pk)
    page = importer.client.get(importer.batch.get_absolute_url())
    assert [line.name for line in page.context["grid"].lines] == list("ABCDEF")
    assert ("Its folder was empty" in page.text) == (folders == "separate")


def test_an_empty_farm_on_disk_is_kept(gather, reviewer, tmp_path):
    (tmp_path / "A").mkdir()
    (tmp_path / "plan.md").write_text("A plan.")
    batch = gather({})
    batches.add_path(batch=batch, actor=reviewer, path=tmp_path)
    assert names_in(layout_of(batch)) == {"": ["plan.md"], "A": []}
