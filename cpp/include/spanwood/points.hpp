#pragma once

#include <cmath>
#include <vector>

#include "spanwood/team.hpp"
#include "spanwood/types.hpp"

namespace spanwood {

// Which rows each point stands for. Equal rows are one point.
struct RowMap {
  Buffer<Index> point_of_row;
  Buffer<Index> first_row;  // of each point

  std::size_t rows() const { return point_of_row.size(); }
  std::size_t size() const { return first_row.size(); }
  Buffer<Index> counts() const;
};

// The distinct rows of a table in lexicographic order, so that the rows' order cannot matter.
// A coordinate is (value - origin) / 2^exponent, which is exact and brings the widest column's
// range to about 1, so that squares cannot overflow. The origin is 0 but in constant columns.
struct DistinctPoints : RowMap {
  Buffer<double> coordinates;
  std::size_t dimensions = 0;
  std::vector<double> origin;
  int exponent = 0;

  MatrixView<double> view() const { return {coordinates.data(), size(), dimensions}; }
  double to_table_units(double length) const { return std::ldexp(length, exponent); }
  // Other rows, such as queries, in the points' units.
  Buffer<double> to_point_units(MatrixView<double> table, Team& team) const;
};

// Throws if the table is empty, too long, or holds a number that is not finite.
DistinctPoints distinct_points(MatrixView<double> table, Team& team);

// The Minkowski distance of order p >= 1: 1 is Manhattan, 2 Euclidean, infinity Chebyshev.
struct Norm {
  double p = 2;
};

}  // namespace spanwood
