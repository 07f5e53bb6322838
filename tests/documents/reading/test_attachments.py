"""Files inside a PDF."""

import io
import zipfile
import zlib

import pypdfium2 as pdfium
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString

from documents.reading import limits
from documents.reading.reader import read_file
from documents.reading.sources import files_in
from reviews.services.intake import store_files
from tests.documents.reading.printed.samples import pdf, prose


def holding(*files):
    saved = io.BytesIO()
    with pdfium.PdfDocument(pdf(prose)) as document:
        for name, content in files:
            document.new_attachment(name).set_data(content)
        document.save(saved)
    return saved.getvalue()


def clip(canvas, name, content=None):
    file = {"Type": PDFName("Filespec"), "F": PDFString(name)}
    if content:
        file["EF"] = PDFDictionary({"F": canvas._doc.Reference(PDFStream(content=content))})
    note = {"Subtype": PDFName("FileAttachment"), "Rect": PDFArray([9, 9, 29, 29])}
    canvas._addAnnotation(PDFDictionary(note | {"FS": PDFDictionary(file)}))


def found_in(folder, data):
    (folder / "Sent.pdf").write_bytes(data)
    return {file.name: file for file in files_in([folder / "Sent.pdf"], folder / "scratch")}


def test_attached_files_join_the_submission_at_any_depth(tmp_path, db):
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("Deed.txt", "A deed")
    data = holding(("Plan.pdf", holding(("Lease.txt", b"A lease"))), ("All.zip", zipped.getvalue()))
    found = found_in(tmp_path, data)
    inside = ["", "/All.zip/Deed.txt", "/Plan.pdf", "/Plan.pdf/Lease.txt"]
    assert sorted(found) == [f"Sent.pdf{name}" for name in inside]
    assert found["Sent.pdf/Plan.pdf/Lease.txt"].path.read_bytes() == b"A lease"
    stored = store_files([("Sent.pdf", tmp_path / "Sent.pdf")])
    assert sorted(each.name for each in stored if each.document) == sorted(found)
    assert read_file(tmp_path / "Sent.pdf").attachments == ["All.zip", "Plan.pdf"]


def test_clipped_files_get_names_of_their_own_and_one_that_is_only_named_is_refused(tmp_path):
    def draw(canvas):
        clip(canvas, "../../Notes.txt", "One")
        clip(canvas, "Notes.txt", "Two")
        clip(canvas, "Elsewhere.pdf")

    _, first, second, named = found_in(tmp_path, pdf(draw)).values()
    assert (first.name, second.name) == ("Sent.pdf/Notes.txt", "Sent.pdf/Notes (2).txt")
    assert (first.path.read_text(), second.path.read_text()) == ("One", "Two")
    assert "does not hold it" in named.refusal


def test_a_file_is_found_where_only_compressed_objects_name_it(tmp_path):
    objects = [
        b"<</Type/Catalog/Pages 2 0 R/Names<</EmbeddedFiles<</Names[(a) 4 0 R]>>>>>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>",
        b"<</Type/Filespec/F(Lease.txt)/EF<</F 5 0 R>>>>",
    ]
    index = b"1 0 2 100 3 200 4 300 "
    packed = zlib.compress(index + b"".join(each.ljust(100) for each in objects))
    data, table = b"%PDF-1.5\n", b"\0\0\0\0" + b"".join(bytes([2, 0, 6, n]) for n in range(4))
    for number, entries, content in [
        (5, b"", b"A lease"),
        (6, b"/Type/ObjStm/N 4/First %d/Filter/FlateDecode" % len(index), packed),
        (7, b"/Type/XRef/Size 8/W[1 2 1]/Root 1 0 R", None),
    ]:
        start = len(data)
        table += b"\1" + start.to_bytes(2) + b"\0"
        stream = (number, entries, len(content or table), content or table)
        data += b"%d 0 obj\n<<%s/Length %d>>stream\n%s\nendstream endobj\n" % stream
    assert b"EmbeddedFile" not in data
    found = found_in(tmp_path, data + b"startxref\n%d\n%%%%EOF" % start)
    assert found["Sent.pdf/Lease.txt"].path.read_bytes() == b"A lease"


def test_files_inside_files_end_at_a_depth(tmp_path):
    data = pdf(prose)
    for _ in range(limits.MAX_ZIP_DEPTH + 2):
        data = holding(("Inner.pdf", data))
    *_, last = found_in(tmp_path, data).values()
    assert "no deeper" in last.refusal
