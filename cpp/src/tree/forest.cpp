#include "tree/forest.hpp"

#include "runtime/scan.hpp"

namespace spanwood {
namespace {
constexpr auto kRelaxed = std::memory_order_relaxed;
}

Forest::Forest(const CompleteGraph& graph, NeighborLists lists, Team& team)
    : graph_(graph),
      team_(team),
      lists_(std::move(lists)),
      components_(graph.size()),
      component_(components_),
      target_(components_),
      weight_(components_),
      best_(components_),
      parent_(components_),
      new_number_(components_) {
  edges_.reserve(components_ - 1);
  team_.for_each(components_, [&](std::size_t vertex) {
    component_[vertex] = target_[vertex] = Index(vertex);
    best_[vertex].store(kNoIndex, kRelaxed);
  });
}

void Forest::propose_from_lists() {
  const std::size_t k = lists_.k;
  const std::size_t grain = graph_.given || graph_.points.cols > 16 ? 1024 : Team::kLightGrain;
  team_.parallel_for(graph_.size(), grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    // Sorting the vertices into these two kinds first spares unpredictable branches.
    Index stale[Team::kLightGrain], proposing[Team::kLightGrain];
    std::size_t stale_count = 0, proposing_count = 0;
    for (Index vertex = Index(begin); vertex < end; ++vertex) {
      const Index target = target_[vertex];
      const bool awake = target != kNoIndex;
      const bool joined = component_[awake ? target : vertex] == component_[vertex];
      stale[stale_count] = proposing[proposing_count] = vertex;
      stale_count += awake & joined;
      proposing_count += !joined;
    }
    const std::size_t first_renewed = proposing_count;
    for (const Index vertex : std::span(stale, stale_count)) {
      const Index* list = lists_.of(vertex);
      const Index own = component_[vertex];
      Index target = kNoIndex;
      if (components_ == graph_.size()) {
        if (list[0] != vertex) target = list[0];
      } else {
        for (std::size_t s = k; s-- > 0;) {
          target ^= (target ^ list[s]) & (0 - Index(component_[list[s]] != own));
        }
      }
      target_[vertex] = target;
      weight_[vertex] = lists_.floor[vertex];
      proposing[proposing_count] = vertex;
      proposing_count += target != kNoIndex;
    }
    for (std::size_t i = first_renewed; i < proposing_count; ++i) {
      weight_[proposing[i]] = graph_.weight(proposing[i], target_[proposing[i]]);
    }
    for (const Index vertex : std::span(proposing, proposing_count)) compete(vertex);
  });
}

void Forest::hold_back_open_components() {
  team_.for_each(graph_.size(), [&](std::size_t vertex) {
    if (is_open(Index(vertex)) && limit(component_[vertex]) < kInfinity)
      hold_back(component_[vertex]);
  });
}

// Halves the path as it goes. Threads may race, but only ever store an ancestor.
Index Forest::find_root(Index component) {
  for (;;) {
    const Index parent = parent_[component].load(kRelaxed);
    const Index grandparent = parent_[parent].load(kRelaxed);
    if (parent == grandparent) return parent;
    parent_[component].store(grandparent, kRelaxed);
    component = grandparent;
  }
}

bool Forest::merge() {
  const std::size_t before = components_, first_edge = edges_.size();
  team_.for_each(before, [&](std::size_t own) {
    const Index vertex = best_[own].load(kRelaxed);
    Index parent = Index(own);
    if (vertex != kNoIndex) {
      // The order is total, so the only cycles are two components that chose the same edge.
      const Index other = component_[target_[vertex]];
      const bool is_root = (best_[other].load(kRelaxed) == target_[vertex]) &
                           (target_[target_[vertex]] == vertex) & (own < other);
      parent = is_root ? parent : other;
    }
    parent_[own].store(parent, kRelaxed);
  });
  const auto is_root = [&](std::size_t own) { return parent_[own].load(kRelaxed) == own; };
  number_chosen(
      before, team_, is_root,
      [&](std::size_t roots) {
        components_ = roots;
        edges_.resize(first_edge + before - roots);
      },
      [&](std::size_t own, std::size_t roots_before) {
        new_number_[own] = Index(roots_before);
        if (!is_root(own))
          edges_[first_edge + own - roots_before] = proposal(best_[own].load(kRelaxed));
      });
  if (components_ == before) return false;

  // For a moment, best_ holds each old component's new number.
  team_.for_each(before, [&](std::size_t own) {
    best_[own].store(new_number_[find_root(Index(own))], kRelaxed);
  });
  team_.for_each(graph_.size(), [&](std::size_t vertex) {
    component_[vertex] = best_[component_[vertex]].load(kRelaxed);
  });
  team_.for_each(components_, [&](std::size_t own) { hold_back(Index(own)); });
  team_.set_progress(1 - std::log(double(components_)) / std::log(double(graph_.size())));
  return true;
}

}  // namespace spanwood
