"""Single linkage, from a table to labels."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from scipy.cluster import hierarchy
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

import spanwood as sw
from bench import inputs
from bench.case import Case

K = 20


def ours(X, threads, k=K):
    return sw.SingleLinkage(k, n_jobs=threads).fit_predict(X)


def with_scipy(X, threads):
    return hierarchy.fcluster(hierarchy.single(X), K, "maxclust")


def with_fastcluster(X, threads):
    import fastcluster

    return hierarchy.fcluster(fastcluster.linkage_vector(X), K, "maxclust")


def with_scikit_learn(X, threads):
    return AgglomerativeClustering(K, linkage="single").fit_predict(X)


def with_genieclust(X, threads):
    import genieclust

    return genieclust.Genie(K, gini_threshold=1).fit_predict(X)


def same_partition(a, b):
    return adjusted_rand_score(a, b) == 1


def cases(data: Path | None) -> Iterator[Case]:
    for n, d in (100, 3), (5000, 3), (5000, 50), (100_000, 3), (1_000_000, 3):
        peers = {"genieclust": with_genieclust}
        if n <= 5000:
            peers |= {
                "SciPy": with_scipy,
                "fastcluster": with_fastcluster,
                "scikit-learn": with_scikit_learn,
            }
        title, make = f"SingleLinkage, {n:,} x {d}", partial(inputs.blobs, n, d)
        yield Case(title, make, ours, peers, same_partition, 2 if n > 100 else 1, large=n > 1e5)
        yield Case(f"{title}, choosing the level", make, partial(ours, k=None))
