#pragma once

#include <memory>
#include <span>
#include <vector>

#include "neighbors/lists.hpp"
#include "neighbors/norms.hpp"
#include "spanwood/pair_weights.hpp"
#include "spanwood/points.hpp"

namespace spanwood {

// Some rows against a run of columns of the matrix of all pairs, each with a limit.
struct Tile {
  static constexpr std::size_t kMaxRows = 96;
  static constexpr std::size_t kMaxColumns = 768;
  // A tile's first column is a multiple of this.
  static constexpr std::size_t kAlignment = 16;

  std::span<const Index> rows;  // ascending
  const double* row_limits;
  Index first, last;
  const double* column_limits;  // from `first` on
};

// Looks through all pairs for the few that matter.
class PairScanner {
 public:
  virtual ~PairScanner() = default;
  virtual std::size_t size() const = 0;
  // The number of columns in a tile that suits this scanner.
  virtual std::size_t tile_width() const = 0;
  // Appends each pair of row < column whose exact weight is within either one's limit.
  virtual void scan(const Tile& tile, std::vector<Edge>& hits) const = 0;
  // Keeps only the given items, numbered in that order; false if the scanner cannot.
  virtual bool rearrange(std::span<const Index>, Team&) { return false; }
};

std::unique_ptr<PairScanner> make_scanner(const PairWeights& weights);
// Of the reduced distances between points.
std::unique_ptr<PairScanner> make_scanner(MatrixView<double> points, Norm norm, Team& team);

// Full lists of 1 <= k < size() neighbours, from one look at each pair.
NeighborLists scan_neighbors(const PairScanner& scanner, std::size_t k, Team& team);

// Full lists for the first items, the queries, of their neighbours among the items from `first` on.
NeighborLists scan_queries(const PairScanner& scanner, std::size_t queries, Index first,
                           std::size_t k, Team& team);

// The cost of scanning some pairs of points, in the units of NearestSearch::estimate_work.
inline double scanning_work(double pairs, std::size_t dimensions, Norm norm) {
  const auto d = double(dimensions);
  if (norm.p == 2) return pairs * (d + 4) / 20;
  return pairs * (has_own_policy(norm) ? (d + 2) / 4 : 8 * d);
}

}  // namespace spanwood
