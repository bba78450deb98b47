#pragma once

#include <optional>

#include "neighbors/kd_tree.hpp"
#include "neighbors/lists.hpp"
#include "spanwood/points.hpp"

namespace spanwood {

// A grid that holds all the points, and whose step is a power of two. It is coarse enough that
// every reduced distance is exact, and leaves the last bits of a double free for a point's number.
struct Grid {
  double step;
  double widest;  // in steps
};

std::optional<Grid> find_grid(MatrixView<double> points, Norm norm, Team& team);

// Pixels, voxels and answers on a scale fill such a grid, where nearly every distance is tied and a
// search can rule out little. But there the nearest neighbours need no search: they are in the
// adjacent cells. Gives their lists, by position, if the points are so dense on the grid that those
// neighbours join most of them.
std::optional<NeighborLists> lattice_neighbors(const KdTree& tree, double spacing, Norm norm,
                                               Team& team);

}  // namespace spanwood
