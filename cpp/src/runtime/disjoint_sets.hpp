#pragma once

#include <numeric>

#include "spanwood/types.hpp"

namespace spanwood {

// Union-find in which a set is named by its smallest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), Index{0});
  }

  Index find(Index item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  // As find, but safe on several threads.
  Index root_of(Index item) const {
    while (parent_[item] != item) item = parent_[item];
    return item;
  }

  // False if they were in one set already.
  bool unite(Index a, Index b) {
    a = find(a);
    b = find(b);
    parent_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

 private:
  Buffer<Index> parent_;
};

}  // namespace spanwood
