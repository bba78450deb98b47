#include "spanwood/points.hpp"

#include "neighbors/dimensions.hpp"
#include "runtime/scan.hpp"
#include "runtime/sort.hpp"

namespace spanwood {
namespace {

constexpr const char* kNotFinite = "Input contains NaN or infinity";

// Rows to a task, where each is `cols` numbers of light work.
std::size_t row_grain(std::size_t cols) { return 1 + 4 * Team::kLightGrain / cols; }

void choose_units(MatrixView<double> table, DistinctPoints& points, Team& team) {
  const std::size_t cols = table.cols;
  std::vector<double> low(table.row(0), table.row(1)), high = low;
  std::mutex mutex;
  team.parallel_for(table.rows, row_grain(cols), [&](std::size_t begin, std::size_t end, auto) {
    for (std::size_t c = 0; c < cols; ++c) {
      double least = kInfinity, most = -kInfinity;
      bool finite = true;
      for (std::size_t i = begin; i < end; ++i) {
        const double value = table.row(i)[c];
        finite &= std::isfinite(value);
        least = std::min(least, value);
        most = std::max(most, value);
      }
      require(finite, kNotFinite);
      std::lock_guard lock(mutex);
      low[c] = std::min(low[c], least);
      high[c] = std::max(high[c], most);
    }
  });
  double widest = 0;
  points.origin.resize(cols);
  for (std::size_t c = 0; c < cols; ++c) {
    widest = std::max(widest, high[c] - low[c]);
    if (low[c] == high[c]) points.origin[c] = low[c];
  }
  // The bounds keep 2^exponent and its inverse ordinary numbers.
  points.exponent = widest > 0 ? std::clamp(std::ilogb(widest), -1022, 1022) : 0;
}

struct KeyedRow {
  std::uint64_t first_key;
  Index row;
};

Buffer<KeyedRow> sort_rows(MatrixView<double> table, Team& team) {
  Buffer<KeyedRow> order(table.rows);
  team.for_each(table.rows, [&](std::size_t i) { order[i] = {sort_key(*table.row(i)), Index(i)}; });
  const auto key = [table](const KeyedRow& item, std::size_t column) {
    return column == 0 ? item.first_key : sort_key(table.row(item.row)[column]);
  };
  sort_by_keys(order, table.cols, key, team);
  return order;
}

}  // namespace

Buffer<Index> RowMap::counts() const {
  Buffer<Index> counts(size(), 0);
  for (const Index point : point_of_row) ++counts[point];
  return counts;
}

Buffer<double> DistinctPoints::to_point_units(MatrixView<double> table, Team& team) const {
  require(table.cols == dimensions, "the queries and the points differ in their number of columns");
  // From this far away all points are equally distant to rounding, and squares are still finite.
  constexpr double kFar = 0x1p400;
  const double factor = std::ldexp(1.0, -exponent);
  Buffer<double> scaled(table.rows * table.cols);
  team.for_each(table.rows, [&](std::size_t i) {
    for (std::size_t c = 0; c < table.cols; ++c) {
      require(std::isfinite(table.row(i)[c]), kNotFinite);
      scaled[i * table.cols + c] = std::clamp((table.row(i)[c] - origin[c]) * factor, -kFar, kFar);
    }
  });
  return scaled;
}

DistinctPoints distinct_points(MatrixView<double> table, Team& team) {
  require(table.rows > 0 && table.cols > 0, "the table needs at least one row and one column");
  require(table.rows <= kMaxRows, "the table has more than 2,000,000,000 rows");
  team.begin_phase("sorting rows");
  const std::size_t cols = table.cols;
  DistinctPoints points;
  points.dimensions = cols;
  choose_units(table, points, team);

  const Buffer<KeyedRow> order = sort_rows(table, team);
  Buffer<std::uint8_t> is_new(table.rows);
  team.for_each(table.rows, [&](std::size_t i) {
    const double* row = table.row(order[i].row);
    is_new[i] = i == 0 || order[i].first_key != order[i - 1].first_key ||
                !std::equal(row, row + cols, table.row(order[i - 1].row));
  });
  points.point_of_row.resize(table.rows);
  number_chosen(
      table.rows, team, [&](std::size_t i) { return is_new[i]; },
      [&](std::size_t distinct) { points.first_row.resize(distinct); },
      [&](std::size_t i, std::size_t before) {
        points.point_of_row[order[i].row] = Index(before + is_new[i] - 1);
        if (is_new[i]) points.first_row[before] = order[i].row;
      });

  const double factor = std::ldexp(1.0, -points.exponent);
  points.coordinates.resize(points.size() * cols);
  team.parallel_for(points.size(), row_grain(cols), [&](std::size_t begin, std::size_t end, auto) {
    with_dimensions(cols, [&](auto d) {
      const double* origin = points.origin.data();
      for (std::size_t i = begin; i < end; ++i) {
        const double* __restrict row = table.data + points.first_row[i] * d;
        double* __restrict point = &points.coordinates[i * d];
        for (std::size_t c = 0; c < d; ++c) point[c] = (row[c] - origin[c]) * factor;
      }
    });
  });
  return points;
}

}  // namespace spanwood
