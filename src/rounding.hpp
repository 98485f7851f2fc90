// Whole units of bytes or items.
#pragma once

#include <cstdint>

namespace clsort {

constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

constexpr std::uint64_t round_up(std::uint64_t a, std::uint64_t unit) {
  return divide_up(a, unit) * unit;
}

}  // namespace clsort
