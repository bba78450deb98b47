#include "spanwood/matrices.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/scan.hpp"

namespace spanwood {
namespace {

bool agree(double a, double b, Tolerance tolerance) {
  return std::abs(a - b) <=
         tolerance.absolute + tolerance.relative * std::min(std::abs(a), std::abs(b));
}

// Keeps the fault that comes first in row order, so that the message does not depend on timing.
class FirstAsymmetry {
 public:
  void note(std::size_t row, std::size_t column) {
    const std::uint64_t place = std::uint64_t{row} << 32 | column;
    std::uint64_t seen = first_;
    while (place < seen && !first_.compare_exchange_weak(seen, place)) {
    }
  }
  bool precedes(std::size_t row) const { return first_ >> 32 < row; }
  void raise() const {
    if (first_ != kNone) throw BadEntry(first_ >> 32, first_ & kNoIndex);
  }

 private:
  static constexpr std::uint64_t kNone = ~std::uint64_t{0};
  std::atomic<std::uint64_t> first_{kNone};
};

}  // namespace

template <class T>
MatrixWeights<T> MatrixWeights<T>::condensed(const T* data, std::size_t size, std::ptrdiff_t step,
                                             Meaning meaning, Tolerance tolerance) {
  MatrixWeights matrix;
  matrix.data_ = data;
  matrix.size_ = size;
  matrix.column_step_ = step;
  matrix.condensed_ = true;
  matrix.meaning_ = meaning;
  matrix.least_distance_ = -tolerance.absolute;
  return matrix;
}

template <class T>
MatrixWeights<T> MatrixWeights<T>::square(const T* data, std::size_t size, std::ptrdiff_t row_step,
                                          std::ptrdiff_t column_step, Meaning meaning,
                                          Tolerance tolerance, Team& team) {
  team.begin_phase("checking symmetry");
  constexpr std::ptrdiff_t kBand = 64, kStrip = 64;
  const auto n = std::ptrdiff_t(size);
  FirstAsymmetry fault;
  std::atomic<bool> exact{true};
  team.parallel_for(size, kBand, [&](std::ptrdiff_t begin, std::ptrdiff_t end, std::size_t) {
    // Both blocks are read along their rows, and one is turned in the cache.
    const std::ptrdiff_t along =
        std::abs(column_step) <= std::abs(row_step) ? column_step : row_step;
    const std::ptrdiff_t across = row_step + column_step - along;
    T mirror[kBand][kStrip + 8];
    for (std::ptrdiff_t first = begin; first < n && !fault.precedes(begin); first += kStrip) {
      const std::ptrdiff_t width = std::min(kStrip, n - first), height = end - begin;
      for (std::ptrdiff_t j = 0; j < width; ++j) {
        const T* run = data + (first + j) * across + begin * along;
        for (std::ptrdiff_t i = 0; i < height; ++i) mirror[i][j] = run[i * along];
      }
      for (std::ptrdiff_t i = 0; i < height; ++i) {
        const T* run = data + (begin + i) * across + first * along;
        if (along == 1 && std::memcmp(run, mirror[i], width * sizeof(T)) == 0) continue;
        for (std::ptrdiff_t j = std::max<std::ptrdiff_t>(0, begin + i + 1 - first); j < width;
             ++j) {
          if (run[j * along] == mirror[i][j]) continue;
          if (exact.load(std::memory_order_relaxed)) exact = false;
          if (!agree(run[j * along], mirror[i][j], tolerance)) fault.note(begin + i, first + j);
        }
      }
    }
  });
  fault.raise();
  // A matrix stored by columns is read faster as its transpose.
  if (exact && std::abs(row_step) < std::abs(column_step)) std::swap(row_step, column_step);
  MatrixWeights matrix = condensed(data, size, column_step, meaning, tolerance);
  matrix.condensed_ = false;
  matrix.row_step_ = row_step;
  return matrix;
}

template <class T>
void MatrixWeights<T>::fill(Index i, Index first, Index last, double* weights) const {
  const auto row = std::ptrdiff_t(i), n = std::ptrdiff_t(size_),
             count = std::ptrdiff_t(last - first);
  const std::ptrdiff_t step = column_step_;
  const T* run = data_ + (condensed_ ? (row * (2 * n - row - 3) / 2 + first - 1) * step
                                     : row * row_step_ + std::ptrdiff_t(first) * step);
  const bool is_distance = meaning_ == Meaning::distance;
  const double sign = is_distance ? 1 : -1;
  // The top bit ends up set if an entry is infinite or NaN, or is a distance with a minus sign.
  constexpr std::uint64_t kTop = std::uint64_t{1} << 63, kExponentStep = std::uint64_t{1} << 52;
  const std::uint64_t sign_matters = is_distance ? kTop : 0;
  std::uint64_t suspect = 0;
  const auto copy = [&](auto stride) {
    for (std::ptrdiff_t j = 0; j < count; ++j) {
      const double value = run[j * stride];
      const auto bits = std::bit_cast<std::uint64_t>(value);
      suspect |= ((bits & ~kTop) + kExponentStep) | (bits & sign_matters);
      weights[j] = sign * value;
    }
  };
  step == 1 ? copy(std::integral_constant<std::ptrdiff_t, 1>{}) : copy(step);
  if ((suspect & kTop) == 0) return;
  for (std::ptrdiff_t j = 0; j < count; ++j) {
    if (!std::isfinite(weights[j]) || (is_distance && weights[j] < least_distance_)) {
      throw BadEntry(i, first + j);
    }
    if (is_distance && weights[j] <= 0) weights[j] = 0;
  }
}

template <class Offset>
Buffer<Edge> sparse_edges(std::span<const Offset> row_starts, std::span<const Offset> columns,
                          std::span<const double> values, Meaning meaning, Tolerance tolerance,
                          Team& team) {
  require(!row_starts.empty() && row_starts.size() - 1 <= kMaxRows && row_starts.front() == 0 &&
              std::ranges::is_sorted(row_starts) && columns.size() == values.size() &&
              std::size_t(row_starts.back()) == columns.size(),
          "the sparse matrix is malformed");
  team.begin_phase("reading the graph");
  const std::size_t n = row_starts.size() - 1;
  const double sign = meaning == Meaning::distance ? 1 : -1;
  Buffer<Index> owner(columns.size());  // an entry's row, if it counts as an edge
  FirstAsymmetry fault;
  team.parallel_for(n, 1 + n * Team::kLightGrain / (n + columns.size() + 1),
                    [&](std::size_t begin, std::size_t end, std::size_t) {
                      for (std::size_t i = begin; i < end; ++i) {
                        for (Offset e = row_starts[i]; e < row_starts[i + 1]; ++e) {
                          const auto j = std::size_t(columns[e]);
                          require(j < n, "the sparse matrix is malformed");
                          if (!std::isfinite(values[e])) throw BadEntry(i, j);
                          owner[e] = j == i ? kNoIndex : Index(i);
                          if (j >= i) continue;
                          const auto row_end = columns.begin() + row_starts[j + 1];
                          const auto mirror =
                              std::lower_bound(columns.begin() + row_starts[j], row_end, Offset(i));
                          if (mirror == row_end || *mirror != Offset(i)) continue;
                          owner[e] = kNoIndex;
                          if (!agree(values[e], values[mirror - columns.begin()], tolerance))
                            fault.note(j, i);
                        }
                      }
                    });
  fault.raise();
  Buffer<Edge> edges;
  number_chosen(
      owner.size(), team, [&](std::size_t e) { return owner[e] != kNoIndex; },
      [&](std::size_t count) { edges.resize(count); },
      [&](std::size_t e, std::size_t place) {
        if (owner[e] != kNoIndex) edges[place] = {sign * values[e], owner[e], Index(columns[e])};
      });
  return edges;
}

template class MatrixWeights<float>;
template class MatrixWeights<double>;
template Buffer<Edge> sparse_edges(std::span<const std::int32_t>, std::span<const std::int32_t>,
                                   std::span<const double>, Meaning, Tolerance, Team&);
template Buffer<Edge> sparse_edges(std::span<const std::int64_t>, std::span<const std::int64_t>,
                                   std::span<const double>, Meaning, Tolerance, Team&);

}  // namespace spanwood
