// Every method finds plain groups, and gives the same bits on any number of threads.

#include <algorithm>

#include "jobs.hpp"

using namespace spanwood;
using namespace spanwood::tests;

namespace {

void two_groups_are_found(const Table& table, Team& team) {
  const Numbers labels = contact_labels(table, team);
  for (std::size_t i = 0; i < table.rows; ++i) CHECK((labels[i] == labels[0]) == (i % 2 == 0));
  CHECK(acmst_sizes(table, team).back() == double(table.rows / 2));
  const Numbers scores = silhouettes(table, team);
  CHECK(std::size_t(std::ranges::max_element(scores) - scores.begin()) == table.rows - 2);
}

void relations_agree_with_their_pairs(const Table& table, Team& team) {
  for (int form = 0; form <= int(Form::balanced); ++form) {
    Relation relation = relation_of(Form(form), table);
    relation.clamped = false;
    const Buffer<double> matrix = relation_matrix(relation, table.view(), team);
    for (Index i = 1; i < table.rows; ++i) {
      const Index ends[] = {i / 2, i};
      const double value = relation_of_pairs(relation, table.view(), ends, team)[0];
      CHECK(value == matrix[i * table.rows + i / 2] && value == matrix[i / 2 * table.rows + i]);
    }
  }
}

void the_balanced_degree_follows_its_formula(const Table& table, Team& team) {
  const double m = double(table.columns);
  const Relation relation{Form::balanced, std::log(m), 2, {}};
  const Buffer<double> matrix = relation_matrix(relation, table.view(), team);
  for (std::size_t i = 0; i < table.rows; ++i) {
    double sum = 0, weighted_logs = 0;
    for (std::size_t c = 0; c < table.columns; ++c) {
      const double g = 1 / (1 + 2 * std::abs(table.cells[c] - table.view().row(i)[c]));
      sum += g;
      weighted_logs += g * std::log(g);
    }
    CHECK(close(matrix[i], (std::log(sum) - weighted_logs / sum) / std::log(m) * sum / m));
  }
}

}  // namespace

int main() {
  Team one(1), three(3);
  two_groups_are_found(cubes(600, 2, 2), three);
  relations_agree_with_their_pairs(cubes(300, 7, 2), three);
  the_balanced_degree_follows_its_formula(cubes(300, 7, 2), three);
  for (const Table& table :
       {cubes(3000, 2, 3), cubes(3000, 3, 3, 0.125), cubes(900, 30, 3), cubes(2000, 9, 1, 0.25)}) {
    for (const auto job : kJobs) CHECK(job(table, one) == job(table, three));
  }
  // Long enough for the light loops and the sort to be shared out as well.
  const Table large = cubes(70'000, 2, 3);
  for (const auto job : {linkage, contact_labels}) CHECK(job(large, one) == job(large, three));
}
