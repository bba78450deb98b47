#include "cluster/contact/coordinates.hpp"

#include <cmath>
#include <numbers>

#include "cluster/contact/statistics.hpp"

namespace spanwood::contact {
namespace {

// Points spread over the whole order, but at no fixed stride, which a lattice could share.
std::vector<Index> scattered_points(std::size_t points) {
  const std::size_t count = std::min(points, kTestedPoints);
  std::vector<Index> chosen(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = i * points / count, width = (i + 1) * points / count - first;
    chosen[i] = Index(first + scrambled(i) % width);
  }
  return chosen;
}

// The usual distance from a value to the next, if most values are shared or evenly spaced.
double rounding_step(std::vector<double> values, double usual_spacing) {
  std::ranges::sort(values);
  std::vector<double> next;
  std::size_t levels = 0, shared = 0;
  for (std::size_t first = 0, last = 0; first < values.size(); first = last, ++levels) {
    while (last < values.size() && values[last] == values[first]) ++last;
    const double below = first > 0 ? values[first] - values[first - 1] : kInfinity;
    const double above = last < values.size() ? values[last] - values[first] : kInfinity;
    next.insert(next.end(), last - first, std::min(below, above));
    if (last - first > 1) shared += last - first;
  }
  const double step = median(next);
  const auto even = std::size_t(std::ranges::count_if(
      next, [&](double d) { return d <= step * kStepTolerance && step <= d * kStepTolerance; }));
  // Two values are each other's next, so it takes more than three quarters to show a grid.
  if (levels < 2 || (2 * shared <= values.size() && 4 * even <= 3 * values.size())) return 0;
  // Two or three values may as well be groups, unless neighbours commonly differ by that much.
  return levels > 3 || step <= usual_spacing * kStepTolerance ? step : 0;
}

}  // namespace

Coordinates::Coordinates(const ContactInput& input, std::span<const double> spacing)
    : table_(input.table),
      first_row_(input.first_row),
      first_factor_(std::ldexp(1.0, -(input.exponent / 2))),
      second_factor_(std::ldexp(1.0, input.exponent / 2 - input.exponent)) {
  const std::vector<Index> chosen = scattered_points(spacing.size());
  std::vector<double> values(chosen.size());
  std::ranges::transform(chosen, values.begin(), [&](Index i) { return spacing[i]; });
  // Where every point is the neighbour of every other, a spacing says nothing.
  const double usual_spacing = spacing.size() > kContactNeighbors ? median(values) : 0;
  for (std::size_t c = 0; c < table_.cols; ++c) {
    Index other = 1;
    while (other < spacing.size() && at(other, c) == at(0, c)) ++other;
    if (other == spacing.size()) continue;
    std::ranges::transform(chosen, values.begin(), [&](Index i) { return at(i, c); });
    require(std::ranges::all_of(values, [](double x) { return std::isfinite(x); }),
            "a coordinate is not finite");
    require(columns_.size() < kMostAxes, "too many columns vary");
    columns_.push_back(c);
    steps_.push_back(rounding_step(values, usual_spacing));
    cell_diagonal_ = std::hypot(cell_diagonal_, steps_.back());
  }
}

double Coordinates::distance(Index a, Index b) const {
  double sum = 0;
  for (const std::size_t column : columns_) {
    const double offset = at(a, column) - at(b, column);
    sum += offset * offset;
  }
  return std::sqrt(sum);
}

std::vector<double> Coordinates::of(std::span<const Index> points) const {
  std::vector<double> values(points.size() * dimensions());
  double* next = values.data();
  for (const Index point : points) {
    for (const std::size_t column : columns_) *next++ = at(point, column);
  }
  return values;
}

bool Coordinates::is_rounding_step(Index a, Index b) const {
  double longest_step = 0;
  for (std::size_t p = 0; p < dimensions(); ++p) {
    const double offset = std::abs(at(a, columns_[p]) - at(b, columns_[p]));
    if (offset <= steps_[p] * kStepTolerance) longest_step = std::max(longest_step, offset);
  }
  return std::numbers::sqrt2 * longest_step > kStepTolerance * distance(a, b);
}

}  // namespace spanwood::contact
