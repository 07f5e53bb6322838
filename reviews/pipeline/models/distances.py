"""DeBERTa knows where a token stands only by its distance from each other token."""

import numpy as np
from numpy.typing import NDArray

BUCKETS = 256  # On each side. The first half are plain distances, and the rest grow.
FARTHEST = 511


def distance_rows(length: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The distance table's rows for the distances from `length` down, and from `-length` up.

    Each token is scored against all of these. Reading the scores in lines that are one shorter
    then brings every pair of tokens to its own distance, at far less cost than looking it up.
    """
    apart = length - np.arange(2 * length)
    near, size = BUCKETS // 2, np.maximum(np.abs(apart), 1)
    far = np.ceil(np.log(size / near) / np.log(FARTHEST / near) * (near - 1)) + near
    buckets = np.where(size <= near, apart, far * np.sign(apart)).astype(np.int64)
    return BUCKETS + buckets, BUCKETS - buckets
