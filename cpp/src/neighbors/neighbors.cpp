#include "spanwood/neighbors.hpp"

#include "neighbors/kd_nearest.hpp"
#include "neighbors/norms.hpp"
#include "neighbors/pair_scanner.hpp"

namespace spanwood {
namespace {

// A scanner works in single precision, whose range does not reach very distant queries.
bool can_scan(MatrixView<double> queries, const KdTree& tree) {
  constexpr double kReach = 0x1p10;
  for (std::size_t i = 0; i < queries.rows; ++i) {
    if (reduced_distance({kInfinity}, queries.row(i), tree.point(0), queries.cols) > kReach)
      return false;
  }
  return queries.rows + tree.size() <= kMaxRows;
}

// Compares every query with every point. The scanner sees the queries, and then the points.
Neighbors by_scanning(MatrixView<double> points, MatrixView<double> queries, std::size_t k,
                      Norm norm, Team& team) {
  const std::size_t skipped =
      (queries.rows + Tile::kAlignment - 1) / Tile::kAlignment * Tile::kAlignment;
  const std::size_t d = points.cols, total = skipped + points.rows;
  Buffer<double> both(total * d);
  team.parallel_for(
      total, 1 + Team::kLightGrain / d, [&](std::size_t begin, std::size_t end, auto) {
        for (std::size_t i = begin; i < end; ++i) {
          std::copy_n(i < skipped ? queries.row(i % queries.rows) : points.row(i - skipped), d,
                      &both[i * d]);
        }
      });
  const auto scanner = make_scanner({both.data(), total, d}, norm, team);
  const NeighborLists lists = scan_queries(*scanner, queries.rows, Index(skipped), k, team);
  Neighbors nearest{k, Buffer<Index>(queries.rows * k), Buffer<double>(queries.rows * k)};
  team.parallel_for(queries.rows * k, 256, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t at = begin; at < end; ++at) {
      const Index found = nearest.index[at] = Index(lists.index[at] - skipped);
      nearest.distance[at] =
          length_of(norm, reduced_distance(norm, queries.row(at / k), points.row(found), d));
    }
  });
  return nearest;
}

Neighbors by_tree(const NearestSearch& search, Team& team) {
  search.run(team);
  const KdTree &tree = search.tree, &asked = search.queries;
  const std::size_t k = search.lists.k, d = tree.dimensions;
  Neighbors nearest{k, Buffer<Index>(asked.size() * k), Buffer<double>(asked.size() * k)};
  const std::size_t grain = 1 + 8 * Team::kLightGrain / (k * d);
  team.parallel_for(asked.size(), grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    with_distance(search.norm, d, [&](auto distance) {
      for (std::size_t query = begin; query < end; ++query) {
        for (std::size_t s = 0, at = asked.ids[query] * k; s < k; ++s, ++at) {
          const Index found = search.lists.of(query)[s];
          nearest.index[at] = tree.ids[found];
          nearest.distance[at] =
              length_of(search.norm, distance(asked.point(query), tree.point(found)));
        }
      }
    });
  });
  return nearest;
}

}  // namespace

NeighborIndex::NeighborIndex(DistinctPoints points, Team& team)
    : points_(std::move(points)), tree_(std::make_shared<KdTree>(points_.view(), team)) {}

Neighbors NeighborIndex::nearest(MatrixView<double> table, std::size_t k, Team& team,
                                 Norm norm) const {
  const KdTree& tree = *tree_;
  check_norm(norm);
  require(k > 0, "the number of neighbours must be positive");
  require(table.rows <= kMaxRows, "the queries are more than 2,000,000,000 rows");
  k = std::min(k, points_.size());
  const Buffer<double> scaled = points_.to_point_units(table, team);
  const MatrixView<double> queries{scaled.data(), table.rows, table.cols};
  if (queries.rows == 0) return {k, {}, {}};

  // Queries search together only if they are about as close to each other as the points are.
  const std::size_t together = 4 * KdTree::kLeafSize * queries.rows / tree.size();
  const KdTree asked(queries, team, std::clamp<std::size_t>(together, 1, KdTree::kLeafSize));
  NeighborLists lists(queries.rows, k);
  const NearestSearch search{tree, asked, norm, Ties::settle, lists};
  // Preparing a scan costs as much as scanning for a few hundred queries.
  const double pairs = double(queries.rows + 300) * double(tree.size());
  if (queries.cols > KdTree::kFewDimensions && queries.rows > KdTree::kLeafSize &&
      search.estimate_work(team) > scanning_work(pairs, queries.cols, norm) &&
      can_scan(queries, tree)) {
    return by_scanning(points_.view(), queries, k, norm, team);
  }
  return by_tree(search, team);
}

}  // namespace spanwood
