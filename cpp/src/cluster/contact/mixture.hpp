#pragma once

#include "cluster/contact/sample.hpp"

namespace spanwood::contact {

// A mixture of Gaussians with full covariances, fitted by expectation-maximisation. In a wide
// table they are Student's t instead, as a few far rows would otherwise steer the covariances.
class Mixture {
 public:
  // Starts from a labelling of the sample.
  Mixture(const Sample& sample, const Partition& start, Team& team);

  struct Membership {
    Index component;
    double share;
  };

  std::size_t size() const { return log_factors_.size(); }
  // The components that have a share in a point of the sample.
  std::span<const Membership> memberships(std::size_t s) const {
    return {memberships_.data() + starts_[s], memberships_.data() + starts_[s + 1]};
  }
  // The log of a component's weight times its density.
  double log_joint(Index component, const double* x) const {
    const double far = squared_distance(component, x);
    return log_factors_[component] -
           (sample_->wide() ? (kFreedom + double(d_)) * std::log1p(far / kFreedom) : far) / 2;
  }
  double log_likelihood() const { return log_likelihood_; }  // per row
  double entropy() const;                                    // of a row's memberships
  // 1 if the components' tails are Gaussian or heavier, and about 2/3 if they are even discs.
  double tail_weight() const;
  // How much entropy the components gain when each is blurred by a round Gaussian.
  double blurring_gain(std::span<const double> variances) const;

 private:
  static constexpr double kFreedom = 15;  // of the t distribution

  void maximise(Team& team);
  void expect(bool try_all, Team& team);

  double squared_distance(Index component, const double* x) const {
    const double* mean = &means_[component * d_];
    const double* row = &whiteners_[component * d_ * d_];
    double sum = 0;
    for (std::size_t p = 0; p < d_; ++p, row += d_) {
      double white = 0;
      for (std::size_t q = 0; q <= p; ++q) white += row[q] * (x[q] - mean[q]);
      sum += white * white;
    }
    return sum;
  }

  const Sample* sample_;
  std::size_t d_;
  std::vector<double> weights_, log_factors_, means_;
  std::vector<double> covariances_, whiteners_;  // lower triangles of d by d matrices
  std::vector<Membership> memberships_;
  std::vector<std::size_t> starts_;
  double log_likelihood_ = -kInfinity;
};

}  // namespace spanwood::contact
