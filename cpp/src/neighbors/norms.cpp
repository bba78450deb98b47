#include "neighbors/norms.hpp"

namespace spanwood {
namespace {

double power(double base, double p) {
  if (p > 16 || p != int(p)) return std::pow(base, p);
  double product = base;
  for (int i = 1; i < int(p); ++i) product *= base;
  return product;
}

}  // namespace

double minkowski_distance(const double* a, const double* b, std::size_t dimensions, double p) {
  const double largest = reduced_distance({kInfinity}, a, b, dimensions);
  if (largest == 0) return 0;
  // Measured against the largest difference, the powers can neither overflow nor all vanish.
  double sum = 0;
  for (std::size_t c = 0; c < dimensions; ++c) sum += power(std::abs(a[c] - b[c]) / largest, p);
  return largest * std::pow(sum, 1 / p);
}

void check_norm(Norm norm) { require(norm.p >= 1, "the Minkowski order p must be at least 1"); }

void refuse_range_of_distances() {
  throw std::invalid_argument(
      "the distances span too many orders of magnitude: two different rows are closer than 1e-150 "
      "times the range of the data; round the data, or remove its extreme values");
}

}  // namespace spanwood
