#pragma once

#include "neighbors/norms.hpp"
#include "runtime/dispatch.hpp"
#include "spanwood/pair_weights.hpp"

namespace spanwood {

// Prim's algorithm has nothing to set up, so it wins on small inputs.
inline bool suits_prim(MatrixView<double> points, Norm norm) {
  const std::size_t most_rows = points.cols <= 3 ? 400 : 1000;
  return has_own_policy(norm) && points.rows <= most_rows && points.rows * points.cols <= 15'000;
}
inline bool suits_prim(const PairWeights& weights) { return weights.size() <= 300; }

// The tree's edges in no order, with reduced distances for weights.
template <Isa>
Buffer<Edge> prim_tree(MatrixView<double> points, Norm norm);

// The same of a full, symmetric matrix of finite weights.
template <Isa>
Buffer<Edge> prim_tree(MatrixView<double> weights);

}  // namespace spanwood
