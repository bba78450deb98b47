// Splits five points into two clusters by leaving out the longest edge of their spanning tree.

#include <iostream>
#include <span>
#include <spanwood/hierarchy.hpp>
#include <spanwood/tree.hpp>
#include <vector>

int main() {
  const std::size_t rows = 5, columns = 2, clusters = 2;
  const std::vector<double> table{0, 0, 0, 1, 9, 9, 1, 1, 9, 7};

  spanwood::Team team;
  const spanwood::Tree tree = spanwood::minimum_spanning_tree({table.data(), rows, columns}, team);

  // The edges are in merge order, so the first rows - clusters of them make the clusters.
  const auto kept = std::span(tree.ends).first(2 * (rows - clusters));
  std::cout << "labels:";
  for (const auto label : spanwood::component_labels({rows, kept}, team)) std::cout << ' ' << label;
  std::cout << '\n';
}
