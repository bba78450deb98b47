"""ACMST against k-means, which stands in for ISODATA, and fuzzy c-means on three shapes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.cluster import KMeans

import spanwood as sw

METHODS = ["ACMST", "k-means", "fuzzy c-means"]
# Each shape's noise at which its classes nearly touch, and the paper's accuracies.
SHAPES = {
    "ring": (0.04, [99.38, 58.5, 51.26]),
    "hooks": (0.04, [99.33, 62.1, 65.79]),
    "ten_to_one": (0.025, [99.16, 74.86, 58.56]),
}


def tables(draws: int, jobs: int) -> Iterator[tuple[str, pd.DataFrame]]:
    rows = {}
    for shape, (blur, published) in SHAPES.items():
        rows[f"{shape}, in the paper"] = [f"{value:.2f}" for value in published]
        for noise in 0, blur:
            runs = Parallel(jobs)(delayed(accuracies)(shape, noise, seed) for seed in range(draws))
            rows[f"{shape}, noise {noise}"] = [
                f"{scores.mean():.2f} ({scores.min():.2f})" for scores in 100 * np.transpose(runs)
            ]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=METHODS).rename_axis("shape")
    yield f"Accuracy in %: the mean (and the worst) of {draws} draws", table


def accuracies(shape: str, noise: float, seed: int) -> list[float]:
    from skfuzzy import cmeans

    X, truth = getattr(sw.datasets, f"make_{shape}")(noise=noise, random_state=seed)
    found = (
        sw.ACMST(2, n_jobs=1).fit_predict(X),
        KMeans(2, n_init=10, random_state=seed).fit_predict(X),
        cmeans(X.T, c=2, m=2, error=1e-5, maxiter=300, seed=seed)[1].argmax(axis=0),
    )
    return [sw.metrics.accuracy(truth, labels) for labels in found]
