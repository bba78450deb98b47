#pragma once

#include <queue>
#include <tuple>

#include "cluster/contact/survey.hpp"
#include "runtime/disjoint_sets.hpp"

namespace spanwood::contact {

// Merges touching pieces, cheapest border first and ties to the smaller numbers, until one is
// left. A merged piece goes by its smaller number. Returns the borders in the order merged.
//   cost(border) -> something ordered;  join(border) makes `second` part of `first`
template <class Cost, class Join>
std::vector<Border> agglomerate(std::size_t pieces, std::vector<Border> borders, Team& team,
                                Cost cost, Join join) {
  using Offer = std::tuple<decltype(cost(borders[0])), Index, Index, Index, Index>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  std::vector<Index> version(borders.size());  // kNoIndex once a border is gone
  const auto offer = [&](Index id) {
    offers.emplace(cost(borders[id]), borders[id].first, borders[id].second, id, ++version[id]);
  };
  std::vector<std::vector<Index>> around(pieces);
  for (Index id = 0; id < borders.size(); ++id) {
    if (id % Team::kLightGrain == 0) team.checkpoint();
    around[borders[id].first].push_back(id);
    around[borders[id].second].push_back(id);
    offer(id);
  }

  std::vector<Border> merged;
  std::vector<Index> border_with(pieces, kNoIndex), kept;
  while (merged.size() + 1 < pieces) {
    require(!offers.empty(), "the edges do not form a tree");
    const auto [least, a, b, cheapest, offered] = offers.top();
    offers.pop();
    if (version[cheapest] != offered) continue;
    team.checkpoint();
    version[cheapest] = kNoIndex;
    merged.push_back(borders[cheapest]);
    join(borders[cheapest]);

    kept.clear();
    for (const Index piece : {a, b}) {
      for (const Index id : around[piece]) {
        if (version[id] == kNoIndex) continue;
        const Index other = borders[id].first ^ borders[id].second ^ piece;
        if (border_with[other] != kNoIndex) {
          borders[border_with[other]] += borders[id];
          version[id] = kNoIndex;
          continue;
        }
        border_with[other] = id;
        borders[id].first = std::min(a, other);
        borders[id].second = std::max(a, other);
        kept.push_back(id);
      }
    }
    for (const Index id : kept) {
      border_with[borders[id].first ^ borders[id].second ^ a] = kNoIndex;
      offer(id);
    }
    around[a].swap(kept);
  }
  return merged;
}

// The groups of pieces that there were when `groups` of them were left.
inline Partition groups_at(const std::vector<Border>& merged, std::size_t groups) {
  const std::size_t pieces = merged.size() + 1;
  DisjointSets sets(pieces);
  for (std::size_t i = 0; i + groups < pieces; ++i) sets.unite(merged[i].first, merged[i].second);
  Buffer<Index> label(pieces);
  for (Index i = 0; i < pieces; ++i) label[i] = sets.find(i);
  return renumbered(std::move(label), pieces);
}

}  // namespace spanwood::contact
