#pragma once

#include <array>

#include "cluster/contact/survey.hpp"

namespace spanwood::contact {

// The grains merged, weakest border first. Greedy merging can stumble on one chance border, so it
// is done three times, from grains of three sizes.
class Hierarchies {
 public:
  // While a piece has fewer than `min_rows` rows, only such pieces are merged.
  Hierarchies(const Contacts& contacts, const Survey& grains, double grain_rows, double min_rows,
              Team& team);

  // The groups of grains of the run that agrees best with the other two.
  Partition groups(std::size_t clusters) const;
  // For 1, 2, ... clusters, as far as all are large enough, averaged over the runs.
  const std::vector<Level>& levels() const { return levels_; }

 private:
  static constexpr std::size_t kRuns = 3;

  struct Run {
    std::vector<Border> merged;
    std::vector<CutEvidence> weakest;  // of 2, 3, ... clusters
    std::vector<double> jumps;
    std::size_t most_clusters;  // that are all large enough
  };
  Run merge(double grain_rows, double min_rows, Team& team) const;
  double disagreement(const Partition& a, const Partition& b) const;

  const Survey& grains_;
  std::array<Run, kRuns> runs_;
  std::vector<Level> levels_;
};

}  // namespace spanwood::contact
