#pragma once

#include <cstddef>
#include <type_traits>

namespace clsort::split {

// Passes the usual sizes as constants, so that a copy of that size is one instruction.
template <class Use>
auto with_size(std::size_t bytes, Use use) {
  switch (bytes) {
    case 1:
      return use(std::integral_constant<std::size_t, 1>{});
    case 2:
      return use(std::integral_constant<std::size_t, 2>{});
    case 4:
      return use(std::integral_constant<std::size_t, 4>{});
    case 8:
      return use(std::integral_constant<std::size_t, 8>{});
    default:
      return use(bytes);
  }
}

}  // namespace clsort::split
