// All that the planner knows of where a plan will run.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace clsort::planning {

enum class Shape { gpu, cpu };

struct DeviceFacts {
  std::string name;
  bool is_gpu = false;
  bool has_ptx = false;  // NVIDIA's compiler, for compute capability 8.0 or later
  std::uint32_t compute_units = 1;
  std::uint64_t max_group_size = 1;
  std::uint64_t local_memory = 0;  // bytes
  std::uint64_t cache_size = 0;    // bytes of the last level
  std::uint32_t vector_bytes = 16;
  bool has_intel_cores = false;  // whoever made the driver
};

// Named numbers that replace the planner's defaults. None changes a result.
struct Tuning {
  std::map<std::string, std::uint64_t, std::less<>> values;

  [[nodiscard]] std::uint64_t get(std::string_view name, std::uint64_t otherwise) const {
    const auto found = values.find(name);
    return found == values.end() ? otherwise : found->second;
  }
};

struct Target {
  DeviceFacts device;
  Shape shape = Shape::gpu;
  Tuning tuning{};
};

}  // namespace clsort::planning
