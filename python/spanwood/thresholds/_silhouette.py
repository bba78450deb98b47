"""The mean silhouette of many levels at once."""

from typing import NamedTuple

import numpy as np

from spanwood import _core
from spanwood._blocks import map_blocks
from spanwood._labels import number_by_appearance
from spanwood._types import Floats, Indices, Integers
from spanwood.thresholds._evidence import Evidence

EXACT_ROWS = 3000
_SAMPLE_ROWS = 2000
_MOST_PAIRS = 6000**2


class _Sample(NamedTuple):
    rows: Integers
    weights: Floats  # how many rows each stands for
    edges: Indices  # between places in `rows`, in merge order
    queries: Integers  # the places whose silhouettes are averaged
    shares: Floats  # in that average


def silhouettes(evidence: Evidence, n_clusters: Integers, n_jobs: int | None) -> Floats:
    """Of the cuts into these numbers of classes, the largest first; NaN where undefined."""
    n = evidence.tree.n_vertices
    scores = np.full(len(n_clusters), np.nan)
    defined = (n_clusters > 1) & (n_clusters < n)
    if not defined.any() or evidence.dissimilarities(np.arange(1)) is None:
        return scores
    sample = _everything(evidence) if n <= EXACT_ROWS else _draw(evidence, n_clusters[0], n_jobs)
    block = evidence.dissimilarities(sample.rows)
    assert block is not None

    def score(part: slice) -> Floats:
        queries, shares = sample.queries[part], sample.shares[part]
        return _core.silhouette_sums(
            block(queries), queries, shares, sample.weights, sample.edges, (1, None)
        )

    size, is_python = len(sample.rows), evidence.pair_cost == np.inf
    row_cost = size * (8 if is_python else int(8 + evidence.pair_cost / 4))
    parts = map_blocks(
        score, len(sample.queries), row_cost, "scoring levels", 1 if is_python else n_jobs, 64
    )
    scores[defined] = np.sum(parts, axis=0)[size - n_clusters[defined]]
    return scores


def _everything(evidence: Evidence) -> _Sample:
    n = evidence.tree.n_vertices
    rows = np.arange(n)
    edges = evidence.tree.edges.astype(np.uint32)
    return _Sample(rows, np.ones(n), edges, rows, np.full(n, 1 / n))


def _draw(evidence: Evidence, finest: int, n_jobs: int | None) -> _Sample:
    """Rows from every class of the finest level, so that no small class is missed."""
    tree, rng = evidence.tree, np.random.default_rng(0)
    n = tree.n_vertices
    labels = tree.cut(n_clusters=finest)
    shuffled = rng.permutation(evidence.canonical_rows(n_jobs))
    classes, label_of_class = number_by_appearance(labels[shuffled])
    # NumPy sorts 16-bit keys in linear time.
    grouped = shuffled[np.argsort(classes.astype(np.min_scalar_type(finest)), kind="stable")]
    sizes = np.bincount(classes)
    quotas = np.minimum(sizes, np.maximum(2, sizes * _SAMPLE_ROWS // n))
    heads, size = np.cumsum(quotas) - quotas, int(quotas.sum())
    places, head_of_place = np.arange(size), np.repeat(heads, quotas)
    rows = grouped[np.repeat(np.cumsum(sizes) - sizes, quotas) + places - head_of_place]
    weights = np.repeat(sizes / quotas, quotas)

    within = np.column_stack([head_of_place, places])[places != head_of_place]
    between = heads[np.argsort(label_of_class)][labels[tree.edges[n - finest :]]]
    edges = np.vstack([within, between]).astype(np.uint32)
    if size * size <= _MOST_PAIRS:
        return _Sample(rows, weights, edges, places, weights / n)
    count = _MOST_PAIRS // size
    queries = rng.choice(size, count, p=weights / n)
    return _Sample(rows, weights, edges, queries, np.full(count, 1 / count))
