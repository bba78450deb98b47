#include "spanwood/neighbors.hpp"

#include "neighbors/kd_nearest.hpp"
#include "neighbors/norms.hpp"

namespace spanwood {

Neighbors nearest_neighbors(const DistinctPoints& points, MatrixView<double> queries, std::size_t k,
                            Team& team, Norm norm) {
  check_norm(norm);
  require(k > 0, "the number of neighbours must be positive");
  require(queries.rows <= kMaxRows, "the queries are more than 2,000,000,000 rows");
  k = std::min(k, points.size());
  const std::size_t d = points.dimensions;
  const Buffer<double> scaled = points.to_point_units(queries, team);
  Neighbors nearest{k, Buffer<Index>(queries.rows * k), Buffer<double>(queries.rows * k)};
  if (queries.rows == 0) return nearest;

  const KdTree tree(points.view(), team), asked({scaled.data(), queries.rows, d}, team);
  NeighborLists lists(queries.rows, k);
  NearestSearch{tree, asked, norm, Ties::settle, lists}.run(team);
  const std::size_t grain = 1 + 8 * Team::kLightGrain / (k * d);
  team.parallel_for(queries.rows, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t query = begin; query < end; ++query) {
      for (std::size_t s = 0, at = asked.ids[query] * k; s < k; ++s, ++at) {
        const Index found = lists.of(query)[s];
        nearest.index[at] = tree.ids[found];
        nearest.distance[at] =
            length_of(norm, reduced_distance(norm, asked.point(query), tree.point(found), d));
      }
    }
  });
  return nearest;
}

}  // namespace spanwood
