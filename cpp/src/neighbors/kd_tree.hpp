#pragma once

#include <span>
#include <vector>

#include "neighbors/dimensions.hpp"
#include "spanwood/team.hpp"
#include "spanwood/types.hpp"

namespace spanwood {

// A k-d tree with tight boxes. It keeps its own copy of the points, in the order of its leaves; a
// point's place in that order is its *position*.
struct KdTree {
  static constexpr std::size_t kLeafSize = 16;
  // Up to here a k-d tree beats a look at all pairs, whatever the data.
  static constexpr std::size_t kFewDimensions = 4;

  struct Node {
    Index begin, end;  // positions
    Index left;        // the right child follows it; 0 in a leaf
    Index parent;
    Index axis;
    double split;  // the left child lies below it

    bool is_leaf() const { return left == 0; }
    std::size_t size() const { return end - begin; }
  };

  // Columns of few values are best split `in_order`, each until it is constant.
  enum class Splits { widest_first, in_order };

  KdTree(MatrixView<double> points, Team& team, std::size_t leaf_size = kLeafSize,
         Splits splits = Splits::widest_first);

  std::size_t size() const { return ids.size(); }
  MatrixView<double> view() const { return {coordinates.data(), size(), dimensions}; }
  const double* point(std::size_t position) const { return &coordinates[position * dimensions]; }
  // The lowest coordinates, then the highest.
  const double* box(std::size_t node) const { return &boxes[node * 2 * dimensions]; }

  // Calls visit(node) for every node, children before their parent.
  template <class Visit>
  void visit_upwards(Team& team, Visit visit) const {
    team.parallel_for(branches.size() - 1, 1, [&](std::size_t b, std::size_t, std::size_t) {
      for (Index node = branches[b + 1]; node-- > branches[b];) visit(node);
    });
    for (Index node = branches.front(); node-- > 0;) visit(node);
  }

  std::size_t dimensions;
  Buffer<double> coordinates;
  Buffer<Index> ids;  // the given number of the point at each position
  Buffer<Node> nodes;
  Buffer<double> boxes;
  Buffer<Index> leaves;         // from left to right
  std::vector<Index> branches;  // bounds of runs of nodes that hang from the first few
};

}  // namespace spanwood
