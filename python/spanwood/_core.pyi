from typing import Any

from numpy import void
from numpy.typing import NDArray

from spanwood._base import Context, Floats, Indices, Integers

_Tree = tuple[int, int, Indices, Floats]

# module.cpp
MAX_ROWS: int

def instruction_set() -> str: ...
def thread_limit() -> int: ...
def set_thread_limit(limit: int, /) -> None: ...

# levels.cpp
def silhouette_sums(
    distances: Floats,
    queries: object,
    shares: Floats,
    weights: Floats,
    ends: object,
    context: object,
    /,
) -> Floats: ...
def merge_scatter(rows: Floats, ends: object, context: object, /) -> Floats: ...

# columns.cpp
def rounding_step(ascending: Floats, /) -> float: ...
def chance_separation(size: float, /) -> float: ...
def column_groups(
    ascending: Floats, n_rows: int, /
) -> tuple[bool, bool, bool, float, float, Floats]: ...

# acmst.cpp
_Densities = tuple[Indices, Indices, int, Floats, Floats]

def common_grid(X: Floats, context: Context, /) -> tuple[float, float] | None: ...
def densities(X: Floats, m: int, context: Context, /) -> _Densities: ...
def acmst(
    X: Floats, m: int, context: Context, /
) -> tuple[_Densities, _Tree, NDArray[void], NDArray[void]]: ...

class AcmstClassifier:
    def __init__(
        self,
        points: Floats,
        log_density: Floats,
        rows: Indices,
        labels: Indices,
        clusters: int,
        neighbors: int,
        scale: float,
        context: Context,
        /,
    ) -> None: ...
    def predict(
        self, X: Floats, least_log_support: float | None, context: Context, /
    ) -> Indices: ...
    def shares(self, X: Floats, context: Context, /) -> Floats: ...

def log_contact_degrees(
    X: Floats, class_of_row: Indices, classes: int, m: int, context: Context, /
) -> Floats: ...

# relation.cpp
_Formula = tuple[str, float, float, tuple[float, ...], bool]

def relation_matrix(formula: _Formula, rows: Floats, context: object, /) -> Floats: ...
def relation_block(
    formula: _Formula, rows: Floats, others: Floats, context: object, /
) -> Floats: ...
def relation_of_pairs(
    formula: _Formula, rows: Floats, ends: object, context: object, /
) -> Floats: ...
def most_related(
    formula: _Formula, rows: Floats, others: Floats, k: int, context: object, /
) -> tuple[Indices, Floats]: ...
def relation_range(formula: _Formula, rows: Floats, context: object, /) -> tuple[float, float]: ...
def relation_within_classes(
    formula: _Formula, rows: Floats, weights: object, starts: object, context: object, /
) -> Floats: ...
def relation_tree(
    formula: _Formula,
    points: Floats,
    point_of_row: Indices,
    first_row: Indices,
    p: float | None,
    context: object,
    /,
) -> _Tree: ...
def find_rows(sorted_rows: Floats, rows: Floats, context: object, /) -> Indices: ...
def extremes(rows: Floats, of_columns: bool, /) -> Floats: ...
def grade_coefficients(
    rows: Floats, centres: Floats, weights: Floats, context: object, /
) -> Floats: ...
def difference_range(
    reference: Floats, rows: Floats, context: object, /
) -> tuple[float, Floats]: ...

# points.cpp
_Skeleton = tuple[Indices, Indices, Indices, Floats, Indices, Floats, int, _Tree]

def point_tree(
    X: Floats, p: float, min_samples: int, algorithm: str, context: Context, /
) -> _Tree: ...
def point_reachability(
    X: Floats, p: float, rule: tuple[int, Floats, float], scales_arcs: bool, context: Context, /
) -> tuple[_Tree, Floats]: ...
def point_skeleton(
    X: Floats, p: float, k: int, algorithm: str, with_tree: bool, context: Context, /
) -> _Skeleton: ...
def directions(X: Floats, centred: bool, context: Context, /) -> Floats: ...
def distinct_rows(X: Floats, context: Context, /) -> tuple[Indices, Indices]: ...

class NeighborIndex:
    def __init__(self, X: Floats, context: Context, /) -> None: ...
    def nearest(
        self, queries: Floats, k: int, p: float, context: Context, /
    ) -> tuple[Indices, Floats]: ...

def project_rows(X: Floats, centre: Floats, axes: Floats, context: Context, /) -> Floats: ...
def approximate_skeleton(X: Floats, p: float, k: int, context: Context, /) -> _Skeleton: ...
def approximate_index(X: Floats, p: float, context: Context, /) -> NeighborIndex: ...

