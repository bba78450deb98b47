#pragma once

#include <span>
#include <vector>

#include "spanwood/team.hpp"
#include "spanwood/types.hpp"

namespace spanwood {

// The length of the neighbour lists that the contact cut was designed for.
inline constexpr std::size_t kContactNeighbors = 10;

// A skeleton (see skeleton.hpp) of distinct points, in arrays that someone else owns.
struct ContactInput {
  MatrixView<Index> neighbors;
  MatrixView<double> distances;
  MatrixView<Index> edges;  // the two ends of each tree edge, shortest edge first
  std::span<const double> lengths;
  std::span<const Index> point_of_row;

  // For Euclidean distances only: point i is table.row(first_row[i]) / 2^exponent.
  MatrixView<double> table;
  std::span<const Index> first_row;
  int exponent = 0;
};

struct ContactOptions {
  std::size_t clusters = 0;  // 0 to find the number
  std::size_t min_cluster_size = 1;
};

// What speaks for keeping two touching pieces apart. All but the first are logarithms of ratios.
struct CutEvidence {
  double contact;
  double gap;
  double valley;
  double step;
  double strength;
};

struct Cut {
  Index first;
  Index second;
  CutEvidence evidence;
};

// A number of clusters that merging passed through.
struct Level {
  CutEvidence weakest;  // of its borders
  double jump;          // by how much its strength exceeds that of every border merged before
  double evidence;
};

struct ContactClusters {
  Buffer<Index> labels;  // of the points
  std::size_t clusters = 0;
  bool gaussian = false;  // whether a Gaussian mixture drew the borders
  std::vector<Cut> cuts;
  std::vector<Level> levels;  // for 1, 2, ... clusters; the first has only its evidence
};

// Clusters the points as docs/contact-cut.md defines.
ContactClusters contact_cut(const ContactInput& input, const ContactOptions& options, Team& team);

// The rank, from 1, of the neighbour whose distance is a point's spacing.
std::size_t spacing_rank(std::size_t points);

// The contact of two points, from 1 when they coincide down to a tiny floor.
double pair_contact(double distance, double spacing, double other_spacing);

}  // namespace spanwood
