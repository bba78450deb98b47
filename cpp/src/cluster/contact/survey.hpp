#pragma once

#include "cluster/contact/contacts.hpp"

namespace spanwood::contact {

// Sums over the rows of a grain or cluster.
struct Piece {
  double rows = 0;
  double log_spacing = 0;
  double log_density = 0;

  void operator+=(const Piece& other) {
    rows += other.rows;
    log_spacing += other.log_spacing;
    log_density += other.log_density;
  }
};

// Sums over the links, from a point to a neighbour or along the tree, between two pieces.
struct Border {
  Index first = 0;
  Index second = 0;
  double contact = 0;
  double log_density = 0;  // weighted by contact
  double shortest = kInfinity;

  void operator+=(const Border& other) {
    contact += other.contact;
    log_density += other.log_density;
    shortest = std::min(shortest, other.shortest);
  }
};

struct Survey {
  std::vector<Piece> pieces;
  std::vector<Border> borders;  // ordered by (first, second), with first < second
};

Survey survey(const Contacts& contacts, const Partition& partition, Team& team);

// The log of the shortest link, in spacings of the sparser side.
double gap(const Piece& a, const Piece& b, const Border& border);
inline constexpr double kGapWeight = 2.4;  // in the strength

CutEvidence weigh(const Piece& a, const Piece& b, const Border& border);

}  // namespace spanwood::contact
