// Every way to a spanning tree, against Prim's algorithm on the full matrix.

#include <algorithm>

#include "spanwood/matrices.hpp"
#include "spanwood/tree.hpp"
#include "support.hpp"

using namespace spanwood;
using namespace spanwood::tests;

namespace {

std::vector<double> distance_matrix(const Table& table, double p) {
  const std::size_t n = table.rows;
  std::vector<double> matrix(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      double sum = 0;
      for (std::size_t c = 0; c < table.columns; ++c) {
        const double d = std::abs(table.view().row(i)[c] - table.view().row(j)[c]);
        sum = p == kInfinity ? std::max(sum, d) : sum + (p == 1 ? d : d * d);
      }
      matrix[i * n + j] = matrix[j * n + i] = p == 2 ? std::sqrt(sum) : sum;
    }
  }
  return matrix;
}

std::vector<double> prim_weights(const std::vector<double>& matrix, std::size_t n) {
  std::vector<double> weights, nearest(n, kInfinity);
  std::vector<bool> joined(n);
  for (std::size_t last = 0; weights.size() + 1 < n;) {
    joined[last] = true;
    std::size_t next = n;
    for (std::size_t j = 0; j < n; ++j) {
      if (joined[j]) continue;
      nearest[j] = std::min(nearest[j], matrix[last * n + j]);
      if (next == n || nearest[j] < nearest[next]) next = j;
    }
    weights.push_back(nearest[last = next]);
  }
  std::ranges::sort(weights);
  return weights;
}

void check_trees(const Table& table, double p, Team& team) {
  const std::size_t n = table.rows;
  const std::vector<double> matrix = distance_matrix(table, p), expected = prim_weights(matrix, n);
  const auto check = [&](const Tree& tree) {
    CHECK(std::ranges::equal(tree.weights, expected, tests::close));
    for (std::size_t e = 0; e < expected.size(); ++e) {
      CHECK(close(matrix[tree.ends[2 * e] * n + tree.ends[2 * e + 1]], expected[e]));
    }
  };
  for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::kd_tree, Algorithm::brute}) {
    check(minimum_spanning_tree(table.view(), team, {{p}, 1, algorithm}));
  }
  const auto given = MatrixWeights<double>::square(matrix.data(), n, std::ptrdiff_t(n), 1,
                                                   Meaning::distance, {}, team);
  check(minimum_spanning_tree(given, team));
  CHECK(std::ranges::equal(minimum_spanning_tree(table.view(), team, {{p}, 4}).weights,
                           minimum_spanning_tree(given, team, 4).weights, tests::close));
}

}  // namespace

int main() {
  Team team(3);
  for (const Table& table :
       {cubes(5, 3, 1), cubes(70, 4, 2), cubes(500, 1, 3), cubes(1700, 2, 5), cubes(900, 3, 40),
        cubes(1700, 2, 1, 0.03125), cubes(700, 7, 3, 0.5), cubes(600, 33, 4)}) {
    for (const double p : {1.0, 2.0, kInfinity}) check_trees(table, p, team);
  }
  std::printf("kernels: %s\n", instruction_set());
}
