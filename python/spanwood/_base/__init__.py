"""What every layer shares: threads and progress, checks, names and labels, and scaling."""

from spanwood._base._blocks import map_blocks as map_blocks
from spanwood._base._containers import kinds_of as kinds_of, refuse_container as refuse_container
from spanwood._base._description import (
    MAX_NAMED as MAX_NAMED,
    MAX_PAIRED_ROWS as MAX_PAIRED_ROWS,
    Description as Description,
    description_of as description_of,
    peaks as peaks,
)
from spanwood._base._gaps import (
    FEW_ROWS as FEW_ROWS,
    chance_of_gap as chance_of_gap,
    rounding_steps as rounding_steps,
    spread_over_steps as spread_over_steps,
)
from spanwood._base._headings import (
    LATITUDE as LATITUDE,
    LONGITUDE as LONGITUDE,
    coordinate_columns as coordinate_columns,
    edge_columns as edge_columns,
)
from spanwood._base._labels import (
    drop_small_clusters as drop_small_clusters,
    first_places as first_places,
    number_by_appearance as number_by_appearance,
)
from spanwood._base._language import (
    Translator as Translator,
    translate_message as translate_message,
    translator as translator,
)
from spanwood._base._names import (
    frame as frame,
    like_pairs as like_pairs,
    like_rows as like_rows,
    like_table as like_table,
    name_column as name_column,
    take_columns as take_columns,
    take_pairs as take_pairs,
    take_rows as take_rows,
)
from spanwood._base._prepared import Prepared as Prepared
from spanwood._base._progress_bar import progress_bar as progress_bar
from spanwood._base._runtime import (
    Context as Context,
    context as context,
    instruction_set as instruction_set,
    progress as progress,
    thread_count as thread_count,
)
from spanwood._base._scaling import (
    OUT_OF_RANGE as OUT_OF_RANGE,
    ROUNDING as ROUNDING,
    Scaler as Scaler,
    extremes as extremes,
    in_unit as in_unit,
    is_constant as is_constant,
    near_unit_size as near_unit_size,
    power_of_two_near as power_of_two_near,
    require_finite as require_finite,
    tame_rows as tame_rows,
    unit_for_squares as unit_for_squares,
    varying_columns as varying_columns,
)
from spanwood._base._serial import (
    interruptibly as interruptibly,
    serial_libraries as serial_libraries,
)
from spanwood._base._spread import GROSS as GROSS, SortedColumns as SortedColumns
from spanwood._base._types import Floats as Floats, Indices as Indices, Integers as Integers
from spanwood._base._validation import (
    SIMILARITY_TOLERANCE as SIMILARITY_TOLERANCE,
    SpanwoodWarning as SpanwoodWarning,
    as_points as as_points,
    as_table as as_table,
    check_integer as check_integer,
    check_n_clusters as check_n_clusters,
    check_number as check_number,
    check_option as check_option,
    check_row_count as check_row_count,
    column_names as column_names,
    first_asymmetry as first_asymmetry,
    is_sparse as is_sparse,
    name_cell as name_cell,
    name_row as name_row,
    require_memory as require_memory,
    row_names as row_names,
    warn as warn,
    warn_if_distance_matrix as warn_if_distance_matrix,
)
from spanwood._base._weights import check_sample_weight as check_sample_weight
