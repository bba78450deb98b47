#include "cluster/contact/gaussian.hpp"

#include <numbers>
#include <optional>

#include "cluster/contact/agglomerate.hpp"

namespace spanwood::contact {
namespace {

// A Gaussian of this variance has the entropy of an even spread over a unit ball's mean chord.
constexpr double kBallVariance = 0.115;

// The centres of groups of the sample.
struct Centres {
  Centres(const Sample& sample, const Partition& groups)
      : d(sample.dimensions()), shares(groups.size, 1e-300), means(groups.size * d) {
    for (std::size_t s = 0; s < sample.size(); ++s) {
      absorb(groups.label[s], sample.at(s), sample.shares[s]);
    }
  }
  const double* of(Index group) const { return &means[group * d]; }
  void absorb(Index group, const double* x, double share) {
    const double pull = share / (shares[group] += share);
    for (std::size_t p = 0; p < d; ++p) means[group * d + p] += pull * (x[p] - of(group)[p]);
  }
  double squared_distance(Index group, const double* x, const std::vector<double>& weights) const {
    double sum = 0;
    for (std::size_t p = 0; p < d; ++p) sum += weights[p] * std::pow(x[p] - of(group)[p], 2);
    return sum;
  }

  std::size_t d;
  std::vector<double> shares, means;
};

// Steps of k-means, which straighten the borders that whole grains leave.
Partition relaxed(const Sample& sample, Partition groups, const std::vector<double>& weights,
                  Team& team) {
  for (int step = 0; step < 3; ++step) {
    const Centres centres(sample, groups);
    for (std::size_t s = 0; s < sample.size(); ++s) {
      if (s % 256 == 0) team.checkpoint();
      double least = kInfinity;
      Index nearest = 0;
      for (Index group = 0; group < groups.size; ++group) {
        const double distance = centres.squared_distance(group, sample.at(s), weights);
        nearest = distance < least ? group : nearest;
        least = std::min(least, distance);
      }
      groups.label[s] = nearest;
    }
  }
  return groups;
}

}  // namespace

GaussianStep::GaussianStep(const Contacts& contacts, const Partition& grains, const Survey& survey,
                           std::size_t clusters, Team& team)
    : contacts_(contacts),
      grains_(grains),
      team_(team),
      sample_(contacts, grains,
              std::max({std::size_t{2000}, 100 * clusters, contacts.size() / 100})) {
  std::vector<double> variances;
  for (const auto& column : sample_.columns) variances.push_back(std::pow(column.deviation, 2));
  if (dimensions() == 0) return;
  wards_.push_back(merge_by_ward(survey, variances));
  // Columns of unlike spread may not share a unit.
  const auto [least, most] = std::ranges::minmax(variances);
  if (most > 2 * least) {
    wards_.push_back(merge_by_ward(survey, std::vector(dimensions(), 1.0)));
  }
}

GaussianStep::Ward GaussianStep::merge_by_ward(const Survey& survey,
                                               std::vector<double> column_weights) const {
  Partition each{Buffer<Index>(grains_.size), grains_.size};
  std::iota(each.label.begin(), each.label.end(), Index{0});
  Centres centres(sample_, of_sample(each));
  auto merged = agglomerate(
      grains_.size, survey.borders, team_,
      [&](const Border& b) {
        return centres.squared_distance(b.first, centres.of(b.second), column_weights) /
               (1 / centres.shares[b.first] + 1 / centres.shares[b.second]);
      },
      [&](const Border& b) {
        centres.absorb(b.first, centres.of(b.second), centres.shares[b.second]);
      });
  return {std::move(column_weights), std::move(merged)};
}

Partition GaussianStep::of_sample(const Partition& groups) const {
  Partition result{{}, groups.size};
  for (const Index point : sample_.points)
    result.label.push_back(groups.label[grains_.label[point]]);
  return result;
}

bool GaussianStep::can_fit(std::size_t components) const {
  const std::size_t d = dimensions();
  return d > 0 && components >= 1 && components <= std::min(kMostComponents, grains_.size) &&
         components * d * d <= 25000 && 2 * components * d <= sample_.size();
}

Mixture GaussianStep::fit(const Partition& groups) const {
  std::vector<std::optional<Mixture>> fits(groups.size == 1 ? 1 : 1 + wards_.size());
  const bool worth_threads = sample_.size() * dimensions() > 2000;
  team_.parallel_for(fits.size(), worth_threads ? 1 : fits.size(), [&](auto begin, auto end, auto) {
    for (std::size_t i = begin; i < end; ++i) {
      Partition start = of_sample(i == 0 ? groups : groups_at(wards_[i - 1].merged, groups.size));
      if (i > 0) start = relaxed(sample_, std::move(start), wards_[i - 1].column_weights, team_);
      fits[i].emplace(sample_, start, team_);
    }
  });
  return std::move(
      **std::ranges::max_element(fits, {}, [](auto& fit) { return fit->log_likelihood(); }));
}

double GaussianStep::merit(const Mixture& mixture) const {
  const double d = double(dimensions()),
               parameters = double(mixture.size()) * (d + 1) * (d + 2) / 2;
  // Most of a wide table's parameters are correlations, which a real cluster need not change.
  const double price =
      (is_wide(dimensions()) ? 0.27 : 0.35) * std::log(sample_.rows) / sample_.rows;
  return mixture.log_likelihood() - mixture.entropy() / 2 - price * parameters;
}

double GaussianStep::misfit(const Mixture& mixture) const {
  if (is_wide(dimensions())) return 0;
  // Kozachenko and Leonenko's estimate, from the ball that reaches the spacing's neighbour.
  const double d = double(dimensions());
  const std::size_t rank = spacing_rank(contacts_.size());
  double likelihood = -std::numbers::egamma - std::log(double(contacts_.rows())) -
                      std::log(std::pow(std::numbers::pi, d / 2) / std::tgamma(d / 2 + 1));
  for (std::size_t j = 1; j < rank; ++j) likelihood += 1 / double(j);
  for (const auto& column : sample_.columns) likelihood += std::log(column.deviation);
  for (std::size_t s = 0; s < sample_.size(); ++s) {
    const double log_spacing = contacts_.log_spacing[sample_.points[s]];
    const double log_repeats =
        contacts_.log_density[sample_.points[s]] + contacts_.texture.dimension * log_spacing;
    likelihood += sample_.shares[s] * (log_repeats - d * log_spacing);
  }
  std::vector<double> mass(mixture.size(), 1e-300), blur(mixture.size());
  mixture.for_each_share([&](Index s, Index c, double share, double) {
    mass[c] += share * sample_.shares[s];
    blur[c] += share * sample_.shares[s] * contacts_.log_spacing[sample_.points[s]];
  });
  // A ball cannot see how thin a cluster is below its own radius, so the mixture must not either.
  for (std::size_t c = 0; c < blur.size(); ++c)
    blur[c] = kBallVariance * std::exp(2 * blur[c] / mass[c]);
  return likelihood - mixture.log_likelihood() + mixture.blurring_gain(blur) +
         2 * (1 - mixture.tail_weight());
}

Partition GaussianStep::assign(const Mixture& mixture) const {
  // A point is tried only on the components that share in a sampled point of its grain.
  std::vector<std::vector<Index>> candidates(grains_.size);
  mixture.for_each_share([&](Index s, Index c, double, double) {
    std::vector<Index>& list = candidates[grains_.label[sample_.points[s]]];
    if (std::ranges::find(list, c) == list.end()) list.push_back(c);
  });
  Partition result{Buffer<Index>(contacts_.size()), mixture.size()};
  team_.parallel_for(contacts_.size(), 2048, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::vector<Index> contested;
    std::vector<std::vector<Index>> asked(mixture.size());  // as places in `contested`
    for (Index i = Index(begin); i < end; ++i) {
      const std::vector<Index>& list = candidates[grains_.label[i]];
      result.label[i] = list.front();
      if (list.size() == 1) continue;
      for (const Index c : list) asked[c].push_back(Index(contested.size()));
      contested.push_back(i);
    }
    const std::vector<double> placed = sample_.place(contacts_, contested);
    std::vector<double> best(contested.size(), -kInfinity);
    for (Index c = 0; c < mixture.size(); ++c) {
      const std::vector<double> joints = mixture.log_joints(c, placed.data(), asked[c]);
      for (std::size_t j = 0; j < joints.size(); ++j) {
        const Index place = asked[c][j];
        Index& label = result.label[contested[place]];
        label = joints[j] > best[place] ? c : label;
        best[place] = std::max(best[place], joints[j]);
      }
    }
  });
  return result;
}

}  // namespace spanwood::contact
