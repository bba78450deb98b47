"""The levels at which a tree can be cut, their scores, and the rules that choose one."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np

from spanwood import _core
from spanwood._base import FEW_ROWS, Floats, Integers, check_option, context, frame, near_unit_size
from spanwood._similarity import TOLERANCE
from spanwood.thresholds._automatic import AutomaticChoice, choose_by_edges
from spanwood.thresholds._evidence import Evidence
from spanwood.thresholds._silhouette import EXACT_ROWS, silhouettes
from spanwood.thresholds._strata import Strata, count_points, heights

RULES = ("silhouette", "gap", "f", "f_ratio")

_LISTED_CLASSES = 1000
_STEEP = 1.5  # chance lengthens no edge so much between a level and the next few
_ROWS_WITH_MEMBERS = 200
_TIED = 1e-9  # distances, or scores, that differ by this share are equal


class Levels:
    """The distinct cuts of a tree, finest first. Each score is computed when first wanted.

    A large tree lists only some of its fine levels, or an even choice of them all if `is_deep`.
    """

    def __init__(self, evidence: Evidence, n_jobs: int | None, is_deep: bool = False) -> None:
        self._evidence, self._n_jobs = evidence, n_jobs
        tree = evidence.tree
        # One value for each number of merges, the first standing for none.
        values = np.concatenate([[float(tree.maximum)], tree.weights])
        steps = -np.diff(values) if tree.maximum else np.diff(values)
        noise = TOLERANCE if tree.maximum else _TIED * np.abs(values[1:])
        merges = np.append(np.flatnonzero(steps > noise), len(steps))
        gap = np.append(steps, np.nan if tree.n_components == 1 else np.inf)[merges]
        n_clusters = tree.n_vertices - merges
        if tree.n_vertices > EXACT_ROWS:
            listed = _worth_scoring(
                n_clusters, heights(tree, values[merges]), tree.n_vertices, is_deep
            )
            merges, n_clusters, gap = merges[listed], n_clusters[listed], gap[listed]
        self.threshold: Floats = values[merges]
        self.n_clusters: Integers = n_clusters
        self.gap: Floats = gap

    @cached_property
    def silhouette(self) -> Floats:
        return silhouettes(self._evidence, self.n_clusters, self._strata, self._n_jobs)

    def _strata(self) -> Strata:
        return Strata.of(self._evidence, int(self.n_clusters[0]), self._n_jobs)

    @cached_property
    def f(self) -> Floats:
        data, n, k = self._evidence.data(), self._evidence.tree.n_vertices, self.n_clusters
        if data is None:
            return np.full(len(k), np.nan)
        rows = near_unit_size(data)
        scatter = _core.merge_scatter(rows, self._evidence.tree.edges, context(self._n_jobs))
        within = np.append(0, np.cumsum(scatter))[n - k]
        between = np.append(0, np.cumsum(scatter[::-1]))[k - 1]
        with np.errstate(divide="ignore", invalid="ignore"):
            return between / (k - 1) / (within / (n - k))

    @cached_property
    def f_critical(self) -> Floats:
        from scipy.special import fdtri

        n, k = self._evidence.tree.n_vertices, self.n_clusters
        return np.where(
            (k > 1) & (k < n), fdtri(np.maximum(k - 1, 1), np.maximum(n - k, 1), 0.95), np.nan
        )

    def choose(self, rule: str) -> int:
        evidence, tree = self._evidence, self._evidence.tree
        if rule == "auto" and evidence.dissimilarities(np.arange(1)) is not None:
            strata = cache(self._strata)  # shared here, but too large to keep with the model
            self.silhouette = silhouettes(evidence, self.n_clusters, strata, self._n_jobs)
            if len(scored := np.flatnonzero(~np.isnan(self.silhouette))):
                scores = np.round(self.silhouette[scored] / _TIED)
                ranked = scored[np.lexsort([self.n_clusters[scored], -scores])]
                choice = AutomaticChoice(evidence, strata(), self.n_clusters, ranked, self._n_jobs)
                return choice.level()
        elif rule == "auto" and tree.n_components == 1 and count_points(tree) > FEW_ROWS:
            return choose_by_edges(tree, self.n_clusters, self.gap)
        rule = "silhouette" if rule == "auto" else rule
        return choose_level(lambda name: getattr(self, name), rule, tree.n_vertices)

    def table(self, members: bool | None) -> Any:
        tree = self._evidence.tree
        names = "threshold", "n_clusters", "gap", "silhouette", "f", "f_critical"
        table = frame({name: getattr(self, name).copy() for name in names})
        if tree.n_vertices <= _ROWS_WITH_MEMBERS if members is None else members:
            rows = range(tree.n_vertices) if tree.names is None else tree.names
            texts = [str(row) for row in rows]
            table["members"] = [_members(tree.cut(threshold=t), texts) for t in self.threshold]
        table.attrs["n_rows"] = tree.n_vertices
        return table


def choose_threshold(evidence: Evidence, rule: str, n_jobs: int | None) -> tuple[float, Levels]:
    """The threshold that a rule chooses, and the levels that it chose among."""
    levels = Levels(evidence, n_jobs)
    chosen = levels.choose(rule)
    is_at_cap = _LISTED_CLASSES / 1.3 < levels.n_clusters[chosen] <= _LISTED_CLASSES
    if is_at_cap and evidence.tree.n_vertices > EXACT_ROWS:  # the scores may go on rising
        levels = Levels(evidence, n_jobs, is_deep=True)
        chosen = levels.choose(rule)
    return float(levels.threshold[chosen]), levels


def choose_level(column: Callable[[str], Any], rule: str, n_rows: float) -> int:
    """The position of the best level between one class and n; ties go to fewer classes."""
    check_option("rule", rule, RULES)
    n_clusters = column("n_clusters")
    candidates = np.flatnonzero((n_clusters > 1) & (n_clusters < n_rows))
    if len(candidates) == 0:
        return int(n_clusters.argmin())
    scores = (column("f") / column("f_critical") if rule == "f_ratio" else column(rule))[candidates]
    if np.isnan(scores).all():
        if rule == "silhouette":  # a sparse graph does not have all distances
            return choose_level(column, "gap", n_rows)
        raise ValueError(f"rule={rule!r} needs rows of data that differ, as dense coordinates")
    best = np.nanmax(scores)
    tied = candidates[scores >= best * (1 - np.sign(best) * _TIED)]
    return int(tied[n_clusters[tied].argmin()])


def _worth_scoring(n_clusters: Integers, height: Floats, n_rows: int, is_deep: bool) -> Integers:
    """A large tree's coarsest levels, and the finer ones at which the edges lengthen abruptly."""
    last = len(n_clusters) - 1

    def level_of(count: Any) -> Any:
        return np.searchsorted(-n_clusters, -count).clip(max=last)

    listed = [np.arange(level_of(_LISTED_CLASSES), last + 1)]
    if is_deep:
        listed.append(level_of(np.geomspace(_LISTED_CLASSES, n_rows // 2, 200)))
    if len(deep := np.arange(level_of(n_rows // 2), last)):
        listed.append(deep[[(height[deep + 1] - height[deep]).argmax()]])
    if len(deep := deep[height[deep] > 0]):
        jumps = height[deep + 1] / height[deep]
        listed.append(deep[(jumps == jumps.max()) & (jumps > _STEEP)][-1:])
    # Thousands of groups that nearly touch leave no single jump, but a steep run of levels.
    counts = _LISTED_CLASSES * 1.2 ** np.arange(np.log(n_rows / 4 / _LISTED_CLASSES) / np.log(1.2))
    fine, coarse = height[level_of(counts * 1.2)], height[level_of(counts / 1.2)]
    if len(steep := np.flatnonzero((coarse / _STEEP > fine) & (fine > 0))):
        count = counts[steep[(coarse[steep] / fine[steep]).argmax()]]
        listed.append(level_of(count * np.geomspace(1 / 1.3, 1.3, 50)))
    return np.unique(np.concatenate(listed))


def _members(labels: Integers, names: list[str]) -> str:
    classes: dict[int, list[str]] = {}
    for label, name in zip(labels.tolist(), names, strict=True):
        classes.setdefault(label, []).append(name)
    return " ".join("{" + ", ".join(members) + "}" for members in classes.values())
