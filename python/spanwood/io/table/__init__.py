"""The reader's second stage: the rows and columns of a grid are given their roles."""

from spanwood.io.table._matrix import load_matrix as load_matrix, read_matrix as read_matrix
from spanwood.io.table._options import folded as folded, select as select
from spanwood.io.table._table import Table, load_table, read_table

__all__ = ["Table", "load_table", "read_table"]
