#pragma once

#include <vector>

#include "spanwood/team.hpp"
#include "spanwood/types.hpp"

namespace spanwood {

// Splits each row of ascending values into the 1, 2, ... `most` runs of least sum of squares.
// For each row and number of runs, gives most + 1 borders: 0, the start of each later run, and
// then the row's length repeated.
std::vector<Index> least_squares_runs(MatrixView<double> rows, std::size_t most, Team& team);

}  // namespace spanwood
