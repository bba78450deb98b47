#pragma once

#include "spanwood/neighbors.hpp"

namespace spanwood {

// The volume of a ball is taken as radius^dimensions: its constant cancels wherever a volume meets
// a density. Everything is in the points' units.
struct Densities {
  Buffer<double> radius;       // the distance to the m-th neighbour; 1 for a lone point
  Buffer<double> log_density;  // ln(rows of the point and its m neighbours / volume)
};

// `neighbors` holds at least min(m, points - 1) for each point. Further ones let distances that
// differ by rounding alone tie for the m-th place, which then goes to the smaller number.
Densities point_densities(const DistinctPoints& points, const Neighbors& neighbors, std::size_t m,
                          Team& team);

// How many neighbours point_densities wants.
std::size_t neighbors_for_density(const DistinctPoints& points, std::size_t m);

}  // namespace spanwood
