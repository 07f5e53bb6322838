import stat
import zipfile

import pytest

from documents.reading import limits
from documents.reading.archives import companions_of, is_clutter, is_folder_archive, unpack
from documents.reading.model import UnreadableFile
from tests.documents.reading.formats.samples import word_file, zipped


def stored(folder, content):
    path = folder / "upload"
    path.write_bytes(content)
    return path


def unpacked(folder, content):
    members = unpack(stored(folder, content), folder / "into")
    return {m.name: m.path.read_bytes() if m.path else m.refusal for m in members}


def test_folders_and_inner_zips_keep_their_names_and_documents_stay_whole(tmp_path):
    plan = word_file("")
    content = zipped({"Farm\\Plan.docx": plan, "More.zip": zipped({"Titles/a.txt": "a"})})
    assert unpacked(tmp_path, content) == {"Farm/Plan.docx": plan, "More.zip/Titles/a.txt": b"a"}


def test_paths_stay_inside(tmp_path):
    names = ["../a.txt", str(tmp_path / "b.txt"), "C:\\..\\a.txt"]

    members = unpacked(tmp_path, zipped(dict.fromkeys(names, "text")))

    assert list(members) == ["a.txt", str(tmp_path / "b.txt").lstrip("/"), "a (2).txt"]
    assert {path.name for path in tmp_path.iterdir()} == {"upload", "into"}


def test_a_link_is_refused_and_the_rest_is_kept(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = unpacked(tmp_path, zipped({link: "../upload", "a.txt": "a"}))
    assert members == {"link": "This is a link to a file, not the file itself.", "a.txt": b"a"}


def test_a_password_is_named(tmp_path):
    content = bytearray(zipped({"a.txt": "a"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    assert "password" in unpacked(tmp_path, content)["a.txt"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Plán řízení", "utf-8"), ("Plán řízení", "cp852"), ("Gestão", "cp850"), ("План", "cp866")],
)
def test_names_that_do_not_state_their_encoding(tmp_path, name, encoding):
    raw = name.encode(encoding)
    content = zipped({"x" * len(raw): "a"}).replace(b"x" * len(raw), raw)
    assert list(unpacked(tmp_path, content)) == [name]


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_UNZIPPED_BYTES", "unpacks to"), ("MAX_UNZIPPED_FILES", "files")]
)
def test_a_zip_over_a_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(UnreadableFile, match=cause):
        unpacked(tmp_path, zipped({"a": "a", "b": "b"}))
    assert not any((tmp_path / "into").iterdir())


def test_filler_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ZIP_RATIO_FROM_BYTES", 1000)
    assert "times its zipped size" in unpacked(tmp_path, zipped({"a": bytes(limits.MB)}))["a"]


def test_zips_are_opened_only_so_deep(tmp_path):
    content = zipped({"a.txt": "a"})
    for _ in range(limits.MAX_ZIP_DEPTH):
        content = zipped({"in.zip": content})
    (refusal,) = unpacked(tmp_path, content).values()
    assert "no deeper" in refusal


@pytest.mark.parametrize(
    ("names", "is_folder"),
    [
        (["a.pdf"], True),
        (["a.shp", "a.dbf", "__MACOSX/._a.shp"], False),
        (["a.shp", "b.shp"], True),
        (["a.shp", "notes.txt"], True),
        (["doc.kml"], False),
        (["a.kml", "title.jpg"], True),
    ],
)
def test_a_zip_is_a_folder_unless_it_is_one_document(tmp_path, names, is_folder):
    assert is_folder_archive(stored(tmp_path, zipped(dict.fromkeys(names, "")))) is is_folder


def test_clutter_and_companions():
    names = ["a/B.DBF", "a/b.prj", "c/b.shx", "a/._b.shx", "a/~$plan.docx", "Thumbs.db"]
    assert companions_of("a/b.shp", names) == {".dbf": "a/B.DBF", ".prj": "a/b.prj"}
    assert list(filter(is_clutter, names)) == names[3:]
