#pragma once

#include <numeric>
#include <vector>

#include "spanwood/team.hpp"

namespace spanwood {

// Numbers, in order and in parallel, the i < count for which chosen(i) holds: calls
// prepare(total) once, then visit(i, number of chosen items before i) for every i.
template <class Chosen, class Prepare, class Visit>
void number_chosen(std::size_t count, Team& team, Chosen chosen, Prepare prepare, Visit visit) {
  constexpr std::size_t grain = Team::kLightGrain;
  std::vector<std::size_t> before(count / grain + 2);
  team.parallel_for(count, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::size_t found = 0;
    for (std::size_t i = begin; i < end; ++i) found += chosen(i);
    before[begin / grain + 1] = found;
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  prepare(before.back());
  team.parallel_for(count, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::size_t number = before[begin / grain];
    for (std::size_t i = begin; i < end; ++i) {
      const bool is_chosen = chosen(i);
      visit(i, number);
      number += is_chosen;
    }
  });
}

}  // namespace spanwood
