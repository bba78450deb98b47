#pragma once

#include <array>

#include "cluster/contact/contacts.hpp"

namespace spanwood::contact {

// Some points of a piece, each of which stands for `stride` points.
struct Side {
  std::vector<Index> points;
  double stride = 1;
};

// Where the points of two sides lie along some measure.
struct Places {
  std::array<std::vector<double>, 2> of_side;
  double step = 0;  // to within which a place is known
};

// The places on Fisher's discriminant, the line that best parts the sides, with the first side's
// mean at -1/2 and the second's at 1/2. All are 0 if the means coincide.
Places places_on_discriminant(const Contacts& contacts, const std::array<Side, 2>& sides);

}  // namespace spanwood::contact
