// What all plans of the CPU shape decide alike.
#pragma once

#include <algorithm>
#include <cstdint>

#include "plan/target.hpp"

namespace clsort::planning {

inline constexpr std::uint64_t kib = 1024;

// Of a vector in kernels/cpu/vectors.cl. Sixteen need more local memory than the smallest have.
inline std::uint64_t cpu_lanes(const Target& target) {
  const std::uint64_t wanted = target.tuning.get("cpu.lanes", target.device.vector_bytes / 4);
  return wanted >= 16 && target.device.local_memory >= 32 * kib ? 16 : 8;
}

// The fewest that are worth a core of their own. A launch costs the same at any width of vector.
inline std::uint64_t cpu_items_per_worker(const Target& target) {
  const std::uint64_t usual = 2 * kib * cpu_lanes(target);
  return std::clamp<std::uint64_t>(target.tuning.get("cpu.items_per_worker", usual), 1, UINT32_MAX);
}

inline bool is_for_one_core(std::uint64_t count, const Target& target) {
  return count < 2 * cpu_items_per_worker(target);
}

}  // namespace clsort::planning
