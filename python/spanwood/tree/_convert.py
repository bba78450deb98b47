"""A spanning tree in other libraries' types."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spanwood.tree._tree import SpanningTree


def to_sparse(tree: "SpanningTree") -> Any:
    from scipy.sparse import csr_array

    # SciPy's graph routines want 32-bit indices.
    ends = tuple(tree.edges.T.astype("int32"))
    return csr_array((tree.weights, ends), shape=(tree.n_vertices, tree.n_vertices))


def to_networkx(tree: "SpanningTree") -> Any:
    import networkx

    if tree.names is not None and not tree.names.is_unique:
        raise ValueError("the rows' names repeat, so they cannot be nodes; use to_sparse()")
    graph = networkx.Graph()
    graph.add_nodes_from(range(tree.n_vertices) if tree.names is None else tree.names)
    graph.add_weighted_edges_from(to_dataframe(tree).itertuples(index=False))
    return graph


def to_dataframe(tree: "SpanningTree") -> Any:
    import pandas as pd

    source, target = tree.edges.T
    if tree.names is not None:
        names = tree.names.to_flat_index()
        source, target = names[source], names[target]
    return pd.DataFrame({"source": source, "target": target, "weight": tree.weights})
