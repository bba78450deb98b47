#include "cluster/contact/sample.hpp"

#include "cluster/contact/statistics.hpp"
#include "cluster/mixture/cholesky.hpp"

namespace spanwood::contact {

Sample::Sample(const Contacts& contacts, const Grains& grains, const Partition& groups,
               std::size_t wanted) {
  const Survey clusters = grouped(grains.survey, groups);
  const std::size_t d = dimensions = contacts.coordinates.dimensions();
  const std::size_t stride = (contacts.size() + wanted - 1) / wanted;
  for (Index g = 0; g < grains.size(); ++g) {
    const std::span<const Index> own = grains.members.of(g);
    const std::size_t count = (own.size() + stride - 1) / stride;
    const double outlying =
        clusters.pieces[groups.label[g]].log_spacing + std::log(contacts.constants.stray_spacing);
    for (std::size_t s = 0; s < count; ++s) {
      const Index i = own[(2 * s + 1) * own.size() / (2 * count)];
      if (contacts.log_spacing[i] > outlying) continue;
      points.push_back(i);
      grain.push_back(g);
      strides.push_back(double(own.size()) / double(count));
      mass += shares.emplace_back(contacts.mass[i] * strides.back());
    }
  }
  for (double& share : shares) share /= mass;

  values = contacts.coordinates.of(points);
  means.resize(d);
  deviations.resize(d);
  for (std::size_t p = 0; p < d && size() > 0; ++p) {
    double offset = 0, variance = 0;
    for (std::size_t s = 0; s < size(); ++s) offset += shares[s] * (at(s)[p] - at(0)[p]);
    means[p] = at(0)[p] + offset;
    for (std::size_t s = 0; s < size(); ++s) {
      variance += shares[s] * (at(s)[p] - means[p]) * (at(s)[p] - means[p]);
    }
    // A column may vary only among the points that were left out.
    deviations[p] = variance > 0 ? std::sqrt(variance) : 1;
    // A column that moves in steps is known only to within a step.
    const double step = contacts.coordinates.steps()[p] / deviations[p];
    least_variances.push_back(step * step / 12 + 1e-12);
  }
  values = place(contacts, points);
}

Sample Sample::as_given() const {
  Sample given = *this;
  for (std::size_t i = 0; i < values.size(); ++i) given.values[i] *= deviations[i % dimensions];
  return given;
}

Sample Sample::sphered() const {
  const std::size_t d = dimensions;
  std::vector<double> whitener(d * d);
  for (std::size_t p = 0; p < d; ++p) whitener[p * d + p] = least_variances[p] + 1e-3;
  for (std::size_t s = 0; s < size(); ++s) {
    for (std::size_t p = 0; p < d; ++p) {
      const double pulled = shares[s] * at(s)[p];
      for (std::size_t q = 0; q <= p; ++q) whitener[p * d + q] += pulled * at(s)[q];
    }
  }
  mixture::make_whitener(whitener.data(), d);
  Sample white = *this;
  for (std::size_t s = 0; s < size(); ++s) {
    for (std::size_t p = 0; p < d; ++p) {
      white.values[s * d + p] =
          sum_of(p + 1, [&](std::size_t q) { return whitener[p * d + q] * at(s)[q]; });
    }
  }
  return white;
}

std::vector<Index> Sample::labels(const Partition& groups) const {
  std::vector<Index> result;
  for (const Index g : grain) result.push_back(groups.label[g]);
  return result;
}

std::vector<double> Sample::place(const Contacts& contacts, std::span<const Index> chosen) const {
  std::vector<double> placed = contacts.coordinates.of(chosen);
  for (std::size_t first = 0; first < placed.size(); first += dimensions) {
    for (std::size_t p = 0; p < dimensions; ++p) {
      placed[first + p] = (placed[first + p] - means[p]) / deviations[p];
    }
  }
  return placed;
}

}  // namespace spanwood::contact
