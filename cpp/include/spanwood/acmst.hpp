#pragma once

#include <memory>
#include <optional>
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

// What is known of labelled points. A new row's support for a cluster is exp(-distance / scale)
// times the mean similarity between its density and those of the cluster's points.
struct AcmstModel {
  std::vector<double> log_density;
  std::vector<Index> rows;    // of each point
  std::vector<Index> labels;  // a point whose label is not below `clusters` is in none
  std::size_t clusters;
  std::size_t neighbors;
  double scale;  // in the points' units
};

namespace acmst {
struct Training;
}

// A model made ready for many calls. Threads may share one.
class AcmstClassifier {
 public:
  AcmstClassifier(DistinctPoints points, AcmstModel model, Team& team);

  std::size_t clusters() const;
  // The best supported cluster of each row, or kNoIndex where ln(support) is at most the least
  // given. A row equal to a point gets that point's label.
  Buffer<Index> predict(MatrixView<double> rows, std::optional<double> least_log_support,
                        Team& team) const;
  // Each row's supports, normalised to sum to 1.
  Buffer<double> shares(MatrixView<double> rows, Team& team) const;

 private:
  std::shared_ptr<const acmst::Training> training_;
};

}  // namespace spanwood
