#pragma once

#include <cstddef>
#include <type_traits>

namespace spanwood {

// Calls call(dimensions), with a compile-time constant for the commonest numbers of them.
template <class Call>
decltype(auto) with_dimensions(std::size_t dimensions, Call&& call) {
  if (dimensions == 2) return call(std::integral_constant<std::size_t, 2>{});
  if (dimensions == 3) return call(std::integral_constant<std::size_t, 3>{});
  return call(dimensions);
}

}  // namespace spanwood
