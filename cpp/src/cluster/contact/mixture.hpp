#pragma once

#include "cluster/contact/sample.hpp"

namespace spanwood::contact {

inline constexpr std::size_t kMostColumns = 50;

// A mixture of Gaussians with full covariances, fitted by expectation-maximisation. In a wide
// table they are Student's t instead, as a few far rows would otherwise steer the covariances.
class Mixture {
 public:
  // Starts from a labelling of the sample.
  Mixture(const Sample& sample, const Partition& start, Team& team);

  struct Membership {
    Index component;
    double share;
    double far;  // the squared Mahalanobis distance
  };

  std::size_t size() const { return log_factors_.size(); }
  // The components that have a share in a point of the sample.
  std::span<const Membership> memberships(std::size_t s) const {
    return {memberships_.data() + starts_[s], memberships_.data() + starts_[s + 1]};
  }
  Index likeliest(std::span<const Index> components, const double* x) const;
  double log_likelihood() const { return log_likelihood_; }  // per row
  double entropy() const;                                    // of a row's memberships
  // 1 if the components' tails are Gaussian or heavier, and about 2/3 if they are even discs.
  double tail_weight() const;
  // How much entropy the components gain when each is blurred by a round Gaussian.
  double blurring_gain(std::span<const double> variances) const;

 private:
  static constexpr double kFreedom = 15;  // of the t distribution

  // `d` is the number of dimensions, as a constant where it is small.
  void maximise(auto d, Team& team);
  void update_shapes();
  void expect(auto d, bool try_all, Team& team);
  // With the log of the component's weight times its density in place of the share.
  Membership measure(auto d, Index component, const double* x) const;

  const Sample* sample_;
  std::size_t d_;
  std::vector<double> weights_, log_factors_, means_;
  std::vector<double> covariances_;  // lower triangles of d by d matrices
  std::vector<double> whiteners_;    // upper triangles
  std::vector<Membership> memberships_;
  std::vector<std::size_t> starts_;
  double log_likelihood_ = -kInfinity;
};

}  // namespace spanwood::contact
