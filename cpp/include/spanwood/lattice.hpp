#pragma once

#include <optional>
#include <vector>

#include "spanwood/team.hpp"
#include "spanwood/types.hpp"

namespace spanwood {

// Every value of a rounded table is its column's least value plus a whole number of steps.
struct Lattice {
  double step;
  double tolerance;  // in steps: how far rounding error may have moved a value
};

struct Layout {
  std::vector<Index> columns;  // those that vary, or else the first
  std::vector<double> origin;  // the least value of each
  std::optional<Lattice> lattice;
};

// The table must be finite. The step is the largest that fits.
Layout find_layout(MatrixView<double> table, Team& team);

}  // namespace spanwood
