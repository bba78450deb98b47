#pragma once

#include "neighbors/kd_tree.hpp"
#include "runtime/dispatch.hpp"
#include "tree/forest.hpp"

namespace spanwood {

// One round's search from the open vertices to other components. Vertices are positions.
struct ForeignSearch {
  const KdTree& tree;
  const CompleteGraph& graph;
  Forest& forest;
  std::span<const Index> component_of_node;  // kNoIndex where a node holds several
  Index resting;                             // a component that does not search
};

// Settles the open vertices of some leaves, and returns the work done.
template <Isa>
std::size_t search_foreign(const ForeignSearch& search, std::span<const Index> leaves, Team& team);

// Runs Borůvka rounds until one component is left, or until the searches have compared more than
// `budget` coordinates (a SIMD batch counting as one).
void grow_by_kd_tree(const KdTree& tree, const CompleteGraph& graph, Forest& forest, double budget,
                     Team& team);

}  // namespace spanwood
