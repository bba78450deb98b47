#pragma once

#include <span>
#include <vector>

#include "spanwood/types.hpp"

// What the values of one column show. They are given in ascending order.
namespace spanwood {

// The step to which the values are rounded, or 0. It is the usual distance between the most
// repeated values, if these are evenly spaced. Rarer values may lie between them, as where most
// people give their age in fives. For the logarithms or roots of counts it is the widest step.
double rounding_step(std::span<const double> values);

// How many standard deviations apart two groups of this size may lie by chance. The halves of an
// even spread lie sqrt(12) apart, and small samples stray above that.
inline double chance_separation(double size) { return 3.7 + 12 / size; }

// The most runs of least squares that lie farther apart than chance makes them.
struct ColumnGroups {
  bool is_likely = false;  // some split is wider than an even spread's, if not beyond chance
  bool is_clear = false;   // some split is well beyond chance
  bool is_wide = false;    // the groups make the column much wider than they are
  double spread = 0;       // the standard deviation within them; 0 if there are none
  double gap = 0;          // the least between neighbouring means
  std::vector<double> borders;
};

// `values` are evenly spaced quantiles of a column of `rows` rows, at most about 1 in magnitude.
ColumnGroups find_groups(std::span<const double> values, std::size_t rows);

}  // namespace spanwood
