"""Each plot, from a fitted model to a PNG image."""

import io
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import spanwood as sw
from bench.case import Case
from bench.inputs import blobs


@cache
def _fitted(n: int):
    X = blobs(n, 2, 8)
    return X, sw.FuzzyClustering(8).fit(X)


def _render(draw, fitted, _threads: int) -> None:
    from matplotlib.figure import Figure

    figure = Figure(layout="constrained")
    draw(*fitted, figure.subplots())
    figure.savefig(io.BytesIO(), format="png")


def _scatter(X, model, ax) -> None:
    ax.scatter(*X.T, c=model.labels_, s=4)


def _scipy_dendrogram(_X, model, ax) -> None:
    from scipy.cluster.hierarchy import dendrogram

    dendrogram(model.linkage(), 50, "lastp", orientation="right", ax=ax)


def _with_matrix(n: int):
    X, model = _fitted(n)
    return sw.fuzzy.similarity_matrix(X), model


def cases(data: Path | None) -> Iterator[Case]:
    for n in (100, 100_000, 1_000_000):
        for name, draw, peers in [
            ("clusters", lambda X, m, ax: sw.plot.clusters(X, m, ax=ax), {"scatter": _scatter}),
            (
                "dendrogram",
                lambda _, m, ax: sw.plot.dendrogram(m, ax=ax),
                {"SciPy": _scipy_dendrogram},
            ),
            ("spanning_tree", lambda _, m, ax: sw.plot.spanning_tree(m, ax=ax), {}),
        ]:
            rendered = {peer: partial(_render, theirs) for peer, theirs in peers.items()}
            make, ours = partial(_fitted, n), partial(_render, draw)
            yield Case(f"plot {name} {n:,}", make, ours, rendered, large=n == 1_000_000)
    for n in (100, 3000):
        ours = partial(_render, lambda R, model, ax: sw.plot.heatmap(R, model, ax=ax))
        peers = {"imshow": partial(_render, lambda R, _, ax: ax.imshow(R))}
        yield Case(f"plot heatmap {n:,}", partial(_with_matrix, n), ours, peers)
