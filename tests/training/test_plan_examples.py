"""An example drawn from a whole plan carries the labels of the lines that it was given."""

import pytest

from reviews.pipeline.models.loading import load_models
from training.example import ABSENT, CONTRADICTED, PUT_OFF, SHOWN, UNLABELLED, VALUE
from training.plan_answers import PlanAnswers
from training.plan_values import PlanValues
from training.plans import instructions_in, read_folder

CHECKLIST = """
Q1 Safety | The operator must [inspect the vessels] and [train the staff].
a The vessels are inspected.
b The staff are trained.
Q2 Output | The capacity is at most 15 MW.
field capacity | number |
"""
PLAN = """
# Safety
Engineers come yearly. {1a+}
OR Nobody came. {1a-: An inspection was missed.}
OR A routine will follow. {1a~}
Operators hold tickets. {1b+}
# Output
The limit is 15 MW, and ours gives [[4 MW@capacity]].
OR The limit is 15 MW.
"""
DRAWS = 300


def read(folder, plan):
    (folder / "checklist.txt").write_text(CHECKLIST, encoding="utf-8")
    (folder / "plan.txt").write_text(plan, encoding="utf-8")
    return next(read_folder(folder))


def test_a_parts_verdict_follows_the_line_that_was_drawn(tmp_path):
    plan = read(tmp_path, PLAN)
    composer, seen = PlanAnswers([plan], load_models("", ""), 0), set()
    expected = {"Engineers": SHOWN, "Nobody": CONTRADICTED, "routine": PUT_OFF}
    for _ in range(DRAWS):
        example = composer.answer(plan, plan.requirements[0])
        asked = dict(zip(example.question, example.question_verdicts, strict=True))
        assert len(example.passage) == len(example.passage_verdicts)
        if "vessels" in asked:
            verdict = next((expected[w] for w in example.passage if w in expected), ABSENT)
            assert asked["vessels"] == verdict
            seen.add(verdict)
        if "missed." in asked:
            assert (asked["missed."] == SHOWN) == ("Nobody" in example.passage)
            assert example.verdict == UNLABELLED
    assert seen == {SHOWN, CONTRADICTED, PUT_OFF, ABSENT}


def test_a_forms_request_in_the_plans_language_shows_nothing(tmp_path):
    plan = read(tmp_path, PLAN)
    plan.language, requests = "cs", instructions_in("cs")
    composer = PlanAnswers([plan], load_models("", ""), 0)
    examples = (composer.answer(plan, plan.requirements[0]) for _ in range(DRAWS))
    unanswered = [each for each in examples if " ".join(each.passage).endswith(tuple(requests))]
    verdicts = {verdict for each in unanswered for verdict in each.question_verdicts}
    assert verdicts == {ABSENT, UNLABELLED}


def test_only_the_projects_own_figure_is_tagged(tmp_path):
    plan = read(tmp_path, PLAN)
    composer, requirement = PlanValues(load_models("", ""), 0), plan.requirements[1]
    examples = (composer.value(plan, requirement, requirement.fields[0]) for _ in range(DRAWS))
    tagged = {
        " ".join(word for word, tag in zip(each.passage, each.tags, strict=True) if tag == VALUE)
        for each in examples
    }
    assert tagged == {"4 MW.", ""}


@pytest.mark.parametrize(
    "line",
    [
        *("Words. {9a+}", "Words. {1c+}", "Words. {1a+} More.", "It is [[4@weight]]."),
        "Words. {1a-: An inspection was missed. 1b+}",
    ],
)
def test_a_faulty_label_names_its_file_and_line(tmp_path, line):
    with pytest.raises(ValueError, match=r"plan\.txt.*: (Words|It is)"):
        read(tmp_path, line)
