import dataclasses
import io
import json

import pytest
from django.core.management import CommandError, call_command
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from documents.reading import codec, limits, model, printed
from documents.reading.model import Method, ReadOptions, UnreadableFile
from documents.reading.reader import read_file, render_page
from tests.documents.reading import mishaps
from tests.documents.reading.formats.samples import SQUARE, shapefile_parts, zipped


@pytest.fixture
def plan(tmp_path):
    path = tmp_path / "Plan.pdf"
    canvas = Canvas(str(path), pagesize=(600, 800))
    for number in range(1, 5):
        canvas.drawString(72, 400, f"The farm describes its field number {number} on this page.")
        canvas.showPage()
    canvas.save()
    return path


def test_pages_come_in_order_and_laid_out(plan):
    pages = read_file(plan).pages
    assert [page.words[6].text for page in pages] == ["1", "2", "3", "4"]
    assert all(page.blocks for page in pages)


def test_a_page_that_kills_its_reader_fails_alone(plan, monkeypatch):
    monkeypatch.setattr(printed, "read_page", mishaps.crash_on_page_two)
    pages = read_file(plan).pages
    assert [page.method for page in pages] == ["text", "failed", "text", "text"]
    assert "crashed" in pages[1].reasons[0]


def test_a_file_that_keeps_killing_its_reader_is_given_up_page_by_page(plan, monkeypatch):
    monkeypatch.setattr(printed, "read_page", mishaps.crash)
    monkeypatch.setattr(limits, "MAX_STOPPED_PAGES", 1)
    pages = read_file(plan, options=ReadOptions(workers=1)).pages
    assert {page.method for page in pages} == {Method.FAILED}
    assert [page.reasons[0].startswith("Not tried") for page in pages] == [False, True, True, True]


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_PAGES", "3 pages"), ("MAX_FILE_BYTES", "limit")]
)
def test_a_file_over_a_limit_is_refused_not_cut(plan, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(UnreadableFile, match=cause):
        read_file(plan)


def test_a_page_is_drawn_at_the_width_asked(plan):
    image = Image.open(io.BytesIO(render_page(plan, 4, width=300)))
    assert image.size == (300, 400)
    with pytest.raises(UnreadableFile, match="no page 5"):
        render_page(plan, 5, width=300)


def test_a_reading_survives_json_whole():
    box = model.Box(0.125, 0.25, 0.5, 0.75)
    word = model.Word("Oak", box, 1, 9.5, True, True, 255, 0.5, True, True, "B4")
    page = model.Page(1, [word, model.Word("4", box)], Method.OCR, ["a scan"], model.Form.SHEET)
    page.label, page.width, page.height, page.turn, page.skew = "Fields", 10.0, 20.0, 90, 0.5
    page.rules, page.pictures, page.hidden = [box], [box], [model.HiddenText("a", "white", box)]
    page.blocks = [model.Block(model.Role.TABLE_ROW, [0, 1], 0, 0, 0)]
    cells = [model.Cell("Oak", 1, box, [0], 0.5, 2), None]
    reading = model.Reading(
        "pdf",
        [page],
        [model.Table([1], [cells], 1, [model.Orphan(1, 1, "far")])],
        [model.Section("1", "Land", 1)],
        model.Boundary(1.5, "WGS 84", [[[(1.0, 2.0)]]]),
        ["a note"],
    )

    parts, stored = json.loads(json.dumps([codec.dump_parts(reading), codec.dump_page(page)]))

    assert codec.load_reading(parts, [codec.load_page(stored)]) == reading
    assert stored.keys() == {field.name for field in dataclasses.fields(page)}
    assert {"pages", *parts} == {field.name for field in dataclasses.fields(reading)}


def written(folder):
    return {path.name: json.loads(path.read_bytes()) for path in folder.iterdir()}


def test_the_command_reads_on_after_a_bad_file(plan, tmp_path, capsys):
    cut, table = tmp_path / "Cut.pdf", tmp_path / "Areas.csv"
    cut.write_bytes(plan.read_bytes()[:300])
    table.write_text("Field,Crop,Area\nOak,,4\n")

    with pytest.raises(CommandError) as stopped:
        call_command("read", cut, tmp_path / "Absent.pdf", plan, table, out=tmp_path / "out")

    results = written(tmp_path / "out")
    assert stopped.value.returncode == 1
    assert "truncated" in results["Cut.pdf.json"]["error"]
    assert "Absent.pdf: The file cannot be opened" in capsys.readouterr().err
    assert [page["method"] for page in results["Plan.pdf.json"]["pages"]] == ["text"] * 4
    assert results["Areas.csv.json"]["tables"][0]["rows"][1] == ["Oak", None, "4"]


def test_the_command_unpacks_zips_and_joins_shapefiles(tmp_path):
    parts = {f"Edge{suffix}": part for suffix, part in shapefile_parts(SQUARE).items()}
    for name, part in parts.items():
        (tmp_path / name).write_bytes(part)
    (tmp_path / "Farm.zip").write_bytes(zipped(parts | {"a/Note.txt": "Ours.", ".DS_Store": ""}))

    call_command("read", *sorted(tmp_path.iterdir()), out=tmp_path / "out")

    results = written(tmp_path / "out")
    assert results.keys() == {"Edge.shp.json", "Edge.shp (2).json", "Note.txt.json"}
    assert results["Edge.shp.json"] == results["Edge.shp (2).json"]
    assert results["Edge.shp.json"]["boundary"]["area_hectares"] == pytest.approx(100, abs=0.005)
