#pragma once

#include "neighbors/norms.hpp"
#include "runtime/dispatch.hpp"

namespace spanwood {

// Prim's algorithm has nothing to set up, so it wins on small tables.
inline bool suits_prim(MatrixView<double> points, Norm norm) {
  const std::size_t most_rows = points.cols <= 3 ? 400 : 1000;
  return has_own_policy(norm) && points.rows <= most_rows && points.rows * points.cols <= 15'000;
}

// The tree's edges in no order, with reduced distances for weights.
template <Isa>
Buffer<Edge> prim_tree(MatrixView<double> points, Norm norm);

}  // namespace spanwood
