#pragma once

#include <array>

#include "cluster/contact/contacts.hpp"

namespace spanwood::contact {

// How the rows thin out between two pieces.
struct Dip {
  double depth = 0;         // the log of the lower peak's density, over that of the trough
  double significance = 0;  // in standard errors
};

// The density of rows along some measure, at even steps between two places, by a Gaussian kernel.
class Profile {
 public:
  // A kernel half a `step` wide levels the ripple of a measure that is known no finer.
  Profile(double from, double to, double step);

  // `clump` is the number of rows that vary as one with each of these.
  void add(double place, double rows, double clump);
  // A trough is significant only as far as it falls below `floor` times the lower peak.
  Dip deepest(double floor) const;

 private:
  static constexpr std::size_t kSteps = 16;

  Dip fall(std::size_t peak, std::size_t trough, double floor) const;

  double from_, unit_, width_;
  std::array<double, kSteps + 1> height_{}, variance_{};
};

// The rows that vary as one with each row of a point. Rows that coincide are one observation,
// unless rounding made them equal, or the data is a few heaps.
double clump(const Contacts& contacts, Index point);

}  // namespace spanwood::contact
