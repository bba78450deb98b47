#include "spanwood/runs.hpp"

#include <algorithm>
#include <numeric>

namespace spanwood {

std::vector<Index> least_squares_runs(MatrixView<double> rows, std::size_t most, Team& team) {
  constexpr std::size_t kLongest = 1024;
  const std::size_t n = rows.cols;
  require(0 < most && most <= n && n <= kLongest, "expected 1 <= runs <= values <= 1024");
  std::vector<Index> borders(rows.rows * most * (most + 1), Index(n));
  std::vector<double> sums(n + 1), fewer(n + 1), best(n + 1);
  std::vector<std::vector<Index>> last_start(most, std::vector<Index>(n + 2));
  for (std::size_t row = 0; row < rows.rows; ++row) {
    team.checkpoint();
    std::partial_sum(rows.row(row), rows.row(row) + n, sums.begin() + 1);
    // The sum of squares within runs is least where that of the runs' means is greatest.
    const auto gain = [&](std::size_t start, std::size_t end) {
      return (sums[end] - sums[start]) * (sums[end] - sums[start]) / double(end - start);
    };
    for (std::size_t end = 1; end <= n; ++end) best[end] = gain(0, end);
    for (std::size_t cuts = 1; cuts < most; ++cuts) {
      fewer.swap(best);
      std::vector<Index>& starts = last_start[cuts];
      starts[n + 1] = Index(n);
      for (std::size_t end = n; end > cuts; --end) {
        // The last run starts no earlier than with fewer runs, and no later than with more values.
        const std::size_t last = std::min<std::size_t>(starts[end + 1], end - 1);
        std::size_t start = std::clamp<std::size_t>(last_start[cuts - 1][end], cuts, last);
        for (best[end] = -1, starts[end] = Index(start); start <= last; ++start) {
          const double total = fewer[start] + gain(start, end);
          if (total > best[end]) best[end] = total, starts[end] = Index(start);
        }
      }
    }
    for (std::size_t cuts = 0; cuts < most; ++cuts) {
      Index* own = &borders[(row * most + cuts) * (most + 1)];
      for (std::size_t run = cuts + 1; run-- > 0;) own[run] = last_start[run][own[run + 1]];
    }
  }
  return borders;
}

}  // namespace spanwood
