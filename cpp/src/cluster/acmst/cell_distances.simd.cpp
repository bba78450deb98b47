#include "cluster/acmst/cell_distances.hpp"

#include "runtime/simd.hpp"

namespace spanwood::acmst {

template <>
Mask cell_distances<kIsa>(const double* point, const double* cell, std::size_t dimensions,
                          double limit, double* lengths) {
  constexpr std::size_t kBatches = kCellSize / Doubles::size;
  constexpr std::size_t kColumnsBetweenChecks = 32;
  Doubles sums[kBatches];
  for (Doubles& sum : sums) sum = 0;
  Mask within = 0;
  for (std::size_t c = 0; c < dimensions;) {
    const std::size_t stop = c + kColumnsBetweenChecks;
    for (; c < dimensions && c < stop; ++c, cell += kCellSize) {
      for (std::size_t i = 0; i < kBatches; ++i) {
        const Doubles difference = Doubles::load_unaligned(cell + i * Doubles::size) - point[c];
        sums[i] += difference * difference;
      }
    }
    within = 0;
    for (std::size_t i = 0; i < kBatches; ++i) {
      within |= Mask((sums[i] <= limit).mask()) << i * Doubles::size;
    }
    if (within == 0) return 0;
  }
  for (std::size_t i = 0; i < kBatches; ++i) sums[i].store_unaligned(lengths + i * Doubles::size);
  return within;
}

}  // namespace spanwood::acmst
