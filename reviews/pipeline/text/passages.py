"""A document as sentences and table rows, each with the labels that stand around it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from documents.reading.model import EVIDENCE_ROLES, Block, Page, Reading, Role, Table
from reviews.pipeline.text.citations import column_headings, sentences

CELL_BREAK = " | "
_UNTICKED = re.compile(r"(?:[☐□❏❑◻\uf06f\uf0a8]|\[ \])[^☐□❏❑◻☒☑✓✔■\uf06f\uf0a8\uf0fd\uf0fe\[|]*")
_FIGURE = re.compile(r"\W*\d|\|$")  # Also the break between two cells.
# Under a column heading in a longer table stand many things' values, and not the project's one.
ROWS_OF_A_FORM = 1
COLUMNS_OF_A_FORM = 3  # A label, a value, and its unit or a remark.
COLUMNS_OF_DATA, OPENING_ROWS_OF_DATA = 8, 12  # A few such rows show what all are about.
CLOSING_ROWS = 5  # Where a long table has its totals.
# Words. A longer run is a list without stops, and the cost of reading it grows with its square.
LONGEST_SENTENCE = 150
CONTEXT_WORDS = 45  # On each side of a passage.
SHORT_REPLY = 6  # Words. One such as "No" means nothing without its question.
_QUESTION = re.compile(r"[^.?]+\?")


@dataclass(slots=True, eq=False)
class Passage:
    page: int
    words: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # Where each word begins in the text.
    text: str = ""  # Cells are parted by CELL_BREAK, and unticked options are blanked.
    role: Role = Role.ANSWER
    section: int | None = None
    heading: str = ""  # The title of its section.
    lead: str = ""  # What stands just before it, and may be its label.
    sequel: str = ""  # What follows it in its section.
    opens_at: int = 0  # Where a value must begin for `lead` to be its label.
    columns: list[tuple[int, str]] = field(default_factory=list)  # Each cell's start and heading.
    one_of_many: bool = False  # A row of a long table.
    table: int | None = None  # For a row: its table's index in the reading.
    question: str = ""  # The form's, where this is a short reply to it.

    @classmethod
    def of(cls, page: Page, words: Sequence[int]) -> "Passage":
        passage = cls(page.number)
        passage.add(page, words)
        return passage

    def add(self, page: Page, words: Sequence[int], joint: str = " ") -> None:
        parts, length = [self.text], len(self.text)
        for offset in words:
            gap = joint if length else ""
            self.words.append(offset)
            self.starts.append(length + len(gap))
            word = page.words[offset].stored or page.words[offset].text
            parts += [gap, word]
            length += len(gap) + len(word)
            joint = " "
        self.text = "".join(parts)

    @classmethod
    def joining(cls, passages: Sequence["Passage"]) -> "Passage":
        """Passages of one page as one, for a value that is worked out from them all."""
        joined = replace(passages[0], words=[], starts=[], text="")
        for passage in passages:
            joined.text += " " * bool(joined.text)
            joined.words += passage.words
            joined.starts += [len(joined.text) + start for start in passage.starts]
            joined.text += passage.text
        return joined

    @property
    def is_form_row(self) -> bool:
        """A label and its value, or the one row of values under a table's headings."""
        headed = any(heading for _, heading in self.columns) and not self.one_of_many
        return self.role is Role.TABLE_ROW and (len(self.columns) <= 2 or headed)

    @property
    def cell_starts(self) -> list[int]:
        return [start for start, _ in self.columns] or [0]

    def labelled_words(self) -> list[tuple[str, int]]:
        """Each word and where it begins. Its question and its columns' headings are at -1."""
        headings = dict(self.columns) if len(self.columns) > 2 or not self.one_of_many else {}
        words = [(word, -1) for word in self.question.split()]
        for word in re.finditer(r"\S+", self.text):
            if heading := headings.get(word.start()):
                words += [(label, -1) for label in f"{heading}:".split()]
            words.append((word[0], word.start()))
        return words

    @property
    def labelled_text(self) -> str:
        return " ".join(word for word, _ in self.labelled_words())

    @property
    def subject_text(self) -> str:
        """What is embedded. Rows of data that differ only in their figures cost one vector."""
        is_data = self.one_of_many and len(self.columns) > COLUMNS_OF_A_FORM
        return without_figures(self.labelled_text) if is_data else self.labelled_text

    def words_in(self, start: int, end: int) -> list[int]:
        first = max(bisect_right(self.starts, start) - 1, 0)
        return self.words[first : bisect_right(self.starts, end - 1)]

    def column_heading(self, position: int) -> str:
        return next((heading for start, heading in reversed(self.columns) if start <= position), "")

    def label_above(self, position: int) -> str:
        """The column heading over this place, or the label before a passage that it opens."""
        if not self.one_of_many and (heading := self.column_heading(position)):
            return heading
        return "" if re.search(r"\w", self.text[self.opens_at : position]) else self.lead


