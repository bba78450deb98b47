"""Read a table of observations."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from spanwood._base import Integers, check_option
from spanwood.io._errors import TableError, naming
from spanwood.io._spelling import Mask, unique
from spanwood.io.formats import Format, Source, read_grid, source_name
from spanwood.io.table._body import Body, check_one_table, checked_values, read_body
from spanwood.io.table._column import Column
from spanwood.io.table._layout import find_header
from spanwood.io.table._options import Key, Keys, Options
from spanwood.io.table._roles import assign_roles
from spanwood.io.table._rows import other_rows


@dataclass
class Table:
    """A file's numbers, and an account of how they were read."""

    #: The measurements, as float64, indexed by the rows' names.
    data: pd.DataFrame
    #: The file's name.
    source: str
    #: The class column.
    truth: "pd.Series[Any] | None" = None
    #: The column that named the rows; without one they are numbered from 1.
    names_column: str | None = None
    #: Every other column, with the reason: text, identifier, date, rank, total, empty or asked.
    left_out: dict[str, str] = field(default_factory=dict)
    #: The name of each total, sub-row or footnote that was set aside.
    skipped_rows: list[str] = field(default_factory=list)
    #: The names of the rows that had missing cells, and were dropped or filled.
    incomplete_rows: list[Any] = field(default_factory=list)
    #: The encoding, sheet, decimal mark and the like, where they apply.
    details: dict[str, str] = field(default_factory=dict)
    #: In a panel, the years or dates that tell rows of the same name apart.
    periods: "pd.Series[Any] | None" = None
    #: The file's columns, and which of their rows were kept.
    _as_read: tuple[list[Column], Mask] | None = field(default=None, repr=False)

    def original(self) -> pd.DataFrame:
        """Every row and column under the header as it was read, whether it was used or not."""
        if self._as_read is None:
            return self.data.reset_index(allow_duplicates=True)
        return pd.DataFrame({c.title: replace(c).as_read() for c in self._as_read[0]})

    @property
    def positions(self) -> Integers:
        """For each row that was kept, its position in `original`; transposing changes neither."""
        return np.flatnonzero(self._as_read[1]) if self._as_read else np.arange(len(self.data))

    def distinct_names(self) -> pd.Index:
        """The rows' names, each followed by its period if the table is a panel."""
        if self.periods is None or "transposed" in self.details:
            return self.data.index
        pairs = zip(self.data.index, self.periods, strict=True)
        return pd.Index([f"{name} {period}" for name, period in pairs], name=self.data.index.name)


def read_table(source: Source, **options: Any) -> pd.DataFrame:
    """Read a file as a numeric DataFrame, indexed by the rows' names.

    Names, row numbers and a class column are recognised and are not among the columns.
    `load_table` also returns the classes, and says what was left out.

    Parameters
    ----------
    source : path or file
        CSV, TSV, text separated by spaces, ARFF, XLSX, XLS, ODS, NPY, MAT or Parquet, gzipped or
        not. ``"-"`` is standard input.
    **options
        As for `spanwood.io.load_table`.

    Returns
    -------
    DataFrame

    Raises
    ------
    ValueError
        If a cell is damaged or missing, or the file is ambiguous. The message names the place.

    Examples
    --------
    >>> import io
    >>> import spanwood as sw
    >>> table = sw.read_table(io.StringIO("site;depth;pH\\nnorth;1,5;7,1\\nsouth;2;6,8"))
    >>> table.loc["north"].to_dict()
    {'depth': 1.5, 'pH': 7.1}
    """
    return load_table(source, **options).data


