#pragma once

#include "cluster/contact/grains.hpp"
#include "cluster/mixture/mixture.hpp"

namespace spanwood::contact {

// Points taken evenly from every grain, with each column standardised. Outliers are left out, so
// that they neither draw a component to themselves nor widen one.
struct Sample : mixture::Sample {
  // `groups` are clusters of grains, against whose usual spacing a point is an outlier.
  Sample(const Contacts& contacts, const Grains& grains, const Partition& groups,
         std::size_t wanted);

  // The same points in the columns as given, or in columns that are uncorrelated as well.
  Sample as_given() const;
  Sample sphered() const;

  // The group of each sampled point's grain.
  std::vector<Index> labels(const Partition& groups) const;
  // The standardised coordinates of any points.
  std::vector<double> place(const Contacts& contacts, std::span<const Index> chosen) const;

  std::vector<Index> points;
  std::vector<Index> grain;     // of each of them
  std::vector<double> strides;  // the points that each stands for
  double mass = 0;              // that they stand for
  std::vector<double> means;
  std::vector<double> deviations;  // in the unit of the distances
};

}  // namespace spanwood::contact
