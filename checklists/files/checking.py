"""From what a file holds to a checklist, or to every problem with its place in the file."""

from collections.abc import Callable, Iterable
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from checklists.errors import ChecklistError
from checklists.files.screen_wording import restore_names
from checklists.spec.checklist import ChecklistSpec
from checklists.spec.inference import with_inferred_fields
from checklists.spec.problems import Problem, checklist_problems

Locator = Callable[[tuple[str | int, ...]], str]

MAX_PROBLEMS_SHOWN = 25  # More than this is one mistake, repeated down a column.


def checked(
    content: dict[str, Any], *, stem: str, locate: Locator, found: Iterable[Problem] = ()
) -> ChecklistSpec:
    """`found` holds problems that the file's reader has already met; `stem` is its name."""
    problems = list(found)
    restore_names(content)
    named = {"methodology_id": stem, "methodology_name": content.get("methodology_id", stem)}
    try:
        checklist = with_inferred_fields(ChecklistSpec.model_validate(named | content))
    except ValidationError as error:
        problems += [Problem(each["loc"], plain_message(each)) for each in error.errors()]
    else:
        problems += checklist_problems(checklist)
        if not problems:
            return checklist
    sentences = [f"{locate(problem.path)}: {problem.message}" for problem in problems]
    if (more := len(sentences) - MAX_PROBLEMS_SHOWN) > 0:
        sentences[MAX_PROBLEMS_SHOWN:] = [f"There are {more} more problems."]
    raise ChecklistError(*sentences)


def plain_message(error: ErrorDetails) -> str:
    given, context = error["input"], error.get("ctx", {})
    match error["type"]:
        case "missing" | "string_too_short" | "too_short":
            return "A value is needed here."
        case "extra_forbidden":
            return "The format has no such key. Check its spelling."
        case "enum" | "literal_error":
            return f"“{given}” is not one of {context['expected']}."
        case "union_tag_invalid":
            return f"“{context['tag']}” is not a kind of rule: {context['expected_tags']}."
        case "union_tag_not_found":
            return "A rule needs a kind."
        case "bool_parsing":
            return f"“{given}” is neither Yes nor No."
        case "float_parsing" | "int_parsing":
            return f"“{given}” is not a plain number, such as 1500 or 2.5."
        case "string_pattern_mismatch":
            return "Use small letters, digits and underscores, as in soil_depth."
    return f"{error['msg'].removeprefix('Value error, ').rstrip('.')}."
