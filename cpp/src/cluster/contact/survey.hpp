#pragma once

#include "cluster/contact/contacts.hpp"

namespace spanwood::contact {

// A grain or cluster, with means over its rows.
struct Piece {
  double rows = 0;
  double log_rows = 0;
  double log_spacing = 0;
  double log_density = 0;

  void operator+=(const Piece& other) {
    rows += other.rows;
    log_rows = std::log(rows);
    log_spacing += other.rows / rows * (other.log_spacing - log_spacing);
    log_density += other.rows / rows * (other.log_density - log_density);
  }
};

// Sums over the links, from a point to a neighbour or along the tree, between two pieces.
struct Border {
  Index first = 0;
  Index second = 0;
  double contact = 0;
  double log_density = 0;  // weighted by contact
  double log_shortest = kInfinity;

  void operator+=(const Border& other) {
    contact += other.contact;
    log_density += other.log_density;
    log_shortest = std::min(log_shortest, other.log_shortest);
  }
};

struct Survey {
  std::vector<Piece> pieces;
  std::vector<Border> borders;  // ordered by (first, second), with first < second
};

Survey survey(const Contacts& contacts, const Partition& partition, Team& team);

// The log of the shortest link, in spacings of the sparser side.
inline double gap(const Piece& a, const Piece& b, const Border& border) {
  return border.log_shortest - std::max(a.log_spacing, b.log_spacing);
}

inline constexpr double kGapWeight = 2.4;
// Chance alone can leave a border with no contact.
inline constexpr double kLeastContact = 0.2;
// Beyond this, a ratio of densities says no more about where a cluster ends.
inline constexpr double kDensityCap = 2.5;

// The weights were fitted; docs/accuracy.md tells how.
inline CutEvidence weigh(const Piece& a, const Piece& b, const Border& border) {
  const double at_border = border.log_density / border.contact;
  CutEvidence e{
      .contact = border.contact,
      .gap = gap(a, b, border),
      .valley = std::min(kDensityCap, std::max(a.log_density, b.log_density) - at_border),
      .step = std::min(kDensityCap, std::abs(a.log_density - b.log_density)),
      .strength = 2 * std::min(a.log_rows, b.log_rows) + 0.9 * std::max(a.log_rows, b.log_rows)};
  e.strength +=
      kGapWeight * e.gap + 1.6 * e.valley + 0.3 * e.step - std::log(e.contact + kLeastContact);
  return e;
}

}  // namespace spanwood::contact
