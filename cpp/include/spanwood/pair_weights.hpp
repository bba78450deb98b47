#pragma once

#include "spanwood/types.hpp"

namespace spanwood {

// A symmetric weight between items, smaller for closer ones, that need never be stored whole.
// Negate a similarity to get its maximum spanning tree.
class PairWeights {
 public:
  virtual ~PairWeights() = default;
  virtual std::size_t size() const = 0;
  // Writes the finite weights from item i to the items [first, last), where i < first. Called
  // from several threads at once; a pair must get the same weight every time.
  virtual void fill(Index i, Index first, Index last, double* weights) const = 0;
};

}  // namespace spanwood
