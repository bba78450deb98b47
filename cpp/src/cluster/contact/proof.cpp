#include "cluster/contact/proof.hpp"

#include <numeric>

#include "cluster/contact/compact.hpp"

namespace spanwood::contact {
namespace {

PiecePair pair_of(const Members& members, Index a, Index b) {
  const auto first = members.of(std::min(a, b)), second = members.of(std::max(a, b));
  return {{{first.begin(), first.end()}, {second.begin(), second.end()}}};
}

}  // namespace

Prover::Prover(const Contacts& contacts, const Grains& grains, Team& team)
    : breadth(std::min(1.0, intrinsic_dimension(contacts) / 2)),
      contacts_(contacts),
      grains_(grains),
      team_(team),
      paths_(contacts, grains) {}

Dip Prover::dip_along(Measure measure, const PiecePair& pieces) {
  auto key = std::pair{measure, pieces};
  std::unique_lock lock(mutex_);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  lock.unlock();
  const Dip dip = measure == line    ? dip_along_line(contacts_, grains_, pieces)
                  : measure == paths ? dip_along_paths(contacts_, grains_, paths_, pieces)
                                     : dip_along_density(contacts_, grains_, pieces);
  lock.lock();
  known_.emplace(std::move(key), dip);
  return dip;
}

// Any straight line finds a dip in a band that bends, so it counts as far as the paths show it too.
double Prover::confirmed(const Dip& straight, const PiecePair& pieces) {
  if (straight.significance == 0) return 0;
  const double share = std::min(1.0, dip_along(paths, pieces).depth / straight.depth);
  return straight.significance * share * share;
}

// The best of three signs that a border is real. The cheapest are tried first.
double Prover::significance_of(const Survey& clusters, const Border& border,
                               const PiecePair& pieces) {
  const ContactConstants& c = contacts_.constants;
  const double smaller =
      std::min(clusters.pieces[border.first].mass, clusters.pieces[border.second].mass);
  const double credit = breadth / (1 + c.few_points / smaller);
  double best = 0;
  if (contacts_.shows_gap(border.shortest_from, border.shortest_to)) {
    // Along a line, chance opens a gap of some spacings somewhere.
    const double by_chance = (1 - breadth) * std::log(c.isolation);
    best =
        std::max(best, credit * c.gap_weight * (BorderTerms(clusters, border, c).gap - by_chance));
  }
  if (best < kSure) best = std::max(best, confirmed(dip_along(line, pieces), pieces));
  if (best < kSure) best = std::max(best, credit * dip_along(density, pieces).significance);
  return best;
}

Proof Prover::summed_up(std::span<const double> masses, auto significance_at) {
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  const auto surprise = [&](double mass) { return mass / total * std::log(total / mass); };
  const std::size_t tested = std::min(masses.size(), kTestedClusters);
  Proof proof;
  double entropy = 0, tested_entropy = 0;
  for (const double mass : masses) entropy += surprise(mass);
  for (std::size_t t = 0; t < tested; ++t) {
    team_.checkpoint();
    const auto cluster = Index(t * masses.size() / tested);
    const double proved = std::min(1.0, significance_at(cluster) / kSure);
    tested_entropy += surprise(masses[cluster]);
    proof.information += surprise(masses[cluster]) * proved;
    proof.mean += std::sqrt(proved) / double(tested);
    proof.least = std::min(proof.least, proved);
  }
  // A mean of roots, so that a few strong dips cannot make up for missing ones.
  proof.mean *= proof.mean;
  if (proof.information > 0) proof.information *= entropy / tested_entropy;
  return proof;
}

Proof Prover::of_merged(const Partition& groups, const Survey& clusters) {
  const ContactConstants& c = contacts_.constants;
  std::vector<std::pair<double, const Border*>> weakest(groups.size, {kInfinity, nullptr});
  for (const Border& border : clusters.borders) {
    const double strength = BorderTerms(clusters, border, c).strength;
    for (const Index side : {border.first, border.second}) {
      if (!(weakest[side].first <= strength)) weakest[side] = {strength, &border};
    }
  }
  const Members members(groups);
  std::vector<double> masses;
  for (const Piece& piece : clusters.pieces) masses.push_back(piece.mass);
  return summed_up(masses, [&](Index cluster) {
    const Border& border = *weakest[cluster].second;
    return significance_of(clusters, border, pair_of(members, border.first, border.second));
  });
}

double Prover::depth_along_paths(const Partition& groups, const Border& border) {
  return dip_along(paths, pair_of(Members(groups), border.first, border.second)).depth;
}

Proof Prover::of_compact(const Partition& groups, const Sample& sample) {
  const CompactClusters clusters(contacts_, grains_, sample, groups, team_);
  const Members members(groups);
  return summed_up(clusters.shares(), [&](Index cluster) {
    const Index rival = clusters.nearest_rival(cluster);
    return confirmed(clusters.dip_between(cluster, rival), pair_of(members, cluster, rival));
  });
}

}  // namespace spanwood::contact
