#include "cluster/contact/levels.hpp"

#include <ranges>
#include <set>

#include "cluster/contact/ward.hpp"

namespace spanwood::contact {
namespace {

// The numbers of clusters, up to `most`, with the largest score times their logarithm. Among many
// borders the strengths lie close together, so a leap there counts for more.
std::vector<std::size_t> most_marked(std::size_t most, std::size_t count, auto score) {
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t k = 2; k <= most; ++k) ranked.emplace_back(-score(k) * std::log(double(k)), k);
  std::ranges::sort(ranked);
  std::vector<std::size_t> chosen;
  for (const auto& [negated, k] : ranked | std::views::take(count)) {
    if (negated < 0 || chosen.empty()) chosen.push_back(k);
  }
  return chosen;
}

// How far a level's jump can be believed, from 0 to 1. `border` is its weakest.
double jump_credit(const Contacts& contacts, const Partition& groups, const Survey& clusters,
                   const Border& border, double by_dips, Prover& prover) {
  const ContactConstants& c = contacts.constants;
  const double gap = std::max(0.0, BorderTerms(clusters, border, c).gap);
  double credit = prover.breadth;
  // Jumps vary more among few points, but an isolating gap needs no allowance for that.
  if (prover.breadth * gap <= std::log(c.isolation)) {
    credit /= 1 + c.few_points * double(groups.size) / double(contacts.size());
  }
  // The tail of a skewed cloud jumps too, but has no dip, no gap and no peak of its own. Density
  // goes as the square of a length.
  const double peak = lesser_valley(clusters, border) + 2 * gap;
  credit *=
      std::exp(c.tail_discount * std::min(0.0, peak) * std::pow(std::max(0.0, 1 - by_dips), 2));
  // Sizes alone make a jump in a long band, where the rows neither thin out nor leave a gap.
  const double thinning = prover.depth_along_paths(groups, border) / c.clear_depth;
  return credit * std::min(1.0, thinning + gap / std::log(c.isolation));
}

struct Examined {
  Level level;         // before it is compared with the others
  double least_proof;  // of any one of its clusters
};

Examined examine(const Contacts& contacts, const Grains& grains, const Hierarchy& hierarchy,
                 const WardMerges& ward, const Sample& sample, std::size_t count, Prover& prover) {
  const ContactConstants& c = contacts.constants;
  const Partition groups = hierarchy.groups(count);
  const Survey clusters = grouped(grains.survey, groups);
  const auto strength = [&](const Border& b) { return BorderTerms(clusters, b, c).strength; };
  const Border weakest = std::ranges::min(clusters.borders, {}, strength);
  const Proof merged = prover.of_merged(groups, clusters);
  const Proof compact = prover.of_compact(ward.groups(count), sample);
  const double k = double(count), jump = hierarchy.jump(count);

  // Merging seeks out chance weak spots, which weigh more in the mean of few clusters.
  const double dip = kSure * std::max(merged.mean * k / (k + 1), compact.mean);
  // Along a line, chance weak spots more easily reach across the cloud.
  const double by_dips = std::cbrt(prover.breadth) * dip / c.chance_dip;
  const double by_jump =
      jump_credit(contacts, groups, clusters, weakest, by_dips, prover) * jump / c.chance_jump;
  const double proof =
      std::pow(std::pow(by_dips, kProofNorm) + std::pow(by_jump, kProofNorm), 1 / kProofNorm);
  const double evidence = (merged.information + compact.information) / 2 +
                          c.jump_weight * std::log1p(jump) +
                          c.elbow_weight * ward.elbow(count) * std::log(k);
  return {{count, strength(weakest), jump, dip, proof, evidence},
          std::max(merged.least, compact.least)};
}

// Puts each unproved level below the best proved one, and one cluster first if none is proved.
void rank_proved_levels_first(std::span<Level> levels) {
  const std::span<Level> several = levels.subspan(1);
  const Level best = std::ranges::max(
      several, {}, [](const Level& level) { return std::pair{level.proof > 1, level.evidence}; });
  levels[0].evidence = best.evidence + 1 - std::ranges::max(several, {}, &Level::proof).proof;
  for (Level& level : several) {
    if (level.proof <= 1)
      level.evidence = std::min(level.evidence, best.evidence + level.proof - 1);
  }
}

}  // namespace

std::vector<Level> examine_levels(const Contacts& contacts, const Grains& grains,
                                  const Hierarchy& hierarchy, Prover& prover, Team& team) {
  const ContactConstants& c = contacts.constants;
  const std::size_t most = hierarchy.most_clusters();
  std::vector<Level> levels{{1, 0, 0, 0, 0, 0}};
  if (most < 2) return levels;

  const std::vector<std::size_t> jumps =
      most_marked(most, kFirstLevels / 2, [&](auto k) { return std::log1p(hierarchy.jump(k)); });
  const Sample sample =
      Sample(contacts, grains, hierarchy.groups(jumps[0]), 4 * kTestedPoints).as_given();
  const WardMerges ward(sample, grains.survey, team);
  std::set<std::size_t> counts(jumps.begin(), jumps.end());
  for (const auto k : most_marked(most, kFirstLevels / 4, [&](auto k) { return ward.elbow(k); })) {
    counts.insert(k);
  }
  for (std::size_t k = 2; k <= std::min(most, kFirstLevels); ++k) counts.insert(k);

  const std::vector<std::size_t> listed(counts.begin(), counts.end());
  std::vector<Examined> found(listed.size());
  team.parallel_for(listed.size(), 1, [&](std::size_t i, std::size_t, std::size_t) {
    found[i] = examine(contacts, grains, hierarchy, ward, sample, listed[i], prover);
  });
  // A level hides a real border if every cluster of a finer one is proved.
  double finer_proof = 0;
  for (std::size_t i = found.size(); i-- > 0;) {
    found[i].level.evidence -= c.finer_weight * finer_proof;
    finer_proof = std::max(finer_proof, found[i].least_proof);
  }
  for (const Examined& one : found) levels.push_back(one.level);
  rank_proved_levels_first(levels);
  return levels;
}

}  // namespace spanwood::contact
