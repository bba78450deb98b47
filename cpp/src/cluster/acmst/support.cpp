#include "cluster/acmst/support.hpp"

namespace spanwood::acmst {
namespace {

std::vector<double> densities_of(const AcmstModel& model, std::span<const Index> members) {
  std::vector<double> densities;
  for (const Index member : members) densities.push_back(model.log_density[member]);
  return densities;
}

DistinctPoints subset(const DistinctPoints& all, std::span<const Index> members) {
  DistinctPoints points;
  points.first_row.assign(members.begin(), members.end());
  points.dimensions = all.dimensions;
  points.origin = all.origin;
  points.exponent = all.exponent;
  points.coordinates.resize(members.size() * all.dimensions);
  double* next = points.coordinates.data();
  for (const Index member : members)
    next = std::copy_n(all.view().row(member), all.dimensions, next);
  return points;
}

}  // namespace

Cluster::Cluster(const DistinctPoints& points, const AcmstModel& model,
                 std::span<const Index> members, Team& team)
    : index(subset(points, members), team),
      box(column_ranges(index.points().view(), team)),
      similarity(densities_of(model, members)) {}

double Cluster::least_distance(const double* point) const {
  double sum = 0;
  for (std::size_t c = 0; c < box.size(); ++c) {
    const double outside = point[c] - std::min(std::max(point[c], box[c].low), box[c].high);
    sum += outside * outside;
  }
  return std::sqrt(sum);
}

Training::Training(DistinctPoints points, AcmstModel given, Team& team)
    : index(std::move(points), team), model(std::move(given)) {
  const std::size_t n = index.points().size();
  require(model.log_density.size() == n && model.rows.size() == n && model.labels.size() == n,
          "expected a density, a count and a label for each point");
  require(model.clusters > 0 && model.clusters <= n, "expected 1 to n clusters");
  require(model.scale > 0 && model.scale < kInfinity, "the scale must be positive");
  std::vector<std::vector<Index>> members(model.clusters);
  for (Index point = 0; point < n; ++point) {
    require(std::abs(model.log_density[point]) < 1e11, "a density is out of range");
    require(model.rows[point] > 0, "a point has no rows");
    if (model.labels[point] < model.clusters) members[model.labels[point]].push_back(point);
  }
  for (const std::vector<Index>& own : members) {
    require(!own.empty(), "a cluster has no points");
    clusters.emplace_back(index.points(), model, own, team);
  }
}

Support::Support(const Training& training, MatrixView<double> rows, Team& team)
    : clusters(training.clusters),
      queries(rows.rows),
      model_(training.model),
      rows_(rows),
      team_(team) {
  const Neighbors near = training.index.nearest(rows, model_.neighbors, team);
  team.begin_phase("predicting");
  team.for_each(rows.rows, [&](std::size_t i) { queries[i] = describe(near, i); });
}

Buffer<double> Support::distances(const Cluster& cluster, std::span<const Index> asked) const {
  if (asked.empty()) return {};
  Buffer<double> chosen(asked.size() * rows_.cols);
  team_.for_each(asked.size(), [&](std::size_t i) {
    std::copy_n(rows_.row(asked[i]), rows_.cols, &chosen[i * rows_.cols]);
  });
  const MatrixView<double> view{chosen.data(), asked.size(), rows_.cols};
  return cluster.index.nearest(view, 1, team_).distance;
}

std::vector<double> Support::log_supports(const Cluster& cluster, std::span<const Index> asked,
                                          std::span<const double> distances) const {
  std::vector<double> densities(asked.size());
  for (std::size_t i = 0; i < asked.size(); ++i) densities[i] = queries[asked[i]].log_density;
  std::vector<double> supports = cluster.similarity.at(densities, team_);
  for (std::size_t i = 0; i < asked.size(); ++i) supports[i] -= distances[i] / model_.scale;
  return supports;
}

Query Support::describe(const Neighbors& near, std::size_t i) const {
  const Index nearest = near.of(i)[0];
  const Index label = model_.labels[nearest] < model_.clusters ? model_.labels[nearest] : kNoIndex;
  const double* const distance = near.distances_of(i);
  if (distance[0] == 0) return {label, 0, model_.log_density[nearest]};
  double rows = 1;
  for (std::size_t j = 0; j < near.k; ++j) rows += model_.rows[near.of(i)[j]];
  return {label, distance[0], std::log(rows) - rows_.cols * std::log(distance[near.k - 1])};
}

}  // namespace spanwood::acmst
