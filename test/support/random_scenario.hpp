// Random scenarios. Compiling programs takes far longer than using them, so scenarios come in
// families whose members need the same few.
#pragma once

#include <cstdint>
#include <string>

#include "support/scenario.hpp"

namespace clsort::test {

struct Family {
  // Of items that the kernels sort whole. With 0, keys and arrays are of any kind.
  std::size_t item_size = 0;
  std::size_t key_size = 0;
  bool floats = false;
  std::size_t payload_size = 0;  // 0, 4 or 8
  std::string tuning{};
};

Family random_family(std::uint64_t seed);
std::string describe(const Family& family);

// Counts are spread evenly over their logarithm, and the largest are rare.
Scenario random_scenario(const Family& family, std::uint64_t seed, std::uint64_t most_items);

// The family's tuning, with random values of what changes no program.
std::string random_tuning(const Family& family, std::uint64_t seed);

}  // namespace clsort::test
