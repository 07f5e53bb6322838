from xml.etree.ElementTree import fromstring

from reviews.templatetags.viewer import page_options, word_boxes
from reviews.views.layouts import Rectangle

MARKUP = "\"'><b>R&D</b>"


def test_a_word_stays_text():
    box = fromstring(word_boxes([(MARKUP, Rectangle(1200.5, 2, 3, 4))]))
    assert (box.get("data-text"), box.get("x"), box.get("data-words")) == (MARKUP, "1200.5", "0")


def test_a_sheet_goes_by_its_name_and_a_page_by_its_number():
    options = page_options([(1, MARKUP), (2, "")], 2).replace("selected", 'selected=""')
    assert [(each.text, "selected" in each.attrib) for each in fromstring(f"<a>{options}</a>")] == [
        (MARKUP, False),
        ("2 of 2", True),
    ]
