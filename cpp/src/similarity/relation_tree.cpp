#include "runtime/sort.hpp"
#include "similarity/panel.hpp"

namespace spanwood {

using namespace similarity;

namespace {

class NegatedRelation final : public PairWeights {
 public:
  NegatedRelation(const Relation& relation, Rows rows, Team& team)
      : rows_(rows), panel_(relation, rows, team) {}

  std::size_t size() const override { return rows_.rows; }
  void fill(Index i, Index first, Index last, double* weights) const override {
    panel_.relate(slice(rows_, i, i + 1), first, last, weights, 0);
    for (std::size_t j = 0; j < last - first; ++j) weights[j] = -weights[j];
  }

 private:
  Rows rows_;
  Panel panel_;
};

void require_row_map(const RowMap& map, std::size_t points) {
  require(points > 0 && map.size() == points && map.rows() <= kMaxRows, "expected a row per point");
  for (const Index point : map.point_of_row) require(point < points, "a row has no point");
  for (std::size_t point = 0; point < points; ++point) {
    const Index row = map.first_row[point];
    require(row < map.rows() && map.point_of_row[row] == point, "a point has no row");
  }
}

}  // namespace

Tree relation_tree(const Relation& relation, Rows points, const RowMap& map,
                   std::optional<Norm> norm, Team& team) {
  require_comparable(relation, points, points);
  require_row_map(map, points.rows);
  require(relation.clamped, "a tree needs a relation in [0, 1]");
  const Tree shape = norm ? minimum_spanning_tree(points, team, {.norm = *norm})
                          : minimum_spanning_tree(NegatedRelation(relation, points, team), team);
  const Buffer<double> values = relation_of_pairs(relation, points, shape.ends, team);
  Buffer<Edge> edges(values.size());
  team.for_each(edges.size(), [&](std::size_t e) {
    edges[e] = Edge::between(shape.ends[2 * e], shape.ends[2 * e + 1], -values[e]);
  });
  // Stable, so that distance still orders the edges whose similarities round to one number.
  if (!std::ranges::is_sorted(values, std::greater{})) {
    sort_by_keys(
        edges, 1, [](const Edge& edge, std::size_t) { return sort_key(edge.weight); }, team);
  }
  Tree tree = tree_of_rows(edges, map, 0, team);
  const std::size_t repeats = map.rows() - map.size();
  team.for_each(tree.weights.size(),
                [&](std::size_t e) { tree.weights[e] = e < repeats ? 1 : 0 - tree.weights[e]; });
  return tree;
}

Buffer<Index> find_rows(Rows sorted, Rows rows, Team& team) {
  require(sorted.cols == rows.cols && sorted.rows <= kMaxRows, "expected the same columns");
  Buffer<Index> places(rows.rows);
  team.for_each(rows.rows, [&](std::size_t i) {
    const std::span row(rows.row(i), rows.cols);
    const auto known = [&](std::size_t j) { return std::span(sorted.row(j), sorted.cols); };
    std::size_t low = 0, high = sorted.rows;
    while (low < high) {
      const std::size_t middle = (low + high) / 2;
      if (std::ranges::lexicographical_compare(known(middle), row)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    places[i] = low < sorted.rows && std::ranges::equal(known(low), row) ? Index(low) : kNoIndex;
  });
  return places;
}

}  // namespace spanwood
