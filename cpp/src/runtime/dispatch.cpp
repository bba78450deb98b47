#include "runtime/dispatch.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <xsimd/xsimd.hpp>

#include "spanwood/team.hpp"

namespace spanwood {
namespace {

Isa choose_isa() {
  const bool has_avx2 = SPANWOOD_HAS_AVX2 && xsimd::available_architectures().fma3_avx2;
  const char* variable = std::getenv("SPANWOOD_SIMD");
  const std::string forced = variable ? variable : "";
  if (forced.empty()) return has_avx2 ? Isa::avx2 : Isa::baseline;
  if (forced == "baseline") return Isa::baseline;
  if (forced == "avx2" && has_avx2) return Isa::avx2;
  throw std::invalid_argument("SPANWOOD_SIMD is '" + forced + "', but this machine offers " +
                              (has_avx2 ? "'baseline' and 'avx2'" : "only 'baseline'"));
}

}  // namespace

Isa active_isa() {
  static const Isa isa = choose_isa();
  return isa;
}

const char* instruction_set() { return active_isa() == Isa::avx2 ? "avx2" : "baseline"; }

}  // namespace spanwood
