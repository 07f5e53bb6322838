"""Files inside a PDF."""

import io
import zipfile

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


def test_files_inside_files_end_at_a_depth(tmp_path):
    data = pdf(prose)
    for _ in range(limits.MAX_ZIP_DEPTH + 2):
        data = holding(("Inner.pdf", data))
    *_, last = found_in(tmp_path, data).values()
    assert "no deeper" in last.refusal
