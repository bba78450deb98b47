#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "spanwood/types.hpp"

#define CHECK(condition) ((condition) ? void() : spanwood::tests::fail(#condition, __LINE__))

namespace spanwood::tests {

[[noreturn]] inline void fail(const char* condition, int line) {
  std::fprintf(stderr, "line %d: %s does not hold\n", line, condition);
  std::abort();
}

inline bool close(double a, double b) { return std::abs(a - b) <= 1e-11 * (1 + std::abs(b)); }

struct Table {
  std::size_t rows, columns;
  std::vector<double> cells;

  MatrixView<double> view() const { return {cells.data(), rows, columns}; }
};

// Row i is uniform in a unit cube that starts at 3 (i mod groups) on every axis. A step rounds it.
inline Table cubes(std::size_t rows, std::size_t columns, std::size_t groups, double step = 0) {
  Table table{rows, columns, std::vector<double>(rows * columns)};
  std::mt19937_64 random(rows + columns);
  for (std::size_t c = 0; c < table.cells.size(); ++c) {
    const double value = std::ldexp(double(random() >> 11), -53) + 3 * double(c / columns % groups);
    table.cells[c] = step > 0 ? step * std::round(value / step) : value;
  }
  return table;
}

}  // namespace spanwood::tests