def without_figures(text: str) -> str:
    return " ".join(word for word in text.split() if not _FIGURE.match(word)) or text


def passages_of(reading: Reading, most_rows: int = 0) -> list[Passage]:
    """Everything that can be evidence, in order. Instructions and contents are left out.

    Of a table with more than `most_rows`, only the first and the last rows are given.
    """
    found: list[Passage] = []
    lead = question = ""
    for page in reading.pages:
        for block in page.blocks:
            if block.role in (Role.HEADING, Role.INSTRUCTION):
                lead = page.quote(block.words)
                asked = _QUESTION.findall(lead) if block.role is Role.INSTRUCTION else []
                question = asked[-1].strip() if asked else ""
            if block.role not in EVIDENCE_ROLES or is_deep_in_a_table(reading, block, most_rows):
                continue
            for passage in _split(reading, page, block):
                passage.role, passage.section, passage.lead = block.role, block.section, lead
                if block.section is not None:
                    passage.heading = reading.sections[block.section].title
                passage.text = _UNTICKED.sub(lambda match: " " * len(match[0]), passage.text)
                passage.question = question if len(passage.text.split()) <= SHORT_REPLY else ""
                if found and found[-1].section == passage.section:
                    found[-1].sequel = passage.text
                found.append(passage)
                lead, question = passage.text, ""
    return found


def context_of(passages: Sequence[Passage], index: int) -> range:
    """The passage with the sentence before it, or with the rows around it in a form."""
    own = passages[index]
    in_form = own.table is not None and len(own.columns) <= 2
    back, forward = (3, 2) if in_form else (1, 0)

    def reach(others: Sequence[Passage]) -> int:
        length = 0
        for count, other in enumerate(others):
            length += len(other.words)
            is_other_row = own.table is not None and not in_form and other.table == own.table
            if other.section != own.section or length > CONTEXT_WORDS or is_other_row:
                return count
        return len(others)

    start = index - reach(passages[max(0, index - back) : index][::-1])
    return range(start, index + 1 + reach(passages[index + 1 : index + 1 + forward]))


def is_deep_in_a_table(reading: Reading, block: Block, most_rows: int) -> bool:
    if not most_rows or block.table is None or block.row is None:
        return False
    rows = reading.tables[block.table].rows
    is_data = len(rows) > most_rows and len(rows[0]) >= COLUMNS_OF_DATA
    opening = OPENING_ROWS_OF_DATA if is_data else most_rows - CLOSING_ROWS
    return opening <= block.row < len(rows) - CLOSING_ROWS


def _split(reading: Reading, page: Page, block: Block) -> Iterator[Passage]:
    if block.table is None or block.row is None:
        for words in sentences(page, block):
            for first in range(0, len(words), LONGEST_SENTENCE):
                yield Passage.of(page, words[first : first + LONGEST_SENTENCE])
        return
    table = reading.tables[block.table]
    row, in_block = table.rows[block.row], set(block.words)
    headings = column_headings(reading, block) or _unmarked_headings(table, block.row)
    body_rows = len(table.rows) - max(table.header_rows, 1)
    passage = Passage(page.number, one_of_many=body_rows > ROWS_OF_A_FORM, table=block.table)
    for column, cell in enumerate(row):
        words = (
            [word for word in cell.words if word in in_block]
            if cell and cell.page == page.number
            else []
        )
        if words:
            passage.add(page, words, CELL_BREAK)
            heading = headings[column] if column < len(headings) else ""
            passage.columns.append((passage.starts[-len(words)], heading))
    passage.add(page, sorted(in_block - set(passage.words)), CELL_BREAK)
    if passage.words:
        yield passage


def _unmarked_headings(table: Table, row: int) -> list[str]:
    """A first row of words alone heads a wide table, though nothing in its print sets it apart."""
    first = [cell.text if cell else "" for cell in table.rows[0]]
    heads = row > 0 and not table.header_rows and len(first) > 2
    return first if heads and not re.search(r"\d", "".join(first)) else []
