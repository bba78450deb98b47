#pragma once

#include <array>
#include <span>

#include "runtime/dispatch.hpp"
#include "spanwood/types.hpp"

namespace spanwood::similarity {

// Fixed, so that every instruction set adds the queries in the same order.
inline constexpr std::size_t kQueryLanes = 4;

// Nodes below n are the items, and merge t makes node n + t.
struct Merge {
  std::array<Index, 2> parts;
  std::array<double, 2> weights, inverse_weights;
  std::array<double, 3> bounds;  // part i holds the positions from bounds[i] up to bounds[i + 1]
};

struct QueryLanes {
  double position[kQueryLanes], weight[kQueryLanes], share[kQueryLanes];
};

// Adds the queries' silhouettes after each number of merges to `sums`. `totals` has room for each
// node's weighted sum of distances from the queries, and arrives with those of the items.
template <Isa>
void add_silhouettes(std::span<const Merge> merges, const QueryLanes& queries, double* totals,
                     double* sums);

}  // namespace spanwood::similarity
