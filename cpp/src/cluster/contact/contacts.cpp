#include "cluster/contact/contacts.hpp"

#include "cluster/contact/statistics.hpp"

namespace spanwood {

std::size_t spacing_rank(std::size_t points) {
  return std::clamp<std::size_t>(points / 4, 1, kContactNeighbors / 2);
}

double pair_contact(double distance, double spacing, double other_spacing) {
  // The floor keeps every border's contact above zero, so that it can weigh a mean.
  return std::exp(-std::min(distance / spacing * (distance / other_spacing), 20.0));
}

namespace contact {
namespace {

bool is_positive(double value) { return value > 0 && value < kInfinity; }

const ContactInput& checked(const ContactInput& in, Team& team) {
  const std::size_t n = in.neighbors.rows, k = in.neighbors.cols;
  require(n >= 2 && n <= kMaxRows && in.rows.size() == n && in.first_row.size() == n,
          "expected two points or more, and the rows of each");
  require(
      k == std::min(n - 1, kContactNeighbors) && in.distances.rows == n && in.distances.cols == k,
      "the neighbour lists are too short or long, or differ in shape from their distances");
  require(in.edges.rows == n - 1 && in.edges.cols == 2 && in.lengths.size() == n - 1,
          "expected one edge fewer than points");
  team.for_each(n, [&](std::size_t i) {
    bool valid = in.first_row[i] < in.table.rows && is_positive(in.rows[i]);
    for (std::size_t j = 0; j < k; ++j) {
      valid &= in.neighbors.row(i)[j] < n;
      valid &= is_positive(in.distances.row(i)[j]);
    }
    if (i + 1 < n) {
      valid &= in.edges.row(i)[0] < n && in.edges.row(i)[1] < n && is_positive(in.lengths[i]);
    }
    require(valid, "an index is out of range, or a distance or weight is not positive and finite");
  });
  return in;
}

Buffer<double> masses(const Contacts& contacts, Team& team) {
  const std::span<const double> rows = contacts.rows;
  const double usual = contacts.all_equal ? rows[0] : median({rows.begin(), rows.end()});
  Buffer<double> mass(rows.size());
  team.for_each(mass.size(), [&](std::size_t i) {
    mass[i] = rows[i] / usual;
    require(mass[i] > 1e-100 && mass[i] < 1e100, "the weights span too many orders of magnitude");
  });
  return mass;
}

// The distance to the 5th neighbour. In an isolated group of fewer points that would span the gap
// around the group and hide it, so there the group's own width counts.
Buffer<double> spacings(const Contacts& contacts, Team& team) {
  const std::size_t rank = spacing_rank(contacts.size());
  const double least_mass = contacts.least_group_mass();
  const auto reach = [&](std::size_t i) { return contacts.distances.row(i)[rank - 1]; };
  Buffer<double> spacing(contacts.size());
  team.for_each(spacing.size(), [&](std::size_t i) {
    spacing[i] = reach(i);
    if (contacts.all_equal && least_mass > double(rank)) return;
    double mass = contacts.mass[i], width = 0;
    for (std::size_t j = 0; j < rank; ++j) {
      const Index next = contacts.neighbors.row(i)[j];
      const double distance = contacts.distances.row(i)[j];
      if (mass >= least_mass && distance > contacts.constants.isolation * width) {
        const double own = std::max(width, reach(next));
        if (distance > contacts.constants.isolation * own) {
          spacing[i] = own;
          return;
        }
      }
      mass += contacts.mass[next];
      width = distance;
    }
  });
  return spacing;
}

// A point of an evenly sampled curve is about equally far from two others, and clearly farther
// from any third. Chance makes some such points, but not among most of a point's neighbours.
Buffer<unsigned char> even_curves(const Contacts& contacts, Team& team) {
  const std::size_t n = contacts.size(), k = contacts.neighbors.cols;
  if (k < kContactNeighbors) return {};
  const double tolerance = contacts.constants.even_steps;
  Buffer<unsigned char> looks_even(n), on_curve(n);
  team.for_each(n, [&](std::size_t i) {
    const double* r = contacts.distances.row(i);
    looks_even[i] =
        (contacts.mass[i] == 1) & (r[1] < tolerance * tolerance * r[0]) & (r[2] > tolerance * r[1]);
  });
  team.for_each(n, [&](std::size_t i) {
    std::size_t even = 0;
    for (const Index other : std::span(contacts.neighbors.row(i), k)) even += looks_even[other];
    on_curve[i] = even >= kEvenNeighbors;
  });
  if (std::ranges::count(on_curve, 1) == 0) return {};
  return on_curve;
}

}  // namespace

Contacts::Contacts(const ContactInput& input, Team& team)
    : ContactInput(checked(input, team)),
      all_equal(std::ranges::count(rows, rows[0]) == std::ssize(rows)),
      are_heaps(size() <= kFirstLevels && median({rows.begin(), rows.end()}) >= double(2 * size())),
      mass(masses(*this, team)),
      spacing(spacings(*this, team)),
      log_spacing(size()),
      log_density(size()),
      on_even_curve(even_curves(*this, team)),
      coordinates(input, spacing) {
  const std::size_t rank = spacing_rank(size());
  team.for_each(size(), [&](std::size_t i) {
    log_spacing[i] = std::log(spacing[i]);
    // As in a plane, whatever the dimension: in more, the true density would drown all else.
    log_density[i] = -2 * log_spacing[i];
    if (all_equal) return;
    double nearby = mass[i];
    for (std::size_t j = 0; j < rank; ++j) nearby += mass[neighbors.row(i)[j]];
    log_density[i] += std::log(nearby / double(rank + 1));
  });
}

double intrinsic_dimension(const Contacts& contacts) {
  const std::size_t far = contacts.distances.cols, near = std::max<std::size_t>(1, far / 2);
  double points = 0, growth = 0;
  for (std::size_t i = 0; i < contacts.size(); i += 1 + contacts.size() / kTestedPoints, ++points) {
    growth += std::log(contacts.distances.row(i)[far - 1] / contacts.distances.row(i)[near - 1]);
  }
  const double doublings = points * std::log(double(far) / double(near));
  const double most = std::max(1.0, double(contacts.coordinates.dimensions()));
  return growth > 0 ? std::clamp(doublings / growth, 1.0, most) : 1;
}

}  // namespace contact
}  // namespace spanwood
