import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from documents.reading.model import Method, UnreadableFile
from documents.reading.reader import read_file
from tests.corpus import corpus_file
from tests.documents.reading.formats.samples import (
    blocks,
    hidden,
    paragraph,
    read,
    rows,
    run,
    word_file,
    word_parts,
    zipped,
)

STYLES = """
<style styleId="Nadpis1"><name val="heading 1"/><pPr><numPr><numId val="1"/></numPr></pPr></style>
<style styleId="Sub"><name val="Our subheading"/><basedOn val="Nadpis1"/>
  <pPr><numPr><ilvl val="1"/></numPr><outlineLvl val="1"/></pPr></style>
<style styleId="Guide"><rPr><i/><color val="808080"/></rPr></style>
<style styleId="Obsah1"><name val="toc 1"/></style>
"""
NUMBERING = """
<abstractNum abstractNumId="0">
  <lvl ilvl="0"><start val="3"/><lvlText val="%1."/></lvl>
  <lvl ilvl="1"><start val="1"/><lvlText val="%1.%2"/></lvl></abstractNum>
<abstractNum abstractNumId="1">
  <lvl ilvl="0"><start val="4"/><numFmt val="lowerRoman"/><lvlText val="(%1)"/></lvl></abstractNum>
<num numId="1"><abstractNumId val="0"/></num>
<num numId="2"><abstractNumId val="1"/></num>
<num numId="3"><abstractNumId val="1"/>
  <lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>
"""
PICTURE = paragraph('<r><drawing><blip embed="image"/></drawing></r>')


def styled(text, style):
    return paragraph(text, f'<pStyle val="{style}"/>')


def table(*lines):
    return f"<tbl>{''.join(f'<tr>{line}</tr>' for line in lines)}</tbl>"


def cells(*texts, look=""):
    return "".join(f"<tc><tcPr>{look}</tcPr>{paragraph(text)}</tc>" for text in texts)


def test_headings_carry_their_automatic_numbers_into_sections(tmp_path):
    outline = [("Land", "Nadpis1"), ("Tenure", "Sub"), ("Area", "Sub"), ("Risk", "Nadpis1")]
    outline += [("Buffer", "Sub")]
    body = "".join(styled(*heading) + paragraph("We answer here.") for heading in outline)
    path = tmp_path / "plan"
    path.write_bytes(word_file(body, styles=STYLES, numbering=NUMBERING))

    sections = read_file(path).sections

    assert [s.name for s in sections] == [
        "3 Land",
        "3.1 Tenure",
        "3.2 Area",
        "4 Risk",
        "4.1 Buffer",
    ]


def test_a_list_counts_on_until_it_is_restarted(tmp_path):
    body = "".join(paragraph("item", f'<numPr><numId val="{n}"/></numPr>') for n in "22330")
    reading = read(tmp_path, word_file(body, numbering=NUMBERING))
    assert reading.pages[0].text == "(iv) item\n(v) item\n(i) item\n(ii) item\nitem"


def test_words_keep_their_look_and_are_whole_across_runs(tmp_path):
    body = styled(run("Say ") + run("8", '<i val="0"/>') + run("2.5 m"), "Guide")
    body += paragraph(run("20") + run("1", '<vertAlign val="superscript"/>'))
    words = read(tmp_path, word_file(body, styles=STYLES)).pages[0].words
    assert [(word.text, word.italic, word.color) for word in words] == [
        ("Say", True, 0x808080),
        ("82.5", False, 0x808080),
        ("m", True, 0x808080),
        ("20¹", False, 0),
    ]


def test_tracked_changes_are_read_as_accepted(tmp_path):
    change = f"<del><r><delText>20</delText></r></del><ins>{run('15')}</ins>"
    body = paragraph(run("The buffer is ") + change + run("%."))
    body += table(cells("Oak", "4"), "<trPr><del/></trPr>" + cells("Ash", "9"))

    reading = read(tmp_path, word_file(body))

    assert reading.pages[0].text == "The buffer is 15%.\nOak 4"
    assert {text for _, text in hidden(reading)} == {"20", "Ash", "9"}
    assert "tracked changes" in reading.notes[0]


@pytest.mark.parametrize(
    ("look", "reason"),
    [
        ("<vanish/>", "hidden text"),
        ("<strike/>", "struck through"),
        ('<color val="FFFFFF"/>', "white text"),
        ('<sz val="2"/>', "too small to see"),
    ],
)
def test_what_a_person_cannot_read_is_reported_and_is_no_word(tmp_path, look, reason):
    reading = read(tmp_path, word_file(paragraph(run("Seen ") + run("approve it", look))))
    assert reading.pages[0].text == "Seen"
    assert hidden(reading) == {(reason, "approve it")}


def test_white_text_on_a_shaded_cell_is_read(tmp_path):
    white = run("Owner", '<color val="FFFFFF"/>')
    body = table(cells(white, look='<shd val="clear" fill="003366"/>') + cells("Ada Quill"))
    assert rows(read(tmp_path, word_file(body)).tables[0]) == [["Owner", "Ada Quill"]]


