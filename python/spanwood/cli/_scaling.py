"""--scale, for the methods that measure distances between rows."""

from __future__ import annotations

import math
import re

import numpy as np
import pandas as pd

from spanwood._base import (
    Floats,
    SortedColumns,
    Translator,
    as_points,
    check_option,
    coordinate_columns,
    extremes,
    varying_columns,
)
from spanwood.fuzzy import SCALINGS, scale
from spanwood.io import Table

# Columns of one unit, such as an iris's lengths, differ in spread by up to about this factor.
_ALIKE = 4
_MOST_AXES = 3  # of a picture, whose shapes standardising would distort
_AXIS = re.compile(r"(?i)[xyz]([ _(（].*|坐标)?|(.*[ _.])[xyz]|easting|northing|[横纵]坐标")
_COMPONENT = re.compile(r"(?i)(pca?|umap|t-?sne|mds|主成分)[ _.-]?\d+")
_SPHERICAL = ("great_circle", "haversine")
_UNSCALED_METRICS = ("cosine", "correlation", "jaccard", "hamming")


def prepare_points(
    table: Table, how: str, metric: str | None, _: Translator, has_distances: bool = False
) -> tuple[pd.DataFrame | None, str, str]:
    """The scaled table (None if it is unchanged), the scaling's name, and the reason in words.

    `has_distances` says that the user gives or reads distances, which scaling takes the unit from.
    """
    check_option("--scale", how, ["auto", *SCALINGS])
    if "matrix" in table.details or metric in _SPHERICAL:
        if how not in ("auto", "none"):
            raise ValueError(f"--scale {how} would distort a matrix, or latitudes and longitudes")
        if metric in _SPHERICAL:
            _keep_latitude_and_longitude(table)
        return None, "none", _("none")
    if how == "auto" and metric not in _UNSCALED_METRICS:
        return _automatic(table.data, _, has_distances)
    if how in ("auto", "none"):
        return None, "none", _("none")
    return scale(table.data, how), how, _(how)


def _automatic(
    data: pd.DataFrame, _: Translator, has_distances: bool
) -> tuple[pd.DataFrame | None, str, str]:
    """Standardise, unless the headings or the values show that the columns share a unit."""
    titles = list(map(str, data.columns))
    are_axes = len(titles) <= _MOST_AXES and all(map(_AXIS.fullmatch, titles))
    if are_axes or all(map(_COMPONENT.fullmatch, titles)):
        return None, "none", _("none: the columns are coordinates")
    if len(titles) == 2 and coordinate_columns(titles):
        return (
            None,
            "none",
            _("none: the columns are degrees; the metric great_circle gives kilometres"),
        )
    points = as_points(data)
    in_order = SortedColumns(points)
    ordinary = in_order.pull_in_wild_cells()
    columns = _varying_in_many_rows(points)
    if len(columns) < 2:
        return None, "none", _("none: the columns' spreads are alike")
    if _share_a_range(ordinary.take(columns, 1)):
        return None, "none", _("none: the columns share one range")
    spreads = in_order.spreads()
    # Groups widen a column, so its unit may be anything between its two spreads. Among hundreds
    # of columns, the narrowest few are no evidence of another unit.
    narrow = np.sort(spreads.overall[columns])[len(columns) // 100]
    within = np.sort(spreads.within_groups[columns])
    # Measurements of different things do not have the same spread; noise in one unit has.
    mostly_equal = within[len(columns) // 2] / (1 + _chance_ratio(*points.shape)) <= narrow
    if within[-1] / _ALIKE <= narrow and (
        mostly_equal or has_distances or len(columns) <= _MOST_AXES
    ):
        return None, "none", _("none: the columns' spreads are alike")
    has_groups = in_order.weights().max() > 1
    how = "robust" if has_groups or ordinary is not points else "zscore"
    reason = _("standardised ({how}): the columns' spreads differ").format(how=_(how))
    return scale(data, how), how, reason


def _chance_ratio(n_rows: int, n_columns: int) -> float:
    """By what share the median of equal spreads may exceed the least, in a sample."""
    return (2 + math.sqrt(2 * math.log(n_columns))) / math.sqrt(2 * n_rows)


def _varying_in_many_rows(points: Floats) -> list[int]:
    """The varying columns, less those that would be constant but for one cell."""
    least, most = extremes(points)
    others = np.minimum((points > least).sum(0), (points < most).sum(0))
    return [j for j in varying_columns(points) if others[j] > 1 or len(points) < 8]


def _share_a_range(points: Floats) -> bool:
    """Whether most columns fill one range and none leaves it, as with pixels or ratings."""
    least, most = extremes(points)
    fills = np.flatnonzero((least == least.min()) & (most == most.max()))
    return 2 * len(fills) > points.shape[1] and len(np.unique(points[:, fills[0]])) > 2


def _keep_latitude_and_longitude(table: Table) -> None:
    """Follow the headings: files often put the longitude first."""
    if places := coordinate_columns(table.data.columns):
        pair = table.data.columns[list(places)]
        table.left_out |= {title: "not a coordinate" for title in table.data if title not in pair}
        table.data = table.data[pair]
