#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "spanwood/columns.hpp"

namespace spanwood {

double rounding_step(std::span<const double> values) {
  constexpr std::size_t kFewestValues = 4;  // fewer may as well be groups
  constexpr double kEven = 1.01;            // steps that differ less are equal, also as floats
  require(std::ranges::all_of(values, [](double x) { return std::isfinite(x); }) &&
              std::ranges::is_sorted(values),
          "expected finite values in ascending order");
  std::vector<double> halves;  // of the distinct values, so that no difference overflows
  std::vector<std::size_t> counts;
  for (const double value : values) {
    if (halves.empty() || value / 2 - halves.back() > 0x1p-49 * std::abs(value)) {
      halves.push_back(value / 2), counts.push_back(0);
    }
    ++counts.back();
  }
  if (halves.size() < kFewestValues) return 0;

  std::vector<std::size_t> ranked = counts;
  std::ranges::nth_element(ranked, ranked.begin() + (kFewestValues - 1), std::greater{});
  std::vector<double> gaps;
  const double* previous = nullptr;
  for (std::size_t i = 0; i < halves.size(); ++i) {
    if (4 * counts[i] < ranked[kFewestValues - 1]) continue;
    if (previous) gaps.push_back(halves[i] - *previous);
    previous = &halves[i];
  }
  // Wider gaps skip values that did not happen to occur.
  std::ranges::nth_element(gaps, gaps.begin() + std::ptrdiff_t(gaps.size() / 4));
  const double usual = gaps[gaps.size() / 4];
  const auto even = std::size_t(std::ranges::count_if(
      gaps, [&](double gap) { return gap / kEven < usual && usual / kEven < gap; }));
  if (even + 1 < kFewestValues || 4 * even < gaps.size()) return 0;
  return std::min(2 * usual, std::numeric_limits<double>::max());
}

}  // namespace spanwood
