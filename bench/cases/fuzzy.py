"""Fuzzy similarity matrices, their closure, and fuzzy clustering."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import spanwood as sw
from bench import inputs
from bench.blocked import all_pairs, close
from bench.case import Case
from spanwood.reference import fuzzy as reference

SCIPY_NAMES = {
    "euclidean": "euclidean",
    "manhattan": "cityblock",
    "chebyshev": "chebyshev",
    "exp_manhattan": "cityblock",
    "reciprocal": "cityblock",
    "cosine": "cosine",
    "correlation": "correlation",
    "mean_min": "braycurtis",
}


def with_scipy(X, threads, similarity):
    metric = SCIPY_NAMES[similarity]
    d = pdist(X, metric)
    if similarity == "exp_manhattan":
        r = np.exp(-d)
    elif similarity == "reciprocal":
        r = d.min() / d
    elif similarity in ("euclidean", "manhattan", "chebyshev"):
        r = 1 - d / pdist([X.min(0), X.max(0)], metric)
    else:
        r = 1 - d / (2 if d.max() > 1 else 1)
    matrix = squareform(r)
    np.fill_diagonal(matrix, 1)
    return matrix


def with_numpy(X, threads, similarity):
    if similarity == "exponential":
        return all_pairs(X / X.std(0), lambda x, y: np.exp(-0.75 * (x - y) ** 2).mean(2))
    if similarity == "max_min":
        return all_pairs(X, lambda x, y: np.minimum(x, y).sum(2) / np.maximum(x, y).sum(2))
    if similarity == "geometric_min":
        return all_pairs(X, lambda x, y: np.minimum(x, y).sum(2) / np.sqrt(x * y).sum(2))
    if similarity == "abs_correlation":
        X = np.abs(X - X.mean(1, keepdims=True))
        X /= np.linalg.norm(X, axis=1, keepdims=True)
    matrix = X @ X.T.copy()  # the copy selects the general product, which is the faster here
    if similarity == "dot":
        np.fill_diagonal(matrix, 0)
        matrix /= matrix.max()
    np.fill_diagonal(matrix, 1)
    return matrix


def our_matrix(X, threads, similarity):
    return sw.fuzzy.similarity_matrix(X, similarity, None, n_jobs=threads)


def similarities(n):
    return sw.fuzzy.similarity_matrix(inputs.uniform(n, 5))


def numpy_squaring(R, threads):
    while not np.array_equal(squared := np.array([np.minimum(r[:, None], R).max(0) for r in R]), R):
        R = squared
    return R


def scipy_closure(R, threads):
    return 1 - squareform(hierarchy.cophenet(hierarchy.single(squareform(1 - R, checks=False))))


def our_closure(R, threads):
    return sw.fuzzy.transitive_closure(R, n_jobs=threads)


def fit(X, threads, **options):
    return sw.FuzzyClustering(n_jobs=threads, **options).fit(X)


def scipy_default(X, threads):
    from sklearn.metrics import silhouette_score

    d = pdist((X - X.min(0)) / np.ptp(X, axis=0))
    cuts, square = hierarchy.cut_tree(hierarchy.single(d)).T[-2:0:-1], squareform(d)
    return max(cuts, key=lambda labels: silhouette_score(square, labels, metric="precomputed"))


def plain_python(X, threads):
    R = reference.similarity_matrix(reference.scale(X.tolist(), "interval"), "euclidean")
    return reference.classes(reference.transitive_closure(R), 0.9)


def same_labels(model, labels):
    return np.array_equal(model.labels_, labels)


def fitted(n, similarity):
    X = inputs.uniform(2 * n, 3)
    return fit(X[:n], -1, n_clusters=5, similarity=similarity), X[n:]


def cases(data: Path | None) -> Iterator[Case]:
    warnings.filterwarnings("ignore", ".*shifted", sw.SpanwoodWarning)
    for n in 100, 500, 5000:
        for name in sw.fuzzy.SIMILARITIES:
            title, peer, target = (
                ("SciPy", with_scipy, 2) if name in SCIPY_NAMES else ("NumPy", with_numpy, 10)
            )
            yield Case(
                f"{name} matrix, {n:,} x 20",
                partial(inputs.uniform, n, 20),
                partial(our_matrix, similarity=name),
                {title: partial(peer, similarity=name)},
                close,
                target if n == 5000 else 1,
            )
    for name in "euclidean", "manhattan", "chebyshev", "cosine", "correlation":
        yield Case(
            f"{name} matrix against bare pdist, 5,000 x 20",
            partial(inputs.uniform, 5000, 20),
            partial(our_matrix, similarity=name),
            {"pdist: distances, one triangle": lambda X, _, name=name: pdist(X, SCIPY_NAMES[name])},
            target=2,
        )
    for n in 100, 1000, 10_000:
        make, peers = partial(similarities, n), {"SciPy cophenet": scipy_closure}
        target = 2 if n > 100 else 1
        yield Case(f"closure, {n:,} rows", make, our_closure, peers, close, target, large=n > 1000)
    yield Case(
        "closure against squaring, 1,000 rows",
        partial(similarities, 1000),
        our_closure,
        {"NumPy max-min squaring": numpy_squaring},
        np.array_equal,
        1000,
        large=True,
    )
    make = partial(inputs.blobs, 100, 3, 4)
    peers = {"SciPy and scikit-learn": scipy_default}
    yield Case("FuzzyClustering, 100 x 3", make, fit, peers, same_labels, 1)
    peers, ours = {"plain Python": plain_python}, partial(fit, threshold=0.9)
    yield Case("FuzzyClustering at a given level, 100 x 3", make, ours, peers, same_labels)
    bare = {"our bare tree": lambda X, threads: sw.minimum_spanning_tree(X, n_jobs=threads)}
    for n in 100_000, 1_000_000:
        for shape in inputs.uniform, inputs.blobs, inputs.heavy_tails, inputs.grid:
            title = f"FuzzyClustering, {shape.__name__} {n:,} x 3"
            yield Case(title, partial(shape, n, 3), fit, bare, target=1 / 3 if n > 1e5 else None)
    for n in 5000, 50_000:
        for shape in inputs.uniform, inputs.blobs:
            yield Case(
                f"FuzzyClustering max_min, {shape.__name__} {n:,} x 10",
                lambda n=n, shape=shape: np.abs(shape(n, 10)),
                partial(fit, similarity="max_min"),
                large=n > 5000,
            )
    for n, name in (100, "euclidean"), (100_000, "euclidean"), (10_000, "max_min"):
        yield Case(
            f"FuzzyClustering.predict {name}, {n:,} x 3",
            partial(fitted, n, name),
            lambda given, threads: given[0].set_params(n_jobs=threads).predict(given[1]),
        )
