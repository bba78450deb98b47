#pragma once

#include <array>
#include <cstdint>

#include "runtime/dispatch.hpp"
#include "spanwood/types.hpp"

namespace spanwood::acmst {

// A cell is a run of kCellSize sites, and a Mask is a set of one cell's sites.
inline constexpr Index kCellSize = 32;
using Mask = std::uint32_t;
using CellLengths = std::array<double, kCellSize>;

// The sites of a cell, stored column by column, whose squared distance from the point is at most
// `limit`. Their squared distances go to `lengths`.
template <Isa>
Mask cell_distances(const double* point, const double* cell, std::size_t dimensions, double limit,
                    double* lengths);

}  // namespace spanwood::acmst
