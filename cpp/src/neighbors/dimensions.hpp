#pragma once

#include <cstddef>
#include <type_traits>

namespace spanwood {

// Calls call(dimensions), with a compile-time constant if they number from 2 to kMost.
template <std::size_t kMost = 3, class Call>
decltype(auto) with_dimensions(std::size_t dimensions, Call&& call) {
  if constexpr (kMost < 2) {
    return call(dimensions);
  } else {
    if (dimensions == kMost) return call(std::integral_constant<std::size_t, kMost>{});
    return with_dimensions<kMost - 1>(dimensions, call);
  }
}

}  // namespace spanwood
