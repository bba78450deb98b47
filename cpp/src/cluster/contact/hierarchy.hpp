#pragma once

#include <array>

#include "cluster/contact/survey.hpp"

namespace spanwood::contact {

// The grains merged, weakest border first. Greedy merging can stumble on one chance border, so it
// runs several times, from grains that are first coarsened to several sizes.
class Hierarchy {
 public:
  // While a piece has fewer than `min_rows` rows, only such pieces are merged.
  Hierarchy(const Contacts& contacts, const Survey& grains, double min_rows, Team& team);

  // The most clusters that are all large enough.
  std::size_t most_clusters() const { return runs_[0].most_clusters; }
  // The grains in that many clusters. Of the runs that are fine enough, the least leaky decides.
  Partition groups(std::size_t clusters) const;
  // The same from a finer level, by merging first whatever leaks most, however large. Where the
  // merging by strength halves a large cluster, this spends that border on a small, tight one.
  Partition tight_groups(std::size_t clusters, Team& team) const;
  // By how much the weakest border of that many clusters is stronger than every border merged
  // before it, on average over those runs.
  double jump(std::size_t clusters) const;

 private:
  struct Run {
    std::vector<Border> merged;
    std::vector<double> jumps;  // of each merge
    std::size_t coarsened;      // the number of pieces that the merging by strength starts from
    std::size_t most_clusters;
  };
  static Run merge(const Contacts& contacts, const Survey& grains, double grain_mass,
                   double min_rows, Team& team);
  std::span<const Run> runs_for(std::size_t clusters) const;

  const ContactConstants& constants_;
  const Survey& grains_;
  std::array<Run, kRuns> runs_;
};

}  // namespace spanwood::contact
