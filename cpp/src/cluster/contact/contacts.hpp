#pragma once

#include <cmath>

#include "spanwood/contact_cut.hpp"

namespace spanwood::contact {

// Points in numbered groups: grains, or clusters.
struct Partition {
  Buffer<Index> label;
  std::size_t size = 0;
};

// What the distances to the farthest listed neighbours show of the data as a whole.
struct Texture {
  double dimension = 1;   // from 1 to 3
  double unevenness = 0;  // the standard deviation of the log density
};

// The points, with the local measures that every stage reads.
struct Contacts : ContactInput {
  // Throws unless the arrays fit together.
  Contacts(const ContactInput& input, Team& team);

  std::size_t size() const { return neighbors.rows; }
  std::size_t rows() const { return point_of_row.size(); }

  // Along an evenly sampled curve chance opens no gaps, so there a link counts as much longer
  // than it is, once it is longer than a step.
  double link_length(Index a, Index b, double distance) const {
    if (on_even_curve.empty() || !on_even_curve[a] || !on_even_curve[b]) return distance;
    const double steps = distance / std::max(distances.row(a)[1], distances.row(b)[1]);
    return distance * std::clamp(steps * steps * (steps * steps), 1.0, 30.0);
  }

  double between(Index a, Index b, double distance) const {
    const double contact = pair_contact(distance, spacing[a], spacing[b]);
    return rows() == size() ? contact : contact * std::sqrt(double(count[a]) * count[b]);
  }

  bool on_border(std::size_t point, const Buffer<Index>& label) const {
    Index differs = 0;
    for (std::size_t j = 0; j < neighbors.cols; ++j) {
      differs |= label[neighbors.row(point)[j]] ^ label[point];
    }
    return differs != 0;
  }

  Buffer<Index> count;  // of the rows that each point stands for
  Buffer<double> spacing;
  Buffer<double> log_spacing;
  Buffer<double> log_density;
  Buffer<unsigned char> on_even_curve;  // empty if no point is
  Texture texture;
};

// Renumbers labels below `bound` from 0, in order of first appearance.
Partition renumbered(Buffer<Index> label, std::size_t bound);

// The partition of the points that a grouping of their grains makes.
Partition regrouped(const Partition& grains, const Partition& groups, Team& team);

// The rows in the smallest group, which may be none.
std::size_t smallest_size(const Contacts& contacts, const Partition& partition);

}  // namespace spanwood::contact
