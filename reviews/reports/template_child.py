"""The far end of `templating`, where a template is opened and run. It must not import Django."""

import re
from collections.abc import Callable
from io import BytesIO
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docxtpl import DocxTemplate
from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, UndefinedError
from jinja2.sandbox import ImmutableSandboxedEnvironment, SecurityError
from markupsafe import Markup, escape

from documents.reading.model import UnreadableFile

_NOT_WORD = "It is not a Word document. Save it as .docx, without macros or a password."


def run(job: str, template: bytes, *arguments: Any) -> Any:
    """Every fault of the template becomes a sentence for an admin."""
    jobs: dict[str, Callable[..., Any]] = {"fill": _fill, "read": _text_of, "names": _names_used}
    try:
        docx.Document(BytesIO(template))
    except MemoryError:
        raise
    except Exception as error:  # python-docx passes on whatever its zip and XML readers raise.
        raise UnreadableFile(_NOT_WORD) from error
    try:
        return jobs[job](template, *arguments)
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


def _text_of(content: bytes) -> list[str | list[list[str]]]:
    """By XPath, since python-docx passes over what stands in content controls, as forms do."""
    body = docx.Document(BytesIO(content)).element.body
    blocks = [
        [
            [_paragraphs_in(cell) for cell in row.xpath(".//w:tc[count(ancestor::w:tbl) = 1]")]
            for row in block.xpath(".//w:tr[count(ancestor::w:tbl) = 1]")
        ]
        if block.tag == qn("w:tbl")
        else _paragraphs_in(block)
        for block in body.xpath("(.//w:p | .//w:tbl)[not(ancestor::w:tbl | ancestor::w:p)]")
    ]
    return [block for block in blocks if block]


def _paragraphs_in(element: BaseOxmlElement) -> str:
    paragraphs = element.xpath("descendant-or-self::w:p[not(ancestor::w:p)]")
    return "\n".join("".join(run.text for run in each.xpath(".//w:r")) for each in paragraphs)


def _names_used(template: bytes) -> set[str]:
    return DocxTemplate(BytesIO(template)).get_undeclared_template_variables(_environment())
