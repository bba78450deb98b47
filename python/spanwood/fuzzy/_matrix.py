"""From a table to its fuzzy similarity matrix."""

import math
from typing import Any

import numpy as np

from spanwood._base import (
    GROSS,
    Floats,
    Integers,
    Scaler,
    SortedColumns,
    as_points,
    check_number,
    check_option,
    like_pairs,
    warn,
    warn_if_distance_matrix,
)
from spanwood._similarity import MINKOWSKI, require_square
from spanwood.fuzzy import _similarities as forms
from spanwood.fuzzy._columns import SCALINGS

# Each similarity's class, and the scaling that "auto" stands for.
_KINDS: dict[str, tuple[type[forms.Similarity], str]] = {
    "euclidean": (forms.Distance, "interval"),
    "manhattan": (forms.Distance, "interval"),
    "chebyshev": (forms.Distance, "interval"),
    "exp_manhattan": (forms.ExpManhattan, "interval"),
    "reciprocal": (forms.Reciprocal, "interval"),
    "exponential": (forms.Exponential, "max"),
    "cosine": (forms.Angle, "max"),
    "correlation": (forms.Angle, "max"),
    "abs_correlation": (forms.Angle, "max"),
    "dot": (forms.Dot, "max"),
    "max_min": (forms.Overlap, "max"),
    "mean_min": (forms.Overlap, "max"),
    "geometric_min": (forms.Overlap, "max"),
}
SIMILARITIES = tuple(_KINDS)


def fit_similarity(
    points: Floats,
    source: object,
    kept: Integers,
    similarity: str,
    scale: str | None,
    c: float | None,
    n_jobs: int | None,
) -> tuple[forms.Similarity, Floats]:
    """The similarity on the kept columns, and the coordinates of the points."""
    check_option("similarity", similarity, SIMILARITIES)
    check_option("scale", scale, ("auto", *SCALINGS, None))
    kind, usual = _KINDS[similarity]
    if scale == "auto":
        scaler, scaled, departures = _scale_safely(points, usual, source, kept)
    else:
        (scaler, scaled), departures = Scaler.fit(points, scale, source, columns=kept), {}
    measure = kind(similarity, scaler)
    measure.departures = departures
    if c is not None:
        if kind is not forms.Distance:
            raise ValueError(f"c applies to {', '.join(MINKOWSKI)}, not to {similarity!r}")
        if not 0 < check_number("c", c) < math.inf:
            raise ValueError(f"c must be positive and finite, got {c!r}")
        measure.c = float(c)
    return measure, measure.fit(scaled, source, n_jobs)


def _scale_safely(
    points: Floats, scale: str, source: object, kept: Integers
) -> tuple[Scaler, Floats, dict[str, str]]:
    """The textbooks' scaling, unless a wild cell or the gaps between groups would decide it."""
    columns, departures = SortedColumns(points), {}
    weights = columns.weights() if scale == "interval" else np.ones(1)
    ordinary = columns.pull_in_wild_cells(times=1 if weights.max() > 1 else GROSS)
    scaler, scaled = Scaler.fit(ordinary, scale, source, columns=kept)
    if ordinary is not points:
        departures["Wild cells"] = "some lie far out, and do not count in their columns' extremes"
    if weights.max() > 1:
        scaler = scaler.weighted(weights)
        departures["Columns of noise"] = "narrowed, so that they hide no groups"
    return scaler, scaler.apply(points, source) if departures else scaled, departures


def warn_of_shift(similarity: str) -> None:
    warn(f"similarity={similarity!r} gave negative values, so every r was shifted to (r + 1) / 2")


def similarity_matrix(
    X: Any,
    similarity: str = "euclidean",
    scale: str | None = "auto",
    c: float | None = None,
    *,
    n_jobs: int | None = -1,
) -> Any:
    """Compute the fuzzy similarity matrix R of a table's rows.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_columns)
    similarity : str, default="euclidean"
        A distance form: ``"euclidean"``, ``"manhattan"``, ``"chebyshev"``, ``"exp_manhattan"``
        or ``"reciprocal"``. Or ``"exponential"``, ``"cosine"``, ``"correlation"``,
        ``"abs_correlation"`` or ``"dot"``. Or, for data without negative values, ``"max_min"``,
        ``"mean_min"`` or ``"geometric_min"``. The manual gives the formulas.
    scale : str or None, default="auto"
        A scaling of :func:`scale` to apply first. ``"auto"`` is ``"interval"`` for the distance
        forms and ``"max"`` for the others. It leaves wild cells out of the columns' extremes, and
        narrows columns of noise beside one that falls into far-apart groups.
    c : float, optional
        The constant of r = 1 - c·d in the first three forms; by default 1 over the diameter of
        the rows' bounding box.
    n_jobs : int, default=-1
        The number of threads; -1 uses every core.

    Returns
    -------
    ndarray or DataFrame of shape (n_rows, n_rows)
        Symmetric, in [0, 1], and 1 for equal rows; with the rows' names if `X` is a DataFrame.

    Warns
    -----
    SpanwoodWarning
        If a value was negative, and the whole matrix therefore became (r + 1) / 2.

    Examples
    --------
    >>> import spanwood as sw
    >>> sw.fuzzy.similarity_matrix([[0, 0], [1, 2], [4, 4]], "manhattan", scale=None, c=0.1)
    array([[1. , 0.7, 0.2],
           [0.7, 1. , 0.5],
           [0.2, 0.5, 1. ]])
    """
    points = as_points(X)
    require_square(len(points))
    warn_if_distance_matrix(points)
    columns = np.arange(points.shape[1])
    measure, coordinates = fit_similarity(points, X, columns, similarity, scale, c, n_jobs)
    if measure.shifted:
        warn_of_shift(similarity)
    return like_pairs(measure.matrix(coordinates, n_jobs), X)
