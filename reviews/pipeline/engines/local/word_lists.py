"""The lists of words that an admin may give a requirement. They can only raise a doubt."""

import re
from collections.abc import Sequence

from checklists.languages import any_of, fold
from checklists.spec.requirement_parts import language_of_requirement
from reviews.pipeline.engines.local.questions import Questions
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.values.declarations import declared


def doubt(
    questions: Questions, answer: Sequence[Passage], language: str
) -> tuple[Passage, str] | None:
    """The words that should go to a person, and why. The lists hold in their own language."""
    criteria = questions.criteria
    own_language = language_of_requirement(questions.requirement.requirement_text)
    if not answer or language not in ("", own_language):
        return None
    for passage in answer:
        alerts = re.findall(rf"\b{any_of(criteria.alerts)}\w*", fold(passage.text))
        if word := declared(passage.text, alerts, own_language):
            return passage, f"The answer has the word “{word}”, which the checklist flags."
    text = fold(" ".join(passage.text for passage in answer))
    if criteria.mentions and not re.search(rf"\b{any_of(criteria.mentions)}", text):
        return answer[0], "The answer has none of the words that the checklist looks for."
    return None
