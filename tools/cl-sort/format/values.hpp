// Reads single values from a file's bytes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string>

#include "format/field.hpp"

namespace clsort::tool {

static_assert(std::endian::native == std::endian::little);

template <class Number>
Number load(const std::byte* stored, bool big_endian) {
  std::array<std::byte, sizeof(Number)> copy{};
  std::memcpy(copy.data(), stored, copy.size());
  if (big_endian) std::ranges::reverse(copy);
  return std::bit_cast<Number>(copy);
}

// As a person would write it.
std::string value_text(const ValueType& type, const std::byte* stored);

}  // namespace clsort::tool
