"""Markdown, with its headings, emphasis, lists and tables."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from documents.reading.formats import counting
from documents.reading.formats.flow import Grid, GridCell, Paragraph, Part, typeset
from documents.reading.formats.runs import Run, Style
from documents.reading.model import STRUCK, HiddenText, Reading
from documents.reading.raised import as_raised

_TABLE_RULE = re.compile(r"^[ |:]*-{3,}[ :]*\|[ |:-]*$", re.MULTILINE)
_MARKS = re.compile(
    r"^#{1,6} \S|\*\*\w[^*\n]*\*\*|^(={3,}|-{3,})$|~~\w[^~\n]*~~|</(s|del|strike|sup)>",
    re.MULTILINE,
)
_COMMENT = re.compile(r"<!--((?:(?!<!--).)*?)-->", re.DOTALL)
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")  # As emphasis, 5*3*2 would read 532.
_LINE_BREAK = re.compile(r"<br ?/?>")
_RAISED = re.compile(
    r"\[\^(\w{1,3})\]|\^(\w{1,3})\^"
)  # A footnote's mark, and Pandoc's superscript.
_TAG = re.compile(r"<(/?(?:s|del|strike|sup|sub))>")
_MARKED: dict[str, dict[str, Any]] = {
    "strong": {"bold": True},
    "em": {"italic": True},
    "sup": {"shift": 1},
    "sub": {"shift": -1},
    **{tag: {"unseen": STRUCK} for tag in ("s", "del", "strike")},
}
_TASKS = {"[ ] ": "☐ ", "[x] ": "☒ ", "[X] ": "☒ "}


def has_table(text: str) -> bool:
    return bool(_TABLE_RULE.search(text))


def is_markdown(text: str) -> bool:
    return has_table(text) or bool(_MARKS.search(text))


def read(text: str) -> Reading:
    counting.refuse_long_text(text)
    comments = [HiddenText(comment.strip(), "a comment") for comment in _COMMENT.findall(text)]
    shown = _TIMES.sub(r"\\*", _LINE_BREAK.sub(" ", _COMMENT.sub("", text)))
    shown = _RAISED.sub(lambda found: as_raised(found[found.lastindex or 0]), shown)
    # Link definitions would vanish, and the parser drops what is nested beyond its limit.
    parser = MarkdownIt("js-default", {"maxNesting": 10_000}).disable(["code", "reference"])
    reading = typeset("markdown", _parts(SyntaxTreeNode(parser.parse(shown))))
    reading.pages[0].hidden += comments
    return reading


def _parts(parent: SyntaxTreeNode) -> Iterator[Part]:
    for node in parent.children:
        if node.type == "heading":
            yield Paragraph.heading(_text_of(node), int(node.tag[1]))
        elif node.type in ("paragraph", "fence"):
            runs = _text_of(node)
            if parent.type == "list_item" and node is parent.children[0]:
                runs = _marked(runs, parent)
            yield Paragraph(runs)
        elif node.type == "table":
            rows = [
                [GridCell([Paragraph(_text_of(cell))]) for cell in row.children]
                for group in node.children
                for row in group.children
            ]
            yield Grid(rows)
        else:
            yield from _parts(node)


def _marked(runs: list[Run], item: SyntaxTreeNode) -> list[Run]:
    if runs and (box := _TASKS.get(runs[0].text[:4])):
        return [Run(box + runs[0].text[4:], runs[0].style), *runs[1:]]
    return [Run(f"{item.info}{item.markup} " if item.info else "• "), *runs]


def _runs(node: SyntaxTreeNode, style: Style) -> Iterator[Run]:
    if node.type in ("softbreak", "hardbreak"):
        yield Run("\n", style)
    elif node.type in ("text", "code_inline", "fence"):
        yield Run(node.content, style)
    elif node.type != "image":
        style = style._replace(**_MARKED.get(node.type, {}))
        for child in node.children:
            yield from _runs(child, style)


def _with_tags_applied(runs: Iterable[Run]) -> Iterator[Run]:
    """Only these tags are taken for HTML. Any other, such as <name>, is the author's text."""
    opened: dict[str, Any] = {}
    for text, style in runs:
        for place, piece in enumerate(_TAG.split(text)):
            if place % 2 == 0:
                yield Run(piece, style._replace(**opened))
            elif piece.startswith("/"):
                opened = {key: opened[key] for key in opened.keys() - _MARKED[piece[1:]].keys()}
            else:
                opened |= _MARKED[piece]


def _text_of(node: SyntaxTreeNode) -> list[Run]:
    return [run for run in _with_tags_applied(_runs(node, Style())) if run.text]
