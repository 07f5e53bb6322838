"""Models that say what a test tells them to, so that no test of logic rests on trained weights."""

import re
from dataclasses import dataclass, field

import numpy as np

from reviews.pipeline.models.interfaces import Judgement, Tag
from reviews.pipeline.models.loading import Models
from reviews.pipeline.models.spelling import SpellingEmbedder
from tests.stand_in import ABSENT, CONTRADICTED, PUT_OFF, SHOWN

# [[A value]], {{one with a reservation}}, ((an unlikely one)), [[one of a field@its title]].
_MARK = re.compile(r"(\[\[|\{\{|\(\()(.+?)(?:@([\w ]+))?(?:\]\]|\}\}|\)\))")
_TAGS = {"[[": Tag(0.9, 0), "{{": Tag(0.9, 1), "((": Tag(0.2, 0)}


def unmarked(text):
    return _MARK.sub(r"\2", text)


@dataclass
class ScriptedJudge:
    """Each verdict is a dict from words of a statement to the words of a sentence that earn it."""

    marked_text: str
    shows: dict = field(default_factory=dict)
    contradicts: dict = field(default_factory=dict)
    puts_off: dict = field(default_factory=dict)

    def judge(self, question):
        asked, sentences = question.statements, question.sentences
        return Judgement(
            self._verdicts(asked, sentences),
            [self._verdicts([statement], sentences) for statement in asked],
            [self._verdicts(asked, [sentence]) for sentence in sentences],
        )

    def tag(self, question):
        return [list(self._tags(question.name, sentence)) for sentence in question.sentences]

    def _verdicts(self, statements, sentences):
        asked, text = " ".join(statements), " ".join(sentences)
        scripts = (self.contradicts, CONTRADICTED), (self.puts_off, PUT_OFF), (self.shows, SHOWN)
        for script, verdicts in scripts:
            if any(about in asked and words in text for about, words in script.items()):
                return verdicts
        return ABSENT

    def _tags(self, title, sentence):
        spans = [
            (*found.span(), _TAGS[mark])
            for mark, words, only in _MARK.findall(self.marked_text)
            for found in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", sentence)
            if only in title
        ]
        for word in re.finditer(r"\S+", sentence):
            own = (tag for start, end, tag in spans if start < word.end() and word.start() < end)
            yield next(own, Tag(0, 0))


class SharedWords:
    """Texts are close by the words that they share, and never further apart than the floor."""

    def __init__(self, floor):
        self._floor = floor

    def embed(self, texts):
        own = SpellingEmbedder().embed(texts) * np.sqrt(1 - self._floor)
        return np.insert(own, 0, np.sqrt(self._floor), axis=1).astype(np.float32)


ALL_NEAR, ONLY_SHARED_WORDS = SharedWords(0.4), SharedWords(0)


def scripted(marked_text, embedder=ALL_NEAR, **verdicts):
    return Models("scripted", embedder, ScriptedJudge(marked_text, **verdicts), [])
