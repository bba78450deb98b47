#include "neighbors/lattice.hpp"

#include <bit>

namespace spanwood {
namespace {

constexpr std::size_t kMostCellsPerPoint = 16;

// The largest power of two that divides every coordinate of a sample.
double guess_spacing(const KdTree& tree) {
  double spacing = kInfinity;
  for (std::size_t p = 0; p < tree.size(); p += 1 + tree.size() / 32) {
    for (const double value : std::span(tree.point(p), tree.dimensions)) {
      if (value == 0) continue;
      int exponent;
      const auto digits = std::uint64_t(std::ldexp(std::abs(std::frexp(value, &exponent)), 53));
      spacing = std::min(spacing, std::ldexp(1.0, exponent - 53 + std::countr_zero(digits)));
    }
  }
  return spacing;
}

}  // namespace

std::optional<NeighborLists> lattice_neighbors(const KdTree& tree, Norm norm, Team& team) {
  const std::size_t n = tree.size(), d = tree.dimensions;
  if ((norm.p != 1 && norm.p != 2) || d > 32) return {};
  const double spacing = guess_spacing(tree), *low = tree.box(0), *high = low + d;
  if (spacing == kInfinity) return {};

  // Cells are numbered lexicographically, as the points' ids are.
  std::vector<std::size_t> stride(d);
  double cells = 1, adjacent = 0;
  std::size_t k = 1;
  for (std::size_t c = d; c-- > 0;) {
    const double side = (high[c] - low[c]) / spacing + 1;
    stride[c] = std::size_t(cells);
    cells *= side;
    if (cells > double(kMostCellsPerPoint * n) || std::fmod(low[c], spacing) != 0) return {};
    adjacent += 2 - 2 / side;
    k += std::size_t(std::min(2.0, side - 1));
  }
  // Safely above the mean degree at which a random grid's points start to hang together.
  if (adjacent * double(n) / cells < 1.5 + 4 / double(d)) return {};

  Buffer<Index> occupant(std::size_t(cells), kNoIndex);
  const auto cell_of = [&, per_unit = 1 / spacing](const double* point) {
    std::size_t cell = 0;
    for (std::size_t c = 0; c < d; ++c)
      cell += stride[c] * std::int64_t((point[c] - low[c]) * per_unit);
    return cell;
  };
  std::atomic<bool> on_grid{true};
  team.for_each(n * d, [&, per_unit = 1 / spacing](std::size_t i) {
    const double steps = tree.coordinates[i] * per_unit;
    if (steps != double(std::int64_t(steps))) on_grid.store(false, std::memory_order_relaxed);
  });
  if (!on_grid) return {};
  team.for_each(n, [&](std::size_t p) { occupant[cell_of(tree.point(p))] = Index(p); });

  NeighborLists lists(n, k);
  team.for_each(n, [&](std::size_t p) {
    const double* point = tree.point(p);
    const std::size_t cell = cell_of(point);
    Index* next = lists.of(p);
    const auto add = [&](bool exists, std::size_t other) {
      *next = occupant[exists ? other : cell];
      next += exists & (*next != kNoIndex);
    };
    for (std::size_t c = 0; c < d; ++c) add(point[c] > low[c], cell - stride[c]);
    for (std::size_t c = d; c-- > 0;) add(point[c] < high[c], cell + stride[c]);
    std::fill(next, lists.of(p) + k, Index(p));
    lists.floor[p] = 2 * (norm.p == 2 ? spacing * spacing : spacing);
  });
  return lists;
}

}  // namespace spanwood
