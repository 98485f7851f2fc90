#pragma once

#include <cstdint>

namespace clsort {

// Positions [begin, end).
struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  [[nodiscard]] std::uint64_t size() const { return end - begin; }
};

}  // namespace clsort
