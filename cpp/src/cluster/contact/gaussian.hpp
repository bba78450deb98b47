#pragma once

#include "cluster/contact/mixture.hpp"
#include "cluster/contact/survey.hpp"

namespace spanwood::contact {

inline constexpr std::size_t kMostComponents = 128;

// Fits Gaussian mixtures to a sample of the points, and tells how well they describe them.
class GaussianStep {
 public:
  GaussianStep(const Contacts& contacts, const Partition& grains, const Survey& survey,
               std::size_t clusters, Team& team);

  // Whether that many components can be estimated, and soon.
  bool can_fit(std::size_t components) const;
  // The likelier of the mixtures that start from these groups of grains and from Ward's.
  Mixture fit(const Partition& groups) const;
  // The log-likelihood per row, less a price for parameters and for overlap.
  double merit(const Mixture& mixture) const;
  // How far the mixture is from describing the points; 0 in a wide table, where nothing can tell.
  double misfit(const Mixture& mixture) const;
  // Gives each point to its likeliest component.
  Partition assign(const Mixture& mixture) const;

 private:
  // A compact start: Ward's merging of the grains, with the columns weighted.
  struct Ward {
    std::vector<double> column_weights;
    std::vector<Border> merged;
  };
  std::size_t dimensions() const { return sample_.dimensions(); }
  Ward merge_by_ward(const Survey& survey, std::vector<double> column_weights) const;
  Partition of_sample(const Partition& groups) const;

  const Contacts& contacts_;
  const Partition& grains_;
  Team& team_;
  Sample sample_;
  std::vector<Ward> wards_;
};

}  // namespace spanwood::contact
