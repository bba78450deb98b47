#include "cluster/contact/hierarchy.hpp"

#include "cluster/contact/agglomerate.hpp"

namespace spanwood::contact {

Hierarchy::Hierarchy(const Contacts& contacts, const Survey& grains, double min_rows, Team& team)
    : constants_(contacts.constants), grains_(grains) {
  const std::size_t per_task = grains.borders.size() > 1500 ? 1 : runs_.size();
  team.parallel_for(runs_.size(), per_task, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t r = begin; r < end; ++r) {
      runs_[r] = merge(contacts, grains, r == 0 ? 0 : contacts.grain_mass(r), min_rows, team);
    }
  });
}

Hierarchy::Run Hierarchy::merge(const Contacts& contacts, const Survey& grains, double grain_mass,
                                double min_rows, Team& team) {
  enum Turn { coarsening, undersized, regular };
  const ContactConstants& constants = contacts.constants;
  const double isolating_gap = std::log(constants.isolation);
  std::vector<Piece> pieces = grains.pieces;
  const auto cost = [&](const Border& border) {
    const Piece &a = pieces[border.first], &b = pieces[border.second];
    const BorderTerms terms(a, b, border, constants);
    if (std::min(a.mass, b.mass) < grain_mass && terms.gap <= isolating_gap) {
      return std::pair{coarsening, border.log_shortest};
    }
    return std::pair{std::min(a.rows, b.rows) < min_rows ? undersized : regular, terms.strength};
  };
  Run run{.merged = {}, .jumps = {}, .coarsened = pieces.size(), .most_clusters = pieces.size()};
  double strongest = -kInfinity;
  run.merged = agglomerate(pieces.size(), grains.borders, team, cost, [&](const Border& border) {
    Piece &a = pieces[border.first], &b = pieces[border.second];
    const BorderTerms terms(a, b, border, constants);
    const std::size_t done = run.jumps.size(), left = pieces.size() - done - 1;
    const Turn turn = cost(border).first;
    if (turn == coarsening) run.coarsened = left;
    if (std::min(a.rows, b.rows) < min_rows) run.most_clusters = left;
    // The first merges have too few before them to go by, so only their gap counts.
    const double rise = double(done) < kOpeningShare * double(pieces.size())
                            ? constants.gap_weight * terms.gap
                            : terms.strength - strongest;
    // A few outliers are no cluster, so their border neither jumps nor sets the bar for others.
    const Piece &sparser = a.log_spacing > b.log_spacing ? a : b, &denser = &sparser == &a ? b : a;
    const bool is_stray = sparser.mass < std::sqrt(double(contacts.size())) &&
                          terms.gap <= isolating_gap &&
                          sparser.log_spacing - denser.log_spacing > isolating_gap;
    const bool counts = turn == regular && rise > 0 && !is_stray &&
                        contacts.shows_gap(border.shortest_from, border.shortest_to);
    run.jumps.push_back(counts ? rise : 0);
    if (!is_stray) strongest = std::max(strongest, terms.strength);
    a += b;
  });
  return run;
}

std::span<const Hierarchy::Run> Hierarchy::runs_for(std::size_t clusters) const {
  std::size_t count = 1;
  while (count < runs_.size() &&
         std::min(runs_[count].coarsened, runs_[count].most_clusters) >= clusters)
    ++count;
  return {runs_.data(), count};
}

Partition Hierarchy::groups(std::size_t clusters) const {
  Partition best;
  double least_leak = kInfinity;
  for (const Run& run : runs_for(clusters)) {
    Partition found = groups_at(run.merged, clusters);
    const double leak = grouped(grains_, found).leak(constants_);
    if (best.size > 0 && !(leak < least_leak)) continue;
    best = std::move(found);
    least_leak = leak;
  }
  return best;
}

Partition Hierarchy::tight_groups(std::size_t clusters, Team& team) const {
  const std::size_t finer = std::min(most_clusters(), kFinerLevel * (clusters + 1));
  const Partition start = groups(std::max(finer, clusters));
  Survey left = grouped(grains_, start);
  const auto cost = [&](const Border& border) { return -left.leak(border, constants_); };
  const auto join = [&](const Border& b) { left.pieces[b.first] += left.pieces[b.second]; };
  return regrouped(
      start, groups_at(agglomerate(start.size, left.borders, team, cost, join), clusters), team);
}

double Hierarchy::jump(std::size_t clusters) const {
  const std::span<const Run> runs = runs_for(clusters);
  double sum = 0;
  for (const Run& run : runs) sum += run.jumps[run.jumps.size() + 1 - clusters];
  return sum / double(runs.size());
}

}  // namespace spanwood::contact
