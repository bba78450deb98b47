#include "cluster/contact/contacts.hpp"

namespace spanwood {

std::size_t spacing_rank(std::size_t points) { return std::clamp<std::size_t>(points / 4, 1, 5); }

double pair_contact(double distance, double spacing, double other_spacing) {
  const double stretch = distance / spacing * (distance / other_spacing);
  return std::exp(-std::min(stretch / 0.75, 20.0));
}

namespace contact {
namespace {

bool is_length(double value) { return value > 0 && value < kInfinity; }

void check_input(const ContactInput& in, Team& team) {
  const std::size_t n = in.neighbors.rows, k = in.neighbors.cols;
  require(n >= 2 && n <= in.point_of_row.size() && in.point_of_row.size() <= kMaxRows,
          "expected two points or more, and a row for each");
  require(k >= spacing_rank(n) && k <= kContactNeighbors && in.distances.rows == n &&
              in.distances.cols == k,
          "the neighbour lists are too short or long, or differ in shape from their distances");
  require(in.edges.rows == n - 1 && in.edges.cols == 2 && in.lengths.size() == n - 1,
          "expected one edge fewer than points");
  require(in.table.cols == 0 || in.first_row.size() == n, "expected a first row for each point");
  team.for_each(n, [&](std::size_t i) {
    bool valid = in.table.cols == 0 || in.first_row[i] < in.table.rows;
    for (std::size_t j = 0; j < k; ++j) {
      valid &= in.neighbors.row(i)[j] < n;
      valid &= is_length(in.distances.row(i)[j]);
    }
    if (i + 1 < n) {
      valid &= in.edges.row(i)[0] < n && in.edges.row(i)[1] < n && is_length(in.lengths[i]);
    }
    require(valid, "an index is out of range, or a distance is not positive and finite");
  });
}

Buffer<Index> count_rows(const ContactInput& in, Team& team) {
  const std::size_t n = in.neighbors.rows;
  team.for_each(in.point_of_row.size(), [&](std::size_t row) {
    require(in.point_of_row[row] < n, "a row's point is out of range");
  });
  if (in.point_of_row.size() == n) return Buffer<Index>(n, 1);
  Buffer<Index> count(n, 0);
  for (const Index point : in.point_of_row) ++count[point];
  require(std::ranges::find(count, 0) == count.end(), "a point has no row");
  return count;
}

Texture measure_texture(MatrixView<double> distances) {
  const std::size_t far = distances.cols, near = std::max<std::size_t>(1, far / 2);
  double points = 0, growth = 0, sum = 0, squares = 0;
  for (std::size_t i = 0; i < distances.rows; i += 1 + distances.rows / 4096, ++points) {
    const double reach = std::log(distances.row(i)[far - 1]);
    growth += reach - std::log(distances.row(i)[near - 1]);
    sum += reach;
    squares += reach * reach;
  }
  // In d dimensions, twice the neighbours reach 2^(1/d) times as far.
  const double doublings = points * std::log(double(far) / double(near));
  const double dimension = growth > 0 ? std::clamp(doublings / growth, 1.0, 3.0) : 3;
  const double variance = std::max(0.0, (squares - sum * sum / points) / points);
  return {dimension, dimension * std::sqrt(variance)};
}

// The points most of whose neighbours are beads: about equally far from two points, and clearly
// farther from any third.
Buffer<unsigned char> find_even_curves(const Contacts& contacts, Team& team) {
  const std::size_t n = contacts.size(), k = contacts.neighbors.cols;
  if (k < 3) return {};
  Buffer<unsigned char> is_bead(n), on_curve(n);
  team.for_each(n, [&](std::size_t i) {
    const double* r = contacts.distances.row(i);
    is_bead[i] = (contacts.count[i] == 1) & (r[1] < 1.4 * r[0]) & (r[2] > 1.15 * r[1]);
  });
  team.for_each(n, [&](std::size_t i) {
    int beads = 0;
    for (const Index other : std::span(contacts.neighbors.row(i), k)) beads += is_bead[other];
    on_curve[i] = beads >= 7;
  });
  if (std::ranges::count(on_curve, 1) == 0) return {};
  return on_curve;
}

}  // namespace

Contacts::Contacts(const ContactInput& input, Team& team)
    : ContactInput(input), spacing(size()), log_spacing(size()), log_density(size()) {
  check_input(input, team);
  count = count_rows(input, team);
  texture = measure_texture(distances);
  on_even_curve = find_even_curves(*this, team);
  const std::size_t rank = spacing_rank(size());
  team.for_each(size(), [&](std::size_t i) {
    spacing[i] = distances.row(i)[rank - 1];
    log_spacing[i] = std::log(spacing[i]);
    log_density[i] = -texture.dimension * log_spacing[i];
    if (rows() == size()) return;
    double nearby = count[i];
    for (std::size_t j = 0; j < rank; ++j) nearby += count[neighbors.row(i)[j]];
    log_density[i] += std::log(nearby / double(rank + 1));
  });
}

Partition renumbered(Buffer<Index> label, std::size_t bound) {
  Buffer<Index> number(bound, kNoIndex);
  Index size = 0;
  for (Index& old : label) {
    if (number[old] == kNoIndex) number[old] = size++;
    old = number[old];
  }
  return {std::move(label), size};
}

Partition regrouped(const Partition& grains, const Partition& groups, Team& team) {
  Buffer<Index> label(grains.label.size());
  team.for_each(label.size(), [&](std::size_t i) { label[i] = groups.label[grains.label[i]]; });
  return {std::move(label), groups.size};
}

std::size_t smallest_size(const Contacts& contacts, const Partition& partition) {
  std::vector<std::size_t> rows(partition.size);
  for (std::size_t i = 0; i < contacts.size(); ++i) rows[partition.label[i]] += contacts.count[i];
  return std::ranges::min(rows);
}

}  // namespace contact
}  // namespace spanwood
