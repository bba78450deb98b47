#include "cluster/contact/hierarchy.hpp"

#include <map>
#include <ranges>

#include "cluster/contact/agglomerate.hpp"
#include "cluster/contact/grains.hpp"

namespace spanwood::contact {
namespace {

constexpr double kCoarser = 1.85;  // each run's grains, against the one before
constexpr std::array kParts{&CutEvidence::contact, &CutEvidence::gap, &CutEvidence::valley,
                            &CutEvidence::step, &CutEvidence::strength};

// By how much each merged border is stronger than all before it, but for the `forced` first.
std::vector<double> find_jumps(const std::vector<CutEvidence>& merged, std::size_t forced) {
  std::vector<double> jumps;
  double strongest = -kInfinity;
  for (const CutEvidence& e : merged) {
    // The first merges have too few before them to go by, unless a gap isolates.
    const bool credible = 10 * jumps.size() >= merged.size() || e.gap > std::log(kIsolation);
    const double rise = jumps.empty() ? kGapWeight * e.gap : e.strength - strongest;
    // On a lattice, pieces double in step, which adds 2 to the strength of a featureless border.
    const double hollow = 2 * std::clamp(1 - 10 * std::max({e.gap, e.valley, e.step}), 0.0, 1.0);
    jumps.push_back(credible && jumps.size() >= forced ? std::max(0.0, rise - hollow) : 0);
    strongest = std::max(strongest, e.strength);
  }
  return jumps;
}

// Among many borders the strengths lie close, so a jump there counts for more.
double evidence_for_many(std::size_t clusters, const Level& level) {
  const double log_k = std::log(double(clusters));
  return (2 + log_k) * std::log(0.3 + level.jump) + 0.65 * log_k -
         (level.weakest.valley - level.weakest.step);
}

// About the most that even noise gives any other number. Chance jumps are larger along a line
// than in a plane, and among few rows.
double evidence_for_one(const Contacts& contacts, std::span<const Level> levels) {
  const auto [dimension, unevenness] = contacts.texture;
  const double largest_jump = std::ranges::max(levels, {}, &Level::jump).jump;
  // Clusters within clusters, as on a map of towns, make no jump, but leave gaps beyond chance.
  const double last_gap = levels.size() > 1 ? levels[1].weakest.gap : 0;
  return 4 + 5 / dimension + 0.25 * std::log(std::max(1.0, 2000 / double(contacts.size()))) -
         std::min(largest_jump, 5.0) - 4 * std::min(unevenness, 0.65) -
         2 * std::max(0.0, last_gap - 2);
}

}  // namespace

Hierarchies::Hierarchies(const Contacts& contacts, const Survey& grains, double grain_rows,
                         double min_rows, Team& team)
    : grains_(grains) {
  const std::size_t per_task = grains.borders.size() > 1500 ? 1 : runs_.size();
  team.parallel_for(runs_.size(), per_task, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t r = begin; r < end; ++r) {
      runs_[r] = merge(grain_rows * std::pow(kCoarser, double(r)), min_rows, team);
    }
  });
  levels_.resize(std::ranges::min(runs_ | std::views::transform(&Run::most_clusters)));
  for (std::size_t k = 2; k <= levels_.size(); ++k) {
    Level& level = levels_[k - 1];
    for (const Run& run : runs_) {
      for (const auto part : kParts) level.weakest.*part += run.weakest[k - 2].*part / kRuns;
      level.jump += run.jumps[k - 2] / kRuns;
    }
    level.evidence = evidence_for_many(k, level);
  }
  levels_[0].evidence = evidence_for_one(contacts, levels_);
}

Hierarchies::Run Hierarchies::merge(double grain_rows, double min_rows, Team& team) const {
  enum Turn { coarsening, undersized, regular };
  std::vector<Piece> pieces = grains_.pieces;
  const auto cost = [&](const Border& border) {
    const Piece &a = pieces[border.first], &b = pieces[border.second];
    const double smaller = std::min(a.rows, b.rows);
    if (smaller < grain_rows && gap(a, b, border) <= std::log(kIsolation)) {
      return std::pair{coarsening, border.log_shortest};
    }
    return std::pair{smaller < min_rows ? undersized : regular, weigh(a, b, border).strength};
  };
  Run run;
  run.most_clusters = pieces.size();
  std::size_t forced_merges = 0;
  run.merged = agglomerate(pieces.size(), grains_.borders, team, cost, [&](const Border& border) {
    Piece &a = pieces[border.first], &b = pieces[border.second];
    run.weakest.push_back(weigh(a, b, border));
    if (cost(border).first != regular) forced_merges = run.weakest.size();
    if (std::min(a.rows, b.rows) < min_rows) run.most_clusters = pieces.size() - run.weakest.size();
    a += b;
  });
  run.jumps = find_jumps(run.weakest, forced_merges);
  std::ranges::reverse(run.weakest);
  std::ranges::reverse(run.jumps);
  return run;
}

// The pairs of rows that are together in one grouping and apart in the other, doubled.
double Hierarchies::disagreement(const Partition& a, const Partition& b) const {
  std::vector<double> in_a(a.size), in_b(b.size);
  std::map<std::pair<Index, Index>, double> in_both;
  for (std::size_t g = 0; g < grains_.pieces.size(); ++g) {
    const double rows = grains_.pieces[g].rows;
    in_a[a.label[g]] += rows;
    in_b[b.label[g]] += rows;
    in_both[{a.label[g], b.label[g]}] += rows;
  }
  double pairs = 0;
  for (const auto& [cell, rows] : in_both)
    pairs += rows * (in_a[cell.first] + in_b[cell.second] - 2 * rows);
  return pairs;
}

Partition Hierarchies::groups(std::size_t clusters) const {
  std::vector<Partition> found;
  for (const Run& run : runs_) found.push_back(groups_at(run.merged, clusters));
  // Of three, the one in the middle lies opposite the two that differ most.
  const std::array apart{disagreement(found[1], found[2]), disagreement(found[0], found[2]),
                         disagreement(found[0], found[1])};
  return found[std::size_t(std::ranges::max_element(apart) - apart.begin())];
}

}  // namespace spanwood::contact
