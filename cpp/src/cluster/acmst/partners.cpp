#include "cluster/acmst/partners.hpp"

namespace spanwood::acmst {
namespace {

// Costs run from 0 to overflow, so horizons recede faster than geometrically.
double horizon_beyond(double cost) { return (cost + 2.5) * std::sqrt(cost + 2.5); }

// The parts of a cost at the most favourable densities that two slacks allow.
struct Favourable {
  double log_density;
  double other_costs;

  Favourable(const Slack& a, const Slack& b)
      : log_density(log_mean(a.least_density, b.least_density)),
        other_costs(similarity_cost(std::max({0.0, a.least_density - b.most_density,
                                              b.least_density - a.most_density})) -
                    (a.width + b.width) / 2) {}
};

}  // namespace

Partners::Partners(const Sites& sites, const SiteSets& sets, std::span<const Index> rows,
                   Team& team)
    : sites_(sites),
      sets_(sets),
      index_(sites, team),
      pairs_(sites, sets, team),
      classes_(sites.size()),
      densities_(sites.log_density.begin(), sites.log_density.end()),
      is_measured_(sites.size()) {
  team.for_each(sites.size(), [&](std::size_t site) {
    Class& lone = classes_[site];
    lone.set = Index(site);
    lone.name = sites.point[site];
    lone.rows = rows[lone.name];
    lone.slack = Slack::around(densities_[site], 1);
  });
}

void Partners::begin(Index site, std::span<const Index> neighbors, double squared_radius) {
  Class& lone = classes_[site];
  const double ball = std::exp(sites_.log_volume(squared_radius) + densities_[site]);
  lone.horizon = Rank::bound(std::min(least_cost_beyond(ball), 1e300), 0);
  lone.candidates.reserve(neighbors.size());
  for (const Index other : neighbors) {
    const Candidate candidate = candidate_at(site, other, sites_.squared_distance(site, other), 0);
    if (candidate.rank() < lone.horizon) watch(site, candidate);
  }
}

void Partners::absorb(Index k, Index other, Index set, std::vector<Index>& changed,
                      const Rank& level) {
  Class &self = classes_[k], &absorbed = classes_[other];
  self.set = set;
  self.name = std::min(self.name, absorbed.name);
  self.points += absorbed.points;
  self.rows += std::exchange(absorbed.rows, 0);
  absorbed.survey = kNoIndex;
  absorbed.candidates = std::vector<Candidate>();
  densities_[k] = sets_.log_edge_density(set);
  for (const Index site : changed) index_.set_owner(site, sets_.is_leaf(site) ? k : kNoIndex);
  if (!self.slack.allows(densities_[k], sets_[set].leaves)) return survey(k, level);

  std::erase_if(changed, [this](Index site) { return !sets_.is_leaf(site); });
  std::ranges::sort(changed);
  const double margin = self.slack.margin();
  for (const auto [near, gap] : search(k, changed, self.horizon.cost + margin)) {
    const Candidate candidate = candidate_at(k, near, gap, margin);
    if (candidate.rank() < self.horizon) watch(k, candidate);
  }
}

void Partners::survey(Index k, const Rank& level) {
  Class& self = classes_[k];
  leaves_.clear();
  sets_.append_leaves(self.set, leaves_);
  ++self.survey;
  self.slack = Slack::around(densities_[k], Index(leaves_.size()));
  self.horizon = {horizon_beyond(level.cost)};
  scratch_.clear();
  for (const auto [near, gap] : search(k, leaves_, self.horizon.cost)) {
    const Candidate candidate = candidate_at(k, near, gap, 0);
    if (candidate.rank() < self.horizon) scratch_.push_back(candidate);
  }
  keep_foremost(self, 16 + 2 * std::size_t{self.points}, level);
  self.candidates.assign(scratch_.begin(), scratch_.end());
  std::ranges::make_heap(self.candidates, std::greater{});
  for (const Candidate& candidate : scratch_) {
    if (classes_[candidate.other].slack.width == 0) continue;
    watch(candidate.other, {candidate.cost, candidate.gap, k, self.survey});
  }
}

// Draws the horizon in until the candidates fit, which keeps memory linear.
void Partners::keep_foremost(Class& self, std::size_t room, const Rank& level) {
  if (scratch_.size() <= room) return;
  std::ranges::nth_element(scratch_, scratch_.begin() + room, {}, &Candidate::rank);
  const auto later = std::partition(scratch_.begin() + room, scratch_.end(),
                                    [&](const Candidate& c) { return c.rank() <= level; });
  for (auto left = later; left != scratch_.end(); ++left) {
    self.horizon = std::min(self.horizon, left->rank());
  }
  scratch_.erase(later, scratch_.end());
}

void Partners::choose_best(Index k) {
  Class& self = classes_[k];
  std::vector<Candidate>& heap = self.candidates;
  self.best = {};
  scratch_.clear();
  while (!heap.empty() && heap.front().rank() <= self.next()) {
    std::ranges::pop_heap(heap, std::greater{});
    Candidate candidate = heap.back();
    heap.pop_back();
    if (classes_[candidate.other].survey != candidate.survey) continue;
    if (is_measured_[candidate.other]) continue;
    is_measured_[candidate.other] = true;
    const Partner partner = measure(k, candidate);
    if (partner.rank < self.best.rank) self.best = partner;
    scratch_.push_back(candidate);
  }
  for (const Candidate& candidate : scratch_) {
    is_measured_[candidate.other] = false;
    if (candidate.rank() < self.horizon) watch(k, candidate);
  }
}

// The classes whose cost, judged by `leaves` alone, could be below `cost`.
std::span<const LeafIndex::Nearby> Partners::search(Index k, std::span<const Index> leaves,
                                                    double cost) {
  constexpr double kWidestDrift = 2 * Slack::kWidest;
  const Slack& slack = classes_[k].slack;
  const double reach = sites_.squared_radius(ball_for_cost(cost), slack.least_density);
  const double apart = std::log(2 * (1 + cost)) + kWidestDrift;  // above acosh(1 + cost)
  return index_.search(leaves, reach, densities_, slack.least_density - apart,
                       slack.most_density + apart);
}

// No contact is better than that of the closest pair, so neither is their mean.
Candidate Partners::candidate_at(Index k, Index other, double squared_gap, double margin) const {
  const Favourable at_best(classes_[k].slack, classes_[other].slack);
  const double cost = contact_cost(sites_.log_volume(squared_gap), at_best.log_density);
  const Rank bound = Rank::bound(cost + at_best.other_costs - margin, squared_gap);
  return {bound.cost, bound.gap, other, classes_[other].survey};
}

void Partners::watch(Index k, const Candidate& candidate) {
  classes_[k].candidates.push_back(candidate);
  std::ranges::push_heap(classes_[k].candidates, std::greater{});
}

// The exact rank of the pair. Also tightens the candidate's bound.
Partner Partners::measure(Index k, Candidate& candidate) {
  const Class &a = classes_[k], &b = classes_[candidate.other];
  const double p = densities_[k], q = densities_[candidate.other], density = log_mean(p, q);
  pairs_.match(a.set, b.set, density);
  const Index pairs = std::min(sets_[a.set].leaves, sets_[b.set].leaves);
  const double contact = contact_degree_cost(pairs_.log_volumes(), density, pairs);
  const double cost = contact + similarity_cost(p - q);

  double least_cost = cost;
  if (a.slack.width + b.slack.width > 0) {
    const Favourable at_best(a.slack, b.slack);
    const double least_pairs = std::min(a.slack.least_leaves, b.slack.least_leaves);
    least_cost = at_best.other_costs +
                 contact_degree_cost(pairs_.log_volumes(), at_best.log_density, least_pairs);
  }
  const Rank bound = Rank::bound(least_cost, pairs_.squared_gap());
  candidate.cost = bound.cost;
  candidate.gap = bound.gap;
  return {Rank::of_pair(cost, pairs_.squared_gap(), a.name, b.name), candidate.other, b.rows,
          contact};
}

}  // namespace spanwood::acmst
