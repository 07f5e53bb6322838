"""Whatever a file holds, the outcome is a sound reading or a refusal, never another exception."""

import contextlib
import datetime as dt
import io
import json
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.reading import archives, codec
from documents.reading.formats.sheets.display import shown
from documents.reading.model import UnreadableFile
from tests.documents.reading.formats import (
    office_samples,
    samples,
    test_maps,
    test_more_formats,
    test_sheets,
    test_word,
)
from tests.documents.reading.formats.samples import SQUARE, paragraph, run, zipped

SHAPEFILE = samples.shapefile_parts(SQUARE)
WORD = samples.word_parts(
    test_word.styled("Land", "Sub")
    + paragraph(run("a", '<sz val="20"/><color val="112233"/>'), '<numPr><numId val="3"/></numPr>')
    + paragraph('<r><sym font="Wingdings" char="F0FE"/><footnoteReference id="2"/></r>')
    + test_word.table(test_word.cells("a", "b", look='<gridSpan val="2"/>'), test_word.cells("c")),
    styles=test_word.STYLES,
    numbering=test_word.NUMBERING,
    footnotes=f'<footnote id="2">{paragraph("Note")}</footnote>',
)
with zipfile.ZipFile(io.BytesIO(test_sheets.new_kind())) as book:
    WORKBOOK = {name: book.read(name).decode() for name in book.namelist()}
SEEDS = {
    "docx": zipped(WORD),
    "xls": test_sheets.old_kind(),
    "csv": 'Field;Área\n"Oak";1,5\nAsh;2\n'.encode("cp1252"),
    "markdown": b"# A\n1. *b* ~~c~~\n\n|d|e|\n|---|---|\n|1|2|\n",
    "geojson": test_maps.FILES["geojson with a projection"](SQUARE).encode(),
    "kml": samples.kml(SQUARE).encode(),
    "geopackage": samples.geopackage(SQUARE),
    "rtf": test_more_formats.TABLES["rtf"].encode(),
    "html": test_more_formats.TABLES["html"].encode(),
    "json": f"[{','.join(test_more_formats.RECORDS)}]".encode(),
    "eml": office_samples.email(html="<p>Our <s>plan</s>"),
    "msg": office_samples.outlook_message(("Plan.txt", b"The plan")),
}
QUICK = settings(max_examples=50)
AWKWARD = ["", "0", "1", "-1", "9", "999999999", "1e400", "nan", "²", "'", "%9", "Sub", "FFFFFF"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzing")


def damaged(data, content):
    content = bytearray(content)
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(content)))
        patch = data.draw(st.binary(min_size=1, max_size=4))
        content[at : at + data.draw(st.sampled_from([len(patch), len(patch), 0, 40]))] = patch
    return bytes(content)


def assert_read_or_refused(folder, content, companions=None):
    with contextlib.suppress(UnreadableFile):
        reading = samples.read(folder, content, companions)
        stored = [codec.dump_parts(reading), *map(codec.dump_page, reading.pages)]
        assert json.dumps(stored, allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize("name", SEEDS)
@QUICK
@given(data=st.data())
def test_damaged_bytes(folder, name, data):
    assert_read_or_refused(folder, damaged(data, SEEDS[name]))


@QUICK
@given(data=st.data(), suffix=st.sampled_from([".shp", ".dbf", ".prj"]))
def test_a_damaged_part_of_a_shapefile(folder, data, suffix):
    parts = SHAPEFILE | {suffix: damaged(data, SHAPEFILE[suffix])}
    assert_read_or_refused(folder, parts[".shp"], parts)


@pytest.mark.parametrize("parts", [WORD, WORKBOOK], ids=["docx", "xlsx"])
@QUICK
@given(chance=st.randoms(use_true_random=True))
def test_sound_xml_with_awkward_values(folder, parts, chance):
    def changed(found):
        return chance.choice(AWKWARD) if chance.random() < share else found[0]

    share = chance.choice([0.005, 0.05, 0.3])
    values = re.compile(r'(?<==")(?!http|\w+\.xml)[^"]*(?=")')
    assert_read_or_refused(folder, zipped({n: values.sub(changed, x) for n, x in parts.items()}))


@settings(max_examples=200)
@given(text=st.text('ab1 ,;\t|"\n\r#*-~<!>\x00é'))
def test_any_text(folder, text):
    assert_read_or_refused(folder, text)


@settings(max_examples=300)
@given(
    value=st.floats() | st.integers() | st.just(dt.date(2022, 4, 3)),
    number_format=st.text('0#?.,%;"\\_*[]$-E+dmyh@ ', max_size=12),
)
def test_any_number_format(value, number_format):
    assert isinstance(shown(value, number_format), str)


@QUICK
@given(data=st.data(), name=st.text("ab./\\:é", min_size=1, max_size=12))
def test_a_damaged_zip_unpacks_inside_its_folder_or_not_at_all(folder, data, name):
    path, into = folder / "upload", folder / "into"
    path.write_bytes(damaged(data, zipped({name: "one", "in.zip": zipped({"../b": "two"})})))
    with contextlib.suppress(UnreadableFile):
        for member in archives.unpack(path, into):
            assert member.refusal or member.path.parent == into
            assert not {"", ".."} & set(member.name.split("/"))
