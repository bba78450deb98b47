#pragma once

#include <map>
#include <mutex>

#include "cluster/contact/dip.hpp"
#include "cluster/contact/sample.hpp"

namespace spanwood::contact {

// How far the clusters of one partition are proved, each from 0 to 1.
struct Proof {
  double information = 0;  // the entropy of the labels, counted as far as each cluster is proved
  double mean = 0;
  double least = 1;
};

// Tests the clusters of many partitions of the grains, from any number of threads. Partitions share
// most of their pairs of clusters, so each pair is measured once.
class Prover {
 public:
  Prover(const Contacts& contacts, const Grains& grains, Team& team);

  // By the dips and the gap at each cluster's weakest border.
  Proof of_merged(const Partition& groups, const Survey& clusters);
  double depth_along_paths(const Partition& groups, const Border& border);
  // By the dip from each centre to the nearest, once the groups are relaxed on the sample.
  Proof of_compact(const Partition& groups, const Sample& sample);

  // 1 where the points fill a plane or more, down to 1/2 along a line. Chance opens wider gaps
  // there and makes density vary more, so both count for that much less.
  const double breadth;

 private:
  enum Measure { line, paths, density };
  Dip dip_along(Measure measure, const PiecePair& pieces);
  double confirmed(const Dip& straight, const PiecePair& pieces);
  double significance_of(const Survey& clusters, const Border& border, const PiecePair& pieces);
  Proof summed_up(std::span<const double> masses, auto significance_at);

  const Contacts& contacts_;
  const Grains& grains_;
  Team& team_;
  const Paths paths_;
  std::mutex mutex_;
  std::map<std::pair<Measure, PiecePair>, Dip> known_;
};

}  // namespace spanwood::contact
