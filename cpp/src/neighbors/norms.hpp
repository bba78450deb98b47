#pragma once

#include <cmath>

#include "neighbors/dimensions.hpp"
#include "spanwood/points.hpp"

namespace spanwood {

// Searches compare *reduced* distances: the squared length for the Euclidean norm, and the length
// itself for the others. A policy adds one coordinate's difference, in a number or a SIMD batch.
// Coordinates are always added in order, so that every code path rounds alike.
struct Squares {
  static auto first(auto difference) { return difference * difference; }
  static auto add(auto sum, auto difference) { return sum + first(difference); }
};

struct Absolutes {
  static auto first(auto difference) {
    using std::abs;
    return abs(difference);
  }
  static auto add(auto sum, auto difference) { return sum + first(difference); }
};

struct Largest : Absolutes {
  static auto add(auto sum, auto difference) {
    using std::max;
    return max(sum, first(difference));
  }
};

inline bool has_own_policy(Norm norm) { return norm.p == 1 || norm.p == 2 || norm.p == kInfinity; }

// Other orders get Largest, which bounds them from below.
template <class Call>
decltype(auto) with_policy(Norm norm, Call&& call) {
  if (norm.p == 2) return call(Squares{});
  if (norm.p == 1) return call(Absolutes{});
  return call(Largest{});
}

double minkowski_distance(const double* a, const double* b, std::size_t dimensions, double p);

// Calls call(distance), where distance(a, b) is the reduced distance between two points. Loops go
// inside the call, so that they are compiled for the case at hand.
template <class Call>
decltype(auto) with_distance(Norm norm, std::size_t dimensions, Call&& call) {
  const auto with = [&](auto policy, auto d) {
    return call([=](const double* a, const double* b) {
      double sum = policy.first(a[0] - b[0]);
      for (std::size_t c = 1; c < d; ++c) sum = policy.add(sum, a[c] - b[c]);
      return sum;
    });
  };
  if (norm.p == 2) return with_dimensions(dimensions, [&](auto d) { return with(Squares{}, d); });
  if (has_own_policy(norm))
    return with_policy(norm, [&](auto policy) { return with(policy, dimensions); });
  return call([=](const double* a, const double* b) {
    return minkowski_distance(a, b, dimensions, norm.p);
  });
}

inline double reduced_distance(Norm norm, const double* a, const double* b,
                               std::size_t dimensions) {
  return with_distance(norm, dimensions, [&](auto distance) { return distance(a, b); });
}

inline double length_of(Norm norm, double reduced) {
  return norm.p == 2 ? std::sqrt(reduced) : reduced;
}

inline double reduced_length(Norm norm, double length) {
  return norm.p == 2 ? length * length : length;
}

void check_norm(Norm norm);

// Between distinct points, a reduced distance below this may have lost digits to underflow.
inline constexpr double kLeastReduced = 0x1p-1000;
[[noreturn]] void refuse_range_of_distances();

}  // namespace spanwood
