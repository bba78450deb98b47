#include "spanwood/hierarchy.hpp"

#include <bit>
#include <numeric>

#include "runtime/disjoint_sets.hpp"

namespace spanwood {
namespace {

constexpr const char* kNotForest = "the edges do not form a forest";

// Calls join(edge, a, b) with the names of the two sets that each edge unites, a < b.
template <class Join>
DisjointSets replay(ForestView forest, Team& team, Join join) {
  DisjointSets sets(forest.vertices);
  for (std::size_t e = 0; e < forest.edges(); ++e) {
    if (e % Team::kLightGrain == 0) team.checkpoint();
    const Index a = sets.find(forest.ends[2 * e]), b = sets.find(forest.ends[2 * e + 1]);
    require(sets.unite(a, b), kNotForest);
    join(e, std::min(a, b), std::max(a, b));
  }
  return sets;
}

}  // namespace

ForestView::ForestView(std::size_t vertices, std::span<const Index> ends)
    : vertices(vertices), ends(ends) {
  require(vertices > 0 && vertices <= kMaxRows && ends.size() % 2 == 0 && edges() < vertices,
          kNotForest);
  Index largest = 0;
  for (const Index end : ends) largest = std::max(largest, end);
  require(largest < vertices, "an edge names a vertex that does not exist");
}

Buffer<std::ptrdiff_t> component_labels(ForestView forest, Team& team) {
  DisjointSets sets = replay(forest, team, [](auto...) {});
  Buffer<std::ptrdiff_t> labels(forest.vertices);
  std::ptrdiff_t count = 0;
  for (Index vertex = 0; vertex < forest.vertices; ++vertex) {
    const Index first = sets.find(vertex);
    labels[vertex] = first == vertex ? count++ : labels[first];
  }
  return labels;
}

Buffer<double> linkage_matrix(ForestView forest, std::span<const double> heights, Team& team) {
  require(heights.size() == forest.edges(), "there must be one height for each edge");
  struct Cluster {
    Index name, size;
  };
  const std::size_t n = forest.vertices;
  Buffer<Cluster> clusters(n);
  for (Index vertex = 0; vertex < n; ++vertex) clusters[vertex] = {vertex, 1};
  Buffer<double> matrix(4 * (n - 1));
  const auto join = [&](std::size_t step, Index a, Index b) {
    const Cluster x = clusters[a], y = clusters[b];
    clusters[a] = {Index(n + step), x.size + y.size};
    matrix[4 * step] = std::min(x.name, y.name);
    matrix[4 * step + 1] = std::max(x.name, y.name);
    matrix[4 * step + 2] = step < heights.size() ? heights[step] : kInfinity;
    matrix[4 * step + 3] = clusters[a].size;
  };
  DisjointSets sets = replay(forest, team, join);
  std::size_t step = forest.edges();
  for (Index vertex = 1; step + 1 < n; ++vertex) {
    if (sets.find(vertex) == vertex) join(step++, 0, vertex);
  }
  return matrix;
}

std::vector<std::ptrdiff_t> tree_path(ForestView forest, std::size_t from, std::size_t to,
                                      Team& team) {
  require(from < forest.vertices && to < forest.vertices, "there is no such vertex");
  // Leaves other than `to` are peeled off. The exclusive or of a leaf's remaining neighbours is
  // its one neighbour, which ends up as its next step towards `to`.
  Buffer<Index> degree(forest.vertices, 0), next(forest.vertices, 0);
  for (std::size_t i = 0; i < forest.ends.size(); ++i) {
    if (i % Team::kLightGrain == 0) team.checkpoint();
    ++degree[forest.ends[i]];
    next[forest.ends[i]] ^= forest.ends[i ^ 1];
  }
  std::vector<bool> peeled(forest.vertices);
  for (Index start = 0; start < forest.vertices; ++start) {
    for (Index leaf = start; leaf != to && degree[leaf] == 1; leaf = next[leaf]) {
      if (leaf % Team::kLightGrain == 0) team.checkpoint();
      degree[leaf] = 0;
      peeled[leaf] = true;
      --degree[next[leaf]];
      next[next[leaf]] ^= leaf;
    }
  }
  std::vector<std::ptrdiff_t> path{std::ptrdiff_t(from)};
  for (std::size_t vertex = from; vertex != to; path.push_back(vertex = next[vertex])) {
    if (!peeled[vertex]) return {};
  }
  return path;
}

MergeIndex::MergeIndex(ForestView forest, Team& team)
    : edges_(forest.edges()), place_(forest.vertices), gaps_(forest.vertices) {
  // Each set is a chain that starts at its name; a merge appends one chain to the other.
  struct Chained {
    Index next, last, gap;
  };
  const std::size_t n = forest.vertices;
  Buffer<Chained> chain(n);
  for (Index vertex = 0; vertex < n; ++vertex) chain[vertex] = {kNoIndex, vertex, Index(edges_)};
  DisjointSets sets = replay(forest, team, [&](std::size_t e, Index a, Index b) {
    chain[chain[a].last].next = b;
    chain[chain[a].last].gap = Index(e);
    chain[a].last = chain[b].last;
  });
  for (Index first = 0, place = 0; place < n; ++first) {
    if (sets.find(first) != first) continue;
    for (Index vertex = first; vertex != kNoIndex; vertex = chain[vertex].next) {
      if (place % Team::kLightGrain == 0) team.checkpoint();
      gaps_[place] = chain[vertex].gap;
      place_[vertex] = place++;
    }
  }
  const std::size_t blocks = n / kBlock;
  runs_.emplace_back(blocks);
  for (std::size_t b = 0; b < blocks; ++b) runs_[0][b] = scan(b * kBlock, (b + 1) * kBlock);
  for (std::size_t half = 1; 2 * half <= blocks; half *= 2) {
    Buffer<Index> longer(blocks - 2 * half + 1);
    for (std::size_t b = 0; b < longer.size(); ++b) {
      longer[b] = std::max(runs_.back()[b], runs_.back()[b + half]);
    }
    runs_.push_back(std::move(longer));
  }
}

Index MergeIndex::scan(std::size_t begin, std::size_t end) const {
  Index latest = 0;
  for (std::size_t i = begin; i < end; ++i) latest = std::max(latest, gaps_[i]);
  return latest;
}

Index MergeIndex::latest_between(std::size_t begin, std::size_t end) const {
  const std::size_t first = (begin + kBlock - 1) / kBlock, last = end / kBlock;
  if (first >= last) return scan(begin, end);
  const int level = int(std::bit_width(last - first)) - 1;
  return std::max({scan(begin, first * kBlock), scan(last * kBlock, end), runs_[level][first],
                   runs_[level][last - (std::size_t{1} << level)]});
}

void MergeIndex::check(std::span<const double> values) const {
  require(values.size() == edges_ + 2, "there must be a value for each edge, and two more");
}

Buffer<double> MergeIndex::bottlenecks(std::span<const std::int64_t> u,
                                       std::span<const std::int64_t> v,
                                       std::span<const double> values, Team& team) const {
  check(values);
  require(u.size() == v.size(), "u and v differ in length");
  Buffer<double> found(u.size());
  team.for_each(u.size(), [&](std::size_t q) {
    const std::uint64_t a = u[q], b = v[q];
    require(a < place_.size() && b < place_.size(), "there is no such vertex");
    const auto [begin, end] = std::minmax(place_[a], place_[b]);
    found[q] = a == b ? values.back() : values[latest_between(begin, end)];
  });
  return found;
}

void MergeIndex::fill_matrix(std::span<const double> values, double* matrix, Team& team) const {
  check(values);
  const std::size_t n = place_.size();
  team.parallel_for(n, 1 + 65536 / n, [&](std::size_t begin, std::size_t end, std::size_t) {
    Buffer<Index> by_place(n);
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      const std::size_t own = place_[vertex];
      by_place[own] = Index(edges_ + 1);
      Index latest = 0;
      for (std::size_t p = own + 1; p < n; ++p)
        by_place[p] = latest = std::max(latest, gaps_[p - 1]);
      latest = 0;
      for (std::size_t p = own; p-- > 0;) by_place[p] = latest = std::max(latest, gaps_[p]);
      for (std::size_t j = 0; j < n; ++j) matrix[vertex * n + j] = values[by_place[place_[j]]];
    }
  });
}

}  // namespace spanwood
