"""Grey spectral clustering against Ncut and NJW on a Gaussian kernel, on the UCI sets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import spanwood as sw
from spanwood.io import load_table

SCORES = {"accuracy": "Accuracy", "f_measure": "F-measure", "ari": "ARI"}


def tables(paths: list[Path], runs: int, jobs: int) -> Iterator[tuple[str, pd.DataFrame]]:
    results, operators = {}, {}
    for path in paths:
        results[path.stem], operators[path.stem] = score_set(path, runs, jobs)
    for score, title in SCORES.items():
        table = pd.DataFrame({name: found[f"{score}_mean"] for name, found in results.items()})
        table["mean"] = table.mean(axis=1)
        yield f"{title}: the mean of {runs} runs", table
    yield "The row operator of best accuracy", pd.DataFrame(operators, index=["operator"])


def score_set(path: Path, runs: int, jobs: int) -> tuple[pd.DataFrame, str]:
    """Return each method's scores, and the operator that the paper's protocol picks."""
    table = load_table(path)
    if table.truth is None:
        raise ValueError(f"{path} has no column named class")
    X, k = table.data.to_numpy(), table.truth.nunique()
    by_rows = {name: spectral(k, name, axis=1) for name in sw.grey.OPERATORS if suits(X, name)}
    found = sw.metrics.compare(X, table.truth, by_rows | methods(k), n_runs=runs, n_jobs=jobs)
    best = str(found["accuracy_mean"][list(by_rows)].idxmax())
    found = found.loc[[best, *methods(k)]].rename({best: "GSC, best by label"})
    return found, best


def methods(k: int) -> dict[str, Any]:
    ncut = {"affinity": "gaussian"}
    njw = {"affinity": "gaussian", "laplacian": "symmetric"}
    return {
        "GSC, default": spectral(k),
        "GSC, no entropy": spectral(k, affinity="deng"),
        "Ncut, raw": spectral(k, None, **ncut),
        "NJW, raw": spectral(k, None, **njw),
        "Ncut, scaled": spectral(k, **ncut),
        "NJW, scaled": spectral(k, **njw),
        "scikit-learn, scaled": make_pipeline(MinMaxScaler(), SpectralClustering(k)),
        "k-means, scaled": make_pipeline(MinMaxScaler(), KMeans(k, n_init=10)),
    }


def spectral(k: int, scale: str | None = "auto", **options: Any) -> Any:
    return sw.GreySpectralClustering(k, scale, n_jobs=1, **options)


def suits(X: Any, operator: str) -> bool:
    """An operator cannot divide a row by zero."""
    try:
        sw.grey.scale(X, operator, axis=1)
    except ValueError:
        return False
    return True
