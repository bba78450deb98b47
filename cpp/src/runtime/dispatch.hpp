#pragma once

#include <type_traits>

namespace spanwood {

// A kernel is a function template on the instruction set. Its header declares
//   template <Isa> void kernel(...);
// its *.simd.cpp defines the specialisation kernel<kIsa>, and a caller writes
//   dispatch([&](auto isa) { return kernel<isa>(...); });
enum class Isa { baseline, avx2 };

Isa active_isa();

template <class Call>
decltype(auto) dispatch(Call&& call) {
#if SPANWOOD_HAS_AVX2
  if (active_isa() == Isa::avx2) return call(std::integral_constant<Isa, Isa::avx2>{});
#endif
  return call(std::integral_constant<Isa, Isa::baseline>{});
}

}  // namespace spanwood
