"""Samples of clustered rows."""

import numpy as np

from spanwood._base import Integers


def covering_sample(
    labels: Integers, size: float, rng: np.random.Generator, most: float = 1.0
) -> Integers:
    """About `size` rows, and more of the small clusters; no row's chance is above `most`."""
    counts = np.bincount(labels + 1)
    floor = min(50, size / np.count_nonzero(counts) / 4)
    chances = np.maximum(size / len(labels), floor / np.maximum(counts, 1)).clip(max=most)
    return np.flatnonzero(rng.random(len(labels)) < chances[labels + 1])
