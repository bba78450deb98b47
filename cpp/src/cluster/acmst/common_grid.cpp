#include <cmath>

#include "neighbors/columns.hpp"
#include "runtime/sort.hpp"
#include "spanwood/acmst.hpp"

namespace spanwood {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// A length that is known only to within an error.
struct Length {
  double value = 0;
  double error = 0;

  Length divided(double parts) const { return {value / parts, error / parts}; }
  Length remainder_of(Length whole) const {
    const double times = std::rint(whole.value / value);
    return {std::abs(whole.value - times * value), whole.error + times * error};
  }
  bool may_be_zero() const { return value <= error; }
};

// Euclid's algorithm.
Length common_step(Length step, Length gap) {
  Length a = gap, b = step;
  while (!b.may_be_zero()) a = std::exchange(b, b.remainder_of(a));
  const Length of_gap = gap.divided(std::max(1.0, std::rint(gap.value / a.value)));
  return of_gap.error < a.error ? of_gap : a;
}

// Looks for a step in values that each carry the given rounding error.
class StepFinder {
 public:
  StepFinder(MatrixView<double> table, std::span<const ColumnRange> ranges, double error,
             Team& team)
      : table_(table), ranges_(ranges), error_(error), team_(team) {}

  std::optional<CommonGrid> find(double span) {
    for (Index column = 0; column < table_.cols; ++column) {
      if (!divide_gaps(column)) return std::nullopt;
    }
    if (step_.value == 0 || !refine(span)) return std::nullopt;
    const CommonGrid found{step_.value, 2 * error_ / step_.value};
    bool fits = true;
    for_each_offset([&](double offset) {
      fits &= std::abs(offset / found.length - std::rint(offset / found.length)) <= found.tolerance;
    });
    return fits ? std::optional(found) : std::nullopt;
  }

 private:
  // A step must be this many times the error, or any numbers would seem to have one.
  static constexpr double kClearStep = 256;

  // Shortens the step until it divides the column's gaps. Short gaps go first, since the error of
  // a remainder grows with the number of steps.
  bool divide_gaps(Index column) {
    Buffer<double> values(table_.rows);
    team_.for_each(table_.rows, [&](std::size_t i) { values[i] = table_.row(i)[column]; });
    sort_by_keys(values, 1, [](double value, std::size_t) { return sort_key(value); }, team_);
    for (double misfit; (misfit = least_misfit(values)) < kInfinity;) {
      const double former = step_.value > 0 ? step_.value : kInfinity;
      step_ = common_step(step_, {misfit, error_});
      if (step_.value < kClearStep * error_ || step_.value > 0.75 * former) return false;
      team_.checkpoint();
    }
    return true;
  }

  double least_misfit(std::span<const double> ascending) const {
    double least = kInfinity;
    for (std::size_t i = 1; i < ascending.size(); ++i) {
      const double gap = ascending[i] - ascending[i - 1];
      if (gap <= 4 * kEpsilon * std::abs(ascending[i]) || gap >= least) continue;
      const bool fits = step_.value > 0 && gap > step_.value / 2 &&
                        step_.remainder_of({gap, error_}).may_be_zero();
      if (!fits) least = gap;
    }
    return least;
  }

  // A long offset divided by its number of steps gives the step more precisely. That number is
  // certain only up to a length that depends on the present error, so longer ones follow in turn.
  bool refine(double span) {
    const auto countable = [this] { return step_.value * (step_.value / step_.error) / 4; };
    while (countable() < span) {
      const double limit = countable();
      double longest = 0;
      for_each_offset(
          [&](double offset) { longest = std::max(longest, offset > limit ? 0 : offset); });
      const double steps = std::rint(longest / step_.value);
      if (steps * step_.error <= 2 * error_) return false;
      step_ = Length{longest, error_}.divided(steps);
    }
    step_.value = span / std::rint(span / step_.value);
    return true;
  }

  template <class Visit>
  void for_each_offset(Visit visit) {
    for (std::size_t i = 0; i < table_.rows; ++i) {
      if (i % 4096 == 0) team_.checkpoint();
      for (std::size_t c = 0; c < table_.cols; ++c) {
        visit(table_.row(i)[c] - ranges_[c].low);
      }
    }
  }

  const MatrixView<double> table_;
  const std::span<const ColumnRange> ranges_;
  const double error_;
  Team& team_;
  Length step_;
};

// Whether the values were rounded to single precision. Whole numbers are exact in any.
bool was_single(MatrixView<double> table) {
  bool has_fraction = false;
  for (const double value : std::span(table.row(0), table.rows * table.cols)) {
    if (std::abs(value) > 1e38 || double(float(value)) != value) return false;
    has_fraction = has_fraction || value != std::rint(value);
  }
  return has_fraction;
}

}  // namespace

std::optional<CommonGrid> find_common_grid(MatrixView<double> table, Team& team) {
  require(table.rows > 0 && table.cols > 0, "the table needs at least one row and one column");
  const std::vector<ColumnRange> ranges = column_ranges(table, team);
  double largest = 0, span = 0;
  for (const ColumnRange& range : ranges) {
    largest = std::max({largest, range.high, -range.low});
    span = std::max(span, range.high - range.low);
  }
  if (span == 0 || largest < 1e-280 || largest > 1e305) return std::nullopt;
  const auto with_precision = [&](double epsilon) {
    return StepFinder(table, ranges, 2 * epsilon * largest, team).find(span);
  };
  if (was_single(table)) {
    if (const auto step = with_precision(std::numeric_limits<float>::epsilon())) return step;
  }
  return with_precision(kEpsilon);
}

}  // namespace spanwood
