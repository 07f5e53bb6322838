import gc
import json
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from documents.reading import codec, packed, reader
from documents.reading.export import as_json
from documents.reading.layout import lay_out
from documents.reading.model import Box, Page, Reading, Word
from documents.reading.tables import find_tables
from tests.documents.reading.formats import samples


@pytest.fixture(autouse=True)
def few_unpacked(monkeypatch):
    monkeypatch.setattr(packed, "MOST_UNPACKED", 2)
    monkeypatch.setattr(packed, "_unpacked", type(packed._unpacked)())


def page_of_figures(number, rows=20):
    """A table of three columns that ends well above the foot of its page."""
    words = []
    for row in range(rows):
        for column, text in enumerate([f"Field{row}", f"{number}.5", f"{row * number}.25"]):
            x, y = 100 + 200 * column, 100 + 15 * row
            box = Box(x / 1000, y / 1000, (x + 60) / 1000, (y + 12) / 1000)
            words.append(Word(text, box, row, 10.0))
    return Page(number, words)


def loaded(page):
    return codec.load_page(codec.dump_page(page))


def laid_out(pages):
    reading = Reading("pdf", list(pages))
    reading.tables = find_tables(reading.pages)
    lay_out(reading)
    return reading


def test_packed_words_read_like_the_list_that_they_were():
    page = page_of_figures(1)
    words = loaded(page).words
    assert isinstance(words, packed.Packed)
    assert (len(words), words[-1], words[2:5]) == (60, page.words[-1], page.words[2:5])
    assert page.words == words == pickle.loads(pickle.dumps(words))
    assert words != page.words[1:]
    with pytest.raises(IndexError):
        words[60]


def test_a_list_too_long_to_unpack_often_is_left_as_it_is(monkeypatch):
    monkeypatch.setattr(packed, "MOST_BYTES", 100)
    words = loaded(page_of_figures(1)).words
    assert isinstance(words, list)
    assert words == page_of_figures(1).words


def test_packing_changes_nothing_in_a_reading(monkeypatch):
    reading = laid_out(loaded(page_of_figures(number)) for number in range(1, 9))
    monkeypatch.setattr(packed, "MOST_BYTES", 0)
    assert len(reading.tables) == 8
    assert reading == laid_out(page_of_figures(number) for number in range(1, 9))


def test_a_packed_reading_survives_json_whole():
    reading = laid_out(loaded(page_of_figures(number)) for number in range(1, 4))
    dumped = [codec.dump_parts(reading), *map(codec.dump_page, reading.pages)]
    parts, *pages = json.loads(json.dumps(dumped))
    assert isinstance(reading.tables[0].rows, packed.Packed)
    assert codec.load_reading(parts, map(codec.load_page, pages)) == reading


def test_threads_that_push_out_each_others_pages_get_their_own_words():
    pages = [loaded(page_of_figures(number)) for number in range(1, 9)]

    def figures(page):
        return {other.words[1].text for _ in range(20) for other in (page, pages[0])}

    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(figures, pages))
    assert found == [{"1.5", f"{page.number}.5"} for page in pages]
    assert len(packed._unpacked) == 2


def test_a_reading_that_was_used_from_end_to_end_stays_small(monkeypatch):
    def bytes_held():
        tracemalloc.start()
        reading = laid_out(loaded(page_of_figures(number)) for number in range(1, 21))
        assert all(page.text and page.blocks[0] for page in reading.pages)
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return held

    small = bytes_held()
    monkeypatch.setattr(packed, "MOST_BYTES", 0)
    assert small < bytes_held() / 4


def test_a_long_sheet_reads_the_same_in_chunks(tmp_path, monkeypatch):
    text = "Field,Area m²,Yield¹\n" + "".join(f"Field {n},{n}.5,{n % 7}\n" for n in range(99))

    def stored_and_loaded():
        reading = samples.read(tmp_path, text)
        reading.pages[0].words = reader._with_marks_apart(reading.pages[0].words)
        lay_out(reading)
        parts, page = json.loads(
            json.dumps([codec.dump_parts(reading), codec.dump_page(*reading.pages)])
        )
        return codec.load_reading(parts, [codec.load_page(page)])

    whole = stored_and_loaded()
    monkeypatch.setattr(packed, "LONG_LIST_WORDS", 50)
    monkeypatch.setattr(packed, "CHUNK_WORDS", 16)
    chunked = stored_and_loaded()

    (page,), (table,) = chunked.pages, chunked.tables
    assert {type(each) for each in (page.words, page.blocks, table.rows)} == {packed.Chunked}
    assert as_json(chunked) == as_json(whole)
    assert (page.blocks, table.rows[-1]) == (whole.pages[0].blocks, whole.tables[0].rows[-1])
    assert [word.text for word in page.words[14:19]] == whole.pages[0].text.split()[14:19]