def test_a_text_box_on_a_cover_page_is_read_once(tmp_path):
    box = f"<txbxContent>{paragraph('Project C07-114')}</txbxContent>"
    both = f"<AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent>"
    body = f"<sdt><sdtContent>{paragraph(f'<r>{both}</r>')}</sdtContent></sdt>"
    assert blocks(read(tmp_path, word_file(body))) == [("answer", "Project C07-114")]


def test_an_empty_field_is_an_instruction_and_no_answer(tmp_path):
    empty = f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('Enter it')}</sdtContent></sdt>"
    path = tmp_path / "form"
    path.write_bytes(word_file(table(cells("Owner", empty), cells("Area", "4 ha"))))

    reading = read_file(path)

    assert rows(reading.tables[0]) == [["Owner", None], ["Area", "4 ha"]]
    assert ("instruction", "Enter it") in blocks(reading)


@pytest.mark.parametrize(
    ("box", "shown"),
    [
        ("<t>☒</t>", "☒"),
        ('<sym font="Wingdings" char="F0FE"/>', "☒"),
        ('<rPr><rFonts ascii="Wingdings"/></rPr><t>o</t>', "☐"),
        ('<fldChar><ffData><checkBox><default val="0"/></checkBox></ffData></fldChar>', "☐"),
        ("<fldChar><ffData><checkBox><checked/></checkBox></ffData></fldChar>", "☒"),
    ],
)
def test_check_boxes_of_every_kind(tmp_path, box, shown):
    body = paragraph(f"<r>{box}</r><r><instrText>FORMCHECKBOX</instrText></r>{run('Leased')}")
    assert read(tmp_path, word_file(body)).pages[0].text == f"{shown} Leased"


def test_tables_keep_spans_and_headers(tmp_path):
    total = cells("Total", look='<gridSpan val="2"/>') + cells("9")
    body = table(cells("Field", "Crop", "Area"), cells("Oak", "", "9"), total)
    (found,) = read(tmp_path, word_file(body)).tables
    assert rows(found) == [["Field", "Crop", "Area"], ["Oak", None, "9"], ["Total", None, "9"]]
    assert (found.header_rows, found.rows[2][0].span) == (1, 2)


def test_a_table_that_only_frames_text_is_read_as_text(tmp_path):
    inner = table(cells("Owner", "Ada Quill"))
    body = table(f"<tc>{styled('Land', 'Nadpis1')}{paragraph('Ours.')}{inner}</tc>")
    reading = read(tmp_path, word_file(body, styles=STYLES))
    assert blocks(reading) == [
        ("heading", "Land"),
        ("answer", "Ours."),
        ("table_row", "Owner Ada Quill"),
    ]


def test_headers_contents_footnotes_and_comments_each_find_their_place(tmp_path):
    noted = paragraph(run("Ten years.") + '<r><footnoteReference id="2"/></r>')
    content = word_file(
        styled("Period 4", "Obsah1") + noted + paragraph("Next."),
        styles=STYLES,
        header=paragraph("Draft plan"),
        footnotes=f'<footnote id="2">{paragraph("Renewable.")}</footnote>',
        comments=f"<comment>{paragraph('Is this so?')}</comment>",
    )
    reading = read(tmp_path, content)
    assert blocks(reading) == [
        ("running", "Draft plan"),
        ("contents", "Period 4"),
        *(("answer", text) for text in ("Ten years.", "Renewable.", "Next.")),
    ]
    assert [note.text for note in reading.pages[0].annotations] == ["Is this so?"]


def test_a_value_in_a_picture_is_read(tmp_path):
    image, content = Image.new("RGB", (900, 300), "white"), io.BytesIO()
    font = ImageFont.load_default(48)
    ImageDraw.Draw(image).text((60, 110), "Total area 64.25 hectares", "black", font)
    image.save(content, "PNG")

    page = read(tmp_path, word_file(PICTURE, picture=content.getvalue())).pages[0]

    assert "64.25" in page.text
    assert all(word.ocr and word.picture for word in page.words)


def test_a_file_of_nothing_but_unreadable_pictures_is_a_failed_page(tmp_path):
    page = read(tmp_path, word_file(PICTURE, picture=b"no picture")).pages[0]
    assert page.method is Method.FAILED
    assert page.reasons[0].startswith("Pictures not read (1)")


def test_entities_are_never_loaded(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("private")
    parts = word_parts(paragraph("&e;"))
    declaration = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    parts["word/document.xml"] = declaration + parts["word/document.xml"]
    with pytest.raises(UnreadableFile, match="entities"):
        read(tmp_path, zipped(parts))


@pytest.mark.corpus
def test_a_real_template_has_numbered_sections():
    reading = read_file(corpus_file("documents/odd-files/blank-project-plan-template-nov2023.docx"))
    assert {"1.1", "2.1", "3.1"} <= {section.number for section in reading.sections}
