"""Time each method of spanwood.reference against the C++ core, as a table and a plot."""

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

import spanwood as sw
from bench import inputs
from bench.measure import duration, measure
from spanwood.reference import acmst, contact_cut, fuzzy, grey, spectral, trees

CLUSTERS, COLUMNS, LEVEL = 3, 4, 0.9


class Method(NamedTuple):
    """Two functions of a table, whose results must agree."""

    plain: Any
    core: Any
    sizes: tuple[int, ...]


def kruskal(X: Any) -> list[float]:
    rows = X.tolist()
    edges = trees.all_edges(len(rows), lambda u, v: trees.squared_distance(rows[u], rows[v]))
    return [squared**0.5 for squared, _, _ in trees.kruskal(len(rows), edges)]


def prim(X: Any) -> list[float]:
    return [weight for weight, _, _ in trees.euclidean_tree(X.tolist())]


def tree(X: Any) -> Any:
    return sw.minimum_spanning_tree(X, n_jobs=1).weights


def fuzzy_by_squaring(X: Any) -> list[int]:
    R = fuzzy.similarity_matrix(fuzzy.scale(X.tolist(), "interval"), "euclidean")
    return fuzzy.classes(fuzzy.transitive_closure(R), LEVEL)


def grey_line_by_line(X: Any) -> list[int]:
    return grey.line_by_line_classes(grey.relation_matrix(X.tolist(), "absolute"), LEVEL)


def labels_of(estimator: Any, **options: Any) -> Any:
    return lambda X: estimator(n_jobs=1, **options).fit_predict(X)


def by_appearance(labels: Any) -> list[int]:
    order = list(dict.fromkeys(labels))
    return [order.index(label) for label in labels]


METHODS = {
    "Kruskal": Method(kruskal, tree, (50, 200, 800)),
    "Prim": Method(prim, tree, (50, 200, 800)),
    "ACMST": Method(
        lambda X: acmst.acmst(X.tolist(), CLUSTERS),
        labels_of(sw.ACMST, n_clusters=CLUSTERS),
        (50, 150, 500),
    ),
    "contact cut": Method(
        lambda X: contact_cut.contact_cut(X.tolist(), CLUSTERS),
        labels_of(sw.ContactCut, n_clusters=CLUSTERS),
        (50, 150, 500),
    ),
    "fuzzy clustering": Method(
        fuzzy_by_squaring, labels_of(sw.FuzzyClustering, threshold=LEVEL), (25, 50, 100)
    ),
    "grey clustering": Method(
        grey_line_by_line, labels_of(sw.GreyClustering, threshold=LEVEL), (25, 75, 200)
    ),
    "balanced closeness": Method(
        lambda X: grey.relation_matrix(X.tolist(), "balanced"),
        partial(sw.grey.relation_matrix, relation="balanced", n_jobs=1),
        (50, 150, 500),
    ),
    "grey spectral (NumPy)": Method(
        lambda X: by_appearance(spectral.grey_spectral_clustering(X, CLUSTERS)),
        labels_of(sw.GreySpectralClustering, n_clusters=CLUSTERS),
        (100, 400, 1600),
    ),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.plain", description=__doc__)
    parser.add_argument("--plot", type=Path, default=Path("plain-vs-core.png"))
    path = parser.parse_args().plot
    figure = Figure(figsize=(11, 5.5), layout="constrained")
    panels = figure.subplots(2, len(METHODS) // 2, sharey=True)
    print(f"| method | rows | plain Python | C++ core | ratio | agree |\n{'|---' * 6}|")
    all_agree = True
    for (name, method), panel in zip(METHODS.items(), panels.flat, strict=True):
        seconds = []
        for n in method.sizes:
            X = inputs.blobs(n, COLUMNS, CLUSTERS)
            with threadpool_limits(1):
                plain, core = measure(partial(method.plain, X)), measure(partial(method.core, X))
            agree = np.allclose(plain.result, core.result, rtol=1e-9, atol=0)
            all_agree &= agree
            seconds.append((plain.seconds, core.seconds))
            print(
                f"| {name} | {n:,} | {duration(plain.seconds)} | {duration(core.seconds)} "
                f"| {plain.seconds / core.seconds:,.0f}x | {'yes' if agree else 'NO'} |",
                flush=True,
            )
        panel.loglog(method.sizes, seconds, "o-", label=["plain Python", "C++ core"])
        panel.set_xticks(method.sizes, map(str, method.sizes))
        panel.set_xticks([], minor=True)
        panel.set_title(name)
    panels[0, 0].legend()
    figure.supxlabel("rows")
    figure.supylabel("seconds on one thread")
    figure.savefig(path, dpi=100)
    print(f"\nThe plot is in {path}")
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
