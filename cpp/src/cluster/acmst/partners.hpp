#pragma once

#include "cluster/acmst/classes.hpp"
#include "cluster/acmst/leaf_index.hpp"
#include "cluster/acmst/pair_costs.hpp"

namespace spanwood::acmst {

// Keeps, for each class, its best partner among those that it watches.
//
// A survey lists the classes near enough to matter soon, each with a lower bound of its cost, and
// one bound, the horizon, for all the rest. A pair is watched by whichever class was surveyed last,
// and by the other too if that has slack. So every pair is under some class's next(), and the least
// next() is either the best pair of all or a horizon that must be pushed back.
//
// A large class that absorbs a small one keeps its survey: its bounds allow for the drift of its
// density, and only its new leaves need a search.
class Partners {
 public:
  Partners(const Sites& sites, const SiteSets& sets, std::span<const Index> rows, Team& team);

  const Class& operator[](Index k) const { return classes_[k]; }
  double log_edge_density(Index k) const { return densities_[k]; }
  bool is_current(const Partner& partner) const {
    return partner.other != kNoIndex && classes_[partner.other].rows == partner.rows;
  }

  // The first survey of a lone point needs only its neighbours, none of the rest being nearer
  // than `squared_radius`.
  void begin(Index site, std::span<const Index> neighbors, double squared_radius);
  // Class k has absorbed `other`, and is now `set`. `changed` holds the other's former leaves and
  // the sites that became or ceased to be leaves.
  void absorb(Index k, Index other, Index former_leaves, Index set, std::vector<Index>& changed,
              const Rank& level);
  // Pushes the class's horizon beyond `level`.
  void survey(Index k, const Rank& level);
  void choose_best(Index k);

 private:
  LeafIndex::Range range_for(const Slack& slack, double cost) const;
  Rank horizon_at(const Slack& slack, double squared_reach) const;
  void add_leaves(Index k, std::span<const Index> leaves);
  void keep_foremost(Class& self, std::size_t room, const Rank& level);
  void watch(Index k, const Candidate& candidate);
  void share(Index k, const Candidate& candidate);
  void consider(Index k, Candidate candidate);
  void measure(Index k, Candidate candidate);

  const Sites& sites_;
  const SiteSets& sets_;
  std::vector<Class> classes_;
  std::vector<double> densities_;
  LeafIndex index_;
  PairCosts costs_;
  std::vector<Index> leaves_;
  std::vector<Candidate> scratch_;
  std::vector<bool> is_seen_;
  std::vector<Index> seen_;
};

}  // namespace spanwood::acmst
