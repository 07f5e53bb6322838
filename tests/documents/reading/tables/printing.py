"""Pages set by hand for the table tests. Positions are in points."""

from documents.reading.model import Box, Page, Word

WIDTH, HEIGHT = 600, 800
SIZE, LETTER, SPACE, PITCH = 10, 5, 2.5, 14


class Sheet:
    def __init__(self, number=1, *, ocr=False):
        self.page = Page(number, width=WIDTH, height=HEIGHT)
        self.ocr = ocr

    def write(self, text, x, y, *, bold=False):
        for piece in text.split():
            end = x + LETTER * len(piece)
            box = Box(x / WIDTH, y / HEIGHT, end / WIDTH, (y + SIZE) / HEIGHT)
            self.page.words.append(Word(piece, box, int(y), SIZE, bold, ocr=self.ocr))
            x = end + SPACE
        return self

    def lines(self, lines, x, y):
        for index, line in enumerate(lines):
            self.write(line, x, y + index * PITCH)
        return self

    def rule(self, x0, y0, x1, y1):
        self.page.rules.append(Box(x0 / WIDTH, y0 / HEIGHT, x1 / WIDTH, y1 / HEIGHT))
        return self

    def table(self, rows, edges, y, *, header=0, ruled=False):
        """`edges` are the columns' left edges and the last one's right. A newline wraps a cell."""
        top = y
        for index, row in enumerate(rows):
            if ruled:
                self.rule(edges[0], y, edges[-1], y)
            cells = [(cell or "").split("\n") for cell in row]
            for x, cell in zip(edges, cells, strict=False):
                for offset, line in enumerate(cell):
                    self.write(line, x + 4, y + 3 + offset * 11, bold=index < header)
            y += 5 + 11 * max(map(len, cells))
        if ruled:
            self.rule(edges[0], y, edges[-1], y)
            for x in edges:
                self.rule(x, top, x, y)
        return self


def texts(table):
    return [[cell and cell.text for cell in row] for row in table.rows]


def unwrapped(rows):
    return [[cell and cell.replace("\n", " ") for cell in row] for row in rows]
