#include "cluster/contact/ward.hpp"

#include "cluster/contact/agglomerate.hpp"
#include "cluster/contact/centres.hpp"

namespace spanwood::contact {

WardMerges::WardMerges(const Sample& sample, const Survey& grains, Team& team) {
  const std::size_t size = grains.pieces.size();
  Centres centres(sample, sample.grain, size);
  const auto cost = [&](const Border& b) {
    return centres.squared_distance(b.first, centres.of(b.second)) /
           (1 / centres.shares[b.first] + 1 / centres.shares[b.second]);
  };
  double dearest = 0;
  merged_ = agglomerate(size, grains.borders, team, cost, [&](const Border& b) {
    // Until half of the grains have merged, the costs start from too near zero to compare.
    const double now = cost(b),
                 ratio = 2 * elbows_.size() > size && dearest > 0 ? now / dearest : 1;
    elbows_.push_back(std::clamp(std::log(ratio), 0.0, kSteepestElbow));
    dearest = std::max(dearest, now);
    centres.merge(b.first, b.second);
  });
}

Partition WardMerges::groups(std::size_t clusters) const { return groups_at(merged_, clusters); }

}  // namespace spanwood::contact
