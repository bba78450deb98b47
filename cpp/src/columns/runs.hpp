#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace spanwood {

// The splits of ascending values into 1, 2, ... `most` runs that have the least sum of squares.
class LeastSquaresRuns {
 public:
  LeastSquaresRuns(std::span<const double> values, std::size_t most)
      : size_(values.size()), last_starts_(most * (size_ + 1)) {
    const double middle = values[size_ / 2];
    std::vector<double> sums(size_ + 1), shares(size_ + 1), fewer(size_ + 1), best(size_ + 1);
    // The sum of squares within runs is least where that of the runs' means is greatest.
    const auto gain = [&](std::size_t start, std::size_t end) {
      return (sums[end] - sums[start]) * (sums[end] - sums[start]) * shares[end - start];
    };
    for (std::size_t end = 1; end <= size_; ++end) {
      sums[end] = sums[end - 1] + (values[end - 1] - middle), shares[end] = 1 / double(end);
      best[end] = gain(0, end);
    }
    for (std::size_t cuts = 1; cuts < most; ++cuts) {
      fewer.swap(best);
      // The last run starts no earlier than with fewer runs, and no later than with more values.
      for (std::size_t end = size_, chosen = size_; end > cuts; --end) {
        const std::size_t last = std::min(chosen, end - 1);
        double highest = -1;
        chosen = std::clamp(last_starts_[at(cuts - 1, end)], cuts, last);
        for (std::size_t start = chosen; start <= last; ++start) {
          const double total = fewer[start] + gain(start, end);
          chosen = total > highest ? start : chosen;
          highest = std::max(highest, total);
        }
        best[end] = highest, last_starts_[at(cuts, end)] = chosen;
      }
    }
  }

  // Where each of so many runs starts, and then where the last one ends.
  std::vector<std::size_t> borders(std::size_t runs) const {
    std::vector<std::size_t> found(runs + 1, size_);
    while (runs-- > 0) found[runs] = last_starts_[at(runs, found[runs + 1])];
    return found;
  }

 private:
  std::size_t at(std::size_t cuts, std::size_t end) const { return cuts * (size_ + 1) + end; }

  std::size_t size_;
  std::vector<std::size_t> last_starts_;
};

}  // namespace spanwood
