#pragma once

// For *.simd.cpp files only. Whatever else they define belongs in an unnamed namespace, or is a
// template on the batch type, so that the two compilations cannot be mixed up.

#include <bit>
#include <xsimd/xsimd.hpp>

#include "runtime/dispatch.hpp"

namespace spanwood {
namespace {

#if defined(SPANWOOD_COMPILING_AVX2)
constexpr Isa kIsa = Isa::avx2;
#else
constexpr Isa kIsa = Isa::baseline;
#endif

using Doubles = xsimd::batch<double>;
using Floats = xsimd::batch<float>;

template <class Visit>
void each_lane(xsimd::batch_bool<double> chosen, Visit visit) {
  for (auto rest = chosen.mask(); rest != 0; rest &= rest - 1) visit(std::countr_zero(rest));
}

}  // namespace
}  // namespace spanwood
