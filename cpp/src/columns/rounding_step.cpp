#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "spanwood/columns.hpp"

namespace spanwood {
namespace {

constexpr std::size_t kFewestValues = 4;  // fewer may as well be groups
constexpr double kEven = 1.01;            // steps that differ less are equal, also as floats

// The distances between the successive values that occur at least so often.
std::vector<double> gaps_between(std::span<const double> values,
                                 std::span<const std::size_t> counts, std::size_t least) {
  std::vector<double> gaps;
  const double* previous = nullptr;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (counts[i] < least) continue;
    if (previous) gaps.push_back(values[i] - *previous);
    previous = &values[i];
  }
  return gaps;
}

double even_step(std::vector<double> gaps) {
  // Wider gaps skip values that did not happen to occur.
  std::ranges::nth_element(gaps, gaps.begin() + std::ptrdiff_t(gaps.size() / 4));
  const double usual = gaps[gaps.size() / 4];
  const auto even = std::size_t(std::ranges::count_if(
      gaps, [&](double gap) { return gap / kEven < usual && usual / kEven < gap; }));
  return even + 1 >= kFewestValues && 4 * even >= gaps.size() ? usual : 0;
}

// The logarithms or roots of counts start with their widest step, and each next is a little less.
double widest_shrinking_step(std::span<const double> gaps) {
  constexpr std::size_t kFewestSteps = 4;
  if (gaps.size() < kFewestSteps) return 0;
  for (std::size_t i = 1; i < kFewestSteps; ++i) {
    if (gaps[i] * kEven > gaps[i - 1] || gaps[i] < 0.4 * gaps[i - 1]) return 0;
  }
  return gaps[0];
}

}  // namespace

double rounding_step(std::span<const double> values) {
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
  const auto common = gaps_between(halves, counts, (ranked[kFewestValues - 1] + 3) / 4);
  double step = even_step(common);
  if (step == 0 && 2 * halves.size() <= values.size()) {
    step = std::max(widest_shrinking_step(common),
                    widest_shrinking_step(gaps_between(halves, counts, 1)));
  }
  return std::min(2 * step, std::numeric_limits<double>::max());
}

}  // namespace spanwood
