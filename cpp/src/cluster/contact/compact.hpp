// Clusters that are defined by their centres: each point belongs to the nearest.
#pragma once

#include "cluster/contact/centres.hpp"
#include "cluster/contact/profile.hpp"

namespace spanwood::contact {

// Each cluster, and then those that it touches most. Only these compete for its points, which keeps
// the work from growing with the number of clusters.
mixture::Rivals rivals_of(Survey clusters);

// The sample's labels after steps of k-means, which straighten the borders that whole grains leave.
std::vector<Index> relaxed(const Sample& sample, const Partition& groups,
                           const mixture::Rivals& rivals, Team& team);

class CompactClusters {
 public:
  // Relaxes groups of grains. The sample must be in the columns as given, and outlive this.
  CompactClusters(const Contacts& contacts, const Grains& grains, const Sample& sample,
                  const Partition& groups, Team& team);

  const std::vector<double>& shares() const { return centres_.shares; }
  Index nearest_rival(Index cluster) const;
  // The dip from one centre to another, among the rows that face the border between the two.
  // That is a straight tube, and in no such tube does a convex cloud have a dip.
  Dip dip_between(Index a, Index b) const;

 private:
  void add_side(Index own, Index other, Profile& profile, double origin) const;

  const Contacts& contacts_;
  const Sample& sample_;
  mixture::Rivals rivals_;
  std::vector<Index> labels_;
  Centres centres_;
  Members members_;
};

}  // namespace spanwood::contact
