"""Every public call that takes a table, in one form: call(X, n_jobs) gives an array."""

import warnings
from functools import cache, partial

import numpy as np

import spanwood as sw
from spanwood.cluster.classic import KMeans, Ward

ESTIMATORS = [
    sw.ACMST,
    sw.ContactCut,
    sw.FuzzyClustering,
    sw.GreyClustering,
    sw.GreySpectralClustering,
    sw.HDBSCAN,
    sw.SingleLinkage,
]


def table(rows=40, columns=3):
    """Two groups of positive whole numbers, which every type of number holds exactly."""
    noise = np.random.default_rng(0).integers(1, 3000, (rows, columns))
    return noise + 9000.0 * (np.arange(rows) % 2)[:, None] * np.arange(1, columns + 1)


def halves(X):
    return np.arange(len(X)) % 2


def fit(estimator, X, n_jobs):
    return estimator(n_jobs=n_jobs).fit(X).labels_


@cache
def fitted(estimator):
    return (estimator() if estimator is sw.HDBSCAN else estimator(n_clusters=2)).fit(table())


def apply(estimator, method, X, n_jobs):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X has feature names")
        return getattr(fitted(estimator).set_params(n_jobs=n_jobs), method)(X)


def tree(X, n_jobs, **options):
    return sw.minimum_spanning_tree(X, n_jobs=n_jobs, **options).linkage()


def against_ones(function, X, n_jobs):
    return function(np.ones(np.shape(X)[-1]), X, n_jobs=n_jobs)


def stability(X, n_jobs):
    model = sw.SingleLinkage(n_jobs=n_jobs).fit(X)
    return sw.metrics.stability(model, X, n_runs=1).fillna(0)


def levels(X, n_jobs):
    chain = sw.minimum_spanning_tree(np.arange(len(X))[:, None] ** 2, n_jobs=n_jobs)
    return sw.thresholds.levels(chain, X, n_jobs=n_jobs)["silhouette"].dropna()


FITS = {estimator.__name__: partial(fit, estimator) for estimator in ESTIMATORS}
FITS |= {"KMeans": partial(fit, partial(KMeans, n_init=1)), "Ward": partial(fit, Ward)}
PREDICTIONS = {
    f"{estimator.__name__}.{method}": partial(apply, estimator, method)
    for estimator in ESTIMATORS
    for method in ("predict", "predict_proba", "outlier_score")
    if hasattr(estimator, method)
}
FUNCTIONS = {
    "minimum_spanning_tree": tree,
    "cosine tree": partial(tree, metric="cosine"),
    "reachability tree": lambda X, jobs: tree(X, jobs, min_samples=min(3, len(X))),
    "nearest_neighbors": lambda X, jobs: sw.tree.nearest_neighbors(X, 1, n_jobs=jobs)[0],
    "point_density": lambda X, jobs: sw.point_density(X, log=True, n_jobs=jobs),
    "contact_degree": lambda X, jobs: sw.contact_degree(X, halves(X), n_jobs=jobs),
    "fuzzy.similarity_matrix": lambda X, jobs: sw.fuzzy.similarity_matrix(X, n_jobs=jobs),
    "grey.relation_matrix": lambda X, jobs: sw.grey.relation_matrix(X, n_jobs=jobs),
    "grey.degree": partial(against_ones, sw.grey.degree),
    "grey.coefficients": partial(against_ones, sw.grey.coefficients),
    "grey.density": partial(against_ones, sw.grey.density),
    "grey.entropy": partial(against_ones, sw.grey.entropy),
    "grey.relate": lambda X, jobs: against_ones(sw.grey.relate, X, jobs).degrees,
    "grey.rank": lambda X, jobs: sw.grey.rank(X, n_jobs=jobs).degrees,
    "grey.rank by entropy": lambda X, jobs: sw.grey.rank(X, weights="entropy", n_jobs=jobs).degrees,
    "thresholds.levels": levels,
    "metrics.stability": stability,
    "metrics.internal_scores": lambda X, jobs: np.nan_to_num(
        [*sw.metrics.internal_scores(X, halves(X), n_jobs=jobs).values()]
    ),
}
SCALINGS = {
    "metrics.profiles": lambda X, _: sw.metrics.profiles(X, halves(X))["difference"],
    "fuzzy.scale": lambda X, _: sw.fuzzy.scale(X, "zscore"),
    "grey.entropy_weights": lambda X, _: sw.grey.entropy_weights(X),
    "grey.grade": lambda X, _: sw.grey.grade(X, np.outer([0, 1], np.ones(np.shape(X)[-1]))).grades,
    "fuzzy.scale, robust": lambda X, _: sw.fuzzy.scale(X, "robust"),
    "grey.scale": lambda X, _: sw.grey.scale(X, "interval"),
}
CALLS = FITS | PREDICTIONS | FUNCTIONS | SCALINGS
