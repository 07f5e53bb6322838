"""Fills a registry's Word template, in Jinja's sandbox, in a child with limits of time and memory.

The child imports this module, so it must not import Django.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import Any, TypeVar

import docx
from docx.table import Table
from docxtpl import DocxTemplate
from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, UndefinedError
from jinja2.sandbox import ImmutableSandboxedEnvironment, SecurityError
from markupsafe import Markup, escape

from documents.reading import limits
from documents.reading.isolation import Pool, ReaderStopped
from documents.reading.model import UnreadableFile

T = TypeVar("T")

SECONDS = 60  # A report of 200 requirements takes a few.
_children = Pool(1, memory_bytes=1024 * limits.MB)
_NOT_WORD = "It is not a Word document. Save it as .docx, without macros or a password."


class TemplateFault(Exception):
    """Its message tells an admin what is wrong with the file."""


@dataclass(frozen=True)
class Filled:
    content: bytes
    blocks: list[str | list[list[str]]]  # Its text: paragraphs, and tables as rows of cells.


def fill(template: bytes, fields: dict[str, Any]) -> bytes:
    return _in_child(_fill, template, fields)


def fill_and_read(template: bytes, fields: dict[str, Any]) -> Filled:
    return _in_child(_fill_and_read, template, fields)


def names_used(template: bytes) -> set[str]:
    """The placeholders that it asks for, apart from those of the items of a list."""
    return _in_child(_names_used, template)


def _in_child(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return _children.run(_explaining_faults, function, *arguments, seconds=SECONDS)
    except ReaderStopped as error:
        message = "Filling it takes too much time or memory. Look for a loop that is too long."
        raise TemplateFault(message) from error
    except UnreadableFile as error:
        raise TemplateFault(str(error)) from error


def _explaining_faults(function: Callable[..., T], template: bytes, *arguments: Any) -> T:
    try:
        docx.Document(BytesIO(template))
    except MemoryError:
        raise
    except Exception as error:  # python-docx passes on whatever its zip and XML readers raise.
        raise UnreadableFile(_NOT_WORD) from error
    try:
        return function(template, *arguments)
    except SecurityError as error:
        raise UnreadableFile(f"A placeholder does what is not allowed: {error}.") from error
    except UndefinedError as error:
        name = re.findall(r"'(\w+)'", str(error))[-1:]
        raise UnreadableFile(f"There is no placeholder called “{''.join(name)}”.") from error
    except TemplateSyntaxError as error:
        near = [text for text in getattr(error, "docx_context", []) if "{" in text]
        where = f" Look near: {' '.join(near)[:200]}" if near else ""
        raise UnreadableFile(f"A placeholder is mistyped ({error.message}).{where}") from error
    except (TemplateError, ArithmeticError, SyntaxError, TypeError, ValueError) as error:
        raise UnreadableFile(f"It cannot be filled: {error}.") from error


def _environment() -> ImmutableSandboxedEnvironment:
    return ImmutableSandboxedEnvironment(
        undefined=StrictUndefined, autoescape=True, finalize=_as_text
    )


def _as_text(value: Any) -> Markup:
    """docxtpl goes over its own output again, so what people wrote must hold no brace."""
    return Markup(str(escape(value)).replace("{", "&#123;").replace("}", "&#125;"))


def _fill(template: bytes, fields: dict[str, Any]) -> bytes:
    document, content = DocxTemplate(BytesIO(template)), BytesIO()
    document.render(fields, _environment(), autoescape=True)
    document.save(content)
    return content.getvalue()


def _fill_and_read(template: bytes, fields: dict[str, Any]) -> Filled:
    content = _fill(template, fields)
    blocks = [
        # A merged cell is listed once for each column that it covers.
        [list({cell._tc: cell.text for cell in row.cells}.values()) for row in block.rows]
        if isinstance(block, Table)
        else block.text
        for block in docx.Document(BytesIO(content)).iter_inner_content()
    ]
    return Filled(content, [block for block in blocks if block])


def _names_used(template: bytes) -> set[str]:
    return DocxTemplate(BytesIO(template)).get_undeclared_template_variables(_environment())
