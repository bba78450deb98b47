"""Metrics that rise with the Euclidean distance between the rows' images on a unit sphere."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from spanwood._types import Floats
from spanwood._validation import name_row

EARTH_RADIUS_KM = 6371.0088  # the mean radius


class Embedding(NamedTuple):
    place: Callable[[Floats, object], Floats]  # (rows, the user's table for its names)
    from_chord: Callable[[Floats], Floats]


def _directions(rows: Floats, X: object) -> Floats:
    largest = np.maximum(rows.max(axis=1), -rows.min(axis=1))
    if not largest.all():
        row = name_row(X, int(largest.argmin()))
        raise ValueError(f"{row} is all zeros, so it has no cosine with any other")
    # Dividing by the largest entry first keeps the squares in range.
    directions = rows / largest[:, None]
    directions /= np.sqrt(np.einsum("ij,ij->i", directions, directions))[:, None]
    return directions


def _centred_directions(rows: Floats, X: object) -> Floats:
    low, high = rows.min(axis=1), rows.max(axis=1)
    if (constant := low == high).any():
        row = name_row(X, int(constant.argmax()))
        raise ValueError(f"{row} is constant, so it has no correlation with any other")
    # A power of two scales without rounding, and so keeps what a large offset has left.
    centred = np.ldexp(rows, -np.frexp(np.maximum(high, -low))[1][:, None])
    centred -= centred[:, :1].copy()
    centred -= centred.mean(axis=1, keepdims=True)
    return _directions(centred, X)


def _on_globe(rows: Floats, X: object, half_turn: float, expected: str) -> Floats:
    if rows.shape[1] != 2:
        raise ValueError(f"{expected}: two columns, not {rows.shape[1]}")
    for column, name, limit in (0, "latitude", half_turn / 2), (1, "longitude", 2 * half_turn):
        # A pole in radians lies just past the limit once it has been a float32.
        if (beyond := np.abs(rows[:, column]) > limit * (1 + 5e-8)).any():
            row = int(beyond.argmax())
            raise ValueError(
                f"{expected}, but {name_row(X, row)} has {name} {rows[row, column]:g}, "
                f"beyond ±{limit:.4g}"
            )
    latitude, longitude = rows.T * (np.pi / half_turn)
    ring = np.cos(latitude)
    return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], axis=1)


def _from_radians(rows: Floats, X: object) -> Floats:
    expected = "'haversine' takes latitude and longitude in radians ('great_circle' takes degrees)"
    return _on_globe(rows, X, np.pi, expected)


def _from_degrees(rows: Floats, X: object) -> Floats:
    return _on_globe(rows, X, 180, "'great_circle' takes latitude and then longitude, in degrees")


def _cosine_distance(chords: Floats) -> Floats:
    return np.minimum(chords * chords / 2, 2)


def _angle(chords: Floats) -> Floats:
    return 2 * np.arcsin(np.minimum(chords / 2, 1))


def _kilometres(chords: Floats) -> Floats:
    return EARTH_RADIUS_KM * _angle(chords)


EMBEDDINGS = {
    "cosine": Embedding(_directions, _cosine_distance),
    "correlation": Embedding(_centred_directions, _cosine_distance),
    "haversine": Embedding(_from_radians, _angle),
    "great_circle": Embedding(_from_degrees, _kilometres),
}