# blocks.cpp
def leaf_order(ends: object, weights: Floats, context: Context, /) -> tuple[Indices, Floats]: ...
def block_tree(X: Floats, p: float, context: Context, /) -> _Tree: ...
def edges_between_blocks(
    X: Floats, p: float, sides: object, ends: object, weights: Floats, context: Context, /
) -> _Tree: ...

# weights.cpp
_Tolerance = tuple[float, float]

class BadEntry(ValueError): ...

def weight_tree(
    source: object,
    size: int,
    similar: bool,
    tolerance: _Tolerance,
    min_samples: int,
    context: Context,
    /,
) -> _Tree: ...
def weight_reachability(
    source: object,
    size: int,
    tolerance: _Tolerance,
    rule: tuple[int, Floats, float],
    context: Context,
    /,
) -> tuple[_Tree, Floats]: ...
def weight_skeleton(
    source: object, size: int, tolerance: _Tolerance, k: int, with_tree: bool, context: Context, /
) -> _Skeleton: ...
def sparse_forest(
    row_starts: Integers,
    columns: Integers,
    values: Floats,
    similar: bool,
    tolerance: _Tolerance,
    context: Context,
    /,
) -> _Tree: ...
def check_symmetry(matrix: Floats, tolerance: _Tolerance, context: Context, /) -> None: ...
def check_sparse_symmetry(
    row_starts: Integers,
    columns: Integers,
    values: Floats,
    tolerance: _Tolerance,
    context: Context,
    /,
) -> None: ...
def sparse_reachability(
    row_starts: Integers,
    columns: Integers,
    values: Floats,
    tolerance: _Tolerance,
    rule: tuple[int, Floats, float],
    context: Context,
    /,
) -> tuple[_Tree, Floats]: ...
def edge_forest(
    vertices: int, u: Indices, v: Indices, weights: Floats, context: Context, /
) -> _Tree: ...

# contact_cut.cpp
CONTACT_AXES: int
CONTACT_CONSTANTS: dict[str, float]
CONTACT_NEIGHBORS: int

_ContactInput = tuple[
    Indices, Floats, Indices, Floats, Floats, Floats, Indices, int, bool, tuple[float, ...]
]

def contact_cut(
    points: _ContactInput, clusters: int, min_cluster_size: float, context: Context, /
) -> tuple[Indices, bool, Floats]: ...
def contact_borders(points: _ContactInput, labels: Indices, context: Context, /) -> Floats: ...
def without_background(points: _ContactInput, labels: Indices, context: Context, /) -> Indices: ...
def spacing_rank(points: int, /) -> int: ...
def pair_contact(distance: Floats, spacing: Floats, other_spacing: Floats, /) -> Floats: ...

# row_distances.cpp
PLANE_WORDS: int
_Sparse = tuple[object, object, Floats]

class RowDistances:
    def rows(self, sources: Integers, context: Context, /) -> Floats: ...
    def nearest(
        self, group_of_target: Indices, k: int, context: Context, /
    ) -> tuple[Indices, Floats]: ...

def sparse_distances(
    sources: _Sparse, targets: _Sparse, jaccard: bool, context: Context, /
) -> RowDistances: ...
def bit_jaccard(sources: object, targets: object, /) -> RowDistances: ...
def bit_hamming(sources: object, targets: object, planes: int, /) -> RowDistances: ...
def distinct_sparse_rows(rows: _Sparse, context: Context, /) -> tuple[Indices, Indices]: ...

# hierarchy.cpp
def component_labels(vertices: int, ends: Indices, context: Context, /) -> Integers: ...
def linkage_matrix(
    vertices: int, ends: Indices, heights: Floats, context: Context, /
) -> Floats: ...
def tree_path(vertices: int, ends: Indices, u: int, v: int, context: Context, /) -> Integers: ...

class MergeIndex:
    def __init__(self, vertices: int, ends: Indices, context: Context, /) -> None: ...
    def bottlenecks(
        self, u: Integers, v: Integers, values: Floats, context: Context, /
    ) -> Floats: ...
    def matrix(self, values: Floats, context: Context, /) -> Floats: ...

# hdbscan.cpp
def condense_and_select(
    n: int,
    ends: object,
    heights: Floats,
    weights: Floats,
    core: Floats,
    min_cluster_size: float,
    rule: tuple[bool, bool, float, float],
    context: Context,
    /,
) -> tuple[NDArray[Any], ...]: ...

# assignment.cpp
def best_assignment(
    rows: Integers, columns: Integers, gains: Floats, context: Context, /
) -> Integers: ...
