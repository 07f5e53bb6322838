"""A judge for tests of the workflow. It is quick, needs no download, and is easily fooled.

The real judge is tested in tests/reviews/pipeline.
"""

from reviews.pipeline.models.interfaces import Judgement, Verdicts
from reviews.pipeline.models.loading import Models
from reviews.pipeline.models.spelling import LabelJudge, SpellingEmbedder, stems

SHOWN, CONTRADICTED, PUT_OFF, ABSENT = (
    Verdicts(*(0.94 if at == which else 0.02 for at in range(4))) for which in range(4)
)
SCRIPT = {"were cleared": CONTRADICTED, "To be provided": PUT_OFF, "TBD": PUT_OFF}


class StandInJudge:
    """A passage shows whatever it shares a word with, and admits nothing outside the script."""

    tag = LabelJudge().tag

    def judge(self, question):
        wanted = stems(" ".join([question.topic, *question.statements])) - stems("project")
        sentences = [
            next((verdicts for words, verdicts in SCRIPT.items() if words in sentence), None)
            or (SHOWN if wanted & stems(f"{question.heading} {sentence}") else ABSENT)
            for sentence in question.sentences
        ]
        # Only a requirement's own parts come with its topic.
        found = (each for each in (CONTRADICTED, PUT_OFF, SHOWN) if each in sentences)
        overall = next(found, ABSENT) if question.topic else ABSENT
        return Judgement(overall, [overall] * len(question.statements), sentences)


MODELS = Models("words+stand-in", SpellingEmbedder(), StandInJudge(), [])
