#pragma once

#include "cluster/contact/sample.hpp"

namespace spanwood::contact {

// Ward's merging of touching grains. It proposes compact clusters, where no valley guides the
// merging by contact.
class WardMerges {
 public:
  WardMerges(const Sample& sample, const Survey& grains, Team& team);

  Partition groups(std::size_t clusters) const;
  // The log of how much more the next merge costs than any that led to so many clusters.
  double elbow(std::size_t clusters) const { return elbows_[merged_.size() + 1 - clusters]; }

 private:
  std::vector<Border> merged_;
  std::vector<double> elbows_;  // of each merge
};

}  // namespace spanwood::contact
