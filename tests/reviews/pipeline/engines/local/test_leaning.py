import numpy as np

from reviews.pipeline.engines.local.fitting import digest, examples
from reviews.pipeline.engines.local.leaning import WEIGHTS, leaning
from reviews.pipeline.engines.local.meaning import Meaning, Models
from tests.reviews.pipeline.values.drafting import Memo


def test_the_weights_were_fitted_to_the_examples_as_they_stand():
    with np.load(WEIGHTS) as kept:
        assert kept["examples"] == digest()


def test_no_example_is_given_twice():
    texts = [text for text, _ in examples()]

    assert len(texts) == len(set(texts))


def test_a_new_sentence_leans_as_its_neighbours_do(models):
    meaning = Meaning(models, Memo())

    assert leaning(meaning, "The orchard is surveyed each June by the agronomist.").sound > 0.5
    assert leaning(meaning, "The council fined us and we have not paid.").adverse > 0.5
    assert leaning(meaning, "We are hoping to get this written up soon.").empty > 0.5


def test_the_weights_are_not_used_with_another_model():
    class Other:
        def embed(self, text):
            return np.full(384, 384**-0.5)

    assert leaning(Meaning(Models("other", Other(), None, []), Memo()), "We were fined.") is None
