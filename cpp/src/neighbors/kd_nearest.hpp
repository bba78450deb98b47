#pragma once

#include <optional>

#include "neighbors/kd_tree.hpp"
#include "neighbors/lists.hpp"
#include "runtime/dispatch.hpp"
#include "spanwood/points.hpp"

namespace spanwood {

// A search for the nearest points of `tree` to each point of `queries`. Where the two are one
// tree, a point is not its own neighbour. Lists are indexed by, and hold, positions.
struct NearestSearch {
  const KdTree& tree;
  const KdTree& queries;
  Norm norm;
  Ties ties;
  NeighborLists& lists;
  // By id. Given only where the points lie on a Grid, and then ties cost nothing.
  std::span<const Index> positions = {};

  void run(Team& team) const;
  // What run would cost, from a sample: in coordinates compared, a SIMD batch counting as one.
  double estimate_work(Team& team) const;
};

// Each point's k nearest others, unless a sample shows that they would take more work than
// `budget`.
std::optional<NeighborLists> own_neighbors(const KdTree& tree, Norm norm, std::size_t k, Ties ties,
                                           bool on_grid, double budget, Team& team);

// Fills the lists of some of the queries' leaves, and returns the work done.
template <Isa>
std::size_t search_nearest(const NearestSearch& search, std::span<const Index> leaves, Team& team);

}  // namespace spanwood
