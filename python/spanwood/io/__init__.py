"""Tables as people save them in, and files that they can open out."""

from spanwood._base import progress_bar
from spanwood.io._errors import TableError
from spanwood.io._writers import write_csv, write_json, write_workbook
from spanwood.io.table import Table, load_matrix, load_table, read_matrix, read_table

# isort: split
from spanwood.io._errors import listing as listing  # these serve the commands and the reports
from spanwood.io._writers import atomic as atomic, table_columns as table_columns
from spanwood.io.table import folded as folded, select as select

__all__ = ["Table", "TableError", "load_matrix", "load_table", "read_matrix", "read_table"]
__all__ += ["progress_bar", "write_csv", "write_json", "write_workbook"]
