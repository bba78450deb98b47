#include "cluster/acmst/pair_costs.hpp"

namespace spanwood::acmst {
namespace {

std::uint64_t key_of(Index a, Index b) { return Edge::between(a, b, 0).ends(); }

// The mean contact is at most the best one, and at most the remembered sum over the pairs.
double least_contact_cost(std::span<const double> log_volumes, double log_density, double pairs) {
  const double of_closest = contact_cost(log_volumes[0], log_density);
  if (pairs <= 1) return of_closest;
  const double of_mean = contact_degree_cost(log_volumes, log_density, pairs);
  return std::max(of_closest, of_mean - PairCosts::kFarError);
}

Candidate candidate_of(double cost, double squared_gap, Index other, Index survey) {
  const Rank rank = Rank::bound(cost, squared_gap);
  return {rank.cost, rank.gap, other, survey};
}

}  // namespace

Candidate PairCosts::bound_by_gap(Index k, Index other, double squared_gap) const {
  return bound(k, other, squared_gap, {});
}

Candidate PairCosts::bound_after_new_leaves(Index k, Index other, double squared_gap,
                                            std::size_t count) {
  Matching* const known = recall(k, other);
  if (known == nullptr) return bound_by_gap(k, other, squared_gap);
  std::vector<double>& volumes = known->log_volumes;
  volumes.insert(volumes.end(), count, sites_.log_volume(squared_gap));
  if (volumes.back() < volumes.front()) std::swap(volumes.front(), volumes.back());
  known->squared_gap = std::min(known->squared_gap, squared_gap);
  if (pairs_of(k, other) == 1) volumes.resize(1);
  return bound(k, other, known->squared_gap, volumes);
}

std::optional<Rank> PairCosts::estimate(Index k, Index other) {
  const Matching* const known = recall(k, other);
  if (known == nullptr) return std::nullopt;
  const double p = densities_[k], q = densities_[other];
  const double contact = least_contact_cost(known->log_volumes, log_mean(p, q), pairs_of(k, other));
  return Rank::of_pair(contact + similarity_cost(p - q), known->squared_gap, classes_[k].name,
                       classes_[other].name);
}

Partner PairCosts::measure(Index k, Candidate& candidate) {
  const Index other = candidate.other;
  const Class &a = classes_[k], &b = classes_[other];
  const double p = densities_[k], q = densities_[other], density = log_mean(p, q);
  pairs_.match(a.set, b.set, density);
  const double gap = pairs_.squared_gap();
  const double contact = contact_degree_cost(pairs_.log_volumes(), density, pairs_of(k, other));
  const double cost = contact + similarity_cost(p - q);
  if (a.slack.exists() || b.slack.exists()) {
    remember(k, other);
    candidate = bound(k, other, gap, pairs_.log_volumes());
  } else {
    candidate = candidate_of(cost, gap, other, b.survey);
  }
  return {Rank::of_pair(cost, gap, a.name, b.name), other, b.rows, contact};
}

PairCosts::Matching* PairCosts::recall(Index a, Index b) {
  if (!classes_[a].slack.exists() && !classes_[b].slack.exists()) return nullptr;
  const auto found = matchings_.find(key_of(a, b));
  const bool holds = found != matchings_.end() && found->second.surveys == surveys_of(found->first);
  return holds ? &found->second : nullptr;
}

void PairCosts::remember(Index a, Index b) {
  if (matchings_.size() >= tidy_at_) {
    std::erase_if(matchings_, [this](const auto& entry) {
      return entry.second.surveys != surveys_of(entry.first);
    });
    tidy_at_ = 1024 + 2 * matchings_.size();
  }
  Matching& matching = matchings_[key_of(a, b)];
  matching.surveys = surveys_of(key_of(a, b));
  matching.squared_gap = pairs_.squared_gap();
  matching.log_volumes.assign(pairs_.log_volumes().begin(), pairs_.log_volumes().end());
}

// The cost at the most favourable densities and number of pairs that the two slacks allow.
Candidate PairCosts::bound(Index k, Index other, double squared_gap,
                           std::span<const double> log_volumes) const {
  const Slack &a = classes_[k].slack, &b = classes_[other].slack;
  const double density = log_mean(a.least_density, b.least_density);
  const double apart =
      std::max({0.0, a.least_density - b.most_density, b.least_density - a.most_density});
  const double contact =
      log_volumes.empty()
          ? contact_cost(sites_.log_volume(squared_gap), density)
          : least_contact_cost(log_volumes, density, std::min(a.least_leaves, b.least_leaves));
  return candidate_of(contact + similarity_cost(apart), squared_gap, other, classes_[other].survey);
}

}  // namespace spanwood::acmst
