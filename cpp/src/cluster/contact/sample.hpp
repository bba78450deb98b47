#pragma once

#include "cluster/contact/contacts.hpp"

namespace spanwood::contact {

// The columns of the table that are not constant.
std::vector<std::size_t> varying_columns(const Contacts& contacts);

// Points taken evenly from every grain, in the columns that vary among them, each standardised.
struct Sample {
  Sample(const Contacts& contacts, const Partition& grains, std::size_t wanted);

  std::size_t size() const { return points.size(); }
  std::size_t dimensions() const { return columns.size(); }
  const double* at(std::size_t s) const { return values.data() + s * dimensions(); }
  // The standardised coordinates of any points.
  std::vector<double> place(const Contacts& contacts, std::span<const Index> chosen) const;

  struct Column {
    std::size_t index;
    double mean = 0;
    double deviation = 1;  // in the units of the distances
    double least_variance = 0;
  };
  std::vector<Column> columns;
  std::vector<Index> points;
  std::vector<double> shares;  // of all rows, that each point stands for
  std::vector<double> values;
  double rows = 0;  // at the points themselves
};

}  // namespace spanwood::contact
