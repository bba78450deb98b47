#include "cluster/contact/proposal.hpp"

#include <utility>

#include "cluster/contact/compact.hpp"

namespace spanwood::contact {

Proposal::Proposal(const Contacts& contacts, const Grains& grains, const Sample& sample,
                   const Partition& start, const Sample* relax_on, Team& team)
    : rivals(rivals_of(grouped(grains.survey, start))),
      fitted(sample, relax_on ? relaxed(*relax_on, start, rivals, team) : sample.labels(start),
             rivals,
             {contacts.constants.degrees_of_freedom, contacts.constants.pooled_rows, kMixtureSteps},
             team),
      candidates(grains.size()),
      groups(start) {
  std::vector<std::vector<double>> shares(grains.size());
  fitted.for_each_share([&](Index s, Index component, double share) {
    std::vector<Index>& list = candidates[sample.grain[s]];
    const auto place = std::size_t(std::ranges::find(list, component) - list.begin());
    if (place == list.size()) {
      list.push_back(component);
      shares[sample.grain[s]].push_back(0);
    }
    shares[sample.grain[s]][place] += share;
  });
  for (Index g = 0; g < grains.size(); ++g) {
    if (shares[g].empty()) {
      candidates[g] = rivals[start.label[g]];
    } else {
      groups.label[g] =
          candidates[g][std::size_t(std::ranges::max_element(shares[g]) - shares[g].begin())];
    }
  }
  // Among many components some small one is apt to lose every grain. It then keeps its own.
  for (bool restored = true; std::exchange(restored, false);) {
    std::vector<bool> has_grain(start.size);
    for (const Index component : groups.label) has_grain[component] = true;
    for (Index g = 0; g < grains.size(); ++g) {
      if (has_grain[start.label[g]]) continue;
      candidates[g] = {groups.label[g] = start.label[g]};
      restored = true;
    }
  }
}

Partition Proposal::assign(const Contacts& contacts, const Grains& grains, const Sample& sample,
                           Team& team) const {
  Partition result = regrouped(grains.of_point, groups, team);
  team.parallel_for(grains.size(), 64, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::vector<Index> contested;
    std::vector<std::vector<Index>> asked(result.size);  // as places in `contested`
    for (std::size_t g = begin; g < end; ++g) {
      if (candidates[g].size() == 1) continue;
      for (const Index point : grains.members.of(g)) {
        for (const Index c : candidates[g]) asked[c].push_back(Index(contested.size()));
        contested.push_back(point);
      }
    }
    const std::vector<double> placed = sample.place(contacts, contested);
    std::vector<double> best(contested.size(), -kInfinity);
    for (Index c = 0; c < result.size; ++c) {
      if (asked[c].empty()) continue;
      const std::vector<double> joints = fitted.log_joints(c, placed.data(), asked[c]);
      for (std::size_t j = 0; j < joints.size(); ++j) {
        const Index place = asked[c][j];
        if (joints[j] > best[place]) result.label[contested[place]] = c;
        best[place] = std::max(best[place], joints[j]);
      }
    }
  });
  return result;
}

}  // namespace spanwood::contact
