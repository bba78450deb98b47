// The extremes that scalings and Deng's coefficients start from.
#include <cmath>

#include "spanwood/relation.hpp"

namespace spanwood {

Buffer<double> extremes(Rows rows, bool of_columns) {
  const std::size_t count = of_columns ? rows.cols : rows.rows;
  Buffer<double> both(2 * count, -kInfinity);
  double *least = both.data(), *most = least + count;
  std::fill_n(least, count, kInfinity);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const double* row = rows.row(i);
    if (of_columns) {
      for (std::size_t k = 0; k < rows.cols; ++k) {
        least[k] = std::min(least[k], row[k]);
        most[k] = std::max(most[k], row[k]);
      }
    } else {
      double low = kInfinity, high = -kInfinity;
      for (std::size_t k = 0; k < rows.cols; ++k) {
        low = std::min(low, row[k]);
        high = std::max(high, row[k]);
      }
      least[i] = low;
      most[i] = high;
    }
  }
  return both;
}

std::pair<double, std::vector<double>> difference_range(std::span<const double> reference,
                                                        Rows rows, Team& team) {
  require(reference.size() == rows.cols, "the tables must have the same columns");
  std::pair range{kInfinity, std::vector<double>(rows.cols)};
  std::mutex lock;
  team.parallel_for(rows.rows, 4096, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::vector<double> least(rows.cols, kInfinity), most(rows.cols);
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t k = 0; k < rows.cols; ++k) {
        const double difference = std::abs(rows.row(i)[k] - reference[k]);
        least[k] = std::min(least[k], difference);
        most[k] = std::max(most[k], difference);
      }
    }
    const std::lock_guard held(lock);
    for (std::size_t k = 0; k < rows.cols; ++k) {
      range.first = std::min(range.first, least[k]);
      range.second[k] = std::max(range.second[k], most[k]);
    }
  });
  return range;
}

}  // namespace spanwood
