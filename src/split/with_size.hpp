#pragma once

#include <cstddef>
#include <type_traits>

namespace clsort::split {

// Passes powers of two up to `most` as constants, so that a copy of that size takes no call.
template <std::size_t most = 32, class Use>
auto with_size(std::size_t bytes, Use use) {
  if constexpr (most == 0) {
    return use(bytes);
  } else {
    if (bytes == most) return use(std::integral_constant<std::size_t, most>{});
    return with_size<most / 2>(bytes, use);
  }
}

}  // namespace clsort::split