def load_table(
    source: Source,
    *,
    names: Key | bool | None = None,
    columns: Keys | None = None,
    drop: Keys = (),
    truth: Key | bool | None = None,
    transpose: bool = False,
    missing: str = "error",
    keep: Keys = (),
    keep_totals: bool = False,
    codes: bool = False,
    sheet: str | int | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a file's numbers, names and classes, with an account of what was done.

    A column is given by its heading, or by its number counted from 1. Options left at None are
    worked out from the file.

    Parameters
    ----------
    source : path or file
        As for `read_table`.
    names, truth : column or False, optional
        The columns of the rows' names and of their known classes; False if there is none.
    columns, drop : column or list of columns, optional
        The only columns to use, and the columns to leave out. ``"a,b"`` and ``"2-5"`` work too.
        `drop` also takes the names of rows.
    transpose : bool, default False
        Make each column of measurements a row.
    missing : {"error", "drop", "mean", "median"}, default "error"
        Refuse missing cells, drop their rows, or fill them from their column.
    keep : name or list of names, optional
        Rows and columns to use even if they look like totals, sub-rows, ranks or codes.
    keep_totals : bool, default False
        Use all totals, other rows of statistics and sub-rows.
    codes : bool, default False
        The cells are categories: text stays text, missing cells stay NaN, and nothing is taken
        for a total or a rank.
    sheet : str or int, optional
        A workbook's sheet, by name or number from 1, or a MAT file's variable.
    header : bool, optional
        Whether the columns have headings.
    skip_rows : int, default 0
        Lines to pass over at the top of a text file or sheet.
    separator, decimal, encoding : str, optional
        The character between cells, the decimal mark ("." or ","), and the text's encoding.

    Returns
    -------
    Table

    Examples
    --------
    >>> import io
    >>> from spanwood.io import load_table
    >>> table = load_table(io.StringIO("id,x,class\\n7,1.5,a\\n8,2.5,a\\n9,9.0,b"))
    >>> list(table.data.columns), table.names_column, table.truth.tolist()
    (['x'], 'id', ['a', 'a', 'b'])
    """
    check_option("missing", missing, ("error", "drop", "mean", "median"))
    options = Options(names, truth, columns, drop, keep, keep_totals, codes)
    # Sums are tried on whatever the cells hold, and an overflow or a NaN only fails to agree.
    with naming(source_name(source)), np.errstate(all="ignore"):
        grid = read_grid(source, Format(sheet, header, skip_rows, separator, decimal, encoding))
        units = find_header(grid, header, needs_numbers=not codes)
        whole = read_body(grid, decimal, options.wanted)
        if grid.head and not codes:
            check_one_table(whole, names is not None)
        is_kept = ~other_rows(whole, whole.footnotes() & bool(grid.head), options)
        table = _assemble(whole.take(is_kept), options, missing != "error", grid.separator == " ")
        table.source, table._as_read = source_name(source), (whole.columns, is_kept)
        table.skipped_rows = units + whole.name_rows(np.flatnonzero(~is_kept))
        table.details = grid.details | ({"decimal": ","} if whole.columns[0].decimal == "," else {})
        if missing != "error" and table.data.isna().any(axis=None):
            _complete(table, missing, is_kept)
    if transpose:
        turned = table.data.set_axis(unique(map(str, table.distinct_names()))).T
        table.data, table.details["transposed"] = turned.rename_axis("name"), "yes"
        if table.truth is not None:
            table.left_out[str(table.truth.name)], table.truth = "text", None
    return table


def _assemble(body: Body, options: Options, allow_missing: bool, is_spaced: bool) -> Table:
    features, roles, left_out = assign_roles(body, options, allow_missing)
    index: pd.Index = pd.RangeIndex(1, len(body.lines) + 1, name="row")
    if names := roles.get("names"):
        index = names.labels(names.title if names.heading else "name")
    if options.codes:
        values: Any = {column.title: column.as_codes() for column in features}
    else:
        values = checked_values(body, features, names, allow_missing, is_spaced)
    data = pd.DataFrame(values, index, [column.title for column in features], copy=False)
    truth, periods = (
        column and pd.Series(column.labels().array, index, name=column.title)
        for column in map(roles.get, ("truth", "periods"))
    )
    return Table(data, "", truth, names.title if names else None, left_out, periods=periods)


def _complete(table: Table, rule: str, is_kept: Mask) -> None:
    """Drop or fill the rows that have missing cells."""
    data, is_complete = table.data, table.data.notna().all(axis=1).to_numpy()
    for title in data.columns[data.isna().all()]:
        raise TableError(f"column {title} has no values")
    table.incomplete_rows, table.details["missing"] = data.index[~is_complete].tolist(), rule
    if rule != "drop":
        table.data = data.fillna(data.agg(rule, numeric_only=True))
    elif not is_complete.any():
        raise TableError("every row has a missing cell; fill them, or `drop` a column")
    else:
        is_kept[is_kept.copy()] = is_complete
        for name in (n for n in ("data", "truth", "periods") if getattr(table, n) is not None):
            setattr(table, name, getattr(table, name)[is_complete])
