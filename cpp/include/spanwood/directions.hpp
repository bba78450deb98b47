#pragma once

#include "spanwood/team.hpp"
#include "spanwood/types.hpp"

namespace spanwood {

// Each row scaled to length 1, after subtracting its mean if `centred`. The distance between two
// such rows rises with the cosine or correlation distance. A row without a direction becomes NaN.
Buffer<double> row_directions(MatrixView<double> table, bool centred, Team& team);

}  // namespace spanwood
