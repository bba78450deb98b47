#pragma once

#include "cluster/contact/grains.hpp"

namespace spanwood::contact {

// Shortest paths from the border between two pieces, which pass from grain to touching grain.
class Paths {
 public:
  // Where a path first reaches a grain, and its length so far.
  struct Entry {
    Index point = kNoIndex;
    double length = kInfinity;
  };

  Paths(const Contacts& contacts, const Grains& grains);

  // Each grain's entry. A path stays within the grains `a`, or within the grains `b`.
  std::vector<Entry> from_border(std::span<const Index> a, std::span<const Index> b) const;
  // The length of the path to a point, which runs straight on from its grain's entry.
  double length_to(Index point, const std::vector<Entry>& entries) const;

 private:
  // The shortest link across one of a grain's borders.
  struct Exit {
    Index grain, point;  // that it leads to
    double length;
  };

  const Contacts& contacts_;
  const Grains& grains_;
  std::vector<std::vector<Exit>> exits_;
};

}  // namespace spanwood::contact
