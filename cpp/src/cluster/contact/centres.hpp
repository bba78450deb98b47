#pragma once

#include "cluster/contact/sample.hpp"
#include "cluster/contact/statistics.hpp"

namespace spanwood::contact {

// The centres of groups of the sample.
class Centres {
 public:
  Centres(const Sample& sample, std::span<const Index> labels, std::size_t groups)
      : shares(groups, 1e-300), d_(sample.dimensions), means_(groups * d_) {
    for (std::size_t s = 0; s < sample.size(); ++s) {
      shares[labels[s]] += sample.shares[s];
      double* sum = means_.data() + labels[s] * d_;
      for (std::size_t p = 0; p < d_; ++p) sum[p] += sample.shares[s] * sample.at(s)[p];
    }
    for (std::size_t i = 0; i < means_.size(); ++i) means_[i] /= shares[i / d_];
  }
  const double* of(Index group) const { return means_.data() + group * d_; }
  void merge(Index group, Index other) {
    const double pull = shares[other] / (shares[group] += shares[other]);
    for (std::size_t p = 0; p < d_; ++p) {
      means_[group * d_ + p] += pull * (of(other)[p] - of(group)[p]);
    }
  }
  double squared_distance(Index group, const double* x) const {
    return sum_of(
        d_, [&, mean = of(group)](std::size_t p) { return (x[p] - mean[p]) * (x[p] - mean[p]); });
  }

  // A grain of outliers alone has next to no share, and so joins a neighbour at no cost.
  std::vector<double> shares;

 private:
  std::size_t d_;
  std::vector<double> means_;
};

}  // namespace spanwood::contact
