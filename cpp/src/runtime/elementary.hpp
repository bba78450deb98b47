// Logarithm and exponential from plain sums and products. xsimd's own use fused multiply-add
// where it exists, so their last bit would depend on the instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <xsimd/xsimd.hpp>

namespace spanwood {

template <class Batch>
using Bits = xsimd::batch<std::uint64_t, typename Batch::arch_type>;

// Coefficients from the constant up. Even and odd terms form two short dependency chains.
template <class Batch, std::size_t N>
XSIMD_INLINE Batch polynomial(Batch x, const double (&c)[N]) {
  static_assert(N % 2 == 1);
  const Batch square = x * x;
  Batch even(c[N - 1]), odd(c[N - 2]);
  for (std::size_t i = N - 3; i > 0; i -= 2) {
    even = even * square + c[i];
    odd = odd * square + c[i - 1];
  }
  return (even * square + c[0]) + odd * x;
}

// ln((1 + s) / (1 - s)) for |s| <= 3/11, within 8e-14: a Chebyshev interpolant.
template <class Batch>
XSIMD_INLINE Batch log_ratio(Batch s) {
  static constexpr double c[] = {2.00000000000026,    0.6666666663248871,  0.4000000732674367,
                                 0.28570841592564206, 0.22244499241244697, 0.17752018577252107,
                                 0.193996096422449};
  return s * polynomial(s * s, c);
}

// ln x for positive normal x, within 8e-14.
template <class Batch>
XSIMD_INLINE Batch logarithm(Batch x) {
  constexpr std::uint64_t one = 0x3ff0000000000000, root_half = 0x3fe6a09e667f3bcd;
  const auto bits = xsimd::bitwise_cast<std::uint64_t>(x);
  const auto biased = (bits + Bits<Batch>(one - root_half)) >> 52;
  const Batch mantissa = xsimd::bitwise_cast<double>(bits - (biased << 52) + Bits<Batch>(one));
  const Batch exponent = (xsimd::bitwise_cast<double>(biased) | Batch(0x1p52)) - (0x1p52 + 1023);
  return exponent * std::numbers::ln2 + log_ratio((mantissa - 1.0) / (mantissa + 1.0));
}

// 2^-x for x >= 0, to a relative 5e-16; zero where that would be subnormal.
template <class Batch>
XSIMD_INLINE Batch half_to_the(Batch x) {
  static constexpr double c[] = {1.0,
                                 0.69314718055995,
                                 0.24022650695910097,
                                 0.05550410866444772,
                                 0.009618129107606888,
                                 0.0013333558230164974,
                                 0.0001540353044173605,
                                 1.5252657260200837e-05,
                                 1.321544258792169e-06,
                                 1.0208690299958306e-07,
                                 7.072585949269224e-09};
  const Batch bias(0x1p52 + 1023);
  x = xsimd::min(x, Batch(1023.0));
  const Batch rounded = bias - x;  // its low bits are the biased exponent of 2^-round(x)
  const Batch power =
      xsimd::bitwise_cast<double>(xsimd::bitwise_cast<std::uint64_t>(rounded) << 52);
  return power * polynomial((bias - rounded) - x, c);
}

}  // namespace spanwood
