#include <algorithm>
#include <cmath>
#include <numeric>

#include "columns/runs.hpp"
#include "spanwood/columns.hpp"

namespace spanwood {
namespace {

constexpr std::size_t kMostValues = 1024;
constexpr std::size_t kSmallestGroup = 3;
constexpr std::size_t kUsualMostGroups = 12;  // more are tried where as many gaps are wide
constexpr double kWideGap = 4;                // times the median distance between values
constexpr double kLikely = 4.3;  // standard deviations; the parts of an even spread seldom reach it
constexpr double kClear = 1.3;   // times as far apart as chance allows
constexpr double kWidened = 2.5;  // groups that widen a column less are left to its usual spread

struct Run {
  explicit Run(std::span<const double> values) : size(double(values.size())) {
    mean = std::accumulate(values.begin(), values.end(), 0.0) / size;
    for (const double value : values) squares += (value - mean) * (value - mean);
    is_code =
        2 * std::size_t(std::ranges::count(values, values[values.size() / 2])) > values.size();
  }
  double variance() const { return squares / std::max(size - 1, 1.0); }

  double size, mean, squares = 0;
  bool is_code;  // mostly one value, and so with no spread to measure by
};

// Each is the least between neighbouring runs, or 0 if the runs are no groups.
struct Split {
  double gap = 0;         // between their means
  double separation = 0;  // in standard deviations
  double margin = 0;      // in separations by chance
  double spread = 0;      // within all runs
};

// `rounding` is the variance that rounding hides, and each value stands for `weight` rows.
Split judge(std::span<const double> values, std::span<const std::size_t> borders, double rounding,
            double weight) {
  std::vector<Run> runs;
  double squares = 0, freedom = 0, varying = 0;
  for (std::size_t i = 0; i + 1 < borders.size(); ++i) {
    const Run run(values.subspan(borders[i], borders[i + 1] - borders[i]));
    // A few stray values are no group. At either end they have no say, and elsewhere they veto.
    if (run.size >= kSmallestGroup) {
      runs.push_back(run);
    } else if (i > 0 && i + 2 < borders.size()) {
      return {};
    }
    if (!run.is_code) squares += run.squares, freedom += run.size - 1, varying += run.size;
  }
  if (runs.size() < 2 || 2 * varying <= double(values.size())) return {};
  Split split{kInfinity, kInfinity, kInfinity, std::sqrt(squares / freedom)};
  for (std::size_t i = 1; i < runs.size(); ++i) {
    const Run &below = runs[i - 1], &above = runs[i];
    const double gap = above.mean - below.mean;
    const double separation = gap / std::sqrt((below.variance() + above.variance()) / 2 + rounding);
    const double chance = chance_separation(weight * std::min(below.size, above.size));
    split.gap = std::min(split.gap, gap);
    split.separation = std::min(split.separation, separation);
    split.margin = std::min(split.margin, separation / chance);
  }
  return split;
}

std::size_t most_groups(std::span<const double> values) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] > values[i - 1]) gaps.push_back(values[i] - values[i - 1]);
  }
  if (gaps.empty()) return 0;
  std::ranges::nth_element(gaps, gaps.begin() + std::ptrdiff_t(gaps.size() / 2));
  const double wide = kWideGap * gaps[gaps.size() / 2];
  const auto count = std::size_t(std::ranges::count_if(gaps, [&](double g) { return g > wide; }));
  return std::min(std::max(kUsualMostGroups, count + 1), values.size() / kSmallestGroup);
}

}  // namespace

ColumnGroups find_groups(std::span<const double> values, std::size_t rows) {
  require(values.size() <= std::min(rows, kMostValues), "too many quantiles");
  // A rounded value stands for an even spread over its step.
  const double step = rounding_step(values), rounding = step * step / 12;
  ColumnGroups found;
  const std::size_t most = most_groups(values);
  if (most < 2) return found;
  const LeastSquaresRuns splits(values, most);
  const double overall = std::sqrt(Run(values).squares / double(values.size()));
  for (std::size_t runs = 2; runs <= most; ++runs) {
    const std::vector<std::size_t> borders = splits.borders(runs);
    const Split split = judge(values, borders, rounding, double(rows) / double(values.size()));
    found.is_likely |= split.separation > kLikely && (runs == 2 || split.margin > 1);
    if (!(split.margin > 1)) continue;
    found.is_clear |= split.margin > kClear;
    found.is_wide = kWidened * split.spread < overall;
    found.spread = split.spread, found.gap = split.gap;
    found.borders.clear();
    for (std::size_t i = 1; i < runs; ++i) {
      found.borders.push_back(std::midpoint(values[borders[i] - 1], values[borders[i]]));
    }
  }
  return found;
}

}  // namespace spanwood
