"""The learned projections fit one embedder, and leave any other as it is."""

import numpy as np

from reviews.pipeline.models.loading import load_models
from reviews.pipeline.models.relevance import UNCHANGED, projected, projections_for


def test_another_embedder_is_ranked_by_its_own_closeness():
    assert projections_for("0123456789ab") == UNCHANGED
    models, texts = load_models("", ""), ["Fence height", "Water meters"]
    assert (models.relevance(texts, ["fence"]) == models.closeness(texts, ["fence"])).all()


def test_a_projected_vector_still_has_length_one():
    moved = projected(np.eye(2, dtype=np.float32), np.array([[2, 4], [0, 0]], dtype=np.float32))
    assert np.allclose(moved, [[0.6, 0.8], [0, 1]])
