#include "neighbors/columns.hpp"

#include <cmath>

namespace spanwood {

std::vector<ColumnRange> column_ranges(MatrixView<double> table, Team& team, double unit) {
  // Adding this rounds to an integer, without the call that std::rint is on baseline x86-64.
  constexpr double kRounder = 0x1.8p52;
  std::vector<ColumnRange> ranges(table.cols);
  std::mutex mutex;
  team.parallel_for(table.rows, row_grain(table.cols), [&](auto begin, auto end, auto) {
    for (std::size_t c = 0; c < table.cols; ++c) {
      double low = kInfinity, high = -kInfinity, fractions = 0;
      for (std::size_t i = begin; i < end; ++i) {
        const double value = table.row(i)[c];
        low = std::min(low, value);
        high = std::max(high, value);
        fractions += std::abs(value * (1 / unit) + kRounder - kRounder - value * (1 / unit));
      }
      // NaN and infinity both leave NaN for a fraction.
      require(!std::isnan(fractions), kNotFinite);
      low /= unit, high /= unit;
      std::lock_guard lock(mutex);
      ColumnRange& all = ranges[c];
      all = {std::min(all.low, low), std::max(all.high, high),
             all.is_whole && fractions == 0 && std::max(-low, high) <= 0x1p50};
    }
  });
  return ranges;
}

}  // namespace spanwood
