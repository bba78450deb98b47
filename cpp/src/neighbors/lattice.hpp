#pragma once

#include <optional>

#include "neighbors/kd_tree.hpp"
#include "neighbors/lists.hpp"
#include "spanwood/points.hpp"

namespace spanwood {

// Pixels, voxels and answers on a scale fill a grid, where nearly every distance is tied and a
// search can rule out little. But there the nearest neighbours need no search: they are in the
// adjacent cells. Gives their lists, by position, if the points are such a grid and so dense on it
// that those neighbours join most of them.
std::optional<NeighborLists> lattice_neighbors(const KdTree& tree, Norm norm, Team& team);

}  // namespace spanwood
