#include "neighbors/scan_kernels.hpp"

#include <bit>

#include "neighbors/norms.hpp"
#include "runtime/simd.hpp"

namespace spanwood {
namespace {

// Six rows by two batches of columns fill the sixteen SIMD registers.
constexpr std::size_t kRows = 6;
constexpr std::size_t kColumns = 2 * Floats::size;
constexpr std::size_t kPanel = Tile::kAlignment;
constexpr float kHuge = 0x1p120f;

// A limit on squared distances as one on half the rough ones, rounded well upwards. Sums of these
// stay finite, and the constant term covers underflow.
float rough_limit(const RoughPoints& points, double limit) {
  const double factor = RoughPoints::kScale * RoughPoints::kScale * (1 + points.tolerance) / 2;
  return float(std::clamp<double>(limit * factor + 0x1p-90, -kHuge, kHuge));
}

struct RowGroup {
  const float* coordinates[kRows];
  float half_norms[kRows];
  float limits[kRows];
};

// Whether any margin is not negative; if so, they are stored. A margin is the limit less the
// lower bound of the distance.
bool find_margins(const RowGroup& rows, const float* panel, std::size_t dimensions,
                  const float* half_norms, const float* limits, Floats (&margins)[kRows][2]) {
  Floats sums[kRows][2];
  for (std::size_t b = 0; b < 2; ++b) {
    const Floats column_norms = Floats::load_unaligned(half_norms + b * Floats::size);
    const Floats column_limits = Floats::load_unaligned(limits + b * Floats::size);
    for (std::size_t r = 0; r < kRows; ++r) {
      sums[r][b] = max(column_limits, Floats(rows.limits[r])) - (column_norms + rows.half_norms[r]);
    }
  }
  for (std::size_t c = 0; c < dimensions; ++c) {
    const Floats left = Floats::load_unaligned(panel + c * kPanel);
    const Floats right = Floats::load_unaligned(panel + c * kPanel + Floats::size);
    for (std::size_t r = 0; r < kRows; ++r) {
      const Floats value = rows.coordinates[r][c];
      sums[r][0] = fma(value, left, sums[r][0]);
      sums[r][1] = fma(value, right, sums[r][1]);
    }
  }
  Floats signs = sums[0][0] & sums[0][1];
  for (std::size_t r = 1; r < kRows; ++r) signs = signs & (sums[r][0] & sums[r][1]);
  if (all(xsimd::bitwise_cast<std::int32_t>(signs) < 0)) return false;
  for (std::size_t r = 0; r < kRows; ++r) {
    margins[r][0] = sums[r][0];
    margins[r][1] = sums[r][1];
  }
  return true;
}

}  // namespace

template <>
void filter_pairs<kIsa>(const RoughPoints& points, const Tile& tile, std::vector<Edge>& pairs) {
  const std::size_t d = points.columns.dimensions, width = tile.last - tile.first;
  const std::size_t row_count = tile.rows.size(), groups = (row_count + kRows - 1) / kRows;
  RowGroup row_groups[Tile::kMaxRows / kRows];
  for (std::size_t r = 0; r < groups * kRows; ++r) {
    const std::size_t i = std::min(r, row_count - 1);
    RowGroup& group = row_groups[r / kRows];
    group.coordinates[r % kRows] = &points.rows[tile.rows[i] * d];
    group.half_norms[r % kRows] = points.half_norms[tile.rows[i]];
    group.limits[r % kRows] = rough_limit(points, tile.row_limits[i]);
  }
  float limits[Tile::kMaxColumns + kColumns];
  for (std::size_t j = 0; j < width; ++j) limits[j] = rough_limit(points, tile.column_limits[j]);
  std::fill_n(limits + width, kColumns, -kHuge);
  const bool rows_are_closed = *std::max_element(tile.row_limits, tile.row_limits + row_count) < 0;

  for (std::size_t column = tile.first; column < tile.last; column += kColumns) {
    const float* column_limits = limits + (column - tile.first);
    if (rows_are_closed && *std::max_element(column_limits, column_limits + kColumns) < 0) continue;
    for (std::size_t g = 0; g < groups && tile.rows[g * kRows] + 1 < column + kColumns; ++g) {
      Floats margins[kRows][2];
      if (!find_margins(row_groups[g], points.columns.of(column), d, &points.half_norms[column],
                        column_limits, margins)) {
        continue;
      }
      for (std::size_t b = 0; b < 2; ++b) {
        std::uint64_t open = 0;
        for (std::size_t r = 0; r < kRows; ++r) {
          open |= (margins[r][b] >= Floats(0.0f)).mask() << r * Floats::size;
        }
        for (; open != 0; open &= open - 1) {
          const std::size_t bit = std::countr_zero(open), r = g * kRows + bit / Floats::size;
          const Index j = Index(column + b * Floats::size + bit % Floats::size);
          if (r >= row_count || j <= tile.rows[r] || j >= tile.last) continue;
          const double limit = std::max(tile.row_limits[r], tile.column_limits[j - tile.first]);
          pairs.push_back({limit, tile.rows[r], j});
        }
      }
    }
  }
}

template <>
void select_pairs<kIsa>(Index row, double row_limit, Index first, Index last, const double* weights,
                        const double* column_limits, std::vector<Edge>& hits) {
  constexpr std::size_t kBatches = 4, kStep = kBatches * Doubles::size;
  const std::size_t count = last - first;
  std::size_t j = 0;
  for (; j + kStep <= count; j += kStep) {
    std::uint64_t within = 0;
    for (std::size_t at = 0; at < kStep; at += Doubles::size) {
      const Doubles limits =
          max(Doubles::load_unaligned(column_limits + j + at), Doubles(row_limit));
      within |= (Doubles::load_unaligned(weights + j + at) <= limits).mask() << at;
    }
    for (; within != 0; within &= within - 1) {
      const std::size_t hit = j + std::countr_zero(within);
      hits.push_back({weights[hit], row, Index(first + hit)});
    }
  }
  for (; j < count; ++j) {
    if (weights[j] <= std::max(row_limit, column_limits[j])) {
      hits.push_back({weights[j], row, Index(first + j)});
    }
  }
}

template <>
void measure_run<kIsa>(const double* point, const Panels<double>& panels, Norm norm, Index first,
                       Index last, double* reduced) {
  constexpr std::size_t kBatches = kPanel / Doubles::size;
  with_policy(norm, [&](auto policy) {
    for (std::size_t start = first / kPanel * kPanel; start < last; start += kPanel) {
      const double* panel = panels.of(start);
      Doubles sums[kBatches];
      for (Doubles& sum : sums) sum = 0.0;
      for (std::size_t c = 0; c < panels.dimensions; ++c) {
        for (std::size_t b = 0; b < kBatches; ++b) {
          const Doubles others = Doubles::load_unaligned(panel + c * kPanel + b * Doubles::size);
          sums[b] = policy.add(sums[b], others - point[c]);
        }
      }
      double whole[kPanel];
      const std::size_t from = std::max<std::size_t>(start, first);
      const std::size_t to = std::min<std::size_t>(start + kPanel, last);
      double* out = to - from == kPanel ? reduced + (start - first) : whole;
      for (std::size_t b = 0; b < kBatches; ++b) sums[b].store_unaligned(out + b * Doubles::size);
      if (out == whole)
        std::copy(out + (from - start), out + (to - start), reduced + (from - first));
    }
  });
}

}  // namespace spanwood
