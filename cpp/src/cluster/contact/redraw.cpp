#include "cluster/contact/redraw.hpp"

#include <array>
#include <numbers>

#include "cluster/contact/proposal.hpp"
#include "cluster/contact/ward.hpp"

namespace spanwood::contact {
namespace {

// The log-likelihood per row that neighbours give, in the sample's standardised columns: the
// estimate of Kozachenko and Leonenko. A rounded column is known no finer than its step.
double neighbor_log_likelihood(const Contacts& contacts, const Sample& sample) {
  const double d = double(sample.dimensions);
  const std::size_t rank = spacing_rank(contacts.size());
  double sum = -std::numbers::egamma - std::log(sample.mass) -
               std::log(std::pow(std::numbers::pi, d / 2) / std::tgamma(d / 2 + 1));
  for (std::size_t j = 1; j < rank; ++j) sum += 1 / double(j);
  for (const double deviation : sample.deviations) sum += std::log(deviation);
  for (std::size_t s = 0; s < sample.size(); ++s) {
    const Index i = sample.points[s];
    double mass = 0;
    for (const Index other : std::span(contacts.neighbors.row(i), rank))
      mass += contacts.mass[other];
    double log_density = std::log(mass / double(rank));
    for (const double step : contacts.coordinates.steps()) {
      log_density -= step / 2 > contacts.spacing[i] ? std::log(step / 2) : contacts.log_spacing[i];
    }
    sum += sample.shares[s] * log_density;
  }
  return sum;
}

// A wide component also wins points that lie beyond another cluster. So that each cluster hangs
// together, a point with none of its close neighbours in its cluster follows the nearest.
Partition hanging_together(const Contacts& contacts, const Partition& clusters, Team& team) {
  const std::size_t rank = spacing_rank(contacts.size());
  const Members members(clusters);
  Partition result = clusters;
  team.for_each(contacts.size(), [&](std::size_t i) {
    if (members.of(clusters.label[i]).size() == 1) return;
    const std::span close(contacts.neighbors.row(i), rank);
    const auto is_fellow = [&](Index j) { return clusters.label[j] == clusters.label[i]; };
    // The copies of a row are its closest neighbours.
    if (contacts.mass[i] <= 1 && std::ranges::none_of(close, is_fellow)) {
      result.label[i] = clusters.label[close[0]];
    }
  });
  return result;
}

// A mixture finds only the nearest optimum, so it starts from unlike clusters. Columns may or may
// not share a unit, so Ward's are found both ways.
enum Start { ward_as_given, ward_sphered, tight, merged, kStarts };

}  // namespace

std::optional<Partition> redrawn_by_mixture(const Contacts& contacts, const Grains& grains,
                                            const Hierarchy& hierarchy, const Partition& groups,
                                            Prover& prover, Team& team) {
  const ContactConstants& c = contacts.constants;
  const Survey clusters = grouped(grains.survey, groups);
  const auto touches = [&](const Border& b) {
    return BorderTerms(clusters, b, c).gap <= std::log(c.isolation);
  };
  if (!contacts.is_euclidean || std::ranges::none_of(clusters.borders, touches)) return {};
  team.begin_phase("fitting a mixture");
  // Each component needs a few points for every column.
  const std::size_t k = groups.size, d = contacts.coordinates.dimensions();
  const Sample sample(contacts, grains, groups, std::max(2 * kTestedPoints, 4 * (d + 8) * k));
  if (sample.size() == 0 || d == 0) return {};

  std::array<std::optional<Proposal>, kStarts> proposals;
  const auto propose = [&](std::size_t start) {
    if (start == ward_as_given || start == ward_sphered) {
      const Sample columns = start == ward_sphered ? sample.sphered() : sample.as_given();
      const Partition compact = WardMerges(columns, grains.survey, team).groups(k);
      proposals[start].emplace(contacts, grains, sample, compact, &columns, team);
    } else if (start == merged) {
      proposals[start].emplace(contacts, grains, sample, groups, nullptr, team);
    } else if (const Partition other = hierarchy.tight_groups(k, team);
               other.label != groups.label) {
      proposals[start].emplace(contacts, grains, sample, other, nullptr, team);
    }
  };
  // In many columns, likelihood would rather halve a large cluster than find a small one.
  std::array<double, kStarts> merits;
  const auto merit_of = [&](const Proposal& proposal) {
    const Survey found = grouped(grains.survey, proposal.groups);
    const double by_borders =
        c.information_weight * prover.of_merged(proposal.groups, found).information -
        c.crossing_weight * found.crossing();
    return proposal.fitted.log_likelihood() / double(d) + std::sqrt(double(d)) * by_borders;
  };
  const std::size_t per_task = sample.values.size() > kTestedPoints ? 1 : proposals.size();
  team.parallel_for(kStarts, per_task, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t i = begin; i < end; ++i) {
      propose(i);
      merits[i] = proposals[i] ? merit_of(*proposals[i]) : -kInfinity;
    }
  });
  const auto winner = std::size_t(std::ranges::max_element(merits) - merits.begin());
  if (!(merits[winner] > -kInfinity)) return {};
  const Proposal& best = *proposals[winner];
  const Survey drawn = grouped(grains.survey, best.groups);

  // In many columns any mixture beats the neighbours, so a lead counts only up to the allowance.
  const double lead = std::min(
      c.misfit_allowance, best.fitted.log_likelihood() - neighbor_log_likelihood(contacts, sample));
  // Merging seeks out chance weak spots, so a mixture may leak more, unless a jump shows that the
  // merged borders are no chance.
  const double more_leak = std::log(drawn.leak(c) / clusters.leak(c));
  const double penalty = c.leak_penalty * more_leak * std::max(0.0, hierarchy.jump(k) - 1);
  // Nor may it blur borders that are proved.
  const double lost = prover.of_merged(groups, clusters).information -
                      prover.of_merged(best.groups, drawn).information;
  if (!(lead + c.misfit_allowance > penalty + std::max(0.0, lost))) return {};
  return hanging_together(contacts, best.assign(contacts, grains, sample, team), team);
}

}  // namespace spanwood::contact
