#pragma once

#include <cmath>

#include "spanwood/points.hpp"

namespace spanwood {

// Searches compare *reduced* distances: the squared length for the Euclidean norm, and the length
// itself for the others. A policy adds one coordinate's difference, in a number or a SIMD batch.
// Coordinates are always added in order, so that every code path rounds alike.
struct Squares {
  template <class T>
  static T add(T sum, T difference) {
    return sum + difference * difference;
  }
};

struct Absolutes {
  template <class T>
  static T add(T sum, T difference) {
    using std::abs;
    return sum + abs(difference);
  }
};

struct Largest {
  template <class T>
  static T add(T sum, T difference) {
    using std::abs, std::max;
    return max(sum, abs(difference));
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

inline double reduced_distance(Norm norm, const double* a, const double* b,
                               std::size_t dimensions) {
  if (!has_own_policy(norm)) return minkowski_distance(a, b, dimensions, norm.p);
  return with_policy(norm, [&](auto policy) {
    double sum = 0;
    for (std::size_t c = 0; c < dimensions; ++c) sum = policy.add(sum, a[c] - b[c]);
    return sum;
  });
}

inline double length_of(Norm norm, double reduced) {
  return norm.p == 2 ? std::sqrt(reduced) : reduced;
}

void check_norm(Norm norm);

// Between distinct points, a reduced distance below this may have lost digits to underflow.
inline constexpr double kLeastReduced = 0x1p-1000;
[[noreturn]] void refuse_range_of_distances();

}  // namespace spanwood
