#pragma once

#include "neighbors/pair_scanner.hpp"
#include "runtime/dispatch.hpp"

namespace spanwood {

// Points in runs of Tile::kAlignment, each run stored coordinate by coordinate.
template <class T>
struct Panels {
  static constexpr std::size_t kWidth = Tile::kAlignment;

  Panels(std::size_t points, std::size_t dimensions)
      : dimensions(dimensions), values((points + kWidth - 1) / kWidth * kWidth * dimensions) {
    if (points > 0) std::fill(values.end() - kWidth * dimensions, values.end(), T{0});
  }
  // Coordinate c of the point is at [c * kWidth].
  T* of(std::size_t point) { return &values[offset(point)]; }
  const T* of(std::size_t point) const { return &values[offset(point)]; }
  std::size_t offset(std::size_t point) const {
    return point / kWidth * kWidth * dimensions + point % kWidth;
  }

  std::size_t dimensions;
  Buffer<T> values;
};

// Centred points in single precision. Half a squared distance is at least
// half_norms[i] + half_norms[j] - dot(i, j), whatever the rounding.
struct RoughPoints {
  // Single precision has a narrow range, and this moves the points to its middle.
  static constexpr double kScale = 0x1p32;

  Buffer<float> rows;
  Panels<float> columns;
  Buffer<float> half_norms;  // padded as the panels are
  double tolerance;          // relative
};

// Appends the pairs of row < column that the rough points cannot rule out, each with its limit
// in place of a weight.
template <Isa>
void filter_pairs(const RoughPoints& points, const Tile& tile, std::vector<Edge>& pairs);

// Appends the pairs of `row` with the columns [first, last) that are within a limit. Both arrays
// start at `first`.
template <Isa>
void select_pairs(Index row, double row_limit, Index first, Index last, const double* weights,
                  const double* column_limits, std::vector<Edge>& hits);

// The reduced distances from one point to the points [first, last), for a norm with a policy.
template <Isa>
void measure_run(const double* point, const Panels<double>& panels, Norm norm, Index first,
                 Index last, double* reduced);

}  // namespace spanwood
