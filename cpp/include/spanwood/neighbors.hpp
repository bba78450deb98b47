#pragma once

#include <memory>

#include "spanwood/points.hpp"

namespace spanwood {

// How points are searched. The result is the same either way.
enum class Algorithm { automatic, kd_tree, brute };

// Exact lists of k neighbours each, nearest first, ties to the smaller index.
struct Neighbors {
  std::size_t k = 0;
  Buffer<Index> index;
  Buffer<double> distance;

  const Index* of(std::size_t i) const { return index.data() + i * k; }
  const double* distances_of(std::size_t i) const { return distance.data() + i * k; }
};

struct KdTree;

// Points made ready for many queries. Threads may share one.
class NeighborIndex {
 public:
  NeighborIndex(DistinctPoints points, Team& team);

  const DistinctPoints& points() const { return points_; }
  // The min(k, points) nearest points of each query. Queries are in the table's units, and
  // distances in the points'.
  Neighbors nearest(MatrixView<double> queries, std::size_t k, Team& team, Norm norm = {}) const;

 private:
  DistinctPoints points_;
  std::shared_ptr<const KdTree> tree_;
};

}  // namespace spanwood
