#pragma once

#include "tree/forest.hpp"

namespace spanwood {

// Between well separated clusters in many dimensions, boxes bound distances poorly. But only the
// few points of a cluster that face another can end the edge between them, and a projection on the
// line through their centres shows which. Rules out the rest, and returns how many are left.
std::size_t keep_facing_points(const CompleteGraph& graph, Forest& forest, Team& team);

}  // namespace spanwood
