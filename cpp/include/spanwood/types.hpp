#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>

#include "spanwood/buffer.hpp"

namespace spanwood {

using Index = std::uint32_t;
inline constexpr Index kNoIndex = std::numeric_limits<Index>::max();
inline constexpr std::size_t kMaxRows = 2'000'000'000;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A row-major table that someone else owns.
template <class T>
struct MatrixView {
  const T* data = nullptr;
  std::size_t rows = 0;
  std::size_t cols = 0;

  const T* row(std::size_t i) const { return data + i * cols; }
};

// Edges are totally ordered by (weight, u, v) with u < v, which makes the spanning tree unique.
struct Edge {
  double weight;
  Index u;
  Index v;

  static Edge between(Index a, Index b, double weight) {
    return {weight, std::min(a, b), std::max(a, b)};
  }
  std::uint64_t ends() const { return std::uint64_t{u} << 32 | v; }
  friend bool operator<(const Edge& a, const Edge& b) {
    return a.weight < b.weight || (a.weight == b.weight && a.ends() < b.ends());
  }
};

// Sorts after every real edge.
inline constexpr Edge kNoEdge{kInfinity, kNoIndex, kNoIndex};

// Bad input is reported as std::invalid_argument, which Python sees as ValueError.
inline void require(bool holds, const char* message) {
  if (!holds) throw std::invalid_argument(message);
}

}  // namespace spanwood
