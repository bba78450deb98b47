#pragma once

#include <span>

#include "neighbors/norms.hpp"
#include "spanwood/pair_weights.hpp"

namespace spanwood {

// The complete graph whose spanning tree is sought: of points under a norm, or of given weights.
// A search may number the vertices in an order of its own; ties and results go by their ids.
struct CompleteGraph {
  MatrixView<double> points = {};
  Norm norm = {};  // of order 1 for given weights, which are not reduced
  const PairWeights* given = nullptr;
  std::span<const Index> ids = {};  // empty where a vertex is its own id
  Buffer<double> core = {};         // empty, or the least weight of each vertex's edges

  std::size_t size() const { return given ? given->size() : points.rows; }
  Index id(Index vertex) const { return ids.empty() ? vertex : ids[vertex]; }

  // Calls call(distance), where distance(a, b) is between two vertices; reduced, for points.
  template <class Call>
  decltype(auto) with_distances(Call&& call) const {
    if (!given) {
      return with_distance(norm, points.cols, [&](auto distance) {
        return call([distance, rows = points](Index a, Index b) {
          return distance(rows.row(a), rows.row(b));
        });
      });
    }
    return call([this](Index a, Index b) {
      double weight;
      given->fill(std::min(a, b), std::max(a, b), std::max(a, b) + 1, &weight);
      return weight;
    });
  }
  double distance(Index a, Index b) const {
    return with_distances([&](auto distance) { return distance(a, b); });
  }
  double weight(Index a, Index b, double distance) const {
    return core.empty() ? distance : std::max({distance, core[a], core[b]});
  }
  double weight(Index a, Index b) const { return weight(a, b, distance(a, b)); }
  Edge edge(Index a, Index b, double weight) const { return Edge::between(id(a), id(b), weight); }
};

}  // namespace spanwood
