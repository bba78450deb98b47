#pragma once

#include "cluster/contact/contacts.hpp"

namespace spanwood::contact {

// A grain or cluster. Its log spacing and log density are means over its mass.
struct Piece {
  double rows = 0;
  double mass = 0;
  double log_mass = 0;
  double log_spacing = 0;
  double log_density = 0;

  void operator+=(const Piece& other) {
    rows += other.rows;
    mass += other.mass;
    log_mass = std::log(mass);
    log_spacing += other.mass / mass * (other.log_spacing - log_spacing);
    log_density += other.mass / mass * (other.log_density - log_density);
  }
};

// Sums over the links, from a point to a neighbour or along the tree, between two pieces.
struct Border {
  Index first = 0;
  Index second = 0;
  double contact = 0;
  double log_density = 0;  // weighted by contact
  double log_shortest = kInfinity;
  Index shortest_from = 0;  // the points that the shortest link joins
  Index shortest_to = 0;

  void operator+=(const Border& other) {
    contact += other.contact;
    log_density += other.log_density;
    if (other.log_shortest < log_shortest) {
      log_shortest = other.log_shortest;
      shortest_from = other.shortest_from;
      shortest_to = other.shortest_to;
    }
  }
};

// The pieces of a partition, and the borders between them.
struct Survey {
  double mass() const;
  double crossing() const;  // the contact of all borders, per unit of mass
  // A border's contact over the mass on one side, plus the same for the other side.
  double leak(const Border& border, const ContactConstants& constants) const;
  // Each piece's contact with the others, over its mass, summed: the normalised cut.
  double leak(const ContactConstants& constants) const;

  std::vector<Piece> pieces;
  std::vector<Border> borders;  // ordered by (first, second), with first < second
};

Survey survey(const Contacts& contacts, const Partition& partition, Team& team);
// The survey of groups of grains, from that of the grains.
Survey grouped(const Survey& grains, const Partition& groups);

// What speaks for keeping two touching pieces apart.
struct BorderTerms {
  BorderTerms(const Piece& a, const Piece& b, const Border& border, const ContactConstants& c)
      : gap(border.log_shortest - std::max(a.log_spacing, b.log_spacing)),
        valley(std::min(c.deepest_valley, std::max(a.log_density, b.log_density) -
                                              border.log_density / border.contact)),
        strength(c.smaller_weight * std::min(a.log_mass, b.log_mass) +
                 c.larger_weight * std::max(a.log_mass, b.log_mass) + c.gap_weight * gap +
                 c.valley_weight * valley - std::log(border.contact + c.least_contact)) {}
  BorderTerms(const Survey& survey, const Border& border, const ContactConstants& c)
      : BorderTerms(survey.pieces[border.first], survey.pieces[border.second], border, c) {}

  double gap;     // the log of the shortest link, in spacings of the sparser piece
  double valley;  // the log of the denser piece's density, over that along the border
  double strength;
};

// The log of the thinner piece's density, over that along the border. Below zero, that piece has no
// peak of its own: it only thins out from the other.
inline double lesser_valley(const Survey& survey, const Border& border) {
  return std::min(survey.pieces[border.first].log_density,
                  survey.pieces[border.second].log_density) -
         border.log_density / border.contact;
}

}  // namespace spanwood::contact
