// Makes the usual item sizes constants, so that copying an item is a few instructions.
#pragma once

#include <cstddef>
#include <type_traits>

namespace clsort::tool {

template <std::size_t usual = 1, class Use>
void with_size(std::size_t size, Use use) {
  if constexpr (usual > 32) {
    use(size);
  } else if (size == usual) {
    use(std::integral_constant<std::size_t, usual>{});
  } else {
    with_size<2 * usual>(size, use);
  }
}

}  // namespace clsort::tool
