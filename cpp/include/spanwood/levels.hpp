#pragma once

#include <span>
#include <vector>

#include "spanwood/team.hpp"
#include "spanwood/types.hpp"

// Scores of every cut of a tree at once. `ends` holds the tree's edges in merge order.
namespace spanwood {

// Element t is the sum, weighted by `shares`, of the queries' silhouettes after t merges.
// Row q of `distances` leads from item queries[q] to every item, and item j stands for
// weights[j] rows. Takes time linear in the size of `distances`.
std::vector<double> silhouette_sums(MatrixView<double> distances, std::span<const Index> queries,
                                    std::span<const double> shares, std::span<const double> weights,
                                    std::span<const Index> ends, Team& team);

// How much each merge adds to the sum of squares within classes.
Buffer<double> merge_scatter(MatrixView<double> rows, std::span<const Index> ends, Team& team);

}  // namespace spanwood
