"""Markdown, with its headings, emphasis, lists and tables."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from documents.reading.formats.flow import Grid, GridCell, Paragraph, Part, Run, Style, typeset
from documents.reading.model import HiddenText, Reading

_TABLE_RULE = re.compile(r"^[ |:]*-{3,}[ :]*\|[ |:-]*$", re.MULTILINE)
_MARKS = re.compile(r"^#{1,6} \S|\*\*\w[^*\n]*\*\*|^(={3,}|-{3,})$", re.MULTILINE)
_COMMENT = re.compile(r"<!--((?:(?!<!--).)*?)-->", re.DOTALL)
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")  # As emphasis, 5*3*2 would read 532.
_LINE_BREAK = re.compile(r"<br ?/?>")
_TASKS = {"[ ] ": "☐ ", "[x] ": "☒ ", "[X] ": "☒ "}


def has_table(text: str) -> bool:
    return bool(_TABLE_RULE.search(text))


def is_markdown(text: str) -> bool:
    return has_table(text) or bool(_MARKS.search(text))


def read(text: str) -> Reading:
    hidden = [HiddenText(comment.strip(), "a comment") for comment in _COMMENT.findall(text)]
    shown = _TIMES.sub(r"\\*", _LINE_BREAK.sub(" ", _COMMENT.sub("", text)))
    # Link definitions would vanish, and the parser drops what is nested beyond its limit.
    parser = MarkdownIt("js-default", {"maxNesting": 10_000}).disable(["code", "reference"])
    reading = typeset("markdown", _parts(SyntaxTreeNode(parser.parse(shown)), hidden))
    reading.pages[0].hidden = hidden
    return reading


def _parts(parent: SyntaxTreeNode, hidden: list[HiddenText]) -> Iterator[Part]:
    for node in parent.children:
        if node.type == "heading":
            yield Paragraph.heading(_runs(node, Style(), hidden), int(node.tag[1]))
        elif node.type in ("paragraph", "fence"):
            runs = list(_runs(node, Style(), hidden))
            if parent.type == "list_item" and node is parent.children[0]:
                runs = _marked(runs, parent)
            yield Paragraph(runs)
        elif node.type == "table":
            rows = [
                [GridCell([Paragraph(list(_runs(cell, Style(), hidden)))]) for cell in row.children]
                for group in node.children
                for row in group.children
            ]
            yield Grid(rows)
        else:
            yield from _parts(node, hidden)


def _marked(runs: list[Run], item: SyntaxTreeNode) -> list[Run]:
    if runs and (box := _TASKS.get(runs[0].text[:4])):
        return [Run(box + runs[0].text[4:], runs[0].style), *runs[1:]]
    return [Run(f"{item.info}{item.markup} " if item.info else "• "), *runs]


def _runs(node: SyntaxTreeNode, style: Style, hidden: list[HiddenText]) -> Iterator[Run]:
    if node.type == "s":
        struck = "".join(run.text for part in node.children for run in _runs(part, style, hidden))
        hidden.append(HiddenText(struck, "struck through"))
    elif node.type in ("softbreak", "hardbreak"):
        yield Run("\n")
    elif node.type in ("text", "code_inline", "fence"):
        yield Run(node.content, style)
    elif node.type != "image":
        bold, italic = style.bold or node.type == "strong", style.italic or node.type == "em"
        for child in node.children:
            yield from _runs(child, style._replace(bold=bold, italic=italic), hidden)
