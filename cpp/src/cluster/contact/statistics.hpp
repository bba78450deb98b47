#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace spanwood::contact {

// A number that looks random, but is the same on every run.
inline std::size_t scrambled(std::uint64_t i) {
  i *= 0x9E3779B97F4A7C15;
  return std::size_t((i ^ i >> 32) * 0x9E3779B97F4A7C15 >> 32);
}

// term(0) + ... + term(count - 1), in four running sums that the processor can overlap.
inline double sum_of(std::size_t count, auto term) {
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    for (std::size_t lane = 0; lane < 4; ++lane) sums[lane] += term(i + lane);
  }
  double sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
  for (; i < count; ++i) sum += term(i);
  return sum;
}

// The lower median.
inline double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ptrdiff_t((values.size() - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace spanwood::contact
