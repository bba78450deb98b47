#include "spanwood/points.hpp"

#include "neighbors/columns.hpp"
#include "neighbors/dimensions.hpp"
#include "runtime/scan.hpp"
#include "runtime/sort.hpp"

namespace spanwood {
namespace {

void choose_units(std::span<const ColumnRange> ranges, DistinctPoints& points) {
  double widest = 0;
  for (const auto& [low, high, is_whole] : ranges) {
    widest = std::max(widest, high - low);
    points.origin.push_back(low == high ? low : 0);
  }
  // The bounds keep 2^exponent and its inverse ordinary numbers.
  points.exponent = widest > 0 ? std::clamp(std::ilogb(widest), -1022, 1022) : 0;
}

// An integer that sorts as a row's first columns do. Whole numbers tie so often that it takes in as
// many of them as fit.
class LeadingKey {
 public:
  explicit LeadingKey(std::span<const ColumnRange> ranges) {
    std::uint64_t bits = 0;
    for (const auto& [low, high, is_whole] : ranges) {
      if (!is_whole) break;
      const auto width = std::uint64_t(std::bit_width(std::uint64_t(high - low)));
      if ((bits += width) > 64) break;
      packed_.push_back({low, width});
    }
  }

  std::size_t columns() const { return std::max<std::size_t>(1, packed_.size()); }
  std::uint64_t operator()(const double* row) const {
    if (packed_.empty()) return sort_key(*row);
    std::uint64_t key = 0;
    for (const auto [low, width] : packed_) key = key << width | std::int64_t(*row++ - low);
    return key;
  }

 private:
  struct Field {
    double low;
    std::uint64_t width;
  };
  std::vector<Field> packed_;
};

struct KeyedRow {
  std::uint64_t first_key;
  Index row;
};

Buffer<KeyedRow> sort_rows(MatrixView<double> table, const LeadingKey& leading, Team& team) {
  Buffer<KeyedRow> order(table.rows);
  team.for_each(table.rows, [&](std::size_t i) { order[i] = {leading(table.row(i)), Index(i)}; });
  const std::size_t skipped = leading.columns() - 1;
  const auto key = [table, skipped](const KeyedRow& item, std::size_t level) {
    return level == 0 ? item.first_key : sort_key(table.row(item.row)[skipped + level]);
  };
  sort_by_keys(order, table.cols - skipped, key, team);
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
  const std::vector<ColumnRange> ranges = column_ranges(table, team);
  choose_units(ranges, points);

  const LeadingKey leading(ranges);
  const std::size_t rest = leading.columns();
  const Buffer<KeyedRow> order = sort_rows(table, leading, team);
  Buffer<std::uint8_t> is_new(table.rows);
  team.for_each(table.rows, [&](std::size_t i) {
    const double* row = table.row(order[i].row);
    is_new[i] = i == 0 || order[i].first_key != order[i - 1].first_key ||
                !std::equal(row + rest, row + cols, table.row(order[i - 1].row) + rest);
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
