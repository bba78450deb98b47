#pragma once

#include <compare>
#include <vector>

#include "cluster/acmst/formulas.hpp"

namespace spanwood::acmst {

// The place of a pair of classes in the order of merging. A bound has no names, so it comes before
// every pair that ties with it.
struct Rank {
  double cost = kInfinity;
  double gap = kInfinity;  // of the closest leaves; counts only where the cost is infinite
  std::uint64_t names = 0;

  static Rank of_pair(double cost, double squared_gap, Index a, Index b) {
    return {settled_log(cost), cost < kInfinity ? 0 : settled(squared_gap),
            Edge::between(a, b, 0).ends()};
  }
  static Rank bound(double cost, double squared_gap) {
    return {safely_below(cost), cost < kInfinity ? 0 : squared_gap / kBeyondTies, 0};
  }
  friend auto operator<=>(const Rank&, const Rank&) = default;
};

// Another class that a class keeps an eye on.
struct Candidate {
  double cost;  // a bound that holds for as long as both stay within their slack
  double gap;
  Index other;
  Index survey;  // the other's at the time; after a later one, the pair is the other's to watch

  Rank rank() const { return {cost, gap, 0}; }
  friend bool operator>(const Candidate& a, const Candidate& b) { return a.rank() > b.rank(); }
};

// A candidate with a tighter bound, which holds only while the watcher's standing is unchanged.
struct Contender {
  Rank estimate;
  Candidate candidate;

  friend bool operator>(const Contender& a, const Contender& b) { return a.estimate > b.estimate; }
};

struct Partner {
  Rank rank;
  Index other = kNoIndex;
  Index rows = 0;  // the other's at the time, which tell whether it has changed
  double contact_cost = 0;
};

// The range within which a class may drift without a new survey. A small class has no slack.
struct Slack {
  static constexpr double kWidest = 0.2;  // of the logarithms, either way

  double least_density = 0;
  double most_density = 0;
  double least_leaves = 1;

  static Slack around(double log_density, Index leaves) {
    constexpr Index kFewLeaves = 24;
    // Wider slack means fewer surveys, but more pairs whose bounds cannot be told from the best.
    const double width = leaves < kFewLeaves ? 0 : std::min(kWidest, 2 / std::sqrt(leaves));
    return {log_density - width, log_density + width, leaves * (1 - width)};
  }
  bool exists() const { return least_density < most_density; }
  bool allows(double log_density, Index leaves) const {
    return exists() && least_density <= log_density && log_density <= most_density &&
           leaves >= least_leaves;
  }
};

struct Class {
  Index set = kNoIndex;
  Index name = kNoIndex;
  Index points = 1;
  Index rows = 0;  // 0 once absorbed
  Index survey = kNoIndex;
  Slack slack;
  Rank horizon;                       // no pair that the last survey left out comes before it
  std::vector<Candidate> candidates;  // a heap, least first
  std::vector<Contender> contenders;  // likewise
  Partner best;                       // of them all

  Rank next() const { return std::min(best.rank, horizon); }
};

}  // namespace spanwood::acmst
