#pragma once

#include <queue>
#include <tuple>

#include "cluster/contact/survey.hpp"
#include "runtime/disjoint_sets.hpp"

namespace spanwood::contact {

// The borders by cost. The heap holds one offer for each piece, not one for each border; an offer
// that is out of date when it comes up is made anew. A border that is gone has first == kNoIndex.
template <class Cost>
class BorderQueue {
 public:
  BorderQueue(std::size_t pieces, const std::vector<Border>& borders)
      : costs(borders.size()), around(pieces), borders_(borders), offers_made_(pieces) {
    for (std::vector<Index>& ids : around) ids.reserve(4 * borders.size() / pieces);
    for (Index id = 0; id < borders.size(); ++id) {
      around[borders[id].first].push_back(id);
      around[borders[id].second].push_back(id);
    }
  }

  void offer_cheapest_of(Index piece) {
    Index best = kNoIndex;
    for (const Index id : around[piece]) {
      if (borders_[id].first == kNoIndex) continue;
      if (best == kNoIndex || rank(id) < rank(best)) best = id;
    }
    if (best != kNoIndex) heap_.push({rank(best), best, piece, ++offers_made_[piece]});
  }

  Index cheapest() {
    while (true) {
      require(!heap_.empty(), "the edges do not form a tree");
      const Offer offer = heap_.top();
      heap_.pop();
      if (offer.number != offers_made_[offer.piece]) continue;
      if (!(offer.rank < rank(offer.id)) && !(rank(offer.id) < offer.rank)) {
        if (borders_[offer.id].first != kNoIndex) return offer.id;
      }
      offer_cheapest_of(offer.piece);
    }
  }

  std::vector<Cost> costs;
  std::vector<std::vector<Index>> around;  // each piece's borders

 private:
  struct Rank {
    Cost cost;
    std::uint64_t ends;
    bool operator<(const Rank& other) const {
      return cost < other.cost || (!(other.cost < cost) && ends < other.ends);
    }
  };
  struct Offer {
    Rank rank;
    Index id, piece, number;
    bool operator<(const Offer& other) const { return other.rank < rank; }
  };
  Rank rank(Index id) const {
    return {costs[id], std::uint64_t{borders_[id].first} << 32 | borders_[id].second};
  }

  const std::vector<Border>& borders_;
  std::vector<Index> offers_made_;
  std::priority_queue<Offer> heap_;
};

// Merges touching pieces, cheapest border first and ties to the smaller numbers, until one is
// left. A merged piece goes by its smaller number. Returns the borders in the order merged.
//   cost(border) -> something ordered;  join(border) makes `second` part of `first`
template <class Cost, class Join>
std::vector<Border> agglomerate(std::size_t pieces, std::vector<Border> borders, Team& team,
                                Cost cost, Join join) {
  BorderQueue<decltype(cost(borders[0]))> queue(pieces, borders);
  for (Index id = 0; id < borders.size(); ++id) {
    if (id % Team::kLightGrain == 0) team.checkpoint();
    queue.costs[id] = cost(borders[id]);
  }
  for (Index piece = 0; piece < pieces; ++piece) queue.offer_cheapest_of(piece);

  std::vector<Border> merged;
  std::vector<Index> border_with(pieces, kNoIndex), kept;
  while (merged.size() + 1 < pieces) {
    if (merged.size() % 16 == 0) team.checkpoint();
    Border& cheapest = borders[queue.cheapest()];
    const Index a = cheapest.first, b = cheapest.second;
    merged.push_back(cheapest);
    join(cheapest);
    cheapest.first = kNoIndex;

    kept.clear();
    for (const Index piece : {a, b}) {
      for (const Index id : queue.around[piece]) {
        Border& border = borders[id];
        if (border.first == kNoIndex) continue;
        const Index other = border.first ^ border.second ^ piece;
        if (border_with[other] == kNoIndex) {
          border_with[other] = id;
          std::tie(border.first, border.second) = std::minmax(a, other);
          kept.push_back(id);
        } else {
          borders[border_with[other]] += border;
          border.first = kNoIndex;
        }
      }
    }
    for (const Index id : kept) {
      border_with[borders[id].first ^ borders[id].second ^ a] = kNoIndex;
      queue.costs[id] = cost(borders[id]);
    }
    queue.around[a].swap(kept);
    queue.around[b].clear();
    queue.offer_cheapest_of(a);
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
