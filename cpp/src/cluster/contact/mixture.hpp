#pragma once

#include "cluster/contact/mixture_kernels.hpp"
#include "cluster/contact/sample.hpp"

namespace spanwood::contact {

// A mixture of Gaussians with full covariances, fitted by expectation-maximisation. In a wide
// table they are Student's t instead, as a few far rows would otherwise steer the covariances.
class Mixture {
 public:
  // Starts from a labelling of the sample.
  Mixture(const Sample& sample, const Partition& start, Team& team);

  std::size_t size() const { return components_.size(); }
  // Calls visit(point of the sample, component, share, squared Mahalanobis distance) for each
  // share that is not negligible. Every point has one.
  template <class Visit>
  void for_each_share(Visit visit) const {
    const double least = std::exp(kNegligible);
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      for (std::size_t i = blocks_.starts[block]; i < blocks_.starts[block + 1]; ++i) {
        const Membership& m = blocks_.memberships[i];
        for (std::size_t lane = 0; lane < kBlock; ++lane) {
          const Index s = point_in_lane_[block * kBlock + lane];
          if (s != kNoIndex && !(m.share[lane] < least))
            visit(s, m.component, m.share[lane], m.far[lane]);
        }
      }
    }
  }
  // The log of a component's weight times its density, at the chosen rows of a standardised table.
  std::vector<double> log_joints(Index component, const double* table,
                                 std::span<const Index> chosen) const;
  double log_likelihood() const { return log_likelihood_; }  // per row
  double entropy() const;                                    // of a row's memberships
  // 1 if the components' tails are Gaussian or heavier, and about 2/3 if they are even discs.
  double tail_weight() const;
  // How much entropy the components gain when each is blurred by a round Gaussian.
  double blurring_gain(std::span<const double> variances) const;

 private:
  void deal_into_blocks(const Partition& start);
  void maximise(Team& team);
  void update_shapes();

  const Sample* sample_;
  std::size_t d_;
  Components components_;
  std::vector<double> weights_;
  std::vector<double> covariances_;  // lower triangles of d by d matrices
  Blocks blocks_;
  std::vector<Index> point_in_lane_;  // kNoIndex in a spare lane
  double log_likelihood_ = -kInfinity;
};

}  // namespace spanwood::contact
