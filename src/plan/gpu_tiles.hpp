// The sizes that the GPU shape's kernels are compiled for, from the device's facts and tuning.
#pragma once

#include <cstdint>
#include <string>

#include "plan/primitive.hpp"

namespace clsort::planning {

struct GpuTiling {
  std::uint64_t group_size = 1;
  std::uint64_t items = 1;      // per work-item
  std::uint64_t registers = 0;  // a cap per work-item, for NVIDIA's compiler

  [[nodiscard]] std::uint64_t tile() const { return group_size * items; }
};

class GpuTiles {
 public:
  GpuTiles(const Primitive& sort, const Target& target);

  // The most that a digit has. One more takes a tile's padding.
  [[nodiscard]] std::uint64_t buckets() const { return buckets_ - 1; }
  // Of the kernels that move a tile by one digit: count, shuffle and partition.
  [[nodiscard]] GpuTiling scatter() const;
  // Of those that sort a tile. Work-items take no more items than a tile of `wanted` needs.
  [[nodiscard]] GpuTiling sorting(bool segmented = false, std::uint64_t wanted = ~0U) const;

  [[nodiscard]] Program program(const std::string& file, const GpuTiling& tiling,
                                bool segmented = false) const;

 private:
  [[nodiscard]] std::uint64_t tuned(const std::string& name, std::uint64_t otherwise) const;
  [[nodiscard]] std::uint64_t group_size(const std::string& name, std::uint64_t otherwise) const;
  [[nodiscard]] std::uint64_t team_size(std::uint64_t group_size) const;
  [[nodiscard]] std::uint64_t primitives(std::uint64_t group_size) const;
  [[nodiscard]] std::uint64_t bins(const GpuTiling& tiling) const;
  [[nodiscard]] std::uint64_t rank_counter_bytes(std::uint64_t group_size) const;
  [[nodiscard]] std::uint64_t free_local_memory(std::uint64_t group_size) const;

  const Primitive& sort_;
  const Target& target_;
  std::uint64_t staged_bytes_;  // per item
  std::uint64_t buckets_ = 0;
};

}  // namespace clsort::planning
