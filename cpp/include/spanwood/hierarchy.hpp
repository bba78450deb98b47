#pragma once

#include <span>
#include <vector>

#include "spanwood/team.hpp"
#include "spanwood/types.hpp"

namespace spanwood {

// The edges of a Tree, or the first of them, in merge order.
struct ForestView {
  ForestView(std::size_t vertices, std::span<const Index> ends);
  std::size_t edges() const { return ends.size() / 2; }

  std::size_t vertices;
  std::span<const Index> ends;
};

// Each vertex's component, numbered in order of first appearance.
Buffer<std::ptrdiff_t> component_labels(ForestView forest, Team& team);

// SciPy's linkage matrix, with four numbers to a merge. A forest's parts join at infinity.
Buffer<double> linkage_matrix(ForestView forest, std::span<const double> heights, Team& team);

// The vertices on the path between two, both included; empty if there is none.
std::vector<std::ptrdiff_t> tree_path(ForestView forest, std::size_t from, std::size_t to,
                                      Team& team);

// Tells in constant time which edge first connects two vertices: the last-merged on their path.
// With the vertices in a dendrogram's order, it is the latest of the merges between them.
//
// `values` holds what to report for each edge, then for no path, then for a vertex with itself.
class MergeIndex {
 public:
  MergeIndex(ForestView forest, Team& team);

  std::size_t vertices() const { return place_.size(); }
  Buffer<double> bottlenecks(std::span<const std::int64_t> u, std::span<const std::int64_t> v,
                             std::span<const double> values, Team& team) const;
  // For all pairs, row by row.
  void fill_matrix(std::span<const double> values, double* matrix, Team& team) const;

 private:
  static constexpr std::size_t kBlock = 16;

  void check(std::span<const double> values) const;
  Index scan(std::size_t begin, std::size_t end) const;
  Index latest_between(std::size_t begin, std::size_t end) const;

  std::size_t edges_;
  Buffer<Index> place_;              // of each vertex in the dendrogram
  Buffer<Index> gaps_;               // the edge that joins each place to the next
  std::vector<Buffer<Index>> runs_;  // [level][b]: the latest in 2^level blocks from block b
};

}  // namespace spanwood
