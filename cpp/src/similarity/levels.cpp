#include "spanwood/levels.hpp"

#include <array>
#include <numeric>

#include "runtime/disjoint_sets.hpp"

namespace spanwood {
namespace {

// Calls merge(step, kept, absorbed) with the names of the two classes that each edge joins.
template <class Merge>
void replay(std::size_t items, std::span<const Index> ends, Team& team, Merge merge) {
  require(items > 0 && items <= kMaxRows && ends.size() == 2 * (items - 1),
          "expected the edges of a spanning tree");
  DisjointSets classes(items);
  for (std::size_t step = 0; step + 1 < items; ++step) {
    if (step % 4096 == 0) team.checkpoint();
    require(ends[2 * step] < items && ends[2 * step + 1] < items, "an edge leaves the tree");
    const Index a = classes.find(ends[2 * step]), b = classes.find(ends[2 * step + 1]);
    require(classes.unite(a, b), "the edges form a cycle");
    merge(step, std::min(a, b), std::max(a, b));
  }
}

// Nodes below `items` are leaves, and node items + t is made by merge t.
struct Dendrogram {
  std::size_t items;
  std::vector<std::array<Index, 2>> children;
  std::vector<Index> parent;
  std::vector<double> weight, inverse_weight;

  Dendrogram(std::span<const double> weights, std::span<const Index> ends, Team& team)
      : items(weights.size()), parent(2 * items, kNoIndex), weight(weights.begin(), weights.end()) {
    std::vector<Index> node(items);
    std::iota(node.begin(), node.end(), Index{0});
    replay(items, ends, team, [&](std::size_t step, Index kept, Index absorbed) {
      children.push_back({node[kept], node[absorbed]});
      weight.push_back(weight[node[kept]] + weight[node[absorbed]]);
      node[kept] = parent[node[kept]] = parent[node[absorbed]] = Index(items + step);
    });
    for (const double total : weight) inverse_weight.push_back(1 / total);
  }
};

}  // namespace

// Undoing the merges one by one, a class gives way to two parts, one of which is at least as near
// on average. So the nearest other class is a running minimum, and needs no search.
std::vector<double> silhouette_sums(MatrixView<double> distances, std::span<const Index> queries,
                                    std::span<const double> shares, std::span<const double> weights,
                                    std::span<const Index> ends, Team& team) {
  const std::size_t n = weights.size();
  require(
      distances.cols == n && distances.rows == queries.size() && shares.size() == queries.size(),
      "expected a distance from each query to each item");
  const Dendrogram tree(weights, ends, team);
  std::vector<double> sums(n), totals(2 * n - 1);
  std::vector<Index> holder(2 * n - 1, kNoIndex);  // the last query that each node held
  for (std::size_t q = 0; q < queries.size(); ++q) {
    team.checkpoint();
    const Index self = queries[q];
    require(self < n, "a query is not an item");
    for (std::size_t j = 0; j < n; ++j) totals[j] = weights[j] * distances.row(q)[j];
    totals[self] = 0;
    for (Index node = self; node != kNoIndex; node = tree.parent[node]) holder[node] = Index(q);
    for (std::size_t t = 0; t + 1 < n; ++t) {
      totals[n + t] = totals[tree.children[t][0]] + totals[tree.children[t][1]];
    }
    double within = 0, nearest = kInfinity;
    // Once alone in its class, a query scores zero.
    for (std::size_t t = n - 1; t-- > 0 && n + t > tree.parent[self];) {
      for (const Index part : tree.children[t]) {
        if (holder[part] == q) {
          within = totals[part] / (tree.weight[part] - weights[self]);
        } else {
          nearest = std::min(nearest, totals[part] * tree.inverse_weight[part]);
        }
      }
      const double larger = std::max(within, nearest);
      if (larger > 0) sums[t] += shares[q] * (nearest - within) / larger;
    }
  }
  return sums;
}

Buffer<double> merge_scatter(MatrixView<double> rows, std::span<const Index> ends, Team& team) {
  Buffer<double> means(rows.data, rows.data + rows.rows * rows.cols), sizes(rows.rows, 1.0);
  Buffer<double> scatter(ends.size() / 2);
  replay(rows.rows, ends, team, [&](std::size_t step, Index kept, Index absorbed) {
    const double share = sizes[absorbed] / (sizes[kept] + sizes[absorbed]);
    double square = 0;
    for (std::size_t k = 0; k < rows.cols; ++k) {
      const double difference = means[absorbed * rows.cols + k] - means[kept * rows.cols + k];
      square += difference * difference;
      means[kept * rows.cols + k] += share * difference;
    }
    scatter[step] = sizes[kept] * share * square;
    sizes[kept] += sizes[absorbed];
  });
  return scatter;
}

}  // namespace spanwood
