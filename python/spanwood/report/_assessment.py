"""The figures that tell what a clustering found, and how far to trust it."""

from __future__ import annotations

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from spanwood import metrics
from spanwood._base import (
    Description,
    Floats,
    Integers,
    as_points,
    first_places,
    near_unit_size,
    take_rows,
)
from spanwood._similarity import Relation
from spanwood.tree import space_of

# All pairs are compared among about this many rows, and the test for groups starts with this many.
_COMPARED_ROWS, _TESTED_ROWS = 1500, 5000
# A row is borderline if its own cluster is at least this share as far away as the next one.
_BORDERLINE = 0.9
# The distance to a cluster is the mean of those to this many of its nearest rows.
_NEIGHBOURS = 3


class Assessment:
    """A fitted model and the table of its fit. Each figure is computed when first wanted."""

    def __init__(self, model: Any, description: Description, X: pd.DataFrame) -> None:
        self.model, self.description, self.X = model, description, X
        self.labels: Integers = np.maximum(model.labels_, -1)
        self.sizes: Integers = np.bincount(self.labels + 1)[1:]

    @property
    def has_coordinates(self) -> bool:
        """Whether the columns are measurements, which have means and can be plotted."""
        return not self.description.matrix and self.description.metric != "hamming"

    @cached_property
    def measured(self) -> Any:
        return self.description.measure(self.X)

    @cached_property
    def sample(self) -> Integers:
        """The rows that are compared in pairs, by cluster. Rejected rows are not among them."""
        kept = np.flatnonzero(self.labels >= 0)
        if len(kept) > _COMPARED_ROWS:
            rng = np.random.default_rng(0)
            kept = kept[metrics.covering_sample(self.labels[kept], _COMPARED_ROWS, rng)]
        return kept[np.argsort(self.labels[kept], kind="stable")]

    def distances(self, rows: Integers) -> Floats:
        """How unlike these rows are in the method's own view, in some one unit."""
        description = self.description
        if description.dissimilarities:
            return description.dissimilarities(rows)
        part = take_rows(self.measured, rows, bool(description.matrix))
        if description.matrix == "similarity":
            distances = np.max(values := as_points(part)) - np.maximum(values, values.T)
            np.fill_diagonal(distances, 0)
            return distances
        if description.metric == "euclidean":
            points = near_unit_size(as_points(part))
            return Relation("euclidean", clamped=False).block(points, points, self._n_jobs)
        places = np.arange(len(rows))
        return space_of(part, description.metric, description.p).distances(places, places)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """For each row of the sample: its cluster, and how it lies to that and to the others."""
        labels = self.labels[self.sample]
        table = pd.DataFrame({"cluster": labels}, self.sample)
        table[["centrality", "silhouette", "second choice", "distance ratio"]] = np.nan
        if len(labels) == 0:
            return table
        clusters, starts, codes, sizes = np.unique(labels, True, True, True)
        distances, own = self.distances(self.sample), (np.arange(len(codes)), codes)
        distances = distances / (distances.max() or 1)
        sums = np.add.reduceat(distances, starts, axis=1)
        table["centrality"] = -sums[own]
        if len(clusters) == 1:
            return table
        # A row that a sample has parted from all its fellows has no known distance to them.
        is_known = (sizes > 1) | (self.sizes[clusters] == 1)
        table["silhouette"] = np.where(
            is_known[codes], metrics.silhouettes(sums, codes, sizes.astype(float)), np.nan
        )

        np.fill_diagonal(distances, np.inf)
        nearness = np.column_stack(
            [_mean_of_least(part) for part in np.hsplit(distances, starts[1:])]
        )
        to_own, nearness[own] = nearness[own], np.inf
        table["second choice"] = clusters[nearness.argmin(axis=1)]
        with np.errstate(divide="ignore", invalid="ignore"):
            table["distance ratio"] = to_own / nearness.min(axis=1)
        return table

    @cached_property
    def typical_rows(self) -> list[Integers]:
        """Up to three rows of each cluster: those with the least mean distance to its others."""
        best = (
            self.rows.sort_values("centrality", ascending=False, kind="stable")
            .groupby("cluster")
            .head(3)
        )
        sampled = best.groupby("cluster").indices
        rows, firsts = best.index.to_numpy(), first_places(self.labels)[:, None]
        return [rows[sampled[c]] if c in sampled else first for c, first in enumerate(firsts)]

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """Each cluster's size, stability and silhouette."""
        table = metrics.stability(self.model, self.X).to_frame()
        table.insert(0, "size", self.sizes)
        return table.assign(silhouette=self.rows.groupby("cluster")["silhouette"].mean())

    @cached_property
    def silhouette(self) -> float:
        """The mean over all rows that were not rejected."""
        means = self.rows.groupby("cluster")["silhouette"].mean().dropna()
        return float(np.average(means, weights=self.sizes[means.index])) if len(means) else np.nan

    @cached_property
    def borderline(self) -> pd.DataFrame:
        """The sampled rows that are about as near to another cluster, the most doubtful first."""
        ratios = self.rows["distance ratio"]
        # In many columns all distances are alike, so the margin must also be small for this data.
        usual_margin = max(0.0, 1 - ratios.dropna().median())
        table = self.rows[ratios >= max(_BORDERLINE, 1 - usual_margin / 4)]
        table = table[["cluster", "second choice", "distance ratio", "silhouette"]]
        return table.astype({"second choice": int}).sort_values(
            "distance ratio", ascending=False, kind="stable"
        )

    @property
    def has_groups(self) -> bool:
        return self.contact_cut.n_clusters_ > 1

    @cached_property
    def contact_cut(self) -> Any:
        """A contact cut that chose its own count: if that is 1, the data shows no groups."""
        from spanwood.cluster.contact import ContactCut

        description, n_rows = self.description, len(self.labels)
        if isinstance(self.model, ContactCut) and description.is_automatic:
            return self.model
        shuffled = np.random.default_rng(0).choice(n_rows, min(n_rows, _TESTED_ROWS), replace=False)
        by_pairs = ContactCut(metric="precomputed", n_jobs=self._n_jobs)
        by_rows = ContactCut(metric=description.metric, p=description.p, n_jobs=self._n_jobs)
        with warnings.catch_warnings(action="ignore"):
            if description.matrix != "similarity":
                by_rows.fit(take_rows(self.measured, shuffled, bool(description.matrix)))
                if by_rows.n_clusters_ == 1 and n_rows > _TESTED_ROWS:
                    by_rows.fit(self.measured)  # a sample can miss small or faint groups
                if by_rows.n_clusters_ > 1 or not description.dissimilarities:
                    return by_rows
            return by_pairs.fit(self.distances(shuffled[:_COMPARED_ROWS]))

    @property
    def _n_jobs(self) -> int | None:
        return self.model.get_params().get("n_jobs")


def _mean_of_least(distances: Floats) -> Floats:
    """Each row's mean distance to its nearest few, leaving out infinity, which marks itself."""
    if distances.shape[1] > _NEIGHBOURS:
        distances = np.partition(distances, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
    is_other = np.isfinite(distances)
    with np.errstate(invalid="ignore"):
        return distances.sum(axis=1, where=is_other) / is_other.sum(axis=1)
