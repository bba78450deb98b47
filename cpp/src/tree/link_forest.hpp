#pragma once

#include <numeric>

#include "runtime/disjoint_sets.hpp"
#include "runtime/sort.hpp"

// The neighbour lists leave some components, the *fragments*, which must still be joined. We keep
// the best forest of *links* between them that is known so far. A pair of vertices can improve it
// only by weighing no more than the heaviest link on the path between their fragments.

namespace spanwood {

struct Link {
  Edge edge;
  Index a, b;  // fragments
};

class LinkForest {
 public:
  explicit LinkForest(std::size_t fragments) : fragments_(fragments) {}

  const std::vector<Link>& links() const { return links_; }
  double heaviest() const {
    return links_.size() + 1 == fragments_ ? links_.back().edge.weight : kInfinity;
  }

  // Kruskal's algorithm on the old links and the offered ones.
  void improve(Buffer<Link>& offered, Team& team) {
    offered.insert(offered.end(), links_.begin(), links_.end());
    sort_by_keys(
        offered, 2, [](const Link& link, std::size_t level) { return edge_key(link.edge, level); },
        team);
    DisjointSets sets(fragments_);
    links_.clear();
    for (const Link& link : offered) {
      if (sets.unite(link.a, link.b)) links_.push_back(link);
    }
    offered.clear();
  }

  // The heaviest link on the path from one fragment to each other, or infinity without a path.
  std::vector<double> bottlenecks_from(Index fragment) const {
    std::vector<double> bottleneck(fragments_, kInfinity);
    bottleneck[fragment] = -kInfinity;
    // Each set's members form a ring, and exchanging two successors splices two rings.
    std::vector<Index> next(fragments_);
    std::iota(next.begin(), next.end(), Index{0});
    for (const Link& link : links_) {
      if ((bottleneck[link.a] < kInfinity) != (bottleneck[link.b] < kInfinity)) {
        Index member = bottleneck[link.a] < kInfinity ? link.b : link.a;
        for (; bottleneck[member] == kInfinity; member = next[member]) {
          bottleneck[member] = link.edge.weight;
        }
      }
      std::swap(next[link.a], next[link.b]);
    }
    return bottleneck;
  }

 private:
  std::size_t fragments_;
  std::vector<Link> links_;  // lightest first
};

}  // namespace spanwood
