#include <optional>

#include "cluster/contact/gaussian.hpp"
#include "cluster/contact/grains.hpp"
#include "cluster/contact/hierarchy.hpp"
#include "cluster/contact/settle.hpp"

namespace spanwood {
namespace {

using namespace contact;

constexpr double kApart = 0.15;       // a gap that no mixture is asked to second-guess
constexpr double kBeyondDoubt = 2.5;  // a lead in evidence
constexpr double kMisfit = 0.3;
constexpr double kMisfitToOverrule = 0.25;  // the number of clusters that the merging found
constexpr double kHopelessMisfit = 0.6;
constexpr double kMisfitOfEvenShapes = 1;
constexpr double kLeakAllowance = 1.5;  // as merging sought out chance weak spots
constexpr int kMostMoves = 4;

// What the first stages leave for the last.
struct Merged {
  const Contacts& contacts;
  const Partition& grains;
  const Survey& survey;
  const Hierarchies& hierarchies;
};

// The least rows in a grain: enough to average over, and well below a cluster's.
double grain_rows(const Contacts& contacts, std::size_t clusters) {
  const double rows = double(contacts.rows()), usual = 0.09 * std::sqrt(rows);
  return clusters == 0 ? usual : std::min(usual, rows / double(clusters) / 16);
}

Partition enough_grains(const Contacts& contacts, std::size_t clusters, Team& team) {
  for (auto rows = std::size_t(std::ceil(grain_rows(contacts, clusters)));; rows = (rows + 1) / 2) {
    Partition grains = cut_into_grains(contacts, rows, team);
    if (grains.size >= clusters) return grains;
  }
}

// The best supported number of clusters, from `fewest` up.
std::size_t likeliest(std::span<const Level> levels, std::size_t fewest) {
  if (levels.size() < fewest) return 1;
  const auto best = std::ranges::max_element(levels.subspan(fewest - 1), {}, &Level::evidence);
  return std::size_t(best - levels.begin()) + 1;
}

// Adds or drops components, one at a time, while that raises the merit.
Mixture with_best_size(const GaussianStep& step, const Hierarchies& hierarchies, Mixture best) {
  const std::size_t start = best.size();
  for (const int direction : {1, -1}) {
    for (int moves = 0; moves < kMostMoves; ++moves) {
      const std::size_t size = best.size() + std::size_t(direction);
      if (!step.can_fit(size)) break;
      Mixture next = step.fit(hierarchies.groups(size));
      if (!(step.merit(next) > step.merit(best))) break;
      best = std::move(next);
    }
    if (best.size() != start) break;
  }
  Mixture single = step.fit(hierarchies.groups(1));
  return step.merit(single) >= step.merit(best) ? single : best;
}

struct GaussianClusters {
  Partition clusters;
  bool describes_the_data;  // else the clusters may be compact, but are not Gaussian
};

// The clusters of a Gaussian mixture, if the cut's clusters touch and a mixture comes near them.
std::optional<GaussianClusters> gaussian_clusters(const Merged& merged, std::size_t given,
                                                  Team& team) {
  const std::vector<Level>& levels = merged.hierarchies.levels();
  const std::size_t clusters = given ? given : likeliest(levels, 2);
  if (!given && levels[0].evidence > levels[clusters - 1].evidence + kBeyondDoubt) return {};
  const std::size_t columns = varying_columns(merged.contacts).size();
  // In one column, chance opens wide gaps.
  const bool apart =
      columns > 1 && clusters <= levels.size() && levels[clusters - 1].weakest.gap > kApart;
  if (clusters == 1 || clusters > kMostComponents || columns == 0 || columns > kMostColumns ||
      apart) {
    return {};
  }
  const auto on_curves = std::size_t(std::ranges::count(merged.contacts.on_even_curve, 1));
  if (3 * on_curves > merged.contacts.size()) return {};
  team.begin_phase("fitting Gaussians");
  const GaussianStep step(merged.contacts, merged.grains, merged.survey, clusters, team);
  if (!step.can_fit(clusters)) return {};
  Mixture mixture = step.fit(merged.hierarchies.groups(clusters));
  if (!given && step.misfit(mixture) < kHopelessMisfit) {
    mixture = with_best_size(step, merged.hierarchies, std::move(mixture));
  }
  const bool confirmed = given || mixture.size() == likeliest(levels, 1);
  const double misfit = step.misfit(mixture);
  if (!(misfit < (confirmed ? kMisfitOfEvenShapes : kMisfitToOverrule))) return {};
  return GaussianClusters{step.assign(mixture), misfit < kMisfit};
}

// Settles the borders, unless that leaves a cluster too small.
Partition settled_within(const Contacts& contacts, const Partition& clusters, std::size_t min_rows,
                         Team& team) {
  Partition moved = settled(contacts, clusters, team);
  if (smallest_size(contacts, moved) < min_rows) return clusters;
  return moved;
}

// Each cluster's contact with the others per row, summed. Contact in a valley counts for less.
double leak(const Survey& clusters) {
  double sum = 0;
  for (const Border& border : clusters.borders) {
    const Piece &a = clusters.pieces[border.first], &b = clusters.pieces[border.second];
    const double lowering = std::exp(-weigh(a, b, border).valley);
    sum += (border.contact + kLeastContact) * lowering * (1 / a.rows + 1 / b.rows);
  }
  return sum;
}

struct Outcome {
  Partition clusters;
  Survey survey;
  bool gaussian;
};

Outcome draw_borders(const Merged& merged, const ContactOptions& options, Team& team) {
  const Contacts& contacts = merged.contacts;
  const std::size_t min_rows = options.min_cluster_size;
  const auto outcome = [&](Partition clusters, bool gaussian) {
    Survey surveyed = survey(contacts, clusters, team);
    return Outcome{std::move(clusters), std::move(surveyed), gaussian};
  };
  std::optional<GaussianClusters> mixture = gaussian_clusters(merged, options.clusters, team);
  if (mixture && smallest_size(contacts, mixture->clusters) < min_rows) mixture.reset();
  if (mixture && mixture->describes_the_data) return outcome(std::move(mixture->clusters), true);

  team.begin_phase("settling borders");
  const std::size_t clusters =
      options.clusters ? options.clusters : likeliest(merged.hierarchies.levels(), 1);
  const Partition pieces = regrouped(merged.grains, merged.hierarchies.groups(clusters), team);
  Outcome cut = outcome(settled_within(contacts, pieces, min_rows, team), false);
  if (!mixture) return cut;
  const Survey rival =
      survey(contacts, settled_within(contacts, mixture->clusters, min_rows, team), team);
  if (!(leak(rival) < kLeakAllowance * leak(cut.survey))) return cut;
  return outcome(std::move(mixture->clusters), true);
}

}  // namespace

ContactClusters contact_cut(const ContactInput& input, const ContactOptions& options, Team& team) {
  require(options.clusters <= input.neighbors.rows, "there are more clusters than points");
  require(options.min_cluster_size >= 1, "a cluster has at least one row");
  team.begin_phase("cutting the tree");
  const Contacts contacts(input, team);
  const Partition grains = enough_grains(contacts, options.clusters, team);
  const Survey grain_survey = survey(contacts, grains, team);

  team.begin_phase("merging grains");
  const Hierarchies hierarchies(contacts, grain_survey, grain_rows(contacts, options.clusters),
                                double(options.min_cluster_size), team);
  auto [clusters, last, gaussian] =
      draw_borders({contacts, grains, grain_survey, hierarchies}, options, team);

  std::vector<Cut> cuts;
  for (const Border& b : last.borders) {
    cuts.push_back({b.first, b.second, weigh(last.pieces[b.first], last.pieces[b.second], b)});
  }
  return {std::move(clusters.label), clusters.size, gaussian, std::move(cuts),
          hierarchies.levels()};
}

}  // namespace spanwood
