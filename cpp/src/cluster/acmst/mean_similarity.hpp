#pragma once

#include <span>
#include <vector>

#include "spanwood/team.hpp"

namespace spanwood::acmst {

// ln S(x, C): the mean similarity between a density and those of a class's points. All densities
// are logarithms.
class MeanSimilarity {
 public:
  explicit MeanSimilarity(std::vector<double> members);

  // A quick lower bound.
  double at_least(double density) const;
  // Exact to about 1e-12. It is a smooth function of one number, so many densities are answered
  // from polynomials, and the cost adds their number to the class's rather than multiplying them.
  std::vector<double> at(std::span<const double> densities, Team& team) const;

 private:
  double directly(double density) const;
  void replace_directly(std::span<double> densities, Team& team) const;
  bool replace_by_polynomial(std::span<double> ascending, Team& team) const;
  void replace(std::span<double> ascending, Team& team) const;

  std::vector<double> members_;  // ascending
};

}  // namespace spanwood::acmst
