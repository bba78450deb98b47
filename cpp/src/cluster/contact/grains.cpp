#include "cluster/contact/grains.hpp"

#include "runtime/disjoint_sets.hpp"

namespace spanwood::contact {
namespace {

constexpr std::size_t kOversize = 10;  // times the least size

// Kruskal's algorithm, but for the edges that would join two finished grains.
class Growth {
 public:
  Growth(const Contacts& contacts, std::size_t least_rows)
      : contacts_(contacts),
        least_rows_(least_rows),
        sets_(contacts.size()),
        rows_(contacts.count) {}

  void offer(std::size_t edge) {
    const Index u = contacts_.edges.row(edge)[0], v = contacts_.edges.row(edge)[1];
    const Index a = sets_.find(u), b = sets_.find(v);
    require(a != b, "the edges do not form a tree");
    const Index smaller = std::min(rows_[a], rows_[b]);
    if (smaller >= least_rows_) return;
    // A group no larger than the spacing's rank is never isolated, so spare it the look-ups.
    if (smaller > spacing_rank(contacts_.size()) &&
        contacts_.lengths[edge] >
            kIsolation * std::max(contacts_.spacing[u], contacts_.spacing[v])) {
      return;
    }
    sets_.unite(a, b);
    rows_[std::min(a, b)] = rows_[a] + rows_[b];
  }

  Index grain_of(Index point) { return sets_.find(point); }
  std::size_t rows_of(Index grain) const { return rows_[grain]; }

 private:
  const Contacts& contacts_;
  std::size_t least_rows_;
  DisjointSets sets_;
  Buffer<Index> rows_;
};

}  // namespace

Partition cut_into_grains(const Contacts& contacts, std::size_t least_rows, Team& team) {
  const std::size_t n = contacts.size();
  Growth growth(contacts, least_rows);
  for (std::size_t edge = 0; edge + 1 < n; ++edge) {
    if (edge % Team::kLightGrain == 0) team.checkpoint();
    growth.offer(edge);
  }
  Buffer<Index> grain(n);
  std::vector<bool> oversize(n);
  bool any_oversize = false;
  for (Index i = 0; i < n; ++i) {
    if (i % Team::kLightGrain == 0) team.checkpoint();
    grain[i] = growth.grain_of(i);
    oversize[i] = growth.rows_of(grain[i]) > kOversize * least_rows;
    any_oversize |= oversize[i];
  }
  if (!any_oversize) return renumbered(std::move(grain), n);

  // On a lattice, or where gaps widen steadily, one grain swallows the points one by one. Such
  // grains grow again with their edges taken as in a knockout: every other one, then half the rest.
  Buffer<Index> inner;
  for (Index edge = 0; edge + 1 < n; ++edge) {
    if (edge % Team::kLightGrain == 0) team.checkpoint();
    const Index u = contacts.edges.row(edge)[0], v = contacts.edges.row(edge)[1];
    if (oversize[u] && grain[u] == grain[v]) inner.push_back(edge);
  }
  Growth regrowth(contacts, least_rows);
  for (std::size_t step = 1; step <= inner.size(); step *= 2) {
    for (std::size_t i = step - 1; i < inner.size(); i += 2 * step) {
      if (i % Team::kLightGrain == step - 1) team.checkpoint();
      regrowth.offer(inner[i]);
    }
  }
  for (Index i = 0; i < n; ++i) {
    if (i % Team::kLightGrain == 0) team.checkpoint();
    if (oversize[i]) grain[i] = regrowth.grain_of(i);
  }
  return renumbered(std::move(grain), n);
}

}  // namespace spanwood::contact
