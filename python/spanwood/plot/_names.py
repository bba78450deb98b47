"""Names beside points, where they do not run into each other."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from rich.cells import cell_len

from spanwood.plot._style import INK, caption, plain

# Lengths are in typographic points.
_FONT, _GAP, _DOT = 8, 5, 3
_MARGIN = 0.12
_SIDES = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]


def draw_names(ax: Axes, places: NDArray[np.float64], names: Iterable[object]) -> None:
    """Put each name on the first free side of its point, and leave out one that has none."""
    ax.margins(_MARGIN)
    size = np.array(ax.bbox.size) * 72 / ax.figure.dpi / (1 + 2 * _MARGIN)
    spans = np.ptp(places, axis=0)
    spots = (places - places.min(axis=0)) / np.where(spans > 0, spans, 1) * size
    centres, halves = list(spots), [np.full(2, _DOT)] * len(spots)
    for place, spot, name in zip(places, spots, names, strict=True):
        text = caption(name, 16)
        half = np.array([0.3 * cell_len(text), 0.5]) * _FONT
        for right, up in _SIDES:
            centre = spot + (half + _GAP) * (right, up)
            if (np.abs(centre - centres) < half + halves).all(axis=1).any():
                continue
            centres.append(centre)
            halves.append(half)
            ax.annotate(
                text,
                tuple(place),
                (_GAP * right, _GAP * up),
                textcoords="offset points",
                ha=("center", "left", "right")[right],
                va=("center", "bottom", "top")[up],
                **plain(fontsize=_FONT, color=INK),
            )
            break
