#pragma once

#include <span>

#include "spanwood/pair_weights.hpp"
#include "spanwood/team.hpp"

namespace spanwood {

// Thrown for an entry that is not finite, is a negative distance, or differs from its mirror image.
struct BadEntry : std::invalid_argument {
  BadEntry(std::size_t row, std::size_t column)
      : std::invalid_argument("a weight is not finite, is a negative distance, or is asymmetric"),
        row(row),
        column(column) {}
  std::size_t row, column;
};

// Two entries count as equal if they differ by at most absolute + relative * the smaller one.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

enum class Meaning { distance, similarity };

// The upper triangle of a matrix of float or double, read in place. Similarities are negated, and
// distances that rounding left just below zero become zero.
template <class T>
class MatrixWeights final : public PairWeights {
 public:
  // Steps are in elements. Throws unless the matrix is symmetric within the tolerance.
  static MatrixWeights square(const T* data, std::size_t size, std::ptrdiff_t row_step,
                              std::ptrdiff_t column_step, Meaning, Tolerance, Team&);
  // The triangle alone, row by row, as SciPy's pdist gives it.
  static MatrixWeights condensed(const T* data, std::size_t size, std::ptrdiff_t step, Meaning,
                                 Tolerance);

  std::size_t size() const override { return size_; }
  void fill(Index i, Index first, Index last, double* weights) const override;

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
  std::ptrdiff_t row_step_ = 0, column_step_ = 0;
  bool condensed_ = false;
  Meaning meaning_ = Meaning::distance;
  double least_distance_ = 0;
};

// The edges of a sparse matrix in compressed rows with sorted columns. Either triangle may hold an
// edge; where both do, they must agree. Similarities are negated.
template <class Offset>
Buffer<Edge> sparse_edges(std::span<const Offset> row_starts, std::span<const Offset> columns,
                          std::span<const double> values, Meaning, Tolerance, Team&);

}  // namespace spanwood
