#include "cluster/contact/levels.hpp"

#include <ranges>
#include <set>
#include <tuple>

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

// A level, before it is compared with the others, and the proof of its least proved cluster.
std::pair<Level, double> examine(const Contacts& contacts, const Partition& groups,
                                 const Survey& clusters, double jump, double elbow,
                                 const Proof& merged, const Proof& compact, Prover& prover) {
  const ContactConstants& c = contacts.constants;
  const double k = double(clusters.pieces.size());
  const Border border = std::ranges::min(
      clusters.borders, {}, [&](const Border& b) { return BorderTerms(clusters, b, c).strength; });
  const BorderTerms weakest(clusters, border, c);
  // Merging seeks out chance weak spots, which weigh more in the mean of few clusters.
  const double dip = kSure * std::max(merged.mean * k / (k + 1), compact.mean);
  // Jumps vary more among few points, but an isolating gap needs no allowance for that.
  const bool is_isolated = prover.breadth * weakest.gap > std::log(c.isolation);
  double credit =
      prover.breadth / (is_isolated ? 1 : 1 + c.few_points * k / double(contacts.size()));
  // Chance weak spots line up across a cloud more easily in few dimensions.
  const double by_dips = dip / (c.chance_dip * (1 + 0.5 / prover.dimension));
  // The tail of a skewed cloud jumps too, but has no dip, no gap and no peak of its own.
  const double peak = lesser_valley(clusters, border) + 2 * std::max(0.0, weakest.gap);
  credit *=
      std::exp(c.tail_discount * std::min(0.0, peak) * std::pow(std::max(0.0, 1 - by_dips), 2));
  // Sizes alone make a jump in a long band, where the rows neither thin out nor leave a gap.
  credit *= std::min(1.0, prover.depth_along_paths(groups, border) / c.clear_depth +
                              std::max(0.0, weakest.gap) / std::log(c.isolation));
  const double by_jump = credit * jump / c.chance_jump;
  const double proof =
      std::pow(std::pow(by_dips, kProofNorm) + std::pow(by_jump, kProofNorm), 1 / kProofNorm);
  const double evidence = (merged.information + compact.information) / 2 +
                          c.jump_weight * std::log1p(jump) + c.elbow_weight * elbow * std::log(k);
  return {{clusters.pieces.size(), weakest.strength, jump, dip, proof, evidence},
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

  for (const std::size_t k : counts) levels.push_back({k, 0, 0, 0, 0, 0});
  std::vector<double> least_proofs(levels.size());
  team.parallel_for(counts.size(), 1, [&](std::size_t task, std::size_t, std::size_t) {
    const std::size_t i = task + 1, k = levels[i].clusters;
    const Partition groups = hierarchy.groups(k);
    const Survey clusters = grouped(grains.survey, groups);
    std::tie(levels[i], least_proofs[i]) = examine(
        contacts, groups, clusters, hierarchy.jump(k), ward.elbow(k),
        prover.of_merged(groups, clusters), prover.of_compact(ward.groups(k), sample), prover);
  });
  // A level hides a real border if every cluster of a finer one is proved.
  double finer_proof = 0;
  for (std::size_t i = levels.size(); --i > 0;) {
    levels[i].evidence -= c.finer_weight * finer_proof;
    finer_proof = std::max(finer_proof, least_proofs[i]);
  }
  rank_proved_levels_first(levels);
  return levels;
}

}  // namespace spanwood::contact
