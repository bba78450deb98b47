#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "spanwood/neighbors.hpp"
#include "spanwood/tree.hpp"

// Every column of a table counts as a dimension here, so drop the constant ones first.
namespace spanwood {

// Every value of a rounded table is its column's least value plus a whole number of steps.
struct CommonGrid {
  double length;
  double tolerance;  // in steps: how far floating-point error may have moved a value
};

// The longest step that fits all the columns, if there is one.
std::optional<CommonGrid> find_common_grid(MatrixView<double> table, Team& team);

// The volume of a ball is taken as radius^dimensions: its constant cancels wherever a volume meets
// a density. Everything is in the points' units.
struct Densities {
  Buffer<double> radius;       // the distance to the m-th neighbour; 1 for a lone point
  Buffer<double> log_density;  // ln(rows of the point and its m neighbours / volume)
};

struct PointDensities {
  DistinctPoints points;
  Densities densities;
};

PointDensities point_densities(MatrixView<double> table, std::size_t m, Team& team);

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

struct AcmstFit : PointDensities {
  Tree tree;  // the Euclidean one, of the rows
  AcmstHistory history;
};

// Merges the two classes of largest affinity until one is left.
AcmstFit fit_acmst(MatrixView<double> table, std::size_t m, Team& team);

// ln D for all pairs of classes, row by row. A row whose class is not below `classes` is in none.
Buffer<double> log_contact_degrees(MatrixView<double> table, std::span<const Index> class_of_row,
                                   std::size_t classes, std::size_t m, Team& team);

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
