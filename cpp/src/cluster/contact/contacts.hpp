#pragma once

#include <cmath>

#include "cluster/contact/coordinates.hpp"
#include "cluster/contact/partition.hpp"

namespace spanwood::contact {

// The points, with the local measures that every stage reads.
struct Contacts : ContactInput {
  // Throws unless the arrays fit together.
  Contacts(const ContactInput& input, Team& team);

  std::size_t size() const { return neighbors.rows; }

  // Chance opens no gaps along an evenly sampled curve, so there any link that is longer than a
  // step counts as an isolating one.
  double link_length(Index a, Index b, double distance) const {
    if (on_even_curve.empty() || !on_even_curve[a] || !on_even_curve[b]) return distance;
    const double step = std::max(distances.row(a)[1], distances.row(b)[1]);
    return distance > constants.even_steps * step ? constants.isolation * distance : distance;
  }

  double between(Index a, Index b, double distance) const {
    const double contact = pair_contact(distance, spacing[a], spacing[b]);
    return all_equal ? contact : contact * std::sqrt(mass[a] * mass[b]);
  }

  // Whether the distance between two points says anything about the density between them.
  bool shows_gap(Index a, Index b) const {
    return !are_heaps && !coordinates.is_rounding_step(a, b);
  }

  bool on_border(std::size_t point, const Buffer<Index>& label) const {
    Index differs = 0;
    for (std::size_t j = 0; j < neighbors.cols; ++j) {
      differs |= label[neighbors.row(point)[j]] ^ label[point];
    }
    return differs != 0;
  }

  // A lighter group is junk rather than a cluster, however isolated.
  double least_group_mass() const { return std::max(2.0, grain_mass(kRuns - 1)); }

  // The least mass of a grain in run 0, 1, ... of the merging.
  double grain_mass(std::size_t run) const {
    return constants.grain_size * std::sqrt(double(size())) *
           std::pow(constants.grain_growth, double(run));
  }

  bool all_equal;  // in mass
  // A few points, each with more rows than there are points. Their distances show no density.
  bool are_heaps;
  // A point's rows, over those of a usual point. Repeating every row therefore changes nothing.
  Buffer<double> mass;
  Buffer<double> spacing;
  Buffer<double> log_spacing;
  Buffer<double> log_density;
  Buffer<unsigned char> on_even_curve;  // empty if no point is
  Coordinates coordinates;
};

// The dimension of the points' neighbourhoods, from how much farther twice the neighbours reach.
double intrinsic_dimension(const Contacts& contacts);

}  // namespace spanwood::contact
