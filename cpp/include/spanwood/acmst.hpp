#pragma once

#include <span>
#include <vector>

#include "spanwood/density.hpp"

namespace spanwood {

// A class is named by its smallest point, so `first` names the merged class too.
struct AcmstMerge {
  Index first;
  Index second;
  Index first_rows;
  Index second_rows;
  double pairs;  // of leaves, over which the contact degree is a mean
  double log_contact_degree;
  double log_similarity;
  double log_edge_density;  // of the merged class
};

// An edge that is in some class's tree after s merges, for born <= s < died.
struct AcmstEdge {
  Index u;
  Index v;
  Index born;
  Index died;
};

// Every state from lone points to one class.
struct AcmstHistory {
  std::vector<AcmstMerge> merges;
  std::vector<AcmstEdge> edges;
};

// Merges the two classes of largest affinity until one is left. Constant columns would count as
// dimensions, so drop them first.
AcmstHistory acmst_history(const DistinctPoints& points, const Neighbors& neighbors,
                           const Densities& densities, Team& team);

// ln D for all pairs of classes, row by row. A row whose class is not below `classes` is in none.
Buffer<double> log_contact_degrees(const DistinctPoints& points, const Densities& densities,
                                   std::span<const Index> class_of_row, std::size_t classes,
                                   Team& team);

}  // namespace spanwood
