#include "cluster/contact/background.hpp"
#include "cluster/contact/dip.hpp"
#include "cluster/contact/levels.hpp"
#include "cluster/contact/redraw.hpp"
#include "cluster/contact/settle.hpp"

namespace spanwood {
namespace {

using namespace contact;

// Grains of the usual size, or finer ones if there would be fewer than the clusters asked for.
Partition enough_grains(const Contacts& contacts, std::size_t clusters, Team& team) {
  for (double mass = contacts.grain_mass(0);; mass = mass > 1 ? mass / 2 : 0) {
    Partition grains = cut_into_grains(contacts, mass, team);
    if (grains.size >= clusters) return grains;
  }
}

Partition checked_labels(const Contacts& contacts, std::span<const Index> labels) {
  require(labels.size() == contacts.size() && std::ranges::max(labels) < contacts.size(),
          "expected a label for each point");
  Partition clusters{{labels.begin(), labels.end()}, std::ranges::max(labels) + std::size_t{1}};
  require(std::ranges::min(totals(clusters, contacts.mass)) > 0, "a label has no point");
  return clusters;
}

}  // namespace

ContactClusters contact_cut(const ContactInput& input, const ContactOptions& options, Team& team) {
  require(options.clusters <= input.neighbors.rows, "there are more clusters than points");
  team.begin_phase("cutting the tree");
  const Contacts contacts(input, team);
  const Grains grains(contacts, enough_grains(contacts, options.clusters, team), team);

  team.begin_phase("merging grains");
  const Hierarchy hierarchy(contacts, grains.survey, options.min_cluster_size, team);

  Prover prover(contacts, grains, team);
  ContactClusters found;
  found.clusters = options.clusters;
  if (found.clusters == 0) {
    team.begin_phase("examining levels");
    found.levels = examine_levels(contacts, grains, hierarchy, prover, team);
    found.clusters = std::ranges::max(found.levels, {}, &Level::evidence).clusters;
  }
  if (found.clusters == 1) {
    found.labels.assign(contacts.size(), 0);
    return found;
  }

  const auto is_large_enough = [&](const Partition& clusters) {
    const double smallest = std::ranges::min(totals(clusters, contacts.rows));
    return smallest > 0 && smallest >= options.min_cluster_size;
  };
  const Partition groups = hierarchy.groups(found.clusters);
  std::optional<Partition> clusters =
      redrawn_by_mixture(contacts, grains, hierarchy, groups, prover, team);
  found.gaussian = clusters && is_large_enough(*clusters);
  if (!found.gaussian) {
    team.begin_phase("settling borders");
    Partition merged = regrouped(grains.of_point, groups, team);
    clusters = settled(contacts, merged, team);
    if (!is_large_enough(*clusters)) clusters = std::move(merged);
  }
  found.labels = std::move(clusters->label);
  return found;
}

std::vector<Cut> contact_borders(const ContactInput& input, std::span<const Index> labels,
                                 Team& team) {
  team.begin_phase("weighing borders");
  const Contacts contacts(input, team);
  const Grains clusters(contacts, checked_labels(contacts, labels), team);
  std::vector<Cut> cuts(clusters.survey.borders.size());
  team.parallel_for(cuts.size(), 8, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t i = begin; i < end; ++i) {
      const Border& b = clusters.survey.borders[i];
      const BorderTerms terms(clusters.survey, b, contacts.constants);
      const Dip dip = dip_along_line(contacts, clusters, {{{b.first}, {b.second}}});
      const double step = std::abs(clusters.survey.pieces[b.first].log_density -
                                   clusters.survey.pieces[b.second].log_density);
      cuts[i] = {b.first,      b.second, b.contact,      terms.gap,
                 terms.valley, step,     terms.strength, dip.significance};
    }
  });
  return cuts;
}

Buffer<Index> without_background(const ContactInput& input, std::span<const Index> labels,
                                 Team& team) {
  team.begin_phase("finding the background");
  const Contacts contacts(input, team);
  return dissolve_background(contacts, checked_labels(contacts, labels), team);
}

}  // namespace spanwood
