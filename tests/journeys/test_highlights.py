"""A highlight covers its words. The cited sentence is printed in red, and found in a screenshot."""

import shutil
from io import BytesIO

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from tests import factories

pytestmark = pytest.mark.journey

WIDTH, HEIGHT = 595, 842
CITED = "The farm will put 20% of every issuance into the buffer pool."


def plan(*, drawn_sideways=False):
    output = BytesIO()
    canvas = Canvas(output, pagesize=(HEIGHT, WIDTH) if drawn_sideways else (WIDTH, HEIGHT))
    if drawn_sideways:
        canvas.translate(HEIGHT, 0)
        canvas.rotate(90)
    lines = [line for line in factories.plan().decode().splitlines() if line]
    for number, line in enumerate(lines):
        canvas.setFont(*(("Helvetica-Bold", 14) if line[0] == "#" else ("Helvetica", 10)))
        canvas.setFillColorRGB(0.8 if line == CITED else 0, 0, 0)
        canvas.drawString(70, 720 - 30 * number, line.lstrip("# "))
    canvas.save()
    return output.getvalue()


def altered(content, change):
    output = BytesIO()
    with pypdfium2.PdfDocument(content) as pdf:
        change(pdf[0])
        pdf.save(output)
    return output.getvalue()


def scanned(turn=0):
    if not shutil.which("tesseract"):
        pytest.skip("the other OCR engine is too slow for a journey")
    output = BytesIO()
    with pypdfium2.PdfDocument(plan()) as pdf:
        image = pdf[0].render(scale=2.5).to_pil()
    image.rotate(turn, expand=True).save(output, "PDF", resolution=180, quality=95)
    return output.getvalue()


PAGES = {
    "plain": plan,
    "cropped": lambda: altered(plan(), lambda page: page.set_cropbox(50, 300, 580, 770)),
    "rotated": lambda: altered(plan(drawn_sideways=True), lambda page: page.set_rotation(90)),
    "shown sideways": lambda: altered(plan(), lambda page: page.set_rotation(270)),
    "scanned": scanned,
    "scanned sideways": lambda: scanned(turn=90),
}


@pytest.mark.parametrize("kind", PAGES)
def test_the_highlight_covers_the_cited_words_and_little_else(page, sign_in, reviewer, kind):
    review = factories.reviewed(reviewer, files={"plan.pdf": PAGES[kind]()})
    sign_in(page, reviewer).goto(f"{review.get_absolute_url()}?row=BUFFER")
    page.wait_for_load_state("networkidle")

    stage = page.locator("#stage")
    pixels = np.asarray(Image.open(BytesIO(stage.screenshot())).convert("RGB")).astype(int)
    ys, xs = np.nonzero(pixels[..., 0] - pixels[..., 1] > 100)
    frame, box = stage.bounding_box(), stage.locator(".marked").bounding_box()
    left, top = box["x"] - frame["x"], box["y"] - frame["y"]
    margins = [
        xs.min() - left,
        left + box["width"] - xs.max(),
        ys.min() - top,
        top + box["height"] - ys.max(),
    ]
    assert all(-1 <= margin <= 9 for margin in margins), margins
    assert box["width"] > box["height"], "the page stands upright"
